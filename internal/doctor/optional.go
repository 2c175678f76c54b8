package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brolly/internal/api"
	"brolly/internal/config"
	"brolly/internal/daemon/health"
	"brolly/internal/llm"
	"brolly/internal/llm/embed"
	"brolly/internal/outbound"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/tools/skills"
)

// sampleText is what doctor has spoken and embedded, and sampleTokens is what either counts as.
const (
	sampleText   = "Take an umbrella."
	sampleTokens = 5
)

// optionalChecks lists the checks of the settings that are off by default and belong to no feature.
func (e *checker) optionalChecks() (checks []check) {
	cfg, voice := e.cfg, e.cfg.Voice
	addIf := func(on bool, name string, run func(context.Context) (string, error)) {
		if on {
			checks = append(checks, check{name, run})
		}
	}
	addIf(voice.BaseURL != "" && voice.TranscriptionModel+voice.SpeechModel == "", "voice", func(context.Context) (string, error) {
		return "", warn("it has a server but no model, so it does nothing; set voice.transcription_model or voice.speech_model")
	})
	addIf(voice.TranscriptionModel != "", "voice", func(ctx context.Context) (string, error) { return "transcribes", Voice(ctx, cfg, e.meter) })
	addIf(voice.SpeechModel != "", "speech", e.speech)
	addIf(cfg.Embeddings.BaseURL != "", "embeddings", e.embeddings)
	addIf(cfg.PingURL != "", "ping_url", e.ping)
	addIf(cfg.HTTP.Listen != "", "http", e.listener)
	addIf(cfg.Backup.Keep > 0, "backup", e.backups)
	addIf(len(cfg.Agents) > 0, "agents", e.agents)
	addIf(len(cfg.Skills) > 0 || len(skills.In(e.inHome("skills"))) > 0, "skills", e.skills)
	return checks
}

// inHome resolves a path from the config, where a relative one starts at the home.
func (e *checker) inHome(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.home, path)
}

// sideCall makes a call whose server reports no tokens, within the owner's limits. keys names the settings to check
// if it fails.
func sideCall(ctx context.Context, meter api.Meter, usage llm.Usage, keys string, call func(context.Context) error) error {
	return metered(ctx, meter, config.Price{}, func(spent *api.Spending) error {
		ctx, cancel := context.WithTimeout(ctx, modelTime)
		defer cancel()
		spent.Add(1, usage)
		if err := call(ctx); err != nil {
			return fmt.Errorf("%w; check %s", err, keys)
		}
		return nil
	})
}

func (e *checker) speech(ctx context.Context) (string, error) {
	v := e.cfg.Voice
	return "reads a sentence aloud", sideCall(ctx, e.meter, llm.Usage{Input: sampleTokens}, "voice.speech_model and voice.speech_voice", func(ctx context.Context) error {
		_, err := voiceClient(e.cfg, v.SpeechModel).Speak(ctx, v.SpeechVoice, sampleText)
		return err
	})
}

func (e *checker) embeddings(ctx context.Context) (string, error) {
	s := e.cfg.Embeddings
	client := embed.New(llm.Endpoint{BaseURL: s.BaseURL, APIKey: s.APIKey, Model: s.Model, HTTP: network(e.cfg).Client(s.Proxy)})
	return "embeds a sentence", sideCall(ctx, e.meter, llm.Usage{Input: sampleTokens}, "the keys under embeddings", func(ctx context.Context) error {
		_, err := client.Embed(ctx, []string{sampleText})
		return err
	})
}

func (e *checker) ping(ctx context.Context) (string, error) {
	monitor := health.NewMonitor(health.Options{PingURL: e.cfg.PingURL, HTTP: network(e.cfg).Client("")})
	if err := monitor.Ping(ctx); err != nil {
		return "", fmt.Errorf("%w; check ping_url against the address that your monitor shows", outbound.WithoutURL(err))
	}
	return "answers; your monitor has counted this as a ping", nil
}

// listener checks that the daemon serves its port and its hooks or, if none is running, that it could open the port.
func (e *checker) listener(ctx context.Context) (string, error) {
	const reload = "send /reload, or restart the daemon"
	settings := e.cfg.HTTP
	if !e.state.Running {
		port, err := net.Listen("tcp", settings.Listen)
		if err != nil {
			return "", fmt.Errorf("%w; free that port, or choose another in http.listen", err)
		}
		return "the port is free for the daemon", port.Close()
	}
	// A hook takes only POST, so asking with GET shows that it is there without setting it off.
	for _, hook := range settings.Hooks {
		if status, err := e.askListener(ctx, "/hooks/"+hook.Name); err == nil && status != http.StatusMethodNotAllowed {
			return "", fmt.Errorf("the daemon does not serve the hook %s; %s", hook.Name, reload)
		}
	}
	// A status of 503 means that another part is failing, which has a check of its own.
	switch status, err := e.askListener(ctx, "/healthz"); {
	case err != nil:
		return "", fmt.Errorf("the daemon does not answer at http.listen (%w); %s", outbound.WithoutURL(err), reload)
	case status != http.StatusOK && status != http.StatusServiceUnavailable:
		return "", errors.New("another program answers at http.listen; choose another port, and " + reload)
	}
	return fmt.Sprintf("the daemon answers; hooks: %d", len(settings.Hooks)), nil
}

func (e *checker) askListener(ctx context.Context, path string) (status int, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	// Go dials this machine for an address that has no host, or has 0.0.0.0.
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+e.cfg.HTTP.Listen+path, nil)
	if err != nil {
		return 0, err
	}
	resp, err := network(e.cfg).Client(outbound.Direct).Do(req)
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, resp.Body.Close()
}

func (e *checker) backups(context.Context) (string, error) {
	if _, problem := e.daemonSays("backup"); problem != nil {
		return "", problem
	}
	const fix = "%w; choose a folder that this user can write to, in backup.dir"
	dir := e.inHome(e.cfg.Backup.Dir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf(fix, err)
	}
	file, err := os.CreateTemp(dir, ".doctor-")
	if err != nil {
		return "", fmt.Errorf(fix, err)
	}
	return "its folder can be written", errors.Join(file.Close(), os.Remove(file.Name()))
}

func (e *checker) agents(context.Context) (string, error) {
	for _, a := range e.cfg.Agents {
		// An agent need not have a persona, so only a file that the config itself names has to exist.
		named := a.Soul != filepath.Join("agents", a.Name, "SOUL.md")
		switch text, err := plaintext.ReadFile(e.inHome(a.Soul)); {
		case err != nil:
			return "", fmt.Errorf("the agent %s: %w", a.Name, err)
		case named && strings.TrimSpace(text) == "":
			return "", warn("%s is missing or empty, so the agent %s has the ordinary persona; write it, or mend the agent's soul", a.Soul, a.Name)
		}
	}
	return "their personas can be read", nil
}

func (e *checker) skills(context.Context) (string, error) {
	library := skills.New(e.home, e.cfg.Skills).All()
	var problems []string
	for _, name := range slices.Sorted(maps.Keys(e.cfg.Skills)) {
		if !slices.ContainsFunc(library, func(s skills.Skill) bool { return s.Name == skills.Slug(name) }) {
			problems = append(problems, fmt.Sprintf("config.yaml has settings for %s, which is not installed; install it, or remove them.", name))
		}
	}
	for _, s := range library {
		if s.Problem != nil && !errors.Is(s.Problem, say.Phrase("skill.off")) {
			problems = append(problems, fmt.Sprintf("%s: %v", s.Name, s.Problem))
		}
	}
	if len(problems) > 0 {
		return "", warn("%s", strings.Join(problems, " "))
	}
	return "each one that is on has what it needs", nil
}
