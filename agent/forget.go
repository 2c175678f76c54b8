package agent

import (
	"slices"

	"brolly/internal/chat"
	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/workspace"
	"brolly/memory"
)

// Forget removes a target from a scope's open turns and approvals, and ends the turns
// that cannot go on without it. It must be called under a Hold.
func (a *Agent) Forget(tx *store.Tx, t memory.Target) {
	s := t.Scope
	inCall := func(call llm.Call) bool { return t.Holds(plaintext.Values(call.Arguments)) }
	inTask := func(task queue.Task) bool { return slices.ContainsFunc(queue.Item{Task: task}.Texts(), t.Derived) }
	var withdrawn []approval
	approvals.DeleteIf(tx, s, func(pending approval) bool {
		mentions := func(c askedCall) bool { return inCall(c.Call) || t.Holds(c.Grant) || t.Derived(c.Sentence) }
		affected := slices.ContainsFunc(pending.calls(), mentions) || inTask(pending.Task) || !queue.Offered(tx, pending.Caller, pending.Message)
		if affected {
			withdrawn = append(withdrawn, pending)
		}
		return affected
	})
	for _, pending := range withdrawn {
		queue.Withdraw(tx, pending.Caller, pending.Message)
		a.Inbox.Done(tx, pending.Timer)
	}
	var lanes []string
	for lane := range turns.Scan(tx, s, "", "") {
		lanes = append(lanes, lane)
	}
	for _, lane := range lanes {
		r := a.newRun(&queue.Item{Caller: chat.Caller{Scope: s}, Lane: lane})
		r.load(tx)
		r.Receipts = slices.DeleteFunc(r.Receipts, func(receipt queue.Receipt) bool {
			return slices.ContainsFunc(append(receipt.Texts(), workspace.EarlierText(receipt.Undo)), t.Derived)
		})
		r.Notices, r.Grants = slices.DeleteFunc(r.Notices, t.Derived), slices.DeleteFunc(r.Grants, t.Holds)
		r.Transcripts = slices.DeleteFunc(r.Transcripts, t.Derived)
		if r.Trace.Mentions(t.Derived) {
			r.Trace.Title, r.Trace.Steps = "", nil
		}
		r.item.ID = r.Item
		_, asking := approvals.Get(tx, s, store.Key(r.Approval))
		delegating := r.delegating() && !slices.ContainsFunc(r.thisTurn(), func(e memory.Entry) bool { return slices.ContainsFunc(e.Calls, inCall) })
		if (a.Inbox.Holds(tx, r.item) || asking || delegating) && !inTask(r.Task) {
			turns.Put(tx, s, lane, r.turn)
		} else {
			r.close(tx, queue.Message{}, nil)
		}
	}
}
