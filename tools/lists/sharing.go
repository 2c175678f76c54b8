package lists

import (
	"cmp"
	"slices"

	"brolly/internal/chat"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Moved is the outcome of moving all of a list's items to another.
type Moved struct {
	From, To List
	// Taken is what From held, and Added is those of them that To lacked.
	Taken, Added []Item
	// NewlyShared is true if the household had no list of the name before.
	NewlyShared bool
}

// moveTo moves all the items to another list, which may then hold up to most.
func (l List) moveTo(tx *store.Tx, to List, most int) (m Moved, err error) {
	m = Moved{From: l, To: to, Taken: l.Remove(tx, l.Items(tx))}
	moving := slices.Clone(m.Taken)
	for i := range moving {
		moving[i].Origin = l.Scope
	}
	m.Added, err = to.addUpTo(tx, moving, most)
	return m, err
}

// Share moves the items of one of the caller's lists to the household's list of its name.
func (l List) Share(tx *store.Tx, by chat.Caller) (Moved, error) {
	shared, isNew, err := allLists.Share(tx, by, l.place())
	if err != nil {
		return Moved{}, err
	} else if len(allLists.AllShared(tx)) > maxLists {
		return Moved{}, say.Error("list.full", maxItems, maxLists)
	}
	m, err := l.moveTo(tx, List(shared), maxItems)
	m.NewlyShared = isNew
	return m, err
}

// Rename moves the items of one of the caller's lists to a name that is not in use.
func (l List) Rename(tx *store.Tx, by chat.Caller, name string) (Moved, error) {
	to, err := Open(tx, by, name)
	if err != nil {
		return Moved{}, err
	} else if err := allLists.CheckRename(tx, l.place(), to.place()); err != nil {
		return Moved{}, err
	}
	return l.moveTo(tx, to, max(maxItems, l.Count(tx)))
}

// Unshare ends the sharing of the household's list of this name. Each item goes back to the chat that it came from.
// It returns those chats' scopes.
func (l List) Unshare(tx *store.Tx, by chat.Caller) (returnedTo []scope.ID, err error) {
	shared, err := allLists.Unshare(tx, by, l.Name)
	if err != nil {
		return nil, err
	}
	household := List(shared)
	for _, item := range household.Remove(tx, household.Items(tx)) {
		home := List{cmp.Or(item.Origin, item.Author, by.Scope), l.Name}
		item.Own = item.Own && item.Author != ""
		// The limits are not checked, since someone else's full list must neither stop this nor lose an item.
		if !slices.ContainsFunc(home.Items(tx), item.repeats) {
			items.Put(tx, home.Scope, item.key(), item)
		}
		returnedTo = append(returnedTo, home.Scope)
	}
	return returnedTo, nil
}
