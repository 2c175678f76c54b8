package shelf

import (
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
)

// Thing is a list's item or a book's entry, as /forget sees it.
type Thing struct {
	Author scope.ID
	// Text is what copies of it repeat, and Words is the whole of it, with the name of its list or book.
	Text, Words string
	// ShownIn reports whether a text in another person's chat is a copy of it.
	ShownIn func(text string) bool
}

// Data describes a shelf's tables. removed keeps, in their authors' scopes, the things that have left a shared place.
func Data[T any](s Shelf, kept, removed store.Table[T], thing func(T) Thing, export func(*store.Tx, scope.ID) []memory.File) memory.Data {
	match := func(tx *store.Tx, t memory.Target) (found []memory.Match) {
		for _, record := range kept.Scan(tx, t.Scope, "", "") {
			if own := thing(record); t.Holds(own.Words) {
				found = append(found, memory.Match{Text: own.Text, Line: own.Words})
			}
		}
		if t.Sharer == "" {
			return found
		}
		for _, record := range kept.Scan(tx, scope.Household, "", "") {
			if shared := thing(record); shared.isToGo(t) {
				found = append(found, memory.Match{Text: shared.Text, Line: shared.Words, ShownIn: shared.ShownIn})
			}
		}
		for _, record := range removed.Scan(tx, t.Sharer, "", "") {
			if gone := thing(record); t.Holds(gone.Words) {
				found = append(found, memory.Match{Text: gone.Text, ShownIn: gone.ShownIn})
			}
		}
		return found
	}
	forget := func(tx *store.Tx, t memory.Target) {
		holds := func(record T) bool { return t.Holds(thing(record).Words) }
		kept.DeleteIf(tx, t.Scope, holds)
		if t.Sharer != "" {
			kept.DeleteIf(tx, scope.Household, func(record T) bool { return thing(record).isToGo(t) })
			removed.DeleteIf(tx, t.Sharer, holds)
		}
	}
	tables := []string{kept.Name(), s.Shared.Name(), removed.Name()}
	return memory.Data{Tables: tables, Match: match, Forget: forget, Export: export, Expire: memory.NoExpiry}
}

// isToGo reports whether a thing of the household's is the asker's own, and holds the words to forget.
func (thing Thing) isToGo(t memory.Target) bool {
	return thing.Author == t.Sharer && t.Holds(thing.Words)
}
