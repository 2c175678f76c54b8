package doctor

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"brolly/bot/platforms"
	"brolly/internal/accounts"
	"brolly/internal/api"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/fake/fakediscord"
	"brolly/internal/fake/fakemail"
	"brolly/internal/fake/fakemodel"
	"brolly/internal/fake/faketelegram"
	"brolly/internal/fake/testnet"
	"brolly/internal/outbound"
)

// Every name, key and path in the config holds "planted", so that a test can tell if one gets out.
const (
	telegramToken = "42:planted-telegram-token"
	discordToken  = "planted-discord-token"
	modelKey      = "sk-planted-model-key"

	withTelegram = "telegram: {token: '" + telegramToken + "', api_url: 'TELEGRAM', owner: 7700177, allow: [7700188]}\n"
	withDiscord  = "discord: {token: " + discordToken + ", api_url: 'DISCORD', owner: 7700199}\n"
	withModel    = "models: [{name: planted, base_url: 'MODEL/v1', api_key: " + modelKey + ", model: /home/planted/m.gguf}]\n"
	withCalendar = "calendars: [{name: planted, url: 'CALENDAR/cal/', username: planted-user, password: planted-password}]\n"
	withMail     = "mail: [{name: planted, address: 'Ann Planted <" + fakemail.Address + ">', password: " + fakemail.Password + ", imap: 'IMAP', smtp: 'SMTP'}]\n"
	withAll      = withTelegram + withDiscord + withModel + withCalendar + withMail
)

var (
	onTelegram = chat.Address{Platform: "telegram", Chat: "7700177"}
	onDiscord  = chat.Address{Platform: "discord", Chat: "7700199"}
)

// world is a fake of each service that the self-test tries. All of them behave until a test says otherwise.
type world struct {
	*testing.T
	net      *testnet.Net
	dial     outbound.Dial
	telegram *faketelegram.Server
	discord  *fakediscord.Server
	model    *fakemodel.Server
	calendar *calendarServer
	mail     *fakemail.Server
	// addresses holds pairs of a word in a config and the server's address that replaces it.
	addresses  []string
	ownerChats []chat.Address
	loans      []accounts.Loan

	mu sync.Mutex
	// intercept, if set, sees each HTTP request first, with its body, and reports whether it has answered.
	intercept func(w http.ResponseWriter, r *http.Request, body string) bool
	// spent is the ledger, which refuses further calls once it has as many as allowed.
	spent   api.Spending
	allowed int
}

// inWorld runs a test on a fake clock and an in-memory network.
func inWorld(t *testing.T, test func(*world), habits ...fakemail.Habit) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, testnet.Memory(t))
		reading, sending := w.net.Listen(), w.net.Listen()
		w.mail = fakemail.Serve(t, reading, sending, habits...)
		w.addresses = append(w.addresses, "IMAP", reading.Addr().String(), "SMTP", sending.Addr().String())
		w.deliverMail(func(message string) string { return message })
		synctest.Wait() // the IMAP library may not be closed before it has begun to serve
		test(w)
	})
}

// newWorld serves every fake but the mailbox.
func newWorld(t *testing.T, network *testnet.Net) *world {
	w := &world{
		T: t, net: network, dial: network.Dial, allowed: 1000, ownerChats: []chat.Address{onTelegram, onDiscord},
		telegram: faketelegram.New(telegramToken), discord: fakediscord.New(discordToken), model: fakemodel.New(modelKey),
		calendar: &calendarServer{objects: map[string]string{}},
	}
	w.model.Script(capable)
	w.addresses = []string{"TELEGRAM", w.serve(w.telegram), "DISCORD", w.serve(w.discord), "MODEL", w.serve(w.model), "CALENDAR", w.serve(w.calendar)}
	return w
}

func (w *world) serve(fake http.Handler) string {
	return w.net.Serve(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		w.mu.Lock()
		intercept := w.intercept
		w.mu.Unlock()
		if intercept == nil || !intercept(reply, r, string(body)) {
			fake.ServeHTTP(reply, r)
		}
	}))
}

// answer has a status sent, in place of the fake's reply, to the requests whose method, path and body hold all the texts.
func (w *world) answer(status int, reply string, texts ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.intercept = func(to http.ResponseWriter, r *http.Request, body string) bool {
		request := r.Method + " " + r.URL.Path + " " + body
		if slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(request, text) }) {
			return false
		}
		to.WriteHeader(status)
		_, _ = io.WriteString(to, reply)
		return true
	}
}

// deliverMail puts each mail that is sent in the inbox, as change leaves it.
func (w *world) deliverMail(change func(string) string) {
	w.mail.OnSend(func() {
		go func() { // the fake is locked until this function returns
			_, message, _ := strings.Cut(w.mail.Sent()[0], "\n")
			w.mail.Deliver(change(strings.ReplaceAll(message, "\r\n", "\n")))
		}()
	})
}

// capable is a model that reasons, calls tools, sees and caches.
func capable(r *fakemodel.Request) fakemodel.Reply {
	switch {
	case len(r.Results()) > 0:
		return fakemodel.Text("Yes, take an umbrella, since it will rain all day.")
	case len(r.Tools) > 0:
		reply := fakemodel.Use(r.Tools[0], `{"location":"Shanghai","day":"today"}`)
		reply.Reasoning = "I should look it up."
		return reply
	case r.Messages[0].Images > 0:
		return fakemodel.Text("Green.")
	case len(r.Messages) > 1:
		return fakemodel.Reply{Text: "Yes.", Cached: 4000}
	}
	return fakemodel.Text("Yes.")
}

// modelSays replaces the model's replies to the requests that hold a text.
func (w *world) modelSays(text string, reply fakemodel.Reply) {
	w.model.Script(func(r *fakemodel.Request) fakemodel.Reply {
		if r.Holds(text) {
			return reply
		}
		return capable(r)
	})
}

func (w *world) meter(_ context.Context, s api.Spending) (refusal string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.spent.Add(s.Calls, s.Usage); w.spent.Calls >= w.allowed {
		return "Today's limit is reached.", nil
	}
	return "", nil
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// home makes a home with a config.
func (w *world) home(settings string) string {
	home := filepath.Join(w.TempDir(), "planted-home")
	w.must(config.MakeHome(home))
	w.must(os.WriteFile(filepath.Join(home, "config.yaml"), []byte(strings.NewReplacer(w.addresses...).Replace(settings)), 0o600))
	return home
}

func (w *world) live(settings string) *Live {
	w.Helper()
	home := w.home(settings)
	cfg, err := config.Load(home, platforms.All)
	w.must(err)
	live, err := NewLive(LiveOptions{
		Config: cfg, Home: home, Version: "v1", Network: &outbound.Network{Dial: w.dial},
		Meter: w.meter, OwnerChats: w.ownerChats, Accounts: w.loans, Scratch: w.TempDir(),
		Keeper: func(context.Context, api.StateChange) (map[string]string, error) { return nil, nil },
	})
	w.must(err)
	w.Cleanup(func() { w.must(live.Close()) })
	return live
}

// run runs the self-test, and checks that its report holds nothing private and its results no secret.
func (w *world) run(settings string) (results []Result, report string) {
	w.Helper()
	live := w.live(settings)
	results = live.Run(w.Context(), func(Result) {})
	report = live.Report(results)
	for _, private := range []string{"planted", "77001", "127.0.0.1", "home.test", fakemail.Password, os.TempDir()} {
		if strings.Contains(strings.ToLower(report), private) {
			w.Errorf("the report holds %q:\n%s", private, report)
		}
	}
	for _, r := range results {
		if slices.ContainsFunc(live.Config.Secrets(), func(secret string) bool { return strings.Contains(r.Detail, secret) }) {
			w.Errorf("a secret is in %+v", r)
		}
	}
	return results, report
}

// wantOnly checks which steps did not pass, each written as "FAIL edit".
func (w *world) wantOnly(results []Result, want ...string) {
	w.Helper()
	var got []string
	for _, r := range results {
		if r.Verdict != OK {
			got = append(got, string(r.Verdict)+" "+r.Step)
		}
	}
	if !slices.Equal(got, want) {
		w.Errorf("got %q, want %q, in %+v", got, want, results)
	}
}

func (w *world) wantIn(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("want %q in:\n%s", part, text)
		}
	}
}
