package records

import (
	"cmp"

	"brolly/internal/chat"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Moved is the outcome of moving all of a book's entries to another.
type Moved struct {
	From, To Book
	IDs      []uint64
	// NewlyShared is true if the household had no book of the name before.
	NewlyShared bool
	// TookBudget is true if a merge gave From's budget to To, and LeftBudget if To had one already.
	TookBudget, LeftBudget bool
}

// move takes one entry to another book. It keeps its name's spelling unless the book is a different one.
func (b Book) move(tx *store.Tx, e Entry, to Book) {
	b.delete(tx, e)
	if allBooks.Key(e.Book) != allBooks.Key(to.Name) {
		e.Book = to.Name
	}
	entries.Put(tx, to.Scope, e.key(), e)
}

// moveSettings gives the book's settings to another, which keeps those that it has.
func (b Book) moveSettings(tx *store.Tx, to Book) {
	moving := b.Settings(tx)
	b.change(tx, func(s *Settings) { *s = Settings{} })
	to.change(tx, func(s *Settings) {
		s.Unit, s.Budget = cmp.Or(s.Unit, moving.Unit), cmp.Or(s.Budget, moving.Budget)
		if len(s.People) == 0 {
			s.People = moving.People
		}
	})
}

// moveBudget gives the book's budget to another, unless that has one. It reports whether it did.
func (b Book) moveBudget(tx *store.Tx, to Book) bool {
	budget := b.Settings(tx).Budget
	if budget.Amount == "" || to.Settings(tx).Budget.Amount != "" {
		return false
	}
	b.change(tx, func(s *Settings) { s.Budget = Budget{} })
	to.change(tx, func(s *Settings) { s.Budget = budget })
	return true
}

// Share moves the entries of one of the caller's books to the household's book of its name. Its settings go too. If
// the household had such a book already, only a budget does, and only if that book has none.
func (f Service) Share(tx *store.Tx, by chat.Caller, b Book) (Moved, error) {
	if own := (Book{by.Scope, b.Name}); b.place().IsShared() && own.Settings(tx).Budget.Amount != "" {
		b = own // it has no entries, so its name found the household's
	}
	shared, isNew, err := allBooks.Share(tx, by, b.place())
	if err != nil {
		return Moved{}, err
	}
	m, me := Moved{From: b, To: Book(shared), NewlyShared: isNew}, f.me(tx, by)
	for _, e := range b.all(tx) {
		if e.Origin = b.Scope; !b.Scope.IsGroup() {
			e.Author = by.Person
			e.setPayer(cmp.Or(e.payer(), me))
		}
		b.move(tx, e, m.To)
		m.IDs = append(m.IDs, e.ID)
	}
	if isNew {
		b.moveSettings(tx, m.To)
	}
	m.TookBudget = b.moveBudget(tx, m.To)
	m.LeftBudget = b.Settings(tx).Budget.Amount != ""
	return m, nil
}

// Rename moves one of the caller's books to a name that is not in use.
func (b Book) Rename(tx *store.Tx, by chat.Caller, name string) (Moved, error) {
	to, err := Open(tx, by, name)
	if err != nil {
		return Moved{}, err
	} else if err := allBooks.CheckRename(tx, b.place(), to.place()); err != nil {
		return Moved{}, err
	}
	m := Moved{From: b, To: to}
	for _, e := range b.all(tx) {
		b.move(tx, e, to)
		m.IDs = append(m.IDs, e.ID)
	}
	b.moveSettings(tx, to)
	return m, nil
}

// takeBack returns the entries of a merge or a renaming to where they were.
func (m Moved) takeBack(tx *store.Tx) {
	moved := map[uint64]bool{}
	for _, id := range m.IDs {
		moved[id] = true
	}
	for _, e := range m.To.all(tx) {
		if moved[e.ID] {
			m.To.move(tx, e, m.From)
		}
	}
	if !m.To.place().IsShared() {
		m.To.moveSettings(tx, m.From)
	} else if m.TookBudget {
		m.To.moveBudget(tx, m.From)
	}
}

// Unshare ends the sharing of the household's book of this name. Each entry goes back to the chat that it came from,
// the budget to whoever set it, and the other settings to the caller's chat. It returns those chats' scopes.
func (b Book) Unshare(tx *store.Tx, by chat.Caller) (returnedTo []scope.ID, err error) {
	shared, err := allBooks.Unshare(tx, by, b.Name)
	if err != nil {
		return nil, err
	}
	household := Book(shared)
	for _, e := range household.all(tx) {
		home := Book{cmp.Or(e.Origin, by.Scope), b.Name}
		e.Own = e.Own && (home.Scope.IsGroup() || e.Author == home.Scope)
		household.move(tx, e, home)
		returnedTo = append(returnedTo, home.Scope)
	}
	if setter := household.Settings(tx).Budget.SetBy; setter != "" {
		household.moveBudget(tx, Book{setter, b.Name})
		household.change(tx, func(s *Settings) { s.Budget = Budget{} })
		returnedTo = append(returnedTo, setter)
	}
	household.moveSettings(tx, Book{by.Scope, b.Name})
	return returnedTo, nil
}
