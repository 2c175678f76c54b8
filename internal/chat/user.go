package chat

import (
	"cmp"
	"strings"
)

// User is an account on a platform.
type User struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Handle is the user name without "@".
	Handle string `json:"handle,omitempty"`
	// Language is the IETF tag of the person's app, where the platform tells it.
	Language string `json:"language,omitempty"`
}

// Is reports whether both are one account on a platform. One whose id is not known goes by its handle.
func (u User) Is(other User) bool {
	if u.ID != "" && other.ID != "" {
		return u.ID == other.ID
	}
	return u.Handle != "" && strings.EqualFold(u.Handle, other.Handle)
}

// Label is what to call the user in a message, even if their name is not known.
func (u User) Label() string { return cmp.Or(u.Called(), ShortName(u.Handle), ShortName(u.ID)) }

// Labels lists what to call each of some users.
func Labels(users []User) (labels []string) {
	for _, user := range users {
		labels = append(labels, user.Label())
	}
	return labels
}
