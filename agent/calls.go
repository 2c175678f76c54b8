package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"brolly/internal/llm"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools"
)

const (
	maxCallsPerStep = 16
	maxFoundTools   = 16
	maxResultBytes  = 32 << 10
)

// addCalls stores a reply's calls, each with a place for its result, so that no
// crash can leave one unpaired.
func (r *run) addCalls(tx *store.Tx, reply llm.Message, own bool) {
	r.Steps++
	r.Allowed = ""
	r.add(tx, memory.Entry{Message: reply, Speaker: memory.Assistant, Own: own})
	for _, call := range reply.Calls {
		r.add(tx, memory.Entry{
			Message: llm.Message{Role: llm.ToolResult, CallID: call.ID},
			Speaker: call.Name,
			State:   memory.Pending,
			Own:     own,
		})
	}
}

// pendingCall is one call of the latest step on its way to a result.
type pendingCall struct {
	llm.Call
	tools.Prepared
	// at is the index of the call's result in the view.
	at     int
	result tools.Result
	err    error
	took   time.Duration
	// approved is true if the person has allowed the call as it was shown. over names the allowance that the call
	// would exceed.
	approved bool
	over     tools.Effect
}

func (c *pendingCall) runsHere() bool { return c.err != nil || c.Subtask == nil }

// unfinishedCalls prepares the latest step's calls that have no result yet. A call that must not run has its err set.
func (r *run) unfinishedCalls() (calls []*pendingCall, own bool) {
	step := len(r.view) - 1
	for step >= 0 && r.view[step].Role == llm.ToolResult {
		step--
	}
	if step < 0 || len(r.view[step].Calls) == 0 {
		return nil, false
	}
	own = r.view[step].Own
	setting := r.call(own)
	for i, call := range r.view[step].Calls {
		c := &pendingCall{Call: call, at: step + 1 + i}
		c.OwnErrors = true // until a tool has had its say
		state := r.view[c.at].State
		if state == "" {
			continue
		}
		switch tool, offered := r.Tools.Find(setting, call.Name); {
		case state == memory.Started:
			if offered {
				c.Prepared, _ = tool.Prepare(setting, call.Arguments) // only to name it
			}
			c.err, c.OwnErrors = errors.New(unfinished[state]), true
			c.result.Receipt = queue.Receipt{Text: r.Caller.Lang.Say("call.interrupted", r.label(c)), NoChange: true}
		case i >= maxCallsPerStep:
			c.err = fmt.Errorf("not run: make at most %d calls in one step", maxCallsPerStep)
		case !offered:
			c.err = fmt.Errorf("there is no tool %q here; use one of those that you were given", plaintext.Line(call.Name, 64))
		default:
			c.Prepared, c.err = tool.Prepare(setting, call.Arguments)
		}
		calls = append(calls, c)
	}
	return calls, own
}

// runCalls runs the latest step's calls in order. Reads that are next to each other run at the same time. It suspends
// the turn at a call that needs an approval or a sub-agent.
func (r *run) runCalls(ctx context.Context) (suspended bool, err error) {
	calls, own := r.unfinishedCalls()
	for len(calls) > 0 {
		batch, err := r.nextBatch(calls, own)
		switch {
		case err != nil:
			return false, err
		case len(batch) == 0:
			if asked, err := r.seekApproval(calls, own); asked || err != nil {
				return true, err
			}
			continue
		case !batch[0].runsHere():
			return true, r.delegate(batch, own)
		}
		if err := r.markStarted(batch[0]); err != nil {
			return false, err
		}
		r.execute(ctx, batch)
		// A call that ran to its end keeps its result even if the turn is being stopped.
		if ctx.Err() != nil && slices.ContainsFunc(batch, func(c *pendingCall) bool { return c.err != nil }) {
			return false, ctx.Err()
		}
		var moved bool
		if err := r.commit(func(tx *store.Tx) {
			for _, c := range batch {
				r.storeResult(tx, c)
			}
			moved = r.followSettings(tx)
		}); err != nil || ctx.Err() != nil {
			return false, errors.Join(err, ctx.Err())
		}
		calls = calls[len(batch):]
		if moved {
			calls, _ = r.unfinishedCalls()
		}
	}
	return false, nil
}

// followSettings takes up the settings that a call has changed, and reports whether the calls after it would now read
// a time or a place differently. The turn keeps the model that it began with.
func (r *run) followSettings(tx *store.Tx) (moved bool) {
	before := r.prefs
	r.prefs = r.settings(tx)
	r.prefs.Model, r.prefs.Think, r.prefs.Agent = before.Model, before.Think, before.Agent
	return r.prefs.Zone != before.Zone || r.prefs.Place != before.Place || r.prefs.Holidays != before.Holidays
}

// nextBatch returns the leading calls that may run together now: reads, subtasks for
// sub-agents, or one that changes something. It is empty if the first needs an approval.
func (r *run) nextBatch(calls []*pendingCall, own bool) ([]*pendingCall, error) {
	reads := func(c *pendingCall) bool { return c.err != nil || c.Risk == rights.Read }
	for i, c := range calls {
		first := calls[0]
		if together := reads(first) && reads(c) || !first.runsHere() && !c.runsHere(); i > 0 && !together {
			return calls[:i], nil
		}
		if c.err != nil {
			continue
		}
		// The allowance may refuse a subtask. Its error is then stored in a batch of its own.
		if asks, err := r.mustAsk(c, own); err != nil || asks || c.runsHere() != first.runsHere() {
			return calls[:i], err
		}
	}
	return calls, nil
}

// markStarted records that a call has begun, so that a restart does not repeat a call which is unsafe to repeat.
func (r *run) markStarted(c *pendingCall) error {
	if c.Replayable || c.err != nil {
		return nil //nolint:nilerr // the call's error becomes its result
	}
	return r.commit(func(tx *store.Tx) { r.setState(tx, c.at, memory.Started) })
}

func (r *run) setState(tx *store.Tx, at int, state memory.CallState) {
	r.view[at].State = state
	r.conv.Amend(tx, r.view[at])
}

// label names a call for the person in one short line.
func (r *run) label(c *pendingCall) string {
	return plaintext.Line(r.Secrets.Clean(r.Caller.Scope, c.Name+" "+cmp.Or(c.Exact, c.ArgumentLines)), 100)
}

func (r *run) execute(ctx context.Context, batch []*pendingCall) {
	var running sync.WaitGroup
	for _, c := range batch {
		if c.err != nil {
			continue
		}
		r.preview.Working(r.label(c))
		running.Go(func() {
			began := time.Now()
			defer func() {
				c.took = time.Since(began)
				if p := recover(); p != nil {
					r.Log.Error("a tool panicked", "tool", c.Name, "panic", p, "stack", string(debug.Stack()))
					c.err, c.OwnErrors = errors.New("the tool broke; do not repeat this call"), true
				}
			}()
			c.result, c.err = c.Run(ctx, c.approved)
		})
	}
	running.Wait()
}

// storeResult commits a call's own write, its result, its receipt and what it sends.
func (r *run) storeResult(tx *store.Tx, c *pendingCall) {
	if c.err == nil && c.result.Commit != nil {
		c.result, c.err = c.result.Commit(tx)
	}
	result, e := c.result, &r.view[c.at]
	if c.err != nil {
		result = tools.Result{Text: "Error: " + c.err.Error(), Own: result.Own || c.OwnErrors, Receipt: result.Receipt, SkipIndex: true}
	}
	if result.Credit != "" && !slices.Contains(r.Credits, result.Credit) {
		r.Credits = append(r.Credits, result.Credit)
	}
	if result.Receipt.Text != "" {
		r.Receipts = append(r.Receipts, result.Receipt)
		r.logDone(tx, c, e.Own && result.Own)
	}
	r.Answers = slices.DeleteFunc(r.Answers, func(id string) bool { return id == result.AnsweredLater })
	if result.Learned != "" {
		r.conv.Learned = append(r.conv.Learned, result.Learned)
	}
	if len(result.Found) > 0 {
		found := append(slices.DeleteFunc(r.conv.Found, func(name string) bool {
			return slices.Contains(result.Found, name)
		}), result.Found...)
		r.conv.Found, r.prompt = found[max(len(found)-maxFoundTools, 0):], nil
	}
	e.Text = shorten(r.Secrets.Clean(r.Caller.Scope, strings.ToValidUTF8(result.Text, "\uFFFD")), maxResultBytes)
	e.State = ""
	e.Own = e.Own && result.Own
	e.MayFetchLinks, e.Searched = result.MayFetchLinks, result.Searched
	e.SkipIndex, e.Untrusted = result.SkipIndex, !result.Own && c.err == nil
	e.Pictures, e.Unread, e.Transient = result.Pictures, result.Unread, result.Transient
	if c.err == nil && !result.Own && !result.SkipIndex {
		// Add the saved facts that are about the same subject as the page or the mail.
		*e = r.withMemories(r.Memory.OnSubject(memory.Query{Scope: r.Caller.Scope, Text: e.Text, Now: r.prefs.Now()}), *e)
	}
	r.conv.Amend(tx, *e)
	for _, m := range result.Posts {
		r.post(tx, m)
	}
	r.preview.Did(r.Secrets.Clean(r.Caller.Scope, result.Shown))
	step := trace.Step{Kind: trace.Tool, Name: c.Name, Detail: c.Arguments, Failed: c.err != nil, Took: c.took}
	if !e.Transient {
		step.Outcome = e.Text
	}
	r.record(step)
}

func (r *run) logDone(tx *store.Tx, c *pendingCall, own bool) {
	line := memory.Logged{At: r.prefs.Now(), What: memory.Doing, Text: strings.TrimPrefix(c.result.Receipt.Text, "✓ ")}
	if !own {
		line.Text = c.Name
	}
	isQuestion := c.result.Receipt.Offer != nil && c.result.Receipt.Offer.IsQuestion()
	if !c.result.Logged && c.err == nil && !isQuestion {
		memory.Log(tx, r.Caller.Scope, line)
	}
}

// post sends a tool's message ahead of the reply.
func (r *run) post(tx *store.Tx, m queue.Message) {
	m.Own, m.Trace, r.Spoke = r.own(), r.Trace.ID, true
	if !r.background() || m.Words() == "" {
		r.Outbox.Post(tx, r.Caller, m)
	} else if schedules.Wanted(tx, r.Task.Run) {
		r.Scheduler.Deliver(tx, queue.Item{Caller: r.Caller, Task: r.Task}, m)
	}
}

// shorten cuts the middle out of text that is over a number of bytes, and says so.
func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return fmt.Sprintf("%s\n[… %d bytes cut …]\n%s", plaintext.Head(text, most*3/4), len(text)-most, plaintext.Tail(text, most/4))
}
