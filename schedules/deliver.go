package schedules

import (
	"fmt"
	"slices"

	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/memory"
)

// Deliver sends a message from background work, and records it in the chat's history and the daily log.
// A watch's message gets a button that stops the watch.
func (s *Scheduler) Deliver(tx *store.Tx, item queue.Item, m queue.Message) uint64 {
	to, text, id := item.Caller, m.Words(), item.Task.Run.Job
	now := s.People.Prefs(tx, to.Scope).Now()
	var sender string
	if id != 0 {
		sender = fmt.Sprintf("job #%d", id)
	}
	memory.NoteSent(tx, to, now, text, m.Own, sender)
	switch {
	case m.Own:
	case id != 0:
		text = fmt.Sprintf("#%d", id)
	case item.Task.Own:
		text = item.Task.Title
	default:
		text = to.Lang.Say("log.report")
	}
	memory.Log(tx, to.Scope, memory.Logged{At: now, What: memory.Delivering, Text: text})
	if j, err := Get(tx, to.Scope, id); err == nil && j.Kind == Watch && !j.Paused && !j.expired(now) {
		m = withButton(m, queue.Typed(to.Lang.Say("watch.stop"), fmt.Sprint("/reminders pause ", id)))
	}
	return s.Outbox.Post(tx, to, m)
}

// Announce is Deliver for a message that is sent without queueing any work. job is zero if the message belongs to none.
//
//go:noinline
func (s *Scheduler) Announce(tx *store.Tx, job uint64, to chat.Caller, m queue.Message) uint64 {
	return s.Deliver(tx, queue.Item{Caller: to, Task: queue.Task{Run: queue.Run{Job: job}}}, m)
}

// withButton returns the message with one more button, unless it is a question or has no room.
func withButton(m queue.Message, button queue.Choice) queue.Message {
	offer := queue.Offer{Shared: true}
	if m.Offer != nil {
		offer = *m.Offer
	}
	if !offer.Single && len(offer.Rows) < queue.MaxRows {
		offer.Rows = append(slices.Clip(offer.Rows), []queue.Choice{button})
		m.Offer = &offer
	}
	return m
}
