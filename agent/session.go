package agent

import (
	"context"
	"slices"

	"brolly/internal/chat"
	"brolly/internal/llm"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/memory"
)

// The functions below change a chat's conversation, so their commands wait their turn in its lane.

// CloseWaitingTurn closes the turn that awaits an approval, if there is one, so that the chat can change conversation.
func (a *Agent) CloseWaitingTurn(tx *store.Tx, command queue.Item) {
	if r := a.newRun(&command); r.load(tx) {
		r.withdrawApproval(tx)
		r.close(tx, queue.Message{}, nil)
	}
}

const retryNote = "They ask you to answer their last message afresh."

// Retry queues the caller's last message again.
func (a *Agent) Retry(tx *store.Tx, command queue.Item) error {
	if command.Delayed {
		return say.Error("still.waiting")
	}
	conv, _ := memory.Current(tx, command.Caller)
	for e := range conv.Backward(tx) {
		if e.Role != llm.User || e.BetweenTurns {
			continue
		}
		item := queue.Item{
			Kind:   queue.Said,
			Caller: command.Caller,
			Event:  command.Event,
			Arg:    retryNote,
		}
		// In a group it may be someone else's, and a guest's words must not become a member's.
		item.Event.Text = ""
		if e.Own {
			item.Event.Text = e.Text
		}
		a.Inbox.Add(tx, command.In(), item)
		return nil
	}
	return say.Error("retry.nothing")
}

// inspect loads a chat's conversation into a run, without starting a turn.
func (a *Agent) inspect(tx *store.Tx, r *run) {
	r.conv, _ = memory.Current(tx, r.Caller)
	r.view = r.conv.View(tx)
	r.prefs = a.People.For(tx, r.Caller)
	r.first = r.conv.Last + 1
}

// Compact summarises a chat's conversation and answers the command.
func (a *Agent) Compact(ctx context.Context, command queue.Item) error {
	if command.Delayed {
		return say.Error("still.waiting")
	}
	return a.inLane(ctx, &command, func(ctx context.Context, r *run) error {
		if err := r.commit(func(tx *store.Tx) { a.CloseWaitingTurn(tx, command); a.inspect(tx, r) }); err != nil {
			return err
		}
		lang := r.Caller.Lang
		before := r.tokens(r.view, noCap) + len(r.conv.Summary)/llm.BytesPerToken
		m := queue.Text(lang.Say("compact.nothing"))
		if len(r.view) > 0 && len(a.Models) > 0 {
			err := r.summarise(ctx, len(r.view))
			m = queue.Text(lang.Say("compacted", before, len(r.conv.Summary)/llm.BytesPerToken))
			if ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				m = queue.Text(lang.Say("compact.failed", err))
				m.Failed = true
			}
		}
		return r.commit(func(tx *store.Tx) {
			if r.conv.ID != 0 {
				r.conv.Save(tx)
			}
			r.Answers = []string{command.Event.MessageID}
			for _, part := range r.messages(tx, m) {
				a.Outbox.Post(tx, r.Caller, part)
			}
			a.Inbox.Done(tx, command)
		})
	})
}

// Context words what fills the prompt of a chat's next turn.
func (a *Agent) Context(by chat.Caller) (string, error) {
	r := a.newRun(&queue.Item{Caller: by})
	if err := a.DB.View(func(tx *store.Tx) error { a.inspect(tx, r); return nil }); err != nil {
		return "", err
	}
	p, err := r.prefix()
	if err != nil {
		return "", err
	}
	all, limit := r.tokens(r.view, noCap), a.Config.Limits.WorkingTokens
	results := r.tokens(slices.DeleteFunc(r.view, func(e memory.Entry) bool { return e.Role != llm.ToolResult }), noCap)
	if len(a.Models) > 0 {
		limit = min(limit, a.Models.named(r.chosenModel()).ContextTokens*3/4)
	}
	return by.Lang.Say("context.report", p.tokens()+all, limit,
		len(p.instructions)/llm.BytesPerToken, len(p.known)/llm.BytesPerToken,
		p.toolBytes()/llm.BytesPerToken, len(p.summary)/llm.BytesPerToken, all-results, results), nil
}

// State returns how a chat's session stands.
func (a *Agent) State(tx *store.Tx, by chat.Caller) chat.Session {
	r := a.newRun(&queue.Item{Caller: by})
	a.inspect(tx, r)
	t, open := turns.Get(tx, by.Scope, queue.SessionLane(by).Name)
	items := a.Inbox.Waiting(tx, queue.SessionLane(by))
	waiting := len(items)
	pending, _ := approvals.Get(tx, by.Scope, store.Key(t.Approval))
	s := chat.Session{
		Working:        waiting > 0 || open && r.delegating(),
		AwaitsApproval: t.Approval != 0,
		AwaitsEdit:     pending.Editor != nil,
		Waiting:        max(waiting-1, 0),
		Delayed:        waiting > 0 && items[0].Delayed && t.Paused,
		Outside:        !r.own() && (open || !r.idleLongEnough()),
	}
	if len(a.Models) > 0 {
		s.Model = r.chosenModel()
	}
	return s
}
