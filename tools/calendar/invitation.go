package calendar

import (
	"bufio"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/schedules/when"
)

const (
	maxInvitationMB = 1
	// maxInvited bounds the events of one file, and the dates that one of its series leaves out.
	maxInvited      = 20
	maxInvitedNotes = 8 << 10
)

// invited is an event of a file, as it waits on a button.
type invited struct {
	Draft
	// Zone is the one in which it repeats.
	Zone string `json:",omitempty"`
	// Except holds the starts that its series leaves out.
	Except []time.Time `json:",omitempty"`
	// Identity is the same in every version of the event. It is empty if the file gives none.
	Identity string `json:",omitempty"`
}

// draftFor returns the event as it is to be stored for someone in a zone.
func (i invited) draftFor(viewer *time.Location) Draft {
	zone, _ := when.Zone(i.Zone) // there may be none
	d := i.Draft
	d.Start, d.End = d.Start.In(cmp.Or(zone, viewer)), d.End.In(cmp.Or(zone, viewer))
	return d
}

// readInvitation returns the events of an .ics file. Their guests are left out, so that adding one invites nobody.
func readInvitation(data []byte, viewer *time.Location, lang say.Lang) ([]invited, error) {
	if len(data) > maxInvitationMB<<20 {
		return nil, say.Error("invitation.too_big", maxInvitationMB, maxInvited)
	}
	text := strings.TrimPrefix(plaintext.Decode(data, ""), "\uFEFF")
	object, err := decodeToShow(bufio.NewReader(nil), strings.TrimSpace(text)+"\n")
	if err != nil || len(object.Events()) == 0 {
		return nil, say.Error("invitation.unreadable")
	}
	entries, err := invitedEntries(object)
	if err != nil {
		return nil, err
	}
	method := strings.ToUpper(textOf(object.Component, ical.PropMethod))
	var events []invited
	for _, e := range entries {
		if e.Title = orUntitled(e.Title, lang); !e.Cancelled {
			events = append(events, e.invitations(entries, viewer)...)
		}
	}
	switch {
	case method == "CANCEL" || len(events) == 0:
		return nil, say.Error("invitation.cancelled", orUntitled(entries[0].Title, lang))
	case method == "REPLY" || method == "COUNTER":
		return nil, say.Error("invitation.reply", events[0].Title)
	case len(events) > maxInvited || slices.ContainsFunc(events, func(i invited) bool { return len(i.Except) > maxInvited }):
		return nil, say.Error("invitation.too_big", maxInvitationMB, maxInvited)
	case slices.ContainsFunc(events, func(i invited) bool { return i.Check() != nil }):
		return nil, say.Error("invitation.unreadable")
	}
	return events, nil
}

// invitedEntries reads a file's events with their notes in full, since those hold the link to a call.
func invitedEntries(object *ical.Calendar) (entries []entry, err error) {
	if len(object.Events()) > 2*maxInvited {
		return nil, say.Error("invitation.too_big", maxInvitationMB, maxInvited)
	}
	z := newZones()
	z.learn(object)
	z.usual, _ = z.named(textOf(object.Component, "X-WR-TIMEZONE")) // it need not have one
	for _, event := range object.Events() {
		e, err := z.readEntry(event.Component)
		if err != nil {
			return nil, say.Error("invitation.unreadable")
		} else if len(e.Extra) > maxInvited {
			return nil, say.Error("invitation.too_big", maxInvitationMB, maxInvited)
		}
		e.Notes = plaintext.Head(textOf(event.Component, ical.PropDescription), maxInvitedNotes)
		entries = append(entries, e)
	}
	return withoutOldRevisions(entries), nil
}

// invitations returns an entry as events that any calendar can hold. A changed or added occurrence becomes an event
// of its own.
func (e entry) invitations(all []entry, viewer *time.Location) (events []invited) {
	for _, start := range append([]writtenTime{e.Start}, e.Extra...) {
		one := e.occurrence("", start, start, viewer)
		events = append(events, invited{Draft: Draft{Title: e.Title, Place: e.Place, Notes: e.Notes, Start: one.Start, End: one.End, AllDay: one.AllDay}})
	}
	if e.UID != "" {
		events[0].Identity = e.UID + " " + e.Replaces.Wall.Format(wallLayout)
	}
	if e.Rule == "" || e.isChange() {
		return events
	}
	series := &events[0]
	series.Rule, series.Zone = e.Rule, e.Start.Zone
	skipped := slices.Clone(e.Except)
	for _, other := range all {
		if other.UID == e.UID && other.isChange() {
			skipped = append(skipped, other.Replaces)
		}
	}
	for _, slot := range skipped {
		if slot.Date { // It stands for that day's occurrence.
			slot = writtenTime{Wall: slot.Wall.Add(e.Start.Wall.Sub(e.Start.Wall.Truncate(day))), Date: e.Start.Date}
		}
		slot.zoneRef = cmp.Or(slot.zoneRef, e.Start.zoneRef)
		series.Except = append(series.Except, slot.at(viewer))
	}
	return events
}
