package bot

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// peers is keyed by channel.
var peers = store.NewTable[peer]("peers")

// peer is the person of a personal account, by the ids that the platform last gave them.
type peer struct {
	User string `json:"user,omitempty"`
	Chat string `json:"chat,omitempty"`
	// Under is the digest of the secret with which they were heard. Refused is that of the last one to stop working.
	Under   string `json:"under,omitempty"`
	Refused string `json:"refused,omitempty"`
}

func digest(secret string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(secret))) }

// personalPlatform is a platform whose accounts come and go while the bot runs.
type personalPlatform struct {
	pace chat.Pace
	open func(chat.Login) chat.Connection
}

// AddPersonal serves a Personal platform. That costs nothing until it has an account.
func (b *Bot) AddPersonal(platform chat.Platform, pace chat.Pace, open func(chat.Login) chat.Connection) {
	b.personal[platform] = personalPlatform{pace, open}
}

// OpenAccounts gives each personal account a link, and takes away those whose account has gone or changed.
func (b *Bot) OpenAccounts() error {
	wanted, err := b.boundAccounts()
	if err != nil {
		return err
	}
	b.linksMu.Lock()
	defer b.linksMu.Unlock()
	before := maps.Clone(b.links)
	maps.DeleteFunc(b.links, func(_ string, l *link) bool { return l.isPersonal() })
	for _, account := range wanted {
		name, platform := account.Chat().Channel(), b.personal[account.Platform]
		l := before[name]
		if l == nil || l.account.Login != account.Login || l.hasStopped() && !account.Dead {
			l = newLink(account.Platform, account.Name, platform.open(account.Login), platform.pace)
			l.account = account
		}
		b.links[name] = l
	}
	return nil
}

func (b *Bot) boundAccounts() (all []people.Personal, err error) {
	used, err := store.Read(b.DB, func(tx *store.Tx) []chat.Platform {
		unused := func(platform chat.Platform) bool { return !b.People.HasPersonal(tx, platform) }
		return slices.DeleteFunc(slices.Sorted(maps.Keys(b.personal)), unused)
	})
	if err != nil || len(used) == 0 {
		return nil, err
	}
	err = b.DB.Write(func(tx *store.Tx) {
		all = nil
		for _, platform := range used {
			all = append(all, b.People.Bind(tx, platform)...)
		}
	})
	return all, err
}

// KnownAccounts lists a Personal platform's accounts, past and present, each with its User if that was ever learned.
func (b *Bot) KnownAccounts(tx *store.Tx, platform chat.Platform) []people.Personal {
	all := b.People.EverBound(tx, platform)
	for i, account := range all {
		heard, _ := peers.Get(tx, scope.System, account.Chat().Channel())
		all[i].User = cmp.Or(account.User, heard.User)
	}
	return all
}

// awaitAccount deals with a message whose personal account has been disconnected. It waits for a new one, unless it
// is a reply or its person is no longer a member.
func (b *Bot) awaitAccount(tx *store.Tx, m queue.Message) (notBefore time.Time) {
	if _, member := b.People.Member(tx, m.Scope); !member || m.Reply {
		queue.Drop(tx, m)
		return notBefore
	}
	b.ChatLost(tx, chat.Caller{Scope: m.Scope, Address: m.To})
	return b.hold(tx, m)
}

func (l *link) isPersonal() bool { return l.account.Person != "" }

// peer returns the account's person as the platform knows them. Its Chat is empty until that is known.
func (l *link) peer(tx *store.Tx, at chat.Address) peer {
	p, _ := peers.Get(tx, scope.System, at.Channel())
	if under := digest(l.account.Secret); p.Under != under {
		p.User, p.Chat, p.Under = l.account.User, cmp.Or(l.account.User, p.Chat), under
	}
	return p
}

// fromItsPerson returns a personal account's event with the ids that brolly knows its person by, and notes the
// platform's. It reports false for anybody else's, which is neither stored nor answered.
func (h host) fromItsPerson(tx *store.Tx, e chat.Event) (chat.Event, bool) {
	l, account := h.link, h.link.account
	p := l.peer(tx, l.at)
	stranger := l.at.Platform.Traits().FixedUser && p.User != "" && p.User != e.From.ID
	if stranger || e.Address.Group || e.From.ID == "" || !h.bot.People.HasAccess(tx, account.Platform, account.Name) {
		return e, false
	}
	p.User, p.Chat = e.From.ID, e.Address.Chat
	if known, _ := peers.Get(tx, scope.System, l.at.Channel()); p != known {
		peers.Put(tx, scope.System, l.at.Channel(), p)
	}
	if e.Quote != nil && e.Quote.Author.ID == e.From.ID {
		quote := *e.Quote
		quote.Author.ID, e.Quote = account.Name, &quote
	}
	e.From.ID, e.Address = account.Name, account.Chat()
	tx.OnCommit(func() { h.bot.Outbox.Wake(account.Person, account.Chat()) }) // their message opens the chat
	return e, true
}

// PlatformAddress is the address by which the platform knows a chat now. It has no Chat while a personal account has
// yet to hear from its person.
func (b *Bot) PlatformAddress(tx *store.Tx, at chat.Address) chat.Address {
	if at.Platform.Traits().Personal {
		at.Chat = b.linkFor(at).peer(tx, at).Chat
	}
	return people.CurrentAddress(tx, at)
}

// AwaitsFirstMessage reports whether nothing can reach a person until they write to their personal account.
func (b *Bot) AwaitsFirstMessage(tx *store.Tx, to chat.Caller) bool {
	l := b.linkFor(to.Address)
	if _, hasFallback := b.fallbackOf(tx, to.Person, to.Address); hasFallback || !l.isPersonal() {
		return false
	}
	// Where the secret names its user, a new secret is a new chat.
	heard, _ := peers.Get(tx, scope.System, l.at.Channel())
	return heard.Chat == "" || l.at.Platform.Traits().FixedUser && heard.Under != digest(l.account.Secret)
}

// explainStop returns why a personal account has stopped, with whose it is and how to renew it. It tells that person
// and the owner, once for each secret.
func (b *Bot) explainStop(l *link, cause error) (problem error) {
	account := l.account
	problem = cause
	if err := b.DB.Write(func(tx *store.Tx) {
		member, _ := b.People.Member(tx, account.Person)
		command := accounts.Command(string(account.Platform), member.ID())
		renew := say.Error("channel.renew", account.Platform, command)
		if account.Stored == 0 {
			renew = say.Error("channel.renew_listed", account.Platform, account.For, account.Platform, command)
		}
		problem = say.Error("channel.stopped", account.Platform.Traits().Title, member.Name(), cause, renew)
		if stored, found := accounts.Get(tx, account.Person, account.Stored); found && stored.Secret == account.Secret && !stored.Dead {
			stored.Dead = true
			b.Accounts.Put(tx, stored)
		}
		if p, _ := peers.Get(tx, scope.System, l.at.Channel()); p.Refused != digest(account.Secret) {
			p.Refused = digest(account.Secret)
			peers.Put(tx, scope.System, l.at.Channel(), p)
			for _, person := range slices.Compact([]scope.ID{account.Person, scope.Owner}) {
				if to, found := b.reachBesides(tx, person, account.Chat()); found {
					b.Outbox.Post(tx, to, queue.Text("⚠ "+say.Why(to.Lang, problem)))
				}
			}
		}
	}); err != nil {
		b.Log.Error("cannot tell anybody that an account has stopped", "error", err)
	}
	return problem
}

// reachBesides returns a person on their best route other than one chat.
func (b *Bot) reachBesides(tx *store.Tx, person scope.ID, broken chat.Address) (chat.Caller, bool) {
	if usual, found := b.People.Reach(tx, person); found && usual.Address != broken && usual.Address.Platform.Traits().Window == 0 {
		return usual, true
	}
	if to, found := b.fallbackOf(tx, person, broken); found {
		return to, true
	}
	if others := b.otherChats(tx, person, broken); len(others) > 0 {
		return others[0], true
	}
	return b.People.AtTerminal(tx), person == scope.Owner
}
