package agent

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/memory"
	"brolly/schedules"
)

// outsideFadesAfter is how long a chat must be idle before its outside content leaves the view. The provider's cache
// has expired by then, so changing the prompt costs nothing.
const outsideFadesAfter = time.Hour

func (r *run) idleLongEnough() bool { return time.Since(r.conv.Touched) > outsideFadesAfter }

// begin opens the item's turn or resumes it, and reports whether there is work for the loop.
func (r *run) begin(ctx context.Context) (ready bool, err error) {
	item := &r.item
	var waiting, resumed bool
	if err := r.DB.View(func(tx *store.Tx) error {
		stored, _ := turns.Get(tx, item.Caller.Scope, item.Lane)
		waiting, resumed = r.Inbox.Holds(tx, *item), stored.Item == item.ID
		return nil
	}); err != nil || !waiting {
		return false, err
	}
	if item.In() == queue.SessionLane(item.Caller) && !unaddressed(item) {
		if err := r.startPreview(ctx); err != nil {
			return false, err
		}
	}
	switch {
	case resumed:
		err = r.commit(r.resume)
	case len(r.Models) == 0:
		err = r.commit(func(tx *store.Tx) { r.agent.refuse(tx, *item, r.noModel()) })
	case item.Kind == queue.Decision:
		err = r.commit(r.decide)
	case item.Kind == queue.Report:
		err = r.commit(r.takeReport)
	case item.Kind == queue.Subtask:
		err = r.beginTask()
	default:
		err = r.beginChat(ctx)
	}
	return r.open && r.Item == item.ID, err
}

func (r *run) noModel() error { return say.Error("no.model", filepath.Join(r.Home, "config.yaml")) }

// resume continues a turn that was cut off or had to wait. It ends the turn if its job or its person's access is gone.
func (r *run) resume(tx *store.Tx) {
	r.load(tx)
	r.lostCall = !r.Paused && !slices.ContainsFunc(r.view, func(e memory.Entry) bool { return e.State != "" })
	r.Paused = false
	switch {
	case len(r.Models) == 0:
		r.close(tx, queue.Message{}, r.noModel())
	case r.item.Delayed && (schedules.Withdrawn(tx, r.Task.Run) || !r.People.StillAllowed(tx, r.Caller)):
		r.close(tx, queue.Message{}, say.Error("stopped"))
	}
}

func (r *run) startPreview(ctx context.Context) error {
	s, lane := r.Caller.Scope, r.item.Lane
	shown, err := store.Read(r.DB, func(tx *store.Tx) string { id, _ := previews.Get(tx, s, lane); return id })
	r.preview = r.Preview(ctx, chat.PreviewFor{
		Caller:     r.Caller,
		Turn:       r.item.ID,
		TerminalID: r.item.Event.TerminalID,
		MessageID:  shown,
		Keep: func(id string) {
			if err := r.DB.Write(func(tx *store.Tx) { previews.Put(tx, s, lane, id) }); err != nil {
				r.Log.Error("cannot store a preview's id", "error", err)
			}
		},
	})
	return err
}

func (r *run) beginChat(ctx context.Context) error {
	// Decoding a long conversation under the write lock would hold up every other chat.
	if err := r.DB.View(func(tx *store.Tx) error {
		r.conv, _ = memory.Current(tx, r.Caller)
		r.view = r.conv.View(tx)
		return nil
	}); err != nil {
		return err
	}
	message, err := r.readMessage(ctx, &r.item)
	if err != nil {
		return err
	}
	if message.failure != nil {
		r.preview.Close()
		return r.commit(func(tx *store.Tx) {
			if !r.delay(tx, message.failure) {
				r.agent.refuse(tx, r.item, message.failure)
			}
		})
	}
	var edited *approval
	typed := message.entry // as it was before the call and any memories are attached to it
	if err := r.commit(func(tx *store.Tx) {
		if edited = r.takeEdit(tx); edited != nil {
			message.entry = edited.asEdit(typed)
		}
		r.openChat(tx, message.entry.Text)
		r.take(tx, message)
	}); err != nil || edited == nil {
		return err
	}
	return r.editExactly(edited, typed)
}

// openTurn starts the item's turn. One that was waiting for an approval is closed first.
func (r *run) openTurn(tx *store.Tx, title string) {
	item := &r.item
	if r.load(tx) {
		r.close(tx, queue.Message{}, nil)
	}
	r.open = true
	r.turn = turn{
		Caller:     item.Caller,
		Item:       item.ID,
		Task:       item.Task,
		Model:      item.Event.Model + item.Task.Model,
		TerminalID: item.Event.TerminalID,
		Trace: trace.Trace{
			ID:      trace.NextID(tx),
			Address: item.Caller.Address,
			At:      time.Now(),
			Title:   plaintext.Line(title, 80),
			Job:     item.Task.Run.Job,
		},
	}
	r.prefs = r.settings(tx)
}

// openChat starts a turn in the chat's conversation. It first adds the notes about what has happened since the last
// turn.
func (r *run) openChat(tx *store.Tx, title string) {
	r.openTurn(tx, title)
	read := r.conv
	r.conv = memory.Continue(tx, r.Caller)
	if r.conv.ID != read.ID || r.conv.Last != read.Last {
		r.view = r.conv.View(tx)
	}
	if r.idleLongEnough() && !r.own() {
		r.conv.Cleared, r.conv.Learned = r.conv.Last+1, nil
	}
	if now := r.prefs.Now(); r.conv.Touched.In(now.Location()).Format(time.DateOnly) != now.Format(time.DateOnly) {
		r.conv.Learned = nil
	}
	if r.conv.Title == "" && !unaddressed(&r.item) {
		r.conv.Title = memory.Title(title)
	}
	r.Conversation, r.first = r.conv.ID, r.conv.Last+1
	r.Unaddressed = unaddressed(&r.item)
	for _, note := range r.sinceLastTurn(tx) {
		note.At = note.At.In(r.prefs.Location)
		r.add(tx, note)
	}
}

// sinceLastTurn takes what brolly has sent the chat and what a group has said among itself, in order. A group's
// messages may fill a quarter of a request.
func (r *run) sinceLastTurn(tx *store.Tx) []memory.Entry {
	all := memory.TakeNotes(tx, r.Caller)
	if r.Caller.Address.Group {
		tokens := min(r.window.working, r.Models.named(r.chosenModel()).ContextTokens*3/4) / 4
		all = append(all, memory.TakeOverheard(tx, r.Caller, r.prefs.Location, tokens*llm.BytesPerToken)...)
		stable.Sort(all, func(a, b memory.Entry) int { return a.At.Compare(b.At) })
	}
	return all
}

func (r *run) beginTask() error {
	task := r.item.Task
	query, err := store.Read(r.DB, func(tx *store.Tx) memory.Query { return r.query(tx, r.Caller, lines(task.Prompt, task.Attached)) })
	if err != nil {
		return err
	}
	facts := r.Memory.OnSubject(query)
	return r.commit(func(tx *store.Tx) {
		if !schedules.Wanted(tx, task.Run) {
			r.Inbox.Done(tx, r.item)
			return
		}
		r.openTurn(tx, task.Title)
		r.conv, r.view = memory.Begin(tx, r.Caller.Scope), nil
		r.Conversation, r.first = r.conv.ID, 1
		if task.Period != nil {
			r.add(tx, memory.Entry{Message: llm.Message{Role: llm.User}, Own: true, BetweenTurns: true, Unread: task.Period})
			r.Credits = []string{task.Title}
		}
		r.add(tx, r.withMemories(facts, memory.Entry{
			Context:  r.item.Arg,
			Message:  llm.Message{Role: llm.User, Text: r.Secrets.Clean(r.Caller.Scope, task.Prompt)},
			Own:      task.Own,
			Stamp:    memory.Stamp(r.prefs.Now(), "background task"),
			Attached: r.Secrets.Clean(r.Caller.Scope, task.Attached),
		}))
	})
}
