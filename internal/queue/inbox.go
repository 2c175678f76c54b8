package queue

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"brolly/internal/chat"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

const (
	maxFailures  = 3
	inboxWorkers = 1024
)

var items = store.NewTable[Item]("inbox")

// Handler works on an item and calls Done or Postpone in its last transaction. After an error or a crash, the item is
// tried again. The item is passed by pointer because it is large, and many turns may be waiting at once.
type Handler func(context.Context, *Item) error

// Inbox holds accepted work until it is done.
type Inbox struct {
	*runner
	db  *store.DB
	log *slog.Logger
	// suspectSlot is full while a suspect runs.
	suspectSlot chan struct{}
}

// NewInbox returns an inbox that stores items at once and runs them after Start.
func NewInbox(db *store.DB, log *slog.Logger) *Inbox {
	return &Inbox{newRunner(inboxWorkers), db, log, make(chan struct{}, 1)}
}

// Start runs the items for the platforms until ctx ends. It calls retire, in the
// transaction that drops it, for an item that keeps failing or crashing the process.
func (in *Inbox) Start(ctx context.Context, platforms []chat.Platform, handle Handler, retire func(*store.Tx, Item)) error {
	started := time.Now()
	return in.start(ctx, in.db, items.Bucket, platforms, func(ctx context.Context, lane Lane) (time.Time, bool) {
		item, postponed, err := in.next(lane, started)
		switch {
		case err != nil:
		case item == nil:
			return time.Time{}, false
		case postponed:
			return item.NotBefore, true
		case item.Failures >= maxFailures || item.Crashes >= maxCrashes:
			err = in.giveUp(item, retire)
		case item.Suspect:
			err = in.tryAlone(ctx, handle, item)
		default:
			err = in.attempt(ctx, handle, item)
		}
		if err != nil {
			in.log.Error("cannot update the inbox", "error", err)
			return time.Now().Add(storageRetry), true
		}
		return time.Time{}, ctx.Err() == nil
	})
}

// next returns a lane's first item, or nil, and whether it is postponed. An item that waits for a model or a budget is
// retried at once after a restart, or when a new item is queued behind it.
func (in *Inbox) next(lane Lane, started time.Time) (first *Item, postponed bool, err error) {
	err = in.db.View(func(tx *store.Tx) error {
		for _, item := range items.Scan(tx, lane.Scope, lane.prefix(), "") {
			first, postponed = &item, item.pending()
			break
		}
		if postponed && first.Delayed {
			for _, last := range items.Backward(tx, lane.Scope, lane.prefix()) {
				postponed = !started.After(first.Since) && !last.Queued.After(first.Since)
				break
			}
		}
		return nil
	})
	return first, postponed, err
}

func (in *Inbox) giveUp(item *Item, retire func(*store.Tx, Item)) error {
	in.log.Error("gave up on an item", "scope", item.Caller.Scope, "kind", item.Kind, "id", item.ID)
	err := in.db.Write(func(tx *store.Tx) {
		in.Done(tx, *item)
		retire(tx, *item)
	})
	if errors.Is(err, store.ErrPanicked) || errors.Is(err, store.ErrTooLarge) {
		in.log.Error("cannot say so in its chat", "error", err)
		return in.db.Write(func(tx *store.Tx) { in.Done(tx, *item) })
	}
	return err
}

func (in *Inbox) attempt(ctx context.Context, handle Handler, item *Item) error {
	err := Guard(func() error { return handle(ctx, item) })
	// Neither a shutdown nor a full disk is the item's fault.
	if ctx.Err() != nil {
		return nil //nolint:nilerr // the item stays for the next start
	} else if err == nil || errors.Is(err, store.ErrUnwritable) {
		return err
	}
	in.log.Error("an item failed", "scope", item.Caller.Scope, "kind", item.Kind, "error", err)
	return in.db.Write(func(tx *store.Tx) {
		in.Amend(tx, *item, func(stored *Item) {
			stored.Failures++
			stored.Delay = DelayUntil(time.Now().Add(time.Second))
		})
	})
}

// Add appends an item to a lane of its caller's scope.
func (in *Inbox) Add(tx *store.Tx, lane Lane, item Item) Item {
	item.ID = items.NextID(tx)
	item.Lane = lane.Name
	item.Queued = time.Now()
	items.Put(tx, lane.Scope, lane.key(item.ID), item)
	tx.OnCommit(func() { in.wake(lane) })
	return item
}

// Holds reports whether the item is still to be done.
func (in *Inbox) Holds(tx *store.Tx, item Item) bool {
	return items.Bucket.Get(tx, item.Caller.Scope, item.In().key(item.ID)) != nil
}

// Amend changes an item, if it is still to be done.
func (in *Inbox) Amend(tx *store.Tx, item Item, change func(*Item)) {
	lane := item.In()
	if stored, found := items.Get(tx, lane.Scope, lane.key(item.ID)); found {
		change(&stored)
		items.Put(tx, lane.Scope, lane.key(item.ID), stored)
	}
}

// Postpone leaves the item, and its lane, until a later time.
func (in *Inbox) Postpone(tx *store.Tx, item Item, until time.Time) {
	in.Amend(tx, item, func(stored *Item) {
		stored.Retries++
		stored.Delayed, stored.Delay = item.Delayed, DelayUntil(until)
	})
}

// Done removes an item.
func (in *Inbox) Done(tx *store.Tx, item Item) {
	items.Delete(tx, item.Caller.Scope, item.In().key(item.ID))
}

// Waiting lists a lane's items, the one under way first.
func (in *Inbox) Waiting(tx *store.Tx, lane Lane) []Item {
	return items.List(tx, lane.Scope, lane.prefix())
}

// Behind lists the items that wait for one to be done.
func (in *Inbox) Behind(tx *store.Tx, item *Item) (later []Item) {
	for _, next := range items.Scan(tx, item.Caller.Scope, item.In().prefix(), store.Key(item.ID+1)) {
		later = append(later, next)
	}
	return later
}

// All lists a scope's items, lane by lane.
func (in *Inbox) All(tx *store.Tx, s scope.ID) []Item { return items.List(tx, s, "") }

// Backlog counts the items of every scope, but not those that wait for a later time.
func (in *Inbox) Backlog(tx *store.Tx) (count int) {
	for ref, raw := range items.ScanAllScopes(tx, store.Ref{}) {
		if item, _ := items.Decode(ref.Key, raw); !item.pending() { // a damaged one counts
			count++
		}
	}
	return count
}
