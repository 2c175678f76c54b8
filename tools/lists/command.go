package lists

import (
	"fmt"
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

func command(r *bot.Request) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		q, err := readKnownRequest(tx, r.Caller, r.Text)
		if err != nil {
			return queue.Message{}, err
		} else if q.name == "" {
			return listLists(tx, r), nil
		}
		return q.run(tx, r)
	})
}

// Do answers a request by doing to the named list what a verb of /list does: "add", "clear", "share" or "unshare".
// The name and the items are given apart, so that neither can be read as a verb.
func Do(r *bot.Request, verb, name, items string) error {
	q := request{verb: verb, name: name, items: items}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) { return q.run(tx, r) })
}

func (q request) run(tx *store.Tx, r *bot.Request) (queue.Message, error) {
	l, err := q.resolve(tx, r.Caller)
	if err != nil {
		return queue.Message{}, err
	}
	done := Edit{List: l}
	switch q.verb {
	case "show":
		return showBoth(tx, l, q.page, r.Caller), nil
	case "share", "merge":
		moved, err := l.Share(tx, r.Caller)
		return moved.reply(r), err
	case "rename":
		moved, err := l.Rename(tx, r.Caller, q.items)
		return moved.reply(r), err
	case "unshare":
		returnedTo, err := l.Unshare(tx, r.Caller)
		return allLists.Unshared(tx, r, l.Called(r.Lang), returnedTo), err
	case "add":
		err = done.add(tx, r.Caller, splitItems(q.items), func(string) bool { return r.Prefs.Seat.May(rights.BeBelieved) })
	case "done":
		err = done.tickOffNamed(tx, r.Caller, itemsToTick(tx, done.List, q.items))
	case "clear":
		done.remove(tx, l.Items(tx))
	}
	return done.reply(tx, r), err
}

func (m Moved) reply(r *bot.Request) queue.Message {
	name := m.To.Called(r.Lang)
	done := queue.Receipt{Undo: queue.Undo(UndoListAction, change{List: m.To, Remove: m.Added, AddTo: m.From, Add: m.Taken, Held: len(m.Taken)})}
	switch {
	case m.NewlyShared:
		done = queue.Receipt{Text: r.Lang.Say("shelf.now_shared", name), Undo: allLists.UndoBy(m.To.place(), "unshare")}
	case m.To.place().IsShared():
		done.Text = r.Lang.Say("shelf.merged", name, len(m.Taken))
	default:
		done.Text = r.Lang.Say("shelf.renamed", name)
	}
	reply := r.Receipt(done)
	reply.Own = true // it quotes only a name that was typed
	return reply
}

// showBoth is showPage, followed by the household's list of the same name if the chat's own hides it.
func showBoth(tx *store.Tx, l List, page int, reader chat.Caller) queue.Message {
	m := showPage(tx, l, page, reader)
	if allLists.Clashes(tx, reader, l.place()) {
		household := showPage(tx, List{scope.Household, l.Name}, 1, reader)
		m = m.WithText(household.Words())
		m.Own = m.Own && household.Own
	}
	return allLists.WithNotice(tx, reader, l.placeIn(reader.Lang), m)
}

func listLists(tx *store.Tx, r *bot.Request) queue.Message {
	all := All(tx, r.Caller)
	if len(all) == 1 {
		return showBoth(tx, all[0], 1, r.Caller)
	}
	var lines []string
	var choices []queue.Choice
	for _, l := range all {
		lines = append(lines, "• "+r.Lang.Say("list.title", title(l, r.Lang), len(l.Items(tx))))
		choices = append(choices, queue.Typed(title(l, r.Lang), "/list "+l.place().Address()))
	}
	m := queue.Text(strings.Join(lines, "\n"), r.Lang.Say("list.how"))
	m.Own = !slices.ContainsFunc(all, func(l List) bool { return !chat.IsName(l.Name) && !l.OwnFor(tx, r.Caller.Scope) })
	if len(choices) > 0 {
		m.Offer = queue.Pick(choices...)
		m.Offer.Single, m.Offer.Shared = false, true
	}
	return m
}

func tick(r *bot.Request) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		c, err := readButton(tx, r.Caller, r.Text)
		if err != nil {
			return queue.Message{}, err
		}
		return c.List.tick(tx, r, c.Remove)
	})
}

// Tick answers a request by ticking the item with an id off the named list.
func Tick(r *bot.Request, name string, id uint64) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		l, err := Open(tx, r.Caller, name)
		if err != nil {
			return queue.Message{}, err
		}
		return l.tick(tx, r, slices.DeleteFunc(l.Items(tx), func(i Item) bool { return i.ID != id }))
	})
}

func (l List) tick(tx *store.Tx, r *bot.Request, wanted []Item) (queue.Message, error) {
	done := Edit{List: l}
	done.remove(tx, wanted)
	if name := l.Called(r.Lang); len(done.Removed) == 0 {
		return queue.Message{}, say.Error("list.not_on", name, name)
	}
	return done.reply(tx, r), nil
}

func itemLine(l List, item Item, lang say.Lang) string {
	if item.By != "" && item.By != item.Text && l.hasManyUsers() {
		return lang.Say("aside", item.Text, chat.ShortName(item.By))
	}
	return item.Text
}

// showPage returns one page of a list, from 1, with a button for each item.
func showPage(tx *store.Tx, l List, page int, reader chat.Caller) queue.Message {
	const perPage = queue.MaxRows*queue.MaxColumns - 1 // one button is for the next page
	items, lang := l.Items(tx), reader.Lang
	m := queue.Message{Own: l.OwnFor(tx, reader.Scope)}
	if len(items) == 0 {
		return m.WithText(lang.Say("list.empty", title(l, lang), l.Called(lang)))
	}
	page = min(max(page, 1), (len(items)+perPage-1)/perPage)
	lines := []string{lang.Say("list.title", title(l, lang), len(items))}
	var choices []queue.Choice
	for _, item := range items[(page-1)*perPage : min(page*perPage, len(items))] {
		tick := queue.Undo(TickAction, change{List: l, Remove: []Item{{ID: item.ID, List: item.List}}})
		tick.Label, tick.Word = "✓ "+item.Text, ""
		lines = append(lines, "• "+itemLine(l, item, lang))
		choices = append(choices, tick)
	}
	if page*perPage < len(items) {
		choices = append(choices, queue.Typed(lang.Say("more"), fmt.Sprintf("/list %s page %d", l.place().Address(), page+1)))
	}
	m = m.WithText(strings.Join(lines, "\n"))
	m.Offer = &queue.Offer{
		Shared: true,
		Rows:   slices.Collect(slices.Chunk(choices, (len(choices)+queue.MaxRows-1)/queue.MaxRows)),
	}
	return m
}
