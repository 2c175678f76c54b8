package queue

import (
	"cmp"
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

const deliveryLife = 30 * 24 * time.Hour

var (
	deliveries = store.NewTable[Delivery]("deliveries")
	// failures holds a copy of each failed delivery in the System scope, where the owner can see it.
	failures = store.NewTable[Delivery]("failures")
	// lastDelivered holds the id of each chat's last delivery, which spares most searches for it.
	lastDelivered = store.NewTable[uint64]("last_delivered")
)

// Delivery is how a message ended. It holds none of the message's words.
type Delivery struct {
	Scope      scope.ID     `json:"scope"`
	To         chat.Address `json:"to"`
	At         time.Time    `json:"at"`
	MessageIDs []string     `json:"message_ids,omitempty"`
	// Failure is the platform's reason for refusing it for good.
	Failure string `json:"failure,omitempty"`
	Resent  int    `json:"resent,omitempty"`
	Trace   uint64 `json:"trace,omitempty"`
	Keep    bool   `json:"keep,omitempty"`
	Own     bool   `json:"own,omitempty"`
	Secret  bool   `json:"secret,omitempty"`
	Aside   bool   `json:"aside,omitempty"`
	// Origin is the outbox's id for the message, or for the one that it revised.
	Origin uint64 `json:"origin,omitempty"`
	// Meant is the message's own chat, if it went by a fallback.
	Meant chat.Address `json:"meant,omitzero"`
}

// Finish removes a message and records its delivery, or the failure that ended it.
func (out *Outbox) Finish(tx *store.Tx, m Message, failure string) {
	Drop(tx, m)
	d := Delivery{
		Scope: m.Scope, To: m.To, Meant: m.Meant, At: time.Now(),
		MessageIDs: m.Sent, Failure: out.secrets.Clean(m.Scope, failure), Resent: m.Resent,
		Origin: cmp.Or(m.Revises, m.ID), Trace: m.Trace,
		Keep: m.Keep, Own: m.Own, Secret: m.Secret, Aside: m.Aside,
	}
	putDelivery(tx, m.ID, d)
	if failure != "" {
		failures.Put(tx, scope.System, store.Key(m.ID), d)
	}
}

func putDelivery(tx *store.Tx, id uint64, d Delivery) {
	deliveries.Put(tx, d.Scope, store.Key(id), d)
	if last, _ := notedLast(tx, d.Scope, d.To); d.canBeLast() && !d.At.Before(last.At) {
		lastDelivered.Put(tx, d.Scope, d.To.String(), id)
	}
}

// canBeLast reports whether it counts as something that its chat was shown.
func (d Delivery) canBeLast() bool { return d.Failure == "" && !d.Aside }

func notedLast(tx *store.Tx, s scope.ID, to chat.Address) (Delivery, bool) {
	id, _ := lastDelivered.Get(tx, s, to.String())
	return DeliveryOf(tx, s, id)
}

// NoteRefusal lists among the Failures a message that its fallback has refused, though it goes on waiting.
func (out *Outbox) NoteRefusal(tx *store.Tx, m Message, failure string) {
	d := Delivery{Scope: m.Scope, To: m.To, At: time.Now(), Failure: out.secrets.Clean(m.Scope, failure), Meant: m.Meant}
	failures.Put(tx, scope.System, store.Key(m.ID), d)
}

// FallbackFailed returns when a person's fallback on a platform last refused a message, unless it has taken one since.
func FallbackFailed(tx *store.Tx, person scope.ID, on chat.Platform) (at time.Time, failed bool) {
	byFallback := func(d Delivery) bool { return d.Scope == person && d.To.Platform == on && d.Meant != chat.Address{} }
	for _, d := range failures.Scan(tx, scope.System, "", "") {
		if byFallback(d) && d.At.After(at) {
			at = d.At
		}
	}
	mended := func(d Delivery) bool { return byFallback(d) && d.Failure == "" && !d.At.Before(at) }
	return at, !at.IsZero() && !slices.ContainsFunc(deliveries.List(tx, person, ""), mended)
}

// DeliveryOf returns how a message ended. It finds nothing while it is waiting.
func DeliveryOf(tx *store.Tx, s scope.ID, id uint64) (Delivery, bool) {
	return deliveries.Get(tx, s, store.Key(id))
}

// DeliveryWords says how far a message has come.
func DeliveryWords(tx *store.Tx, s scope.ID, id uint64, lang say.Lang) string {
	switch d, ended := DeliveryOf(tx, s, id); {
	case !ended:
		return lang.Say("delivery.soon")
	case d.Failure != "":
		return lang.Say("delivery.lost", d.Failure)
	case d.Meant != chat.Address{}:
		return lang.Say("delivery.by_fallback", d.To.Platform.Traits().Title)
	}
	return lang.Say("delivered")
}

// DeliveryAs finds a delivery by the id that the platform gave its message.
func DeliveryAs(tx *store.Tx, in chat.Caller, messageID string) (Delivery, bool) {
	for _, d := range deliveries.Backward(tx, in.Scope, "") {
		if d.To == in.Address && slices.Contains(d.MessageIDs, messageID) {
			return d, true
		}
	}
	return Delivery{}, false
}

// lastDelivery returns the last message that a chat was sent. It leaves out those after the second of until, if that is set.
func lastDelivery(tx *store.Tx, in chat.Caller, until time.Time) (last Delivery) {
	counts := func(d Delivery) bool {
		return d.To == in.Address && d.canBeLast() && (until.IsZero() || d.At.Unix() <= until.Unix())
	}
	if d, found := notedLast(tx, in.Scope, in.Address); found && counts(d) {
		return d
	}
	for _, d := range deliveries.Backward(tx, in.Scope, "") {
		if counts(d) && d.At.After(last.At) {
			last = d
		}
	}
	return last
}

// DropDelivery removes the record of a message that was posted with Keep.
func DropDelivery(tx *store.Tx, s scope.ID, id uint64) { deliveries.Delete(tx, s, store.Key(id)) }

// LetExpire ends the Keep of a message's record.
func LetExpire(tx *store.Tx, s scope.ID, id uint64) {
	if d, found := DeliveryOf(tx, s, id); found {
		d.Keep = false
		deliveries.Put(tx, s, store.Key(id), d)
	}
}

// Failures lists the latest failed deliveries since a time that the caller may
// know of, newest first. The owner, in private, may know of everyone's.
func Failures(tx *store.Tx, c chat.Caller, since time.Time, most int) (found []Delivery) {
	for _, d := range failures.Backward(tx, scope.System, "") {
		if len(found) == most {
			break
		}
		if d.To.Platform == chat.Mail && d.Scope != c.Scope { // a mail server's words may name the mailbox
			d.Failure = c.Lang.Say("fallback.cause_private")
		}
		if d.At.After(since) && (d.Scope == c.Scope || c.OwnerInPrivate()) {
			found = append(found, d)
		}
	}
	return found
}
