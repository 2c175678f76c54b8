package calendar

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"brolly/bot"
	"brolly/internal/queue"
	"brolly/internal/say"
)

// undoAction is the action of the button on the receipt of a change to a calendar. Its argument is a change.
const undoAction queue.Action = "undo event"

// change is what it takes to undo one change to a calendar.
type change struct {
	// Calendar is the calendar's key.
	Calendar string
	// Path is an event that was added, and More holds those that were added with it.
	Path    string      `json:",omitempty"`
	More    []string    `json:",omitempty"`
	Moved   *movedEvent `json:",omitempty"`
	Deleted *Remains    `json:",omitempty"`
	// Replaced holds the events whose place the added ones took.
	Replaced []Remains `json:",omitempty"`
}

// movedEvent is an event with the times from which it was moved.
type movedEvent struct {
	Path string
	Now  time.Time
	Was  Draft
}

func (c change) button() queue.Choice { return queue.Undo(undoAction, c) }

func (f Service) undo(r *bot.Request, made change) error {
	c, err := f.writableByKey(r.Caller, made.Calendar)
	if err != nil {
		return err
	}
	done, err := made.undo(r.Ctx, c, r.Prefs.Location)
	if err != nil {
		return err
	}
	return r.Say(queue.Message{Own: true}.WithText(done.In(r.Lang)))
}

func (c change) undo(ctx context.Context, in *Calendar, viewer *time.Location) (done say.Phrase, err error) {
	switch {
	case c.Moved != nil:
		return "event.moved_back", c.Moved.moveBack(ctx, in, viewer)
	case c.Deleted != nil && c.Deleted.isCopy():
		return "event.restored_copy", in.Restore(ctx, *c.Deleted)
	case c.Deleted != nil:
		return "event.restored", in.Restore(ctx, *c.Deleted)
	}
	for _, path := range c.More {
		// One that is gone already needs no removing.
		if failure := in.Remove(ctx, path); !errors.Is(failure, say.Phrase("event.changed")) {
			err = cmp.Or(err, failure)
		}
	}
	if err != nil {
		return "", err
	}
	if err := in.Remove(ctx, c.Path); err != nil || len(c.Replaced) == 0 {
		return "event.undone", err
	}
	for _, old := range c.Replaced {
		err = cmp.Or(in.Restore(ctx, old), err)
	}
	if slices.ContainsFunc(c.Replaced, Remains.isCopy) {
		return "invitation.update_undone_copy", err
	}
	return "invitation.update_undone", err
}

// moveBack leaves the event alone if it has been moved again or renamed.
func (m movedEvent) moveBack(ctx context.Context, in *Calendar, viewer *time.Location) error {
	now := m.Now.In(viewer)
	events, err := in.ask(ctx, now, now.Add(time.Minute))
	if err != nil {
		return err
	}
	i := slices.IndexFunc(events, func(e Event) bool { return e.path == m.Path && e.Title == m.Was.Title && e.Start.Equal(now) })
	if i < 0 {
		return say.Error("event.changed")
	}
	if !m.Was.AllDay {
		m.Was.Start, m.Was.End = m.Was.Start.In(viewer), m.Was.End.In(viewer)
	}
	return in.Move(ctx, events[i], m.Was)
}
