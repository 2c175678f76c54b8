package bot

import (
	"strconv"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/store"
)

// needsNumbers reports whether the channel has no way of its own to offer choices.
func (l *link) needsNumbers() bool {
	_, buttons := l.Channel.(chat.ButtonHandler)
	_, screen := l.Channel.(chat.Screen)
	return !buttons && !screen
}

// withNumbers returns the message with its choices listed after its text, numbered on from skipped.
func withNumbers(m queue.Message, skipped int) queue.Message {
	var lines []string
	for _, row := range m.Buttons {
		for _, button := range row {
			lines = append(lines, m.Lang.Say("choice.numbered", skipped+len(lines)+1, button.Label))
		}
	}
	return m.WithText(strings.Join(lines, "\n"))
}

// bareNumber reads a message that the sender wrote and that holds nothing but a number. It may come as the list
// words it, as in "reply 1" or 回复1, and end with a stop.
func bareNumber(e chat.Event) (n int, ok bool) {
	text := strings.ToLower(strings.TrimRight(strings.TrimSpace(HalfWidth(e.Text)), ".。!"))
	for _, word := range []string{"reply", "回复", "回覆", "选择", "选"} {
		text = strings.TrimPrefix(text, word)
	}
	n, err := strconv.Atoi(strings.TrimSpace(text))
	return n, err == nil && e.Kind == chat.Message && e.Own && len(e.Attachments) == 0
}

// pressesPublicButton queues a tap for a message that stands for a public button, and reports whether it does. That is
// a reply with the button's number or label, or only the number where buttons are listed by number. Unlike any other
// choice, it need not be addressed to brolly, or come from a member.
func (b *Bot) pressesPublicButton(tx *store.Tx, by chat.Caller, e chat.Event) bool {
	var slash bool
	e.Text, slash = strings.CutPrefix(e.Text, "/")
	n, isNumber := bareNumber(e)
	byNumber := isNumber && (slash || b.linkFor(by.Address).needsNumbers())
	if BareText(e) == "" || !byNumber && (slash || e.Quote == nil) || !slash && queue.IsTalk(tx, by, e) {
		return false
	}
	data, found := queue.PublicButton(tx, by, e, n)
	if found {
		tap := chat.Event{ID: e.ID, Kind: chat.Tap, At: e.At, MessageID: e.MessageID, Data: data}
		b.Inbox.Add(tx, Aside.of(by), queue.Item{Kind: queue.Command, Caller: by, Event: tap})
	}
	return found
}

// readChoice turns a bare number, or the label Undo, into the command that makes that choice, if it answers a list of
// them. Any other is left for the model.
func (b *Bot) readChoice(tx *store.Tx, by chat.Caller, e chat.Event) chat.Event {
	switch n, isNumber := bareNumber(e); {
	case !b.linkFor(by.Address).needsNumbers():
	case isNumber && queue.NumberIsChoice(tx, PresserOf(tx, by, e), n):
		e.Text = "/" + strconv.Itoa(n)
	case IsAny(BareText(e), "undo", "撤销", "撤消") && queue.UndoInView(tx, PresserOf(tx, by, e)):
		e.Text = "/undo"
	}
	return e
}
