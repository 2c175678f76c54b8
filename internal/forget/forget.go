// Package forget removes words, or a whole scope, from everything that brolly stores.
package forget

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/memory/index"
)

// Action names the button that confirms a /forget. Its argument is the words for Do.
const Action queue.Action = "forget"

func init() { rights.Allow(rights.MembersInChat, rights.Grave, rights.Button(Action)) }

// Copies applies erase to each copy of the home that brolly has made by itself, or else removes the copy.
type Copies func(ctx context.Context, holds func(string) bool, erase func(*store.DB) error) error

// Eraser forgets what a person has confirmed.
type Eraser struct {
	DB     *store.DB
	Inbox  *queue.Inbox
	Outbox *queue.Outbox
	Memory *memory.Memory
	// Hold stops a scope's turns until release, so that none writes the words back.
	Hold func(scope.ID) (release func())
	// Data describes every table, in the order in which they forget.
	Data []memory.Data
	// Caches clear what is kept of a chat's outside accounts.
	Caches []func(ctx context.Context, by chat.Caller, holds func(string) bool) error
	Copies Copies
	// Disconnect, if set, revokes a person's accounts before everything is erased. It returns what is left for them to do.
	Disconnect func(context.Context, chat.Caller) (warnings []string, err error)

	busy sync.Mutex
	// traces is why the last request may have left traces on the disk, if it has, and noneFound is that request's
	// NoneFound. busy guards both.
	traces    error
	noneFound bool
}

// request is something to forget.
type request struct {
	By    chat.Caller `json:"by"`
	Words string      `json:"words"`
	// Answers is the message that confirmed it.
	Answers string `json:"answers,omitempty"`
	// NoneFound is true if nothing that can be searched held the words, in the home, its caches or its copies.
	NoneFound bool `json:"none_found,omitempty"`
}

func (r *request) everything() bool {
	return slices.Contains([]string{"everything", "全部", "所有", "一切"}, strings.ToLower(r.Words))
}

// holds returns a function that reports whether a text is to be removed. It is nil if the request names no word.
func (r *request) holds() func(string) bool {
	if r.everything() {
		return func(text string) bool { return text != "" }
	}
	return index.Matcher(r.Words)
}

// unfinished holds the requests that are only partly done. Their records are deleted, but the words may remain in the
// database file's free pages and in backups. A request's own words are blanked before the file is rewritten.
var unfinished = store.NewTable[request]("forgetting")

// Do forgets, in the home and in its copies, and only then says so in the chat. It returns what it said.
func (e *Eraser) Do(ctx context.Context, press queue.Item, words string) (said queue.Message, err error) {
	r := request{By: press.Caller, Words: words, Answers: press.Event.MessageID}
	if r.holds() == nil {
		return said, say.Error("forget.how")
	}
	var warnings []string
	if r.everything() && e.Disconnect != nil {
		if warnings, err = e.Disconnect(ctx, r.By); err != nil {
			return said, err
		}
	}
	if err := e.DB.RetryAfterSalvage(func() error { return e.inHome(press, r, warnings) }); err != nil {
		return said, err
	}
	err = e.FinishThen(ctx, func() error { said = e.outcome(r.By.Lang); return nil })
	return said, err
}

// outcome says how the last request ended.
func (e *Eraser) outcome(lang say.Lang) queue.Message {
	if e.traces == nil && e.noneFound {
		return queue.Text(lang.Say("forget.none_found"))
	}
	if e.traces == nil {
		return queue.Text(lang.Say("forget.done"))
	}
	m := queue.Text(lang.Say("forget.not_on_disk", e.traces))
	m.Failed = true
	return m
}

func (e *Eraser) inHome(press queue.Item, r request, warnings []string) error {
	defer e.Hold(r.By.Scope)()
	defer e.Memory.Changed(r.By.Scope)
	return e.erase(e.DB, e.Memory.Facts, r, func(tx *store.Tx, found bool) {
		r.NoneFound = !found
		e.Inbox.Done(tx, press)
		if len(warnings) > 0 {
			e.Outbox.Post(tx, r.By, queue.Text(warnings...))
		}
		unfinished.Put(tx, scope.System, store.Key(press.ID), r)
	})
}

// Finish completes each request that has begun, as after a kill.
func (e *Eraser) Finish(ctx context.Context) error {
	return e.FinishThen(ctx, func() error { return nil })
}

// FinishThen is Finish, followed by work that must not run while a request is unfinished, such as a backup.
func (e *Eraser) FinishThen(ctx context.Context, work func() error) error {
	e.busy.Lock()
	defer e.busy.Unlock()
	requests, err := store.Read(e.DB, func(tx *store.Tx) map[string]request {
		return maps.Collect(unfinished.Scan(tx, scope.System, "", ""))
	})
	for key, r := range requests {
		err = cmp.Or(err, e.finish(ctx, key, r))
	}
	if err != nil {
		return err
	}
	return work()
}

func (e *Eraser) finish(ctx context.Context, key string, r request) error {
	var failure error
	if holds := r.holds(); holds != nil {
		for _, clear := range e.Caches {
			failure = errors.Join(failure, clear(ctx, r.By, func(text string) bool {
				found := holds(text)
				r.NoneFound = r.NoneFound && !found
				return found
			}))
		}
		failure = errors.Join(failure, e.Copies(ctx, holds, func(db *store.DB) error {
			return e.erase(db, memory.NewFacts(db.Home()), r, func(tx *store.Tx, found bool) {
				r.NoneFound = r.NoneFound && !found
				unfinished.Clear(tx, scope.System, "")
			})
		}))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r.Words = ""
	if err := e.DB.Write(func(tx *store.Tx) { unfinished.Put(tx, scope.System, key, r) }); err != nil {
		return err
	}
	e.traces = errors.Join(failure, e.DB.RetryAfterSalvage(e.DB.Compact), store.RemoveCopies(e.DB.Home()))
	e.noneFound = r.NoneFound
	m := e.outcome(r.By.Lang)
	m.Answers, m.Reply = []string{r.Answers}, true
	return e.DB.Write(func(tx *store.Tx) {
		unfinished.Delete(tx, scope.System, key)
		e.Outbox.Post(tx, r.By, m)
	})
}
