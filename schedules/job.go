// Package schedules keeps jobs, fires each when it is due and records every run.
package schedules

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/geo"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules/when"
)

var (
	jobs   = store.NewTable[Job]("jobs")
	lastID = store.NewTable[uint64]("job_ids")
	// due is in the System scope, ordered by platform and time, so that a tick
	// costs the same however many jobs there are.
	due = store.NewBucket("due")
	// setAside holds the jobs that could not be read.
	setAside = store.NewBucket("jobs_set_aside")
	// removedAt has the time of each removal that can still be undone, under the job's key.
	removedAt = store.NewTable[time.Time]("jobs_removed")
)

// Kind says what a job does when it fires.
type Kind string

// The kinds of job.
const (
	// Reminder sends its text.
	Reminder Kind = "reminder"
	// Task gives its text to the model and sends the answer.
	Task Kind = "task"
	// Brief sends the day's weather and reminders.
	Brief Kind = "brief"
	// Watch sends a message when a page changes, a feed has news or rain is near.
	Watch Kind = "watch"
	// Heartbeat gives HEARTBEAT.md to the model, which can send a message only with the tool notify.
	Heartbeat Kind = "heartbeat"
)

// Job is something to do at set times.
type Job struct {
	// ID is unique in its scope, and small enough to type.
	ID   uint64 `json:"id"`
	Kind Kind   `json:"kind"`
	// Text is a reminder's words, a task's prompt, or what a watch should look for.
	Text string    `json:"text,omitempty"`
	Rule when.Rule `json:"rule"`
	// Caller is who made it. Its messages go to their chat.
	Caller chat.Caller `json:"caller"`
	// Source is the platform's id for the command that made it, if one did.
	Source string `json:"source,omitempty"`
	// Own is true if its Text and URL are the person's own words.
	Own bool `json:"own,omitempty"`

	// Ping lists whom a reminder in a group is for. Nag repeats it until it is done.
	Ping []chat.User `json:"ping,omitempty"`
	Nag  bool        `json:"nag,omitempty"`
	// Named is true if the people in Ping were named, so that only they can answer, each for themselves.
	Named bool `json:"named,omitempty"`
	// To is set for a reminder that goes to another member, and From for its copy in that member's scope.
	To      *Recipient `json:"to,omitempty"`
	From    *Sender    `json:"from,omitempty"`
	Care    *Care      `json:"care,omitempty"`
	Rota    *Rota      `json:"rota,omitempty"`
	CheckIn CheckIn    `json:"check_in,omitzero"`
	// ReplyTo is the platform's id for the message that a reminder brings back.
	ReplyTo string `json:"reply_to,omitempty"`
	// Place is set for a brief and for a watch for rain.
	Place     geo.Place `json:"place,omitzero"`
	OnlyIfWet bool      `json:"only_if_wet,omitempty"`
	URL       string    `json:"url,omitempty"`
	// Parts are a brief's, and Conditions a weather watch's.
	Parts      Parts      `json:"parts,omitempty"`
	Conditions Conditions `json:"conditions,omitempty"`
	// Endless is true for a watch that the person has asked to keep.
	Endless bool `json:"endless,omitempty"`
	// Until ends a watch.
	Until time.Time `json:"until,omitzero"`
	Model string    `json:"model,omitempty"`
	// Grants lists the outward actions that it may take without asking.
	Grants []string `json:"grants,omitempty"`
	// Checklist is a digest of the checklist that a heartbeat last followed. Its grants apply only to that
	// checklist.
	Checklist string `json:"checklist,omitempty"`
	// Detail holds the settings of a job of an OwnedKind. /forget does not search it, so it holds nobody's words.
	Detail json.RawMessage `json:"detail,omitempty"`

	// Next is the next slot: a time that the rule gives and that has no run yet. It is zero once the job is over.
	Next   time.Time `json:"next,omitzero"`
	Paused bool      `json:"paused,omitempty"`
	// Resumes is the end of a pause that ends by itself. Paused is false during such a pause, and Next is after it.
	Resumes time.Time `json:"resumes,omitzero"`
	// AutoPaused is true if brolly paused it because its chat takes no messages.
	AutoPaused bool `json:"stranded,omitempty"`
	// Moved is set if one occurrence was moved to another time. Next is then the occurrence after it.
	Moved time.Time `json:"moved,omitzero"`
	// Again is when a snoozed or nagging reminder comes back.
	Again time.Time `json:"again,omitzero"`
	Nags  int       `json:"nags,omitempty"`
	// Open is the slot of the occurrence that rang last. Postponed is true if that has been moved to ring again.
	Open      time.Time `json:"open,omitzero"`
	Postponed bool      `json:"postponed,omitempty"`
	// Kept counts the occurrences that are on record.
	Kept int `json:"kept,omitempty"`
	// FollowUp is when to see whether a reminder has reached the member whom it is for, or has been done in time.
	FollowUp time.Time `json:"follow_up,omitzero"`
	// Runs is the id of the latest run, and Fired its time.
	Runs     uint64    `json:"runs,omitempty"`
	Fired    time.Time `json:"fired,omitzero"`
	Failures int       `json:"failures,omitempty"`
	// Report is what a task said last, and ReportOwn whether that is free of outside content.
	Report    string    `json:"report,omitempty"`
	ReportOwn bool      `json:"report_own,omitempty"`
	ReportAt  time.Time `json:"report_at,omitzero"`
}

// over reports whether the job will never fire again. It is kept for a while,
// so that its buttons work.
func (j Job) over() bool { return j.Next.IsZero() && j.Again.IsZero() && j.Moved.IsZero() }

// NeedTimeLeft fails if the job is over, since only a new time can then make a difference to it.
func (j Job) NeedTimeLeft() error {
	if j.over() {
		return say.Error("job.over", j.ID, j.ID)
	}
	return nil
}

// expired reports whether a watch has reached its end.
func (j Job) expired(now time.Time) bool { return !j.Until.IsZero() && now.After(j.Until) }

// AllOwn reports whether its title is free of outside content.
func (j Job) AllOwn() bool { return j.Own && j.Place.Own() }

func (j Job) keepsQuietHours() bool { return j.Kind == Watch || j.Kind == Heartbeat }

// Due is when the job next fires, or zero if it is paused or over.
//
//go:noinline
func (j Job) Due() time.Time {
	if j.Paused {
		return time.Time{}
	}
	return earliest(j.Next, j.Moved, j.Again)
}

// earliest returns the first of the times that are not zero, or zero if all are.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

// JustFired reports whether the job fired in the last two hours. A request to move it may then mean "do that one
// again", and not "move the next one".
func (j Job) JustFired() bool { return time.Since(j.Fired) < 2*time.Hour }

// Move gives the job a new rule. A single time moves only the next occurrence of a job that repeats.
func (j *Job) Move(rule when.Rule) {
	if rule.Repeats() || !j.Rule.Repeats() || j.Next.IsZero() {
		j.Postponed = !rule.Repeats() && !j.Rule.Repeats() && !j.Open.IsZero()
		j.Rule = rule
		return
	}
	repeat := j.JustFired() && rule.At.Sub(j.Fired) < j.Next.Sub(rule.At)
	if j.Moved.IsZero() && !repeat {
		j.Next, _ = j.Rule.Next(j.Next)
	}
	j.Moved, j.Postponed = rule.At, repeat && !j.Open.IsZero()
}

// Zone returns the zone of the job's rule.
func (j Job) Zone() *time.Location { return j.Rule.Location() }

// ClockZone returns the zone in which a new time for the job is read. That is own, unless the job follows some zone's
// clock or is for another member.
func (j Job) ClockZone(own string) string {
	if j.Rule.FollowsClock() || j.To != nil {
		return j.Rule.Zone
	}
	return own
}

// Subject is what the job is about.
func (j Job) Subject() string {
	switch {
	case j.URL != "":
		return strings.TrimSpace(j.Watched() + " " + j.Text)
	case j.Kind == Heartbeat:
		return heartbeatFile
	case j.Place.Name != "":
		return j.placeSubject()
	case j.Kind == Brief:
		return j.Parts.In(j.Caller.Lang)
	}
	return j.Text
}

// WatchesPage reports whether it is a watch on a web address.
func (j Job) WatchesPage() bool { return strings.HasPrefix(j.URL, "http") }

// Watched returns what a watch looks at: a web address, or the name of an account.
func (j Job) Watched() string {
	if _, account, _ := strings.Cut(j.URL, ":"); !j.WatchesPage() {
		return account
	}
	return j.URL
}

// Mentions reports whether holds is true of the job's subject or grants. Its last report is not looked at.
func (j Job) Mentions(holds func(string) bool) bool {
	return holds(j.Subject() + " " + j.CheckIn.Book + " " + j.Parts.Names() + " " + strings.Join(j.Grants, " "))
}

func (j Job) key() string { return store.Key(j.ID) }

func (j Job) lane() queue.Lane { return queue.SideLane(j.Caller, "job"+j.key()) }

func duePrefix(p chat.Platform) string { return string(p) + ":" }

func (j Job) dueKey() string {
	wakes := earliest(j.Due(), j.FollowUp)
	if j.Paused || wakes.IsZero() {
		return ""
	}
	// Rounding up keeps a job from being found before its time.
	millis := wakes.Add(time.Millisecond - 1).UnixMilli()
	return duePrefix(j.Caller.Address.Platform) + store.Key(uint64(millis)) + j.key() + string(j.Caller.Scope)
}

type dueEntry struct {
	key   string
	at    time.Time
	scope scope.ID
	job   string
}

func parseDue(p chat.Platform, key string) dueEntry {
	rest, width := key[len(duePrefix(p)):], len(store.Key(0))
	millis, _ := strconv.ParseInt(rest[:width], 16, 64)
	return dueEntry{key, time.UnixMilli(millis), scope.ID(rest[2*width:]), rest[width : 2*width]}
}

// save stores j in place of before, and wakes Run if its due time has changed.
func (s *Scheduler) save(tx *store.Tx, before, j Job) {
	put(tx, before, j)
	if before.dueKey() != j.dueKey() {
		tx.OnCommit(s.wake)
	}
}

// put stores j in place of before, and updates the index of due times.
func put(tx *store.Tx, before, j Job) {
	jobs.Put(tx, j.Caller.Scope, j.key(), j)
	noteClock(tx)
	if was, now := before.dueKey(), j.dueKey(); was != now {
		if was != "" {
			due.Delete(tx, scope.System, was)
		}
		if now != "" {
			due.Put(tx, scope.System, now, []byte{1})
		}
	}
}

// Get returns one of a scope's jobs.
func Get(tx *store.Tx, s scope.ID, id uint64) (Job, error) {
	j, err := jobs.Decode(store.Key(id), jobs.Bucket.Get(tx, s, store.Key(id)))
	if err != nil {
		return j, say.Error("job.unknown", id)
	}
	return j, nil
}

func all(tx *store.Tx, s scope.ID) (found []Job, damaged []uint64) {
	number := func(key string) uint64 { id, _ := strconv.ParseUint(key, 16, 64); return id }
	for key, raw := range jobs.Bucket.Scan(tx, s, "", "") {
		if j, err := jobs.Decode(key, raw); err == nil {
			found = append(found, j)
		} else {
			damaged = append(damaged, number(key))
		}
	}
	for key := range setAside.Scan(tx, s, "", "") {
		damaged = append(damaged, number(key))
	}
	return found, damaged
}

// jobsWith returns those of a scope's jobs that have a field in their JSON. For a field that few have, that is much
// quicker than decoding them all.
func jobsWith(tx *store.Tx, s scope.ID, field string) (found []Job) {
	name := []byte(`"` + field + `":`)
	for key, raw := range jobs.Bucket.Scan(tx, s, "", "") {
		if !bytes.Contains(raw, name) {
			continue
		}
		if j, err := jobs.Decode(key, raw); err == nil {
			found = append(found, j)
		}
	}
	return found
}

// List returns a scope's jobs that are not over, the soonest first and the paused last.
func List(tx *store.Tx, s scope.ID) []Job {
	found, _ := all(tx, s)
	found = slices.DeleteFunc(found, Job.over)
	stable.Sort(found, byDue)
	return found
}

// byDue puts the soonest job first, and those that are not due last.
func byDue(a, b Job) int {
	never := time.Unix(1<<40, 0)
	return cmp.Or(a.Due(), never).Compare(cmp.Or(b.Due(), never))
}

// LeftBehind lists a scope's own repeating jobs that follow the clock of a zone other than the given one.
func LeftBehind(tx *store.Tx, s scope.ID, zone string) []Job {
	return slices.DeleteFunc(List(tx, s), func(j Job) bool {
		return !j.Rule.FollowsClock() || j.Rule.KeepsZone || j.Rule.Zone == zone || j.To != nil
	})
}

// Ended returns a scope's jobs that are over but still kept, the latest first.
func Ended(tx *store.Tx, s scope.ID) []Job {
	found, _ := all(tx, s)
	found = slices.DeleteFunc(found, func(j Job) bool { return !j.over() })
	stable.Sort(found, func(a, b Job) int { return b.Fired.Compare(a.Fired) })
	return found
}

// Damaged lists the ids of a scope's jobs that cannot be read.
func Damaged(tx *store.Tx, s scope.ID) []uint64 {
	_, damaged := all(tx, s)
	return damaged
}

// CallsModel reports whether a run of the job may call a model.
func (j Job) CallsModel() bool {
	return j.Kind == Task || j.Kind == Heartbeat || j.Kind == Watch && j.URL != "" && j.Text != ""
}
