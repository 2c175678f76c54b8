package schedules

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/schedules/when"
)

const (
	maxTextChars  = 4000
	watchLifetime = 30 * 24 * time.Hour
	// keepEndedFor is how long a job is kept after it ends. The buttons on its last message work for just as long.
	keepEndedFor = 7 * 24 * time.Hour
)

// Check returns the reason that a job cannot be stored, or nil.
func (j Job) Check() error {
	switch {
	case utf8.RuneCountInString(j.Text) > maxTextChars:
		return say.Error("when.too_long", maxTextChars)
	case (j.Kind == Reminder || j.Kind == Task) && strings.TrimSpace(j.Text) == "":
		return say.Error("job.no_text")
	case j.Kind == Watch && !j.Rule.Repeats():
		return say.Error("watch.once")
	case j.Rota != nil && !j.Rule.Repeats():
		return say.Error("rota.once")
	}
	return j.Rule.Check()
}

// Add stores a new job for j.Caller, first due at j.Next if that is set. One made in the terminal goes to the
// owner's latest private chat, if there is one.
func (s *Scheduler) Add(tx *store.Tx, j Job) (Job, error) {
	if err := j.Check(); err != nil {
		return j, err
	}
	if j.Caller.Address.Platform.Traits().Attended && !j.Caller.Address.Group {
		j.Caller = s.People.OwnersLastChat(tx)
	}
	if s.isFull(tx, j.Caller.Scope) {
		return j, say.Error("job.too_many", s.MaxJobs)
	}
	if j.Kind == Watch && !j.Rule.End.IsZero() && j.Rule.Count == 0 {
		// A watch holds its own last day, so that it says when it has ended and can be kept.
		j.Until, j.Rule.End = j.Rule.End, time.Time{}
	}
	if j.Kind == Watch && j.Until.IsZero() && !j.Endless {
		j.Until = time.Now().Add(watchLifetime)
	}
	if j.To != nil {
		var err error
		if j.To, err = s.checkRecipient(tx, j); err != nil {
			return j, err
		}
	}
	j.ID = newID(tx, j.Caller.Scope)
	j.Next = cmp.Or(j.Next, j.firstSlot())
	stored := j
	if j.Kind == Watch && j.URL != "" {
		s.run(tx, &stored, time.Now(), 0) // the first look is what later ones are compared with
	}
	s.save(tx, Job{}, stored)
	logged := memory.Logged{At: s.People.Prefs(tx, j.Caller.Scope).Now(), What: memory.Scheduling, Text: j.safeTitle()}
	memory.Log(tx, j.Caller.Scope, logged)
	return stored, nil
}

func (s *Scheduler) isFull(tx *store.Tx, in scope.ID) bool { return len(List(tx, in)) >= s.MaxJobs }

func newID(tx *store.Tx, in scope.ID) uint64 {
	id, _ := lastID.Get(tx, in, "")
	lastID.Put(tx, in, "", id+1)
	return id + 1
}

// firstSlot returns when the job is first due. A one-off keeps its time even if that has passed since it was read,
// so that it fires late.
func (j Job) firstSlot() time.Time {
	if !j.Rule.Repeats() {
		return j.Rule.At
	}
	from := time.Now()
	if j.Resumes.After(from) {
		from = j.Resumes.Add(-time.Nanosecond)
	}
	next, _ := j.Rule.Next(from)
	return next
}

// Change edits a job and returns it as it was and as it is. A new rule, or the
// end of a pause, takes effect from now; a slot that was already due still runs.
// A new text ends the job's grants and another person's consent, which were given for the old one.
func (s *Scheduler) Change(tx *store.Tx, by chat.Caller, id uint64, edit func(*Job) error) (before, after Job, err error) {
	if before, err = changeable(tx, by, id); err != nil {
		return before, after, err
	}
	return s.change(tx, before, edit)
}

// change is Change for a job that the caller may change.
func (s *Scheduler) change(tx *store.Tx, stored Job, edit func(*Job) error) (before, after Job, err error) {
	before = stored
	if at := before.Due(); !at.IsZero() && !at.After(time.Now()) {
		before = s.fire(tx, before, time.Now(), 0)
	}
	after = before
	if err := edit(&after); err != nil {
		return before, after, err
	}
	if err := after.Check(); err != nil {
		return before, after, err
	}
	if after.Paused && comesAgain(tx, after) {
		return before, after, say.Error("sent.not_yours", after.From.Name, after.ID)
	}
	if after.Text != before.Text {
		after.Grants = nil
	}
	if after.Text != before.Text && (after.To != nil || after.Caller.Address.Group) {
		after.Care = after.Care.unagreed()
	}
	if after.Paused || moved(before, after) && !after.Rule.Repeats() {
		after.Resumes = time.Time{}
	}
	if moved(before, after) || before.Paused && !after.Paused || !after.Resumes.Equal(before.Resumes) {
		after.Next = after.firstSlot()
		after.keepSkips(before)
		after.Again, after.FollowUp, after.AutoPaused = time.Time{}, time.Time{}, false
		after.Postponed = after.Postponed && !after.Rule.Repeats()
		if after.Moved.Equal(before.Moved) {
			after.Moved = time.Time{}
		}
		after.Failures = 0
	}
	if before.over() && !after.over() && s.isFull(tx, after.Caller.Scope) {
		return before, after, say.Error("job.too_many", s.MaxJobs)
	}
	s.save(tx, before, after)
	return before, after, nil
}

// keepSkips leaves out, under a new rule, as many occurrences of each day as had been skipped or done ahead of time.
func (j *Job) keepSkips(before Job) {
	now := time.Now()
	if !moved(before, *j) || !j.Rule.FollowsClock() || !before.Rule.FollowsClock() || before.Paused || before.Resumes.After(now) {
		return
	}
	date := func(t time.Time) string { return t.In(j.Zone()).Format(time.DateOnly) }
	slot, more := before.Rule.Next(now)
	if !before.Moved.IsZero() {
		slot, more = before.Rule.Next(slot) // that one was moved, not skipped
	}
	for ; more && slot.Before(before.Next); slot, more = before.Rule.Next(slot) {
		// A time later today is passed too, since the job can wait only from now on.
		if later, _ := j.Rule.Next(when.Midnight(now.In(j.Zone()), 1).Add(-time.Second)); later.After(j.Next) && date(later) == date(slot) {
			j.Next = later
		}
		if date(j.Next) == date(slot) {
			j.Next, _ = j.Rule.Next(j.Next)
		}
	}
}

// moved reports whether a change has given a job another rule.
func moved(before, after Job) bool {
	return after.Rule.Describe(when.Style{}) != before.Rule.Describe(when.Style{}) ||
		after.Rule.Zone != before.Rule.Zone || !after.Rule.At.Equal(before.Rule.At)
}

// changeable returns a job that the caller may change. A guest may change only their own.
func changeable(tx *store.Tx, by chat.Caller, id uint64) (Job, error) {
	j, err := Get(tx, by.Scope, id)
	if err == nil && !by.Is(j.Caller) && !people.Seat(tx, by).May(rights.ChangeOthersJobs) {
		err = say.Error("job.not_yours", id)
	}
	return j, err
}

// RunNow fires a job once, leaving its schedule alone.
func (s *Scheduler) RunNow(tx *store.Tx, by chat.Caller, id uint64) (Job, error) {
	before, err := changeable(tx, by, id)
	if err != nil {
		return before, err
	}
	j := before
	if s.busy(tx, j) {
		return j, say.Error("job.busy", id)
	}
	s.start(tx, &j, Run{Slot: time.Now(), ByHand: true}, 0)
	s.save(tx, before, j)
	return j, nil
}
