package calendar

import (
	"slices"
	"strings"
	"time"

	"brolly/internal/say"
)

// ruleDays is an RRULE's names of the days, in the order of time.Weekday.
var ruleDays = []string{"SU", "MO", "TU", "WE", "TH", "FR", "SA"}

// repeats words a plain RRULE. Any other is shown as written, so that an approval leaves out no part of it.
func repeats(rule string, lang say.Lang) string {
	if rule == "" {
		return ""
	}
	frequency, days, onDays := strings.Cut(strings.TrimPrefix(rule, "FREQ="), ";BYDAY=")
	often, plain := say.EventFrequencies[frequency]
	if !plain || onDays && frequency != "WEEKLY" {
		return say.EventRepeatsBy.In(lang, rule)
	} else if !onDays {
		return say.EventRepeats.In(lang, often)
	}
	var names say.List
	for day := range strings.SplitSeq(days, ",") {
		i := slices.Index(ruleDays, day)
		if i < 0 {
			return say.EventRepeatsBy.In(lang, rule)
		}
		names = append(names, say.WhenWeekdays[time.Weekday(i)].In(lang))
	}
	return say.EventRepeatsOn.In(lang, often, names)
}
