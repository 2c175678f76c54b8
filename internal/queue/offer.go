package queue

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/clip"
	"brolly/internal/say"
	"brolly/internal/store"
)

const (
	offerLife = 7 * 24 * time.Hour
	// MaxRows is how many rows of buttons every platform can show, and MaxColumns how many in each.
	MaxRows       = 5
	MaxColumns    = 5
	maxLabelChars = 40
)

var offers = store.NewTable[Offer]("offers")

// Action names what a button does. The bot's table holds a handler for each.
type Action string

// Choice is a button and what it stands for. Only an index travels to the
// platform, so a press cannot bring arguments of its own.
type Choice struct {
	Label  string `json:"label"`
	Action Action `json:"action"`
	Arg    string `json:"arg,omitempty"`
	// Word is a command, without its slash, that presses it too.
	Word string `json:"word,omitempty"`
}

// Offer is the buttons under one message. Each can be used once.
type Offer struct {
	Rows [][]Choice `json:"rows"`
	// Single makes the first press use up all of them.
	Single bool `json:"single,omitempty"`
	// Shared lets anyone who may use the chat press. Otherwise only the person
	// it was sent for may, or the owner.
	Shared bool `json:"shared,omitempty"`
	// Expires is a week away if left zero.
	Expires time.Time `json:"expires"`

	ID  uint64      `json:"id"`
	For chat.Caller `json:"for"`
	// Used lists rows and columns.
	Used [][2]int `json:"used,omitempty"`
}

// Ask returns an offer with one answer, the choices side by side.
func Ask(choices ...Choice) *Offer { return &Offer{Rows: [][]Choice{choices}, Single: true} }

// Pick returns an offer with one answer, the first few choices one under another.
func Pick(choices ...Choice) *Offer {
	return &Offer{Rows: slices.Collect(slices.Chunk(choices[:min(len(choices), MaxRows)], 1)), Single: true}
}

// The actions that belong to no one feature.
const (
	// Dismiss only ends its question.
	Dismiss Action = "dismiss"
	// Type runs its Arg as a command that the presser has typed.
	Type Action = "type"
	// Approval answers a question of the agent's.
	Approval Action = "approval"
)

// Typed returns a button that stands for a command line.
func Typed(label, line string) Choice { return Choice{Label: label, Action: Type, Arg: line} }

// Cancel returns the button that declines a question.
func Cancel(lang say.Lang) Choice {
	return Choice{Label: say.Cancel.In(lang), Action: Dismiss, Word: "deny"}
}

// Undo returns the button that takes a write back. Its handler is given record as JSON.
func Undo[T any](action Action, record T) Choice {
	arg, err := json.Marshal(record)
	if err != nil {
		panic(err) // records are plain data
	}
	return Choice{Action: action, Arg: string(arg), Word: "undo"}
}

// Receipt is what code, and not the model, says about a committed write.
type Receipt struct {
	Text string `json:"text"`
	// Undo has no Action if the write cannot be taken back.
	Undo Choice `json:"undo,omitzero"`
}

// WithReceipts returns the message with receipts after its text, each with its
// Undo. Those whose buttons do not fit follow in further messages.
func (m Message) WithReceipts(lang say.Lang, receipts ...Receipt) []Message {
	all := []Message{m}
	for _, receipt := range receipts {
		last := &all[len(all)-1]
		if receipt.Undo.Action != "" && last.Offer != nil && (last.Offer.Single || len(last.Offer.Rows) == MaxRows) {
			all = append(all, Message{Outside: m.Outside})
			last = &all[len(all)-1]
		}
		*last = last.WithText(receipt.Text)
		if undo := receipt.Undo; undo.Action != "" {
			if undo.Label = say.Undo.In(lang); len(receipts) > 1 {
				undo.Label += " " + strings.TrimPrefix(receipt.Text, "✓ ")
			}
			last.Offer = cmp.Or(last.Offer, &Offer{})
			last.Offer.Rows = append(last.Offer.Rows, []Choice{undo})
		}
	}
	// Whoever waits for the answer must wait for all of it.
	all[0].Answers, all[0].Failed = nil, false
	all[len(all)-1].Answers, all[len(all)-1].Failed = m.Answers, m.Failed
	return all
}

func offerKey(at chat.Address, id uint64) string { return Lane{Name: at.String()}.key(id) }

// putOffer stores an offer under the id of its message.
func putOffer(tx *store.Tx, to chat.Caller, id uint64, o Offer) Offer {
	o.ID, o.For, o.Expires = id, to, cmp.Or(o.Expires, time.Now().Add(offerLife))
	offers.Put(tx, to.Scope, offerKey(to.Address, id), o)
	return o
}

// Buttons returns those that have not been used.
func (o Offer) Buttons() (rows [][]chat.Button) {
	for r, choices := range o.Rows {
		var row []chat.Button
		for c, choice := range choices {
			if !o.used(r, c) {
				row = append(row, chat.Button{Label: clip.Line(choice.Label, maxLabelChars), Data: fmt.Sprintf("%d.%d.%d", o.ID, r, c)})
			}
		}
		if len(row) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func (o Offer) used(row, column int) bool {
	return o.Single && len(o.Used) > 0 || slices.Contains(o.Used, [2]int{row, column})
}

func (o Offer) allows(c chat.Caller) bool { return o.Shared || c.Role == chat.Owner || c.Is(o.For) }

// Press is a choice that its presser may make.
type Press struct {
	Choice
	Offer Offer
	at    [2]int
}

func (o Offer) press(by chat.Caller, row, column int) (Press, error) {
	switch {
	case row < 0 || row >= len(o.Rows) || column < 0 || column >= len(o.Rows[row]):
		return Press{}, say.ButtonGone.Err()
	case !o.allows(by):
		return Press{}, say.ButtonNotYours.Err(o.For.User.Name)
	case o.used(row, column):
		return Press{}, say.ButtonUsed.Err()
	case time.Now().After(o.Expires):
		return Press{}, say.ButtonGone.Err()
	}
	return Press{o.Rows[row][column], o, [2]int{row, column}}, nil
}

// Tapped finds the choice behind a button's data.
func Tapped(tx *store.Tx, by chat.Caller, data string) (Press, error) {
	var id uint64
	var row, column int
	if _, err := fmt.Sscanf(data, "%d.%d.%d", &id, &row, &column); err != nil {
		return Press{}, say.ButtonGone.Err()
	}
	o, _ := offers.Get(tx, by.Scope, offerKey(by.Address, id))
	return o.press(by, row, column)
}

// Numbered finds the nth button, from 1, of the chat's latest message that has any.
func Numbered(tx *store.Tx, by chat.Caller, n int) (Press, error) {
	for _, o := range offers.Backward(tx, by.Scope, SessionLane(by).prefix()) {
		for row, choices := range o.Rows {
			if n <= len(choices) {
				return o.press(by, row, n-1)
			}
			n -= len(choices)
		}
		break
	}
	return Press{}, say.ButtonNoNumber.Err()
}

// Worded finds the latest choice with that word which is open to the caller.
func Worded(tx *store.Tx, by chat.Caller, word string) (Press, bool) {
	for _, o := range offers.Backward(tx, by.Scope, SessionLane(by).prefix()) {
		for row, choices := range slices.Backward(o.Rows) {
			column := slices.IndexFunc(choices, func(c Choice) bool { return c.Word == word })
			if press, err := o.press(by, row, column); err == nil {
				return press, true
			}
		}
	}
	return Press{}, false
}

// Use spends the press and returns the buttons that are left.
func (p Press) Use(tx *store.Tx) [][]chat.Button {
	key := offerKey(p.Offer.For.Address, p.Offer.ID)
	o, found := offers.Get(tx, p.Offer.For.Scope, key)
	if found {
		o.Used = append(o.Used, p.at)
		offers.Put(tx, o.For.Scope, key, o)
	}
	return o.Buttons()
}

// Withdraw ends the offer that was posted with a message.
func Withdraw(tx *store.Tx, to chat.Caller, messageID uint64) {
	offers.Delete(tx, to.Scope, offerKey(to.Address, messageID))
}
