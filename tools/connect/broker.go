// Package connect is the broker: it takes a person through connecting an account, from a chat, the web app or the
// command line, and keeps what they enter away from everything else.
package connect

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/tools"
)

const (
	// signInLife is how long a person has for one sign-in.
	signInLife = 20 * time.Minute
	// patience is how long a reply waits for a sign-in's next step.
	patience    = 20 * time.Second
	maxAccounts = 20
)

// Broker runs sign-ins, at most one for each person.
type Broker struct {
	tools.Core
	// Life ends when the daemon stops taking things in.
	Life context.Context
	// Listen opens the loopback port to which a browser comes back.
	Listen func(network, address string) (net.Listener, error)
	// AppAddress is the web app's, or empty if it is not being served.
	AppAddress string

	mu      sync.Mutex
	open    map[scope.ID]*signIn
	held    map[string]heldText
	running sync.WaitGroup
}

// Prompt is one thing that a sign-in shows.
type Prompt struct {
	accounts.Step
	// Asks is true if an answer is awaited, and Secret if it is to be hidden as it is typed. With a Link, the answer
	// is the address that the browser ends on, and is needed only if the browser cannot come back by itself.
	Asks, Secret bool
	// Done is true for the outcome, which Failed qualifies.
	Done, Failed bool
}

// front is where a sign-in is shown, if not in the person's chat.
type front struct {
	// terminal is set at the command line, where the owner may be signing in for somebody else. A page reads Prompts.
	terminal func(Prompt) error
}

func (f *front) isTerminal() bool { return f != nil && f.terminal != nil }

// Start begins a sign-in on a page, in place of any that the person has under way. line is what follows /connect. It
// returns once there is a first step.
func (b *Broker) Start(ctx context.Context, by chat.Caller, line string) error {
	return b.begin(ctx, by, line, &front{}, newWaiter(nil))
}

// begin starts the sign-in that a line names, and returns once w has had its first step.
func (b *Broker) begin(ctx context.Context, by chat.Caller, line string, shownOn *front, w *waiter) error {
	s, err := b.prepare(by, line, shownOn)
	if err != nil {
		return err
	}
	b.launch(b.Life, s, w)
	return w.wait(ctx)
}

// Run is Start for the command line. It passes each step to show, and returns after the outcome.
func (b *Broker) Run(ctx context.Context, by chat.Caller, line string, show func(Prompt) error) error {
	s, err := b.prepare(by, line, &front{show})
	if err != nil {
		return err
	}
	b.launch(ctx, s, nil)
	<-s.ended
	return nil
}

// prepare finds the kind or the account that a line names.
func (b *Broker) prepare(by chat.Caller, line string, shownOn *front) (*signIn, error) {
	words := strings.Fields(line)
	for len(words) > 1 && slices.Contains([]string{"my", "to", "a", "an", "add", "我的"}, strings.ToLower(words[0])) {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil, b.unknownKind()
	}
	s := &signIn{broker: b, by: by, front: shownOn, named: words[0], words: words[1:], answers: make(chan answer), ended: make(chan struct{})}
	own, err := store.Read(b.DB, func(tx *store.Tx) []accounts.Account {
		if shownOn.isTerminal() && by.Scope != scope.Owner {
			member, _ := b.People.Member(tx, by.Scope)
			s.member = member.Name()
		}
		return accounts.Of(tx, by.Scope)
	})
	if err != nil {
		return nil, err
	}
	offer, isKind := b.offerFor(s.named)
	// An account is often named after its kind. That word then adds another, unless the account needs a new sign-in.
	if a, found := named(own, s.named); found && (!isKind || a.Dead) {
		s.previous = a
		offer, isKind = b.offerFor(string(a.Kind))
	}
	switch s.offer = offer; {
	case !isKind:
		return nil, b.unknownKind()
	case len(own) >= maxAccounts && s.previous.ID == 0:
		return nil, say.Error("connect.too_many", maxAccounts)
	}
	return s, nil
}

func (b *Broker) offerFor(word string) (accounts.Offer, bool) {
	word = strings.TrimPrefix(strings.ToLower(word), "我的")
	for _, offer := range b.Accounts.Offers {
		if word == string(offer.Kind) || slices.Contains(offer.Words, word) {
			return offer, true
		}
	}
	return accounts.Offer{}, false
}

// unknownKind does not quote what was typed, which may be a secret.
func (b *Broker) unknownKind() error {
	var kinds say.List
	for _, offer := range b.Accounts.Offers {
		kinds = append(kinds, offer.Kind.String())
	}
	return say.Error("connect.unknown_kind", kinds)
}

func named(own []accounts.Account, name string) (accounts.Account, bool) {
	if i := slices.IndexFunc(own, func(a accounts.Account) bool { return strings.EqualFold(a.Name, name) }); i >= 0 {
		return own[i], true
	}
	return accounts.Account{}, false
}

// launch runs a sign-in in a goroutine of its own. Its first step goes to w, if that is set.
func (b *Broker) launch(parent context.Context, s *signIn, w *waiter) {
	timed, release := context.WithTimeoutCause(context.WithoutCancel(b.Life), signInLife, say.Error("connect.expired", s.offer.Kind))
	ctx, stop := context.WithCancelCause(timed)
	s.stop, s.waiter = stop, w
	interrupt := func() { stop(errInterrupted) }
	spareFromLife, spareFromParent := context.AfterFunc(b.Life, interrupt), context.AfterFunc(parent, interrupt)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open == nil {
		b.open = map[scope.ID]*signIn{}
	}
	earlier := b.open[s.by.Scope]
	b.open[s.by.Scope] = s
	b.running.Go(func() {
		defer close(s.ended)
		defer release()
		defer spareFromLife()
		defer spareFromParent()
		earlier.cancel()
		s.run(ctx)
	})
}

// current returns the person's latest sign-in, which may have ended, or nil.
func (b *Broker) current(person scope.ID) *signIn {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.open[person]
}

// Wait returns once every sign-in has ended. Life must have ended first.
func (b *Broker) Wait() { b.running.Wait() }

// Prompts returns what the person's latest sign-in has shown since they last answered.
func (b *Broker) Prompts(person scope.ID) []Prompt {
	s := b.current(person)
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.prompts)
}

// Answer gives the person's sign-in what it has asked for, and returns once its next step has been shown.
func (b *Broker) Answer(ctx context.Context, by chat.Caller, text string) error {
	return b.answer(ctx, by, text, newWaiter(nil))
}

func (b *Broker) answer(ctx context.Context, by chat.Caller, text string, w *waiter) error {
	last, err := store.Read(b.DB, func(tx *store.Tx) note { return noteOf(tx, by.Scope) })
	if err != nil {
		return err
	}
	s := b.current(by.Scope)
	switch {
	case s.underWay() && (last.Asks || last.Proof.State != ""):
		return s.give(ctx, text, w)
	case s.underWay():
		return say.Error("connect.no_question")
	case last.Line != "" && time.Now().Before(last.Until):
		return b.resume(ctx, by, last, text, w)
	case last.mayBeAnsweredBy(text) && !holdsSecret(text):
		return say.Error("connect.late", last.Kind)
	}
	return say.Error("connect.not_waiting", cmp.Or(last.Kind, accounts.Google))
}

// resume finishes a sign-in that was waiting for its browser when brolly stopped.
func (b *Broker) resume(ctx context.Context, by chat.Caller, last note, text string, w *waiter) error {
	if query, _ := returnIn(text); !last.Proof.matches(query) {
		return say.Error("connect.other_address")
	}
	s, err := b.prepare(by, last.Line, nil)
	if err != nil {
		return err
	}
	s.resumed, s.pasted = last.Proof, text
	b.launch(b.Life, s, w)
	return w.wait(ctx)
}

// Cancel ends the person's sign-in, and forgets that anything was asked.
func (b *Broker) Cancel(person scope.ID) error {
	b.mu.Lock()
	s := b.open[person]
	delete(b.open, person)
	b.mu.Unlock()
	s.cancel()
	return b.DB.Write(func(tx *store.Tx) { notes.Delete(tx, person, "") })
}

// waiter is somebody who is waiting for a sign-in's next step.
type waiter struct {
	// reply, if set, answers a chat's request with the step.
	reply func(Prompt) error
	// got is the step. It is zero if none came in time.
	got     Prompt
	prompts chan Prompt
	gone    chan struct{}
}

func newWaiter(reply func(Prompt) error) *waiter {
	return &waiter{reply: reply, prompts: make(chan Prompt), gone: make(chan struct{})}
}

func (w *waiter) wait(ctx context.Context) error {
	defer close(w.gone)
	select {
	case w.got = <-w.prompts:
	case <-time.After(patience):
	case <-ctx.Done():
		return ctx.Err()
	}
	if w.reply == nil {
		return nil
	}
	return w.reply(w.got)
}

// hand gives a step to a waiter who is still there, and returns once they have dealt with it.
func (w *waiter) hand(p Prompt) (taken bool) {
	select {
	case w.prompts <- p:
		<-w.gone
		return true
	case <-w.gone:
		return false
	}
}
