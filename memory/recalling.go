package memory

import (
	"slices"
	"strings"
	"time"

	"brolly/internal/llm"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory/index"
)

// The tools that show a model what is remembered, one thing on each line.
const (
	RecallTool  = "recall"
	ReadLogTool = "read_log"
)

// AddRecalling adds what brolly made in the turns that recalled something unwanted, by a tool or unasked. Facts are
// followed from turn to turn. Replies are not, since most of what is recalled has no part in the reply, and a chain
// of them would soon reach everything. It reports whether it added anything.
func (d *Derivatives) AddRecalling(tx *store.Tx, s scope.ID, unwanted func(string) bool) (added bool) {
	answers := len(d.answers)
	for known := -1; known < len(d.facts); {
		known = len(d.facts)
		var walk recallWalk
		for key, e := range entries.Scan(tx, s, "", "") {
			if conversationOf(key) != walk.conversation {
				walk = recallWalk{Derivatives: d, tx: tx, scope: s, unwanted: unwanted, conversation: conversationOf(key)}
			}
			walk.visit(key, &e)
		}
	}
	return len(d.answers) > answers
}

// recallWalk goes through one conversation in order.
type recallWalk struct {
	*Derivatives
	tx           *store.Tx
	scope        scope.ID
	unwanted     func(string) bool
	conversation string
	// messages are people's so far, and replies are brolly's that were built on something unwanted.
	messages, replies []string
	turn              recallingTurn
}

type recallingTurn struct {
	// message is the text that began it, and at its time.
	message string
	at      time.Time
	// calls holds the ids of its calls that recall.
	calls []string
	// affected is true once it has recalled something unwanted. others holds the rest of what it has recalled.
	affected bool
	others   []string
}

func (w *recallWalk) visit(key string, e *Entry) {
	if e.Role == llm.User {
		w.turn, w.messages = recallingTurn{message: e.Text, at: e.At}, append(w.messages, e.Text)
	}
	for _, call := range e.Calls {
		if call.Name == RecallTool || call.Name == ReadLogTool {
			w.turn.calls = append(w.turn.calls, call.ID)
		}
	}
	if w.turn.affected && (e.Role == llm.Assistant || e.SkipIndex) {
		w.addAnswer(key, e)
	}
	w.read(e.Recalled)
	if e.Role == llm.ToolResult && slices.Contains(w.turn.calls, e.CallID) {
		w.read(e.Text)
	}
	for fact := range strings.SplitSeq(e.Inferred, "\n") {
		if fact != "" && len(index.About(w.replies, fact, false)) > 0 && !mostlyFrom(w.messages, fact) {
			w.facts[fact] = true
		}
	}
}

// read takes in what was recalled. The date and the speaker that start each line do not count.
func (w *recallWalk) read(recalled string) {
	for line := range strings.Lines(recalled) {
		source, text, found := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case !found:
		case w.unwanted(text) || strings.HasSuffix(source, savedFact) && w.facts[text]:
			w.turn.affected = true
		default:
			w.turn.others = append(w.turn.others, text)
		}
	}
}

func (w *recallWalk) addAnswer(key string, e *Entry) {
	// A turn that happened to recall something may also save what it was told, and that stays.
	for _, fact := range e.possibleFacts() {
		if !mostlyFrom(append(w.turn.others, w.turn.message), fact) {
			w.facts[fact] = true
		}
	}
	isNew := !w.answers[key]
	w.answers[key] = true
	if !e.isReply() {
		return
	}
	w.replies = append(w.replies, e.Text)
	if !isNew {
		return
	}
	w.later = append(w.later, e.Text)
	for _, line := range LogOf(w.tx, w.scope, w.turn.at) {
		if line.What == Asking && line.At.Equal(w.turn.at) && strings.HasPrefix(line.Text, Exchange(w.turn.message, "")) {
			w.logLines[line.key()] = true
		}
	}
}

// mostlyFrom reports whether more than half of a fact's words are in some texts.
func mostlyFrom(texts []string, fact string) bool {
	known, words, found := index.Terms{}.Add(texts...), index.Terms{}.Add(fact), 0
	for word := range words {
		if known[word] {
			found++
		}
	}
	return 2*found > len(words)
}
