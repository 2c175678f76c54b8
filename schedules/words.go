package schedules

import (
	"fmt"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules/when"
)

// Title names the job on one line.
func (j Job) Title(lang say.Lang) string { return j.title(lang, 80) }

func (j Job) title(lang say.Lang, chars int) string {
	kind := map[Kind]say.Phrase{
		Reminder:  say.KindReminder,
		Task:      say.KindTask,
		Brief:     say.KindBrief,
		Watch:     say.KindWatch,
		Heartbeat: say.KindHeartbeat,
	}[j.Kind]
	if j.Kind == Watch && j.URL == "" {
		kind = say.KindRainWatch
	}
	return say.JobTitle.In(lang, kind, j.ID, plaintext.Line(j.Subject(), chars))
}

// safeTitle is the title, or only the number if the words may be outside content.
func (j Job) safeTitle() string {
	if !j.AllOwn() {
		return fmt.Sprintf("#%d", j.ID)
	}
	return j.Title(j.Caller.Lang)
}

// Timing words when the job fires, in its own zone.
func (j Job) Timing(prefs people.Prefs) string {
	lang, zone := prefs.Lang, j.Zone()
	moment := func(t time.Time) string { return when.Moment(t.In(zone), time.Now().In(zone), prefs.Times()) }
	var parts []string
	switch {
	case j.Rule.Repeats() && !j.Due().IsZero():
		parts = append(parts, say.JobRepeats.In(lang, j.Rule.Describe(prefs.Times()), zone, moment(j.Due())))
	case j.Due().IsZero():
		parts = append(parts, say.JobOnce.In(lang, j.Rule.Describe(prefs.Times()), zone))
	default:
		parts = append(parts, say.JobOnce.In(lang, moment(j.Due()), zone))
	}
	if !j.Moved.IsZero() {
		parts = append(parts, say.JobMovedOnce.In(lang, moment(j.Moved), moment(j.Next)))
	}
	for _, flag := range []struct {
		set    bool
		phrase say.Phrase
	}{{j.Paused, say.JobIsPaused}, {j.Nag, say.JobNags}, {j.OnlyIfWet, say.JobOnlyIfWet}} {
		if flag.set {
			parts = append(parts, flag.phrase.In(lang))
		}
	}
	if !j.Until.IsZero() {
		parts = append(parts, say.JobUntil.In(lang, moment(j.Until)))
	}
	return strings.Join(parts, " · ")
}

// Receipt words a job that has just been stored, for whoever asked for it.
func (s *Scheduler) Receipt(j Job, asker chat.Caller, prefs people.Prefs) string {
	lang := prefs.Lang
	lines := []string{"✓ " + j.title(lang, 300), j.Timing(prefs)}
	if j.Rule.Repeats() && !j.Paused && (j.Kind == Task || j.Kind == Heartbeat) {
		lines = append(lines, say.JobCosts.In(lang, RunsPerMonth(j.Rule)))
	}
	if j.WatchesPage() && j.Text != "" {
		lines = append(lines, say.WatchCosts.In(lang))
	}
	if (j.keepsQuietHours() || j.Nag) && prefs.Zone != "" && prefs.Quiet.From != prefs.Quiet.To {
		lines = append(lines, say.JobRests.In(lang, prefs.Quiet))
	}
	if !j.Paused {
		lines = append(lines, s.whereabouts(j, asker, lang)...)
	}
	return strings.Join(lines, "\n")
}

// Stored is the receipt for a job that has been added or changed. before is zero for a new one.
func (s *Scheduler) Stored(before, after Job, asker chat.Caller, prefs people.Prefs) queue.Receipt {
	return queue.Receipt{Text: s.Receipt(after, asker, prefs), Undo: UndoChoice(after.ID, before)}
}

// Removed is the receipt for a job that has been deleted.
func Removed(j Job, lang say.Lang) queue.Receipt {
	return queue.Receipt{Text: say.JobRemoved.In(lang, j.Title(lang)), Undo: UndoChoice(j.ID, j)}
}

// Started words a job that has just been run by hand.
func (s *Scheduler) Started(j Job, asker chat.Caller, lang say.Lang) string {
	return strings.Join(append([]string{say.JobStarted.In(lang, j.Title(lang))}, s.whereabouts(j, asker, lang)...), "\n")
}

// whereabouts tells someone at a terminal where the job will speak, and whether it can.
func (s *Scheduler) whereabouts(j Job, asker chat.Caller, lang say.Lang) (lines []string) {
	if to := j.Caller.Address.Platform; to == chat.Terminal {
		lines = append(lines, say.JobAtTerminal.In(lang))
	} else if asker.Address.Platform == chat.Terminal {
		lines = append(lines, say.JobGoesTo.In(lang, to))
	}
	if s.Passing {
		lines = append(lines, say.JobNoDaemon.In(lang))
	}
	return lines
}

// Remarks words what was assumed in reading a time.
func Remarks(reading when.Reading, lang say.Lang) (text string) {
	if reading.Workdays {
		text += "\n" + say.JobWorkdays.In(lang)
	}
	if reading.AssumedClock {
		text += "\n" + say.JobAssumed.In(lang)
	}
	return text
}

// RunsPerMonth counts a rule's firings in the thirty days from its next.
func RunsPerMonth(rule when.Rule) (count int) {
	first, ok := rule.Next(time.Now())
	for at := first; ok && at.Sub(first) < 30*24*time.Hour; at, ok = rule.Next(at) {
		count++
	}
	return count
}

// LastRun words the job's latest run and its delivery, or nothing if it has had none.
func (j Job) LastRun(tx *store.Tx, prefs people.Prefs) string {
	r, found := runs.Get(tx, j.Caller.Scope, runKey(j.ID, j.Runs))
	if !found {
		return ""
	}
	return say.RunLast.In(prefs.Lang, r.Describe(tx, j, prefs))
}

// Describe words a run of j and its delivery.
func (r Run) Describe(tx *store.Tx, j Job, prefs people.Prefs) string {
	state := map[State]say.Phrase{
		Running: say.RunRunning,
		Done:    say.RunDone,
		Quiet:   say.RunQuiet,
		Failed:  say.RunFailed,
		Missed:  say.RunMissed,
		Skipped: say.RunSkipped,
	}
	parts := []string{prefs.Moment(r.Slot), state[r.State].In(prefs.Lang)}
	if r.Earlier > 0 {
		parts = append(parts, say.RunEarlier.In(prefs.Lang, r.Earlier))
	}
	if r.Note != "" {
		parts = append(parts, r.Note)
	}
	if r.Message != 0 {
		parts = append(parts, queue.DeliveryWords(tx, j.Caller.Scope, r.Message, prefs.Lang))
	}
	return strings.Join(parts, " · ")
}
