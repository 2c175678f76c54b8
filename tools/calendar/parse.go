package calendar

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"brolly/internal/say"
	"brolly/schedules/when"
)

const (
	maxEventBytes = 256 << 10
	maxLineChars  = 200
	maxNoteChars  = 300
	dateLayout    = "20060102"
	wallLayout    = "20060102T150405"
)

// writtenTime is a time as a calendar writes it.
type writtenTime struct {
	// Wall is the clock's reading, labelled as UTC.
	Wall time.Time `json:"wall"`
	zoneRef
	Date bool `json:"date,omitempty"`
	// Length is set for an added occurrence that has a length of its own.
	Length time.Duration `json:"length,omitempty"`
}

func (s writtenTime) location(viewer *time.Location) *time.Location {
	if s.Zone == "" {
		return viewer
	} else if s.defined != nil {
		return s.defined
	}
	zone, _ := when.Zone(s.Zone) // it was found when it was read
	return cmp.Or(zone, viewer)
}

// at returns the moment in the viewer's zone. A time that a clock change skips is read with the offset before the
// change, as RFC 5545 says and phones do.
func (s writtenTime) at(viewer *time.Location) time.Time {
	zone := s.location(viewer)
	moment := when.Instant(s.Wall, zone)
	if !when.Wall(moment).Equal(s.Wall) && !s.Date {
		_, offset := moment.Add(-time.Second).Zone()
		moment = s.Wall.Add(-time.Duration(offset) * time.Second)
	}
	return moment.In(viewer)
}

// entry is one VEVENT: an event, a series, or a changed occurrence of one.
type entry struct {
	UID   string      `json:"uid"`
	Title string      `json:"title,omitempty"`
	Place string      `json:"place,omitempty"`
	Notes string      `json:"notes,omitempty"`
	Start writtenTime `json:"start"`
	// Its end is Days calendar days after its start, plus Length.
	Days   int           `json:"days,omitempty"`
	Length time.Duration `json:"length,omitempty"`
	Rule   string        `json:"rule,omitempty"`
	Extra  []writtenTime `json:"extra,omitempty"`
	Except []writtenTime `json:"except,omitempty"`
	// Replaces is the occurrence that this entry changes. If Onward is true, it changes the later ones too.
	Replaces  writtenTime `json:"replaces,omitzero"`
	Onward    bool        `json:"onward,omitempty"`
	Cancelled bool        `json:"cancelled,omitempty"`
	Free      bool        `json:"free,omitempty"`
	// Path is its object on a CalDAV server, or its id at Google or Microsoft.
	Path string `json:"path,omitempty"`
	// Series is the id of the series of which Google or Microsoft has listed it as an occurrence.
	Series string `json:"series,omitempty"`

	revision revision
}

// contents is a calendar as it was at one time.
type contents struct {
	Entries []entry `json:"entries"`
	// Skipped counts the events that could not be read.
	Skipped int `json:"skipped,omitempty"`
	// Zones holds the zones that only the calendar defines, in the format of the zone database.
	Zones map[string][]byte `json:"zones,omitempty"`
}

// parseFeed reads one component at a time, so that a malformed one spoils no other. It leaves out the events that
// one of owners has declined.
func parseFeed(data []byte, owners ...string) (c contents, err error) {
	if !bytes.Contains(bytes.ToUpper(data[:min(len(data), 1000)]), []byte("BEGIN:VCALENDAR")) {
		return c, say.Error("calendar.not_ics")
	}
	var events [][]byte
	var open string
	z := newZones()
	reader := bufio.NewReader(nil)
	from := 0
	at := 0
	whole := false
	for line := range bytes.Lines(data) {
		at += len(line)
		if len(line) > 40 || line[0] == ' ' || line[0] == '\t' {
			continue
		}
		switch word := strings.ToUpper(string(bytes.TrimSpace(line))); word {
		case "BEGIN:VEVENT", "BEGIN:VTIMEZONE", "END:VCALENDAR":
			whole = word == "END:VCALENDAR"
			if open == "BEGIN:VEVENT" {
				c.Skipped++
			}
			open, from = word, at-len(line)
		case "END:VEVENT":
			events, open = append(events, data[from:at]), ""
		case "END:VTIMEZONE":
			if zone, err := decodeComponent(reader, data[from:at]); err == nil {
				z.define(zone)
			}
			open = ""
		}
	}
	if !whole {
		return c, say.Error("calendar.cut")
	}
	z.usual, _ = z.named(feedProperty(data, "X-WR-TIMEZONE")) // it need not have one
	owners = append(owners, feedProperty(data, "X-WR-CALNAME"))
	for _, text := range events {
		if event, err := decodeComponent(reader, text); err != nil {
			c.Skipped++
		} else {
			c.add(event, z, "", owners)
		}
	}
	c.Entries, c.Zones = withoutDeletedChanges(withoutOldRevisions(c.Entries)), z.compiled
	return c, nil
}

// feedProperty returns the value of a short property of the whole calendar, or "".
func feedProperty(data []byte, name string) string {
	_, rest, _ := bytes.Cut(data, []byte("\n"+name))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	_, value, _ := bytes.Cut(line, []byte(":"))
	return string(bytes.TrimSpace(value))
}

func decodeComponent(reader *bufio.Reader, text []byte) (*ical.Component, error) {
	if len(text) > maxEventBytes {
		return nil, errors.New("too large")
	}
	object, err := decodeToShow(reader, "BEGIN:VCALENDAR\n"+string(text)+"\nEND:VCALENDAR\n")
	if err != nil || len(object.Children) == 0 {
		return nil, cmp.Or(err, errors.New("no component"))
	}
	return object.Children[0], nil
}

// decode reads a VCALENDAR. It reuses reader, to save allocating a buffer for each one.
func decode(reader *bufio.Reader, text string) (*ical.Calendar, error) {
	if object, err := decodeAsWritten(reader, text); err == nil {
		return object, nil
	}
	return decodeAsWritten(reader, repairApplePlaces(text))
}

func decodeAsWritten(reader *bufio.Reader, text string) (object *ical.Calendar, err error) {
	defer recoverAsError(&err)
	reader.Reset(strings.NewReader(text))
	if object, err = ical.NewDecoder(reader).Decode(); err != nil {
		return nil, err
	}
	for _, child := range object.Children {
		rejoinZones(child)
	}
	return object, nil
}

// recoverAsError turns a panic into an error. The libraries panic on some malformed lines.
func recoverAsError(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("malformed: %v", p)
	}
}

func (c *contents) add(event *ical.Component, z *zones, path string, owners []string) {
	e, err := z.readEntry(event)
	e.Path, e.Cancelled = path, e.Cancelled || isDeclined(event, owners)
	if err != nil {
		c.Skipped++
	} else {
		c.Entries = append(c.Entries, e)
	}
}
