package people

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Purpose says what a code is good for.
type Purpose string

// The purposes.
const (
	Claim  Purpose = "claim"
	Invite Purpose = "invite"
	Link   Purpose = "link"
)

// Life is how long a code of that purpose works.
func (p Purpose) Life() time.Duration {
	if p == Link {
		return 10 * time.Minute
	}
	return 24 * time.Hour
}

const (
	// codeLength gives 50 bits, which cannot be guessed at the rate allowed.
	codeLength  = 10
	requestLife = 7 * 24 * time.Hour
	maxRequests = 20
)

var (
	codes    = store.NewTable[code]("codes")
	requests = store.NewTable[Request]("requests")
)

type code struct {
	Purpose Purpose   `json:"purpose"`
	Expires time.Time `json:"expires"`
	// Maker is the account that a Link joins.
	Maker Account `json:"maker,omitzero"`
}

// NewCode makes a code that works once. A Claim code that is still good is reused,
// so that a restart does not void the one on the screen.
func NewCode(tx *store.Tx, purpose Purpose, maker chat.Caller) string {
	for text, c := range codes.Scan(tx, scope.System, "", "") {
		if purpose == Claim && c.Purpose == Claim && time.Until(c.Expires) > time.Hour {
			return text
		}
	}
	text := rand.Text()[:codeLength]
	codes.Put(tx, scope.System, text, code{
		Purpose: purpose,
		Expires: time.Now().Add(purpose.Life()),
		Maker:   Account{Platform: maker.Address.Platform, User: chat.User{ID: maker.User.ID}, Person: maker.Person},
	})
	return text
}

// AwaitsCode reports whether any code could still be used on a platform.
func (d *Directory) AwaitsCode(tx *store.Tx, platform chat.Platform) bool {
	return slices.ContainsFunc(codes.List(tx, scope.System, ""), func(c code) bool {
		return time.Now().Before(c.Expires) && (c.Purpose != Claim || d.NeedsOwner(tx)) && (c.Purpose != Link || c.Maker.Platform != platform)
	})
}

// CodeIn returns the code in a message that holds one and nothing else, apart
// from /start or /link.
func CodeIn(text string) (string, bool) {
	words := strings.Fields(strings.ToUpper(text))
	if len(words) == 2 && (words[0] == "/START" || words[0] == "/LINK") {
		words = words[1:]
	}
	if len(words) != 1 || len(words[0]) != codeLength {
		return "", false
	}
	return words[0], strings.Trim(words[0], "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// Redeem uses up a code for a user. A Link would hide the user's present scope, so it is refused unless that scope is
// empty.
func (d *Directory) Redeem(tx *store.Tx, text string, at chat.Address, user chat.User, empty func(scope.ID) bool) (Account, Purpose, error) {
	c, found := codes.Get(tx, scope.System, text)
	if !found || time.Now().After(c.Expires) || c.Purpose == Claim && !d.NeedsOwner(tx) {
		return Account{}, "", say.Error("code.wrong")
	}
	platform := at.Platform
	a, allowed := d.Find(tx, platform, user.ID)
	a.User = user
	switch c.Purpose {
	case Claim:
		a.Person, a.Paired, a.Sponsor = scope.Owner, true, ""
	case Invite:
		if allowed {
			return a, "", say.Error("code.not_needed")
		}
		a.Paired = true
	case Link:
		switch {
		case platform == c.Maker.Platform || a.Person == c.Maker.Person && allowed:
			return a, "", say.Error("link.same_platform")
		case platform.Traits().Personal:
			return a, "", say.Error("link.personal", platform.Traits().Title)
		case a.Person == scope.Owner || c.Maker.Person == scope.Owner && d.access[platform].Owner != "":
			return a, "", say.Error("link.owner")
		case a.Person != "" && a.Person != c.Maker.Person && !empty(a.Person):
			return a, "", say.Error("link.not_empty")
		}
		// An account that is linked from the terminal has access of its own. Any other shares the access of the code's
		// maker.
		a.Person = c.Maker.Person
		a.Paired = c.Maker.Platform.Traits().NoLogin
		a.Sponsor = ""
		if !a.Paired {
			a.Sponsor = c.Maker.Key()
		}
	}
	codes.Delete(tx, scope.System, text)
	requests.Delete(tx, scope.System, a.Key())
	return WroteIn(tx, put(tx, a), at), c.Purpose, nil
}

// Request is a stranger's request to be let in.
type Request struct {
	Account
	Lang say.Lang  `json:"lang"`
	At   time.Time `json:"at"`
	// Refused requests stay until they expire, so that they cannot be repeated.
	Refused bool `json:"refused,omitempty"`
}

// AskToJoin records a request. It reports false if the stranger has one already,
// or if too many are waiting.
func AskToJoin(tx *store.Tx, by chat.Caller) (Request, bool) {
	r := Request{Account: Account{Platform: by.Address.Platform, User: by.User, Private: by.Address.WholeChat()}, Lang: by.Lang, At: time.Now()}
	if _, asked := requests.Get(tx, scope.System, r.Key()); asked || len(Requests(tx)) >= maxRequests {
		return r, false
	}
	requests.Put(tx, scope.System, r.Key(), r)
	return r, true
}

// Requests lists those that have no answer yet.
func Requests(tx *store.Tx) (waiting []Request) {
	for _, r := range requests.List(tx, scope.System, "") {
		if !r.Refused {
			waiting = append(waiting, r)
		}
	}
	return waiting
}

// Answer settles the request of an account, given by its key or its user id.
func (d *Directory) Answer(tx *store.Tx, who string, admit bool) (Request, error) {
	for _, r := range Requests(tx) {
		switch {
		case r.Key() != who && r.User.ID != who:
			continue
		case admit:
			r.Account = d.letIn(tx, r.Account)
		default:
			r.Refused = true
			requests.Put(tx, scope.System, r.Key(), r)
		}
		return r, nil
	}
	return Request{}, say.Error("request.gone")
}

// Expire removes old codes, passes and requests.
func Expire(db *store.DB) error {
	return errors.Join(
		codes.Expire(db, func(c code) bool { return time.Now().After(c.Expires) }),
		passes.Expire(db, Pass.expired),
		requests.Expire(db, func(r Request) bool { return time.Since(r.At) > requestLife }),
	)
}

// WithoutCodes hides any pass in a text, and the codes that still work, as in an invitation that was forwarded back.
func WithoutCodes(tx *store.Tx, text string) string {
	if len(text) < codeLength {
		return text
	}
	text = passPattern.ReplaceAllString(text, "[a private code]")
	for code := range codes.Bucket.Scan(tx, scope.System, "", "") {
		text = strings.NewReplacer(code, "[a private code]", strings.ToLower(code), "[a private code]").Replace(text)
	}
	return text
}
