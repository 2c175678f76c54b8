package queue

import (
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"brolly/internal/chat"
	"brolly/internal/secret"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

func TestOnlyItsPersonLearnsWhyAFallbackMailFailed(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "brolly.db"), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const bob, cause = scope.ID("telegram-1002"), "550 bob@b.test is unknown"
	out := NewOutbox(db, slog.New(slog.DiscardHandler), secret.NewRedactor(nil))
	if err := db.Write(func(tx *store.Tx) {
		out.NoteRefusal(tx, Message{ID: 1, Scope: bob, To: chat.Address{Platform: chat.Mail}}, cause)
		for _, person := range []scope.ID{bob, scope.Owner} {
			found := Failures(tx, chat.Caller{Scope: person, Person: person, Role: chat.Owner}, time.Time{}, 1)
			if len(found) != 1 || (found[0].Failure == cause) != (person == bob) {
				t.Errorf("%s sees %v", person, found)
			}
		}
		for _, forgets := range []scope.ID{scope.Owner, bob} {
			Forget(tx, forgets, func(text string) bool { return text == cause })
			left := Failures(tx, chat.Caller{Scope: bob, Person: bob}, time.Time{}, 1)
			if (len(left) == 0) != (forgets == bob) {
				t.Errorf("after %s forgot the cause, there are %v", forgets, left)
			}
		}
	}); err != nil {
		t.Fatal(err)
	}
}

func TestTheLastDeliveryIsFoundWithoutReadingTheOthers(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "brolly.db"), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	in := chat.Caller{Scope: scope.Owner, Address: chat.Address{Platform: "telegram", Chat: "1"}}
	noon := time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)
	if err := db.Write(func(tx *store.Tx) {
		deliver := func(id uint64, minutes time.Duration, d Delivery) {
			d.Scope, d.To, d.Origin, d.At = in.Scope, in.Address, id, noon.Add(minutes*time.Minute)
			putDelivery(tx, id, d)
		}
		for id := range uint64(500) {
			deliver(10+id, 0, Delivery{})
		}
		deliver(600, 1, Delivery{})
		deliver(1, 2, Delivery{}) // it was held, and so came after those that were queued later
		deliver(601, 3, Delivery{Aside: true})
		deliver(602, 3, Delivery{Failure: "refused"})
		for until, want := range map[time.Time]uint64{{}: 1, noon.Add(time.Hour): 1, noon.Add(time.Minute): 600, noon.Add(-time.Minute): 0} {
			if got := lastDelivery(tx, in, until).Origin; got != want {
				t.Errorf("the last until %v is %d, want %d", until, got, want)
			}
		}
		if allocations := testing.AllocsPerRun(1, func() { lastDelivery(tx, in, time.Time{}) }); allocations > 200 {
			t.Errorf("finding it took %v allocations", allocations)
		}
		DropDelivery(tx, in.Scope, 1)
		if got := lastDelivery(tx, in, time.Time{}).Origin; got != 600 {
			t.Errorf("once the last has gone, the last is %d", got)
		}
	}); err != nil {
		t.Fatal(err)
	}
}
