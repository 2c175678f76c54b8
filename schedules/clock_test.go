package schedules

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"brolly/internal/store"
)

// Each bubble's clock starts at the same moment, so a second one is the clock put back.
func TestDueTimesFollowAClockThatGoesBack(t *testing.T) {
	dir := t.TempDir()
	var due []time.Time
	dueTimes := func(s *Scheduler) (all []time.Time) {
		must(t, s.DB.View(func(tx *store.Tx) error {
			for _, j := range List(tx, owner.Scope) {
				all = append(all, j.Due().UTC())
			}
			return nil
		}))
		return all
	}
	synctest.Test(t, func(t *testing.T) {
		s := open(t, dir)
		defer s.DB.Close()
		for _, phrase := range []string{"every day at 9pm", "every 2 hours", "in 3 days", "in 2 years"} {
			add(t, s, phrase, "Asia/Shanghai")
		}
		due = dueTimes(s)
		time.Sleep(365 * 24 * time.Hour)
		_, err := s.Tick()
		must(t, err)
		if ahead := dueTimes(s); len(ahead) != 3 || ahead[0].Before(time.Now()) {
			t.Fatalf("under the wrong clock: %v", ahead)
		}
	})
	synctest.Test(t, func(t *testing.T) {
		s := open(t, dir)
		defer s.DB.Close()
		_, err := s.Tick()
		must(t, err)
		if got := dueTimes(s); !slices.EqualFunc(got, due, time.Time.Equal) {
			t.Errorf("got %v, want %v", got, due)
		}
	})
}
