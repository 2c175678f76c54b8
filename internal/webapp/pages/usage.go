package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	g "maragu.dev/gomponents"

	"brolly/internal/budget"
	"brolly/internal/commands"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
	"brolly/schedules/when"
)

const (
	usageDays    = 30
	shownReplies = 20
)

// usage shows what a person's replies have cost, and how each came about.
type usage struct{ *commands.Set }

func (u usage) routes() []webapp.Route {
	return []webapp.Route{
		{Pattern: "GET /usage", Serve: webapp.Reading(u.page), Menu: webapp.Entry{Title: "spent.title", Icon: ui.Chart}},
		{Pattern: "GET /usage/why/{id}", Serve: webapp.Reading(u.why)},
	}
}

func (u usage) page(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	day, month := u.Ledger.Caps(tx, v.Caller.Scope, v.Prefs.Now())
	replies := trace.Latest(tx, v.Caller.Scope, shownReplies, func(trace.Trace) bool { return true })
	byDate := map[string]budget.Cost{}
	for _, d := range budget.Since(tx, v.Prefs.Now().AddDate(0, 0, 1-usageDays)) {
		if d.Scope == v.Caller.Scope {
			byDate[d.Date] = d.Cost
		}
	}
	return webapp.Page{Title: v.Lang.Say("spent.title"), Body: ui.Live("usage",
		ui.Card("", u.meter(v, "budget.today", day), u.meter(v, "budget.this_month", month), ui.Hint(v.Lang.Say("spent.about"))),
		g.If(len(byDate) > 0, u.daysCard(v, byDate)),
		ui.Card(v.Lang.Say("spent.replies"), g.If(len(replies) == 0, ui.Hint(v.Lang.Say("spent.no_replies"))),
			ui.Rows(g.Map(replies, func(t trace.Trace) g.Node {
				return ui.LinkRow(fmt.Sprint("/usage/why/", t.ID), "", cmp.Or(t.Title, "…"), v.Prefs.Moment(t.At)+" · "+u.Ledger.Amount(t.Cost))
			}))))}, nil
}

func (u usage) meter(v *webapp.Visit, label say.Phrase, c budget.Cap) g.Node {
	return ui.Share(label.In(v.Lang, u.Ledger.Amount(c.Spent), u.Ledger.Amount(c.Limit)), fmt.Sprintf("%.0f%%", 100*c.Share()), c.Share())
}

func (u usage) daysCard(v *webapp.Visit, byDate map[string]budget.Cost) g.Node {
	var total budget.Cost
	var days []ui.Bar
	for n := 1 - usageDays; n <= 0; n++ {
		day := when.Midnight(v.Prefs.Now(), n)
		cost := byDate[day.Format(time.DateOnly)]
		total, days = total.Plus(cost), append(days, ui.Bar{Label: day.Format("01-02"), Text: u.Ledger.Amount(cost), Value: float64(cost.Tokens)})
	}
	title := v.Lang.Say("usage.days", usageDays)
	return ui.Card(title, ui.Hint(u.Ledger.Amount(total)), ui.Bars(title, v.Lang.Say("form.figures"), days))
}

func (u usage) why(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	t, found := trace.Get(tx, v.Caller.Scope, v.PathID())
	if !found {
		return webapp.Page{}, webapp.Refusal{Status: http.StatusNotFound, Err: say.Error("why.none", u.Config.TraceDays)}
	}
	facts := ui.Detail(v.Prefs.Moment(t.At), t.Took.Round(time.Millisecond).String(), u.Ledger.Amount(t.Cost))
	return webapp.Page{Title: v.Lang.Say("spent.why"), Back: "/usage", Body: g.Group{
		ui.Card("", h.BlockQuote(h.Class("words"), g.Text(t.Title)), ui.Hint(facts)),
		ui.Card(v.Lang.Say("spent.steps"),
			h.Ol(h.Class("steps"), g.Map(t.Steps, func(step trace.Step) g.Node {
				return h.Li(h.Class("words"), g.Text(commands.ExplainStep(step, v.Lang)))
			})),
			g.Map(commands.ExplainEnd(tx, v.Caller, t, v.Lang), ui.Hint)),
	}}, nil
}
