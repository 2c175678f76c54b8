package index

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"brolly/internal/plaintext/lazy"
)

// day is a date on the person's calendar, counted from 1970.
type day int32

func dayOf(t time.Time) day { return date(t.Date()) }

func date(year int, month time.Month, dayOfMonth int) day {
	return day(time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC).Unix() / (24 * 60 * 60))
}

// span runs from first to last, both included.
type span struct{ first, last day }

type spans []span

func (s spans) contain(d day) bool {
	return slices.ContainsFunc(s, func(s span) bool { return s.first <= d && d <= s.last })
}

// reportDelayDays widens a date, since people often mention a thing some days after it happened.
const reportDelayDays = 3

// yearsBack is how many years a date without one is looked for in.
const yearsBack = 10

const (
	monthNames = `(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	dayNumber  = `(?P<day>\d\d?)(?:st|nd|rd|th)?`
	yearNumber = `(?P<year>(?:19|20)\d\d)`
	maybeYear  = `(?:,? ?(?:of )?` + yearNumber + `|,? (?P<shift>last|this) year)?\b`
	hanNumber  = `[\d一二两三四五六七八九十]{1,3}`
)

// datePatterns are tried in order, the more exact first.
var datePatterns = sync.OnceValue(func() (patterns []*lazy.Regexp) {
	for _, pattern := range []string{
		`\b` + yearNumber + `[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?\b`,
		`\b` + dayNumber + ` (?:of )?` + monthNames + maybeYear,
		`\b` + monthNames + `\.? (?:the )?` + dayNumber + `\b` + maybeYear,
		`\b` + monthNames + `,? (?:of )?` + yearNumber + `\b`,
		`\b(?:(?P<latest>last)|in|of|during|since|this|early|late|mid)[ -]` + monthNames + maybeYear,
		`(?:` + yearNumber + ` ?年|(?P<shift>[今去前])年)? ?(?P<month>` + hanNumber + `) ?月(?: ?(?P<day>` + hanNumber + `) ?[日号])?`,
		`\b(?:in|of|during|since|spring|summer|autumn|fall|winter) ` + yearNumber + `\b|` + yearNumber + ` ?年`,
		`\b(?P<count>\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten) (?P<unit>day|week|month|year)s? ago\b`,
		`(?P<count>` + hanNumber + `) ?个?(?P<unit>天|周|星期|礼拜|月|年)[之以]?前`,
		`\b(?:last|on) (?P<weekday>mon|tues|wednes|thurs|fri|satur|sun)day\b`,
		`(?P<shift>上上|上|这|本)?个?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])`,
		`\b(?P<shift>day before yester|yester|to)(?P<unit>day)\b|\b(?P<shift>last|this) (?P<unit>night|morning|week|month|year)(?:end)?\b`,
		`(?P<shift>上上|上|这|本)个?(?P<unit>周|星期|礼拜|月)|(?P<shift>大前|[今昨去前])(?P<unit>[天晚日年])`,
	} {
		patterns = append(patterns, lazy.Compile(pattern))
	}
	return patterns
})

// namedDates returns the days meant by the most exact date in text, in English or Chinese.
func namedDates(text string, now time.Time) spans {
	text = fold(text)
	for _, pattern := range datePatterns() {
		match := pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		parts := map[string]string{}
		for i, name := range pattern.Compiled().SubexpNames() {
			parts[name] += match[i]
		}
		switch {
		case parts["weekday"] != "":
			return weekday(parts["weekday"], parts["shift"], now)
		case parts["count"] != "":
			return ago(numberOf(parts["count"]), parts["unit"], now)
		case parts["unit"] != "":
			return ago(shiftOf(parts["shift"]), parts["unit"], now)
		}
		return calendarDate(parts, now)
	}
	return nil
}

func calendarDate(parts map[string]string, now time.Time) (found spans) {
	month := time.Month(numberOf(parts["month"]))
	dayOfMonth := numberOf(parts["day"])
	if month > time.December || dayOfMonth > 31 {
		return nil
	}
	year, years := now.Year(), 1
	switch {
	case parts["year"] != "":
		year = numberOf(parts["year"])
	case parts["shift"] != "":
		year -= shiftOf(parts["shift"])
	case parts["latest"] == "":
		years = yearsBack
	case month >= now.Month():
		year--
	}
	for ; years > 0; year, years = year-1, years-1 {
		switch {
		case month == 0:
			found = append(found, span{date(year, 1, 1), date(year, 12, 31) + reportDelayDays})
		case dayOfMonth == 0:
			found = append(found, span{date(year, month, 1), date(year, month+1, 0) + reportDelayDays})
		default:
			found = append(found, span{date(year, month, dayOfMonth), date(year, month, dayOfMonth) + reportDelayDays})
		}
	}
	return found
}

// ago returns the calendar day, week, month or year that is n before now's.
func ago(n int, unit string, now time.Time) spans {
	switch year, month, _ := now.Date(); unit {
	case "week", "周", "星期", "礼拜":
		first := monday(now) - day(7*n)
		return spans{{first, first + 6}}
	case "month", "月":
		return spans{{date(year, month-time.Month(n), 1), date(year, month-time.Month(n)+1, 0)}}
	case "year", "年":
		return spans{{date(year-n, 1, 1), date(year-n, 12, 31)}}
	}
	return spans{{dayOf(now) - day(n), dayOf(now) - day(n)}}
}

func monday(now time.Time) day { return dayOf(now) - day(now.Weekday()+6)%7 }

// weekday returns the named day of the week that shift names, or else the latest before today.
func weekday(name, shift string, now time.Time) spans {
	offset := slices.Index([]string{"mon", "tues", "wednes", "thurs", "fri", "satur", "sun"}, name)
	if offset < 0 {
		offset = (numberOf(name) + 6) % 7 // Sunday has no number.
	}
	d := monday(now) + day(offset-7*shiftOf(shift))
	if shift == "" && d >= dayOf(now) {
		d -= 7
	}
	return spans{{d, d}}
}

// shiftOf returns how many units back a word such as "last" points.
func shiftOf(word string) int {
	switch word {
	case "last", "yester", "上", "昨", "去":
		return 1
	case "day before yester", "上上", "前":
		return 2
	case "大前":
		return 3
	}
	return 0
}

// numberOf reads digits, a month's name, or a small number in English or Chinese. Anything else is 0.
func numberOf(word string) (n int) {
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	if word == "a" || word == "an" {
		return 1
	}
	for _, names := range []string{
		"one two three four five six seven eight nine ten",
		"jan feb mar apr may jun jul aug sep oct nov dec",
	} {
		if i := slices.IndexFunc(strings.Fields(names), func(name string) bool { return strings.HasPrefix(word, name) }); i >= 0 {
			return i + 1
		}
	}
	for _, r := range strings.ReplaceAll(word, "两", "二") {
		if r == '十' {
			n = max(n, 1) * 10
		} else {
			n += slices.Index([]rune("一二三四五六七八九"), r) + 1
		}
	}
	return n
}
