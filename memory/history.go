// Package memory stores what each scope has said and what is known about it:
// history, daily logs, facts, and the search through all three.
package memory

import (
	"iter"
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

var (
	conversations = store.NewTable[Conversation]("conversations")
	current       = store.NewTable[uint64]("current")
	entries       = store.NewTable[Entry]("history").Quick()
	notes         = store.NewTable[Entry]("notes")
)

// Conversation is a transcript, and the "view": the part of it that a model is shown. The transcript only grows.
// When it gets too long, the view starts later and a summary stands in for the rest.
type Conversation struct {
	ID    uint64   `json:"id"`
	Scope scope.ID `json:"scope"`
	// Address is zero for one that was imported or belongs to a task.
	Address chat.Address `json:"address,omitzero"`
	Title   string       `json:"title,omitempty"`
	Touched time.Time    `json:"touched"`
	// Last is the id of the latest entry.
	Last uint64 `json:"last,omitempty"`
	// Settled is the latest entry that no turn will change, and so can be indexed.
	Settled uint64 `json:"settled,omitempty"`

	// From is the first entry in view, and Summary stands for those before it.
	From    uint64 `json:"from,omitempty"`
	Summary string `json:"summary,omitempty"`
	// SummaryFrom is the first entry that went into the summary.
	SummaryFrom uint64 `json:"summary_from,omitempty"`
	// Trimmed is the first entry whose tool result is shown in full. Earlier results are shortened.
	Trimmed uint64 `json:"trimmed,omitempty"`
	// Cleared is the first entry whose outside content is still shown to the model.
	Cleared uint64 `json:"cleared,omitempty"`
	// Learned lists the facts that were saved since the view began. They are kept out of the system prompt, so
	// that saving one does not spoil the provider's cache.
	Learned []string `json:"learned,omitempty"`
	// Found names the tools that search_tools has found in this conversation, the latest last.
	Found []string `json:"found,omitempty"`
}

// CallState is how far a tool call has come. It is empty once the call has its result.
type CallState string

// The states of a call that has no result yet.
const (
	Pending CallState = "pending"
	Asked   CallState = "asked"
	Allowed CallState = "allowed"
	Started CallState = "started"
	// Delegated calls wait for a sub-agent's report.
	Delegated CallState = "delegated"
)

// Entry is one message of a transcript.
type Entry struct {
	llm.Message
	ID      uint64    `json:"id"`
	At      time.Time `json:"at"`
	Speaker string    `json:"speaker,omitempty"`
	// Own is true if Text and Calls are a person's own words, or if the model wrote them with no outside content
	// in view. Otherwise they count as outside content.
	Own bool `json:"own,omitempty"`
	// Stamp, Context and Recalled are shown with a user's Text. Stamp says when and by whom it was sent, Context
	// what it refers to, and Recalled what a search of memory found for it. None is outside content.
	Stamp    string `json:"stamp,omitempty"`
	Context  string `json:"context,omitempty"`
	Recalled string `json:"recalled,omitempty"`
	// Attached is the outside content that came with a user's Text. Shared holds the related facts that other
	// people have shared.
	Attached string `json:"foreign,omitempty"`
	Shared   string `json:"shared,omitempty"`
	// Inferred holds the facts that were saved when the conversation was summarised up to here.
	Inferred string `json:"inferred,omitempty"`
	// File is the workspace's copy of a message that was too long to be shown whole.
	File string `json:"file,omitempty"`
	// Pictures are paths in the workspace.
	Pictures []string `json:"pictures,omitempty"`
	// SourceID is the platform's id for the message, or the one it was imported with.
	SourceID string `json:"source_id,omitempty"`
	// BetweenTurns is true if it reached the chat between turns and asks for no answer.
	BetweenTurns bool `json:"noted,omitempty"`
	// Overheard is the key of the group's message that it stands for. Such an entry is stored without its text.
	Overheard string `json:"overheard,omitempty"`
	// Unread is the part of a period whose messages have yet to be added to Text.
	Unread *chat.Period `json:"unread,omitempty"`
	// Transient is true for a result that is dropped when its turn ends.
	Transient bool `json:"transient,omitempty"`
	// Retired is true if its turn kept failing or crashing the process, or was withdrawn. It is never shown to a model again.
	Retired bool `json:"retired,omitempty"`

	State CallState `json:"state,omitempty"`
	// MayFetchLinks is true if its links came from a person, a page or a search, and not from a model. Links that
	// a person typed may be fetched in any case.
	MayFetchLinks bool `json:"linkable,omitempty"`
	// Searched is true if a search provider chose those links, and not a page's author.
	Searched bool `json:"searched,omitempty"`
	// SkipIndex is true for a result that only repeats what is stored elsewhere.
	SkipIndex bool `json:"echo,omitempty"`
	// Untrusted is true for a tool's result that others wrote. The model sees it in outside tags.
	Untrusted bool `json:"untrusted,omitempty"`
}

// HasOutside reports whether any part of the entry is outside content.
func (e Entry) HasOutside() bool {
	return !e.Own || e.Attached != "" || e.Shared != "" || len(e.Pictures) > 0
}

// Begin starts a conversation that belongs to no chat. Save stores it.
func Begin(tx *store.Tx, s scope.ID) Conversation {
	return Conversation{ID: conversations.NextID(tx), Scope: s, Touched: time.Now()}
}

// Current returns the chat's conversation, if it has had one since its last Archive. If the conversation's record
// was damaged, it is rebuilt from the entries.
func Current(tx *store.Tx, c chat.Caller) (Conversation, bool) {
	id, _ := current.Get(tx, c.Scope, c.Address.String())
	conv, found := Find(tx, c.Scope, id)
	if found || id == 0 {
		return conv, found
	}
	for _, e := range entries.Backward(tx, c.Scope, store.Key(id)) {
		conv = Conversation{ID: id, Scope: c.Scope, Address: c.Address, Touched: e.At, Last: e.ID, Settled: e.ID, From: e.ID}
		conv.dropSummary()
		return conv, true
	}
	return conv, false
}

// Continue returns the chat's conversation, starting one if need be.
func Continue(tx *store.Tx, c chat.Caller) Conversation {
	conv, found := Current(tx, c)
	if !found {
		conv = Begin(tx, c.Scope)
		conv.Address = c.Address
		conv.Resume(tx)
	}
	return conv
}

// Find returns a conversation by its id.
func Find(tx *store.Tx, s scope.ID, id uint64) (Conversation, bool) {
	return conversations.Get(tx, s, store.Key(id))
}

// Archive makes the chat's next turn start a conversation.
func Archive(tx *store.Tx, c chat.Caller) {
	current.Delete(tx, c.Scope, c.Address.String())
	notes.Clear(tx, c.Scope, notePrefix(c))
}

// Conversations lists those of a chat, the latest first.
func Conversations(tx *store.Tx, c chat.Caller) []Conversation {
	all := slices.DeleteFunc(conversations.List(tx, c.Scope, ""),
		func(conv Conversation) bool { return conv.Address != c.Address })
	stable.Sort(all, func(a, b Conversation) int { return b.Touched.Compare(a.Touched) })
	return all
}

// Resume makes the conversation its chat's current one.
func (c Conversation) Resume(tx *store.Tx) {
	c.Save(tx)
	current.Put(tx, c.Scope, c.Address.String(), c.ID)
}

// Save stores the conversation's view.
func (c Conversation) Save(tx *store.Tx) { conversations.Put(tx, c.Scope, store.Key(c.ID), c) }

// Delete removes a conversation that was never indexed.
func (c Conversation) Delete(tx *store.Tx) {
	conversations.Delete(tx, c.Scope, store.Key(c.ID))
	entries.Clear(tx, c.Scope, store.Key(c.ID))
}

func (c *Conversation) key(entry uint64) string { return store.Key(c.ID) + store.Key(entry) }

// Append stores an entry at the end and returns it with its id. Save must follow.
func (c *Conversation) Append(tx *store.Tx, e Entry) Entry {
	c.Last++
	e.ID = c.Last
	if e.At.IsZero() {
		e.At = time.Now()
	}
	c.Amend(tx, e)
	return e
}

// Amend stores a changed entry. The entry must not be settled yet.
func (c Conversation) Amend(tx *store.Tx, e Entry) {
	if e.Overheard != "" {
		e.Text = ""
	}
	entries.Put(tx, c.Scope, c.key(e.ID), e)
}

// View returns the entries in view.
func (c Conversation) View(tx *store.Tx) (view []Entry) {
	if c.Last == 0 {
		return nil
	}
	const roomForTurn, mostExpected = 4, 1000
	view = make([]Entry, 0, min(c.Last-c.From+roomForTurn, mostExpected))
	for _, e := range entries.Scan(tx, c.Scope, store.Key(c.ID), store.Key(c.From)) {
		if e, kept := e.withOverheardText(tx, c.Scope); kept && !e.Retired {
			view = append(view, e)
		}
	}
	return view
}

// Backward yields the whole transcript from its end, in view or not.
func (c Conversation) Backward(tx *store.Tx) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if c.Last == 0 {
			return
		}
		for _, e := range entries.Backward(tx, c.Scope, store.Key(c.ID)) {
			if !yield(e) {
				return
			}
		}
	}
}

// Own reports whether the entries, as they are shown, are free of outside content.
func (c Conversation) Own(view []Entry) bool {
	return !slices.ContainsFunc(view, func(e Entry) bool { return e.ID >= c.Cleared && e.HasOutside() })
}

// dropSummary discards the summary. It brings the latest of the summarised entries back into view, and the next
// summary is made from those.
func (c *Conversation) dropSummary() {
	const restored = 200
	c.From -= min(c.From, restored)
	c.Summary, c.SummaryFrom = "", c.From
}

// summarises reports whether the summary was made from an entry.
func (c *Conversation) summarises(id uint64) bool {
	return c.Summary != "" && c.SummaryFrom <= id && id < c.From
}

// Assistant is the Speaker of what brolly says.
const Assistant = "brolly"

// Unnamed is the Speaker of what a person with no name says.
const Unnamed = "user"

// Stamp formats a message's local time, and any remarks on it, for a model.
func Stamp(at time.Time, remarks ...string) string {
	local := at.Format("Mon 2006-01-02 15:04 ") + at.Location().String()
	return "[" + plaintext.Join(", ", local, plaintext.Join(", ", remarks...)) + "]"
}

// HasHistory reports whether the scope has had a conversation.
func HasHistory(tx *store.Tx, s scope.ID) bool {
	for range conversations.Bucket.Scan(tx, s, "", "") {
		return true
	}
	return false
}
