package people

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// PassKind says what a pass lets its holder do.
type PassKind string

// The kinds of pass.
const (
	// SignIn can be exchanged once for a Session.
	SignIn PassKind = "sign_in"
	// Session keeps one browser signed in.
	Session PassKind = "session"
	// Token lets a program use the API.
	Token PassKind = "token"
)

const (
	// SignInLife is how long a sign-in link works.
	SignInLife = 10 * time.Minute
	// SessionLife is how long a browser stays signed in after it was last used.
	SessionLife = 90 * 24 * time.Hour
	// MaxPasses is how many of one kind a person can have.
	MaxPasses = 20
	// usedEvery is how often a pass's use is written down.
	usedEvery = time.Hour
)

// passes are in their person's scope, so that forgetting everything ends them. The key is the hash of the secret.
var passes = store.NewTable[Pass]("passes")

// passPattern matches a pass's secret, which names its person.
var passPattern = lazy.Compile(`brolly_([a-z0-9]{1,20})_[A-Z2-7]{26}`)

// Pass is a secret that stands for one person on the web. Only its hash is stored.
type Pass struct {
	// ID names it in a listing. The secret cannot be worked out from it.
	ID     string   `json:"id"`
	Kind   PassKind `json:"kind"`
	Person scope.ID `json:"person"`
	// Name is a token's name, or describes a session's browser.
	Name string `json:"name,omitempty"`
	// Maker is the account that asked for it. The pass works only while that account has access as this person.
	Maker Account   `json:"maker"`
	Made  time.Time `json:"made"`
	Used  time.Time `json:"used"`
}

func (p Pass) expired() bool {
	return p.Kind == SignIn && time.Since(p.Made) > SignInLife || p.Kind == Session && time.Since(p.Used) > SessionLife
}

func passID(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// NewPass makes a pass for the caller's person and returns its secret. It gives them a web account if they have none.
// At the limit, the link or session that was used longest ago makes room, and a token is refused.
func (d *Directory) NewPass(tx *store.Tx, kind PassKind, name string, by chat.Caller) (secret string, err error) {
	others := Passes(tx, by.Person, kind)
	switch {
	case kind == Token && slices.ContainsFunc(others, func(p Pass) bool { return p.Name == name }):
		return "", say.Error("token.taken", name)
	case kind == Token && len(others) >= MaxPasses:
		return "", say.Error("token.too_many", MaxPasses)
	case len(others) >= MaxPasses:
		EndPass(tx, by.Person, others[len(others)-1].ID)
	}
	maker := Account{Platform: by.Address.Platform, User: chat.User{ID: by.User.ID}}
	d.giveWebAccount(tx, by, maker)
	return putPass(tx, Pass{Kind: kind, Person: by.Person, Name: name, Maker: maker}), nil
}

func putPass(tx *store.Tx, p Pass) (secret string) {
	secret = "brolly_" + string(p.Person) + "_" + rand.Text()
	p.ID, p.Made, p.Used = passID(secret), time.Now(), time.Now()
	passes.Put(tx, p.Person, p.ID, p)
	return secret
}

// giveWebAccount links the web to the account that is asking, as /link would. A web account's id is its person's.
func (d *Directory) giveWebAccount(tx *store.Tx, by chat.Caller, maker Account) {
	if d.HasAccess(tx, chat.Web, string(by.Person)) {
		return
	}
	passes.Clear(tx, by.Person, "") // those from before their access ended must not work again
	web := Account{Platform: chat.Web, User: chat.User{ID: string(by.Person), Name: by.User.Name}, Person: by.Person}
	if web.Paired = maker.Platform.Traits().NoLogin; !web.Paired {
		web.Sponsor = maker.Key()
	}
	put(tx, web)
}

// Holder returns the pass that has a secret, and its person as a caller in their web chat.
func (d *Directory) Holder(tx *store.Tx, kind PassKind, secret string) (Pass, chat.Caller, bool) {
	parts := passPattern.FindStringSubmatch(secret)
	if parts == nil {
		return Pass{}, chat.Caller{}, false
	}
	return d.HolderByID(tx, kind, scope.ID(parts[1]), passID(secret))
}

// HolderByID is Holder for something that lasts only as long as a pass does. It proves nothing about a visitor.
func (d *Directory) HolderByID(tx *store.Tx, kind PassKind, person scope.ID, id string) (Pass, chat.Caller, bool) {
	p, found := passes.Get(tx, person, id)
	if !found || p.Kind != kind || p.expired() {
		return Pass{}, chat.Caller{}, false
	}
	maker, makerAllowed := d.Find(tx, p.Maker.Platform, p.Maker.User.ID)
	web, allowed := d.Find(tx, chat.Web, string(p.Person))
	if !makerAllowed || maker.Person != p.Person || !allowed || web.Person != p.Person {
		return Pass{}, chat.Caller{}, false
	}
	return p, d.InPrivate(tx, web), true
}

// NoteUse records that a pass is in use, at most once an hour.
func NoteUse(db *store.DB, p Pass) error {
	if time.Since(p.Used) < usedEvery {
		return nil
	}
	return db.Write(func(tx *store.Tx) {
		if p, found := passes.Get(tx, p.Person, p.ID); found {
			p.Used = time.Now()
			passes.Put(tx, p.Person, p.ID, p)
		}
	})
}

// StartSession spends a sign-in link, and returns the secret of the session that replaces it.
func (d *Directory) StartSession(tx *store.Tx, link, browser string) (secret string, err error) {
	p, holder, ok := d.Holder(tx, SignIn, link)
	if !ok {
		return "", say.Error("signin.spent")
	}
	EndPass(tx, p.Person, p.ID)
	return d.NewPass(tx, Session, browser, p.MadeBy(holder))
}

// MadeBy returns the pass's holder as the account that asked for it. A pass that is made for that caller ends
// whenever this one would.
func (p Pass) MadeBy(holder chat.Caller) chat.Caller {
	holder.Address.Platform, holder.User.ID = p.Maker.Platform, p.Maker.User.ID
	return holder
}

// JoinOnWeb spends an invitation on a new member who has no chat app.
func (d *Directory) JoinOnWeb(tx *store.Tx, invitation, name string) (chat.Caller, error) {
	c, found := codes.Get(tx, scope.System, invitation)
	if !found || c.Purpose != Invite || time.Now().After(c.Expires) {
		return chat.Caller{}, say.Error("join.spent")
	}
	member, err := d.Add(tx, name)
	if err != nil {
		return chat.Caller{}, err
	}
	codes.Delete(tx, scope.System, invitation)
	return d.InPrivate(tx, member), nil
}

// Passes lists a person's passes of one kind, the one last used first.
func Passes(tx *store.Tx, person scope.ID, kind PassKind) []Pass {
	all := slices.DeleteFunc(passes.List(tx, person, ""), func(p Pass) bool { return p.Kind != kind || p.expired() })
	stable.Sort(all, func(a, b Pass) int { return b.Used.Compare(a.Used) })
	return all
}

// EndPass revokes one of a person's passes, and reports whether they had it.
func EndPass(tx *store.Tx, person scope.ID, id string) bool {
	_, found := passes.Get(tx, person, id)
	passes.Delete(tx, person, id)
	return found
}
