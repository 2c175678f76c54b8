// Package period reads stretches of time as people name them, such as "last month" or "half an hour".
package period

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"brolly/internal/plaintext"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/schedules/when"
)

// MaxBytes is the longest text that can be a period.
const MaxBytes = 100

// Days is some whole days. Both ends are dates at midnight in UTC, and belong to it.
type Days struct{ First, Last time.Time }

// DateOf returns the date that a zone's clocks show at an instant, in the form that Days holds.
func DateOf(t time.Time, zone *time.Location) time.Time {
	return when.Wall(t.In(zone)).Truncate(24 * time.Hour)
}

// In returns the instants at which the days begin and end in a zone.
func (d Days) In(zone *time.Location) (from, until time.Time) {
	return when.Instant(d.First, zone), when.Instant(d.Last.AddDate(0, 0, 1), zone)
}

// Of returns the day, week, month, quarter or year that lies some number of them before the one that holds a date.
func Of(unit string, date time.Time, back int) Days {
	switch unit {
	case "day":
		return Days{date.AddDate(0, 0, -back), date.AddDate(0, 0, -back)}
	case "week":
		monday := date.AddDate(0, 0, -(int(date.Weekday())+6)%7-7*back)
		return Days{monday, monday.AddDate(0, 0, 6)}
	}
	months := monthsIn[unit]
	first := time.Date(date.Year(), time.Month((int(date.Month())-1)/months*months+1-back*months), 1, 0, 0, 0, 0, time.UTC)
	return Days{first, first.AddDate(0, months, -1)}
}

var monthsIn = map[string]int{"month": 1, "quarter": 3, "year": 12}

// inEnglish rewrites the Chinese words for periods, and some English ones, as the few that the patterns below know.
var inEnglish = strings.NewReplacer(
	"今天", "today", "今日", "today", "昨天", "yesterday", "昨日", "yesterday", "前天", "2 days ago",
	"今年", "this year ", "去年", "last year ", "前年", "2 years ago ",
	"上上个", "before last ", "上上", "before last ", "上1个", "last ", "上1", "last ", "上个", "last ", "上", "last ",
	"这个", "this ", "这", "this ", "本", "this ", "当", "this ", "最近", "past ", "过去", "past ", "近", "past ",
	"半年", "6 month", "个月", " month", "个星期", " week", "星期", " week", "礼拜", " week", "周", " week", "季度", " quarter", "天", " day",
	"月份", "月", "号", "日", "previous ", "last ", "current ", "this ", "the ", "", "sept ", "sep ",
)

var (
	ordinal     = lazy.Compile(`(\d)(?:st|nd|rd|th)\b`)
	loneUnit    = lazy.Compile(`^(?:(this|last|before last|past) )?(?:(\d{1,4}) ?)?(day|week|month|quarter|year|月|年)s?( ago)?$`)
	monthOfYear = lazy.Compile(`^(this year|last year|2 years ago) (.+)$`)
	since       = lazy.Compile(`^(?:since |from |从|自)(.+?)(?:以来|起|开始)?$|^(.+?)(?:以来|至今)$`)
	rangeStart  = lazy.Compile(`^(?:from |between |从)`)
	rangeGap    = lazy.Compile(` (?:to|until|till|through|and) |\.{2,}|[-–—~到至]`)
	twoDates    = lazy.Compile(`^(\d{4}-[\d-]+) (\d{4}-[\d-]+)$`)
	dayAlone    = lazy.Compile(`^(\d{1,2})日?$`)
)

// Read reads a whole text as a period, such as "last month", "上个月" or "Dec 1 to Dec 15". A date with no year is
// the latest such date that has come.
func Read(text string, today time.Time) (Days, bool) {
	if len(text) > MaxBytes {
		return Days{}, false
	}
	text = plaintext.InDigits(han.Fold(strings.ToLower(width.Fold.String(text))))
	text = inEnglish.Replace(ordinal.ReplaceAllString(strings.ReplaceAll(text, ",", " "), "$1") + " ")
	text = strings.Join(strings.Fields(text), " ")
	for _, lead := range []string{"in ", "for ", "on "} {
		text = strings.TrimPrefix(text, lead)
	}
	if p, ok := readSpan(text, today, today); ok {
		return p, true
	}
	if found := since.FindStringSubmatch(text); found != nil {
		if p, ok := readSpan(found[1]+found[2], today, today); ok {
			return Days{p.First, today}, true
		}
	}
	text = twoDates.ReplaceAllString(rangeStart.ReplaceAllString(text, ""), "$1 to $2")
	for _, gap := range rangeGap.FindAllStringIndex(text, -1) {
		if p, ok := readRange(text[:gap[0]], text[gap[1]:], today); ok {
			return p, true
		}
	}
	return Days{}, false
}

// readRange reads the two ends of a range. An end with no year or month takes it from the other.
func readRange(start, end string, today time.Time) (Days, bool) {
	from, ok := readSpan(start, today, today)
	if !ok {
		return Days{}, false
	}
	if found := dayAlone.FindStringSubmatch(strings.TrimSpace(end)); found != nil {
		last, err := time.Parse("2006-01-2", from.First.Format("2006-01-")+found[1])
		return Days{from.First, last}, err == nil && from.First.Equal(from.Last)
	}
	to, ok := readSpan(end, today, from.First.AddDate(1, 0, -1))
	if ok && to.Last.Before(from.First) {
		from, _ = readSpan(start, today, to.Last)
	}
	return Days{from.First, to.Last}, ok
}

// readSpan reads one day, week, month, quarter or year. One that names no year starts no later than latest.
func readSpan(text string, today, latest time.Time) (Days, bool) {
	text = strings.TrimSpace(text)
	if found := monthOfYear.FindStringSubmatch(text); found != nil {
		year, _ := readRelative(found[1], today)
		return readDate(found[2], year.Last)
	}
	if p, ok := readRelative(text, today); ok {
		return p, true
	}
	return readDate(text, latest)
}

// readRelative reads a period that is counted from today.
func readRelative(text string, today time.Time) (Days, bool) {
	if back, found := map[string]int{"today": 0, "now": 0, "现在": 0, "yesterday": 1}[text]; found {
		return Of("day", today, back), true
	}
	found := loneUnit.FindStringSubmatch(text)
	if found == nil {
		return Days{}, false
	}
	which, unit := found[1], strings.NewReplacer("月", "month", "年", "year").Replace(found[3])
	count, notCounted := strconv.Atoi(found[2])
	switch {
	case found[4] != "":
		return Of(unit, today, count), which == "" && notCounted == nil
	case notCounted != nil && which != "past":
		return Of(unit, today, map[string]int{"last": 1, "before last": 2}[which]), true
	case which != "past" && which != "last":
		return Days{}, false // "3 days" is an amount, and "3月" a date
	}
	count = max(count, 1)
	if monthsIn[unit] == 0 {
		return Days{today.AddDate(0, 0, 1-count*map[string]int{"day": 1, "week": 7}[unit]), today}, true
	}
	before := Of("month", today, count*monthsIn[unit])
	return Days{before.First.AddDate(0, 0, min(today.Day(), before.Last.Day())), today}, true
}

// dateLayouts lists the ways to write a day, a month and a year. Day and month are never both numbers without the year
// first, since countries order them differently.
var dateLayouts = map[string][]string{
	"day": {
		"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "2006年1月2", "1月2日", "1月2",
		"January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006", "January 2", "Jan 2", "2 January", "2 Jan",
	},
	"month": {"2006-1", "2006/1", "2006年1月", "1月", "January 2006", "Jan 2006", "January", "Jan"},
	"year":  {"2006年", "2006", "year 2006"},
}

func readDate(text string, latest time.Time) (Days, bool) {
	for unit, layouts := range dateLayouts {
		for _, layout := range layouts {
			date, err := time.Parse(layout, text)
			if err != nil || date.Year() != 0 && (date.Year() < 1900 || date.Year() > 2100) { // such a number is an amount
				continue
			}
			for year := latest.Year(); !strings.Contains(layout, "2006"); year-- {
				inYear := time.Date(year, date.Month(), date.Day(), 0, 0, 0, 0, time.UTC)
				if !inYear.After(latest) && inYear.Day() == date.Day() { // not every year has 29 February
					return Of(unit, inYear, 0), true
				}
			}
			return Of(unit, date, 0), true
		}
	}
	return Days{}, false
}

// Length reads a whole text as a length of time from now, such as "30 minutes" or "半小时".
func Length(text string, now time.Time) (time.Duration, bool) {
	for _, ahead := range []string{"in " + text, text + "后"} {
		reading, err := when.Parse(ahead, now)
		if err == nil && reading.IsJustOneOff() {
			return reading.Rules[0].At.Sub(now), true
		}
	}
	return 0, false
}
