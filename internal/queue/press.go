package queue

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
)

// Presser is the person who presses a button, with the tap or the message by which they do it.
type Presser struct {
	Item
	Seat rights.Seat
}

// Press is a choice that its presser may make.
type Press struct {
	Choice
	Offer Offer
	at    [2]int
}

// UnclearAnswer is the error when it is not certain which button a typed answer means. Ask returns the question to
// put.
type UnclearAnswer interface {
	error
	Ask(say.Lang) Message
}

// SeveralQuestions is the error of a typed answer that fits more than one open question.
type SeveralQuestions struct{ Presses []Press }

func (*SeveralQuestions) Error() string { return say.English.Say("which.question") }

// Ask returns the message that asks which was meant.
func (s *SeveralQuestions) Ask(lang say.Lang) Message {
	m := Text(lang.Say("which.question"))
	var choices []Choice
	for i, p := range s.Presses[:min(len(s.Presses), MaxRows)] {
		m = m.WithText(fmt.Sprintf("%d. %s", i+1, p.Offer.About))
		choices = append(choices, Choice{Label: fmt.Sprintf("%s %d", p.Label, i+1), Action: Relay, Arg: p.Offer.data(p.at[0], p.at[1])})
	}
	m.Offer = Pick(choices...)
	return m
}

func (o Offer) data(row, column int) string { return fmt.Sprintf("%d.%d.%d", o.ID, row, column) }

func (o Offer) press(by Presser, row, column int) (Press, error) {
	if row < 0 || row >= len(o.Rows) || column < 0 || column >= len(o.Rows[row]) || o.Rows[row][column].Action == "" {
		return Press{}, say.Error("button.gone")
	}
	choice := o.Rows[row][column]
	switch {
	case !by.Seat.May(rights.Button(string(choice.Action))) && !o.addresses(by.Caller.User):
		return Press{}, say.Error("button.members")
	case o.OnlyAddressees && !slices.ContainsFunc(o.Addressees, by.Caller.User.Is):
		return Press{}, say.Error("button.for_others", say.List(chat.Labels(o.Addressees)))
	case !o.Shared && !o.Public && !by.Caller.Is(o.For) && !by.Seat.May(rights.AnswerForOthers):
		return Press{}, say.Error("button.not_yours", o.For.User.Name)
	case o.used(row, column):
		return Press{}, say.Error("button.used")
	case time.Now().After(o.Expires):
		return Press{}, say.Error("button.gone")
	}
	return Press{choice, o, [2]int{row, column}}, nil
}

// addresses reports whether a user is one of the addressees.
func (o Offer) addresses(user chat.User) bool {
	return o.Public || slices.ContainsFunc(o.Addressees, user.Is)
}

// seenBefore reports whether the offer had reached the chat when a message was typed.
func (o Offer) seenBefore(typed Item) bool {
	// Platforms give the time of writing in whole seconds, but number a chat's messages in order.
	theirs, notNumber := strconv.ParseUint(typed.Event.MessageID, 10, 64)
	ours, _ := strconv.ParseUint(o.MessageID, 10, 64)
	return !o.Shown.IsZero() && !typed.Queued.Before(o.Shown) && !typed.Event.At.Before(o.Shown.Truncate(time.Second)) &&
		(notNumber != nil || theirs > ours)
}

func (o Offer) quotedBy(e chat.Event) bool {
	return e.Quote != nil && e.Quote.Mine && o.MessageID != "" && e.Quote.MessageID == o.MessageID
}

// ChoiceByTap finds the choice behind a button's data.
func ChoiceByTap(tx *store.Tx, by Presser, data string) (Press, error) {
	var id uint64
	var row, column int
	if _, err := fmt.Sscanf(data, "%d.%d.%d", &id, &row, &column); err != nil {
		return Press{}, say.Error("button.gone")
	}
	o, _ := offers.Get(tx, by.Caller.Scope, offerKey(by.Caller.Address, id))
	return o.press(by, row, column)
}

// IsAddressee reports whether a button's message is for the presser, who then needs no access to press it.
func IsAddressee(tx *store.Tx, by Presser, data string) bool {
	number, _, _ := strings.Cut(data, ".")
	id, err := strconv.ParseUint(number, 10, 64)
	o, _ := offers.Get(tx, by.Caller.Scope, offerKey(by.Caller.Address, id))
	return err == nil && o.addresses(by.Caller.User)
}

// inChat returns the chat's offers, split into those that the presser had seen, the latest first, and the rest. If the
// presser replied to a message with buttons, it returns only those.
func inChat(tx *store.Tx, by Presser) (seen, unseen []Offer) {
	var quoted []Offer
	for _, o := range offers.Backward(tx, by.Caller.Scope, SessionLane(by.Caller).prefix()) {
		if o.quotedBy(by.Event) {
			quoted = append(quoted, o)
		}
		if o.Optional && !o.Shown.IsZero() && !o.isLast(tx) {
			continue
		}
		if o.seenBefore(by.Item) {
			seen = append(seen, o)
		} else {
			unseen = append(unseen, o)
		}
	}
	if len(quoted) > 0 {
		return quoted, nil
	}
	stable.Sort(seen, func(a, b Offer) int { return b.Shown.Compare(a.Shown) })
	return seen, unseen
}

// pressesIn returns the press that pick finds in each offer, skipping the offers in which it finds none.
func pressesIn(among []Offer, pick func(Offer) (Press, error)) (found []Press) {
	for _, o := range among {
		if press, err := pick(o); err == nil {
			found = append(found, press)
		}
	}
	return found
}

// isAnsweredBy reports whether a bare message quotes the offer's, or follows it directly.
func (o Offer) isAnsweredBy(tx *store.Tx, by Presser) bool {
	return o.quotedBy(by.Event) || o.isLast(tx) && !IsTalk(tx, by.Caller, by.Event)
}

// UndoInView reports whether the message that a bare word answers has an Undo.
func UndoInView(tx *store.Tx, by Presser) bool {
	seen, _ := inChat(tx, by)
	undos := pressesIn(seen, pressWithWord(by, "undo"))
	return len(undos) > 0 && undos[0].Offer.isAnsweredBy(tx, by)
}

// isLast reports whether the offer's message is the last one that its chat was sent.
func (o Offer) isLast(tx *store.Tx) bool {
	return slices.Contains(lastDelivery(tx, o.For, time.Time{}).MessageIDs, o.MessageID)
}

// LastQuestion returns the open question that the presser replied to, or else the one that was the last
// thing they were shown. It finds nothing if the question is not theirs to answer.
func LastQuestion(tx *store.Tx, by Presser) (Offer, bool) {
	seen, _ := inChat(tx, by)
	if len(seen) == 0 || by.Event.Quote != nil && !seen[0].quotedBy(by.Event) {
		return Offer{}, false
	}
	o := seen[0]
	_, err := pressWithWord(by, "deny")(o)
	// In a group, other people's messages come between, so the answer must be said to the bot by whoever was asked.
	toBot := !by.Caller.Address.Group || by.Event.Addressed && (o.Shared || by.Caller.Is(o.For))
	return o, err == nil && (o.quotedBy(by.Event) || toBot && !o.Buried && o.isLast(tx))
}

// ChoiceByAnswer finds what a bare yes ("approve") or no ("deny") presses in the presser's last question.
func ChoiceByAnswer(tx *store.Tx, by Presser, word string) (Press, error) {
	o, found := LastQuestion(tx, by)
	switch {
	case !found:
		return Press{}, say.Error("button.gone")
	case word == "approve" && !o.TakesYes:
		return Press{}, say.Error("button.needs_press")
	}
	return pressWithWord(by, word)(o)
}

func pressWithWord(by Presser, word string) func(Offer) (Press, error) {
	return func(o Offer) (Press, error) {
		for row, choices := range slices.Backward(o.Rows) {
			if press, err := o.press(by, row, slices.IndexFunc(choices, func(c Choice) bool { return c.Word == word })); err == nil {
				return press, nil
			}
		}
		return Press{}, say.Error("button.no_word", word)
	}
}

// ChoiceByWord finds the latest choice with that word which the presser had seen and may make.
func ChoiceByWord(tx *store.Tx, by Presser, word string) (Press, error) {
	seenOffers, unseenOffers := inChat(tx, by)
	seen, unseen := pressesIn(seenOffers, pressWithWord(by, word)), pressesIn(unseenOffers, pressWithWord(by, word))
	final, _ := finals.Get(tx, by.Caller.Scope, by.Caller.Address.String())
	switch {
	// If /undo was typed before the latest receipt arrived, it must not take back an earlier change instead.
	case len(unseen) > 0 && (len(seen) == 0 || word == "undo" && unseen[0].Offer.ID > seen[0].Offer.ID):
		return Press{}, say.Error("button.unseen")
	case len(seen) == 0:
		return Press{}, say.Error("button.no_word", word)
	case len(seen) > 1 && seen[0].Offer.IsQuestion() && word != "undo":
		return Press{}, &SeveralQuestions{seen}
	case word == "undo" && final >= seen[0].Offer.ID && !seen[0].Offer.quotedBy(by.Event):
		return Press{}, &EarlierChange{seen[0]}
	}
	return seen[0], nil
}

// UndoOf finds the Undo of what the presser's message did before they edited it.
func UndoOf(tx *store.Tx, by Presser) (Press, bool) {
	for _, o := range offers.Backward(tx, by.Caller.Scope, SessionLane(by.Caller).prefix()) {
		if o.Source == by.Event.MessageID {
			press, err := pressWithWord(by, "undo")(o)
			return press, err == nil
		}
	}
	return Press{}, false
}

// Use marks the button as used and returns the buttons that are left.
func (p Press) Use(tx *store.Tx) [][]chat.Button {
	key := offerKey(p.Offer.For.Address, p.Offer.ID)
	o, found := offers.Get(tx, p.Offer.For.Scope, key)
	if found && !o.Public {
		o.Used, o.Question = append(o.Used, p.at), nil
		offers.Put(tx, o.For.Scope, key, o)
	}
	return o.unused()
}

// OfferInView returns the buttons of the message that the presser replied to. If they replied to none, it returns those
// of the last message that their chat was sent.
func OfferInView(tx *store.Tx, by Presser) (Offer, bool) {
	seen, _ := inChat(tx, by)
	// Where several went as one message, a reminder's buttons matter more than those of the reply that it came with.
	for _, o := range seen {
		if o.MessageID != "" && o.MessageID == seen[0].MessageID && o.hasWord("done") {
			seen[0] = o
			break
		}
	}
	switch {
	case len(seen) == 0:
		return Offer{}, false
	case by.Event.Quote != nil:
		return seen[0], seen[0].quotedBy(by.Event)
	}
	return seen[0], seen[0].isLast(tx)
}
