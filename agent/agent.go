// Package agent runs turns: it takes a message or a task from the inbox, lets
// the model call tools until it has an answer, and leaves that in the outbox.
// The transcript is the journal, so a turn resumes from it after a crash.
package agent

import (
	"context"
	"errors"
	"sync"
	"time"

	"brolly/internal/budget"
	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/secret"
	"brolly/internal/store"
	"brolly/internal/workspace/media"
	"brolly/schedules"
	"brolly/tools"
)

// Options are what an Agent needs beside the core.
type Options struct {
	Ledger  *budget.Ledger
	Media   media.Reader
	Secrets *secret.Redactor
	Models  Failover
	Tools   *tools.Box
	Preview func(context.Context, chat.PreviewFor) chat.Preview
}

// Agent runs turns. It is safe for concurrent use, with one turn at a time in each lane.
type Agent struct {
	tools.Core
	Options

	mu      sync.Mutex
	running map[queue.Lane]*activity
	holds   map[*hold]struct{}
	// terminals holds what the person has allowed in each terminal's current session.
	terminals map[chat.Address]terminalGrants
}

// New returns an agent.
func New(core tools.Core, o Options) *Agent {
	return &Agent{
		Core:      core,
		Options:   o,
		running:   map[queue.Lane]*activity{},
		holds:     map[*hold]struct{}{},
		terminals: map[chat.Address]terminalGrants{},
	}
}

// Handle works on a message, a task or the answer to an approval.
func (a *Agent) Handle(ctx context.Context, item *queue.Item) error {
	return a.inLane(ctx, item, func(ctx context.Context, r *run) error {
		ready, err := r.begin(ctx)
		if err != nil || !ready {
			return err
		}
		return r.loop(ctx)
	})
}

// Retire gives up on an item that keeps failing, and says so.
func (a *Agent) Retire(tx *store.Tx, item queue.Item) {
	r := a.newRun(&item)
	if r.load(tx) && r.Item == item.ID {
		r.retireEntries(tx)
		r.close(tx, queue.Message{}, say.Error("retired", plaintext.Line(r.Trace.Title, 60)))
	} else {
		a.refuse(tx, item, say.Error("retired", plaintext.Line(item.Event.Text+item.Task.Title, 60)))
	}
}

// retireEntries hides the turn from the model. Otherwise every later request would repeat what made it fail.
func (r *run) retireEntries(tx *store.Tx) {
	entries := r.thisTurn()
	for i := range entries {
		if e := &entries[i]; !e.BetweenTurns {
			e.Retired = true
			r.conv.Amend(tx, *e)
		}
	}
	r.conv.Learned = nil
}

// refuse ends an item before its turn has begun, and reports the failure to whoever waits for it.
func (a *Agent) refuse(tx *store.Tx, item queue.Item, failure error) {
	a.Inbox.Done(tx, item)
	failure = item.Caller.Advise(failure)
	switch {
	case item.Kind == queue.Report:
	case item.Task.Asked:
		a.report(tx, item, queue.Message{}, failure)
		return
	case item.Task.Exists():
		a.Scheduler.Finish(tx, item, schedules.Outcome{Err: failure})
		return
	}
	m := queue.Text(say.Why(item.Caller.Lang, failure))
	m.Answers, m.Failed, m.Reply = []string{item.Event.MessageID}, true, true
	if item.Kind == queue.Said {
		m.Offer = retryOffer(item, failure)
	}
	a.Outbox.Post(tx, item.Caller, m)
}

// Expire removes the records that turns have left behind.
func Expire(db *store.DB) error {
	const life = 7 * 24 * time.Hour
	return errors.Join(
		allowances.Expire(db, func(a allowance) bool { return time.Since(a.At) > life }),
		waits.Expire(db, func(at time.Time) bool { return time.Since(at) > life }),
	)
}
