package people

import (
	"cmp"
	"time"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// unreachable holds the chats that take no messages, and since when.
var unreachable = store.NewTable[time.Time]("unreachable_chats")

// Unreachable reports whether the caller's chat is known to take no messages.
func Unreachable(tx *store.Tx, c chat.Caller) bool {
	return unreachable.Bucket.Get(tx, c.Scope, c.Address.String()) != nil ||
		unreachable.Bucket.Get(tx, c.Scope, c.Address.WholeChat().String()) != nil
}

// SetReachable records whether the caller's chat takes messages, and reports whether that is news.
func SetReachable(tx *store.Tx, c chat.Caller, reachable bool) (changed bool) {
	switch {
	case Unreachable(tx, c) != reachable:
		return false
	case reachable:
		unreachable.Delete(tx, c.Scope, c.Address.String())
		unreachable.Delete(tx, c.Scope, c.Address.WholeChat().String())
	default:
		unreachable.Put(tx, c.Scope, c.Address.String(), time.Now())
	}
	return true
}

// Chats lists a person's private chats on the platforms that are on.
func (d *Directory) Chats(tx *store.Tx, person scope.ID) (all []chat.Caller) {
	for _, a := range d.Accounts(tx) {
		if a.Person == person && d.access[a.Platform].On() {
			all = append(all, d.InPrivate(tx, a))
		}
	}
	return all
}

// InService reports whether the config has a channel for a platform.
func (d *Directory) InService(platform chat.Platform) bool {
	return platform == chat.Terminal || d.access[platform].On()
}

// ChatName tells the owner which chat an address is.
func (d *Directory) ChatName(tx *store.Tx, at chat.Address) string {
	g, _ := d.Group(tx, at)
	a, _ := d.find(tx, at.Platform, at.Chat)
	return plaintext.Join(" · ", cmp.Or(g.Title, a.User.Called()), at.String())
}
