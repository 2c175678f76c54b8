package memory

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"brolly"
	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/workspace"
	"brolly/memory/index"
)

// forgotten replaces the text of a forgotten message. The entry itself stays, so that each tool call keeps a
// result.
const forgotten = "[forgotten at the person's request]"

// reasoningForgotten is the Origin of a reply whose reasoning was erased by /forget.
const reasoningForgotten = "forgotten"

// LostReasoning reports whether the entry has tool calls whose reasoning was erased. A model refuses such calls in
// its history.
func (e Entry) LostReasoning() bool { return len(e.Calls) > 0 && e.Origin == reasoningForgotten }

func withoutLines(text string, unwanted func(string) bool) string {
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), unwanted), "\n")
}

// scrubMessage erases the entry's text, attachments and call arguments where they match the target. It reports
// whether it erased anything.
func (e *Entry) scrubMessage(t *Target) (changed bool) {
	holds := t.Holds
	if e.SkipIndex || e.BetweenTurns && e.Speaker == Assistant {
		holds = t.Derived
	}
	if e.Text != forgotten && holds(e.Text) {
		e.Text, changed = forgotten, true
	}
	if t.Derived(e.Attached) || slices.ContainsFunc(e.Pictures, t.Holds) {
		e.Attached, e.Pictures, changed = "", nil, true
	}
	for i, call := range e.Calls {
		if t.Holds(plaintext.Values(call.Arguments)) {
			e.Calls[i].Arguments, changed = "{}", true
		}
	}
	return changed
}

// scrubAnnotations erases what brolly added to the entry, such as recalled lines, where that matches the target.
func (e *Entry) scrubAnnotations(t *Target) {
	if e.Role == llm.User && e.Speaker != Assistant && t.Holds(e.Speaker) {
		e.Speaker, e.Stamp = "someone", ""
	}
	if t.Derived(e.Context) {
		e.Context = ""
	}
	if e.Stamp == imported && t.Holds(e.SourceID) {
		e.SourceID = ""
	}
	e.Recalled, e.Shared = withoutLines(e.Recalled, t.Derived), withoutLines(e.Shared, t.Derived)
	e.Inferred = withoutLines(e.Inferred, t.Derived)
}

// dropDerived removes what was made from the entry at key: the conversation's title and summary, and the entry's
// copy in the workspace.
func dropDerived(tx *store.Tx, s scope.ID, key string) {
	e, _ := entries.Get(tx, s, key)
	conv, found := conversations.Get(tx, s, conversationOf(key))
	if e.File != "" {
		dir := cmp.Or(conv.Address.Folder(), s.Workspace(tx.Home()))
		tx.OnCommit(func() { _ = workspace.New(dir, 0).Remove(e.File) }) // it may be gone already
	}
	if !found {
		return
	}
	if e.Role == llm.User && conv.Title == Title(e.Text) {
		conv.Title = ""
	}
	if conv.summarises(e.ID) {
		conv.dropSummary()
	}
	conv.Save(tx)
}

// eraseEntry blanks one of a person's messages, and removes what was made from it apart from brolly's answer.
func eraseEntry(tx *store.Tx, s scope.ID, key string, e Entry) {
	dropDerived(tx, s, key)
	for _, line := range LogOf(tx, s, e.At) {
		if line.What == Asking && line.At.Equal(e.At) && line.Speaker == e.Speaker {
			logs.Delete(tx, s, line.key())
		}
	}
	e.Text, e.Attached, e.File, e.Pictures = forgotten, "", "", nil
	entries.Put(tx, s, key, e)
	index.DropVector(tx, s, historyRef+key)
	DropIndex(tx, s)
}

// Title returns the title for a conversation that starts with text.
func Title(text string) string { return plaintext.Line(text, 60) }

// Texts yields every text in a scope's history. With each comes whether it is one of the derivatives.
func Texts(tx *store.Tx, s scope.ID, d *Derivatives) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for _, m := range said.Scan(tx, s, "", "") {
			if !yield(m.Text, false) {
				return
			}
		}
		for _, table := range []store.Table[Entry]{notes, entries} {
			for key, e := range table.Scan(tx, s, "", "") {
				texts := []string{plaintext.Join("\n", e.Text, e.Attached), e.Attached}
				for _, call := range e.Calls {
					texts = append(texts, call.Arguments)
				}
				for _, text := range texts {
					if !yield(text, d.answers[key]) {
						return
					}
				}
			}
		}
	}
}

// Found describes the messages and log lines that Forget would remove.
type Found struct {
	Count int
	// Commands is how many of them only note a command, such as the /forget that is being answered.
	Commands int
	// Latest quotes the latest few that hold the words.
	Latest []string
}

// Matches returns what Forget would remove.
func Matches(tx *store.Tx, t Target) (found Found) {
	const quoted = 3
	for _, m := range said.Backward(tx, t.Scope, "") {
		if m.matches(&t) && !m.Answered {
			if found.Count++; len(found.Latest) < quoted {
				found.Latest = append(found.Latest, m.Text)
			}
		}
	}
	for _, table := range []store.Table[Entry]{notes, entries} {
		for key, e := range table.Backward(tx, t.Scope, "") {
			text, isAnswer := e.Text, t.Derivatives.answers[key] && e.isReply()
			if !e.scrubMessage(&t) && !isAnswer {
				continue
			}
			found.Count++
			switch {
			case e.Role == llm.ToolResult:
			case e.SkipIndex:
				found.Commands++
			case len(found.Latest) < quoted && text != e.Text:
				found.Latest = append(found.Latest, text)
			}
		}
	}
	for key, line := range logs.Scan(tx, t.Scope, "", "") {
		if t.Derivatives.logLines[key] || t.Derived(plaintext.Join(": ", line.Speaker, line.Text)) {
			found.Count++
		}
	}
	return found
}

// Forget removes a target from a scope's history, summaries, logs and vectors, and
// drops its index, which the next search rebuilds.
func Forget(tx *store.Tx, t Target) {
	s := t.Scope
	var erased []string
	blanked := map[string]Entry{}
	for key, e := range entries.Scan(tx, s, "", "") {
		if t.Derivatives.answers[key] {
			e.blank()
			erased, blanked[key] = append(erased, key), e
		} else if e.scrubMessage(&t) {
			erased = append(erased, key)
		}
	}
	for key, e := range blanked {
		entries.Put(tx, s, key, e)
	}
	for _, key := range erased {
		dropDerived(tx, s, key)
		index.DropVector(tx, s, historyRef+key)
	}
	entries.Revise(tx, s, func(e *Entry) bool {
		before := *e
		changed := e.scrubMessage(&t)
		if changed {
			e.File = ""
		}
		e.scrubAnnotations(&t)
		// Reasoning can be encrypted, so there is no telling what it mentions.
		if len(e.Opaque) > 0 {
			e.Opaque, e.Origin = nil, reasoningForgotten
		}
		return changed || len(before.Opaque) > 0 || before.annotations() != e.annotations()
	})
	notes.DeleteIf(tx, s, func(e Entry) bool { return e.scrubMessage(&t) || e.Speaker != Assistant && t.Holds(e.Speaker) })
	forgetSaid(tx, t)
	for key := range t.Derivatives.logLines {
		logs.Delete(tx, s, key)
	}
	forgetLogs(tx, s, t.Derived)
	conversations.Revise(tx, s, func(c *Conversation) bool {
		if c.Title != imported && t.Derived(c.Title) {
			c.Title = ""
		}
		if t.Holds(c.Summary) {
			c.dropSummary()
		}
		c.Learned = nil
		return true
	})
	DropIndex(tx, s)
}

func (e *Entry) annotations() [6]string {
	return [6]string{e.Speaker, e.Context, e.SourceID, e.Recalled, e.Shared, e.Inferred}
}

func forgetLogs(tx *store.Tx, s scope.ID, unwanted func(string) bool) (changed bool) {
	var keys []string
	for key, line := range logs.Scan(tx, s, "", "") {
		if unwanted(plaintext.Join(": ", line.Speaker, line.Text)) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		logs.Delete(tx, s, key)
		index.DropVector(tx, s, logRef+key)
	}
	return len(keys) > 0
}

// unwantedLines returns the text of each line of MEMORY.md or USER.md that is to be forgotten, by its position. A
// heading takes its facts with it, or they would seem to be about the heading before. The lines that a new home's file
// starts with always stay.
func unwantedLines(lines []string, unwanted func(Fact) bool) map[int]string {
	facts := make([]Fact, len(lines))
	for i, line := range lines {
		facts[i] = parseFact(line)
	}
	factLines(lines, func(i int, fact Fact) { facts[i] = fact })
	found := map[int]string{}
	for i, fact := range facts {
		if fact.Text == "" || slices.Contains(starterLines(), strings.TrimSpace(lines[i])) {
			continue
		}
		if unwanted(fact) || fact.About != "" && unwanted(Fact{Text: fact.Full()}) {
			found[i] = fact.Full()
		}
	}
	return found
}

var starterLines = sync.OnceValue(func() []string { return strings.Split(brolly.Starter(factsFile), "\n") })

// WouldForget lists the lines that Forget would remove.
func (f *Facts) WouldForget(s scope.ID, unwanted func(Fact) bool) (texts []string, err error) {
	for _, name := range []string{factsFile, profileFile} {
		text, err := plaintext.ReadFile(f.path(s, name))
		if err != nil {
			return nil, err
		}
		found := unwantedLines(strings.Split(text, "\n"), unwanted)
		for _, i := range slices.Sorted(maps.Keys(found)) {
			texts = append(texts, found[i])
		}
	}
	return texts, nil
}

// Forget removes the unwanted lines of a scope's MEMORY.md and USER.md, and any half-written copies of
// those files.
func (f *Facts) Forget(s scope.ID, unwanted func(Fact) bool) error {
	for _, name := range []string{factsFile, profileFile} {
		if err := f.edit(s, name, func(lines []string) (kept []string) {
			found := unwantedLines(lines, unwanted)
			for i, line := range lines {
				if found[i] == "" {
					kept = append(kept, line)
				}
			}
			return kept
		}); err != nil {
			return err
		}
		if err := f.removeDrafts(s, name); err != nil {
			return err
		}
	}
	return nil
}

func (f *Facts) removeDrafts(s scope.ID, name string) error {
	f.editing.Lock()
	defer f.editing.Unlock()
	return plaintext.RemoveDrafts(f.path(s, name))
}
