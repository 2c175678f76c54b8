package schedules

import (
	"fmt"
	"strings"
	"time"

	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/memory"
)

// CatchUp makes a restored database agree with the one that it replaces about which
// slots have had their run, so that none which was delivered there rings again.
func CatchUp(tx, later *store.Tx) {
	for _, in := range store.Scopes(tx) {
		found, _ := all(tx, in)
		for _, before := range found {
			j, err := Get(later, in, before.ID)
			if err != nil || j.Kind != before.Kind || j.Caller.Address != before.Caller.Address {
				put(tx, before, withoutLogged(later, before))
			} else if j.Runs >= before.Runs {
				put(tx, before, caughtUp(tx, later, before, j))
			}
		}
	}
	queue.CatchUp(tx, later, func(ref queue.Run) bool {
		r, found := runs.Get(later, ref.Scope, runKey(ref.Job, ref.ID))
		return found && r.State != Running
	})
}

// caughtUp returns a job with the runs that its later self has had, and past their slots.
func caughtUp(tx, later *store.Tx, j, its Job) Job {
	var latest time.Time
	for _, r := range Runs(later, its.Caller.Scope, its.ID) {
		d, ended := queue.DeliveryOf(later, its.Caller.Scope, r.Message)
		if r.State == Running || r.Message != 0 && (!ended || d.Failure != "") {
			continue // it is still owed
		}
		if r.Slot.After(latest) && !r.ByHand {
			latest = r.Slot
		}
		r.Message = 0
		runs.Put(tx, j.Caller.Scope, runKey(j.ID, r.ID), r)
	}
	j = j.past(latest)
	j.Runs, j.Fired, j.Again, j.Nags = its.Runs, its.Fired, its.Again, its.Nags
	return j
}

// withoutLogged is for a job that the later database no longer has. Its daily log shows what was delivered.
func withoutLogged(later *store.Tx, j Job) Job {
	text := fmt.Sprint("#", j.ID)
	if j.Own {
		text = strings.TrimSuffix(plaintext.Line(j.Text, 100), "…")
	}
	for j.Kind == Reminder && !j.Due().IsZero() && memory.Delivered(later, j.Caller.Scope, j.Due(), text) {
		j = j.past(j.Due())
	}
	return j
}

// past returns the job without its slots up to a time.
func (j Job) past(at time.Time) Job {
	if !j.Next.IsZero() && !j.Next.After(at) {
		j.Next, _ = j.Rule.Next(at)
		j.Fired = at
	}
	for _, extra := range []*time.Time{&j.Moved, &j.Again} {
		if !extra.After(at) {
			*extra = time.Time{}
		}
	}
	return j
}
