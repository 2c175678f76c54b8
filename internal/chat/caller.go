package chat

import (
	"brolly/internal/say"
	"brolly/internal/store/scope"
)

// Role says how far a person is trusted.
type Role string

// The roles.
const (
	// Stranger is anyone without access.
	Stranger Role = ""
	Owner    Role = "owner"
	Member   Role = "member"
	// Guest is anyone else in a group that the owner has opened. A guest has
	// no scope, and their words are outside content.
	Guest Role = "guest"
)

// In words the role. A stranger's is empty.
func (r Role) In(lang say.Lang) string {
	return map[Role]say.Phrase{Owner: "role.owner", Member: "role.member", Guest: "role.guest"}[r].In(lang)
}

// Caller is an authenticated speaker and the chat they spoke in. It travels
// with everything done on their behalf.
type Caller struct {
	// Scope is the chat's: the person's in private, else the group's.
	Scope   scope.ID `json:"scope"`
	Person  scope.ID `json:"person,omitempty"`
	Role    Role     `json:"role,omitempty"`
	User    User     `json:"user"`
	Address Address  `json:"address"`
	Lang    say.Lang `json:"lang,omitempty"`
}

// Trusted reports whether the caller is the owner or a member.
func (c Caller) Trusted() bool { return c.Role == Owner || c.Role == Member }

// Advise fits an error's advice to the caller. The web app has pages for what is otherwise set in config.yaml, and only
// the owner can change either.
func (c Caller) Advise(err error) error {
	switch {
	case c.Address.Platform == Web:
		return say.InApp(err)
	case c.Role != Owner:
		return say.ForMember(err)
	}
	return err
}

// OwnerInPrivate reports whether the caller is the owner with nobody listening.
func (c Caller) OwnerInPrivate() bool { return c.Role == Owner && !c.Address.Group }

// Is reports whether both are one person, on whichever platform.
func (c Caller) Is(other Caller) bool {
	if c.Person != "" {
		return c.Person == other.Person
	}
	return c.Address.Platform == other.Address.Platform && c.User.ID == other.User.ID
}
