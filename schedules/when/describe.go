package when

import (
	"slices"
	"strings"
	"time"

	"brolly/internal/say"
)

// Style is how a person likes times written.
type Style struct {
	Lang   say.Lang
	Hour12 bool
}

// Clock formats t's time of day: "19:30", "7:30 pm" or "晚上7:30".
func Clock(t time.Time, style Style) string {
	if !style.Hour12 {
		return t.Format("15:04")
	}
	digits, part := t.Format("3:04"), say.WhenEvening
	switch hour := t.Hour(); {
	case hour == 0:
		digits, part = t.Format("04"), say.WhenMidnight
	case hour < 6:
		part = say.WhenSmallHours
	case hour < 12:
		part = say.WhenMorning
	case hour == 12:
		part = say.WhenNoon
	case hour < 18:
		part = say.WhenAfternoon
	}
	return part.In(style.Lang, digits)
}

// Moment words t in its own zone, as seen from now: "today 15:04", "tomorrow
// 07:30" or "Fri 5 Mar 09:00", with the year when it is not now's.
func Moment(t, now time.Time, style Style) string {
	now = now.In(t.Location())
	var day string
	switch daysBetween(dateOf(now), dateOf(t)) {
	case -1:
		day = say.WhenYesterday.In(style.Lang)
	case 0:
		day = say.WhenToday.In(style.Lang)
	case 1:
		day = say.WhenTomorrow.In(style.Lang)
	default:
		day = wordDate(t, t.Year() != now.Year(), style.Lang)
	}
	return day + " " + Clock(t, style)
}

func wordDate(t time.Time, withYear bool, lang say.Lang) string {
	phrase := say.WhenDate
	if withYear {
		phrase = say.WhenYearDate
	}
	return phrase.In(lang, say.WhenWeekdays[t.Weekday()], t.Day(), say.WhenMonths[t.Month()-1], t.Year())
}

// Span words the size of d roughly, in at most two neighbouring units: "2 h 5 min".
func Span(d time.Duration, lang say.Lang) string {
	d = d.Abs()
	switch {
	case d >= fullDay:
		d = d.Truncate(time.Hour)
	case d >= time.Minute:
		d = d.Truncate(time.Minute)
	}
	return exactSpan(d, lang)
}

func exactSpan(d time.Duration, lang say.Lang) string {
	var words []string
	phrases := []say.Phrase{say.WhenSpanDays, say.WhenSpanHours, say.WhenSpanMinutes, say.WhenSpanSeconds}
	for i, size := range []time.Duration{fullDay, time.Hour, time.Minute, time.Second} {
		if d >= size || size == time.Second && len(words) == 0 {
			words = append(words, phrases[i].In(lang, int64(d/size)))
		}
		d %= size
	}
	return join(words, say.WhenSpanJoin, say.WhenSpanJoin, lang)
}

// join lists words, with a phrase of its own for the last pair.
func join(words []string, between, beforeLast say.Phrase, lang say.Lang) string {
	list := words[0]
	for i, word := range words[1:] {
		if i == len(words)-2 {
			between = beforeLast
		}
		list = between.In(lang, list, word)
	}
	return list
}

// list words each item and joins them as "a, b and c".
func list[T any](items []T, lang say.Lang, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return join(words, say.WhenComma, say.WhenAnd, lang)
}

// Describe words the rule without its zone: "every weekday at 07:30", "every 2
// hours", or a one-off's date and time. A damaged rule is a question mark.
func (r Rule) Describe(style Style) string {
	loc, err := Zone(r.Zone)
	if err != nil || r.Check() != nil {
		return "?"
	}
	if c, ok := r.asCalendar(); ok {
		clocks := list(c.Clocks, style.Lang, func(c timeOfDay) string { return Clock(c.on(time.Time{}), style) })
		return say.WhenAt.In(style.Lang, c.describeDays(style.Lang), clocks)
	}
	switch {
	case r.Cron != "":
		return describeCron(r.Cron, style.Lang)
	case r.Seconds != 0:
		return describeInterval(time.Duration(r.Seconds)*time.Second, style.Lang)
	}
	at := r.At.In(loc)
	return wordDate(at, true, style.Lang) + " " + Clock(at, style)
}

func describeCron(expr string, lang say.Lang) string {
	line, _ := parseCron(expr)
	minutes := cronSet(line.spec.Minute).members()
	switch {
	case line.onEither():
		return say.WhenCronEither.In(lang, expr)
	case len(minutes) == 1 && strings.HasSuffix(expr, " * * * *"):
		return say.WhenHourlyAt.In(lang, minutes[0])
	}
	return say.WhenCron.In(lang, expr)
}

func describeInterval(d time.Duration, lang say.Lang) string {
	switch {
	case d%time.Hour == 0:
		return counted(int(d/time.Hour), say.WhenEveryHour, say.WhenEveryHours, lang)
	case d%time.Minute == 0 && d < 2*time.Hour:
		return counted(int(d/time.Minute), say.WhenEveryMinute, say.WhenEveryMinutes, lang)
	}
	return say.WhenEvery.In(lang, exactSpan(d, lang))
}

func counted(n int, one, many say.Phrase, lang say.Lang) string {
	if n <= 1 {
		return one.In(lang)
	}
	return many.In(lang, n)
}

func (c calendar) describeDays(lang say.Lang) string {
	switch {
	case c.Unit == unitDay:
		return counted(c.Step, say.WhenEveryDay, say.WhenEveryDays, lang)
	case c.Unit == unitMonth:
		every := counted(c.Step, say.WhenEveryMonth, say.WhenEveryMonths, lang)
		return say.WhenOnThe.In(lang, every, c.describeInMonth(lang))
	case c.Unit == unitYear:
		every := counted(c.Step, say.WhenEveryYear, say.WhenEveryYears, lang)
		return say.WhenOnDate.In(lang, every, c.describeInMonth(lang), say.WhenMonths[c.Month-1])
	case c.Step > 1:
		return say.WhenOn.In(lang, say.WhenEveryWeeks.In(lang, c.Step), c.describeWeekdays(lang))
	case c.onWorkdays():
		return say.WhenEveryWorkday.In(lang)
	}
	return say.WhenEvery.In(lang, c.describeWeekdays(lang))
}

func (c calendar) describeWeekdays(lang say.Lang) string {
	return list(c.Weekdays, lang, func(day time.Weekday) string { return say.WhenWeekdays[day].In(lang) })
}

func (c calendar) describeInMonth(lang say.Lang) string {
	if len(c.Nths) > 0 {
		nths := list(c.Nths, lang, func(n int) string {
			if n == last {
				return say.WhenLast.In(lang)
			}
			return say.WhenNths[n-1].In(lang)
		})
		if c.onWorkdays() {
			return say.WhenNthDay.In(lang, nths, say.WhenWorkday)
		}
		return say.WhenNthDay.In(lang, nths, c.describeWeekdays(lang))
	}
	days := list(c.Days, lang, func(day int) string {
		if day == last {
			return say.WhenLastDay.In(lang)
		}
		return say.WhenMonthDay.In(lang, day, ordinalSuffix(day))
	})
	if c.meetsShortMonth() {
		return say.WhenOrLastDay.In(lang, days)
	}
	return days
}

// meetsShortMonth reports whether some month lacks one of the rule's days.
func (c calendar) meetsShortMonth() bool {
	shortest := 28
	if c.Unit == unitYear {
		const commonYear = 2001
		shortest = daysIn(commonYear, c.Month)
	}
	return slices.ContainsFunc(c.Days, func(day int) bool { return day > shortest })
}

func ordinalSuffix(n int) string {
	if n/10 == 1 || n%10 > 3 {
		return "th"
	}
	return [...]string{"th", "st", "nd", "rd"}[n%10]
}
