package when

import (
	"slices"
	"time"

	"brolly/internal/say"
)

// qualifiers is what a phrase said beyond its days and clock times. What its pointers lead to is never changed, so that
// the matcher can backtrack by copying.
type qualifiers struct {
	until *slots
	lasts span
	count int

	leftOut       *leftOut
	skipsHolidays bool

	lead span
	zone string // as findNamedZone takes it; empty for the person's own
}

// leftOut is a list of the days, or ranges of days, that follow "except".
type leftOut struct {
	first, through *slots
	earlier        *leftOut
}

func (s *slots) setUntil(int) bool {
	s.until = s.aside
	return s.claim(slotEnd) && (s.every.elapsed != 0 || s.hourly || !s.until.has(slotDayPart))
}

// setLasts reads "for 10 days". A length in minutes or hours ends only a shorter interval, since otherwise it says how
// long something takes.
func (s *slots) setLasts(int) bool {
	s.lasts = s.takeSpan()
	endsInterval := s.every.elapsed != 0 && s.lasts.elapsed > s.every.elapsed
	return s.claim(slotEnd) && (s.lasts.months != 0 || s.lasts.days > 1 || s.lasts.days == 1 && s.every.elapsed != 0 || endsInterval)
}

// setBareCount reads "3 times", unless that may say how often in a day: "every day 3 times", or "at 8am and 8pm, 2 times".
func (s *slots) setBareCount(n int) bool {
	s.count = n
	return s.claim(slotEnd) && (s.hasClock() || s.on.has(slotsOfDay)) && n != s.listedSize+1
}

func (s *slots) leaveOut(int) bool {
	s.leftOut = &leftOut{first: s.aside, earlier: s.leftOut}
	return !s.aside.has(slotDayPart)
}

func (s *slots) leaveOutThrough(int) bool {
	s.leftOut = &leftOut{first: s.leftOut.first, through: s.aside, earlier: s.leftOut.earlier}
	return !s.aside.has(slotDayPart)
}

// qualifiersFit reports whether each qualifier has something to apply to.
func (s *slots) qualifiersFit() bool {
	limited := s.has(slotEnd) || s.leftOut != nil || s.skipsHolidays
	return (!limited || s.repeats()) &&
		(!s.has(slotLead) || s.hasDay() || s.hasClock()) &&
		(!s.has(slotZone) || s.has(slotClock|slotDayPart))
}

// resolveQualified turns a whole phrase, with its qualifiers, into one rule for each of its likely readings.
func (s *slots) resolveQualified(now time.Time) ([]Rule, error) {
	resolve := s.resolve
	if s.zone != "" {
		resolve = s.resolveInZone
	}
	rules, err := resolve(now)
	if err != nil {
		return nil, err
	}
	var out outcomes
	for _, rule := range rules {
		out.add(s.qualify(rule, now.In(rule.Location())))
	}
	return out.result()
}

// resolveInZone reads a phrase by the clock of the zone that it names. If the date is not the same there, "tomorrow"
// may be counted from either.
func (s *slots) resolveInZone(now time.Time) ([]Rule, error) {
	loc, err := findNamedZone(s.zone, now)
	if err != nil {
		return nil, err
	}
	there := now.In(loc)
	var out outcomes
	s.resolveByCalendar(there, &out)
	if s.on.has(slotOffset) {
		fromHere := *s
		fromHere.on.offset += daysBetween(dateOf(there), dateOf(now))
		fromHere.resolveByCalendar(there, &out)
	}
	for i, rule := range out.rules {
		if rule.FollowsClock() {
			out.rules[i].KeepsZone = true
		} else if now.Location() != time.UTC {
			out.rules[i].Zone = now.Location().String()
		}
	}
	return out.result()
}

func (s *slots) qualify(rule Rule, now time.Time) (Rule, error) {
	rule, err := s.withExceptions(rule, now)
	if err == nil && s.has(slotLead) {
		rule, err = s.withLead(rule, now)
	}
	if err != nil {
		return Rule{}, err
	}
	rule.CountryOfCity = s.countryOfCity && rule.Country() != ""
	first, fires := rule.Next(now)
	switch {
	case !fires:
		return Rule{}, say.Error("when.never")
	case !s.has(slotEnd):
		return rule, nil
	case s.until != nil:
		end, err := s.until.asEnd(now, first)
		if err != nil {
			return Rule{}, err
		}
		return rule.endingAt(end, now)
	case s.lasts.unit != 0:
		return rule.lasting(s.lasts, first, now)
	}
	return rule.Times(s.count, now)
}

func (s *slots) withLead(rule Rule, now time.Time) (Rule, error) {
	lead := s.lead
	switch {
	case lead.elapsed != 0 && !s.has(slotClock), s.later.elapsed != 0:
		return Rule{}, ErrNotUnderstood
	case lead.largest >= dayUnit && lead.largest != lead.unit:
		return Rule{}, say.Error("when.two_leads")
	case !rule.Repeats():
		return Once(lead.times(-1).after(rule.At.In(now.Location())), now)
	case !rule.FollowsClock() || lead.months != 0 || lead.elapsed%time.Minute != 0:
		return Rule{}, ErrNotUnderstood
	}
	rule.LeadMinutes = lead.days*24*60 + int(lead.elapsed/time.Minute)
	if rule.LeadMinutes > int(maxLead/time.Minute) {
		return Rule{}, say.Error("when.long_lead", int(maxLead/fullDay))
	}
	if rule.Check() != nil {
		return Rule{}, ErrNotUnderstood
	}
	return rule, nil
}

// asEnd returns the last moment that the words after "until" allow, for a repeat that first fires at first.
func (s *slots) asEnd(now, first time.Time) (time.Time, error) {
	if !s.hasClock() {
		day, err := s.on.findOne(dateOf(now), dateOf(first))
		return endOfDay(day, now.Location()), err
	}
	var out outcomes
	s.resolveByCalendar(now, &out)
	s.addOtherHalf(now, &out, Once)
	rules, err := out.result()
	if err != nil {
		return time.Time{}, err
	}
	if s.repeats() || len(rules) > 1 && s.hasDay() {
		return time.Time{}, ErrNotUnderstood
	}
	return rules[0].At, nil // "Until 5" is the next time that the clock shows 5.
}

// lasting ends a repeat after a length of time that begins with its first firing, so that ten days of two doses a day
// are twenty doses.
func (r Rule) lasting(length span, first, now time.Time) (Rule, error) {
	r, err := r.endingAt(length.after(first).Add(-time.Second), now)
	if err != nil {
		return Rule{}, err
	}
	last, _ := r.Last()
	if last.Equal(first) {
		return Rule{}, ErrNotUnderstood // In "every Sunday cook for 5 days", the days are not an end.
	}
	r.End = last.UTC()
	return r, nil
}

func (s *slots) withExceptions(rule Rule, now time.Time) (Rule, error) {
	for item := s.leftOut; item != nil; item = item.earlier {
		more, err := item.exceptions(dateOf(now), s.country)
		if err != nil {
			return Rule{}, err
		}
		rule.Except = append(more, rule.Except...)
	}
	if s.skipsHolidays {
		if s.country == "" {
			return Rule{}, say.Error("when.no_country")
		}
		rule.Except = append(rule.Except, exception{Holidays: s.country})
	}
	// In "every night at 1 except Friday", Friday's night is on Saturday's date.
	inSmallHours := func(c timeOfDay) bool { return c < 6*60 }
	if len(rule.Except) > 0 && s.clock.part >= evening && slices.ContainsFunc(rule.Calendar.Clocks, inSmallHours) {
		return Rule{}, ErrNotUnderstood
	}
	return rule, nil
}

// exceptions works out the days that are left out. A weekday, a month, a day of the month or a festival is left out
// each time that it comes, and any other date once.
func (l *leftOut) exceptions(today time.Time, country string) ([]exception, error) {
	on := l.first.on
	once := on.has(slotOffset|slotWeek|slotYear) || on.has(slotMonth) && (on.month == 0 || on.dates != 0 && !on.festival && !l.first.repeats())
	switch {
	case l.through != nil:
		return rangeOfDays(on, l.through.on, today)
	case once:
		return singleDays(on, today)
	case on.has(slotMonth) && !on.has(slotDate|slotWeekday) && on.month <= 12:
		return []exception{{Month: time.Month(on.month)}}, nil
	}
	if l.first.workdays {
		on.country = country
	}
	c, step, err := l.first.pickDays(on, today)
	if err == nil && step != 1 {
		err = ErrNotUnderstood
	}
	return []exception{{Days: c}}, err
}

func rangeOfDays(from, through days, today time.Time) ([]exception, error) {
	first, err := from.findOne(today, today)
	if err != nil {
		return nil, err
	}
	if !through.has(slotsOfDay &^ slotDate) { // "Dec 24 to 26"
		through.month, through.year = int(first.Month()), first.Year()
		through.claim(slotMonth | slotYear)
	}
	last, err := through.findOne(today, first)
	if err == nil && last.Before(first) {
		err = ErrNotUnderstood
	}
	return []exception{between(first, last)}, err
}

func singleDays(on days, today time.Time) (found []exception, _ error) {
	if on.has(slotWeek) && !on.has(slotsOfDay&^slotWeek) {
		monday := mondayOf(today).AddDate(0, 0, 7*on.weeks)
		return []exception{between(monday, monday.AddDate(0, 0, 6))}, nil
	}
	for _, one := range on.eachDay() {
		day, err := one.findOne(today, today)
		if err != nil {
			return nil, err
		}
		found = append(found, between(day, day))
	}
	return found, nil
}
