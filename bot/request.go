package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

// Request is a command, a press of a button or a shared location, as its Handler receives it.
type Request struct {
	queue.Item
	Ctx   context.Context
	Prefs people.Prefs
	Lang  say.Lang
	// Name is the command's. Text is what follows it, or a button's Arg.
	Name, Text string

	// Bot and Table are those that are handling it.
	Bot   *Bot
	Table Table

	// command is zero unless the request is one, or a button that stands for one.
	command Command
	// deliver takes the reply in place of the chat, when the model runs the request.
	deliver func(*store.Tx, queue.Message)
	// show takes the reply in place of the chat, when the person is waiting for it on a page.
	show func(*store.Tx, queue.Message)
	// checking is true while the request is only being tried.
	checking bool
	press    *queue.Press
	// left holds the buttons that remain after the press.
	left [][]chat.Button
}

// Now is the moment from which the request's times are read, on the person's clock.
func (r *Request) Now() time.Time { return chat.AsOf(r.Event.At).In(r.Prefs.Location) }

// Handle runs an item of the kind queue.Command or queue.Revert.
func (b *Bot) Handle(ctx context.Context, table Table, item *queue.Item) error {
	r := &Request{Item: *item, Ctx: ctx, Bot: b, Table: table}
	// An answer can come back before the sending of its question has been recorded.
	if name, isCommand := commandIn(item.Event); isCommand {
		if command, known := table.find(name); known && command.Run == nil {
			b.awaitSend(ctx, item.Caller.Address)
		}
	}
	handler, refusal, err := r.prepare()
	if err != nil {
		return err
	}
	if item.Event.Kind == chat.Tap {
		return r.tap(handler, refusal)
	}
	if refusal != nil {
		return r.fail(refusal)
	}
	return r.run(handler)
}

// prepare loads the caller's preferences and routes the request.
func (r *Request) prepare() (handler Handler, refusal, err error) {
	err = r.Bot.DB.View(func(tx *store.Tx) error {
		r.loadPrefs(tx)
		handler, refusal = r.route(tx)
		return nil
	})
	return handler, refusal, err
}

func (r *Request) loadPrefs(tx *store.Tx) {
	r.Prefs = r.Bot.People.For(tx, r.Caller)
	r.Lang, r.Table = r.Prefs.Lang, r.Table.In(tx, r.Caller.Scope)
}

// run calls the handler, and then updates the message whose button was pressed, if any.
func (r *Request) run(handler Handler) error {
	if err := handler(r); err != nil {
		return r.fail(err)
	}
	if r.press != nil {
		r.showPress()
	}
	return nil
}

// route finds the handler, or why there is none for this caller.
func (r *Request) route(tx *store.Tx) (Handler, error) {
	e, table := r.Event, r.Table
	by := queue.Presser{Item: r.Item, Seat: r.Prefs.Seat}
	var press queue.Press
	var err error
	name, isCommand := commandIn(e)
	switch command, known := table.find(name); {
	case r.Kind == queue.Revert:
		if press, known = queue.UndoOf(tx, by); !known {
			return func(r *Request) error { return r.Say(queue.Message{}) }, nil
		}
	case e.Kind == chat.Tap && !r.Bot.People.StillAllowed(tx, r.Caller) && !queue.IsAddressee(tx, by, e.Data):
		return nil, say.Error("button.members")
	case e.Kind == chat.Tap:
		press, err = queue.ChoiceByTap(tx, by, e.Data)
	case e.Location != nil:
		return table.Location, by.Seat.Check(rights.Command("city"), "/city")
	case !isCommand && answerIn(e) != "":
		press, err = queue.ChoiceByAnswer(tx, by, answerIn(e))
	case !isCommand:
		return table.Place, by.Seat.Check(rights.Command("city"), "/city")
	case isNumber(name):
		n, _ := strconv.Atoi(name)
		press, err = queue.ChoiceByNumber(tx, by, n)
	case known && command.Run == nil:
		if _, _, err = table.parse(e.Text, by.Seat); err == nil {
			press, err = queue.ChoiceByWord(tx, by, command.Name)
		}
	default:
		return r.routeCommand(e.Text)
	}
	if err == nil && press.Action == queue.Relay {
		press, err = queue.ChoiceByTap(tx, by, press.Arg)
	}
	if err != nil {
		return nil, err
	}
	r.press, r.Text = &press, press.Arg
	if r.Prefs.Language == "" && r.Caller.Is(press.Offer.For) && e.Kind == chat.Tap {
		r.Lang = cmp.Or(press.Offer.For.Lang, r.Lang) // a button is answered in the language of its label
		r.Caller.Lang, r.Prefs.Lang = r.Lang, r.Lang
	}
	switch handler := table.Buttons[press.Action]; {
	case press.Action == queue.Type:
		return r.routeCommand(press.Arg)
	case press.Action == queue.Resend:
		return (*Request).resend, nil
	case press.Action == queue.Reveal:
		return func(r *Request) error { return r.Say(queue.Text(r.Text)) }, nil
	case handler != nil:
		return handler, nil
	}
	return nil, say.Error("button.gone")
}

// resend queues the item that a Retry button holds.
func (r *Request) resend() error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		var item queue.Item
		err := json.Unmarshal([]byte(r.Text), &item)
		if err == nil {
			item.Event.MessageID = r.Event.MessageID
			r.Bot.Inbox.Add(tx, item.In(), item)
		}
		return queue.Message{}, err
	})
}

func (r *Request) routeCommand(line string) (Handler, error) {
	command, text, err := r.Table.parse(line, r.Prefs.Seat)
	r.command, r.Name, r.Text = command, command.Name, text
	if command.Lane == InTurn && !r.Delayed && !r.ByModel() && r.In() != InTurn.of(r.Caller) {
		return func(r *Request) error { return r.Requeue(queue.Command, line, "") }, err
	}
	return command.Run, err
}

// Unclear is the error of a command that could mean several things. Each becomes a button.
type Unclear interface {
	error
	// Rewrites yields, for each meaning, a label and the command's text as it would say just that.
	Rewrites(text string) iter.Seq2[string, string]
}

// Temporary is the error of a command that may work if it is tried again. Its notice has a Retry button.
type Temporary interface {
	error
	Temporary() bool
}

// fail sends a handler's error as the reply. A button that was pressed stays usable.
func (r *Request) fail(err error) error {
	if err == nil || r.Ctx.Err() != nil || errors.Is(err, store.ErrUnwritable) || errors.Is(err, store.ErrPanicked) {
		return err
	}
	r.press = nil
	m := queue.Text(say.Why(r.Lang, r.Caller.Advise(err)))
	if unclear, ok := errors.AsType[Unclear](err); ok && r.Name != "" {
		var choices []queue.Choice
		for label, text := range unclear.Rewrites(r.Text) {
			choices = append(choices, queue.Typed(label, "/"+r.Name+" "+text))
		}
		m.Offer = queue.Pick(choices...)
	}
	if unclear, ok := errors.AsType[queue.UnclearAnswer](err); ok {
		m = unclear.Ask(r.Lang)
	}
	if line := "/" + r.Name + " " + r.Text; r.Name != "" && errors.Is(err, say.Phrase("job.no_zone")) {
		m = askForZone(r.Caller, r.Lang, line)
	} else if failure, ok := errors.AsType[Temporary](err); ok && failure.Temporary() && r.Name != "" {
		m.Offer = queue.Ask(queue.Typed(r.Lang.Say("retry"), line))
	}
	needsPress := errors.Is(err, say.Phrase("button.needs_press"))
	if needsPress && r.Bot.linkFor(r.Caller.Address).needsNumbers() {
		m = queue.Text(r.Lang.Say("button.needs_number"))
	}
	m.Failed, m.Aside = true, needsPress || errors.Is(err, say.Phrase("button.unseen")) || errors.Is(err, say.Phrase("button.number_range"))
	return r.Say(m)
}

// Finish commits a change together with the reply that it returns and the end of
// the request. If change fails, nothing is committed.
//
//go:noinline
func (r *Request) Finish(change func(*store.Tx) (queue.Message, error)) error {
	return r.Bot.DB.Update(func(tx *store.Tx) error {
		m, err := change(tx)
		if r.checking {
			return cmp.Or(err, errOnlyChecking)
		}
		if err == nil {
			r.end(tx, m)
		}
		return err
	})
}

// Say ends the request with a reply. If the reply is empty, nothing is sent.
func (r *Request) Say(reply queue.Message) error {
	return r.Bot.DB.Write(func(tx *store.Tx) { r.end(tx, reply) })
}

// Tell ends the request with a phrase.
func (r *Request) Tell(phrase say.Phrase) error { return r.Say(queue.Text(phrase.In(r.Lang))) }

// Report ends the request with the lines that describe returns.
func (r *Request) Report(describe func(*store.Tx) []string) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) { return queue.Text(strings.Join(describe(tx), "\n")), nil })
}

// Receipt returns the reply that shows a receipt, with its Undo.
//
//go:noinline
func (r *Request) Receipt(receipt queue.Receipt) queue.Message {
	return queue.Message{}.WithReceipts(r.Lang, receipt)[0]
}

func (r *Request) end(tx *store.Tx, reply queue.Message) {
	// A /forget may have removed the request meanwhile, and its reply would bring the words back.
	if r.show == nil && !r.Bot.Inbox.Holds(tx, r.Item) {
		return
	}
	if r.press != nil {
		r.left = r.press.Use(tx)
	}
	reply.Own = reply.Own || r.command.OwnReplies && !reply.Failed
	if r.ByModel() {
		r.deliver(tx, reply)
		return
	}
	r.Bot.Inbox.Done(tx, r.Item)
	if reply.Words() == "" {
		return
	}
	r.noteInHistory(tx, reply)
	if r.show != nil {
		r.show(tx, reply)
		return
	}
	if r.Kind == queue.Revert {
		reply.Offer = nil
	}
	reply.Answers, reply.Reply = []string{r.Event.MessageID}, true
	if r.Caller.Address.Group {
		reply.ReplyTo = r.Event.MessageID
	}
	r.Bot.Outbox.Post(tx, r.Caller, reply)
}

// Requeue ends the request by putting text in its place among the chat's turns.
func (r *Request) Requeue(kind queue.Kind, text, remark string) error {
	if r.ByModel() {
		return fmt.Errorf("/%s would only pass this on to you; do it yourself with your tools", r.Name)
	}
	return r.Bot.DB.Write(func(tx *store.Tx) {
		item := queue.Item{Kind: kind, Caller: r.Caller, Event: r.Event, Arg: remark}
		item.Event.Kind, item.Event.Text, item.Event.Own, item.Event.Addressed = chat.Message, text, true, true
		r.Bot.Inbox.Add(tx, InTurn.of(r.Caller), item)
		r.end(tx, queue.Message{})
	})
}
