package records

import (
	"slices"
	"strings"

	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/tools/shelf"
)

// removedShared keeps each entry that left a shared book, in its author's scope, so that /forget can find its copies.
var removedShared = store.NewTable[Entry]("records_taken_out")

func (f Service) data() []memory.Data {
	return []memory.Data{
		shelf.Data(allBooks, entries, removedShared, Entry.thing, f.export),
		memory.TextData(bookSettings, "record-books.md", Settings.Words),
	}
}

// shownIn reports whether a text shows the entry together with a name of its book, as listings and receipts do.
func (e Entry) shownIn(text string) bool {
	return strings.Contains(text, e.Amount) && strings.Contains(text, e.Category) && strings.Contains(text, plaintext.Head(e.Note, 60)) &&
		strings.Contains(text, e.By) &&
		slices.ContainsFunc(allBooks.Spellings(e.Book), func(name string) bool { return strings.Contains(text, name) })
}

func (e Entry) thing() shelf.Thing {
	words := e.Words()
	return shelf.Thing{Author: e.Author, Text: words, Words: words, ShownIn: e.shownIn}
}

func (f Service) export(tx *store.Tx, s scope.ID) []memory.File {
	all := entries.List(tx, s, "")
	if len(all) == 0 {
		return nil
	}
	return []memory.File{{Name: "records.csv", Text: string(CSV(all, f.People.Prefs(tx, s).Location))}}
}
