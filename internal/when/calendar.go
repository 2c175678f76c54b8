package when

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// unit is what a calendar rule counts in.
type unit string

const (
	unitDay   unit = "day"
	unitWeek  unit = "week"
	unitMonth unit = "month"
	unitYear  unit = "year"
)

// last stands for the last one among Days and Nths.
const last = -1

// calendar picks days and the clock times on them. A day that a month lacks is
// that month's last, so neither the 31st nor 29 February is ever skipped. A
// fifth Monday that it lacks is skipped.
type calendar struct {
	Unit     unit           `json:"unit"`
	Step     int            `json:"step,omitempty"`     // every so many units, counted from From; 0 is every one
	From     string         `json:"from,omitempty"`     // the first date, as 2006-01-02
	Month    time.Month     `json:"month,omitempty"`    // of a yearly rule
	Days     []int          `json:"days,omitempty"`     // of the month
	Weekdays []time.Weekday `json:"weekdays,omitempty"` // Sunday is 0
	Nths     []int          `json:"nths,omitempty"`     // which of a month's Weekdays
	Clocks   []timeOfDay    `json:"clocks"`             // in order
}

// timeOfDay counts minutes from midnight and is stored as "07:30".
type timeOfDay int

func (c timeOfDay) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%02d:%02d", c/60, c%60), nil
}

func (c *timeOfDay) UnmarshalText(text []byte) error {
	t, err := time.Parse("15:04", string(text))
	*c = timeOfDay(t.Hour()*60 + t.Minute())
	return err
}

func (c timeOfDay) on(day time.Time) time.Time { return day.Add(time.Duration(c) * time.Minute) }

func (c calendar) check() error {
	weekdays := len(c.Weekdays) > 0 && slices.Min(c.Weekdays) >= time.Sunday && slices.Max(c.Weekdays) <= time.Saturday
	inMonth := ordinals(c.Days, 31) && len(c.Nths)+len(c.Weekdays) == 0 || ordinals(c.Nths, 5) && weekdays && len(c.Days) == 0
	var picksDays bool
	switch c.Unit {
	case unitDay:
		picksDays = true
	case unitWeek:
		picksDays = weekdays
	case unitMonth:
		picksDays = inMonth
	case unitYear:
		picksDays = inMonth && c.Month >= time.January && c.Month <= time.December
	}
	switch {
	case !picksDays:
		return errors.New("the rule picks no days")
	case len(c.Clocks) == 0 || !slices.IsSorted(c.Clocks):
		return errors.New("the rule's clock times are missing or out of order")
	case c.Step < 0 || (c.Step > 1 || c.From != "") && c.from().IsZero():
		return errors.New("the rule's step or first date is wrong")
	}
	return nil
}

// ordinals reports whether there are some, each being last or from 1 to most.
func ordinals(list []int, most int) bool {
	return len(list) > 0 && slices.Min(list) >= last && slices.Max(list) <= most && !slices.Contains(list, 0)
}

// from is the zero time for a rule with no first date.
func (c calendar) from() time.Time {
	if c.From == "" {
		return time.Time{}
	}
	from, _ := time.Parse(time.DateOnly, c.From)
	return from
}

func (c calendar) onWorkdays() bool { return slices.Equal(c.Weekdays, workdays.weekdays()) }

// next returns the first wall time later than after, or the zero time.
func (c calendar) next(after time.Time) time.Time {
	from, day := c.from(), after.Truncate(fullDay)
	if day.Before(from) {
		day = from
	}
	for end := day.AddDate(maxYears+1, 0, 0); day.Before(end); day = day.Add(fullDay) {
		switch {
		case !c.inMonth(day, from):
			day = date(day.Year(), day.Month()+1, 0)
		case c.onDay(day, from):
			for _, clock := range c.Clocks {
				if wall := clock.on(day); wall.After(after) {
					return wall
				}
			}
		}
	}
	return time.Time{}
}

func (c calendar) inStep(units int) bool { return c.Step <= 1 || units%c.Step == 0 }

func (c calendar) inMonth(day, from time.Time) bool {
	switch c.Unit {
	case unitMonth:
		return c.inStep(12*(day.Year()-from.Year()) + int(day.Month()-from.Month()))
	case unitYear:
		return day.Month() == c.Month && c.inStep(day.Year()-from.Year())
	}
	return true
}

func (c calendar) onDay(day, from time.Time) bool {
	switch {
	case c.Unit == unitDay:
		return c.inStep(daysBetween(from, day))
	case c.Unit == unitWeek:
		return slices.Contains(c.Weekdays, day.Weekday()) && c.inStep(daysBetween(mondayOf(from), day)/7)
	case len(c.Nths) > 0:
		return isNth(day, c.Nths, c.Weekdays)
	}
	n := day.Day()
	endsMonth := n >= 28 && day.Add(fullDay).Day() == 1
	return slices.ContainsFunc(c.Days, func(d int) bool { return d == n || endsMonth && (d == last || d > n) })
}

// isNth reports whether day is one of the nths among its month's days that fall
// on any of weekdays.
func isNth(day time.Time, nths []int, weekdays []time.Weekday) bool {
	if !slices.Contains(weekdays, day.Weekday()) {
		return false
	}
	first := date(day.Year(), day.Month(), 1).Weekday()
	var place, total int
	for n := range daysIn(day.Year(), day.Month()) {
		if slices.Contains(weekdays, (first+time.Weekday(n))%7) {
			total++
		}
		if n+1 == day.Day() {
			place = total
		}
	}
	return slices.Contains(nths, place) || place == total && slices.Contains(nths, last)
}

// set holds numbers below 64, one to a bit.
type set uint64

// Sets of weekdays.
const (
	workdays set = 0b0111110
	weekend  set = 0b1000001
	allWeek      = workdays | weekend
)

func (s set) has(n int) bool { return s&(1<<n) != 0 }

func (s set) members() (list []int) {
	for n := range 64 {
		if s.has(n) {
			list = append(list, n)
		}
	}
	return list
}

// ordinals lists the members, with 0 standing for last.
func (s set) ordinals() []int {
	list := (s &^ 1).members()
	if s.has(0) {
		list = append(list, last)
	}
	return list
}

// weekdays lists the members from Monday on.
func (s set) weekdays() (list []time.Weekday) {
	for n := 1; n <= 7; n++ {
		if s.has(n % 7) {
			list = append(list, time.Weekday(n%7))
		}
	}
	return list
}
