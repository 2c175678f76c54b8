package records

import (
	"cmp"
	"encoding/json"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// add stores an entry for a command or a tool, and tells whoever set the budget of any warning.
func (r roster) add(prefs people.Prefs, e Entry) (Added, error) {
	if e.Book = r.book.place().Address(); r.book.hasManyUsers() || len(e.Shares) > 0 {
		e.setPayer(cmp.Or(e.payer(), r.f.me(r.tx, r.by)))
	}
	e.Own = e.Own && r.book.ownsNames(r.tx, r.by, e.parties())
	added, err := Add(r.tx, r.by, prefs, e)
	if err == nil && e.Repays {
		r.f.closeIfSettled(r.tx, r.by, r.book)
	}
	r.f.warnSetter(r.tx, r.by, added)
	return added, err
}

// warnSetter passes a warning about the household's budget to whoever set it, if another member got it in private.
func (f Service) warnSetter(tx *store.Tx, by chat.Caller, a Added) {
	if a.Warning == nil || !a.Book.place().IsShared() || by.Address.Group || a.Warning.Budget.SetBy == by.Person {
		return
	}
	if setter, found := f.People.Reach(tx, a.Warning.Budget.SetBy); found {
		f.Outbox.Post(tx, setter, queue.Message{Own: chat.IsName(a.Book.Name)}.WithText(a.WarningText(setter.Lang)))
	}
}

// Receipt confirms the entry, with any warning of the budget's and an Undo.
func (a Added) Receipt(prefs people.Prefs) queue.Receipt {
	phrase := say.Phrase("record.added")
	if a.Entry.Repays {
		phrase = "record.repaid"
	}
	return queue.Receipt{Text: a.text(phrase, prefs), Undo: queue.Undo(UndoRecordAction, undoArg{Entry: a.Entry})}
}

func (a Added) text(phrase say.Phrase, prefs people.Prefs) string {
	lang := prefs.Lang
	return plaintext.Join("\n", lang.Say(phrase, a.Book.Title(lang), a.Entry.dated(prefs)), a.Entry.splitText(lang), a.WarningText(lang))
}

// WarningText words the Warning. It is empty if there is none.
func (a Added) WarningText(lang say.Lang) string {
	switch {
	case a.Warning == nil:
		return ""
	case a.Warning.Mark < 100:
		return lang.Say("records.budget_near", a.Warning.Mark, a.Warning.text(a.Book, lang))
	}
	return lang.Say("records.budget_reached", a.Warning.Mark, a.Warning.text(a.Book, lang))
}

func (s Standing) text(b Book, lang say.Lang) string {
	phrase, left := say.Phrase("records.budget_left"), s.Left
	if over, isOver := strings.CutPrefix(left, "-"); isOver {
		phrase, left = "records.budget_over", over
	}
	text := lang.Say(phrase, b.Title(lang), s.Spent, plaintext.Join(" ", s.Budget.Amount, s.Unit), left)
	if s.Uncounted > 0 {
		text += "\n" + lang.Say("records.budget_uncounted", s.Uncounted)
	}
	return text
}

func (e Entry) dated(prefs people.Prefs) string { return e.String() + " · " + prefs.Moment(e.At) }

// partsText lists what each person's share comes to.
func (e Entry) partsText() (all say.List) {
	for i, part := range e.Parts() {
		all = append(all, e.Shares[i].Name+" "+part.FloatString(e.places()))
	}
	return all
}

func (e Entry) splitText(lang say.Lang) string {
	if e.Repays || len(e.Shares) == 0 {
		return ""
	}
	return lang.Say("record.split", e.partsText())
}

func (b Balance) text(book Book, lang say.Lang) string {
	lines := []string{lang.Say("records.square", book.Title(lang))}
	if len(b.Debts) > 0 {
		lines[0] = lang.Say("records.debts", book.Title(lang))
	}
	for _, d := range b.Debts {
		lines = append(lines, lang.Say("records.debt", d.From.Name, d.To.Name, plaintext.Join(" ", d.Amount, d.Unit)))
	}
	if b.Unsplit > 0 && len(b.People) > 0 {
		lines = append(lines, lang.Say("records.unsplit", names(b.People), book.Name))
	}
	return strings.Join(lines, "\n")
}

func (m Moved) receipt(lang say.Lang) queue.Receipt {
	switch undo := queue.Undo(UndoMoveAction, m); {
	case m.NewlyShared:
		return queue.Receipt{Text: lang.Say("shelf.now_shared", m.To.Name), Undo: allBooks.UndoBy(m.To.place(), "unshare")}
	case m.To.place().IsShared():
		text := lang.Say("shelf.merged", m.To.Name, len(m.IDs))
		if m.TookBudget {
			text += "\n" + lang.Say("records.budget_shared")
		} else if m.LeftBudget {
			text += "\n" + lang.Say("records.budget_not_shared")
		}
		return queue.Receipt{Text: text, Undo: undo}
	default:
		return queue.Receipt{Text: lang.Say("shelf.renamed", m.To.Name), Undo: undo}
	}
}

// describeEntry words the adding of an entry for an approval.
func describeEntry(e Entry, prefs people.Prefs) string {
	return prefs.Lang.Say("describe.record_add", e.Book, e.String(), prefs.Moment(e.At))
}

// undoArg is the argument of an Undo button. It removes Entry and the entries in More or, if Restore is true, puts Entry
// back as it was.
type undoArg struct {
	Entry   Entry
	Restore bool
	More    []uint64 `json:",omitempty"`
	// Shared is true if the entry to restore was in the household's book.
	Shared bool `json:",omitempty"`
}

func (b Book) undoRemoval(e Entry) queue.Choice {
	return queue.Undo(UndoRecordAction, undoArg{Entry: e, Restore: true, Shared: b.place().IsShared()})
}

func (b Book) removalReceipt(e Entry, lang say.Lang) queue.Receipt {
	return queue.Receipt{Text: lang.Say("record.removed", b.Title(lang), e.String()), Undo: b.undoRemoval(e)}
}

// undoRecord takes a change back, and returns the reply.
func undoRecord(tx *store.Tx, by chat.Caller, u undoArg) (queue.Message, error) {
	// Sharing or unsharing may have moved the entry since.
	b, other := Book{by.Scope, u.Entry.Book}, Book{scope.Household, u.Entry.Book}
	if u.Shared {
		b, other = other, b
	}
	if _, err := other.Find(tx, u.Entry.ID); err == nil && !u.Restore {
		b = other
	} else if err == nil {
		return queue.Message{}, say.Error("button.gone")
	}
	if !allBooks.Reaches(tx, by, b.place()) {
		return queue.Message{}, say.Error("button.gone")
	}
	_, err := b.Remove(tx, u.Entry.ID)
	for _, id := range u.More {
		_, _ = b.Remove(tx, id) // one that is gone needs no undoing
	}
	if u.Restore {
		_, err = b.put(tx, u.Entry)
	}
	return queue.Message{Own: b.owns(u.Entry, by) || chat.IsName(b.Name)}.WithText(by.Lang.Say("record.undone", b.Name)), err
}

// undoMove takes back a merge or a renaming, and returns the reply.
func (f Service) undoMove(tx *store.Tx, by chat.Caller, arg string) (queue.Message, error) {
	var m Moved
	if json.Unmarshal([]byte(arg), &m) != nil || !allBooks.Reaches(tx, by, m.To.place()) {
		return queue.Message{}, say.Error("button.gone")
	}
	m.takeBack(tx)
	return queue.Message{Own: chat.IsName(m.From.Name)}.WithText(by.Lang.Say("record.undone", m.From.Name)), f.moveJobs(tx, by, m.To, m.From)
}
