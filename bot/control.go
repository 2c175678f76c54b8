package bot

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

// Use is what one use of a command does. It decides whether the model needs an approval to run it for a
// person, and whether the chat's history is told.
type Use int

// The uses.
const (
	// Writes may store its text, or do something that has no Undo.
	Writes Use = iota
	// Shows changes nothing.
	Shows
	// Adjusts stores none of its text, and has Undo or is harmless: a time, a pause, a tick, a zone.
	Adjusts
	// Widens gives somebody access to more than they had.
	Widens
)

// ShowsOr returns the Use of a command that shows something when sent alone.
func ShowsOr(use Use) func(string) Use {
	return func(text string) Use {
		if text == "" {
			return Shows
		}
		return use
	}
}

// Always returns the Use of a command that does the same whatever its text.
func Always(use Use) func(string) Use { return func(string) Use { return use } }

// Saying returns a Describe that puts the command's text into a phrase.
func Saying(phrase say.Phrase) func(*store.Tx, chat.Caller, people.Prefs, string) string {
	return func(_ *store.Tx, _ chat.Caller, prefs people.Prefs, text string) string {
		return phrase.In(prefs.Lang, text)
	}
}

func (c Command) useOf(text string) Use {
	switch {
	case c.Use != nil:
		return c.Use(text)
	case c.right().Risk() == rights.Read:
		return Shows
	case c.Bare:
		return Adjusts
	}
	return Writes
}

// Control is a command that the model wants to run for a person.
type Control struct {
	Command
	// Line is the whole command, and Text is what follows its name.
	Line, Text string
	Use        Use
	Risk       rights.Risk
}

// Control reads a line that the model wrote, or says why the seat may not run it.
func (t Table) Control(line string, seat rights.Seat) (Control, error) {
	name, _, isCommand := parseCommand(line)
	if !isCommand {
		line = "/" + strings.TrimSpace(line) // a forgotten slash is harmless
		name, _, _ = parseCommand(line)
	}
	command, text, err := t.parse(line, seat)
	if isNumber(name) || command.Name == "approve" || command.Name == "deny" {
		return Control{}, errors.New("only the person can answer a question that was put to them; they press its button")
	}
	c := Control{Command: command, Line: strings.TrimSpace("/" + command.Name + " " + text), Text: text, Use: command.useOf(text)}
	switch c.Risk = command.right().Risk(); c.Use {
	case Shows:
		c.Risk = rights.Read
	case Adjusts:
		c.Risk = rights.Local
	case Writes, Widens:
		c.Risk = max(c.Risk, rights.Lasting)
	}
	if command.IsGrave != nil && command.IsGrave(text) {
		c.Risk = rights.Grave
	}
	return c, err
}

// PressesButton reports whether the command presses the latest button of its kind, as /undo does.
func (c Control) PressesButton() bool { return c.Run == nil }

// WaitsForTurn reports whether the command changes or ends the conversation, so that it cannot run inside a turn.
func (c Control) WaitsForTurn() bool { return c.Lane != Aside && c.Use != Shows }

// RunControl runs a command as the sender of the message that a turn is answering. The reply is not sent. It is
// passed to deliver, inside the transaction that makes the command's change.
func (b *Bot) RunControl(ctx context.Context, table Table, c Control, message queue.Item, deliver func(*store.Tx, queue.Message)) error {
	return (&Request{Item: message, Ctx: ctx, Bot: b, Table: table, deliver: deliver}).runControl(c)
}

// errOnlyChecking rolls back the change of a command that CheckControl is trying.
var errOnlyChecking = errors.New("the command was only being checked")

// CheckControl says why a command that has to wait for the turn would fail, if so. It changes nothing.
// A command with no text has nothing to get wrong, and one with text must make its change in Finish.
func (b *Bot) CheckControl(ctx context.Context, table Table, c Control, message queue.Item) error {
	if c.Text == "" {
		return nil
	}
	r := &Request{Item: message, Ctx: ctx, Bot: b, Table: table, deliver: func(*store.Tx, queue.Message) {}, checking: true}
	if err := r.runControl(c); !errors.Is(err, errOnlyChecking) {
		return err
	}
	return nil
}

func (r *Request) runControl(c Control) error {
	r.Kind = queue.Command
	r.Event.Kind, r.Event.Text, r.Event.Own, r.Event.Attachments = chat.Message, c.Line, true, nil
	handler, refusal, err := r.prepare()
	if err != nil || refusal != nil {
		return cmp.Or(err, refusal)
	}
	// What the command makes must not be replaced when the person edits their message, or by the turn's next command.
	r.Event.MessageID = ""
	return handler(r)
}

// ByModel reports whether the model is running the request for the person.
func (r *Request) ByModel() bool { return r.deliver != nil }
