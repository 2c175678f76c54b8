package lists

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/tools/shelf"
)

// The actions of the buttons. The argument of each is a change.
const (
	TickAction     queue.Action = "tick"
	UndoListAction queue.Action = "undo list"
)

// title is a list's name, and says if it is shared.
func title(l List, lang say.Lang) string { return shelf.Title(l.place(), l.Called(lang), lang) }

// change is what a button does to a list.
type change struct {
	List        List
	Add, Remove []Item `json:",omitempty"`
	// AddTo is set if the items to add belong on another list, from which they were moved.
	AddTo List `json:",omitzero"`
	// Held is how many items there were before those to add were removed.
	Held int `json:",omitempty"`
}

func texts(items []Item, lang say.Lang) string {
	var all say.List
	for _, item := range items {
		all = append(all, item.Text)
	}
	return plaintext.Line(all.In(lang), maxWithLinks+maxItemChars)
}

// Edit is what has been done to a list.
type Edit struct {
	List           List
	Added, Removed []Item
	// Repeated is true if the list had all the items to add already.
	Repeated bool
	// held is how many items the list had before any was removed.
	held int
}

func (e *Edit) remove(tx *store.Tx, unwanted []Item) {
	e.held = e.List.Count(tx)
	e.Removed = e.List.Remove(tx, unwanted)
}

var meToo = lazy.Compile(`^(?:\+([1-9])|加一)$`)

// spellOut turns a "+1" on a list that several people use into the sender's name, and a "+2" into their name and that.
func (l List) spellOut(text string, by chat.Caller) string {
	found, name := meToo.FindStringSubmatch(bot.HalfWidth(strings.TrimSpace(text))), cmp.Or(by.User.Called(), chat.ShortName(by.User.Handle))
	switch {
	case found == nil || name == "" || !l.hasManyUsers():
		return text
	case found[1] > "1":
		return name + " " + found[0]
	}
	return name
}

// add adds the items that the list lacks. own reports whether a text is the caller's own words.
func (e *Edit) add(tx *store.Tx, by chat.Caller, wanted []string, own func(text string) bool) (err error) {
	var items []Item
	for _, text := range wanted {
		isOwn := own(text) && (chat.IsName(e.List.Name) || own(e.List.Name))
		items = append(items, Item{Text: e.List.spellOut(text, by), By: by.User.Called(), Author: by.Person, Origin: by.Scope, Own: isOwn})
	}
	e.Added, err = e.List.Add(tx, items)
	e.Repeated = len(wanted) > 0 && len(e.Added) == 0
	return err
}

// tickOffNamed removes the item that each of some texts stands for. If one is unclear, it removes none.
func (e *Edit) tickOffNamed(tx *store.Tx, by chat.Caller, wanted []string) error {
	if len(wanted) > maxItems {
		return say.Error("list.many_ticks", maxItems)
	}
	var items []Item
	for _, words := range wanted {
		item, err := e.List.Match(tx, e.List.spellOut(strings.TrimSpace(words), by), by)
		if err != nil {
			return err
		}
		items = append(items, item)
	}
	e.remove(tx, items)
	return nil
}

// receipt says what was done, with one Undo for all of it. It has no Undo if nothing changed.
func (e Edit) receipt(lang say.Lang) (receipt queue.Receipt) {
	var lines []string
	if len(e.Removed) > 0 {
		lines = append(lines, lang.Say("list.ticked", e.List.Called(lang), texts(e.Removed, lang)))
	}
	if len(e.Added) > 0 {
		lines = append(lines, lang.Say("list.added", title(e.List, lang), texts(e.Added, lang)))
	}
	if len(lines) > 0 {
		receipt.Undo = queue.Undo(UndoListAction, change{List: e.List, Add: e.Removed, Remove: e.Added, Held: e.held})
	}
	if e.Repeated {
		lines = append(lines, lang.Say("list.had", e.List.Called(lang)))
	}
	receipt.Text = strings.Join(lines, "\n")
	return receipt
}

// reply is the receipt as the answer to a command or a button.
func (e Edit) reply(tx *store.Tx, r *bot.Request) queue.Message {
	m := r.Receipt(e.receipt(r.Lang))
	// What was added was typed just now, so it is the sender's own even on a shared list in a group.
	typedByMember := !slices.ContainsFunc(e.Added, func(i Item) bool { return !i.Own })
	m.Own = typedByMember && e.List.ownsAll(e.Removed, r.Caller.Scope)
	return allLists.WithNotice(tx, r.Caller, e.List.placeIn(r.Caller.Lang), m)
}

func readButton(tx *store.Tx, by chat.Caller, arg string) (c change, err error) {
	if json.Unmarshal([]byte(arg), &c) != nil || !allLists.Reaches(tx, by, c.List.place()) {
		return c, say.Error("button.gone")
	}
	return c, nil
}

// undo takes a change back, and returns the reply.
func undo(tx *store.Tx, by chat.Caller, arg string) (queue.Message, error) {
	c, err := readButton(tx, by, arg)
	if err != nil {
		return queue.Message{}, err
	}
	c.List.Remove(tx, c.Remove)
	_, err = cmp.Or(c.AddTo, c.List).addUpTo(tx, c.Add, max(maxItems, c.Held))
	m := queue.Text(by.Lang.Say("list.undone", c.List.Called(by.Lang)))
	m.Own = chat.IsName(c.List.Name)
	return m, err
}
