package calendar

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"brolly/internal/say"
)

// source is where a calendar's events are kept: a feed, a CalDAV server, Google or Microsoft. It is given one call at
// a time.
type source interface {
	// read returns at least the events in a range.
	read(ctx context.Context, from, to time.Time) (contents, error)
}

// editor is a source that can be changed. A path names an event to it.
type editor interface {
	source
	// open makes ready for a change.
	open(ctx context.Context) error
	// readOnly is true once the server has said that it allows no change. It may be called at any time.
	readOnly() bool
	add(ctx context.Context, d Draft) (path string, err error)
	remove(ctx context.Context, path string) error
	// move and delete leave an event alone if someone else has changed it since it was read.
	move(ctx context.Context, e Event, to Draft) error
	delete(ctx context.Context, e Event, series bool) (Remains, error)
	restore(ctx context.Context, r Remains) error
}

// Remains is what it takes to bring back a deleted event.
type Remains struct {
	Path string `json:"path"`
	// Object is a CalDAV object as it was. Slot is set if only one of its occurrences was deleted.
	Object string      `json:"object,omitempty"`
	Slot   writtenTime `json:"slot,omitzero"`
	// Copy is an event to make anew, where a deletion cannot be taken back.
	Copy json.RawMessage `json:"copy,omitempty"`
}

func (r Remains) isCopy() bool { return r.Copy != nil }

// Writable reports whether it is no feed, and its server has not said that it may only be read.
func (c *Calendar) Writable() bool {
	server, editable := c.source.(editor)
	return editable && !server.readOnly()
}

// write makes a change on the server, after which the copy is out of date.
func (c *Calendar) write(ctx context.Context, change func(context.Context, editor) error) error {
	server, editable := c.source.(editor)
	if !editable {
		return say.Error("calendar.read_only", c.Name)
	}
	return c.exclusively(ctx, func(ctx context.Context) (err error) {
		defer recoverAsError(&err)
		if err := c.attempt(ctx, func() error { return server.open(ctx) }); err != nil {
			return err
		}
		if server.readOnly() {
			return say.Error("calendar.read_only", c.Name)
		}
		c.outdated = true
		return c.explain(change(ctx, server))
	})
}

// Add stores an event and returns its path, for Remove.
func (c *Calendar) Add(ctx context.Context, d Draft) (path string, err error) {
	err = c.write(ctx, func(ctx context.Context, server editor) (err error) {
		path, err = server.add(ctx, d)
		return err
	})
	return path, err
}

// Remove deletes what is at a path.
func (c *Calendar) Remove(ctx context.Context, path string) error {
	return c.write(ctx, func(ctx context.Context, server editor) error { return server.remove(ctx, path) })
}

// Move gives one occurrence other times. All else about it stays.
func (c *Calendar) Move(ctx context.Context, e Event, to Draft) error {
	return c.write(ctx, func(ctx context.Context, server editor) error { return server.move(ctx, e, to) })
}

// Delete deletes one occurrence of an event or, if series is true, all of them.
func (c *Calendar) Delete(ctx context.Context, e Event, series bool) (r Remains, err error) {
	err = c.write(ctx, func(ctx context.Context, server editor) (err error) {
		r, err = server.delete(ctx, e, series && e.Repeats)
		return err
	})
	return r, err
}

// Restore takes a deletion back.
func (c *Calendar) Restore(ctx context.Context, r Remains) error {
	return c.write(ctx, func(ctx context.Context, server editor) error { return server.restore(ctx, r) })
}

// ask returns the events in a range as the server has them now. Between may answer from its copy, or with an earlier
// failure.
func (c *Calendar) ask(ctx context.Context, from, to time.Time) (events []Event, err error) {
	err = c.exclusively(ctx, func(ctx context.Context) error {
		found, err := c.source.read(ctx, from, to)
		events, _ = found.between(c.Name, from, to)
		return c.explain(err)
	})
	return events, err
}

// stillHas reports whether an event is among the contents with the title and the start that it was read with.
func (c contents) stillHas(e Event) bool {
	current, _ := c.between(e.Calendar, e.Start, e.Start.Add(time.Minute))
	return slices.ContainsFunc(current, func(other Event) bool {
		return other.ID == e.ID && other.Title == e.Title && other.Repeats == e.Repeats
	})
}
