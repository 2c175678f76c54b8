package agent

import (
	"context"
	"errors"

	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// errHeld interrupts a turn for a Hold. The turn resumes afterwards, unless the holder closed it.
var errHeld = errors.New("the turn was interrupted")

type activity struct {
	item      *queue.Item
	interrupt context.CancelCauseFunc
	ended     chan struct{}
}

type hold struct {
	covers   func(queue.Item) bool
	released chan struct{}
}

// inLane runs work where a hold can interrupt it.
func (a *Agent) inLane(parent context.Context, item *queue.Item, work func(context.Context, *run) error) error {
	ctx, interrupt := context.WithCancelCause(parent)
	defer interrupt(nil)
	mine := &activity{item, interrupt, make(chan struct{})}
	lane, held := a.enter(mine)
	if held != nil {
		<-held.released
		return nil // the inbox looks again, since the item may be gone
	}
	r := a.newRun(item)
	defer func() {
		r.preview.Close()
		for _, h := range r.charges {
			h.Abandon()
		}
		a.mu.Lock()
		delete(a.running, lane)
		a.mu.Unlock()
		close(mine.ended)
	}()
	err := work(ctx, r)
	if err == nil || ctx.Err() == nil {
		return err
	}
	return a.DB.Write(func(tx *store.Tx) {
		r.settleCharges(tx)
		if stored, found := turns.Get(tx, lane.Scope, lane.Name); found && stored.Trace.ID == r.Trace.ID {
			stored.Paused, stored.Trace = !r.lostCall, r.Trace
			turns.Put(tx, lane.Scope, lane.Name, stored)
		}
	})
}

// enter notes that work is running in its lane, unless a hold keeps it from starting.
func (a *Agent) enter(work *activity) (queue.Lane, *hold) {
	a.mu.Lock()
	defer a.mu.Unlock()
	lane := work.item.In()
	for h := range a.holds {
		if h.covers(*work.item) {
			return lane, h
		}
	}
	a.running[lane] = work
	return lane, nil
}

// holdWork interrupts the turns that covers selects and waits for them to stop. No such turn starts until release is
// called.
func (a *Agent) holdWork(covers func(queue.Item) bool) (release func()) {
	h := &hold{covers, make(chan struct{})}
	var interrupted []*activity
	a.mu.Lock()
	a.holds[h] = struct{}{}
	for _, running := range a.running {
		if covers(*running.item) {
			running.interrupt(errHeld)
			interrupted = append(interrupted, running)
		}
	}
	a.mu.Unlock()
	for _, running := range interrupted {
		<-running.ended
	}
	return func() {
		a.mu.Lock()
		delete(a.holds, h)
		a.mu.Unlock()
		close(h.released)
	}
}

// Hold keeps a scope's turns from running until release.
func (a *Agent) Hold(s scope.ID) (release func()) {
	return a.holdWork(func(item queue.Item) bool { return item.Caller.Scope == s })
}
