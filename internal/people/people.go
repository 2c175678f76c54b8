// Package people knows who may use the bot, in which groups, and how each of
// them likes things. It maps platform ids to the scopes that brolly mints.
package people

import (
	"cmp"
	"slices"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

var accounts = store.NewTable[Account]("accounts")

// Account is a platform's user and the person it belongs to. The record outlasts
// their access, so that someone who is let in again finds their things.
type Account struct {
	Platform chat.Platform `json:"platform"`
	User     chat.User     `json:"user"`
	Person   scope.ID      `json:"person"`
	// Paired is true while a code or the owner's tap lets the account in.
	Paired bool `json:"paired,omitempty"`
	// Sponsor is the key of the account that it is linked to, whose access it shares.
	Sponsor string `json:"sponsor,omitempty"`
	// Private is the private chat that they last wrote in. It may be zero if that has their own id.
	Private chat.Address `json:"private,omitzero"`
}

// Key identifies the account among all platforms.
func (a Account) Key() string { return accountKey(a.Platform, a.User.ID) }

// Name is what to call the account in a message. A platform tells a name only once its user has written.
func (a Account) Name() string {
	unnamed := a.User.ID
	if a.Person == scope.Owner {
		unnamed = string(scope.Owner)
	}
	return cmp.Or(a.User.Called(), chat.ShortName(a.User.Handle), unnamed)
}

func accountKey(platform chat.Platform, id string) string { return string(platform) + ":" + id }

// Chat is the account's private chat with the bot. It has no id while it is not known.
func (a Account) Chat() chat.Address {
	at := chat.Address{Platform: a.Platform}
	if a.Platform.Traits().WritesFirst {
		at.Chat = a.User.ID
	}
	return cmp.Or(a.Private, at)
}

// WroteIn records the private chat that an account has written in.
func WroteIn(tx *store.Tx, a Account, at chat.Address) Account {
	if at = at.WholeChat(); at != a.Chat() {
		a.Private = at
		a = put(tx, a)
	}
	return a
}

func (a Account) role() chat.Role {
	if a.Person == scope.Owner {
		return chat.Owner
	}
	return chat.Member
}

// Directory joins what config.yaml allows with what was allowed in chat.
type Directory struct {
	// FallbackOn finds the Prefs field of that name. It is nil where nothing is sent.
	FallbackOn func(*store.Tx, scope.ID) chat.Platform

	cfg    *config.Config
	access map[chat.Platform]access
}

type access struct {
	chat.Settings
	allowed map[string]bool
}

// New returns the directory for a configuration.
func New(cfg *config.Config) *Directory {
	d := &Directory{cfg: cfg, access: map[chat.Platform]access{}}
	for _, channel := range cfg.Channels() {
		rules := access{channel.Settings, map[string]bool{}}
		for _, id := range channel.Allow {
			rules.allowed[id] = true
		}
		d.access[channel.Platform] = rules
	}
	return d
}

// Find returns a user's account, and whether they have access. Its Person is empty if the config allows it and it has
// no scope yet.
func (d *Directory) Find(tx *store.Tx, platform chat.Platform, id string) (Account, bool) {
	a, _ := accounts.Get(tx, scope.System, accountKey(platform, id))
	a.Platform, a.User.ID = platform, id
	if platform.Traits().Personal {
		a.Private = personalChat(platform, id)
		if login, listed := d.listed(platform, id); listed {
			return d.findListed(tx, a, login.For)
		}
	}
	rules := d.access[platform]
	switch {
	case platform.Traits().NoLogin || id == rules.Owner && id != "":
		a.Person = scope.Owner
		return a, true
	case a.Sponsor != "":
		sponsor, ok := d.findByKey(tx, a.Sponsor)
		// The config's owner has the last word on who the owner is here.
		if ok && sponsor.Person == a.Person && (a.Person != scope.Owner || rules.Owner == "") {
			return a, true
		}
		a.Person, a.Sponsor = "", ""
	case a.Person == scope.Owner && (!a.Paired || rules.Owner != ""):
		a.Person, a.Paired = "", false // a former owner
	}
	return a, a.Paired || rules.allowed[id]
}

// HasAccess reports whether a user is the owner or a member.
func (d *Directory) HasAccess(tx *store.Tx, platform chat.Platform, id string) bool {
	_, ok := d.Find(tx, platform, id)
	return ok
}

// Identify returns the account of a user who has access, and keeps its name current.
func (d *Directory) Identify(tx *store.Tx, platform chat.Platform, user chat.User) (Account, bool) {
	a, ok := d.Find(tx, platform, user.ID)
	user.Language = ""
	if !ok || platform.Traits().NoLogin {
		return a, ok
	}
	if a.Person == "" || a.User != user && user.Name != "" {
		a.User = user
		a = put(tx, a)
	}
	return a, true
}

func put(tx *store.Tx, a Account) Account {
	if a.Person == "" {
		a.Person = scope.Person(accounts.NextID(tx))
	}
	accounts.Put(tx, scope.System, a.Key(), a)
	return a
}

// letIn makes a user a member.
func (d *Directory) letIn(tx *store.Tx, asker Account) Account {
	a, _ := d.Find(tx, asker.Platform, asker.User.ID)
	a.User, a.Private, a.Paired = asker.User, asker.Private, true
	requests.Delete(tx, scope.System, a.Key())
	return put(tx, a)
}

// Accounts lists those that have access, the owner's first.
func (d *Directory) Accounts(tx *store.Tx) (all []Account) {
	listed := map[string]bool{}
	add := func(platform chat.Platform, id string) {
		if a, ok := d.Find(tx, platform, id); ok && !listed[a.Key()] {
			listed[a.Key()] = true
			all = append(all, a)
		}
	}
	for _, a := range accounts.List(tx, scope.System, "") {
		add(a.Platform, a.User.ID)
	}
	for _, channel := range d.cfg.Channels() {
		for _, id := range append([]string{channel.Owner}, channel.Allow...) {
			add(channel.Platform, id)
		}
		for _, login := range channel.Accounts {
			if login.For != "" {
				add(channel.Platform, login.Name)
			}
		}
	}
	return ownerFirst(all)
}

// FewWithNames is Accounts for at most that many people whose names are known, each once. It reads no further, so a
// turn costs the same in a home of any size.
func (d *Directory) FewWithNames(tx *store.Tx, most int) (few []Account) {
	for _, stored := range accounts.Scan(tx, scope.System, "", "") {
		a, allowed := d.Find(tx, stored.Platform, stored.User.ID)
		listed := slices.ContainsFunc(few, func(other Account) bool { return other.Person == a.Person })
		if allowed && a.User.Called() != "" && !listed {
			few = append(few, a)
		}
		if len(few) == most {
			break
		}
	}
	return ownerFirst(few)
}

func ownerFirst(all []Account) []Account {
	stable.Sort(all, func(a, b Account) int { return strings.Compare(string(b.role()), string(a.role())) })
	return all
}

// Configured reports whether config.yaml names the account.
func (d *Directory) Configured(a Account) bool {
	rules := d.access[a.Platform]
	login, _ := d.listed(a.Platform, a.User.ID)
	return a.User.ID == rules.Owner || rules.allowed[a.User.ID] || login.For != ""
}

// Remove ends a member's access on every platform. What they stored stays.
func (d *Directory) Remove(tx *store.Tx, person scope.ID) error {
	for _, a := range d.Accounts(tx) {
		if a.Person != person {
			continue
		}
		if d.Configured(a) || person == scope.Owner {
			return say.Error("people.in_config", a.Platform)
		}
		a.Paired = false
		put(tx, a)
	}
	passes.Clear(tx, person, "")
	return nil
}

// NeedsOwner reports whether a platform is configured and no account on any
// configured platform is the owner's.
func (d *Directory) NeedsOwner(tx *store.Tx) bool {
	configured := false
	for _, rules := range d.access {
		if rules.On() && rules.Owner != "" {
			return false
		}
		configured = configured || rules.On()
	}
	return configured && !slices.ContainsFunc(d.Accounts(tx), func(a Account) bool {
		return a.Person == scope.Owner && d.access[a.Platform].On()
	})
}

// InPrivate is the account as a caller in its own chat with the bot.
func (d *Directory) InPrivate(tx *store.Tx, a Account) chat.Caller {
	return chat.Caller{
		Scope:   a.Person,
		Person:  a.Person,
		Role:    a.role(),
		User:    a.User,
		Address: a.Chat(),
		Lang:    d.Prefs(tx, a.Person).Lang,
	}
}

// OwnersLastChat returns the owner in the private chat where they last wrote, or else at the terminal.
func (d *Directory) OwnersLastChat(tx *store.Tx) chat.Caller {
	home := d.Prefs(tx, scope.Owner).Home
	for _, owner := range d.Chats(tx, scope.Owner) {
		if owner.Address == home {
			return owner
		}
	}
	return d.AtTerminal(tx)
}

// OwnerToTell returns the owner in a chat where news will reach them. It prefers their last private chat, then any
// other account of theirs that has not blocked the bot, and only then the terminal.
func (d *Directory) OwnerToTell(tx *store.Tx) chat.Caller {
	reached := d.OwnersLastChat(tx)
	if !reached.Address.Platform.Traits().Attended && !Unreachable(tx, reached) {
		return reached
	}
	for _, owner := range d.Chats(tx, scope.Owner) {
		if !Unreachable(tx, owner) {
			return owner
		}
	}
	return d.AtTerminal(tx)
}

// AtTerminal is the owner as a caller in the ordinary terminal chat.
func (d *Directory) AtTerminal(tx *store.Tx) chat.Caller {
	return d.InPrivate(tx, Account{Platform: chat.Terminal, User: chat.User{ID: chat.TerminalAt("").Chat}, Person: scope.Owner})
}

// StillAllowed reports whether a caller stored earlier, in a job, has access now.
func (d *Directory) StillAllowed(tx *store.Tx, c chat.Caller) bool {
	if c.Address.Group {
		g, ok := d.Group(tx, c.Address)
		if !ok || c.Role == chat.Guest {
			return ok && g.Open
		}
	}
	a, ok := d.Find(tx, c.Address.Platform, c.User.ID)
	return ok && a.Person == c.Person
}

// KeepScopesApart is for after the database was lost. It makes sure that nobody new is given a scope whose folder
// still holds someone else's files.
func KeepScopesApart(tx *store.Tx, used []scope.ID) {
	for _, s := range used {
		accounts.SkipIDs(tx, s.Number())
		groups.SkipIDs(tx, s.Number())
	}
}
