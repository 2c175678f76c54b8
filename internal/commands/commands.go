// Package commands holds the slash commands that belong to no feature: those about the
// conversation, settings, spending and people. It also puts all the commands in one table.
package commands

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"brolly/bot"
	"brolly/internal/budget"
	"brolly/internal/chat"
	"brolly/internal/forget"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/tools"
)

func init() {
	command := func(who rights.Rule, risk rights.Risk, names ...string) {
		for _, name := range names {
			rights.Allow(who, risk, rights.Command(name))
		}
	}
	command(rights.AnyoneInChat, rights.Read, "status", "help", "tasks", "context", "whoami")
	command(rights.AnyoneInChat, rights.Local, "stop", "retry", "undo", "done")
	command(rights.AnyoneInChat, rights.Grave, "approve", "deny")
	command(rights.MembersInChat, rights.Read, "usage", "budget", "why")
	command(rights.MembersInChat, rights.Local, "new", "sessions", "compact", "tz", "city", "units", "clock", "quiet", "lang", "voice")
	command(rights.MembersInChat, rights.Lasting, "bg", "agent", "model", "think", "persona")
	command(rights.Rule{Owner: rights.Private | rights.Conversation, Member: rights.Private | rights.Conversation}, rights.Local, "fallback")
	command(rights.MembersInChat.InGroups(), rights.Lasting, "activation")
	command(rights.MembersInChat.InGroups().OwnerOnly(), rights.Grave, "group")
	command(rights.OwnerInPrivate, rights.Grave, "invite", "people", "reload")
	rights.Allow(rights.MembersInChat, rights.Local, rights.Button(usePlace), rights.Button(undoSetting))
}

// Turns is what the commands need of the agent, which they may not import.
type Turns interface {
	Stop(command queue.Item) error
	CloseWaitingTurn(tx *store.Tx, command queue.Item)
	Retry(tx *store.Tx, command queue.Item) error
	Compact(ctx context.Context, command queue.Item) error
	Context(by chat.Caller) (string, error)
	State(tx *store.Tx, by chat.Caller) chat.Session
	Decide(tx *store.Tx, by chat.Caller, arg string, press chat.Event) error
	Problems() []error
	Subtasks(tx *store.Tx, by chat.Caller) []chat.Subtask
}

// Set is what the commands work with.
type Set struct {
	tools.Core
	Turns       Turns
	Eraser      *forget.Eraser
	Ledger      *budget.Ledger
	Connections []tools.Connection
	Started     time.Time
	// Reload checks the config as it now is, and returns what puts it in force.
	Reload func() (apply func() (done <-chan struct{}), err error)
}

// NewTable returns these commands together with the features'.
func (s *Set) NewTable(features []tools.Feature) bot.Table {
	table := bot.Table{
		Commands: append(tools.Gather(features, func(f tools.Feature) []bot.Command { return f.Commands }), s.commands()...),
		Buttons: map[queue.Action]bot.Handler{
			queue.Dismiss:  func(r *bot.Request) error { return r.Tell("cancelled") },
			queue.Approval: s.decide,
			forget.Action:  s.erase,
			usePlace:       bot.Decoded(s.moveTo),
			undoSetting:    bot.Decoded(s.undoSetting),
		},
		Location: s.askAboutPlace,
		Place:    s.answerAboutPlace,
	}
	for _, f := range features {
		maps.Copy(table.Buttons, f.Buttons)
		if f.Screen != nil {
			table.Screen = f.Screen
		}
		if f.Listen != nil {
			table.Listeners = append(table.Listeners, f.Listen)
		}
		if f.ReliesOn != nil {
			table.ReliedOn = append(table.ReliedOn, f.ReliesOn)
		}
		if f.ChatCommands != nil {
			table.OfChat = f.ChatCommands
		}
		if f.OtherCommand != nil {
			table.Others = append(table.Others, f.OtherCommand)
		}
	}
	stable.Sort(table.Commands, func(a, b bot.Command) int { return cmp.Or(a.Rank, math.MaxInt8) - cmp.Or(b.Rank, math.MaxInt8) })
	return table
}

func (s *Set) commands() []bot.Command {
	return slices.Concat(s.conversationCommands(), s.spendingCommands(), s.settingCommands(), s.householdCommands())
}

// ownWords vouches for some commands: they answer only with brolly's words, names, numbers and what was typed.
func ownWords(topic bot.Topic, commands ...bot.Command) []bot.Command {
	for i := range commands {
		commands[i].Topic, commands[i].OwnReplies, commands[i].OwnErrors = topic, true, true
		commands[i].Offline = commands[i].Name != "tz" // it looks a Chinese name up as a place
	}
	return commands
}

func (s *Set) conversationCommands() []bot.Command {
	return append(ownWords(bot.More,
		bot.Command{Name: "new", Aliases: []string{"reset"}, About: "help.new", Rank: 6, Bare: true, Lane: bot.InTurn, Run: s.newConversation},
		bot.Command{Name: "stop", About: "help.stop", Rank: 7, Bare: true, Lane: bot.Urgent, Run: s.stop},
		bot.Command{Name: "help", About: "help.help", Rank: 10, Run: s.help},
		bot.Command{Name: "bg", About: "help.background", Describe: bot.Saying("describe.background"), Run: s.background},
		bot.Command{Name: "agent", About: "help.agent", Lane: bot.InTurn, Use: bot.ShowsOr(bot.Writes), Describe: bot.Saying("describe.agent"), Run: s.agent},
		bot.Command{Name: "retry", About: "help.retry", Bare: true, Lane: bot.InTurn, Run: s.retry},
		bot.Command{Name: "compact", About: "help.compact", Bare: true, Lane: bot.InTurn, Run: s.compact},
		bot.Command{Name: "context", About: "help.context", Bare: true, Run: s.context},
		bot.Command{Name: "start", Unlisted: true, Use: bot.Always(bot.Shows), Run: func(r *bot.Request) error { return r.Tell("welcome") }},
	),
		// These can quote a job's text, a tool's result or a server's error.
		bot.Command{Name: "status", About: "help.status", Rank: 8, Bare: true, Lane: bot.Urgent, Run: s.status},
		bot.Command{Name: "tasks", About: "help.tasks", Bare: true, Run: s.tasks},
		bot.Command{Name: "why", About: "help.why", Bare: true, Run: s.why},
		bot.Command{Name: "sessions", About: "help.sessions", Lane: bot.InTurn, Use: bot.ShowsOr(bot.Adjusts), Run: s.sessions},
		// These press a button.
		bot.Command{Name: "approve", Aliases: []string{"allow"}, About: "help.approve", Bare: true},
		bot.Command{Name: "deny", Aliases: []string{"cancel"}, About: "help.deny", Bare: true},
		bot.Command{Name: "undo", About: "help.undo", Bare: true},
		bot.Command{Name: "done", About: "help.done", Topic: bot.Reminders, Bare: true},
	)
}

func (s *Set) spendingCommands() []bot.Command {
	// A dearer model, or more thinking, raises the bill. So they ask when outside content may have suggested it.
	costly := bot.ShowsOr(bot.Writes)
	return append(ownWords(bot.Spending,
		bot.Command{Name: "budget", About: "help.budget", Bare: true, Run: s.budget},
		bot.Command{Name: "model", About: "help.model", Use: costly, Describe: bot.Saying("describe.model"), Run: s.model},
		bot.Command{Name: "think", About: "help.think", Use: costly, Describe: bot.Saying("describe.think"), Run: s.choose(thinking)},
	), bot.Command{Name: "usage", About: "help.usage", Topic: bot.Spending, Rank: 9, OwnErrors: true, Offline: true, Run: s.usage})
}

func (s *Set) settingCommands() []bot.Command {
	adjusts := bot.ShowsOr(bot.Adjusts)
	return append(ownWords(bot.Settings,
		bot.Command{Name: "tz", Aliases: []string{"timezone"}, About: "help.zone", Use: adjusts, Run: s.zone},
		bot.Command{Name: "units", About: "help.units", Use: adjusts, Run: s.choose(units)},
		bot.Command{Name: "clock", About: "help.clock", Use: adjusts, Run: s.choose(clock)},
		bot.Command{Name: "quiet", About: "help.quiet", Use: adjusts, Run: s.quiet},
		bot.Command{Name: "lang", Aliases: []string{"language"}, About: "help.lang", Use: adjusts, Run: s.choose(language)},
		bot.Command{Name: "persona", About: "help.persona", Use: bot.ShowsOr(bot.Writes), Describe: bot.Saying("describe.persona"), Run: s.persona},
		bot.Command{Name: "fallback", About: "help.fallback", Use: adjusts, Run: s.fallback},
		bot.Command{Name: "voice", About: "help.voice", Use: adjusts, Run: s.voice},
	), bot.Command{Name: "city", About: "help.city", Topic: bot.Settings, Use: adjusts, Run: s.city})
}

func (s *Set) householdCommands() []bot.Command {
	widens := bot.Always(bot.Widens)
	return append(ownWords(bot.Household,
		bot.Command{Name: "whoami", About: "help.who_am_i", Bare: true, Run: s.whoami},
		bot.Command{Name: "link", About: "help.link", Use: widens, Describe: describeAs("describe.link"), Run: s.link},
		bot.Command{Name: "invite", About: "help.invite", Bare: true, Use: widens, Describe: describeAs("describe.invite"), Run: s.invite},
		bot.Command{Name: "people", About: "help.people", Use: peopleUse, Describe: s.describePeople, Run: s.people},
		bot.Command{Name: "group", About: "help.group", Use: groupUse, Describe: describeGroup, Run: s.group},
		bot.Command{Name: "activation", About: "help.activation", Use: bot.ShowsOr(bot.Writes), Describe: bot.Saying("describe.activation"), Run: s.activation},
	), bot.Command{Name: "reload", About: "help.reload", Bare: true, Lane: bot.Urgent, Use: bot.Always(bot.Writes), Run: s.reload})
}

// describeAs returns a Describe for a command that takes no text.
func describeAs(phrase say.Phrase) func(*store.Tx, chat.Caller, people.Prefs, string) string {
	return func(_ *store.Tx, _ chat.Caller, prefs people.Prefs, _ string) string { return phrase.In(prefs.Lang) }
}

// erase carries out a /forget that has been confirmed.
func (s *Set) erase(r *bot.Request) error {
	said, err := s.Eraser.Do(r.Ctx, r.Item, r.Text)
	if err != nil {
		return err
	}
	return r.ShowOnPage(said)
}
