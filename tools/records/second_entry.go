package records

import (
	"strings"

	"brolly/bot"
	"brolly/internal/plaintext/lazy"
)

var (
	// notAnAmount matches the numbers of a note that are plainly something else: whatever is in brackets, times, dates,
	// counts and labels.
	notAnAmount = lazy.CompileWords(`(?i)\([^)]*\)|\d+(?:[:/-]\d+)+|\band \d (?:\pL+ )?\pL+s\b` +
		`|\d[\d.]* ?(?:[%x×]\B|x\d*\b|(?:[ap]m|st|nd|rd|th|of|for|each|people|persons?|adults?|kids?|children|guests?|nights?|days?|weeks?|months?|years?` +
		`|hours?|minutes?|mins|times|items?|pcs|pieces?|packs?|bags?|bottles?|boxes|cups?|sets?|reps|laps?|` + aMonthName + `)\b|[人个位份件张瓶盒包袋只本双天点号月年折楼岁组圈]|晚(?:[^饭餐]|$))` +
		`|(?:\b(?:at|no\.?|number|room|table|seat|line|route|bus|flight|gate|size|order|invoice|was|of|for|` + aMonthName + `)|#|原价) ?\d[\d.]*`)
	// clauseGap matches what may stand between two entries.
	clauseGap = lazy.Compile(`(?i)[,;、､。｡\n]|\s\+\s|(?:^|\s)(?:and|&)\s`)
	// hanThenNumber matches a space that does the work of a comma, as in "午饭 30 晚饭".
	hanThenNumber = lazy.Compile(`(\p{Han})(?: +|和)(\d[\d.]* ?\p{Han})`)
	groupedDigits = lazy.Compile(`(\d),(\d{3})\b`)
)

const aMonthName = `jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?`

// holdsAnother reports whether an entry's note seems to hold a second entry, as in "12 taxi, 30 dinner". A number in
// another kind of unit is no entry, as in "5 km park, 30 min".
func holdsAnother(e Entry) bool {
	note := groupedDigits.ReplaceAllString(bot.HalfWidth(e.Note), "$1$2")
	note = hanThenNumber.ReplaceAllString(notAnAmount.ReplaceAllString(note, "…"), "$1,$2")
	for i, clause := range clauseGap.Split(note, -1) {
		other, found := Parse(strings.TrimSpace(clause))
		if !found && i > 0 {
			d := draft{Entry: Entry{Note: strings.TrimSpace(clause)}}
			d.readAmountLast()
			other = d.Entry
		}
		unit := standardUnit(other.Unit)
		switch {
		case !strings.ContainsAny(other.Amount, "0123456789"):
		case unit != "" && strings.EqualFold(unit, standardUnit(e.Unit)):
			return true
		case i > 0 && (!isKnownUnit(unit) || isCurrencyCode(strings.ToUpper(unit)) || bot.IsAny(unit, "dollars", "bucks", "pounds")):
			return true
		}
	}
	return false
}
