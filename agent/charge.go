package agent

import (
	"context"
	"time"

	"brolly/internal/budget"
	"brolly/internal/llm"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/schedules/when"
)

// checkpointTokens is how much of a reply may have been streamed, and not charged, when a kill comes.
const checkpointTokens = 1000

// bill describes the turn's next model call to the ledger.
func (r *run) bill(m *Model, req llm.Request) budget.Call {
	call := budget.Call{
		Scope:    r.Caller.Scope,
		Now:      r.prefs.Now(),
		Job:      r.Task.Run.Job,
		Turn:     r.Trace.Cost,
		SubAgent: r.subAgent(),
		Price:    m.Price,
		Input:    req.Tokens(),
	}
	if r.subAgent() || r.Delegated {
		call.Team = r.root()
	}
	return call
}

// payForLostCall charges the input of the call that a kill cut off, which was much like the next one's.
// It counts against the day and the month. A restart is not the request's fault, so its own cap is spared.
func (r *run) payForLostCall(next budget.Call) error {
	if !r.lostCall {
		return nil
	}
	r.lostCall, next.Team = false, 0
	return r.commit(func(tx *store.Tx) { r.Ledger.Spend(tx, next, llm.Usage{Input: next.Input}, 1) })
}

// attempt makes one call, if the budget allows, and counts what it cost, however it ends.
func (r *run) attempt(ctx context.Context, m *Model, kind trace.Kind, req llm.Request) (llm.Reply, error) {
	if err := r.payForLostCall(r.bill(m, req)); err != nil {
		return llm.Reply{}, err
	}
	// An earlier attempt's cost must not wait in memory for as long as this one takes.
	if len(r.charges) > 0 {
		if err := r.commit(func(*store.Tx) {}); err != nil {
			return llm.Reply{}, err
		}
	}
	charge, err := r.Ledger.Reserve(ctx, r.bill(m, req))
	if err != nil {
		return llm.Reply{}, err
	}
	r.charges = append(r.charges, charge)
	checkpoint := checkpointTokens
	req.Progress = func(output int) {
		if output >= checkpoint {
			checkpoint = output + checkpointTokens
			_ = charge.Checkpoint(llm.Usage{Output: output}) // the whole cost is stored when the call ends
		}
	}
	limited, cancel := context.WithTimeout(ctx, maxCallTime)
	defer cancel()
	began := time.Now()
	reply, err := m.Client.Complete(limited, req, func(text string) {
		if kind == trace.Model {
			r.preview.Write(text)
		}
	})
	r.Trace.Cost = r.Trace.Cost.Plus(charge.End(reply.Usage))
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = &llm.Error{Fault: llm.Stalled, Detail: "no whole reply in " + when.Span(maxCallTime, say.English)}
	}
	if err != nil || len(reply.Message.Calls) > 0 {
		r.preview.Restart()
	}
	step := trace.Step{Kind: kind, Name: m.Name, Took: time.Since(began), Usage: reply.Usage, Failed: err != nil}
	if err != nil {
		step.Outcome = err.Error()
		r.Log.Warn("a model call failed", "model", m.Name, "error", err)
	}
	// A long outage would otherwise fill the trace with one refusal.
	if err == nil || !r.item.Delayed || reply.Usage != (llm.Usage{}) {
		r.record(step)
	}
	return reply, err
}
