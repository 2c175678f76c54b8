// Package commands is the table of slash commands and buttons. None but /compact,
// /retry, /bg and /skill leads to a model call.
package commands

import (
	"context"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/budget"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/forget"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools/agenda"
	"brolly/tools/files"
	"brolly/tools/keeping"
	"brolly/tools/mailbox"
	"brolly/tools/mcp"
	"brolly/tools/weather"
)

// Turns is what the commands need of the agent, which they may not import.
type Turns interface {
	Stop(command queue.Item) error
	Leave(tx *store.Tx, command queue.Item)
	Retry(tx *store.Tx, command queue.Item) error
	Compact(ctx context.Context, command queue.Item) error
	Context(by chat.Caller) (string, error)
	State(tx *store.Tx, by chat.Caller) chat.Session
	Decide(tx *store.Tx, by chat.Caller, arg string, press chat.Event) error
	Problems() []error
	Errands(tx *store.Tx, by chat.Caller) []chat.Errand
}

// Set is what the commands work with.
type Set struct {
	*bot.Bot
	Config    *config.Config
	Turns     Turns
	Memory    *memory.Memory
	Scheduler *schedules.Scheduler
	Eraser    *forget.Eraser
	Ledger    *budget.Ledger
	Weather   *weather.Client
	Files     files.Family
	Agenda    agenda.Family
	Mailbox   mailbox.Family
	Keeping   keeping.Family
	Servers   []*mcp.Server
	Home      string
	Version   string
	Started   time.Time
	// Reload checks the config as it now is, and returns what puts it in force.
	Reload func() (apply func() (done <-chan struct{}), err error)
}

// NewTable returns the table. The ten most useful commands come first.
func (s *Set) NewTable() bot.Table {
	table := bot.Table{
		Commands: []bot.Command{
			{Name: "remind", About: say.HelpRemind, Replaces: true, Run: s.remind},
			{Name: "reminders", Aliases: []string{"jobs"}, About: say.HelpReminders, Run: s.reminders},
			{Name: "weather", About: say.HelpWeather, Run: s.weather},
			{Name: "brief", About: say.HelpBrief, Replaces: true, Run: s.brief},
			{Name: "memory", About: say.HelpMemory, Run: s.memory},
			{Name: "new", Aliases: []string{"reset"}, About: say.HelpNew, Bare: true, Lane: bot.InTurn, Run: s.startAfresh},
			{Name: "stop", About: say.HelpStop, Bare: true, Lane: bot.Urgent, Run: s.stop},
			{Name: "status", About: say.HelpStatus, Bare: true, Lane: bot.Urgent, Run: s.status},
			{Name: "usage", About: say.HelpUsage, Run: s.usage},
			{Name: "help", About: say.HelpHelp, Bare: true, Run: s.help},

			{Name: "agenda", Aliases: []string{"calendar"}, About: say.HelpAgenda, Run: s.agenda},
			{Name: "list", Aliases: []string{"lists"}, About: say.HelpList, Run: s.list},
			{Name: "records", Aliases: []string{"record"}, About: say.HelpRecords, Run: s.records},
			{Name: "nag", About: say.HelpNag, Replaces: true, Run: s.remind},
			{Name: "task", About: say.HelpTask, Replaces: true, Run: s.remind},
			{Name: "watch", About: say.HelpWatch, Replaces: true, Run: s.watch},
			{Name: "heartbeat", About: say.HelpHeartbeat, Replaces: true, Run: s.heartbeat},
			{Name: "bg", About: say.HelpBackground, Run: s.background},
			{Name: "tasks", About: say.HelpTasks, Bare: true, Run: s.tasks},
			{Name: "skills", About: say.HelpSkills, Bare: true, Run: s.skills},
			{Name: "skill", About: say.HelpSkill, Lane: bot.InTurn, Run: s.skill},
			{Name: "agent", About: say.HelpAgent, Lane: bot.InTurn, Run: s.agent},
			{Name: "remember", About: say.HelpRemember, Run: s.remember},
			{Name: "share", About: say.HelpShare, Run: s.remember},
			{Name: "forget", About: say.HelpForget, Run: s.askToForget},
			{Name: "log", About: say.HelpLog, Run: s.log},
			{Name: "retry", About: say.HelpRetry, Bare: true, Lane: bot.InTurn, Run: s.retry},
			{Name: "why", About: say.HelpWhy, Bare: true, Run: s.why},
			{Name: "sessions", About: say.HelpSessions, Lane: bot.InTurn, Run: s.sessions},
			{Name: "compact", About: say.HelpCompact, Bare: true, Lane: bot.InTurn, Run: s.compact},
			{Name: "context", About: say.HelpContext, Bare: true, Run: s.context},
			{Name: "model", About: say.HelpModel, Run: s.model},
			{Name: "think", About: say.HelpThink, Run: s.choose(thinking)},
			{Name: "budget", About: say.HelpBudget, Bare: true, Run: s.budget},
			{Name: "tz", Aliases: []string{"timezone"}, About: say.HelpZone, Run: s.zone},
			{Name: "city", About: say.HelpCity, Run: s.city},
			{Name: "units", About: say.HelpUnits, Run: s.choose(units)},
			{Name: "clock", About: say.HelpClock, Run: s.choose(clock)},
			{Name: "quiet", About: say.HelpQuiet, Run: s.quiet},
			{Name: "lang", Aliases: []string{"language"}, About: say.HelpLang, Run: s.choose(language)},
			{Name: "persona", About: say.HelpPersona, Run: s.persona},
			{Name: "voice", About: say.HelpVoice, Run: s.voice},
			{Name: "whoami", About: say.HelpWhoAmI, Bare: true, Run: s.whoami},
			{Name: "link", About: say.HelpLink, Run: s.link},
			{Name: "invite", About: say.HelpInvite, Bare: true, Run: s.invite},
			{Name: "people", About: say.HelpPeople, Run: s.people},
			{Name: "reload", About: say.HelpReload, Bare: true, Run: s.reload},
			{Name: "group", About: say.HelpGroup, Run: s.group},
			{Name: "activation", About: say.HelpActivation, Run: s.activation},
			{Name: "approve", Aliases: []string{"allow"}, About: say.HelpApprove, Bare: true},
			{Name: "deny", Aliases: []string{"cancel"}, About: say.HelpDeny, Bare: true},
			{Name: "undo", About: say.HelpUndo, Bare: true},
			{Name: "done", About: say.HelpDone, Bare: true},
			{Name: "start", Unlisted: true, Run: func(r *bot.Request) error { return tell(r, say.Welcome) }},
		},
		Buttons: map[queue.Action]bot.Handler{
			queue.Dismiss:            func(r *bot.Request) error { return tell(r, say.Cancelled) },
			queue.Approval:           s.decide,
			schedules.Snooze:         worded(s.Scheduler.Answer),
			schedules.UndoAction:     worded(s.undoJob),
			addJob:                   s.addChosenJob,
			memory.UndoAction:        s.changeFact,
			files.UndoAction:         undoFiles(s.Files.Undo),
			files.RescueAction:       undoFiles(s.Files.Rescue),
			schedules.AcceptAction:   worded(s.Scheduler.Accept),
			forget.Action:            s.forget,
			agenda.UndoAction:        s.undoEvent,
			keeping.TickAction:       s.tick,
			keeping.UndoListAction:   worded(s.Keeping.UndoList),
			keeping.UndoRecordAction: worded(keeping.UndoRecord),
			usePlace:                 s.usePlace,
		},
		Location: s.askAboutPlace,
	}
	for i, c := range table.Commands {
		if c.Run != nil {
			table.Commands[i].Run = unpunctuated(c.Run)
		}
	}
	return table
}

func tell(r *bot.Request, phrase say.Phrase) error { return r.Say(queue.Text(phrase.In(r.Lang))) }

// worded is the handler for a button whose action words its own result.
func worded(act func(tx *store.Tx, by chat.Caller, arg string) (string, error)) bot.Handler {
	return func(r *bot.Request) error {
		return r.Finish(func(tx *store.Tx) (queue.Message, error) {
			text, err := act(tx, r.Caller, r.Text)
			return queue.Text(text), err
		})
	}
}

// report ends a request with the lines that describe returns.
func report(r *bot.Request, describe func(*store.Tx) []string) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) { return queue.Text(strings.Join(describe(tx), "\n")), nil })
}

func (s *Set) help(r *bot.Request) error {
	const leading = 10
	var lines []string
	for i, c := range s.Table.Commands {
		if i == leading {
			lines = append(lines, "")
		}
		if !c.Unlisted && c.Refusal(r.Prefs.Seat) == nil {
			lines = append(lines, "/"+c.Name+" · "+c.About.In(r.Lang))
		}
	}
	return r.Say(queue.Text(say.HelpTitle.In(r.Lang), strings.Join(lines, "\n")))
}

func receipt(r *bot.Request, receipt queue.Receipt) queue.Message {
	return queue.Message{}.WithReceipts(r.Lang, receipt)[0]
}
