// Package trace keeps what each turn did, so that it can be explained without a model.
package trace

import (
	"slices"
	"time"

	"brolly/internal/budget"
	"brolly/internal/chat"
	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

var traces = store.NewTable[Trace]("traces")

// Trace is one turn. Its texts are short and hold no secret.
type Trace struct {
	ID      uint64        `json:"id"`
	Address chat.Address  `json:"address"`
	At      time.Time     `json:"at"`
	Took    time.Duration `json:"took_ns"`
	// Title is the start of the message or the task's name.
	Title string      `json:"title"`
	Job   uint64      `json:"job,omitempty"`
	Steps []Step      `json:"steps,omitempty"`
	Cost  budget.Cost `json:"cost"`
	// Outside is true if outside content was in view at the end.
	Outside bool `json:"marked,omitempty"`
	// Failure says why it ended without an answer.
	Failure string `json:"failure,omitempty"`
	// Stopped is true if that was only because someone sent /stop.
	Stopped bool `json:"stopped,omitempty"`
	// Message is the outbox's id for the reply.
	Message uint64 `json:"message,omitempty"`
}

// Kind says what a Step was.
type Kind string

// The kinds of step.
const (
	Model    Kind = "model"
	Summary  Kind = "summary"
	Tool     Kind = "tool"
	Memory   Kind = "memory"
	Approval Kind = "approval"
)

// Step is a model call, a tool call, a memory that was used or an approval.
type Step struct {
	Kind Kind `json:"kind"`
	// Name is the model's or the tool's.
	Name    string        `json:"name,omitempty"`
	Detail  string        `json:"detail,omitempty"`
	Outcome string        `json:"outcome,omitempty"`
	Failed  bool          `json:"failed,omitempty"`
	Took    time.Duration `json:"took_ns,omitempty"`
	Usage   llm.Usage     `json:"usage,omitzero"`
}

// NextID returns an id for a new trace.
func NextID(tx *store.Tx) uint64 { return traces.NextID(tx) }

// Put stores a trace.
func Put(tx *store.Tx, s scope.ID, t Trace) { traces.Put(tx, s, store.Key(t.ID), t) }

// Get returns one of a scope's traces.
func Get(tx *store.Tx, s scope.ID, id uint64) (Trace, bool) { return traces.Get(tx, s, store.Key(id)) }

// Latest lists a scope's newest traces for which wanted is true.
func Latest(tx *store.Tx, s scope.ID, most int, wanted func(Trace) bool) (found []Trace) {
	for _, t := range traces.Backward(tx, s, "") {
		if len(found) >= most {
			break
		}
		if wanted(t) {
			found = append(found, t)
		}
	}
	return found
}

// Mentions reports whether any of the trace's texts mentions something.
func (t Trace) Mentions(mentions func(string) bool) bool {
	return mentions(t.Title) || mentions(t.Failure) ||
		slices.ContainsFunc(t.Steps, func(s Step) bool { return mentions(plaintext.Values(s.Detail)) || mentions(s.Outcome) })
}

// Forget removes a scope's traces that mention something.
func Forget(tx *store.Tx, s scope.ID, mentions func(string) bool) {
	traces.DeleteIf(tx, s, func(t Trace) bool { return t.Mentions(mentions) })
}

// Expire removes the traces that are older than life.
func Expire(db *store.DB, life time.Duration) error {
	return traces.Expire(db, func(t Trace) bool { return time.Since(t.At) > life })
}

// ForgetSteps blanks those steps of a scope's traces that are doomed.
func ForgetSteps(tx *store.Tx, s scope.ID, doomed func(string) bool) {
	traces.Revise(tx, s, func(t *Trace) (changed bool) {
		for i, step := range t.Steps {
			if doomed(step.Detail + " " + step.Outcome) {
				t.Steps[i].Detail, t.Steps[i].Outcome, changed = "", "", true
			}
		}
		return changed
	})
}
