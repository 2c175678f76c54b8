package people

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

var (
	groups = store.NewTable[Group]("groups")
	// firstIDs maps a supergroup to the id that it had as a plain group.
	firstIDs = store.NewTable[string]("group_first_ids")
)

// Group is a group chat with its topics or threads.
type Group struct {
	// Chat keeps the first id that brolly knew it by, so that its sessions and
	// jobs need no change when it becomes the supergroup MovedTo.
	Chat    chat.Address `json:"chat"`
	MovedTo string       `json:"moved_to,omitempty"`
	Scope   scope.ID     `json:"scope"`
	Title   string       `json:"title,omitempty"`
	Guild   string       `json:"guild,omitempty"`
	// Enabled is true if the owner allowed it in chat rather than in the config.
	Enabled bool `json:"enabled,omitempty"`
	// Always wakes the bot for every message, not only for those addressed to it.
	Always bool `json:"always,omitempty"`
	// Open lets people who are not members wake it.
	Open bool `json:"open,omitempty"`
	// Household lets it read what the household shares.
	Household bool `json:"household,omitempty"`
	// Deaf is true if its messages are not kept. Otherwise KeepDays says for how long, if not the usual time.
	Deaf     bool `json:"deaf,omitempty"`
	KeepDays int  `json:"keep_days,omitempty"`
	// Told is true once it has been told that its messages are kept.
	Told bool `json:"told,omitempty"`
}

// UsualKeepDays is how long a group's messages are kept, until it chooses otherwise.
const UsualKeepDays = 7

// KeepDays returns how many days a group's messages are kept. That is never longer than history is.
func (d *Directory) KeepDays(g Group) int {
	days := cmp.Or(g.KeepDays, UsualKeepDays)
	return min(days, cmp.Or(d.cfg.HistoryDays, days))
}

// AllGroups lists the groups that the bot has met, whether or not it may still answer there.
func AllGroups(tx *store.Tx) []Group { return groups.List(tx, scope.System, "") }

// Canonical returns the address under which brolly keeps a chat.
func Canonical(tx *store.Tx, at chat.Address) chat.Address {
	if at.Group {
		first, _ := firstIDs.Get(tx, scope.System, at.WholeChat().String())
		at.Chat = cmp.Or(first, at.Chat)
	}
	return at
}

// CurrentAddress returns the address by which the platform knows a chat now.
func CurrentAddress(tx *store.Tx, at chat.Address) chat.Address {
	if at.Group {
		g, _ := groups.Get(tx, scope.System, at.WholeChat().String())
		at.Chat = cmp.Or(g.MovedTo, at.Chat)
	}
	return at
}

// Group returns what is known of a group, and whether the bot may answer there.
func (d *Directory) Group(tx *store.Tx, at chat.Address) (Group, bool) {
	g, _ := groups.Get(tx, scope.System, at.WholeChat().String())
	g.Chat = at.WholeChat()
	return g, d.GroupAllowed(g)
}

// GroupAllowed reports whether the bot may answer in a group.
func (d *Directory) GroupAllowed(g Group) bool { return g.Enabled || d.GroupConfigured(g) }

// GroupConfigured reports whether config.yaml names the group or its server.
func (d *Directory) GroupConfigured(g Group) bool {
	rules := d.access[g.Chat.Platform]
	return slices.Contains(rules.Groups, g.Chat.Chat) ||
		slices.Contains(rules.Groups, g.MovedTo) || slices.Contains(rules.Guilds, g.Guild)
}

// Enter returns the group of an event and whether the bot may answer there. It records the group's title and server.
// With force, even a group that is not allowed gets a scope, so that the bot can say that it is off.
func (d *Directory) Enter(tx *store.Tx, e chat.Event, force bool) (Group, bool) {
	stored, _ := d.Group(tx, e.Address)
	g := stored
	g.Title, g.Guild = cmp.Or(e.Title, g.Title), cmp.Or(e.Guild, g.Guild)
	allowed := d.GroupAllowed(g)
	if (allowed || force) && (g != stored || g.Scope == "") {
		g = PutGroup(tx, g)
	}
	return g, allowed
}

// PutGroup stores a group, giving it a scope if it has none.
func PutGroup(tx *store.Tx, g Group) Group {
	if g.Scope == "" {
		g.Scope = scope.Group(groups.NextID(tx))
	}
	groups.Put(tx, scope.System, g.Chat.String(), g)
	return g
}

// Move records that the group at a canonical address is now another chat.
func (d *Directory) Move(tx *store.Tx, at chat.Address, to string) {
	g, allowed := d.Group(tx, at)
	if !allowed && g.Scope == "" {
		return
	}
	g.MovedTo = to
	PutGroup(tx, g)
	firstIDs.Put(tx, scope.System, chat.Address{Platform: at.Platform, Account: at.Account, Chat: to}.String(), at.Chat)
}

// Groups lists the groups that the bot has met and may answer in.
func (d *Directory) Groups(tx *store.Tx) []Group {
	return slices.DeleteFunc(AllGroups(tx), func(g Group) bool { return !d.GroupAllowed(g) })
}

// Seat returns a caller's role and kind of chat, for checking against the table of rights.
func Seat(tx *store.Tx, c chat.Caller) rights.Seat {
	place := rights.Private
	if c.Address.Group {
		g, _ := groups.Get(tx, scope.System, c.Address.WholeChat().String())
		place = rights.GroupPlace(g.Open, g.Household)
	}
	return rights.Seat{Role: c.Role, Place: place | rights.Conversation}
}

// ReadsHousehold reports whether the caller, in their chat, may see what the household shares.
func ReadsHousehold(tx *store.Tx, c chat.Caller) bool { return Seat(tx, c).May(rights.ReadHousehold) }

// Speaker returns the caller who sent an event in a group. They are a guest unless known is true.
func Speaker(g Group, e chat.Event, a Account, known bool) chat.Caller {
	c := chat.Caller{Scope: g.Scope, Role: chat.Guest, User: e.From, Address: e.Address}
	if known {
		c.Person, c.Role = a.Person, a.role()
	}
	return c
}

// Serves reports whether a caller may use a calendar, mailbox or the like in their chat. whose is its "for" in the
// config: the owner, the household, or the id of a person or group. An id that fits two people on different platforms
// serves neither.
func (d *Directory) Serves(tx *store.Tx, whose string, c chat.Caller) bool {
	if !Seat(tx, c).May(rights.UseAccounts) {
		return false
	}
	switch whose {
	case "", string(scope.Owner):
		return c.Scope == scope.Owner
	case string(scope.Household):
		return ReadsHousehold(tx, c)
	}
	return slices.Equal(d.ScopesWithID(tx, whose), []scope.ID{c.Scope})
}

// ScopesWithID finds the people and the groups that an id can mean, with or without its platform.
func (d *Directory) ScopesWithID(tx *store.Tx, id string) (found []scope.ID) {
	on := func(platform chat.Platform) string { return strings.TrimPrefix(id, string(platform)+":") }
	for _, platform := range append(slices.Collect(maps.Keys(d.access)), chat.Web) {
		if a, ok := d.Find(tx, platform, on(platform)); ok {
			found = append(found, a.Person)
		}
	}
	for _, g := range d.Groups(tx) {
		if id := on(g.Chat.Platform); id == g.Chat.Chat || id == g.MovedTo {
			found = append(found, g.Scope)
		}
	}
	return slices.Compact(found)
}
