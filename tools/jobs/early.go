package jobs

import (
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/schedules/when"
)

// Undo takes back a change to a job, but not a run that the change has caused. Outside content therefore needs an
// approval to bring on a run that matters.

// timeToUndo is how long a person is given to see a receipt and press its Undo.
const timeToUndo = time.Hour

// runMatters reports whether a job's run may cost money or writes to another member.
func runMatters(j schedules.Job) bool { return j.CallsModel() || j.To != nil }

// beyondUndo reports whether the run of a job that has just been moved or resumed matters, and either has standing
// approvals or comes before the person can be expected to undo the change.
func beyondUndo(j schedules.Job, now time.Time) bool {
	if !runMatters(j) {
		return false
	}
	soon := func(at time.Time) bool { return !at.IsZero() && at.Sub(now) < timeToUndo }
	next, _ := j.Rule.Next(now)
	return len(j.Grants) > 0 || soon(next) || soon(j.Moved)
}

// startsEarly reports whether the text of a /reminders brings on a run that is beyond Undo.
func startsEarly(tx *store.Tx, by chat.Caller, prefs people.Prefs, text string) bool {
	q, _ := readJobRequest(text)
	j, _ := schedules.Get(tx, by.Scope, q.number) // the command itself reports a wrong number or time
	switch q.verb {
	case "run":
		return runMatters(j)
	case "resume":
		return beyondUndo(j, prefs.Now())
	case "travel":
		zone, err := when.Zone(prefs.Zone)
		return err == nil && slices.ContainsFunc(schedules.LeftBehind(tx, by.Scope, prefs.Zone), func(left schedules.Job) bool {
			left.Rule = left.Rule.In(zone)
			return beyondUndo(left, prefs.Now())
		})
	case "move":
		if !runMatters(j) || q.phrase == "" {
			return false
		}
		rule, err := newRule(j, q.phrase, prefs, prefs.Now())
		if err != nil {
			return true // it may yet be read once the holidays are known
		}
		j.Move(rule)
		return beyondUndo(j, prefs.Now())
	}
	return false
}
