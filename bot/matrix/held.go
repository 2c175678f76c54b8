package matrix

import (
	"context"
	"errors"
	"fmt"
	"time"

	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"brolly/internal/say"
)

const (
	// keyWait is how long a message is kept for its key to come.
	keyWait = 5 * time.Minute
	maxHeld = 500
)

var errNoEncryption = say.Error("matrix.no_encryption")

// held is a message that could not be decrypted yet. Peer is its room's when it came.
type held struct {
	dated
	Peer  id.UserID    `json:"peer,omitempty"`
	Event *event.Event `json:"event"`
}

// hold keeps a message until its key comes. In a private chat, a stranger's is kept only if it may hold a code.
// Half of the places are for members alone.
func (b *batch) hold(ctx context.Context, peer id.UserID, e *event.Event, cause error) {
	sender, waiting := b.standing(e.Sender), len(b.state.keys(heldKey))+b.newlyHeld
	if !sender.Member && (peer != "" && !sender.Expected || waiting >= maxHeld/2) {
		return
	}
	h := held{dated{time.Now()}, peer, e}
	if errors.Is(cause, errNoEncryption) || waiting >= maxHeld {
		b.giveUp(h)
		return
	}
	if sender.Member {
		b.log.Warn("cannot decrypt a Matrix message yet", "room", e.RoomID, "error", cause)
	}
	b.cipher.askForKey(ctx, e)
	b.newlyHeld++
	b.changed[fmt.Sprintf("%s%016d%s", heldKey, e.Timestamp, e.ID)] = encode(h)
}

// giveUp has a message's sender told, unless that is a guest in a group, who was probably talking to somebody else.
func (b *batch) giveUp(h held) {
	if h.Peer != "" || b.standing(h.Event.Sender).Member {
		b.toTell[h.Event.RoomID] = h.Event
	}
}

// retryHeld reads the messages whose keys have come, and gives up on those that have waited too long.
func (b *batch) retryHeld(ctx context.Context) error {
	for _, key := range b.state.keys(heldKey) {
		h, found := read[held](b.state, key)
		if !found {
			b.changed[key] = ""
			continue
		}
		opened, err := b.open(ctx, h.Event)
		if err != nil {
			if time.Since(h.At) > keyWait {
				b.changed[key] = ""
				b.giveUp(h)
			}
			continue
		}
		v, err := b.cachedView(ctx, opened.RoomID)
		if err != nil {
			return err
		}
		// The room may have changed since, so a late message does not decide what it is.
		if err := b.readEvent(ctx, v, &room{Peer: h.Peer, Direct: true}, opened); err != nil {
			return err
		}
		b.changed[key] = ""
	}
	return nil
}

// tellUnreadable says that a message could not be read. The words are fixed and are sent unencrypted, since
// encryption is what has failed. If the batch is fetched again, the transaction id keeps them from being repeated.
func (b *batch) tellUnreadable(ctx context.Context) error {
	for roomID, e := range b.toTell {
		notice := &event.MessageEventContent{
			MsgType: event.MsgNotice, Body: whyUnreadable.In(b.standing(e.Sender).Lang), RelatesTo: new(event.RelatesTo).SetReplyTo(e.ID),
		}
		_, err := b.put(ctx, roomID, event.EventMessage, notice, "unread"+e.ID.String())
		if err != nil && willPass(err) {
			return err
		}
	}
	return nil
}
