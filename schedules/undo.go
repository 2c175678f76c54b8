package schedules

import (
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

// UndoAction is the action of the button on a job's receipt. Its argument is for Undo.
const UndoAction queue.Action = "undo job"

// UndoChoice is the button that puts job id back as it was before, or removes
// it if before is zero.
func UndoChoice(id uint64, before Job) queue.Choice {
	before.ID = id
	return queue.Undo(UndoAction, before)
}

// Undo carries out an UndoChoice and returns the reply. The reply says that something was undone, since the receipt
// alone would read as a new job.
func (s *Scheduler) Undo(tx *store.Tx, by chat.Caller, j Job) (queue.Message, error) {
	if j.Kind == "" {
		removed, err := s.Remove(tx, by, j.ID)
		return removed.Reply(by.Lang.Say("job.undone", Removed(removed, by.Lang).Text)), err
	}
	now, gone := Get(tx, by.Scope, j.ID)
	if gone == nil {
		if err := j.keepProgress(tx, now); err != nil {
			return queue.Message{}, err
		}
	} else if s.isFull(tx, by.Scope) {
		return queue.Message{}, say.Error("job.too_many", s.MaxJobs)
	}
	// Undo never brings back another person's consent that may have ended since.
	if j.Care != nil && !j.nags(by) && (now.Care == nil || *now.Care != *j.Care) {
		j.Care = j.Care.unagreed()
	}
	if !j.Next.IsZero() && j.Next.Before(time.Now()) {
		j.Next = j.firstSlot()
	}
	if j.Moved.Before(time.Now()) {
		j.Moved = time.Time{}
	}
	removedAt.Delete(tx, by.Scope, j.key())
	s.save(tx, now, j)
	return j.Reply(by.Lang.Say("job.undone", s.Receipt(j, by, s.People.For(tx, by)))), nil
}

// keepProgress carries what has happened since into an earlier form of a job, which Undo is putting back.
func (j *Job) keepProgress(tx *store.Tx, now Job) error {
	if j.Rota != nil && !j.Open.Equal(now.Open) {
		return say.Error("rota.moved_on", j.ID)
	}
	if !j.Open.Equal(now.Open) {
		j.Open, j.Again, j.Nags, j.FollowUp, j.Postponed = now.Open, now.Again, now.Nags, now.FollowUp, false
	}
	if !j.Open.IsZero() && j.occurrence(tx, j.Open).settled() {
		j.Again = time.Time{}
	}
	// A time that is put back is no longer skipped.
	if next := j.upcoming(); next.After(time.Now()) && !next.Equal(now.upcoming()) {
		dropSkips(tx, *j, next, now.upcoming())
	}
	j.Runs, j.Fired, j.Kept, j.To = now.Runs, now.Fired, now.Kept, now.To
	// Undo never brings back a standing approval that has ended since.
	j.Grants = slices.DeleteFunc(j.Grants, func(grant string) bool { return !slices.Contains(now.Grants, grant) })
	return nil
}

// dropSkips removes the records of a job's skipped slots from one until just before another, which may be zero for all.
func dropSkips(tx *store.Tx, j Job, from, until time.Time) {
	for _, o := range occurrences.List(tx, j.Caller.Scope, j.key()) {
		if o.AnswerOf(chat.User{}).Status == Passed && !o.Slot.Before(from) && (until.IsZero() || o.Slot.Before(until)) {
			occurrences.Delete(tx, j.Caller.Scope, occurrenceKey(j.ID, o.Slot))
		}
	}
}
