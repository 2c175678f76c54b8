// Package control lets the model run any slash command for a person, under that command's own rights and risk.
package control

import (
	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/tools"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

const toolName = "control"

func init() { rights.Allow(rights.AnyoneInChat, rights.Local, rights.Tool(toolName)) }

// service runs the commands of a table. The table is made after the features, so it is fetched when needed.
type service struct {
	*tools.Core
	bot   *bot.Bot
	table func() bot.Table
}

type args struct {
	Command string `json:"command"`
}

// Feature is the tool control.
func Feature(core tools.Core, b *bot.Bot, table func() bot.Table) tools.Feature {
	s := service{&core, b, table}
	return tools.Feature{
		Tools: []tools.Tool{tools.New(tools.Spec[args]{
			Name: toolName,
			Description: "Run a slash command as the person. Only this changes settings, shares, invites or shows costs: " +
				"/tz Europe/London, /city Rome, /travel Rome until DAY, /quiet 23:00-07:00, /lang en, /units imperial, /clock 12, /persona TEXT, " +
				"/think high, /usage month, /reminders pause|resume|run|skip ID, /done, /tell NAME TEXT, /name, /checkin, /rota, /undo, /memory drop WORDS, /share FACT, " +
				"/list NAME share, /records BOOK share|budget|edit, /people, /invite, /skills remove NAME, /new. /help ENGLISH WORDS finds the rest, and how to set things up.",
			Assess:   s.assess,
			Describe: s.describe,
			Run:      s.run,
		})},
	}
}

// read finds the command of a line, or says why the model may not run it in this turn.
func (s service) read(call tools.Call, line string) (bot.Control, error) {
	table, err := store.Read(s.DB, func(tx *store.Tx) bot.Table { return s.table().In(tx, call.Caller.Scope) })
	if err != nil {
		return bot.Control{}, err
	}
	c, err := table.Control(line, call.Prefs.Seat)
	switch {
	case err != nil:
	case c.Name == "retry" || c.Name == "skill" || c.Right == rights.Command("skill"):
		err = fmt.Errorf("/%s only passes a request on to you; do what was asked with your own tools", c.Name)
	case !call.Own && (c.Use == bot.Widens || c.PressesButton()):
		err = fmt.Errorf("not run: outside content is in this conversation, so only the person can do this, by sending %s", c.Line)
	case c.PressesButton() && call.HasReceipts:
		err = fmt.Errorf("not run: /%s cannot reach what this turn has changed; make the opposite change instead", c.Name)
	}
	return c, err
}

func (s service) assess(call tools.Call, a args) (tools.Action, error) {
	c, err := s.read(call, a.Command)
	if err != nil {
		// run returns the error, because only a result can say that it holds no outside content.
		return tools.Action{Risk: rights.Read}, nil //nolint:nilerr // see above
	}
	action := tools.Action{Risk: c.Risk, Exact: c.Line, Grant: "/" + c.Name}
	if c.IsLasting != nil {
		lasting, err := store.Read(s.DB, func(tx *store.Tx) bool { return c.IsLasting(tx, call.Caller, call.Prefs, c.Text) })
		if err != nil {
			return action, err
		}
		if lasting {
			action.Risk = max(action.Risk, rights.Lasting)
		}
	}
	// Some commands look their text up on a server, as /weather does.
	if !c.Offline && c.Risk < rights.Lasting && call.QueryRisk(c.Text) == rights.Outward {
		action.Risk, action.Why = rights.Outward, call.Prefs.Lang.Say("approval.private")
	}
	return action, nil
}

func (s service) describe(call tools.Call, a args) string {
	c, _ := s.read(call, a.Command) // assess has passed it
	if c.Describe != nil && c.Use != bot.Shows {
		sentence, err := store.Read(s.DB, func(tx *store.Tx) string { return c.Describe(tx, call.Caller, call.Prefs, c.Text) })
		if err == nil && sentence != "" {
			return sentence
		}
	}
	// The example after a command's description would read as what is about to happen.
	purpose, _, _ := strings.Cut(strings.ReplaceAll(c.About.In(call.Prefs.Lang), "：/", ": /"), ": /")
	return call.Prefs.Lang.Say("control.describe", purpose)
}

func (s service) run(ctx context.Context, call tools.Call, a args) (tools.Result, error) {
	c, err := s.read(call, a.Command)
	if err != nil {
		return tools.Result{Own: true}, err
	}
	var result tools.Result
	if c.WaitsForTurn() {
		result, err = s.afterTurn(call, c), s.bot.CheckControl(ctx, s.table(), c, *call.Message)
	} else {
		err = s.bot.RunControl(ctx, s.table(), c, *call.Message, func(tx *store.Tx, reply queue.Message) {
			result = s.outcome(tx, call, c, reply)
		})
	}
	if unclear, ok := errors.AsType[queue.UnclearAnswer](err); ok {
		text := "Not done. brolly is asking the person which change they mean, after your reply."
		return tools.Result{Text: text, Own: true, SkipIndex: true, Logged: true, Receipt: unclear.Ask(call.Prefs.Lang).AsQuestion()}, nil
	}
	if err != nil {
		return tools.Result{Own: c.OwnErrors || say.QuotesOnly(err, c.Line)}, err
	}
	return result, nil
}

// outcome turns a command's reply into the model's result and the person's receipt.
func (s service) outcome(tx *store.Tx, call tools.Call, c bot.Control, reply queue.Message) tools.Result {
	result := tools.Result{Text: reply.Words(), Own: reply.Own, SkipIndex: true}
	switch {
	case reply.Offer != nil && reply.Offer.IsQuestion() && !reply.Own:
		result.Receipt = reply.AsQuestion()
		call.KeepReceipt(tx, result.Receipt)
		// The model needs only to know that it was asked, and its words could mark the conversation.
		result.Text, result.Own = "brolly puts a question about this to the person after your reply. Only they can answer it.", true
	case reply.Secret:
		reply.Reply = true
		s.Outbox.Post(tx, call.Caller, reply)
		result.Text, result.Own = "Done. brolly has sent the person the code, with what to do with it. You are not shown it.", true
	case reply.File != nil:
		reply.Reply = true
		s.Outbox.Post(tx, call.Caller, reply)
		result.Text = plaintext.Join("\n", "brolly has sent the person the file.", result.Text)
	case c.Use != bot.Shows && result.Text != "":
		result.Receipt = reply.AsReceipt()
		result.Receipt.NoChange = c.PressesButton()
		call.KeepReceipt(tx, result.Receipt)
		result.Text = "brolly shows the person this after your reply, so do not repeat it:\n" + result.Text
		if reply.Offer != nil && reply.Offer.IsQuestion() {
			result.Text += "\nIts question is for them to answer, by its buttons."
		}
	}
	return result
}

// afterTurn queues a command behind the turn, as if the person had typed it now.
func (s service) afterTurn(call tools.Call, c bot.Control) tools.Result {
	event := chat.Event{Kind: chat.Message, At: time.Now(), Text: c.Line, Own: true}
	event.MessageID, event.TerminalID = call.Message.Event.MessageID, call.Message.Event.TerminalID
	return tools.Result{Commit: func(tx *store.Tx) (tools.Result, error) {
		s.Inbox.Add(tx, queue.SessionLane(call.Caller), queue.Item{Kind: queue.Command, Caller: call.Caller, Event: event})
		text := "Not done yet. It runs as soon as you have replied, and brolly then tells the person how it went."
		return tools.Result{Text: text, Own: true, SkipIndex: true, AnsweredLater: event.MessageID}, nil
	}}
}
