package records

import (
	"cmp"
	"strconv"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// command is one /records that is being carried out on a book.
type command struct {
	roster
	r *bot.Request
	q request
}

func (f Service) records(r *bot.Request) error {
	var q request
	if err := f.DB.View(func(tx *store.Tx) (err error) {
		q, err = readKnownRequest(tx, r.Caller, r.Text, r.Now())
		return err
	}); err != nil {
		return err
	}
	if q.verb == "report" || q.verb == "chart" || q.query.Export {
		return f.sendReport(r, q)
	}
	return f.onBook(r, q, command.run)
}

// onBook answers a request with what an action does to its book.
func (f Service) onBook(r *bot.Request, q request, act func(command) (queue.Message, error)) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		b, err := Open(tx, r.Caller, q.book)
		if err != nil {
			return queue.Message{}, err
		}
		m, err := act(command{roster{f, tx, r.Caller, b, r.Event.Mentions}, r, q})
		if bot.IsAny(q.verb, "share", "merge", "unshare", "rename") {
			return m, err
		}
		return allBooks.WithNotice(tx, r.Caller, b.place(), m), err
	})
}

func (c command) run() (queue.Message, error) {
	switch c.q.verb {
	case "add":
		return c.add()
	case "edit", "delete":
		return c.correct()
	case "entries":
		return c.listEntries()
	case "owes":
		return c.owes(), nil
	case "settle":
		return c.settle()
	case "monthly":
		return c.monthly()
	case "budget":
		return c.budget()
	case "unit":
		return c.unit()
	case "people":
		return c.people()
	case "merge":
		if err := allBooks.CheckMerge(c.tx, c.by, c.book.place(), c.book.Name); err != nil {
			return queue.Message{}, err
		}
		fallthrough
	case "share":
		moved, err := c.f.Share(c.tx, c.by, c.book)
		return c.reply(moved.receipt(c.r.Lang), true), err
	case "rename":
		moved, err := c.book.Rename(c.tx, c.by, c.q.rest)
		if err == nil {
			err = c.f.moveJobs(c.tx, c.by, moved.From, moved.To)
		}
		return c.reply(moved.receipt(c.r.Lang), true), err
	}
	return c.unshare()
}

func (c command) unshare() (queue.Message, error) {
	setter, hasBudget := c.f.People.Member(c.tx, Book{scope.Household, c.book.Name}.Settings(c.tx).Budget.SetBy)
	returnedTo, err := c.book.Unshare(c.tx, c.by)
	m := allBooks.Unshared(c.tx, c.r, c.book.Name, returnedTo)
	if hasBudget {
		m = m.WithText(c.r.Lang.Say("records.budget_returned", partyFor(setter).Name))
	}
	return m, err
}

// reply shows a receipt. own is true if it holds no outside content.
func (c command) reply(receipt queue.Receipt, own bool) queue.Message {
	m := c.r.Receipt(receipt)
	m.Own = own
	return m
}

func (c command) add() (queue.Message, error) {
	e, err := c.q.draft.typedEntry(c.roster)
	if err != nil {
		return queue.Message{}, err
	}
	e.At, e.Own = cmp.Or(e.At, c.r.Now()), true
	added, err := c.roster.add(c.r.Prefs, e)
	if err != nil {
		return queue.Message{}, err
	}
	return c.reply(added.Receipt(c.r.Prefs), added.Entry.Own), nil
}

var (
	whichEntry = lazy.CompileWords(`(?is)^(?:(?:entry |id |[#＃]|第)?(\d+)(?:[笔条]|[\s:：]|$)|(?:the )?(?:last|latest)(?: one| entry)?\b|上一?[笔条]|最后一[笔条])[\s:：]*(?:to |amount |[改]?[为成]|金额)?\s*(.*)$`)
	noteClause = verbPattern(`note`, `备注`)
)

// chosenEntry finds the entry that an edit or a deletion names, and returns the words after that.
func (c command) chosenEntry() (e Entry, rest string, err error) {
	found := whichEntry.FindStringSubmatch(c.q.rest)
	if found == nil || (found[2] == "") != (c.q.verb == "delete") {
		return e, "", say.Error("records.edit_how")
	}
	if found[1] != "" {
		id, _ := strconv.ParseUint(found[1], 10, 64) // too large a number names no entry either
		e, err = c.book.Find(c.tx, id)
	} else {
		e, err = c.book.LastAddedBy(c.tx, c.by)
	}
	return e, found[2], err
}

func (c command) correct() (queue.Message, error) {
	before, text, err := c.chosenEntry()
	if err != nil {
		return queue.Message{}, err
	}
	if c.q.verb == "delete" {
		return c.remove(before), nil
	}
	changes, err := readDraft(text, c.r.Now()).typedEntry(c.roster)
	if note := noteClause.FindStringSubmatch(text); note != nil && note[1] != "" {
		changes = Entry{Note: note[1]}
	} else if err != nil {
		return queue.Message{}, err
	}
	return c.replace(before, changes)
}

func (c command) remove(e Entry) queue.Message {
	c.book.delete(c.tx, e)
	return c.reply(c.book.removalReceipt(e, c.r.Lang), c.book.owns(e, c.by))
}

// replace corrects an entry with what the caller has typed.
func (c command) replace(before, changes Entry) (queue.Message, error) {
	changes.Own = true
	after, err := c.book.Correct(c.tx, c.by, c.r.Prefs, before.ID, changes)
	if err != nil {
		return queue.Message{}, err
	}
	c.f.warnSetter(c.tx, c.by, after)
	return c.reply(queue.Receipt{
		Text: after.text("record.corrected", c.r.Prefs) + "\n" + c.r.Lang.Say("record.was", before.dated(c.r.Prefs)),
		Undo: c.book.undoRemoval(before),
	}, c.book.owns(before, c.by) && after.Entry.Own), nil
}

// shownEntries is how many entries a listing shows.
const shownEntries = 30

func (c command) listEntries() (queue.Message, error) {
	s, err := c.book.Select(c.tx, c.r.Prefs, c.q.query)
	if err != nil {
		return queue.Message{}, err
	}
	shown := s.Entries[max(len(s.Entries)-shownEntries, 0):]
	lines := []string{c.r.Lang.Say("records.entries", c.book.Title(c.r.Lang), len(shown), len(s.Entries))}
	for _, e := range shown {
		lines = append(lines, plaintext.Join(" · ", "#"+strconv.FormatUint(e.ID, 10), e.dated(c.r.Prefs), e.splitText(c.r.Lang)))
	}
	m := queue.Text(strings.Join(lines, "\n"), c.r.Lang.Say("records.edit_how"))
	m.Own = c.book.ownsAll(shown, c.by)
	return m, nil
}

func describeCommand(tx *store.Tx, by chat.Caller, prefs people.Prefs, text string) string {
	q, readErr := readKnownRequest(tx, by, text, prefs.Now())
	b, err := Open(tx, by, q.book)
	switch d := q.draft; {
	case readErr != nil || err != nil:
		return ""
	case q.query.Export:
		return prefs.Lang.Say("describe.record_export", b.Title(prefs.Lang))
	case q.verb == "add" && d.payer+d.payee == "" && d.split == nil:
		d.Entry, _ = b.withoutFalseUnit(tx, d.Entry) // a mistake is reported when the command runs
		d.At, d.Book = cmp.Or(d.At, prefs.Now()), b.Title(prefs.Lang)
		return describeEntry(b.withUnit(tx, by, d.Entry), prefs)
	case q.verb == "chart":
		return prefs.Lang.Say("describe.record_chart", b.Title(prefs.Lang))
	case q.verb == "share", q.verb == "merge":
		return prefs.Lang.Say("describe.record_share", b.Name)
	case q.verb == "unshare":
		return prefs.Lang.Say("describe.record_unshare", b.Name)
	}
	return prefs.Lang.Say("describe.record_change", b.Title(prefs.Lang), "/records "+text)
}
