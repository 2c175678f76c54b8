package pages

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	g "maragu.dev/gomponents"

	"brolly/bot"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
	"brolly/schedules"
	"brolly/schedules/when"
	"brolly/tools/jobs"
)

const (
	maxRowChars  = 200
	shownFirings = 3
)

var reminderRoutes = []webapp.Route{
	{Pattern: "GET /reminders", Serve: webapp.Reading(remindersPage), Menu: tab("reminders.title", ui.Bell)},
	{Pattern: "GET /reminders/firings", Serve: firingsPart},
	{Pattern: "POST /reminders/add", Serve: addReminder},
	{Pattern: "POST /reminders/change", Serve: changeJob},
	{Pattern: "POST /reminders/decline", Serve: declineReminder},
}

func remindersPage(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	shown, links := paged(v, schedules.List(tx, v.Caller.Scope))
	return webapp.Page{Title: v.Lang.Say("reminders.title"), Body: g.Group{
		ui.Card("", ui.Form("/reminders/add", h.Class("adding"),
			ui.Field(v.Lang.Say("reminders.what"), "text", h.Required()),
			h.Div(h.Class("rest"),
				whenField(v, "reminders.when", 0),
				h.Div(h.Class("row"),
					h.Label(h.Class("check grow"), h.Input(h.Type("checkbox"), h.Name("nag"), h.Value("1")), g.Text(v.Lang.Say("reminders.nag"))),
					ui.Primary(v.Lang.Say("form.add")))))),
		rows("jobs", jobProblems(v, tx),
			g.If(len(shown) == 0, ui.Empty(ui.Bell, v.Lang.Say("reminders.none"))),
			g.Map(shown, func(j schedules.Job) g.Node { return jobRow(v, j, j.LastRun(tx, v.Prefs)) }), links),
		ui.Live("incoming", incomingCard(v, v.App.Scheduler.Incoming(tx, v.Caller.Scope))),
	}}, nil
}

// jobProblems tells of the jobs that are not listed because they are damaged, or are over but were never delivered.
func jobProblems(v *webapp.Visit, tx *store.Tx) (problems g.Group) {
	for _, id := range schedules.Damaged(tx, v.Caller.Scope) {
		problems = append(problems, ui.Problem(v.Lang.Say("jobs.damaged", id)))
	}
	for _, j := range schedules.Ended(tx, v.Caller.Scope) {
		if j.Undelivered(tx) {
			problems = append(problems, ui.Problem(plaintext.Join("\n", v.Lang.Say("jobs.ended"), j.Title(v.Lang), j.LastRun(tx, v.Prefs))))
		}
	}
	return problems
}

// whenField takes a time phrase. The script shows its next firings under it.
func whenField(v *webapp.Visit, label say.Phrase, job uint64) g.Node {
	return g.Group{
		ui.Field(label.In(v.Lang), "when", h.Required(), h.Placeholder(v.Lang.Say("reminders.example")),
			h.Data("preview", fmt.Sprint("/reminders/firings?id=", job, "&when="))),
		h.Div(h.Class("preview"), h.Aria("live", "polite")),
	}
}

// timing says when a job next fires and how it repeats, in fewer words than its Timing.
func timing(v *webapp.Visit, j schedules.Job) string {
	next, rule := v.Lang.Say("job.is_paused"), ""
	if !j.Due().IsZero() {
		next = v.Prefs.Moment(j.Due())
	}
	if j.Rule.Repeats() {
		rule = j.Rule.Describe(v.Prefs.Times())
	}
	return ui.Detail(next, rule)
}

func jobRow(v *webapp.Visit, j schedules.Job, lastRun string) g.Node {
	title, detail := j.Title(v.Lang), timing(v, j)
	if j.Kind == schedules.Reminder {
		title = plaintext.Line(j.Text, maxRowChars)
	}
	if j.To != nil {
		detail += " · " + v.Lang.Say("reminders.for", j.To.Name)
	}
	form := func(children ...g.Node) g.Node {
		return ui.Form("/reminders/change", hiddenID(j.ID), g.Group(children))
	}
	return foldRow(fmt.Sprint("job-", j.ID), title, detail,
		ui.Hint(plaintext.Join("\n", j.Timing(v.Prefs), lastRun)),
		g.If(jobs.CanReword(j), form(ui.Inline(paragraph(v.Lang.Say("reminders.text"), "text", j.Text), action(v, "form.save", "reword")))),
		form(h.Class("moving"), whenField(v, "reminders.new_time", j.ID), action(v, "job.move", "move")),
		form(ui.Choices(
			g.If(j.Rule.Repeats() && !j.Paused, action(v, "reminders.skip", "skip")),
			g.If(j.Paused, action(v, "job.resume", "resume")),
			g.If(!j.Paused, action(v, "job.pause", "pause")),
			g.If(j.Kind != schedules.Reminder, action(v, "job.run", "run")),
			action(v, "job.delete", "delete"))))
}

// incomingCard shows the reminders that other members have set for the visitor.
func incomingCard(v *webapp.Visit, incoming []schedules.Job) g.Node {
	if len(incoming) == 0 {
		return nil
	}
	return ui.Card(v.Lang.Say("reminders.from_others"), ui.Rows(g.Map(incoming[:min(len(incoming), rowsPerPage)], func(j schedules.Job) g.Node {
		return ui.Row(v.Lang.Say("sent.from", j.From.Name, plaintext.Line(j.Text, maxRowChars)), timing(v, j),
			ui.Form("/reminders/decline", ui.Confirm(v.Lang.Say("reminders.decline_ask", j.From.Name)),
				hiddenID(j.From.Job), ui.Hidden("from", string(j.From.Person)), ui.Button(v.Lang.Say("sent.decline"))))
	})))
}

// firingsPart answers the script with what a time phrase would mean. It changes nothing and asks no model.
func firingsPart(v *webapp.Visit) error {
	j, err := store.Read(v.App.DB, func(tx *store.Tx) schedules.Job {
		found, _ := schedules.Get(tx, v.Caller.Scope, v.Number("id")) // a new reminder has none
		return found
	})
	if err != nil {
		return err
	}
	reading, err := jobs.Service{Core: &v.App.Core}.ReadWhen(v.R.Context(), v.Prefs, j, v.Value("when"))
	var lines g.Group
	if err != nil {
		lines, reading = g.Group{ui.Hint(say.Why(v.Lang, onPage(err)))}, when.Reading{}
	} else if len(reading.Rules) > 1 {
		lines = g.Group{ui.Hint(v.Lang.Say("reminders.several"))}
	}
	for _, rule := range reading.Rules {
		lines = append(lines, firings(v, rule))
	}
	return v.Fragment(http.StatusOK, append(lines, ui.Hint(strings.TrimSpace(schedules.Assumptions(reading, v.Lang)))))
}

func firings(v *webapp.Visit, rule when.Rule) g.Node {
	if !rule.Repeats() {
		return h.P(h.Strong(g.Text(v.Prefs.Moment(rule.At))))
	}
	var times g.Group
	for at, fires := rule.Next(time.Now()); fires && len(times) < shownFirings; at, fires = rule.Next(at) {
		times = append(times, g.Group{h.Br(), g.Text(v.Prefs.Moment(at))})
	}
	return h.P(h.Strong(g.Text(rule.Describe(v.Prefs.Times()))), times)
}

// onPage rewords the error that asks for a command, for somebody who has a page for it.
func onPage(err error) error {
	if errors.Is(err, say.Phrase("job.no_zone")) {
		return say.Error("reminders.no_zone")
	}
	return err
}

func addReminder(v *webapp.Visit) error {
	text, noText := required(v, "text", "reminders.what")
	phrase, noTime := required(v, "when", "reminders.when")
	if err := cmp.Or(noText, noTime); err != nil {
		return err
	}
	return v.Do(func(r *bot.Request) error {
		return onPage(jobs.Service{Core: &v.App.Core}.Remind(r, text, phrase, v.Value("nag") != ""))
	})
}

func changeJob(v *webapp.Visit) error {
	switch verb, id := v.Value("do"), v.Number("id"); verb {
	case "skip", "pause", "resume", "run", "delete":
		return v.Command(fmt.Sprintf("/reminders %s %d", verb, id))
	case "move":
		return v.Command(fmt.Sprintf("/reminders move %d %s", id, v.Value("when")))
	case "reword":
		text, err := required(v, "text", "reminders.text")
		if err != nil {
			return err
		}
		return v.Do(func(r *bot.Request) error { return jobs.Service{Core: &v.App.Core}.Reword(r, id, text) })
	}
	return webapp.NotFound()
}

func declineReminder(v *webapp.Visit) error {
	return v.Do(func(r *bot.Request) error {
		return r.Finish(func(tx *store.Tx) (queue.Message, error) {
			for _, j := range v.App.Scheduler.Incoming(tx, v.Caller.Scope) {
				if j.From.Job == v.Number("id") && string(j.From.Person) == v.Value("from") {
					return r.Receipt(v.App.Scheduler.Decline(tx, v.Caller, *j.From).AsReceipt()), nil
				}
			}
			return queue.Message{}, webapp.NotFound()
		})
	})
}
