package calendar

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"brolly/schedules/when"
)

const (
	// graphFields leaves out of a list what brolly does not read.
	graphFields = "id,subject,location,bodyPreview,start,end,isAllDay,isCancelled,showAs,seriesMasterId,responseStatus"
	graphLayout = "2006-01-02T15:04:05"
)

// graphCalendar is one calendar in Microsoft Graph, version 1.0.
type graphCalendar struct{ restCalendar[graphEvent] }

func newGraphCalendar(api *restAPI, l listed) source {
	path := "/me/calendar"
	if l.path != "" {
		path = "/me/calendars/" + url.PathEscape(l.path)
	}
	return graphCalendar{restCalendar[graphEvent]{api, path, l.readOnly}}
}

type graphEvent struct {
	graphContent
	ID           string                    `json:"id,omitempty"`
	ETag         string                    `json:"@odata.etag,omitempty"`
	Preview      string                    `json:"bodyPreview,omitempty"`
	Cancelled    bool                      `json:"isCancelled,omitempty"`
	Series       string                    `json:"seriesMasterId,omitempty"`
	Answer       struct{ Response string } `json:"responseStatus,omitzero"`
	OriginalZone string                    `json:"originalStartTimeZone,omitempty"`
}

// graphContent is the part of an event that brolly writes. It has no guests, since each would be sent an invitation.
type graphContent struct {
	Subject  string `json:"subject,omitempty"`
	Location struct {
		Name string `json:"displayName"`
	} `json:"location,omitzero"`
	Body struct {
		Type    string `json:"contentType"`
		Content string `json:"content"`
	} `json:"body,omitzero"`
	Start       graphTime        `json:"start"`
	End         graphTime        `json:"end"`
	AllDay      bool             `json:"isAllDay"`
	ShowAs      string           `json:"showAs,omitempty"`
	Sensitivity string           `json:"sensitivity,omitempty"`
	Categories  []string         `json:"categories,omitempty"`
	Reminds     *bool            `json:"isReminderOn,omitempty"`
	Reminder    *int             `json:"reminderMinutesBeforeStart,omitempty"`
	Recurrence  *graphRecurrence `json:"recurrence,omitempty"`
	// Transaction makes a repeated request add nothing.
	Transaction string `json:"transactionId,omitempty"`
}

type graphTime struct {
	Wall string `json:"dateTime"`
	Zone string `json:"timeZone"`
}

// setTimes writes an event's times in a zone that Graph has named, or else in their own.
func (g *graphContent) setTimes(start, end time.Time, allDay bool, zone string) {
	write := func(t time.Time) graphTime {
		if allDay {
			return graphTime{t.Format(time.DateOnly) + "T00:00:00", zoneName(t)}
		}
		named := graphTime{Zone: zone}
		if known, err := when.Zone(standardZone(zone)); err == nil {
			t = t.In(known)
		} else {
			t, named.Zone = inNamedZone(t), zoneName(t)
		}
		if !when.Instant(when.Wall(t), t.Location()).Equal(t) { // A clock change repeats this hour.
			t, named.Zone = t.UTC(), "UTC"
		}
		named.Wall = t.Format(graphLayout)
		return named
	}
	g.Start, g.End, g.AllDay = write(start), write(end), allDay
}

// times returns an event's times. Graph gives them in UTC unless it is asked otherwise, and an all-day event's as the
// midnights of its dates.
func (g graphContent) times() (start, end time.Time, err error) {
	start, startErr := time.Parse(graphLayout, g.Start.Wall)
	end, endErr := time.Parse(graphLayout, g.End.Wall)
	if g.AllDay {
		start, end = start.Round(day), end.Round(day)
	}
	return start, end, cmp.Or(startErr, endErr)
}

func (g graphEvent) etag() string { return g.ETag }

func (g graphEvent) entry() (entry, error) {
	start, end, err := g.times()
	return entry{
		UID: g.ID, Path: g.ID, Series: g.Series,
		Title: g.Subject, Place: g.Location.Name, Notes: g.Preview,
		Cancelled: g.Cancelled || g.Answer.Response == "declined",
		Free:      g.ShowAs == "free" || g.ShowAs == "workingElsewhere",
	}.during(start, end, g.AllDay), err
}

func listGraphCalendars(ctx context.Context, api *restAPI) (found []listed, err error) {
	type row struct {
		ID, Name                   string
		CanEdit, IsDefaultCalendar bool
	}
	rows, err := listAll[row](ctx, api, "/me/calendars?$top=100")
	for _, r := range rows {
		one := listed{name: r.Name, path: r.ID, readOnly: !r.CanEdit}
		if r.IsDefaultCalendar {
			one.path = ""
		}
		found = append(found, one)
	}
	return found, err
}

func (c graphCalendar) read(ctx context.Context, from, to time.Time) (contents, error) {
	first, last := rangeEnds(from, to)
	query := url.Values{"startDateTime": {first}, "endDateTime": {last}, "$top": {"1000"}, "$select": {graphFields}}
	events, err := listAll[graphEvent](ctx, c.api, c.path+"/calendarView?"+query.Encode())
	return contentsOf(events...), err
}

func (c graphCalendar) add(ctx context.Context, d Draft) (id string, err error) {
	event := graphContent{Subject: d.Title, Transaction: rand.Text()}
	event.Location.Name, event.Body.Type, event.Body.Content = d.Place, "text", d.Notes
	event.setTimes(d.Start, d.End, d.AllDay, "")
	if event.Recurrence, err = newGraphRecurrence(d); err != nil {
		return "", err
	}
	var stored graphEvent
	err = c.api.do(ctx, restCall{method: http.MethodPost, path: c.path + "/events", body: event, answer: &stored})
	return stored.ID, err
}

func (c graphCalendar) move(ctx context.Context, e Event, to Draft) error {
	return c.setTimes(ctx, e, to, func(now graphEvent) (patch graphEvent) {
		patch.setTimes(to.Start, to.End, to.AllDay, now.OriginalZone)
		return patch
	})
}

// delete keeps a copy of the event, because Graph cannot bring one back.
func (c graphCalendar) delete(ctx context.Context, e Event, series bool) (Remains, error) {
	doomed, err := c.current(ctx, e)
	if err == nil && series {
		doomed = graphEvent{}
		err = c.api.do(ctx, restCall{method: http.MethodGet, path: c.eventPath(e.series), answer: &doomed})
	}
	if err != nil {
		return Remains{}, err
	}
	kept := doomed.graphContent
	start, end, err := kept.times()
	if err != nil {
		return Remains{}, err
	}
	zone := e.Start.Location()
	if kept.AllDay {
		start, end = when.Instant(start, zone), when.Instant(end, zone)
	}
	kept.setTimes(start.In(zone), end.In(zone), kept.AllDay, doomed.OriginalZone)
	kept.Transaction = rand.Text()
	data, _ := json.Marshal(kept) // it is plain data
	return Remains{Copy: data}, c.removeIf(ctx, doomed.ID, doomed.ETag)
}

func (c graphCalendar) restore(ctx context.Context, r Remains) error {
	return c.api.do(ctx, restCall{method: http.MethodPost, path: c.path + "/events", body: r.Copy})
}
