package pages

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	g "maragu.dev/gomponents"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
	"brolly/schedules"
	"brolly/schedules/when"
	"brolly/tools"
	"brolly/tools/jobs"
	"brolly/tools/weather"
)

const (
	// forecastPatience is how long the page's forecast may take.
	forecastPatience = 20 * time.Second
	// heavyRainMM is the rain in an hour that fills the strip, whose scale is fixed so that drizzle looks like drizzle.
	heavyRainMM = 4
)

// today shows the day's weather, events and reminders.
type today struct{ calendars tools.Feature }

func (t today) routes() []webapp.Route {
	return []webapp.Route{
		{Pattern: "GET /today", Serve: webapp.Reading(t.page), Menu: tab("today.title", ui.Sun)},
		{Pattern: "GET /today/weather", Serve: weatherPart},
		{Pattern: "GET /today/events", Serve: t.eventsPart},
		{Pattern: "POST /today/answer", Serve: answerReminder},
	}
}

// page leaves the forecast and the events to be fetched apart, so that neither can hold it up.
func (t today) page(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	questions, rung := queue.OpenQuestions(tx, v.Caller.Scope), schedules.Unanswered(tx, v.Caller)
	return webapp.Page{
		Title: v.Lang.Say("today.title"),
		Tools: ui.Live("date", ui.Hint(when.DateInWords(v.Prefs.Now(), v.Prefs.Now(), v.Lang))),
		Body: g.Group{
			later("weather", "/today/weather", v.Lang.Say("today.asking_weather")),
			ui.Live("questions", g.If(len(questions) > 0, ui.Card(v.Lang.Say("today.waiting"), questionRows(v, questions)))),
			g.If(t.calendars.HasCalendar(tx, v.Caller), later("events", "/today/events", v.Lang.Say("today.asking_calendar"))),
			rows("due", h.H2(g.Text(v.Lang.Say("today.due"))), dueRows(v, rung, schedules.List(tx, v.Caller.Scope))),
		},
	}, nil
}

func questionRows(v *webapp.Visit, questions []queue.Offer) g.Node {
	return ui.Rows(g.Map(questions, func(q queue.Offer) g.Node {
		if platform := q.For.Address.Platform; platform != chat.Web {
			return ui.Row(q.About, v.Lang.Say("today.answer_in", platform.Traits().Title))
		}
		return ui.LinkRow("/chat", "", q.About, v.Lang.Say("today.answer_here"))
	}))
}

// dueRows shows the reminders that have rung and await an answer, and then the rest of today's.
func dueRows(v *webapp.Visit, rung, coming []schedules.Job) g.Node {
	type due struct {
		job  schedules.Job
		slot time.Time
	}
	var all []due
	for _, j := range rung {
		all = append(all, due{j, j.Open})
	}
	midnight := when.Midnight(v.Prefs.Now(), 1)
	for _, j := range coming {
		isListed := slices.ContainsFunc(rung, func(other schedules.Job) bool { return other.ID == j.ID })
		if j.Kind == schedules.Reminder && j.To == nil && !isListed && !j.Due().IsZero() && j.Due().Before(midnight) {
			all = append(all, due{j, j.Due()})
		}
	}
	if len(all) == 0 {
		return h.P(h.ID("nothing-due"), h.Class("hint"), g.Text(v.Lang.Say("today.nothing_due")+" "), h.A(h.Href("/reminders"), g.Text(v.Lang.Say("reminders.add"))))
	}
	shown, links := paged(v, all)
	return g.Group{g.Map(shown, func(d due) g.Node { return dueRow(v, d.job, d.slot) }), links}
}

func dueRow(v *webapp.Visit, j schedules.Job, slot time.Time) g.Node {
	class, detail := "row", v.Prefs.Moment(slot)
	if !j.Again.IsZero() {
		detail = ui.Detail(detail, v.Lang.Say("today.again", v.Prefs.Moment(j.Again)))
	}
	if !slot.After(time.Now()) {
		class = "row rung"
	}
	answers := action(v, "reminder.done", "done")
	if j.CheckIn.Number {
		answers = ui.Inline(h.Input(h.Class("amount"), h.Name("do"), h.Required(), h.Attr("inputmode", "decimal"), h.AutoComplete("off"),
			h.Aria("label", v.Lang.Say("books.amount")), h.Placeholder(j.CheckIn.Unit)), ui.Button(v.Lang.Say("form.save")))
	} else if j.CheckIn.Book != "" {
		answers = g.Group{action(v, "checkin.yes", "yes"), action(v, "checkin.no", "no")}
	}
	return ui.Form("/today/answer", h.ID(fmt.Sprint("due-", j.ID)), h.Class(class), hiddenID(j.ID),
		ui.Hidden("slot", strconv.FormatInt(slot.UnixMilli(), 10)), ui.RowText(plaintext.Line(j.Text, maxRowChars), detail), answers)
}

func answerReminder(v *webapp.Visit) error {
	return v.Do(func(r *bot.Request) error {
		return jobs.Service{Core: &v.App.Core}.Answer(r, v.Number("id"), time.UnixMilli(int64(v.Number("slot"))), v.Value("do"))
	})
}

func todayPart(v *webapp.Visit, id string, content g.Node) error {
	return v.Page(webapp.Page{Title: v.Lang.Say("today.title"), Back: "/today", Body: h.Div(h.ID(id), content)})
}

func weatherPart(v *webapp.Visit) error {
	ctx, cancel := context.WithTimeout(v.R.Context(), forecastPatience)
	defer cancel()
	glance, err := weather.Today(ctx, v.App.Core, v.Prefs)
	switch {
	case errors.Is(err, say.Phrase("weather.no_place")):
		return todayPart(v, "weather", ui.Card("", ui.Rows(ui.LinkRow("/settings", ui.Umbrella, v.Lang.Say("today.no_place"), v.Lang.Say("today.set_place")))))
	case err != nil:
		if ctx.Err() != nil {
			err = say.Error("weather.down", say.Phrase("weather.timed_out"))
		}
		return todayPart(v, "weather", ui.Card("", ui.Hint(v.Why(err)), tryAgain(v)))
	}
	class, icon := "card verdict", ui.Sun
	if glance.Umbrella {
		class, icon = "card verdict wet", ui.Umbrella
	}
	return todayPart(v, "weather", h.Section(h.Class(class),
		h.H2(icon, g.Text(glance.Verdict)),
		g.Map(glance.Details, ui.Text),
		g.If(len(glance.Hours) > 0, rainStrip(v, glance.Hours)),
		h.Div(h.Class("credit"), ui.Doc(markup.Plain(glance.Credit)))))
}

func tryAgain(v *webapp.Visit) g.Node {
	return ui.Choices(ui.Button(v.Lang.Say("retry"), h.Type("button"), h.Data("again", "")))
}

// rainStrip draws the day's hours. Screen readers skip it, since the sentence above it says the same.
func rainStrip(v *webapp.Visit, hours []weather.GlanceHour) g.Node {
	const step, height, least = 10, 30, 2
	var columns, labels g.Group
	for i, hour := range hours {
		class, tall := "dry", least
		if hour.MM > 0 {
			class, tall = "rain", 2*least+int(min(hour.MM/heavyRainMM, 1)*(height-2*least))
		}
		if time.Since(hour.From) >= time.Hour {
			class += " over"
		}
		columns = append(columns, h.El("rect", h.Class(class), h.Attr("x", strconv.Itoa(i*step)), h.Attr("y", strconv.Itoa(height-tall)),
			h.Width(strconv.Itoa(step-2)), h.Height(strconv.Itoa(tall)), h.Attr("rx", "1")))
		if hour.From.Hour()%6 == 0 {
			labels = append(labels, h.Span(g.Text(when.Clock(hour.From, v.Prefs.Times()))))
		}
	}
	return h.Div(h.Class("strip"), h.Aria("hidden", "true"),
		h.SVG(h.Attr("viewBox", fmt.Sprint("0 0 ", len(hours)*step, " ", height)), columns), h.Div(labels))
}

func (t today) eventsPart(v *webapp.Visit) error {
	agenda := t.calendars.Today(v.R.Context(), v.Caller, v.Prefs)
	return todayPart(v, "events", ui.Card(v.Lang.Say("today.events"),
		ui.Rows(g.Map(agenda.Events, func(e tools.Appointment) g.Node {
			class := "row"
			if e.Over {
				class = "row over"
			}
			return h.Li(h.Class(class), h.Span(h.Class("hours"), g.Text(e.Hours)), ui.RowText(e.Title, e.Place))
		})),
		g.If(len(agenda.Events)+len(agenda.Warnings) == 0, ui.Hint(v.Lang.Say("agenda.empty"))),
		g.Map(agenda.Warnings, func(warning string) g.Node { return ui.Hint(v.Clean(warning)) })))
}
