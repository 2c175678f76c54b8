package queue

import (
	"errors"
	"time"

	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// seenLife outlasts the 24 hours for which Telegram may deliver an update again.
const seenLife = 48 * time.Hour

var seen = store.NewTable[time.Time]("seen")

// MarkSeen records an event's id and reports whether it is new.
func MarkSeen(tx *store.Tx, id string) bool {
	if Seen(tx, id) {
		return false
	}
	seen.Put(tx, scope.System, id, time.Now().Truncate(time.Second).UTC())
	return true
}

// Seen reports whether MarkSeen has recorded an id lately.
func Seen(tx *store.Tx, id string) bool { return seen.Bucket.Get(tx, scope.System, id) != nil }

// Expire removes old event ids, buttons and records of deliveries, and the copies of files that a kill left.
func Expire(db *store.DB) error {
	return errors.Join(
		db.View(func(tx *store.Tx) error {
			for _, s := range scope.InHome(db.Home()) {
				removeUnusedCopies(tx, s, unusedCopyLife)
			}
			return nil
		}),
		seen.Expire(db, func(at time.Time) bool { return time.Since(at) > seenLife }),
		offers.Expire(db, Offer.outlived),
		deliveries.Expire(db, func(d Delivery) bool { return !d.Keep && time.Since(d.At) > deliveryLife }),
		failures.Expire(db, func(d Delivery) bool { return time.Since(d.At) > deliveryLife }),
	)
}

// CatchUp updates a restored database from the later one that it replaces, so that nothing is answered or sent twice.
// ended reports whether a job's run has ended in the later one.
func CatchUp(tx, later *store.Tx, ended func(Run) bool) {
	seen.CopyFrom(tx, later)
	for _, s := range store.Scopes(tx) {
		for _, m := range messages.List(tx, s, "") {
			if d, found := DeliveryOf(later, s, m.ID); found && (d.To == m.To || d.Meant == m.To) && d.Failure == "" && !d.At.Before(m.Queued) {
				Drop(tx, m)
				putDelivery(tx, m.ID, d)
				Show(tx, m, "", d.At)
			}
		}
		items.DeleteIf(tx, s, func(i Item) bool {
			if i.Task.Run.Job != 0 {
				return ended(i.Task.Run)
			}
			known := i.Event.ID != "" && Seen(later, i.Caller.Address.Channel()+":"+i.Event.ID)
			return known && items.Bucket.Get(later, s, i.In().key(i.ID)) == nil
		})
	}
}

// RetireButtons skips ahead in the ids of messages after a restore. Otherwise a button that was sent after the backup
// was made could share its id with a new button, and press that.
func RetireButtons(tx *store.Tx) {
	const gap = 10_000_000
	messages.SkipIDs(tx, messages.NextID(tx)+gap)
}
