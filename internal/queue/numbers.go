package queue

import (
	"slices"
	"time"

	"brolly/internal/say"
	"brolly/internal/store"
)

// Where a platform has no buttons, the choices are numbered and a person answers with a number.

// withNumber returns the offer that has a number, among those in the same message as the first. If none does, it
// returns the first.
func withNumber(seen []Offer, n int) Offer {
	for _, o := range seen {
		together := o.MessageID == seen[0].MessageID && o.Shown.Equal(seen[0].Shown)
		if together && o.hasNumber(n) {
			return o
		}
	}
	return seen[0]
}

func (o Offer) nth(by Presser, n int) (Press, error) {
	n -= o.Skipped
	for row, choices := range o.Rows {
		if n <= len(choices) {
			return o.press(by, row, n-1)
		}
		n -= len(choices)
	}
	return Press{}, say.Error("button.no_number")
}

// NumberIsChoice reports whether a bare number picks a choice: one of the message that it
// quotes, or else of the last message that the chat was sent, or of one that it has crossed.
func NumberIsChoice(tx *store.Tx, by Presser, n int) bool {
	seen, unseen := inChat(tx, by)
	if crossesNumber(tx, by, unseen, n) {
		return true
	}
	if len(seen) == 0 {
		return false
	}
	if first := withNumber(seen, 1); first.IsQuestion() && !first.Optional && !first.AsksPlace && n >= 0 && outOfRange(seen, n) != nil {
		n = 1 // while a question is open, a number that it lacks is a slip of the finger
	}
	_, err := withNumber(seen, n).nth(by, n)
	return err == nil && seen[0].isAnsweredBy(tx, by)
}

// outOfRange is an error if the message of the first offer has no choice with a number.
func outOfRange(seen []Offer, n int) error {
	last := 0
	for withNumber(seen, last+1).hasNumber(last + 1) {
		last++
	}
	if last > 0 && (n < 1 || n > last) {
		return say.Error("button.number_range", last)
	}
	return nil
}

func (o Offer) hasNumber(n int) bool {
	return n > o.Skipped && n <= o.Skipped+len(slices.Concat(o.Rows...))
}

// crossesNumber reports whether a typed number crossed a message that has a choice of that number. The person may have
// read it all the same, since a send that was cut off by a kill or a broken connection counts only once it is repeated.
func crossesNumber(tx *store.Tx, by Presser, unseen []Offer, n int) bool {
	return slices.ContainsFunc(unseen, func(o Offer) bool {
		_, err := o.nth(by, n)
		typedLater := !by.Event.At.Before(o.Made.Truncate(time.Second))
		return err == nil && typedLater && (!o.Shown.IsZero() || o.isOnItsWay(tx))
	})
}

// isOnItsWay reports whether the offer's message is in the outbox, and is not waiting for its chat to open.
func (o Offer) isOnItsWay(tx *store.Tx) bool {
	const mostSentAsOne = 50
	next := Queue(tx, Message{Scope: o.For.Scope, To: o.For.Address}, mostSentAsOne)
	return slices.ContainsFunc(next, func(m Message) bool { return m.OfferID == o.ID && m.Held.IsZero() })
}

// ChoiceByNumber finds the nth button, from 1, of the latest message with buttons that the presser had seen.
func ChoiceByNumber(tx *store.Tx, by Presser, n int) (Press, error) {
	nth := func(o Offer) (Press, error) { return o.nth(by, n) }
	seen, unseen := inChat(tx, by)
	if crossesNumber(tx, by, unseen, n) {
		return Press{}, say.Error("button.unseen")
	}
	if len(seen) == 0 {
		return Press{}, say.Error("button.no_number")
	}
	if err := outOfRange(seen, n); err != nil {
		return Press{}, err
	}
	press, err := nth(withNumber(seen, n))
	if err == nil && press.Offer.IsQuestion() {
		if all := pressesIn(slices.DeleteFunc(seen, func(o Offer) bool { return !o.IsQuestion() }), nth); len(all) > 1 {
			return Press{}, &SeveralQuestions{all}
		}
	}
	return press, err
}
