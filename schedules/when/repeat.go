package when

import (
	"fmt"
	"slices"
	"time"

	"brolly/internal/say"
)

func (s *slots) hourlyRule(now time.Time) (Rule, error) {
	if s.on.has(slotsOfDay) || s.has(slotStart|slotDayPart) || s.clock.minute > 59 {
		return Rule{}, ErrNotUnderstood
	}
	return Cron(fmt.Sprintf("%d * * * *", s.clock.minute), now)
}

// maxWindowClocks is every five minutes for a whole day.
const maxWindowClocks = 24 * 12

// windowRule spells "every 2 hours from 9am to 5pm" out as a day's clock times.
func (s *slots) windowRule(now time.Time) (Rule, error) {
	if s.listedSize != 1 || s.every.days+s.every.months != 0 || s.on.has(slotsOfDay) && !s.has(slotEach) {
		return Rule{}, ErrNotUnderstood
	}
	from, to, err := readWindow(s.listed[0], s.clock)
	if err != nil {
		return Rule{}, err
	}
	step := s.every.elapsed
	if to <= from {
		return Rule{}, ErrNotUnderstood
	}
	if (to-from)/step >= maxWindowClocks {
		return Rule{}, say.Error("when.window_too_often", maxWindowClocks)
	}
	var clocks []time.Duration
	for at := from; at <= to; at += step {
		clocks = append(clocks, at)
	}
	daily := *s
	daily.every = span{}
	daily.release(slotEvery)
	return daily.calendarRule(s.on, clocks, 0, now)
}

// readWindow reads the two ends of a window. An end that does not say which half of the day it is in is the first such
// time after the start, so "between 9 and 5" ends at 17:00.
func readWindow(first, second clock) (from, to time.Duration, _ error) {
	if edges, err := readClockList([]clock{first, second}); err == nil && edges[0] < edges[1] {
		return edges[0], edges[1], nil
	}
	starts, err := first.readings(true)
	if err != nil {
		return 0, 0, err
	}
	ends, err := second.readings(false)
	if err != nil {
		return 0, 0, err
	}
	from = starts[len(starts)-1]
	if first.hourless || len(starts) > 1 && (second.bare() || from >= ends[0]) {
		return 0, 0, ErrNotUnderstood
	}
	for _, end := range append(ends, ends[0]+fullDay) {
		if end > from {
			return from, end, nil
		}
	}
	return 0, 0, ErrNotUnderstood
}

func (s *slots) resolveCalendar(now time.Time, out *outcomes) {
	readings, err := s.clockReadings()
	if err != nil {
		out.add(Rule{}, err)
		return
	}
	variants := []days{s.on}
	if s.on.swappable {
		variants = s.on.variants()
	}
	for _, on := range variants {
		for _, clocks := range readings {
			out.add(s.calendarRule(on, clocks, 0, now))
			if s.orLonger {
				out.add(s.calendarRule(on, clocks, 1, now))
			}
		}
	}
}

// calendarRule builds one reading of a repeat. extra is added to its step, for the second reading of
// 每隔.
func (s *slots) calendarRule(on days, clocks []time.Duration, extra int, now time.Time) (Rule, error) {
	loc, err := zoneOf(now)
	if err != nil {
		return Rule{}, err
	}
	start, err := s.startDate(dateOf(now))
	if err != nil {
		return Rule{}, err
	}
	c, step, err := s.pickDays(on, start)
	if err != nil {
		return Rule{}, err
	}
	step += extra
	overnight, err := c.setClocks(clocks, step)
	if err != nil {
		return Rule{}, err
	}
	if overnight {
		start = start.Add(fullDay)
	}
	if s.has(slotStart) {
		c.From = start.Format(time.DateOnly)
	}
	if step > 1 {
		// The steps are counted from the first day on which the rule would fire. If the phrase names no days,
		// they come from start, and so does the count.
		switch {
		case on.has(slotsOfDay) || c.Unit == unitDay && !s.has(slotStart) && s.has(slotClock|slotDayPart):
			start = c.next(Wall(now))
		case !s.has(slotStart | slotClock | slotDayPart):
			first := s.every
			first.add(float64(extra), first.unit)
			start = dateOf(first.after(now))
		}
		c.Step, c.From = step, start.Format(time.DateOnly)
	}
	rule := Rule{Zone: loc.String(), Calendar: c}
	if _, ok := rule.Next(now); !ok {
		return Rule{}, say.Error("when.too_far", maxYears)
	}
	return rule, nil
}

// startDate returns the day from which a repeat runs.
func (s *slots) startDate(today time.Time) (time.Time, error) {
	start := s.start
	switch {
	case !s.has(slotStart):
		return today, nil
	case start.has(slotWeek) && !start.has(slotWeekday):
		start.addWeekday(int(time.Monday))
	case start.has(slotMonth) && !start.has(slotDate):
		start.add(&start.dates, 1)
	}
	return start.findOne(today, today)
}

// unitAndStep returns what the repeat counts, as said or as its days imply.
func (s *slots) unitAndStep(on days) (unit, int) {
	switch every := s.every; {
	case every.months > 0 && every.days > 0:
		return "", 0
	case every.months > 0 && every.months%12 == 0:
		return unitYear, every.months / 12
	case every.months > 0:
		return unitMonth, every.months
	case every.unit == weekUnit && every.days%7 == 0:
		return unitWeek, every.days / 7
	case s.has(slotEvery) && (every.days != 1 || len(on.weekdays.members()) < 2):
		return unitDay, every.days
	case on.has(slotMonth):
		return unitYear, 1
	case on.has(slotDate):
		return unitMonth, 1
	case on.has(slotWeekday):
		return unitWeek, 1
	}
	return unitDay, 1
}

// pickDays returns a rule for the days of every unit. Days that the phrase does
// not name are those of start.
func (s *slots) pickDays(on days, start time.Time) (c calendar, step int, err error) {
	c.Unit, step = s.unitAndStep(on)
	if !on.has(slotsOfDay) {
		switch c.Unit {
		case unitWeek:
			on.weekdays = 1 << start.Weekday()
		case unitYear:
			on.month = int(start.Month())
			fallthrough
		case unitMonth:
			on.dates = 1 << start.Day()
		}
	}
	c.Month = time.Month(on.month)
	c.Days = on.dates.ordinals()
	c.Nths = on.nths.ordinals()
	c.Weekdays = on.weekdays.weekdays()
	c.Holidays, c.Lunar, c.Leap, c.Term = on.country, on.lunar, on.leap, on.term
	const leapYear = 2000
	if on.month > 12 || !on.lunar && on.dates>>(daysIn(leapYear, max(c.Month, time.January))+1) != 0 {
		return c, 0, say.Error("when.no_such_date")
	}
	var stray slot // what a rule of this unit cannot hold
	switch c.Unit {
	case unitDay:
		stray = slotsOfDay
	case unitWeek:
		stray = slotsOfDay &^ slotWeekday
	case unitMonth:
		stray = slotsOfDay &^ (slotWeekday | slotDate)
	default:
		stray = slotOffset | slotWeek | slotYear
	}
	c.Clocks = []timeOfDay{0} // check wants one, and setClocks replaces it
	switch {
	case on.has(stray) || on.shift != 0 || on.lunar && step > 1 || step < 1 || c.check() != nil:
		return c, 0, ErrNotUnderstood
	case s.every.months > 12*maxYears || s.every.days > 365*maxYears:
		return c, 0, say.Error("when.too_far", maxYears)
	}
	return c, step, nil
}

// setClocks stores the times of day. When they fall in the night after the days
// that were named, it moves those days on by one and reports that it did.
func (c *calendar) setClocks(clocks []time.Duration, step int) (overnight bool, err error) {
	c.Clocks = nil
	for _, clock := range clocks {
		if clock%time.Minute != 0 {
			return false, ErrNotUnderstood
		}
		c.Clocks = append(c.Clocks, timeOfDay(clock%fullDay/time.Minute))
	}
	slices.Sort(c.Clocks)
	c.Clocks = slices.Compact(c.Clocks)
	switch {
	case slices.Max(clocks) < fullDay:
		return false, nil
	case c.Unit == unitDay && (step == 1 || len(clocks) == 1):
		return len(clocks) == 1, nil
	case c.Unit != unitWeek || c.Holidays != "" || slices.Min(clocks) < fullDay || step > 1 && len(c.Weekdays) > 1:
		return false, ErrNotUnderstood
	}
	var moved set
	for _, day := range c.Weekdays {
		moved |= 1 << ((day + 1) % 7)
	}
	c.Weekdays = moved.weekdays()
	return true, nil
}
