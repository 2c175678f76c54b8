package bot

import (
	"encoding/json"
	"errors"

	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

// ButtonWithReply is the handler for a button whose action makes its own reply.
//
//go:noinline
func ButtonWithReply(act func(tx *store.Tx, by chat.Caller, arg string) (queue.Message, error)) Handler {
	return func(r *Request) error {
		return r.Finish(func(tx *store.Tx) (queue.Message, error) { return act(tx, r.Caller, r.Text) })
	}
}

// Decoded is the handler for a button whose argument is a record in JSON, as that of queue.Undo is.
func Decoded[T any](handle func(*Request, T) error) Handler {
	return func(r *Request) error {
		var record T
		if err := json.Unmarshal([]byte(r.Text), &record); err != nil {
			return err
		}
		return handle(r, record)
	}
}

// DecodedWithReply is ButtonWithReply for a button whose argument is a record in JSON.
func DecodedWithReply[T any](act func(tx *store.Tx, by chat.Caller, record T) (queue.Message, error)) Handler {
	return Decoded(func(r *Request, record T) error {
		return r.Finish(func(tx *store.Tx) (queue.Message, error) { return act(tx, r.Caller, record) })
	})
}

// PublicButton is the handler for a button of a public offer. Many may press it at once, so a press adds no message
// to a group: act revises the button's message, and returns a note for the presser alone.
func PublicButton(act func(tx *store.Tx, by chat.Caller, arg string) (note string, err error)) Handler {
	return func(r *Request) error {
		var note string
		err := r.Finish(func(tx *store.Tx) (reply queue.Message, err error) {
			if note, err = act(tx, r.Caller, r.Text); !r.showsNotes() && !r.Caller.Address.Group {
				reply = queue.Message{Aside: true}.WithText(note)
			}
			return reply, err
		})
		if !r.showsNotes() || errors.Is(err, store.ErrUnwritable) || errors.Is(err, store.ErrPanicked) {
			return err
		}
		if err != nil {
			note, err = say.Why(r.Lang, err), r.Say(queue.Message{})
		}
		r.showNote(note)
		return err
	}
}
