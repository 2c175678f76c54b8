package schedules

import (
	"testing"
	"time"

	"brolly/internal/store"
)

func TestARemindersRecordDropsItsOldestOccurrence(t *testing.T) {
	s := open(t, t.TempDir())
	j, first := add(t, s, "every minute", "UTC"), time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	must(t, s.DB.Write(func(tx *store.Tx) {
		for i := range keptOccurrences + 1 {
			j.keep(tx, Occurrence{Job: j.ID, Slot: first.Add(time.Duration(i) * time.Minute)})
		}
		if kept := occurrences.List(tx, j.Caller.Scope, j.key()); len(kept) != keptOccurrences || !kept[0].Slot.After(first) {
			t.Errorf("it keeps %d, from %v", len(kept), kept[0].Slot)
		}
	}))
}
