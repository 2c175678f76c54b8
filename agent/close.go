package agent

import (
	"cmp"
	"errors"
	"time"

	"brolly/internal/llm"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/memory"
	"brolly/schedules"
)

// messages returns m with the turn's notices and receipts added, as one message or several.
func (r *run) messages(tx *store.Tx, m queue.Message) []queue.Message {
	if m.Words() != "" && m.Offer == nil && !m.Failed {
		m, r.Credits = m.WithText(r.Credits...), nil
	}
	m = m.WithText(r.Notices...)
	m.Own, m.Trace, m.Answers = r.own(), r.Trace.ID, r.Answers
	m.Reply = m.Reply || !r.background()
	m.Replace, _ = previews.Get(tx, r.Caller.Scope, r.item.Lane)
	if m.Replace != "" {
		previews.Delete(tx, r.Caller.Scope, r.item.Lane)
	}
	if r.Caller.Address.Group && len(r.Answers) > 0 {
		m.ReplyTo = r.Answers[len(r.Answers)-1]
	}
	if len(r.Transcripts) > 0 && m.Offer == nil && m.Words() != "" {
		show := queue.Choice{Label: r.Caller.Lang.Say("transcript"), Action: queue.Reveal, Arg: paragraphs(r.Transcripts...)}
		m.Offer, r.Transcripts = &queue.Offer{Rows: [][]queue.Choice{{show}}}, nil
	}
	all := m.WithReceipts(r.Caller.Lang, r.Receipts...)
	r.Notices, r.Receipts, r.Answers = nil, nil, nil
	return all
}

// unfinished is what a model is told of a call that its turn left without a result.
var unfinished = map[memory.CallState]string{
	memory.Pending:   "Not run: the turn ended first.",
	memory.Allowed:   "Not run: the turn ended first.",
	memory.Asked:     "Not run: awaiting approval. Do not ask again; it runs if the person allows it.",
	memory.Delegated: "No report yet. Unless it was stopped, it goes on and reports to the chat; do not repeat it.",
	memory.Started:   "Interrupted, outcome unknown: it may have happened. Check before you repeat it.",
}

// close ends the turn with a message, or with the failure that left it without one.
func (r *run) close(tx *store.Tx, m queue.Message, failure error) {
	if failure == nil && r.delegating() {
		r.notice(r.Caller.Lang.Say("still.delegated"))
	}
	for i := range r.view {
		if e := &r.view[i]; e.State != "" {
			e.Text, e.State, e.SkipIndex = unfinished[e.State], "", true
			r.conv.Amend(tx, *e)
		} else if e.Transient || e.Unread != nil {
			e.Text, e.Transient, e.Unread = "[No longer in view. Call the tool again if you need it.]", false, nil
			r.conv.Amend(tx, *e)
		}
	}
	if failure != nil {
		failure = r.Caller.Advise(failure)
		r.Trace.Failure = r.Secrets.Clean(r.Caller.Scope, say.Why(r.Caller.Lang, failure))
		r.Trace.Stopped = errors.Is(failure, say.Phrase("stopped"))
		m.Offer = retryOffer(r.retryItem(), failure)
	}
	if r.background() {
		r.closeTask(tx, m, failure)
	} else {
		r.closeChat(tx, m, failure)
	}
	r.Trace.Took, r.Trace.Outside = time.Since(r.Trace.At), !r.own()
	trace.Put(tx, r.Caller.Scope, r.Trace)
	if !r.Delegated && !r.subAgent() {
		allowances.Delete(tx, r.Caller.Scope, store.Key(r.root()))
	}
	turns.Delete(tx, r.Caller.Scope, r.item.Lane)
	r.Inbox.Done(tx, queue.Item{ID: r.Item, Lane: r.item.Lane, Caller: r.Caller})
	r.open = false
}

func (r *run) closeChat(tx *store.Tx, m queue.Message, failure error) {
	r.logExchange(tx, m.Words())
	if failure != nil {
		m.Segments = queue.Text(r.Trace.Failure).Segments
		m.Failed = !errors.Is(failure, say.Phrase("stopped"))
		if _, down := errors.AsType[*outage](failure); down && m.Offer == nil {
			m = m.WithText(r.Caller.Lang.Say("model.retry_hint"))
		}
	}
	for _, part := range r.messages(tx, m) {
		if part.Words() != "" {
			r.Trace.Message = cmp.Or(r.Trace.Message, r.Outbox.Post(tx, r.Caller, part))
		}
	}
	r.conv.Settled = r.conv.Last
	r.conv.Save(tx)
	s := r.Caller.Scope
	tx.OnCommit(func() { r.Memory.Changed(s) })
}

// closeTask drops the task's session. What it delivered is noted in the chat's.
func (r *run) closeTask(tx *store.Tx, m queue.Message, failure error) {
	if r.Task.Asked {
		r.closeSubtask(tx, m, failure)
	} else {
		all := r.messages(tx, m)
		item := queue.Item{Caller: r.Caller, Task: r.Task}
		outcome := schedules.Outcome{Message: all[0], Footer: r.trialCost(tx), Spoke: r.Spoke, Err: failure}
		r.Trace.Message = r.Scheduler.Finish(tx, item, outcome)
		for _, part := range all[1:] {
			r.Outbox.Post(tx, r.Caller, part)
		}
	}
	r.conv.Delete(tx)
}

// logExchange puts what was asked in the daily log, with the answer unless that is outside content.
func (r *run) logExchange(tx *store.Tx, answer string) {
	for _, e := range r.thisTurn() {
		if e.Role != llm.User || e.BetweenTurns || !e.Own || e.Text == "" {
			continue
		}
		line := memory.Logged{At: e.At, What: memory.Asking, Text: e.Text}
		if answer != "" && r.own() {
			line.Text = memory.Exchange(e.Text, answer)
		}
		if r.Caller.Address.Group {
			line.Speaker = e.Speaker
		}
		memory.Log(tx, r.Caller.Scope, line)
	}
}
