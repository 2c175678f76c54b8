package owner

import (
	"cmp"
	"maps"
	"slices"
	"time"

	g "maragu.dev/gomponents"

	"brolly/internal/budget"
	"brolly/internal/config"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/webapp/ui"
	"brolly/schedules/when"
)

const chartDays = 30

func spendingPage(v visit) error {
	now, ledger := v.Prefs.Now(), v.Commands.Ledger
	return v.read(v.Lang.Say("admin.spending"), "", func(tx *store.Tx) g.Group {
		_, month := ledger.Caps(tx, scope.Owner, now)
		cards := g.Group{ui.Card(v.Lang.Say("admin.this_month"),
			ui.Share(ledger.Amount(month.Spent), v.Lang.Say("admin.of_limit", ledger.Amount(month.Limit)), month.Share()),
			g.If(month.Spent.Tokens > 0 && !v.limitsMoney() && !slices.ContainsFunc(v.App.Config.Models, isPriced), ui.Hint(v.Lang.Say("admin.no_price"))),
			onward("/spending/limits", v.Lang.Say("admin.change_limits")))}
		days := budget.Since(tx, when.DaysLater(now, 1-chartDays))
		if len(days) == 0 {
			return append(cards, ui.Empty(ui.Chart, v.Lang.Say("admin.no_spending")))
		}
		title := v.Lang.Say("admin.last_days", chartDays)
		return append(cards,
			ui.Card(title, ui.Bars(title, v.Lang.Say("form.figures"), v.dailyBars(days, now))),
			ui.Card(v.Lang.Say("usage.people"), v.shares(days, v.Commands.ScopeNames(tx, v.Lang))))
	})
}

func isPriced(m config.Model) bool { return m.Price != config.Price{} }

// dailyBars has a bar for every day, even one on which nothing was spent.
func (v visit) dailyBars(days []budget.Day, now time.Time) (bars []ui.Bar) {
	byDate := map[string]budget.Cost{}
	for _, d := range days {
		date := min(d.Date, now.Format(time.DateOnly)) // it may be tomorrow already where a member is
		byDate[date] = byDate[date].Plus(d.Cost)
	}
	for ago := chartDays - 1; ago >= 0; ago-- {
		day := when.DaysLater(now, -ago)
		cost := byDate[day.Format(time.DateOnly)]
		bars = append(bars, ui.Bar{Label: when.DateInWords(day, now, v.Lang), Text: v.Commands.Ledger.Amount(cost), Value: float64(cost.Tokens)})
	}
	return bars
}

// shares shows each person's and group's part of the spending, the largest first.
func (v visit) shares(days []budget.Day, names map[scope.ID]string) g.Node {
	byScope, total := map[scope.ID]budget.Cost{}, int64(0)
	for _, d := range days {
		byScope[d.Scope], total = byScope[d.Scope].Plus(d.Cost), total+d.Tokens
	}
	largestFirst := stable.Sorted(maps.Keys(byScope), func(a, b scope.ID) int {
		return cmp.Or(cmp.Compare(byScope[b].Tokens, byScope[a].Tokens), cmp.Compare(a, b))
	})
	return g.Map(largestFirst, func(s scope.ID) g.Node {
		return ui.Share(v.nameOf(s, names), v.Commands.Ledger.Amount(byScope[s]), float64(byScope[s].Tokens)/float64(max(total, 1)))
	})
}

func (v visit) nameOf(s scope.ID, names map[scope.ID]string) string {
	switch s {
	case scope.Owner:
		return v.Lang.Say("chat.you")
	case scope.Household:
		return v.Lang.Say("app.household")
	}
	return cmp.Or(names[s], v.Lang.Say("admin.former"))
}
