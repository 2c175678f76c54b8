package calendar

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/schedules/when"
)

// restEvent is one occurrence as an API lists it. Both APIs work out a series' occurrences themselves.
type restEvent interface {
	entry() (entry, error)
	etag() string
}

// restCalendar is what a calendar at Google and one at Microsoft have in common.
type restCalendar[E restEvent] struct {
	api *restAPI
	// path is the calendar's own, below the API's base.
	path   string
	locked bool
}

func (c restCalendar[E]) readOnly() bool { return c.locked }

func (c restCalendar[E]) open(ctx context.Context) error {
	_, err := c.api.token(ctx, "")
	return err
}

func (c restCalendar[E]) eventPath(id string) string { return c.path + "/events/" + url.PathEscape(id) }

// current fetches an event, provided that nobody else has changed it since it was read.
func (c restCalendar[E]) current(ctx context.Context, e Event) (now E, err error) {
	err = c.api.do(ctx, restCall{method: http.MethodGet, path: c.eventPath(e.path), answer: &now})
	if isGone(err) || err == nil && !contentsOf(now).stillHas(e) {
		err = say.Error("event.changed")
	}
	return now, err
}

// setTimes moves an event by the patch that is made from its present state.
func (c restCalendar[E]) setTimes(ctx context.Context, e Event, to Draft, patch func(now E) E) error {
	now, err := c.current(ctx, e)
	if err != nil {
		return err
	}
	err = c.api.do(ctx, restCall{method: http.MethodPatch, path: c.eventPath(e.path), tag: now.etag(), body: patch(now)})
	if hasStatus(err, http.StatusPreconditionFailed) {
		// An earlier try may have made the change, and lost its answer.
		_, err = c.current(ctx, e.movedTo(to))
	}
	return err
}

func (c restCalendar[E]) remove(ctx context.Context, id string) error {
	return c.removeIf(ctx, id, "")
}

// removeIf counts an event that is gone as deleted, since an earlier try may have lost its answer.
func (c restCalendar[E]) removeIf(ctx context.Context, id, tag string) error {
	if err := c.api.do(ctx, restCall{method: http.MethodDelete, path: c.eventPath(id), tag: tag}); !isGone(err) {
		return err
	}
	return nil
}

func contentsOf[E restEvent](events ...E) (found contents) {
	for _, event := range events {
		e, err := event.entry()
		if err != nil {
			found.Skipped++
		} else if !e.Cancelled {
			e.Title, e.Place, e.Notes = plaintext.Line(e.Title, maxLineChars), plaintext.Line(e.Place, maxLineChars), plaintext.Line(e.Notes, maxNoteChars)
			found.Entries = append(found.Entries, e)
		}
	}
	return found
}

// during returns the entry with its times. Those of an all-day event are midnights in UTC.
func (e entry) during(start, end time.Time, allDay bool) entry {
	e.Start = writtenTime{Wall: when.Wall(start.UTC()), Date: allDay}
	if allDay {
		e.Days = max(int(end.Sub(start)/day), 1)
	} else {
		e.Start.Zone, e.Length = "UTC", max(end.Sub(start), 0)
	}
	return e
}

// rangeEnds writes the ends of a range for a query. It is widened, because a server reads dates in a zone of its own.
func rangeEnds(from, to time.Time) (first, last string) {
	return from.Add(-2 * day).UTC().Format(time.RFC3339), to.Add(2 * day).UTC().Format(time.RFC3339)
}

// zoneName returns the IANA name of a time's zone. A zone without one, such as a bare offset, is given as UTC.
func zoneName(t time.Time) string { return cmp.Or(standardZone(t.Location().String()), "UTC") }

// inNamedZone returns a time in the zone that zoneName gives.
func inNamedZone(t time.Time) time.Time {
	if zoneName(t) == "UTC" {
		return t.UTC()
	}
	return t
}
