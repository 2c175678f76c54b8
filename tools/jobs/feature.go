package jobs

import (
	"fmt"
	"strings"

	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools"
)

func init() {
	rights.Allow(rights.AnyoneInChat, rights.Local,
		rights.Command("remind"), rights.Command("nag"), rights.Command("brief"), rights.Tool("schedule_add"), rights.Button(addJob))
	rights.Allow(rights.MembersInChat, rights.Lasting,
		rights.Command("task"), rights.Command("watch"), rights.Command("heartbeat"), rights.Button(schedules.AcceptAction))
	rights.Allow(rights.AnyoneInChat, rights.Local, rights.Command("reminders"), rights.Tool("schedule_change"), rights.Tool("schedule_remove"),
		rights.Button(schedules.Snooze), rights.Button(schedules.UndoAction), rights.Button(undoTravel), rights.Button(undoAnswer))
	rights.Allow(rights.MembersInChat, rights.Local, rights.Command("checkin"))
	rights.Allow(rights.AnyoneInChat.InGroups(), rights.Local, rights.Command("rota"))
	rights.Allow(rights.Anyone, rights.Read, rights.Tool("schedule_list"))
	rights.Allow(rights.Anyone.During(rights.Task), rights.Local, rights.Tool("notify"), rights.Tool("task_note"))
}

// Service carries out the commands and tools for scheduled jobs.
type Service struct {
	*tools.Core
	checker schedules.Checker
}

// Feature makes, lists, changes and removes jobs.
func Feature(core tools.Core, checker schedules.Checker) tools.Feature {
	f := Service{&core, checker}
	return tools.Feature{
		Tools:    f.tools(),
		Commands: f.commands(),
		Listen:   listen,
		ReliesOn: schedules.ReliedOn,
		Buttons: map[queue.Action]bot.Handler{
			addJob:                 bot.Decoded(f.addChosenJob),
			schedules.Snooze:       f.pressAnswer,
			undoAnswer:             bot.DecodedWithReply(f.undoAnswer),
			schedules.UndoAction:   bot.DecodedWithReply(core.Scheduler.Undo),
			undoTravel:             bot.Decoded(f.undoTravel),
			schedules.AcceptAction: bot.ButtonWithReply(core.Scheduler.Accept),
		},
		Data: []memory.Data{schedules.NoteData(), {
			Tables: []string{"jobs", "job_ids", "due", "jobs_set_aside", "jobs_removed", "runs", "occurrences", "sightings", "reported_items", "schedule_clock"},
			Match:  schedules.PastMatches, // /forget lists the matching jobs separately
			Forget: schedules.Forget,
			Export: f.export,
			Expire: schedules.Expire,
		}},
	}
}

func (f Service) commands() []bot.Command {
	// Sent alone, these only explain themselves.
	adds := bot.ShowsOr(bot.Writes)
	commands := []bot.Command{
		{Name: "remind", About: "help.remind", Rank: 1, Use: adds, Describe: describeTimed(reminder), Replaces: true, Run: f.remind(reminder, "remind.how")},
		{Name: "reminders", Aliases: []string{"jobs"}, About: "help.reminders", Terse: true, Rank: 2, Use: remindersUse, IsLasting: startsEarly, Describe: describeReminders, Offline: true, Run: f.reminders},
		{Name: "brief", About: "help.brief", Terse: true, Rank: 4, Use: briefUse, Describe: describeBrief, Replaces: true, Run: f.brief},
		{Name: "nag", About: "help.nag", Use: adds, Describe: describeTimed(nag), Replaces: true, Run: f.remind(nag, "nag.how")},
		{Name: "checkin", Aliases: []string{"check-in", "habit"}, About: "help.checkin", Use: adds, Offline: true, Replaces: true, Run: f.checkIn},
		{Name: "rota", About: "help.rota", Use: rotaUse, Offline: true, Run: f.rota},
		{Name: "task", About: "help.task", Use: adds, Describe: describeTimed(task), Replaces: true, Run: f.remind(task, "task.how")},
		{Name: "watch", About: "help.watch", Terse: true, Use: adds, Describe: f.describeWatch, Replaces: true, Run: f.watch},
		{Name: "heartbeat", About: "help.heartbeat", Use: adds, Describe: describeTimed(heartbeat), Replaces: true, Run: f.heartbeat},
	}
	for i := range commands {
		commands[i].Topic, commands[i].OwnErrors = bot.Reminders, true
	}
	return commands
}

func (f Service) export(tx *store.Tx, s scope.ID) (files []memory.File) {
	var text strings.Builder
	prefs := f.People.Prefs(tx, s)
	for _, j := range schedules.List(tx, s) {
		fmt.Fprintf(&text, "## %s %d\n\n%s\n\n> %s\n\n", j.Kind, j.ID, j.Timing(prefs), strings.ReplaceAll(j.Subject(), "\n", "\n> "))
	}
	if text.Len() > 0 {
		files = append(files, memory.File{Name: "jobs.md", Text: "# Scheduled jobs\n\n" + text.String()})
	}
	if past := exportHistory(tx, s, prefs); past != "" {
		files = append(files, memory.File{Name: "reminders.md", Text: "# Past reminders\n\n" + past})
	}
	return files
}
