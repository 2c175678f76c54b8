package calendar

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"brolly/internal/people"
	"brolly/internal/say"
	"brolly/schedules/when"
)

func dateLine(t time.Time, prefs people.Prefs) string {
	return prefs.Lang.Say("agenda.day", t.Format(time.DateOnly), say.Weekday(t.Weekday()))
}

// describeSpan describes when an event is, in full.
func describeSpan(start, end time.Time, allDay bool, prefs people.Prefs) string {
	return wordSpan(start, end, allDay, prefs, dateLine)
}

// wordSpan is describeSpan with a choice of how a date is written.
func wordSpan(start, end time.Time, allDay bool, prefs people.Prefs, date func(time.Time, people.Prefs) string) string {
	first := date(start, prefs)
	from := when.Clock(start, prefs.Times())
	to := when.Clock(end, prefs.Times())
	switch last := when.Midnight(end, -1); {
	case allDay && last.After(start):
		return first + " – " + date(last, prefs)
	case allDay:
		return first
	case first == date(end, prefs):
		return first + " " + from + "–" + to
	}
	return first + " " + from + " – " + date(end, prefs) + " " + to
}

func describe(e Event, prefs people.Prefs) string {
	return prefs.Lang.Say("event.at", e.Title, describeSpan(e.Start, e.End, e.AllDay, prefs))
}

// spokenSpan says when an event is, as in "Tue 9 Mar 15:00–16:00".
func spokenSpan(start, end time.Time, allDay bool, prefs people.Prefs) string {
	return wordSpan(start, end, allDay, prefs, func(t time.Time, prefs people.Prefs) string {
		return when.DateInWords(t, prefs.Now(), prefs.Lang)
	})
}

func orUntitled(title string, lang say.Lang) string { return cmp.Or(title, lang.Say("event.untitled")) }

// ruleDays is an RRULE's names of the days, in the order of time.Weekday.
var ruleDays = []string{"SU", "MO", "TU", "WE", "TH", "FR", "SA"}

// describeRepeats puts a simple RRULE in words. Any other is shown as written, so that an approval leaves out no
// part of it.
func describeRepeats(rule string, lang say.Lang) string {
	if rule == "" {
		return ""
	}
	frequency, days, onDays := strings.Cut(strings.TrimPrefix(rule, "FREQ="), ";BYDAY=")
	often := say.Phrase("event.frequencies." + strings.ToLower(frequency))
	plain := slices.Contains([]string{"HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"}, frequency)
	if !plain || onDays && frequency != "WEEKLY" {
		return lang.Say("event.repeats_by", rule)
	} else if !onDays {
		return lang.Say("event.repeats", often)
	}
	var names say.List
	for day := range strings.SplitSeq(days, ",") {
		i := slices.Index(ruleDays, day)
		if i < 0 {
			return lang.Say("event.repeats_by", rule)
		}
		names = append(names, say.Weekday(time.Weekday(i)).In(lang))
	}
	return lang.Say("event.repeats_on", often, names)
}
