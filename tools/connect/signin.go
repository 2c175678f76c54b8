package connect

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"brolly/bot"
	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

var (
	errCancelled   = say.Error("connect.cancelled")
	errInterrupted = say.Error("connect.interrupted")
)

var notes = store.NewTable[note]("sign_ins")

// note is what is stored of a person's latest sign-in, so that an answer which comes late, or after a restart, is
// still recognised and kept from the model. It holds no answer.
type note struct {
	Kind accounts.Kind `json:"kind"`
	// Chat is where the sign-in is shown. It is zero for the Accounts page and the command line.
	Chat chat.Address `json:"chat,omitzero"`
	// Asks is true while questions are being asked. Secret is true if a password may come.
	Asks   bool      `json:"asks,omitempty"`
	Secret bool      `json:"secret,omitempty"`
	Until  time.Time `json:"until"`
	// Proof is set while the browser is awaited. Line, if set, starts the sign-in again.
	Proof proof  `json:"proof,omitzero"`
	Line  string `json:"line,omitempty"`
}

func noteOf(tx *store.Tx, person scope.ID) note {
	n, _ := notes.Get(tx, person, "")
	return n
}

// signIn is one person's way through one offer. It implements accounts.Dialog.
type signIn struct {
	broker *Broker
	by     chat.Caller
	// front is nil in a chat.
	front    *front
	offer    accounts.Offer
	previous accounts.Account
	// member is the name of the member for whom the owner is signing in, if so.
	member string
	// named is the word that chose the offer. words are those after it that no question has taken, and leading are
	// those that came before the first answer.
	named          string
	words, leading []string
	answered       bool
	// remarks go under the outcome.
	remarks []string
	note    note
	// entered is the OAuth client that the owner has given. replacesClient is true if the household had one already.
	entered        accounts.Client
	replacesClient bool

	redirect string
	server   *http.Server
	// resumed and pasted are set if the browser's part was done before a restart.
	resumed proof
	pasted  string

	answers chan answer
	waiter  *waiter
	stop    context.CancelCauseFunc
	ended   chan struct{}

	mu      sync.Mutex
	prompts []Prompt
	// state is that of the browser that is awaited.
	state string
}

type answer struct {
	text   string
	waiter *waiter
}

func (s *signIn) Scope() scope.ID { return s.by.Scope }
func (s *signIn) Lang() say.Lang  { return s.by.Lang }

func (s *signIn) Previous() (accounts.Account, bool) { return s.previous, s.previous.ID != 0 }

func (s *signIn) underWay() bool {
	if s == nil {
		return false
	}
	select {
	case <-s.ended:
		return false
	default:
		return true
	}
}

func (s *signIn) cancel() {
	if s != nil {
		s.stop(errCancelled)
		<-s.ended
	}
}

func (s *signIn) run(ctx context.Context) {
	defer s.closePort()
	s.note = note{Kind: s.offer.Kind, Until: time.Now().Add(signInLife)}
	if s.front == nil {
		s.note.Chat = s.by.Address
	}
	var a accounts.Account
	err := queue.Guard(func() (err error) { a, err = s.offer.SignIn(ctx, s); return err })
	if err == nil && !errors.Is(context.Cause(ctx), errCancelled) {
		err = s.broker.DB.Write(func(tx *store.Tx) { a = s.keep(tx, a) })
	} else if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err == nil && a.Kind == accounts.Microsoft {
		s.tryMicrosoft(ctx, a)
	}
	if errors.Is(err, errInterrupted) && s.note.Line != "" && s.front == nil {
		return // pasting the address still finishes it
	}
	s.note = note{Kind: s.offer.Kind, Secret: s.note.Secret && err != nil, Until: time.Now()}
	outcome := Prompt{Done: true, Failed: err != nil}
	switch {
	case errors.Is(err, errCancelled) && s.front == nil && s.waiter == nil:
		_ = s.saveNote() // whatever cancelled it writes its own
		return
	case err != nil:
		outcome.Text = s.broker.Accounts.Secrets.Clean(s.by.Scope, s.by.Lang.Say("connect.failed", say.Why(s.by.Lang, err)))
	default:
		outcome.Text = plaintext.Join("\n\n", append([]string{s.by.Lang.Say("connect.done", describe(s.by.Lang, a))}, s.remarks...)...)
	}
	terminalLeft := s.front.isTerminal() && errors.Is(err, errInterrupted)
	if err := s.show(outcome); err != nil && !terminalLeft {
		s.broker.Log.Warn("cannot tell how a sign-in ended", "error", err)
	}
}

// nameWord is strict, since a word that no question took may be a password in the wrong place.
var nameWord = lazy.Compile(`^\pL[\pL_-]{0,14}\d{0,2}$`)

// keep stores the account that the sign-in gave, in place of the same one if the person had it before.
func (s *signIn) keep(tx *store.Tx, a accounts.Account) accounts.Account {
	a.ID, a.Scope, a.Kind, a.Dead = 0, s.by.Scope, s.offer.Kind, false
	rest, share := bot.Option(strings.Join(slices.Concat(s.leading, s.words), " "), shareWords...)
	words := strings.Fields(rest)
	if len(words) > 2 || slices.ContainsFunc(words, func(word string) bool { return !nameWord.MatchString(word) }) {
		words, s.remarks = nil, append(s.remarks, s.by.Lang.Say("connect.words_unused"))
	}
	given := accounts.CleanName(strings.Join(words, " "))
	a.Name = cmp.Or(given, a.Name, string(a.Kind))
	own := accounts.Of(tx, a.Scope, a.Kind)
	if i := slices.IndexFunc(own, func(old accounts.Account) bool { return s.replaces(old, a) }); i >= 0 {
		old := own[i]
		a.ID, a.Added, a.Shared, a.Name = old.ID, old.Added, old.Shared, cmp.Or(given, old.Name)
		if a.Details == nil {
			a.Details = old.Details
		}
	}
	if s.previous.Dead && a.ID != s.previous.ID {
		s.remarks = append(s.remarks, s.by.Lang.Say("connect.still_dead", s.previous.Name))
	}
	a.Shared = a.Shared || share && s.offer.HasCalendars
	if s.member != "" {
		s.remarks = append(s.remarks, s.by.Lang.Say("connect.belongs_to", s.member))
		if to, found := s.broker.People.Reach(tx, a.Scope); found {
			s.broker.Outbox.Post(tx, to, queue.Text(to.Lang.Say("connect.made_for_you", a.Kind)))
		}
	}
	if a.Kind == accounts.WeChat && len(own) == 0 {
		s.tellOfFirstScan(tx)
	}
	return s.broker.Accounts.Put(tx, a)
}

func (s *signIn) replaces(old, a accounts.Account) bool {
	sameUser := strings.EqualFold(old.User, a.User)
	switch {
	case s.offer.OnePerPerson:
		return true
	case old.ID == s.previous.ID:
		return sameUser || a.Grant == nil
	case a.URL == "" && a.User == "":
		return old.User == "" && strings.EqualFold(old.Name, a.Name)
	}
	return old.URL == a.URL && sameUser
}

// saveNote also makes an open page show the latest step.
func (s *signIn) saveNote() error {
	return s.broker.DB.Write(func(tx *store.Tx) { notes.Put(tx, s.by.Scope, "", s.note) })
}

// show gives a step to whoever is waiting for it, and to the sign-in's front.
func (s *signIn) show(p Prompt) error {
	if s.broker.Scheduler.ShortLived && s.front == nil && !p.Done {
		p.Text += "\n" + s.by.Lang.Say("connect.stay_open", s.offer.Kind)
	}
	s.mu.Lock()
	if p.Done || p.QR != "" {
		s.prompts = nil
	}
	s.prompts = append(s.prompts, p)
	s.mu.Unlock()
	err := s.saveNote()
	if s.front.isTerminal() {
		err = cmp.Or(s.front.terminal(p), err)
	}
	w := s.waiter
	s.waiter = nil
	if replied := w != nil && w.hand(p) && w.reply != nil; replied || s.front != nil || err != nil {
		return err
	}
	m, err := s.broker.message(s.by, p)
	if err != nil {
		return err
	}
	return s.broker.DB.Write(func(tx *store.Tx) { s.broker.Outbox.Post(tx, s.by, m) })
}

func (s *signIn) Show(step accounts.Step) error {
	s.note.Asks = false
	if s.member != "" && step.ForMember != "" {
		step.Text = s.by.Lang.Say(step.ForMember, s.member)
	}
	return s.show(Prompt{Step: step})
}

// give passes an answer on, and waits for the step that follows it.
func (s *signIn) give(ctx context.Context, text string, w *waiter) error {
	select {
	case s.answers <- answer{text, w}:
		return w.wait(ctx)
	case <-s.ended:
		return say.Error("connect.not_waiting", s.offer.Kind)
	case <-time.After(patience):
		return say.Error("connect.no_question")
	case <-ctx.Done():
		return ctx.Err()
	}
}

// await shows a prompt that asks for something, and returns the answer.
func (s *signIn) await(ctx context.Context, p Prompt) (string, error) {
	p.Asks = true
	if err := s.show(p); err != nil {
		return "", err
	}
	select {
	case a := <-s.answers:
		s.waiter = a.waiter
		s.mu.Lock()
		defer s.mu.Unlock()
		s.prompts = nil
		return strings.TrimSpace(a.text), nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// introduction is what people put before a password.
var introduction = lazy.Compile(`(?i)^(?:(?:my|the|it's|its|here is|here's)\s+)*(?:app[- ])?(?:password|key|secret)(?:\s+is\s+|\s*[:：]\s*)|^(?:我的)?(?:应用专用)?(?:密码|授权码)(?:是|为|[:：])[:：\s]*`)

func (s *signIn) Ask(ctx context.Context, q accounts.Question) (string, error) {
	s.note.Secret = s.note.Secret || q.Secret
	text, problem := s.takeTyped(q)
	if text == "" && q.Optional {
		return "", nil
	}
	for text == "" {
		p := Prompt{Step: accounts.Step{Text: q.Text}, Secret: q.Secret}
		if problem != nil {
			p.Text = say.Why(s.by.Lang, problem) + "\n\n" + q.Text
		}
		s.note.Asks = true
		given, err := s.await(ctx, p)
		if err != nil {
			return "", err
		}
		if q.Secret {
			given = introduction.ReplaceAllString(given, "")
		}
		if problem = check(q, given); problem == nil {
			text = given
		}
	}
	s.answered = true
	// A short one may be an ordinary word that was never meant as the answer. It is learned if it turns out to work.
	if q.Secret && len(text) >= 12 {
		s.broker.Accounts.Secrets.Learn(s.by.Scope, "answers", text)
	}
	return text, nil
}

func check(q accounts.Question, text string) error {
	if q.Check == nil {
		return nil
	}
	return q.Check(text)
}

// takeTyped answers a question from the words that followed the command. If none fits, it may say why.
func (s *signIn) takeTyped(q accounts.Question) (text string, problem error) {
	at := slices.IndexFunc(s.words, func(word string) bool { return check(q, word) == nil })
	if at < 0 {
		if s.answered || q.Optional {
			return "", nil
		}
		s.leading, s.words = append(s.leading, s.words...), nil
		if i := slices.IndexFunc(s.leading, func(word string) bool { return !nameWord.MatchString(word) }); i >= 0 {
			problem = check(q, s.leading[i])
			s.leading = s.leading[:i]
		}
		return "", problem
	}
	end := at + 1
	if q.Secret && !strings.Contains(s.words[at], "://") {
		end = len(s.words)
	}
	text = strings.Join(s.words[at:end], " ")
	s.words = slices.Delete(s.words, at, end)
	if !s.answered {
		s.leading, s.words = append(s.leading, s.words[:at]...), s.words[at:]
	}
	return text, nil
}

// option removes any of some words from those typed, and reports whether there was one.
func (s *signIn) option(words ...string) bool {
	rest, found := bot.Option(strings.Join(s.words, " "), words...)
	s.words = strings.Fields(rest)
	return found
}
