package polls

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

// restoreAction is the action of the Undo of closing or deleting a poll. Its argument is the poll.
const restoreAction queue.Action = "restore poll"

const listedPolls = 10

// verb is what a command does to a poll that exists.
type verb int

const (
	create verb = iota
	list
	show
	closing
	deleting
	join
	leave
	answering
)

var (
	verbs = map[string]verb{
		"": show, "show": show, "results": show, "result": show, "查看": show, "结果": show,
		"close": closing, "end": closing, "stop": closing, "结束": closing, "截止": closing, "关闭": closing,
		"delete": deleting, "remove": deleting, "cancel": deleting, "删除": deleting, "取消": deleting,
		"join": join, "+1": join, "报名": join, "参加": join,
		"leave": leave, "withdraw": leave, "退出": leave, "取消报名": leave, "撤回": leave,
	}
	verbAndNumber = lazy.Compile(`^(\+1|\pL*)\s*#?(\d{0,9})$`)
	answerRequest = lazy.Compile(`(?is)^(?:vote|answer|投票|回答)[\s:：]+(?:#(\d{1,9})\s+)?([^|｜]+)$`)
)

// request is the text of /poll or /signup, read. An id of zero means the latest poll that fits.
type request struct {
	verb verb
	id   uint64
	text string
}

func readRequest(text string) (q request) {
	narrow := strings.ToLower(bot.HalfWidth(text))
	if bot.IsAny(narrow, "", "list", "列表") {
		return request{verb: list}
	}
	if match := answerRequest.FindStringSubmatch(text); match != nil {
		q.verb, q.text = answering, strings.TrimSpace(match[2])
		q.id, _ = strconv.ParseUint(match[1], 10, 64) // zero if there is none
	} else if match := verbAndNumber.FindStringSubmatch(narrow); match != nil {
		q.verb = verbs[han.Fold(match[1])]
		q.id, _ = strconv.ParseUint(match[2], 10, 64)
	}
	return q
}

func use(text string) bot.Use {
	if verb := readRequest(text).verb; verb == list || verb == show {
		return bot.Shows
	}
	return bot.Writes
}

// command returns the handler of /poll or /signup.
func (s Service) command(kind Kind) bot.Handler {
	return func(r *bot.Request) error {
		return r.Finish(func(tx *store.Tx) (queue.Message, error) {
			q := readRequest(r.Text)
			switch q.verb {
			case create:
				return s.create(tx, r, kind)
			case list:
				return listing(tx, r, kind), nil
			}
			p, err := q.target(tx, r.Caller, kind)
			switch {
			case err != nil:
				return queue.Message{}, err
			case q.verb == show:
				return queue.Text(p.report(r.Prefs)), nil
			case q.verb == closing || q.verb == deleting:
				return s.end(tx, r, p, q.verb)
			}
			return s.answerInWords(tx, r, p, q)
		})
	}
}

// target finds the poll that a request is about. Without a number, that is the chat's latest open one, or else its latest.
func (q request) target(tx *store.Tx, by chat.Caller, kind Kind) (Poll, error) {
	if q.id != 0 {
		return find(tx, by, ref{by.Scope, q.id})
	}
	fits := func(p Poll) bool { return (p.Kind == Signup) == (kind == Signup) && p.By.Address == by.Address }
	for _, p := range openIn(tx, by.Scope) {
		if fits(p) {
			return p, nil
		}
	}
	for _, p := range polls.Backward(tx, by.Scope, "") {
		if fits(p) {
			return p, nil
		}
	}
	return Poll{}, say.Error(kind.usage())
}

// create opens a poll. Its own message is the reply, so that nothing stands between it and the answers.
func (s Service) create(tx *store.Tx, r *bot.Request, kind Kind) (queue.Message, error) {
	p, err := s.draft(tx, r, kind)
	if err != nil {
		return queue.Message{}, err
	}
	for _, earlier := range openIn(tx, r.Caller.Scope) {
		if p.Source != "" && earlier.Source == p.Source && earlier.By.Address == p.By.Address {
			s.Delete(tx, earlier) // its command has been edited
			if slices.Equal(earlier.Choices, p.Choices) {
				p.Answers = earlier.withoutHeld()
			}
		}
	}
	if len(openIn(tx, r.Caller.Scope)) >= maxOpen {
		return queue.Message{}, say.Error("poll.many_open", maxOpen)
	}
	if !r.ByModel() {
		s.Open(tx, p, queue.Message{Reply: true, Final: true, Answers: []string{r.Event.MessageID}})
		return queue.Message{}, nil
	}
	p = s.Open(tx, p, queue.Message{})
	return queue.Message{Own: p.Own}.WithText(r.Lang.Say("poll.opened", p.shortTitle(r.Lang), p.ID)), nil
}

// draft reads a command into a poll that is not stored yet.
func (s Service) draft(tx *store.Tx, r *bot.Request, kind Kind) (Poll, error) {
	asked, text, err := s.takeNames(tx, r, r.Text)
	if err != nil {
		return Poll{}, err
	}
	p, err := readPoll(kind, text, r.Prefs.Zone, r.Now())
	if err != nil {
		return p, err
	}
	p.By, p.Asked, p.Source, p.Own = r.Caller, asked, r.Event.MessageID, r.Prefs.Seat.May(rights.BeBelieved)
	if kind == Signup {
		p.Choices = []string{r.Lang.Say("signup.join")}
	}
	if p.Private = p.Private || len(asked) > 0 && !r.Caller.Address.Group; !p.Private {
		return p, nil
	}
	if len(asked) == 0 {
		return p, say.Error("poll.name_them")
	}
	if p.Deadline.IsZero() {
		p.Deadline = time.Now().Add(day) // a private question says when its answers will be shown
	}
	return p, s.checkPrivate(tx, r, asked)
}

// checkPrivate says why the caller cannot ask some people in private, if so. In a group, whoever cannot be reached is
// asked there instead.
func (s Service) checkPrivate(tx *store.Tx, r *bot.Request, asked []chat.User) error {
	if !r.Prefs.Seat.May(askInPrivate) {
		return say.Error("poll.members_ask")
	}
	for _, user := range asked {
		if _, reachable := s.privateChat(tx, r.Caller, user); !reachable && !r.Caller.Address.Group {
			return say.Error("poll.unreachable", user.Label())
		}
	}
	return nil
}

func listing(tx *store.Tx, r *bot.Request, kind Kind) queue.Message {
	var lines []string
	own := true
	for _, p := range polls.Backward(tx, r.Caller.Scope, "") {
		if p.isOpen() || len(lines) < listedPolls {
			lines = append(lines, r.Lang.Say("poll.listed", len(p.Answers), p.shortTitle(r.Lang), p.state(r.Prefs)))
			own = own && p.Own
		}
	}
	return queue.Message{Own: own}.WithText(strings.Join(lines, "\n"), kind.usage().In(r.Lang))
}

// answerInWords gives the caller's answer by command, as the model does for them.
func (s Service) answerInWords(tx *store.Tx, r *bot.Request, p Poll, q request) (queue.Message, error) {
	var a Answer
	switch number, _ := strconv.Atoi(bot.HalfWidth(q.text)); {
	case q.verb == leave:
	case q.verb == join && p.Kind == Signup:
		a.Choice = 1
	case q.verb == answering && p.takesWords():
		a.Text = q.text
	case p.choiceNamed(q.text) > 0:
		a.Choice = p.choiceNamed(q.text)
	case number >= 1 && number <= len(p.Choices):
		a.Choice = number
	default:
		return queue.Message{}, say.Error("poll.no_choice", p.ID, p.asked(r.Lang))
	}
	note, err := s.Answer(tx, r.Caller, p, a)
	return queue.Message{Own: p.Own, Aside: true, Final: true}.WithText(note), err
}

// end closes or deletes a poll. A guest may end only their own.
func (s Service) end(tx *store.Tx, r *bot.Request, p Poll, how verb) (queue.Message, error) {
	switch {
	case !r.Caller.Is(p.By) && !r.Prefs.Seat.May(rights.ChangeOthersJobs):
		return queue.Message{}, say.Error("poll.not_yours")
	case how == deleting:
		s.Delete(tx, p)
		m := r.Receipt(queue.Receipt{Text: r.Lang.Say("poll.deleted", p.shortTitle(r.Lang)), Undo: queue.Undo(restoreAction, p)})
		m.Own = p.Own
		return m, nil
	case !p.isOpen():
		return queue.Text(p.report(r.Prefs)), nil
	}
	p = s.Close(tx, p)
	reopened := p
	reopened.Closed = time.Time{}
	return r.Receipt(queue.Receipt{Text: p.report(r.Prefs), Undo: queue.Undo(restoreAction, reopened)}), nil
}

// restore brings a poll back as it was. One that was open is put again, since its buttons have gone.
func (s Service) restore(tx *store.Tx, by chat.Caller, p Poll) (queue.Message, error) {
	p.Answers = p.withoutHeld()
	if current, err := find(tx, by, p.ref()); err == nil && current.isOpen() {
		return queue.Text(current.state(s.People.For(tx, by))), nil
	}
	if p.isOpen() {
		s.ask(tx, p, queue.Message{})
	} else {
		save(tx, p)
	}
	return queue.Message{Aside: true}.WithText(by.Lang.Say("poll.restored", p.shortTitle(by.Lang))), nil
}
