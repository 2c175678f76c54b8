package connect

import (
	"cmp"
	"context"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"brolly/internal/accounts"
	"brolly/internal/outbound"
	"brolly/internal/people"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// ReturnPath is the web app's page to which a browser comes back.
const ReturnPath = "/accounts/return"

// proof is what ties a browser's return to one sign-in.
type proof struct {
	State    string `json:"state"`
	Verifier string `json:"verifier,omitempty"`
	Redirect string `json:"redirect,omitempty"`
}

func (p proof) matches(query url.Values) bool {
	return p.State != "" && subtle.ConstantTimeCompare([]byte(p.State), []byte(query.Get("state"))) == 1
}

// returnsToApp reports whether the server will accept the web app's address. Any accepts a loopback one, except
// Microsoft, and a client that registers itself can name its own.
func (s *signIn) returnsToApp() bool {
	app, err := url.Parse(s.broker.AppAddress)
	if err != nil || app.Host == "" {
		return false
	}
	switch cfg := s.broker.Config; s.offer.Kind {
	case accounts.Microsoft:
		return cfg.Microsoft.Redirect == "app"
	case accounts.Google:
		return cfg.Google.Redirect == "app" || app.Scheme == "http" && outbound.IsLoopback(app.Hostname())
	}
	return app.Scheme == "https" || outbound.IsLoopback(app.Hostname())
}

func (s *signIn) RedirectURL() (string, error) {
	if s.redirect != "" {
		return s.redirect, nil
	}
	if s.returnsToApp() {
		s.redirect = s.broker.AppAddress + ReturnPath
		return s.redirect, nil
	}
	port, err := s.broker.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	s.server = &http.Server{Handler: http.HandlerFunc(s.serveReturn), ReadTimeout: 10 * time.Second}
	go func() { _ = s.server.Serve(port) }() // it returns only because of closePort
	s.redirect = "http://" + port.Addr().String()
	if s.offer.Kind == accounts.Microsoft {
		// Microsoft lets the port vary only for this name.
		s.redirect = "http://localhost:" + (&url.URL{Host: port.Addr().String()}).Port()
	}
	return s.redirect, nil
}

// closePort gives the browser a moment to receive its page.
func (s *signIn) closePort() {
	if s.server != nil {
		s.broker.running.Go(func() {
			ctx, cancel := context.WithTimeout(context.Background(), time.Second)
			defer cancel()
			_ = s.server.Shutdown(ctx) // Close deals with whatever is left
			_ = s.server.Close()
		})
	}
}

func (s *signIn) serveReturn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	outcome, err := s.broker.Return(r.Context(), r.URL.Query(), "")
	if err != nil {
		http.Error(w, say.Why(s.by.Lang, err), http.StatusBadRequest)
		return
	}
	fmt.Fprintln(w, outcome)
}

// Return takes the query with which a browser has come back, and says how the sign-in went. visitor is the person
// whom the browser is signed in as, if anybody.
func (b *Broker) Return(ctx context.Context, query url.Values, visitor scope.ID) (outcome string, err error) {
	s := b.awaiting(query)
	if s == nil {
		return "", say.Error("connect.stale_return")
	}
	name, err := store.Read(b.DB, func(tx *store.Tx) string {
		member, _ := b.People.Member(tx, s.by.Scope)
		if s.by.Scope == scope.Owner && !slices.ContainsFunc(member.Accounts, func(a people.Account) bool { return a.User.Called() != "" }) {
			return s.by.Lang.Say("connect.the_owner")
		}
		return cmp.Or(member.Name(), string(s.by.Scope))
	})
	if err != nil {
		return "", err
	} else if visitor != "" && visitor != s.by.Scope {
		return "", say.Error("connect.begun_by_another", name)
	}
	w := newWaiter(nil)
	if err := s.give(ctx, "?"+query.Encode(), w); err != nil {
		return "", err
	}
	var parts []string
	if w.got.Done {
		parts = append(parts, w.got.Text)
	}
	if visitor == "" && !w.got.Failed {
		parts = append(parts, s.by.Lang.Say("connect.goes_to", name))
	}
	return strings.Join(append(parts, s.by.Lang.Say("connect.go_back")), "\n\n"), nil
}

func (b *Broker) awaiting(query url.Values) *signIn {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range b.open {
		s.mu.Lock()
		awaited := proof{State: s.state}
		s.mu.Unlock()
		if awaited.matches(query) {
			return s
		}
	}
	return nil
}

func (s *signIn) expect(p proof) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state, s.note.Proof, s.note.Asks = p.State, p, false
}

func (s *signIn) Authorize(ctx context.Context, address string) (url.Values, error) {
	link, err := url.Parse(address)
	if err != nil || link.Scheme != "https" && link.Scheme != "http" || link.Query().Get("state") == "" {
		return nil, say.Error("connect.bad_link")
	}
	return s.authorize(ctx, address, proof{State: link.Query().Get("state")})
}

// authorize waits for the browser's return, or for its address to be pasted. Either works only once.
func (s *signIn) authorize(ctx context.Context, address string, p proof) (url.Values, error) {
	s.expect(p)
	defer s.expect(proof{})
	step := accounts.Step{Text: s.by.Lang.Say("connect.open_link", int(time.Until(s.note.Until).Round(time.Minute).Minutes())), Link: address}
	for text, instruction := s.pasted, step.Text; ; text = "" {
		if text == "" {
			var err error
			if text, err = s.await(ctx, Prompt{Step: step}); err != nil {
				return nil, err
			}
		}
		query, found := returnIn(text)
		switch {
		case !found:
			step.Text = s.by.Lang.Say("connect.not_an_address") + "\n\n" + instruction
		case !p.matches(query):
			step.Text = s.by.Lang.Say("connect.other_address") + "\n\n" + instruction
		case query.Get("error") != "":
			return nil, refusal(query.Get("error"))
		default:
			s.broker.Accounts.Secrets.Learn(s.by.Scope, "answers", query.Get("code"))
			return query, nil
		}
	}
}

// refusal words an OAuth server's error code.
func refusal(code string) error {
	if code == "access_denied" || code == "authorization_declined" {
		return say.Error("connect.denied")
	}
	return say.Error("connect.refused", accounts.CleanName(code))
}
