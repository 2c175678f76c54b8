package calendar

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"time"
)

// googleFields leaves out of a list what brolly does not read.
const googleFields = "nextPageToken,items(id,status,summary,location,description,start,end,transparency,eventType," +
	"recurringEventId,attendees(self,responseStatus))"

// googleCalendar is one calendar in Google's Calendar API, version 3.
type googleCalendar struct{ restCalendar[googleEvent] }

func newGoogleCalendar(api *restAPI, l listed) source {
	return googleCalendar{restCalendar[googleEvent]{api, "/calendars/" + url.PathEscape(cmp.Or(l.path, "primary")), l.readOnly}}
}

type googleEvent struct {
	ID           string     `json:"id,omitempty"`
	ETag         string     `json:"etag,omitempty"`
	Status       string     `json:"status,omitempty"`
	Summary      string     `json:"summary,omitempty"`
	Location     string     `json:"location,omitempty"`
	Description  string     `json:"description,omitempty"`
	Start        googleTime `json:"start,omitzero"`
	End          googleTime `json:"end,omitzero"`
	Transparency string     `json:"transparency,omitempty"`
	Type         string     `json:"eventType,omitempty"`
	Recurrence   []string   `json:"recurrence,omitempty"`
	Series       string     `json:"recurringEventId,omitempty"`
	Attendees    []struct {
		Self           bool
		ResponseStatus string
	} `json:"attendees,omitempty"`
}

// googleTime has a date or a time. The other is sent as null, since a patch keeps whatever it does not name.
type googleTime struct {
	Date *string `json:"date"`
	Time *string `json:"dateTime"`
	Zone string  `json:"timeZone,omitempty"`
}

func newGoogleTime(t time.Time, allDay bool, zone string) googleTime {
	if allDay {
		return googleTime{Date: new(t.Format(time.DateOnly))}
	}
	return googleTime{Time: new(t.Format(time.RFC3339)), Zone: cmp.Or(zone, zoneName(t))}
}

func (t googleTime) read() (time.Time, error) {
	switch {
	case t.Date != nil:
		return time.Parse(time.DateOnly, *t.Date)
	case t.Time != nil:
		return time.Parse(time.RFC3339, *t.Time)
	}
	return time.Time{}, errors.New("no time")
}

func (g googleEvent) etag() string { return g.ETag }

func (g googleEvent) entry() (entry, error) {
	e := entry{
		UID: g.ID, Path: g.ID, Series: g.Series,
		Title: g.Summary, Place: g.Location, Notes: g.Description,
		// Where somebody works on a day is no appointment.
		Cancelled: g.Status == "cancelled" || g.Type == "workingLocation",
		Free:      g.Transparency == "transparent",
	}
	for _, guest := range g.Attendees {
		e.Cancelled = e.Cancelled || guest.Self && guest.ResponseStatus == "declined"
	}
	if e.Cancelled {
		return e, nil // It need not have times.
	}
	start, startErr := g.Start.read()
	end, endErr := g.End.read()
	return e.during(start, end, g.Start.Date != nil), cmp.Or(startErr, endErr)
}

func listGoogleCalendars(ctx context.Context, api *restAPI) (found []listed, err error) {
	type row struct {
		ID, Summary, SummaryOverride, AccessRole string
		Primary                                  bool
	}
	rows, err := listAll[row](ctx, api, "/users/me/calendarList?maxResults=250&minAccessRole=reader")
	for _, r := range rows {
		one := listed{name: cmp.Or(r.SummaryOverride, r.Summary), path: r.ID, readOnly: r.AccessRole == "reader"}
		if r.Primary {
			one.path = ""
		}
		found = append(found, one)
	}
	return found, err
}

func (c googleCalendar) read(ctx context.Context, from, to time.Time) (contents, error) {
	first, last := rangeEnds(from, to)
	query := url.Values{"timeMin": {first}, "timeMax": {last}, "singleEvents": {"true"}, "maxResults": {"2500"}, "fields": {googleFields}}
	events, err := listAll[googleEvent](ctx, c.api, c.path+"/events?"+query.Encode())
	return contentsOf(events...), err
}

func (c googleCalendar) add(ctx context.Context, d Draft) (string, error) {
	event := googleEvent{
		ID:      hex.EncodeToString([]byte(rand.Text())), // An id may have only digits and the letters a to v.
		Summary: d.Title, Location: d.Place, Description: d.Notes,
		Start: newGoogleTime(d.Start, d.AllDay, ""), End: newGoogleTime(d.End, d.AllDay, ""),
	}
	if d.Rule != "" {
		event.Recurrence = []string{"RRULE:" + d.writtenRule()}
	}
	err := c.api.do(ctx, restCall{method: http.MethodPost, path: c.path + "/events", body: event})
	if hasStatus(err, http.StatusConflict) {
		err = nil // An earlier try stored it, and lost its answer.
	}
	return event.ID, err
}

func (c googleCalendar) move(ctx context.Context, e Event, to Draft) error {
	return c.setTimes(ctx, e, to, func(now googleEvent) googleEvent {
		return googleEvent{Start: newGoogleTime(to.Start, to.AllDay, now.Start.Zone), End: newGoogleTime(to.End, to.AllDay, now.End.Zone)}
	})
}

func (c googleCalendar) delete(ctx context.Context, e Event, series bool) (Remains, error) {
	now, err := c.current(ctx, e)
	if err != nil {
		return Remains{}, err
	} else if series {
		return Remains{Path: e.series}, c.remove(ctx, e.series)
	}
	return Remains{Path: e.path}, c.removeIf(ctx, e.path, now.ETag)
}

// restore relies on Google's keeping a deleted event for a while, as a cancelled one.
func (c googleCalendar) restore(ctx context.Context, r Remains) error {
	return c.api.do(ctx, restCall{method: http.MethodPatch, path: c.eventPath(r.Path), body: googleEvent{Status: "confirmed"}})
}
