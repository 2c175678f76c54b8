package bot

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

// progressEvery is how often a program is shown the reply that is being written.
const progressEvery = 100 * time.Millisecond

// Ask handles a program's text as if the person had written it in their chat, and returns the reply. Meanwhile it calls
// progress with the reply so far. Whatever is not ready when ctx ends, or needs the person, goes to the chat.
func (b *Bot) Ask(ctx context.Context, table Table, by chat.Caller, text string, progress func(string)) (string, error) {
	id, reply := "api."+rand.Text(), &draft{}
	answer, stopCollecting := b.Outbox.Await(id)
	defer stopCollecting()
	b.programs.Store(id, reply)
	defer b.programs.Delete(id)
	changed, stopWatching := b.DB.Watch(by.Scope)
	defer stopWatching()
	if err := b.acceptFromProgram(table, by, id, text); err != nil {
		return "", err
	}
	var done, heldUp bool
	for tick := time.Tick(progressEvery); !done && !heldUp; {
		select {
		case <-tick:
			written, _ := reply.soFar()
			progress(b.Secrets.CleanPartial(by.Scope, written))
		case <-changed:
			if err := b.DB.View(func(tx *store.Tx) error { done, heldUp = b.standing(tx, by, id); return nil }); err != nil {
				return "", err
			}
		case <-ctx.Done():
			heldUp = true
		}
	}
	stopCollecting()
	return wordsForProgram(answer.Parts(), heldUp, by.Lang), nil
}

func (b *Bot) acceptFromProgram(table Table, by chat.Caller, id, text string) error {
	e := chat.Event{
		ID: id, MessageID: id, TerminalID: id, Kind: chat.Message, At: time.Now(),
		Address: by.Address, From: by.User, Text: text, Own: true, Addressed: true,
	}
	return b.DB.Update(func(tx *store.Tx) error {
		e, _ = b.screen(tx, table, e) // only a group's message is dropped
		by.Lang = b.People.NoteMessage(tx, by, e)
		if !b.enqueue(tx, table.In(tx, by.Scope), by, e) {
			return say.Error("program.flood", floodBurst, floodPerMinute)
		}
		return nil
	})
}

// standing reports whether the work on a program's message is done, or has to wait for a model or a budget.
func (b *Bot) standing(tx *store.Tx, by chat.Caller, id string) (done, heldUp bool) {
	all := b.Inbox.All(tx, by.Scope)
	at := slices.IndexFunc(all, func(item queue.Item) bool { return item.Event.TerminalID == id })
	if at < 0 {
		return true, false
	}
	return false, all[at].Kind != queue.Command && slices.ContainsFunc(all, func(item queue.Item) bool {
		return item.Lane == all[at].Lane && item.Delayed
	})
}

// wordsForProgram joins the parts of a reply, and says if the chat has more. A secret is left out, since a sign-in link
// would outlive the program's token.
func wordsForProgram(parts []queue.Message, heldUp bool, lang say.Lang) (words string) {
	for _, m := range parts {
		if !m.Secret {
			words = plaintext.Join("\n\n", words, m.Words())
		}
	}
	switch {
	case slices.ContainsFunc(parts, queue.Message.NeedsChat):
		return plaintext.Join("\n\n", words, lang.Say("program.go_on"))
	case heldUp || words == "":
		return plaintext.Join("\n\n", words, lang.Say("program.later"))
	}
	return words
}
