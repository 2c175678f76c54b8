package records

import (
	"cmp"
	"math/big"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules/period"
	"brolly/schedules/when"
)

// budgetMarks are the percentages at which a budget warns.
var budgetMarks = []int{80, 100}

// Budget is what a book's entries in one unit should stay within each month.
type Budget struct {
	Amount string `json:"amount"`
	// Unit is empty if the book had none yet. The budget is then in its usual unit.
	Unit string `json:"unit,omitempty"`
	// Zone decides where a month ends, so that it is the same month for everyone.
	Zone  string   `json:"zone,omitempty"`
	SetBy scope.ID `json:"set_by,omitempty"`
	// Warned is the highest mark that has been reported in Month.
	Month  string `json:"month,omitempty"`
	Warned int    `json:"warned,omitempty"`
}

// Standing is how much of its budget a book has used in one month.
type Standing struct {
	Budget Budget
	Month  string
	// Spent and Left are decimal numbers in Unit. Left is negative once the budget is exceeded.
	Spent, Left, Unit string
	// Mark is the highest of the percentages for a warning that Spent has reached, or zero.
	Mark int
	// Uncounted is how many of the month's entries are in other units.
	Uncounted int
}

// SetBudget sets the book's monthly budget, or removes it if amount is empty. A mark that the month has already passed
// brings no later warning, so show the Standing.
func (b Book) SetBudget(tx *store.Tx, by chat.Caller, prefs people.Prefs, amount, unit string) error {
	var budget Budget
	if amount != "" {
		budget = Budget{Amount: amount, Unit: cmp.Or(standardUnit(unit), b.UsualUnit(tx)), Zone: prefs.Zone, SetBy: by.Person}
		if !decimal.MatchString(amount) {
			return say.Error("record.amount", plaintext.Line(amount, 40))
		} else if err := CheckUnitLength(budget.Unit); err != nil {
			return err
		} else if exact(amount).Sign() <= 0 || !isPlainUnit(budget.Unit) {
			return say.Error("records.budget_how")
		}
	}
	b.change(tx, func(s *Settings) { s.Budget = budget })
	b.checkBudget(tx, prefs.Now())
	return nil
}

// Standing compares the month so far with the budget, if the book has one.
func (b Book) Standing(tx *store.Tx, now time.Time) (s Standing, hasBudget bool) {
	budget := b.Settings(tx).Budget
	if budget.Amount == "" {
		return s, false
	}
	zone, err := when.Zone(budget.Zone)
	if err != nil {
		zone = now.Location() // no zone was known when it was set
	}
	month := period.Of("month", period.DateOf(now, zone), 0)
	from, until := month.In(zone)
	s = Standing{Budget: budget, Month: month.First.Format("2006-01"), Unit: cmp.Or(budget.Unit, b.UsualUnit(tx))}
	spent, limit, places := new(big.Rat), exact(budget.Amount), placesOf(budget.Amount)
	for _, e := range withoutRepayments(b.between(tx, from, until)) {
		if e.Unit != "" && !strings.EqualFold(e.Unit, s.Unit) {
			s.Uncounted++
			continue
		}
		spent.Add(spent, e.Value())
		places = max(places, placesOf(e.Amount))
	}
	for _, mark := range budgetMarks {
		if spent.Cmp(new(big.Rat).Mul(limit, big.NewRat(int64(mark), 100))) >= 0 {
			s.Mark = mark
		}
	}
	s.Spent, s.Left = spent.FloatString(places), new(big.Rat).Sub(limit, spent).FloatString(places)
	if !isPlainUnit(s.Unit) {
		s.Unit = ""
	}
	return s, true
}

// checkBudget returns the standing if the month has reached a mark that has not been reported, and notes that it has
// been now.
func (b Book) checkBudget(tx *store.Tx, now time.Time) *Standing {
	s, _ := b.Standing(tx, now)
	if s.Mark == 0 || s.Month == s.Budget.Month && s.Mark <= s.Budget.Warned {
		return nil
	}
	b.change(tx, func(settings *Settings) { settings.Budget.Month, settings.Budget.Warned = s.Month, s.Mark })
	return &s
}
