package people

import (
	"slices"
	"strings"

	stored "brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// On a Personal platform, a person's user id and the id of their chat are both the name of the bot's account for
// them. Only the bot's link to that account knows the platform's own ids, which can change.

// Personal is one of the bot's accounts that talks to one person.
type Personal struct {
	chat.Login
	Platform chat.Platform
	Person   scope.ID
	// Stored is the account's id in the store of accounts. It is zero if its secret comes from config.yaml.
	Stored uint64
	// Dead is true if the platform has refused the stored secret.
	Dead bool
}

// Chat is the address of the account's one chat.
func (p Personal) Chat() chat.Address { return personalChat(p.Platform, p.Name) }

func personalChat(platform chat.Platform, name string) chat.Address {
	return chat.Address{Platform: platform, Account: name, Chat: name}
}

// listed returns the account of that name in config.yaml, if there is one.
func (d *Directory) listed(platform chat.Platform, name string) (chat.Login, bool) {
	for _, login := range d.access[platform].Accounts {
		if login.Name == name {
			return login, true
		}
	}
	return chat.Login{}, false
}

// findListed is Find for an account that config.yaml gives to somebody, which is what lets them in.
func (d *Directory) findListed(tx *store.Tx, a Account, whose string) (Account, bool) {
	switch whose {
	case a.Key():
		return a, true
	case string(scope.Owner):
		a.Person = scope.Owner
	default:
		other, _ := d.findByKey(tx, whose)
		a.Person = other.Person
	}
	return a, a.Person != ""
}

func (d *Directory) findByKey(tx *store.Tx, key string) (Account, bool) {
	platform, id, _ := strings.Cut(key, ":")
	return d.Find(tx, chat.Platform(platform), id)
}

// hasLogin reports whether the bot has the secret of the account that serves an address.
func (d *Directory) hasLogin(tx *store.Tx, at chat.Address) bool {
	if _, listed := d.listed(at.Platform, at.Account); listed || !at.Platform.Traits().Personal {
		return listed
	}
	a, allowed := d.Find(tx, at.Platform, at.Account)
	return allowed && len(stored.Of(tx, a.Person, stored.Kind(at.Platform))) > 0
}

// HasPersonal reports whether config.yaml or the store has an account on a Personal platform.
func (d *Directory) HasPersonal(tx *store.Tx, platform chat.Platform) bool {
	return platform.Traits().Personal && (d.access[platform].On() || len(stored.All(tx, stored.Kind(platform))) > 0)
}

// Bind gives each account on a Personal platform to its member, and lists those that have one. A stored account takes
// the place of the one that config.yaml has for the same person, unless it is dead.
func (d *Directory) Bind(tx *store.Tx, platform chat.Platform) (all []Personal) {
	for _, login := range d.access[platform].Accounts {
		if person := d.enrolListed(tx, platform, login); person != "" {
			all = append(all, Personal{Login: login, Platform: platform, Person: person})
		}
	}
	for _, account := range stored.All(tx, stored.Kind(platform)) {
		p := Personal{Platform: platform, Person: account.Scope, Stored: account.ID, Dead: account.Dead}
		p.Secret, p.URL, p.User, p.Added = account.Secret, account.URL, account.User, account.Added.UTC()
		i := slices.IndexFunc(all, func(other Personal) bool { return other.Person == p.Person })
		if i >= 0 && !p.Dead {
			p.Name = all[i].Name
			all[i] = p
		} else if member, found := d.Member(tx, p.Person); found && i < 0 {
			p.Name = d.linkStored(tx, platform, member)
			all = append(all, p)
		}
	}
	return all
}

// EverBound is Bind, followed by the accounts that are no longer served. Those have no Secret.
func (d *Directory) EverBound(tx *store.Tx, platform chat.Platform) []Personal {
	all := d.Bind(tx, platform)
	for _, a := range stored.All(tx, stored.Kind(platform)) {
		all = append(all, Personal{Login: chat.Login{User: a.User}, Platform: platform, Person: a.Scope})
	}
	for _, a := range accounts.List(tx, scope.System, accountKey(platform, "")) {
		if !slices.ContainsFunc(all, func(p Personal) bool { return p.Name == a.User.ID }) {
			all = append(all, Personal{Login: chat.Login{Name: a.User.ID}, Platform: platform, Person: a.Person})
		}
	}
	return all
}

// Listed returns the Personal platforms on which config.yaml gives a person an account.
func (d *Directory) Listed(tx *store.Tx, person scope.ID) (platforms []chat.Platform) {
	for _, a := range d.Accounts(tx) {
		if a.Person == person && a.Platform.Traits().Personal && d.Configured(a) {
			platforms = append(platforms, a.Platform)
		}
	}
	return platforms
}

// enrolListed returns the person of an account in config.yaml, and gives them a scope if they have none.
func (d *Directory) enrolListed(tx *store.Tx, platform chat.Platform, login chat.Login) scope.ID {
	if login.For != string(scope.Owner) {
		// A web member's id names a scope, so it cannot stand for somebody new.
		if named, _ := d.findByKey(tx, login.For); named.Person == "" && named.Platform != chat.Web {
			put(tx, named)
		}
	}
	a, allowed := d.Find(tx, platform, login.Name)
	if !allowed {
		return ""
	}
	return put(tx, a).Person
}

// linkStored links a platform to a member, as /link would, and returns the name of their account there. That is the
// name which it had before, if they have ever had one.
func (d *Directory) linkStored(tx *store.Tx, platform chat.Platform, m Member) (name string) {
	name = chat.AccountName(platform, m.ID())
	for _, earlier := range accounts.List(tx, scope.System, accountKey(platform, "")) {
		if earlier.Person == m.Person {
			name = earlier.User.ID
		}
	}
	a, allowed := d.Find(tx, platform, name)
	if allowed && a.Person == m.Person {
		return name
	}
	a.Person, a.Paired, a.Sponsor = m.Person, m.Person == scope.Owner, ""
	// Sharing the access of an account that has its own keeps the links from forming a ring.
	if i := slices.IndexFunc(m.Accounts, func(other Account) bool { return other.Sponsor == "" }); i >= 0 && !a.Paired {
		a.Sponsor = m.Accounts[i].Key()
	}
	put(tx, a)
	return name
}

// Add makes a member who has no chat yet, so that an account can be connected for them.
func (d *Directory) Add(tx *store.Tx, name string) (Account, error) {
	if name == "" || !chat.IsName(name) {
		return Account{}, say.Error("people.add_how")
	}
	if err := d.CheckNewName(tx, "", name); err != nil {
		return Account{}, err
	}
	person := scope.Person(accounts.NextID(tx))
	return put(tx, Account{Platform: chat.Web, User: chat.User{ID: string(person), Name: name}, Person: person, Paired: true}), nil
}
