package calendar

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/schedules/when"
)

// Draft is an event to add. An all-day one ends at the midnight after its last day.
type Draft struct {
	Title, Place, Notes string
	Start, End          time.Time
	AllDay              bool
	// Rule is an RRULE, for one that repeats.
	Rule string
}

// Check returns an error if the draft's repeat rule cannot be used.
func (d Draft) Check() error {
	series := d.series()
	_, _, err := series.starts(series.Start.Wall, series.Start.Wall.Add(day), time.UTC)
	if err != nil || strings.ContainsAny(d.Rule, "\r\n") {
		return say.Error("event.bad_rule")
	}
	return nil
}

func (d Draft) series() entry {
	return entry{Start: writtenTime{Wall: when.Wall(d.Start), Date: d.AllDay}, Rule: d.Rule}
}

var untilPart = lazy.Compile(`UNTIL=[^;]*`)

// writtenRule returns the rule with UNTIL in the form that RFC 5545 demands: a date for all-day events, and
// otherwise a time in UTC.
func (d Draft) writtenRule() string {
	series := d.series()
	_, until, _ := series.rule(series.Start.Wall, d.Start.Location()) // Check has passed it
	written := until.Format(dateLayout)
	if !d.AllDay {
		written = when.Instant(until, d.Start.Location()).UTC().Format(wallLayout) + "Z"
	}
	return untilPart.ReplaceAllString(d.Rule, "UNTIL="+written)
}

func timeProp(name string, t time.Time, allDay bool) *ical.Prop {
	prop := ical.NewProp(name)
	if allDay {
		prop.SetDate(t)
	} else {
		prop.SetDateTime(t)
	}
	return prop
}

func (d Draft) object(uid string) *ical.Calendar {
	event, object := ical.NewEvent(), ical.NewCalendar()
	object.Props.SetText(ical.PropVersion, "2.0")
	object.Props.SetText(ical.PropProductID, "-//brolly//EN")
	for name, text := range map[string]string{
		ical.PropUID:         uid,
		ical.PropSummary:     d.Title,
		ical.PropLocation:    d.Place,
		ical.PropDescription: d.Notes,
	} {
		if text != "" {
			event.Props.SetText(name, strings.ReplaceAll(text, "\r", ""))
		}
	}
	if d.Rule != "" {
		event.Props.Set(&ical.Prop{Name: ical.PropRecurrenceRule, Value: d.writtenRule()})
	}
	switch {
	case d.AllDay:
	case d.Rule == "" || d.Start.Location().String() == "UTC":
		d.Start, d.End = d.Start.UTC(), d.End.UTC()
	default: // A repeating event is written in its zone, so that it keeps its clock time all year.
		object.Children = append(object.Children, zoneDefinition(d.Start))
	}
	event.Props.SetDateTime(ical.PropDateTimeStamp, time.Now().UTC())
	event.Props.Set(timeProp(ical.PropDateTimeStart, d.Start, d.AllDay))
	event.Props.Set(timeProp(ical.PropDateTimeEnd, d.End, d.AllDay))
	object.Children = append(object.Children, event.Component)
	return object
}

// zoneDefinition lists the clock changes of a time's zone for the next twenty years, for programs that do not know
// the zone's name.
func zoneDefinition(from time.Time) *ical.Component {
	zone := ical.NewComponent(ical.CompTimezone)
	zone.Props.SetText(ical.PropTimezoneID, from.Location().String())
	// This goes day by day, because the end that ZoneBounds returns is not always later than the time that it was
	// given.
	for today := from.Add(-day); today.Year() < from.Year()+20; today = today.Add(day) {
		at := today
		if len(zone.Children) > 0 && today.Format("-0700") == today.Add(-day).Format("-0700") {
			continue
		} else if len(zone.Children) > 0 {
			at, _ = today.ZoneBounds()
		}
		part := ical.NewComponent(ical.CompTimezoneStandard)
		before := at.Add(-time.Second)
		if at.IsDST() {
			part.Name = ical.CompTimezoneDaylight
		}
		for name, value := range map[string]string{
			ical.PropDateTimeStart:      when.Wall(before).Add(time.Second).Format(wallLayout),
			ical.PropTimezoneOffsetFrom: before.Format("-0700"),
			ical.PropTimezoneOffsetTo:   at.Format("-0700"),
		} {
			part.Props.Set(&ical.Prop{Name: name, Value: value})
		}
		zone.Children = append(zone.Children, part)
	}
	return zone
}

// File returns the draft as an .ics file.
func (d Draft) File() ([]byte, error) {
	text, err := encode(d.object(rand.Text()))
	return []byte(text), err
}
