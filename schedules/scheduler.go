package schedules

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"brolly/internal/chat"
	"brolly/internal/geo"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

const (
	// maxSleep bounds a sleep, because timers stand still while the machine is
	// suspended and do not follow a step of the clock.
	maxSleep  = 15 * time.Second
	fireBatch = 1000
	// stagger is the gap between the tasks and checks that are late after downtime, so that they do not all start
	// at once.
	stagger    = 2 * time.Second
	keptMissed = 30
)

// Options are what a Scheduler works with.
type Options struct {
	DB     *store.DB
	Inbox  *queue.Inbox
	Outbox *queue.Outbox
	People *people.Directory
	Places geo.Finder
	Log    *slog.Logger
	Home   string
	// MaxJobs is the cap for each scope.
	MaxJobs int
	// Models are the names that a job may choose from.
	Models []string
	// Platforms are those whose jobs this process fires.
	Platforms []chat.Platform
	// HasAirQuality is true if a watch can ask a server about air quality.
	HasAirQuality bool
	// ShortLived is true in a process that will not be there to fire jobs later.
	ShortLived bool
}

// Scheduler fires jobs.
type Scheduler struct {
	// PrivacyHint says how to let the bot see all of a group's messages, if the platform hides some.
	PrivacyHint func(chat.Caller) string
	// AwaitsFirstMessage, if set, reports whether nothing can reach a person until they write.
	AwaitsFirstMessage func(*store.Tx, chat.Caller) bool

	Options
	woken  chan struct{}
	ticked atomic.Int64
}

// New returns a scheduler that fires nothing until Tick or Run.
func New(o Options) *Scheduler { return &Scheduler{Options: o, woken: make(chan struct{}, 1)} }

func (s *Scheduler) wake() {
	select {
	case s.woken <- struct{}{}:
	default:
	}
}

// Run fires jobs until ctx ends.
func (s *Scheduler) Run(ctx context.Context) {
	for {
		sleep := maxSleep
		if next, err := s.Tick(); err != nil {
			s.Log.Error("cannot fire jobs", "error", err)
		} else if !next.IsZero() {
			sleep = min(sleep, time.Until(next))
		}
		s.ticked.Store(time.Now().UnixNano())
		select {
		case <-ctx.Done():
			return
		case <-s.woken:
		case <-time.After(sleep):
		}
	}
}

// LastTick is when Run last looked at the jobs, which it does every few seconds.
func (s *Scheduler) LastTick() time.Time { return time.Unix(0, s.ticked.Load()) }

// Tick fires every job that is due and returns when the next one will be.
func (s *Scheduler) Tick() (next time.Time, err error) {
	for delayed := 0; ; {
		var entries []dueEntry
		var wentBack bool
		if err := s.DB.View(func(tx *store.Tx) error {
			entries, next = s.dueNow(tx)
			wentBack = clockWentBack(tx)
			return nil
		}); err != nil {
			return next, err
		}
		switch {
		case wentBack:
			err = s.DB.Write(s.rewindJobs)
		case len(entries) == 0:
			return next, nil
		default:
			err = s.fireAll(entries, &delayed)
		}
		if err != nil {
			return next, err
		}
	}
}

// fireAll fires some due jobs in one transaction, and counts those that it delays. After a panic it tries each
// half, until it finds the job at fault and sets it aside.
func (s *Scheduler) fireAll(entries []dueEntry, delayed *int) error {
	err := s.DB.Write(func(tx *store.Tx) {
		for _, entry := range entries {
			if j, ok := s.dueJob(tx, entry); ok {
				var delay time.Duration
				if j.Kind != Reminder && time.Since(entry.at) > lateAfter {
					delay, *delayed = time.Duration(*delayed)*stagger, *delayed+1
				}
				s.fire(tx, j, time.Now(), delay)
			}
		}
	})
	switch half := len(entries) / 2; {
	case !errors.Is(err, store.ErrPanicked):
		return err
	case half > 0:
		return errors.Join(s.fireAll(entries[:half], delayed), s.fireAll(entries[half:], delayed))
	}
	return s.DB.Write(func(tx *store.Tx) { s.setAside(tx, entries[0], err) })
}

func (s *Scheduler) setAside(tx *store.Tx, entry dueEntry, cause error) {
	s.Log.Error("set a damaged job aside; /reminders names it", "scope", entry.scope, "job", entry.job, "error", cause)
	due.Delete(tx, scope.System, entry.key)
	jobs.MoveTo(tx, entry.scope, entry.job, setAside)
	jobs.NoteDamage(tx)
}

func (s *Scheduler) dueNow(tx *store.Tx) (entries []dueEntry, next time.Time) {
	now := time.Now()
	for _, platform := range s.Platforms {
		for key := range due.Scan(tx, scope.System, duePrefix(platform), "") {
			entry := parseDue(platform, key)
			if entry.at.After(now) || len(entries) == fireBatch {
				next = earliest(next, entry.at)
				break
			}
			entries = append(entries, entry)
		}
	}
	return entries, next
}

// dueJob returns the job behind an entry of the due index, unless the entry is
// stale or the job is damaged.
func (s *Scheduler) dueJob(tx *store.Tx, entry dueEntry) (Job, bool) {
	raw := jobs.Bucket.Get(tx, entry.scope, entry.job)
	j, err := jobs.Decode(entry.job, raw)
	if err == nil {
		err = j.Rule.Check()
	}
	if err == nil && j.dueKey() == entry.key {
		return j, true
	}
	due.Delete(tx, scope.System, entry.key)
	if err != nil && raw != nil {
		s.setAside(tx, entry, err)
	}
	return j, false
}

// fire runs a due job and moves it on. This is the only way that a job advances,
// so every slot has a record.
func (s *Scheduler) fire(tx *store.Tx, before Job, now time.Time, delay time.Duration) Job {
	j := before
	switch {
	case !s.People.StillAllowed(tx, j.Caller):
		j.Paused = true
		record(tx, &j, Run{Slot: before.Due(), State: Skipped, Note: j.Caller.Lang.Say("job.no_access")})
	case !j.FollowUp.IsZero() && !j.FollowUp.After(now) && (j.Due().IsZero() || !j.FollowUp.After(j.Due())):
		s.followUp(tx, &j)
	case !j.Moved.IsZero() && !j.Moved.After(now):
		j.Moved = time.Time{}
		s.run(tx, &j, before.Moved, delay)
	case j.Next.IsZero() || j.Next.After(now):
		s.remindAgain(tx, &j)
	case j.expired(now):
		j.Next = time.Time{}
		to := s.recipient(tx, j)
		notice := j.endedNotice(to.Lang)
		record(tx, &j, Run{Slot: before.Next, State: Done, Message: s.Announce(tx, j.ID, to, notice)})
	default:
		s.run(tx, &j, advance(tx, &j, now), delay)
	}
	s.save(tx, before, j)
	return j
}

// followUp sees what has become of a reminder since it fired.
func (s *Scheduler) followUp(tx *store.Tx, j *Job) {
	j.FollowUp = time.Time{}
	if j.To != nil {
		s.checkDelivery(tx, j)
	} else {
		s.alertCarer(tx, j)
	}
}

// advance moves a job past now and returns the latest slot that it passed. The
// earlier ones are recorded as missed.
func advance(tx *store.Tx, j *Job, now time.Time) (slot time.Time) {
	var missed []time.Time
	unrecorded := 0
	for slot = j.Next; ; slot = j.Next {
		j.Next, _ = j.Rule.Next(slot)
		if j.Next.IsZero() || j.Next.After(now) {
			break
		}
		missed = append(missed, slot)
		j.takeTurn(slot)
		if len(missed) > keptMissed {
			missed, unrecorded = missed[1:], unrecorded+1
		}
	}
	for _, slot := range missed {
		record(tx, j, Run{Slot: slot, State: Missed, Earlier: unrecorded})
		unrecorded = 0
		if j.Kind == Reminder {
			j.keepUnsent(tx, slot)
		}
	}
	return slot
}

func (s *Scheduler) run(tx *store.Tx, j *Job, slot time.Time, delay time.Duration) {
	prefs := s.People.Prefs(tx, j.Caller.Scope)
	switch {
	case s.busy(tx, *j):
		record(tx, j, Run{Slot: slot, State: Skipped, Note: prefs.Lang.Say("run.overlap")})
	case j.keepsQuietHours() && j.Runs > 0 && inQuietHours(prefs):
		record(tx, j, Run{Slot: slot, State: Skipped, Note: prefs.Lang.Say("run.quiet_hours")})
	default:
		s.start(tx, j, Run{Slot: slot}, delay)
	}
}

// inQuietHours reports whether it is night for a person. It is false while their zone is unknown.
func inQuietHours(p people.Prefs) bool { return p.Zone != "" && p.Quiet.Holds(p.Now()) }

// busy reports whether the job's last run is still in the inbox or awaits an approval.
func (s *Scheduler) busy(tx *store.Tx, j Job) bool {
	if j.Kind == Reminder {
		return false
	}
	waiting := len(s.Inbox.Waiting(tx, j.lane())) > 0
	for _, r := range runs.Backward(tx, j.Caller.Scope, j.key()) {
		if r.State != Skipped && r.State != Missed {
			return waiting || r.State == Running && time.Since(r.Slot) < abandonedAfter
		}
	}
	return waiting
}

// abandonedAfter is longer than any approval can wait. A run that is still open after that will never finish.
const abandonedAfter = 24 * time.Hour

// start records a run and puts its work in a queue.
func (s *Scheduler) start(tx *store.Tx, j *Job, r Run, delay time.Duration) {
	if j.Kind == Reminder {
		s.ring(tx, j, r)
		return
	}
	to := s.recipient(tx, *j)
	if owned, found := ownedKinds[j.Kind]; found {
		r.State, r.Message = Done, owned.Fire(s, tx, *j, to, r.Slot)
		record(tx, j, r)
		return
	}
	r.State = Running
	r = record(tx, j, r)
	item := queue.Item{Kind: queue.Check, Caller: to, Delay: queue.DelayUntil(time.Now().Add(delay)), Task: queue.Task{
		Run: queue.Run{Scope: to.Scope, Job: j.ID, ID: r.ID}, Title: j.Title(to.Lang), Own: j.AllOwn(), Model: j.Model,
	}}
	if j.Kind == Task {
		item.Kind, item.Task.Prompt = queue.Subtask, j.Text
		s.remember(tx, *j, &item.Task)
	}
	s.Inbox.Add(tx, j.lane(), item)
}

// recipient returns whom a job's messages go to now, with their current language. A job that was made for the
// terminal goes to the owner's private chat, once there is one.
func (s *Scheduler) recipient(tx *store.Tx, j Job) chat.Caller {
	to := j.Caller
	if to.Address.Platform.Traits().Attended && !to.Address.Group {
		if owner := s.People.OwnersLastChat(tx); slices.Contains(s.Platforms, owner.Address.Platform) {
			return owner
		}
	}
	if to.Person != "" {
		to.Lang = s.People.Prefs(tx, to.Person).Lang
	}
	to.Lang = cmp.Or(s.People.Prefs(tx, to.Scope).Language, to.Lang) // a group may have chosen one
	return to
}
