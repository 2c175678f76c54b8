package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"brolly/agent"
	"brolly/internal/accounts"
	"brolly/internal/api"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/llm"
	"brolly/internal/llm/audio"
	"brolly/internal/outbound"
	"brolly/internal/say"
	"brolly/internal/store"
)

const (
	probeTime = 20 * time.Second
	// modelTime allows for a local model being loaded.
	modelTime = 3 * time.Minute
	maxSkew   = time.Minute
)

func network(cfg *config.Config) *outbound.Network { return &outbound.Network{Proxy: cfg.Proxy} }

// serviceChecks lists the checks of everything that the config switches on.
func (e *checker) serviceChecks(scratch *store.DB) []check {
	cfg := e.cfg
	checks := []check{{"clock", e.clock}, {"proxy", e.proxies}}
	channels := channelsOn(cfg, scratch)
	for _, c := range channels {
		for _, account := range c.Accounts {
			at := chat.Address{Platform: c.Platform, Account: account.Name}
			checks = append(checks, check{at.Channel(), func(ctx context.Context) (string, error) { return e.channel(ctx, c, account) }})
		}
	}
	if len(channels) == 0 {
		checks = append(checks, settled("channels", "", warn("there is no bot token, so only the terminal reaches brolly; `brolly init` adds one")))
	}
	if len(cfg.Models) == 0 {
		checks = append(checks, settled("models", "", warn("there is no model, so only commands work; `brolly init` adds one")))
	}
	for _, m := range cfg.Models {
		checks = append(checks, check{
			"model " + m.Name,
			func(ctx context.Context) (string, error) {
				return "called a tool and answered", Model(ctx, network(cfg), m, e.meter)
			},
		})
	}
	checks = append(checks, e.optionalChecks()...)
	for _, c := range featureConnections(cfg, e.home, scratch, network(cfg)) {
		// A second copy of a server could clash with the daemon's.
		if known, problem := e.daemonSays(c.Name); known && c.Keep != nil {
			c.Probe = func(context.Context) (string, error) { return "running under the daemon", problem }
		}
		checks = append(checks, check{c.Name, c.Probe})
	}
	return checks
}

// clock compares this machine's time with the weather server's, which is the one server that every home uses.
func (e *checker) clock(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodHead, e.cfg.Weather.ForecastURL, nil)
	if err != nil {
		return "", err
	}
	const fix = "turn on time sync, as with: sudo timedatectl set-ntp true"
	resp, err := e.network.Client("").Do(req)
	if err != nil {
		return "", warn("it reads %s, and no server could be asked; if that is wrong, %s",
			time.Now().UTC().Format(time.RFC3339), fix)
	}
	defer resp.Body.Close()
	theirs, err := http.ParseTime(resp.Header.Get("Date"))
	switch skew := time.Since(theirs).Abs().Round(time.Second); {
	case err == nil && skew > maxSkew:
		return "", fmt.Errorf("it is %v off, and so is every reminder; %s", skew, fix)
	case e.cfg.Timezone == "":
		return "", warning{say.Error("clock.no_zone")}
	case err != nil:
		return "", warn("the weather server did not tell its time; if this machine's is wrong, %s", fix)
	}
	return "right to within a minute", nil
}

func (e *checker) proxies(ctx context.Context) (string, error) {
	settings := []string{e.cfg.Proxy, e.cfg.Voice.Proxy, e.cfg.Embeddings.Proxy}
	for _, c := range e.cfg.Channels() {
		settings = append(settings, c.Proxy)
	}
	for _, m := range e.cfg.Models {
		settings = append(settings, m.Proxy)
	}
	for _, c := range e.cfg.Calendars {
		settings = append(settings, c.Proxy)
	}
	for _, m := range e.cfg.Mail {
		settings = append(settings, m.Proxy)
	}
	for _, s := range e.cfg.MCP.Servers {
		settings = append(settings, s.Proxy)
	}
	slices.Sort(settings)
	detail := "none is set"
	for _, setting := range slices.Compact(settings) {
		if proxy := outbound.Proxy(setting, ""); proxy != nil {
			conn, err := (&net.Dialer{Timeout: probeTime}).DialContext(ctx, "tcp", proxy.Host)
			if err != nil {
				return "", fmt.Errorf("nothing answers at %s; start the proxy, or mend proxy in config.yaml", proxy.Host)
			}
			conn.Close()
			detail = "it accepts connections"
		}
	}
	return detail, nil
}

// Channel asks a platform about one of the bot's accounts. It also looks for another program that polls the
// account, unless polling says that brolly itself may be doing so.
func Channel(ctx context.Context, network *outbound.Network, keeper api.Keeper, c config.Channel, account chat.Login, polling bool) (chat.Account, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	connection := c.Driver.Open(account, network.Transport(c.Proxy), slog.New(slog.DiscardHandler))
	keeper.Lend(ctx, connection, chat.Address{Platform: c.Platform, Account: account.Name})
	return connection.Probe(ctx, !polling)
}

func (e *checker) channel(ctx context.Context, c config.Channel, account chat.Login) (string, error) {
	at := chat.Address{Platform: c.Platform, Account: account.Name}
	served, problem := e.daemonSays(at.Channel())
	self, err := Channel(ctx, network(e.cfg), e.keeper, c, account, served)
	renew := accounts.Command(string(c.Platform), account.For)
	switch {
	case err != nil && account.For != "":
		return "", fmt.Errorf("%w; its secret is in config.yaml, under %s.accounts (for: %s), and `%s` replaces it", err, c.Platform, account.For, renew)
	case err != nil && c.Platform.Traits().Personal:
		return "", fmt.Errorf("%w; `%s` replaces the account", err, renew)
	case err != nil || problem != nil:
		return "", cmp.Or(err, problem)
	case self.Warning != "":
		return "", warning{say.Error(self.Warning)}
	case !self.HearsAll && !c.Platform.Traits().Personal:
		return "", warning{say.Error(at.Platform.Traits().HowToHearAll)}
	}
	return "the token works", nil
}

// Model has a model call a tool and answer after its result, which costs about 200 tokens.
func Model(ctx context.Context, network *outbound.Network, m config.Model, meter api.Meter) error {
	return metered(ctx, meter, m.Price, func(spent *api.Spending) error { return tryModel(ctx, network, m, spent) })
}

// metered runs a probe that costs tokens, within the owner's limits. Being refused by those is only a warning.
func metered(ctx context.Context, meter api.Meter, price config.Price, probe func(*api.Spending) error) (problem error) {
	if err := meter.Run(ctx, price, func(spent *api.Spending) { problem = probe(spent) }); err != nil && problem == nil {
		return warning{err}
	}
	return problem
}

func tryModel(ctx context.Context, network *outbound.Network, m config.Model, spent *api.Spending) error {
	ctx, cancel := context.WithTimeout(ctx, modelTime)
	defer cancel()
	model := agent.NewModel(m, network.Client(m.Proxy))
	req := llm.Request{
		System:   "Use the tool, then answer in a few words.",
		Messages: []llm.Message{{Role: llm.User, Text: "What is the weather in Shanghai?"}},
		Tools: []llm.Tool{{
			Name:        "get_weather",
			Description: "The forecast for a place.",
			Schema:      json.RawMessage(`{"type":"object","properties":{"location":{"type":"string"}},"required":["location"]}`),
		}},
	}
	reply, err := model.Client.Complete(ctx, req, nil)
	spent.Add(1, reply.Usage)
	if err == nil && len(reply.Message.Calls) == 0 {
		return warn("%s answers but called no tool, so it may not set reminders; choose a model that supports tools", m.Name)
	} else if err == nil {
		req.Messages = append(req.Messages, reply.Message)
		for _, call := range reply.Message.Calls {
			req.Messages = append(req.Messages, llm.Message{Role: llm.ToolResult, CallID: call.ID, Text: "Rain."})
		}
		reply, err = model.Client.Complete(ctx, req, nil)
		spent.Add(1, reply.Usage)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s gave no answer in %v; check its address and the proxy", m.Name, modelTime)
	}
	if err = model.Explain(err); errors.Is(err, say.Phrase("model.down")) {
		return say.Error("model.check_route", err)
	}
	return err
}

// Voice asks the voice server to transcribe one second of silence.
func Voice(ctx context.Context, cfg *config.Config, meter api.Meter) error {
	const tokensPerSecond = 10
	return sideCall(ctx, meter, llm.Usage{Input: tokensPerSecond}, "the keys under voice", func(ctx context.Context) error {
		_, err := voiceClient(cfg, cfg.Voice.TranscriptionModel).Transcribe(ctx, "silence.wav", bytes.NewReader(silence()))
		if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Fault == llm.Empty {
			return nil
		}
		return err
	})
}

// silence is a WAV file of one second.
func silence() []byte {
	const rate, size = 16000, 2 * 16000
	wav := binary.LittleEndian.AppendUint32([]byte("RIFF"), 36+size)
	// The WAV format chunk holds its own length, PCM and mono, the samples and bytes a second, and the bytes and
	// bits a sample.
	wav, _ = binary.Append(append(wav, "WAVEfmt "...), binary.LittleEndian, []uint32{16, 1 | 1<<16, rate, 2 * rate, 2 | 16<<16})
	return append(binary.LittleEndian.AppendUint32(append(wav, "data"...), size), make([]byte, size)...)
}

func voiceClient(cfg *config.Config, model string) *audio.Client {
	v := cfg.Voice
	return audio.New(llm.Endpoint{BaseURL: v.BaseURL, APIKey: v.APIKey, Model: model, HTTP: network(cfg).Client(v.Proxy)})
}
