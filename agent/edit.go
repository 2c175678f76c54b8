package agent

import (
	"fmt"
	"time"

	"brolly/internal/chat"
	"brolly/internal/llm"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/memory"
)

// askForEdit answers a press of Edit. The press has used up the question's buttons, so from now on the approval can
// only be cancelled, expire, or end with the presser's next message.
func (a *Agent) askForEdit(tx *store.Tx, by chat.Caller, id uint64, pending approval, press chat.Event) {
	expires := time.Now().Add(chatApprovalLife)
	m := queue.Text(by.Lang.Say("approval.edit_how"), pending.EditHint)
	m.Answers, m.Reply, m.Own = []string{press.MessageID}, true, true
	m.Offer = queue.Ask(queue.Choice{Label: by.Lang.Say("cancel"), Action: queue.Approval, Arg: verdictArg(id, deny), Word: "deny"})
	m.Offer.Expires = expires
	a.Inbox.Done(tx, pending.Timer)
	pending.Editor, pending.Message, pending.Timer = &by, a.Outbox.Post(tx, by, m), a.expireAt(tx, pending.Caller, id, expires)
	approvals.Put(tx, by.Scope, store.Key(id), pending)
}

// takeEdit ends the approval on which the sender of the turn's message has pressed Edit, if there is one.
func (r *run) takeEdit(tx *store.Tx) (pending *approval) {
	by := r.item.Caller
	all := approvals.List(tx, by.Scope, "")
	for i := range all {
		if editor := all[i].Editor; editor != nil && editor.Is(by) && editor.Address == by.Address {
			pending = &all[i]
		}
	}
	if pending == nil {
		return nil
	}
	queue.Withdraw(tx, by, pending.Message)
	if pending.Lane != r.item.Lane { // a task asked, and goes on without the call
		pending.Editor = nil
		approvals.Put(tx, by.Scope, store.Key(pending.ID), *pending)
		r.agent.forward(tx, *pending, verdictArg(pending.ID, edit), chat.Event{})
		return pending
	}
	approvals.Delete(tx, by.Scope, store.Key(pending.ID))
	r.Inbox.Done(tx, pending.Timer)
	if r.load(tx) && r.Approval == pending.ID {
		r.apply(tx, *pending, edit)
	}
	return pending
}

// asEdit tells the model which calls a message is meant to change. They may have come from a task that it cannot see.
func (a approval) asEdit(message memory.Entry) memory.Entry {
	message.Context = lines(message.Context, "They pressed Edit on the call below, which will not run. This message says what to change. "+
		"Make the call again with that change and all else the same. If they give the new wording, use it word for word.")
	for _, asked := range a.calls() {
		if shown := asked.Call.Name + " " + asked.Call.Arguments; a.Own {
			message.Context = lines(message.Context, shown)
		} else {
			message.Attached = lines(message.Attached, shown)
		}
	}
	return message
}

// editExactly makes the edited call again without the model, if its tool can read the change that the person typed.
// The new call asks for an approval of its own.
func (r *run) editExactly(pending *approval, message memory.Entry) error {
	own := pending.Own && r.own()
	tool, offered := r.Tools.Find(r.call(own), pending.Call.Name)
	if !offered || tool.Edit == nil || len(pending.More) > 0 || message.Attached != "" {
		return nil
	}
	arguments, exact := tool.Edit(pending.Call.Arguments, message.Text)
	if !exact {
		return nil
	}
	call := llm.Call{ID: fmt.Sprint("edited_", r.item.ID), Name: pending.Call.Name, Arguments: arguments}
	return r.commit(func(tx *store.Tx) { r.addCalls(tx, llm.Message{Role: llm.Assistant, Calls: []llm.Call{call}}, own) })
}
