package agent

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"brolly/internal/budget"
	"brolly/internal/chat"
	"brolly/internal/clip"
	"brolly/internal/config"
	"brolly/internal/llm"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/scope"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools"
)

var (
	// Both are keyed by lane. A preview's id is apart because another goroutine writes it.
	turns    = store.NewTable[turn]("turns")
	previews = store.NewTable[string]("previews")
)

// turn is what a turn needs, beside its transcript, to go on after a restart.
type turn struct {
	Caller       chat.Caller `json:"caller"`
	Conversation uint64      `json:"conversation"`
	// First is the id of its first entry.
	First uint64 `json:"first"`
	// Item is the inbox item that drives it. While it awaits Approval or a sub-agent there is none.
	Item     uint64     `json:"item,omitempty"`
	Approval uint64     `json:"approval,omitempty"`
	Task     queue.Task `json:"task,omitzero"`
	Model    string     `json:"model,omitempty"`
	Sitting  string     `json:"sitting,omitempty"`
	// Answers lists the platform's ids of the messages that it is answering.
	Answers  []string    `json:"answers,omitempty"`
	Mentions []chat.User `json:"mentions,omitempty"`
	Steps    int         `json:"steps,omitempty"`
	Grants   []string    `json:"grants,omitempty"`
	// Allowed is the grant of the call that was last approved.
	Allowed string `json:"allowed,omitempty"`
	// Notices and Receipts go out with its next message.
	Notices  []string        `json:"notices,omitempty"`
	Receipts []queue.Receipt `json:"receipts,omitempty"`
	// Spoke is true once a tool has sent something, and Waited once it has told of an outage.
	Spoke  bool        `json:"spoke,omitempty"`
	Waited bool        `json:"waited,omitempty"`
	Trace  trace.Trace `json:"trace"`
}

// run is a turn at work. If a commit fails, the run is dropped and the next one
// starts from what was stored.
type run struct {
	*Agent
	turn
	item queue.Item
	// open is true while the turn has a record.
	open    bool
	conv    memory.Conversation
	view    []memory.Entry
	prefs   people.Prefs
	preview chat.Preview
	// charges are the model calls whose cost the next commit stores.
	charges []*budget.Hold
	// lastHeard is when the latest of the turn's messages was accepted.
	lastHeard time.Time
	restarts  int
	// prompt is built once, and again after a compaction.
	prompt *prompt
	// squeeze counts the times that a model found a request too large.
	squeeze       int
	summaryFailed bool
}

func (a *Agent) newRun(item queue.Item) *run {
	return &run{Agent: a, item: item, turn: turn{Caller: item.Caller}, preview: chat.NoPreview{}, lastHeard: item.Queued}
}

func (r *run) background() bool { return r.Task.Title != "" }

func (r *run) marked() bool { return r.conv.Marked(r.view) }

func (r *run) thisTurn() []memory.Entry {
	first, _ := slices.BinarySearchFunc(r.view, r.First, func(e memory.Entry, id uint64) int { return cmp.Compare(e.ID, id) })
	return r.view[first:]
}

// call is the setting for tool calls that were written with or without outside content in sight.
func (r *run) call(marked bool) tools.Call {
	return tools.Call{Caller: r.Caller, Prefs: r.prefs, Marked: marked, Task: r.Task, Mentions: r.Mentions, Given: r.given,
		Agents: r.agents(), Found: r.conv.Found}
}

// agents lists the chat's named agent and then the task's, those that there are.
func (r *run) agents() (all []config.Agent) {
	if r.prefs.Agent.Name != "" {
		all = append(all, r.prefs.Agent)
	}
	if i := slices.IndexFunc(r.Agents, func(a config.Agent) bool { return a.Name == r.Task.Agent }); i >= 0 {
		all = append(all, r.Agents[i])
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
		r.turn, r.open = stored, true
		r.conv, _ = memory.Find(tx, r.Caller.Scope, r.Conversation)
		r.view, r.prefs = r.conv.View(tx), r.People.For(tx, r.Caller)
	}
	return found
}

// commit makes a change together with the turn's record and what it has spent.
func (r *run) commit(change func(*store.Tx)) error {
	return r.DB.Write(func(tx *store.Tx) {
		r.settleCharges(tx)
		if change(tx); r.open {
			r.conv.Save(tx)
			turns.Put(tx, r.Caller.Scope, r.item.Lane, r.turn)
		}
	})
}

func (r *run) settleCharges(tx *store.Tx) {
	for _, h := range r.charges {
		day, month := h.Settle(tx)
		if day {
			r.notice(say.BudgetDayWarn.In(r.Caller.Lang))
		}
		if month && r.Caller.OwnerInPrivate() {
			r.notice(say.BudgetMonthWarn.In(r.Caller.Lang))
		} else if month {
			owner := r.People.Contact(tx)
			r.Outbox.Post(tx, owner, queue.Text(say.BudgetMonthWarn.In(owner.Lang)))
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
	step.Detail, step.Outcome = clip.Line(r.Secrets.Clean(step.Detail), 200), clip.Line(r.Secrets.Clean(step.Outcome), 200)
	r.Trace.Steps = append(r.Trace.Steps, step)
}

func (r *run) add(tx *store.Tx, e memory.Entry) {
	e.At = cmp.Or(e.At, r.prefs.Now())
	r.view = append(r.view, r.conv.Append(tx, e))
	r.conv.Touched = time.Now()
}

// messages wraps up what the turn has to say: m, then its notices and receipts.
func (r *run) messages(tx *store.Tx, m queue.Message) []queue.Message {
	m = m.WithText(r.Notices...)
	m.Outside, m.Trace, m.Answers = r.marked(), r.Trace.ID, r.Answers
	if m.Replace, _ = previews.Get(tx, r.Caller.Scope, r.item.Lane); m.Replace != "" {
		previews.Delete(tx, r.Caller.Scope, r.item.Lane)
	}
	if r.Caller.Address.Group && len(r.Answers) > 0 {
		m.ReplyTo = r.Answers[len(r.Answers)-1]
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
		r.notice(say.StillDelegated.In(r.Caller.Lang))
	}
	for i := range r.view {
		if e := &r.view[i]; e.State != "" {
			e.Text, e.State, e.Echo = unfinished[e.State], "", true
			r.conv.Amend(tx, *e)
		}
	}
	if failure != nil {
		r.Trace.Failure = r.Secrets.Clean(say.Why(r.Caller.Lang, failure))
	}
	if r.background() {
		r.closeTask(tx, m, failure)
	} else {
		r.closeChat(tx, m, failure)
	}
	r.Trace.Took, r.Trace.Marked = time.Since(r.Trace.At), r.marked()
	trace.Put(tx, r.Caller.Scope, r.Trace)
	turns.Delete(tx, r.Caller.Scope, r.item.Lane)
	r.Inbox.Done(tx, queue.Item{ID: r.Item, Lane: r.item.Lane, Caller: r.Caller})
	r.open = false
}

func (r *run) closeChat(tx *store.Tx, m queue.Message, failure error) {
	r.logExchange(tx, m.Words())
	if failure != nil {
		m = queue.Text(r.Trace.Failure)
		m.Failed = !say.Stopped.Is(failure)
		if _, down := errors.AsType[*outage](failure); down {
			m = m.WithText(say.ModelRetryHint.In(r.Caller.Lang))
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
		r.closeAsked(tx, m, failure)
	} else {
		all, item := r.messages(tx, m), queue.Item{Caller: r.Caller, Task: r.Task}
		r.Trace.Message = r.Scheduler.Finish(tx, item, schedules.Outcome{Message: all[0], Spoke: r.Spoke, Err: failure})
		for _, part := range all[1:] {
			r.Outbox.Post(tx, r.Caller, part)
		}
	}
	r.conv.Delete(tx)
}

// logExchange puts what was asked in the daily log, with the answer unless that is outside content.
func (r *run) logExchange(tx *store.Tx, answer string) {
	for _, e := range r.thisTurn() {
		if e.Role != llm.User || e.Noted || e.Outside || e.Text == "" {
			continue
		}
		line := memory.Logged{At: e.At, What: memory.Asking, Text: e.Text}
		if answer != "" && !r.marked() {
			line.Text = clip.Line(e.Text, 100) + " → " + answer
		}
		if r.Caller.Address.Group {
			line.Speaker = e.Speaker
		}
		memory.Log(tx, r.Caller.Scope, line)
	}
}

// Forget removes what mentions something from a scope's open turns and
// approvals. It must be called under a Hold.
func (a *Agent) Forget(tx *store.Tx, s scope.ID, mentions func(string) bool) {
	approvals.Clear(tx, s, "") // their buttons go too
	var lanes []string
	for lane := range turns.Bucket.Scan(tx, s, "", "") {
		lanes = append(lanes, lane)
	}
	for _, lane := range lanes {
		r := a.newRun(queue.Item{Caller: chat.Caller{Scope: s}, Lane: lane})
		if !r.load(tx) {
			continue
		}
		r.Receipts = slices.DeleteFunc(r.Receipts, func(receipt queue.Receipt) bool { return mentions(receipt.Text) })
		r.Notices, r.Grants = slices.DeleteFunc(r.Notices, mentions), nil
		for i := range r.Receipts {
			r.Receipts[i].Undo = queue.Choice{}
		}
		if r.Trace.Mentions(mentions) {
			r.Trace.Title, r.Trace.Steps = "", nil
		}
		r.item.ID = r.Item
		if a.Inbox.Holds(tx, r.item) && !mentions(r.Task.Title+r.Task.Prompt+r.Task.Outside) {
			turns.Put(tx, s, lane, r.turn)
		} else {
			r.close(tx, queue.Message{}, nil)
		}
	}
}
