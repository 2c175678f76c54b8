package calendar

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"brolly/internal/plaintext"
	"brolly/schedules/when"
)

var unescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\N`, "\n", `\,`, ",", `\;`, ";")

// textOf returns a text property. The library's own method would cut the text at a comma that is not escaped.
func textOf(c *ical.Component, name string) string {
	if prop := c.Props.Get(name); prop != nil {
		return strings.TrimSpace(strings.ToValidUTF8(unescaper.Replace(prop.Value), "\uFFFD"))
	}
	return ""
}

func (z *zones) readEntry(c *ical.Component) (e entry, err error) {
	e = entry{
		UID:       textOf(c, ical.PropUID),
		Title:     plaintext.Line(textOf(c, ical.PropSummary), maxLineChars),
		Place:     plaintext.Line(textOf(c, ical.PropLocation), maxLineChars),
		Notes:     plaintext.Line(textOf(c, ical.PropDescription), maxNoteChars),
		Rule:      cleanRule(textOf(c, ical.PropRecurrenceRule)),
		Cancelled: strings.EqualFold(textOf(c, ical.PropStatus), "CANCELLED"),
		Free:      strings.EqualFold(textOf(c, ical.PropTransparency), "TRANSPARENT"),
		revision:  revisionOf(c),
	}
	var errs [5]error
	if replaces := filled(c, ical.PropRecurrenceID); replaces != nil {
		e.Replaces, errs[0] = z.readTime(replaces)
		e.Onward = strings.EqualFold(replaces.Params.Get(ical.ParamRange), "THISANDFUTURE")
	}
	e.Start, errs[1] = z.readEventTime(cmp.Or(filled(c, ical.PropDateTimeStart), filled(c, ical.PropRecurrenceID)))
	e.Except, errs[2] = z.readTimes(c.Props[ical.PropExceptionDates])
	e.Extra, errs[3] = z.readTimes(c.Props[ical.PropRecurrenceDates])
	errs[4] = z.readLength(c, &e)
	return e, errors.Join(errs[:]...)
}

// filled returns a property, unless it is missing or empty.
func filled(c *ical.Component, name string) *ical.Prop {
	if textOf(c, name) == "" {
		return nil
	}
	return c.Props.Get(name)
}

// cleanRule drops what does not change an RRULE's meaning but would make the library refuse it.
func cleanRule(rule string) string {
	parts := strings.Split(strings.ToUpper(strings.ReplaceAll(rule, " ", "")), ";")
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool {
		return part == "" || strings.HasSuffix(part, "=") || strings.HasPrefix(part, "X-") ||
			strings.HasPrefix(part, "COUNT=-") || part == "RSCALE=GREGORIAN"
	}), ";")
}

// readLength sets how long an entry lasts. One that ends before it starts lasts from the earlier time to the later.
func (z *zones) readLength(c *ical.Component, e *entry) (err error) {
	if end := filled(c, ical.PropDateTimeEnd); end != nil {
		var last writtenTime
		last, err = z.readEventTime(end)
		last.zoneRef = cmp.Or(last.zoneRef, e.Start.zoneRef)
		e.Length = last.at(time.UTC).Sub(e.Start.at(time.UTC))
		if last.Date && !e.Start.Date {
			e.Length = max(e.Length, 0) // It ends on the day that it starts.
		}
	} else if length := filled(c, ical.PropDuration); length != nil {
		// Its days are days on the clock, however long those are.
		e.Length, err = length.Duration()
		if e.Length > 0 && strings.ContainsAny(length.Value, "DW") {
			e.Days, e.Length = int(e.Length/day), e.Length%day
		}
	}
	if e.Start.Date {
		e.Length = e.Length.Truncate(day)
	}
	if e.Length < 0 {
		e.Start.Wall, e.Length = when.Wall(e.Start.at(e.Start.location(time.UTC)).Add(e.Length)), e.Length.Abs()
	}
	if e.Start.Date {
		e.Days, e.Length = max(e.Days+int(e.Length/day), 1), 0
	}
	return err
}

func (z *zones) readTimes(props []ical.Prop) (all []writtenTime, err error) {
	for _, prop := range props {
		for value := range strings.SplitSeq(prop.Value, ",") {
			if strings.TrimSpace(value) == "" {
				continue
			}
			s, err := z.readPeriod(value, prop.Params)
			if err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	return all, nil
}

// readPeriod reads a time, which may be followed by a slash and an end or a duration.
func (z *zones) readPeriod(value string, params ical.Params) (writtenTime, error) {
	start, end, isPeriod := strings.Cut(value, "/")
	s, err := z.readTime(&ical.Prop{Params: params, Value: start})
	if err != nil || !isPeriod {
		return s, err
	}
	if last, notTime := z.readTime(&ical.Prop{Params: params, Value: end}); notTime == nil {
		s.Length = last.at(time.UTC).Sub(s.at(time.UTC))
	} else {
		s.Length, err = (&ical.Prop{Name: ical.PropDuration, Value: end}).Duration()
	}
	s.Length = max(s.Length, 0)
	return s, err
}

// readEventTime reads a start or an end, which is in the file's usual zone if it names none.
func (z *zones) readEventTime(prop *ical.Prop) (writtenTime, error) {
	s, err := z.readTime(prop)
	if !s.Date {
		s.zoneRef = cmp.Or(s.zoneRef, z.usual)
	}
	return s, err
}

func (z *zones) readTime(prop *ical.Prop) (s writtenTime, err error) {
	if prop == nil {
		return s, errors.New("no time")
	}
	value, utc := strings.CutSuffix(strings.ToUpper(strings.TrimSpace(prop.Value)), "Z")
	s.Date = len(value) == len(dateLayout)
	if s.Date {
		s.Wall, err = time.Parse(dateLayout, value)
		return s, err
	}
	if id := prop.Params.Get(ical.ParamTimezoneID); utc {
		s.Zone = "UTC"
	} else if id != "" {
		if s.zoneRef, err = z.named(id); err != nil {
			return s, err
		}
	}
	s.Wall, err = time.Parse(wallLayout, value)
	return s, err
}
