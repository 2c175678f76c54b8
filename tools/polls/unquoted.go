package polls

import (
	"encoding/json"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/plaintext/han"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

// This file is for messages that follow a poll without replying to it, and so may or may not be answers.

const (
	// confirmAction is the action of the button that makes a private message an answer.
	confirmAction queue.Action = "confirm answer"
	// straightAfter is how long after a sign-up opens a bare "+1" is taken to be about it.
	straightAfter = time.Hour
)

// possibleAnswer is the argument of a confirmAction.
type possibleAnswer struct {
	Poll         ref
	Text, Source string
}

// offerAsAnswer offers a button that makes the first private message after a question its answer. Only that button
// does, since the message may be about anything.
func (s Service) offerAsAnswer(tx *store.Tx, by chat.Caller, e chat.Event) {
	text := strings.TrimSpace(e.Text)
	if e.Kind != chat.Message || text == "" || len(e.Attachments) > 0 || len(promptedIn(tx, by)) == 0 {
		return
	}
	p, found := promptedBy(tx, by, e)
	if _, answered := p.answerOf(by.User); !found || !p.isOpen() || answered || p.By.Scope == by.Scope {
		return
	}
	arg, _ := json.Marshal(possibleAnswer{p.ref(), text, e.MessageID}) // it holds only strings and a number
	m := queue.Text(by.Lang.Say("poll.is_answer", s.audience(tx, p, by.Lang)))
	m.Aside, m.Reply, m.ReplyTo = true, true, e.MessageID
	m.Offer = queue.Ask(queue.Choice{Label: by.Lang.Say("poll.post_it"), Action: confirmAction, Arg: string(arg)})
	s.Outbox.Post(tx, by, m)
}

func (s Service) confirm(tx *store.Tx, by chat.Caller, a possibleAnswer) (queue.Message, error) {
	p, err := find(tx, by, a.Poll)
	if err == nil {
		_, err = s.Answer(tx, by, p, Answer{Text: a.Text, Source: a.Source})
	}
	if err == nil {
		s.postPrompt(tx, p, by, s.heldReceipt(tx, by, p, queue.Message{Reply: true}))
	}
	return queue.Message{}, err
}

// joinsSignup takes a word such as 报名 for a press of Join under the chat's latest open sign-up, and reports whether
// it did. People write "+1" about anything, so that counts only while the sign-up is new.
func (s Service) joinsSignup(tx *store.Tx, by chat.Caller, e chat.Event) bool {
	word := strings.ToLower(strings.Trim(bot.HalfWidth(e.Text), " .。!~"))
	if verbs[han.Fold(word)] != join || e.Kind != chat.Message {
		return false
	}
	p, err := request{}.target(tx, by, Signup)
	isReply := e.Quote != nil && queue.Answered(tx, by, e).Origin == p.Tally
	if err != nil || !p.isOpen() || !isReply && (e.Quote != nil || word == "+1" && e.At.Sub(p.Opened) > straightAfter) {
		return false
	}
	if _, err := s.Answer(tx, by, p, Answer{Choice: 1}); err != nil {
		s.Outbox.Post(tx, by, queue.Message{Reply: true, Aside: true, ReplyTo: e.MessageID}.WithText(say.Why(by.Lang, err)))
	}
	return true
}
