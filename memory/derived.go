package memory

import (
	"slices"
	"strings"

	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory/index"
)

// conversationOf returns the part of an entry's key that names its conversation.
func conversationOf(key string) string { return key[:len(store.Key(0))] }

// fullText returns the entry's text and the arguments of its tool calls.
func (e *Entry) fullText() string {
	text := e.Text
	for _, call := range e.Calls {
		text = plaintext.Join("\n", text, plaintext.Values(call.Arguments))
	}
	return text
}

// blank erases the entry's text, the arguments of its calls and its reasoning.
func (e *Entry) blank() {
	if e.Text != "" {
		e.Text = forgotten
	}
	for i := range e.Calls {
		e.Calls[i].Arguments = "{}"
	}
	if len(e.Opaque) > 0 {
		e.Opaque, e.Origin = nil, reasoningForgotten
	}
}

// answerFinder finds brolly's answers to the messages that are being forgotten. Such an answer is forgotten too,
// since it may repeat the message in other words. Give it a scope's entries in order.
type answerFinder struct {
	holds func(string) bool
	// conversation is set while the entries belong to a turn that began with such a message.
	conversation string
}

func (f *answerFinder) isAnswer(key string, e *Entry) bool {
	if e.Role != llm.User {
		return conversationOf(key) == f.conversation && (e.Role == llm.Assistant || e.SkipIndex)
	}
	if f.conversation = ""; !e.BetweenTurns && e.Stamp != imported && f.holds(plaintext.Join("\n", e.Text, e.Attached)) {
		f.conversation = conversationOf(key)
	}
	return false
}

// Derivatives is what brolly made from the texts that are being forgotten, in words that may be its own.
type Derivatives struct {
	// answers and logLines hold keys.
	answers, logLines map[string]bool
	facts             map[string]bool
	// later holds the replies among the answers that were built on something recalled, the oldest first.
	later []string
}

// HasFact reports whether a fact is one of them.
func (d *Derivatives) HasFact(fact string) bool { return d.facts[fact] }

// LaterReplies returns the replies that AddRecalling has found.
func (d *Derivatives) LaterReplies() []string { return slices.Clone(d.later) }

// DerivativesOf returns the answers to the messages of which holds is true, and the facts that were made from those
// messages. A fact that came from a summary has no single source. It is kept only if it shares a subject with the
// remaining messages, and none with the forgotten ones.
func DerivativesOf(tx *store.Tx, s scope.ID, holds func(string) bool) *Derivatives {
	d := &Derivatives{answers: map[string]bool{}, logLines: map[string]bool{}, facts: map[string]bool{}}
	answers := answerFinder{holds: holds}
	var conversation string
	var matching, others []string
	for key, e := range entries.Scan(tx, s, "", "") {
		if conversationOf(key) != conversation {
			conversation, matching, others = conversationOf(key), nil, nil
		}
		switch answer := answers.isAnswer(key, &e); {
		case answer:
			d.answers[key] = true
			for _, fact := range e.possibleFacts() {
				d.facts[fact] = true
			}
		case answers.conversation != "":
			matching = append(matching, e.Text)
		case e.Role == llm.User:
			others = append(others, e.Text)
		}
		for fact := range strings.SplitSeq(e.Inferred, "\n") {
			if fact != "" && len(matching) > 0 && (len(index.About(matching, fact, false)) > 0 || len(index.About(others, fact, false)) == 0) {
				d.facts[fact] = true
			}
		}
	}
	return d
}

// possibleFacts returns each text that the entry's calls may have saved as a fact.
func (e *Entry) possibleFacts() (facts []string) {
	if len(e.Calls) > 0 {
		for line := range strings.Lines(e.fullText()) {
			facts = append(facts, parseFact(line).Text)
		}
	}
	return facts
}

// Replies returns the text of each reply among the answers, unless a message that stays says the same, as it might
// with "You're very welcome".
func (d *Derivatives) Replies(tx *store.Tx, s scope.ID) (replies []string) {
	var copies plaintext.Finder
	for key := range d.answers {
		if e, _ := entries.Get(tx, s, key); e.isReply() {
			replies = append(replies, e.Text)
			copies.AddWhole(e.Text)
		}
	}
	if len(replies) == 0 {
		return nil
	}
	for key, e := range entries.Scan(tx, s, "", "") {
		if e.Role != llm.ToolResult && !e.SkipIndex && !d.answers[key] && copies.In(e.Text) {
			replies = slices.DeleteFunc(replies, func(reply string) bool { return strings.Contains(e.Text, reply) })
		}
	}
	return replies
}

// isReply reports whether the entry has words that the model wrote.
func (e *Entry) isReply() bool { return e.Role == llm.Assistant && e.Text != "" && e.Text != forgotten }

// MessageFiles lists the workspace files in which long messages were saved, for the messages of which holds is
// true.
func MessageFiles(tx *store.Tx, s scope.ID, holds func(string) bool) (paths []string) {
	for _, e := range entries.Scan(tx, s, "", "") {
		if e.File != "" && holds(plaintext.Join("\n", e.Text, e.Attached)) {
			paths = append(paths, e.File)
		}
	}
	return paths
}
