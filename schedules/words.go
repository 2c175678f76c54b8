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

// shortSubjectChars is how much of a job's subject is enough to recognise it.
const shortSubjectChars = 80

// Title names the job on one line.
func (j Job) Title(lang say.Lang) string {
	return j.title(lang, plaintext.Line(j.Subject(), shortSubjectChars))
}

// WholeTitle is the title with nothing cut.
func (j Job) WholeTitle(lang say.Lang) string { return j.title(lang, j.Subject()) }

// Called names the job within a sentence.
func (j Job) Called(lang say.Lang) string {
	return lang.Say("job.called", j.kindName(), j.ID, plaintext.Line(j.Subject(), shortSubjectChars))
}

// Reply returns a message that quotes nothing but the job, and so is own words if the job is.
func (j Job) Reply(text string) queue.Message {
	m := queue.Text(text)
	m.Own = j.AllOwn()
	return m
}

func (j Job) title(lang say.Lang, subject string) string {
	return lang.Say("job.title", j.kindName(), j.ID, subject)
}

func (j Job) kindName() say.Phrase {
	if owned, found := ownedKinds[j.Kind]; found {
		return owned.Name
	}
	switch {
	case j.WatchesWeather() && j.Conditions.OnlyRain():
		return "kind.rain_watch"
	case j.Rota != nil:
		return "kind.rota"
	case j.CheckIn.Book != "":
		return "kind.check_in"
	case j.To != nil && j.To.Told:
		return "kind.message"
	}
	return map[Kind]say.Phrase{
		Reminder:  "kind.reminder",
		Task:      "kind.task",
		Brief:     "kind.brief",
		Watch:     "kind.watch",
		Heartbeat: "kind.heartbeat",
	}[j.Kind]
}

// safeTitle is the title, or only the number if the words may be outside content.
func (j Job) safeTitle() string {
	if !j.AllOwn() {
		return fmt.Sprintf("#%d", j.ID)
	}
	return j.Title(j.Caller.Lang)
}

// Timing describes when the job fires, in its own zone.
func (j Job) Timing(prefs people.Prefs) string {
	lang, zone := prefs.Lang, j.Zone()
	moment := func(t time.Time) string { return when.Moment(t.In(zone), time.Now().In(zone), prefs.Times()) }
	if j.Rule.KeepsZone && j.To == nil && prefs.Zone != "" && prefs.Zone != j.Rule.Zone {
		moment = func(t time.Time) string { return lang.Say("job.your_time", prefs.Moment(t)) }
	}
	var parts []string
	switch {
	case j.Rule.Repeats() && !j.Due().IsZero():
		parts = append(parts, lang.Say("job.repeats", j.Rule.Describe(prefs.Times()), zone, moment(j.Due())))
	case j.Due().IsZero():
		parts = append(parts, lang.Say("job.once", j.Rule.Describe(prefs.Times()), zone))
	default:
		parts = append(parts, lang.Say("job.once", moment(j.Due()), zone))
	}
	if owned, found := ownedKinds[j.Kind]; found {
		parts = append(parts, owned.Describe(j, prefs))
	}
	if last, ends := j.Rule.Last(); ends && !j.Next.IsZero() {
		parts = append(parts, lang.Say("job.last", moment(last)))
	}
	if !j.Moved.IsZero() {
		parts = append(parts, lang.Say("job.moved_once", moment(j.Moved), moment(j.Next)))
	}
	if j.Paused {
		parts = append(parts, lang.Say("job.is_paused"))
	}
	if j.Resumes.After(time.Now()) {
		parts = append(parts, lang.Say("job.paused_until", moment(j.Resumes)))
	}
	if j.Nag {
		parts = append(parts, lang.Say("job.nags"))
	}
	if j.Parts != nil && j.Place.Name != "" {
		parts = append(parts, j.Parts.In(lang))
	}
	if j.Endless {
		parts = append(parts, lang.Say("watch.endless"))
	}
	if j.OnlyIfWet {
		parts = append(parts, lang.Say("job.only_if_wet"))
	}
	if !j.Until.IsZero() {
		parts = append(parts, lang.Say("job.until", moment(j.Until)))
	}
	return strings.Join(append(parts, j.audience(lang)...), " · ")
}

// audience says whom a reminder is for or from, and where its answers go.
func (j Job) audience(lang say.Lang) (parts []string) {
	switch {
	case j.Rota != nil:
		parts = append(parts, lang.Say("rota.goes_round", say.List(chat.Labels(j.Rota.People))))
	case j.To != nil:
		parts = append(parts, lang.Say("job.for", j.To.Name))
	case j.From != nil:
		parts = append(parts, lang.Say("job.from", j.From.Name))
	case len(j.Ping) > 0:
		parts = append(parts, lang.Say("job.for", say.List(chat.Labels(j.Ping))))
	}
	if j.CheckIn.Book != "" {
		parts = append(parts, lang.Say("checkin.goes_to", j.CheckIn.Book))
	}
	if j.Care != nil {
		parts = append(parts, j.Care.describe(lang))
	}
	return parts
}

// Receipt describes a job that has just been stored, for whoever asked for it.
func (s *Scheduler) Receipt(j Job, asker chat.Caller, prefs people.Prefs) string {
	lang := prefs.Lang
	lines := []string{"✓ " + j.title(lang, plaintext.Line(j.Subject(), 300)), j.Timing(prefs)}
	lines = append(lines, j.Rule.Notes(time.Now(), lang)...)
	if j.Rule.Repeats() && !j.Paused && (j.Kind == Task || j.Kind == Heartbeat) {
		lines = append(lines, lang.Say("job.costs", RunsPerMonth(j.Rule)))
	}
	if j.Kind == Task && j.Caller.Address.Group && s.PrivacyHint != nil {
		lines = append(lines, s.PrivacyHint(chat.Caller{Address: j.Caller.Address, Lang: lang}))
	}
	if j.WatchesPage() && j.Text != "" {
		lines = append(lines, lang.Say("watch.costs"))
	}
	if (j.keepsQuietHours() || j.Nag && j.To == nil) && prefs.Zone != "" && prefs.Quiet.From != prefs.Quiet.To {
		lines = append(lines, lang.Say("job.rests", prefs.Quiet))
	}
	if !j.Paused {
		lines = append(lines, s.deliveryNotes(j, asker, lang)...)
	}
	if own := j.Caller.Address.Platform; j.mayFindChatClosed() && (prefs.FallbackOn == "" || prefs.FallbackOn == own) {
		traits := own.Traits()
		lines = append(lines, lang.Say("job.outside_window", traits.Title, int(traits.Window.Hours())))
	}
	return plaintext.Join("\n", lines...)
}

// mayFindChatClosed allows only half of the platform's window, since chats have been known to close early.
func (j Job) mayFindChatClosed() bool {
	window := j.Caller.Address.Platform.Traits().Window
	return window > 0 && !j.Paused && j.To == nil && (j.Rule.Repeats() || time.Until(j.Due()) > window/2)
}

// Stored is the receipt for a job that has been added or changed. before is zero for a new one.
func (s *Scheduler) Stored(before, after Job, asker chat.Caller, prefs people.Prefs) queue.Receipt {
	return queue.Receipt{Text: s.Receipt(after, asker, prefs), Undo: UndoChoice(after.ID, before)}
}

// Removed is the receipt for a job that has been deleted.
func Removed(j Job, lang say.Lang) queue.Receipt {
	return queue.Receipt{Text: lang.Say("job.removed", j.Title(lang)), Undo: UndoChoice(j.ID, j)}
}

// Started returns the reply for a job that has just been run by hand.
func (s *Scheduler) Started(j Job, asker chat.Caller, lang say.Lang) string {
	return plaintext.Join("\n", append([]string{lang.Say("job.started", j.Title(lang))}, s.deliveryNotes(j, asker, lang)...)...)
}

// deliveryNotes tells someone at a terminal where the job's messages will go, and warns of what would hold them up.
func (s *Scheduler) deliveryNotes(j Job, asker chat.Caller, lang say.Lang) (lines []string) {
	switch to := j.Caller.Address.Platform; {
	case j.To != nil:
		lines = append(lines, j.To.Warning(lang))
	case to.Traits().Attended:
		lines = append(lines, lang.Say("job.at_terminal"))
	case asker.Address.Platform.Traits().Attended:
		lines = append(lines, lang.Say("job.goes_to", to))
	}
	if s.ShortLived {
		lines = append(lines, lang.Say("job.no_daemon"))
	}
	return lines
}

// Assumptions describes what was assumed in reading a time.
func Assumptions(reading when.Reading, lang say.Lang) (text string) {
	if reading.Workdays {
		text += "\n" + lang.Say("job.workdays")
	}
	if reading.AssumedClock {
		text += "\n" + lang.Say("job.assumed")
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

// LastRun describes the job's latest run and its delivery, or nothing if it has had none.
func (j Job) LastRun(tx *store.Tx, prefs people.Prefs) string {
	r := j.latestRun(tx)
	if r.ID == 0 {
		return ""
	}
	return prefs.Lang.Say("run.last", r.Describe(tx, j, prefs))
}

// Describe puts a run of j and its delivery in words.
func (r Run) Describe(tx *store.Tx, j Job, prefs people.Prefs) string {
	state := map[State]say.Phrase{
		Running: "run.running",
		Done:    "run.done",
		Quiet:   "run.quiet",
		Failed:  "run.failed",
		Missed:  "run.missed",
		Skipped: "run.skipped",
	}
	parts := []string{prefs.Moment(r.Slot), state[r.State].In(prefs.Lang)}
	if r.Earlier > 0 {
		parts = append(parts, prefs.Lang.Say("run.earlier", r.Earlier))
	}
	if r.Note != "" {
		parts = append(parts, r.Note)
	}
	if r.Message != 0 {
		parts = append(parts, queue.DeliveryWords(tx, j.Caller.Scope, r.Message, prefs.Lang))
	}
	return strings.Join(parts, " · ")
}
