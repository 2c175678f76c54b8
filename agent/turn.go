package agent

import (
	"cmp"
	"slices"
	"time"

	"brolly/internal/budget"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/memory"
	"brolly/tools"
)

var (
	// Both are keyed by lane. A preview's id has its own table because another goroutine writes it.
	turns    = store.NewTable[turn]("turns")
	previews = store.NewTable[string]("previews")
)

// turn is what a turn needs, beside its transcript, to go on after a restart.
type turn struct {
	Caller       chat.Caller `json:"caller"`
	Conversation uint64      `json:"conversation"`
	// First is the id of its first entry.
	First uint64 `json:"first"`
	// Item is the inbox item that the turn is working on. It is zero while the turn waits for an approval or a
	// sub-agent.
	Item       uint64     `json:"item,omitempty"`
	Approval   uint64     `json:"approval,omitempty"`
	Task       queue.Task `json:"task,omitzero"`
	Model      string     `json:"model,omitempty"`
	TerminalID string     `json:"sitting,omitempty"`
	// Answers lists the platform's ids of the messages that the turn is answering.
	Answers  []string    `json:"answers,omitempty"`
	Mentions []chat.User `json:"mentions,omitempty"`
	Steps    int         `json:"steps,omitempty"`
	Grants   []string    `json:"grants,omitempty"`
	// Written is when the person wrote the turn's latest message.
	Written time.Time `json:"written,omitzero"`
	// Allowed holds the digests of the calls that the person has approved in this step, one to a line.
	Allowed string `json:"allowed,omitempty"`
	// Notices and Receipts go out with its next message.
	Notices  []string        `json:"notices,omitempty"`
	Receipts []queue.Receipt `json:"receipts,omitempty"`
	// Credits go under its answer, if it gives one.
	Credits []string `json:"credits,omitempty"`
	// Transcripts are what the turn's voice notes were heard to say.
	Transcripts []string `json:"transcripts,omitempty"`
	// Spoke is true once a tool has sent a message. Delegated is true once the turn has started a sub-agent.
	Spoke     bool `json:"spoke,omitempty"`
	Delegated bool `json:"delegated,omitempty"`
	// Unaddressed is true if none of its messages was said to brolly, as can be so in a group.
	Unaddressed bool `json:"unaddressed,omitempty"`
	// Paused is true if brolly interrupted the turn itself. A turn that resumes without it was cut off by a kill.
	Paused bool        `json:"paused,omitempty"`
	Trace  trace.Trace `json:"trace"`
}

// run is a turn that is running, with everything that it needs in memory. If a commit fails, the run is dropped and
// the next one starts from what was stored.
type run struct {
	*tools.Core
	*Options
	agent *Agent
	turn
	transcript
	window window
	item   queue.Item
	// open is true while the turn is stored in the turns table.
	open    bool
	prefs   people.Prefs
	preview chat.Preview
	// charges are the model calls whose cost the next commit stores.
	charges []*budget.Hold
	// lostCall is true if a kill cut off a model call, which has not been paid for.
	lostCall bool
	// lastAccepted is when the latest of the turn's messages was accepted.
	lastAccepted time.Time
	restarts     int
}

func (a *Agent) newRun(item *queue.Item) *run {
	r := &run{Core: &a.Core, Options: &a.Options, agent: a, preview: chat.NoPreview{}}
	r.window.working = a.Config.Limits.WorkingTokens
	r.item, r.Caller, r.lastAccepted = *item, item.Caller, item.Queued
	return r
}

func (r *run) background() bool { return r.Task.Exists() }

// root returns the id of the turn that a person or a job started. For a sub-agent, that is its parent's.
func (r *run) root() uint64 { return cmp.Or(r.Task.Parent.Turn, r.Trace.ID) }

// settings returns the chat's preferences. Their seat says whether this is a conversation, a task or a sub-agent.
func (r *run) settings(tx *store.Tx) people.Prefs {
	p := r.People.For(tx, r.Caller)
	if r.subAgent() {
		p.Seat = p.Seat.Doing(rights.SubAgent)
	} else if r.background() {
		p.Seat = p.Seat.Doing(rights.Task)
	}
	return p
}

// call returns what a tool is told about the turn. own is true if the model had no outside content in view.
func (r *run) call(own bool) tools.Call {
	return tools.Call{
		Caller:   r.Caller,
		Prefs:    r.prefs,
		Own:      own,
		Typed:    r.typed(),
		Written:  chat.AsOf(r.Written),
		Private:  func(text string) bool { return r.privateWords().In(text) },
		Task:     r.Task,
		Mentions: r.Mentions,
		Given:    r.linkWasGiven,
		Agents:   r.agents(),
		Found:    r.conv.Found,

		Message:     &r.item,
		HasReceipts: len(r.Receipts) > 0,
		KeepReceipt: r.keepReceipt,
	}
}

// keepReceipt changes only the stored turn. The run adds the receipt to its own copy with the call's result.
func (r *run) keepReceipt(tx *store.Tx, receipt queue.Receipt) {
	if stored, found := turns.Get(tx, r.Caller.Scope, r.item.Lane); found {
		stored.Receipts = append(stored.Receipts, receipt)
		turns.Put(tx, r.Caller.Scope, r.item.Lane, stored)
	}
}

// agents lists the named agents that apply: the chat's, and then the task's.
func (r *run) agents() (all []config.Agent) {
	if r.prefs.Agent.Name != "" {
		all = append(all, r.prefs.Agent)
	}
	if i := slices.IndexFunc(r.Config.Agents, func(a config.Agent) bool { return a.Name == r.Task.Agent }); i >= 0 {
		all = append(all, r.Config.Agents[i])
	}
	return all
}

// persona is the named agent whose soul and model the turn has, if any.
func (r *run) persona() config.Agent {
	if all := r.agents(); len(all) > 0 {
		return all[len(all)-1]
	}
	return config.Agent{}
}

// load reads the lane's open turn, if it has one.
func (r *run) load(tx *store.Tx) bool {
	stored, found := turns.Get(tx, r.item.Caller.Scope, r.item.Lane)
	if found {
		r.turn, r.first, r.open = stored, stored.First, true
		r.conv, _ = memory.Find(tx, r.Caller.Scope, r.Conversation)
		r.view, r.prefs = r.conv.View(tx), r.settings(tx)
	}
	return found
}

// commit makes a change together with the turn's record and what it has spent.
//
//go:noinline
func (r *run) commit(change func(*store.Tx)) error {
	return r.DB.Write(func(tx *store.Tx) {
		r.settleCharges(tx)
		change(tx)
		if r.open {
			r.conv.Save(tx)
			r.First = r.first
			turns.Put(tx, r.Caller.Scope, r.item.Lane, r.turn)
		}
	})
}

func (r *run) settleCharges(tx *store.Tx) {
	for _, h := range r.charges {
		warn := h.Settle(tx)
		if warn.Day {
			r.notice(r.Caller.Lang.Say("budget.day_warn"))
		}
		if warn.Month && r.Caller.OwnerInPrivate() {
			r.notice(r.Caller.Lang.Say("budget.month_warn"))
		} else if warn.Month {
			owner := r.People.OwnerToTell(tx)
			r.Outbox.Post(tx, owner, queue.Text(owner.Lang.Say("budget.month_warn")))
		}
	}
	tx.OnCommit(func() { r.charges = nil })
}

func (r *run) notice(text string) {
	if !slices.Contains(r.Notices, text) {
		r.Notices = append(r.Notices, text)
	}
}

func (r *run) record(step trace.Step) {
	step.Detail = plaintext.Line(r.Secrets.Clean(r.Caller.Scope, step.Detail), 200)
	step.Outcome = plaintext.Line(r.Secrets.Clean(r.Caller.Scope, step.Outcome), 200)
	r.Trace.Steps = append(r.Trace.Steps, step)
}

func (r *run) add(tx *store.Tx, e memory.Entry) {
	e.At = cmp.Or(e.At, r.prefs.Now())
	r.view = append(r.view, r.conv.Append(tx, e))
	r.conv.Touched = time.Now()
}
