package mail

import (
	"fmt"
	"slices"
	"strings"

	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

func (f Service) of(by chat.Caller) []*Account {
	// If the database cannot be read, the chat has none.
	own, _ := store.Read(f.DB, func(tx *store.Tx) []*Account { return f.serving(tx, by) })
	return own
}

// serving lists a chat's mailboxes, with a person's own before the household's. A connected one is looked for only in
// the chat's own scope.
func (f Service) serving(tx *store.Tx, by chat.Caller) []*Account {
	var own, shared []*Account
	for _, a := range f.configured {
		if serves := f.People.Serves(tx, a.For, by); serves && a.isShared(by) {
			shared = append(shared, a)
		} else if serves {
			own = append(own, a)
		}
	}
	for _, stored := range accounts.Of(tx, by.Scope, accounts.IMAP, accounts.Microsoft) {
		if a, hasMail := f.open(stored); hasMail && people.Seat(tx, by).May(rights.UseAccounts) {
			if slices.ContainsFunc(f.configured, func(other *Account) bool { return strings.EqualFold(other.Name, a.Name) }) {
				a.Name += fmt.Sprint("-", stored.ID)
			}
			own = append(own, a)
		}
	}
	return append(own, shared...)
}

// account returns one of a chat's mailboxes, or its first if name is empty.
func (f Service) account(by chat.Caller, name string) (*Account, error) {
	var names []string
	for _, a := range f.of(by) {
		names = append(names, a.Name)
		if name == "" || isAmong(name, a.Name, a.self().Address) {
			return a, nil
		}
	}
	if len(names) > 0 {
		return nil, say.Error("mail.unknown", name, say.List(names))
	} else if by.Address.Group {
		return nil, say.Error("mail.none_in_group")
	}
	return nil, say.Error("mail.none")
}

// splitID returns the account that a message's id starts with, and the rest of the id.
func (f Service) splitID(by chat.Caller, id string) (*Account, string, error) {
	name, rest, _ := strings.Cut(id, ":")
	if rest == "" {
		return nil, "", say.Error("mail.gone")
	}
	a, err := f.account(by, name)
	return a, rest, err
}

// sameAccount returns a mailbox that was used earlier, if its name still stands for it.
func (f Service) sameAccount(by chat.Caller, name, address string) (*Account, error) {
	a, err := f.account(by, name)
	if err == nil && a.Address != address {
		return nil, say.Error("mail.gone")
	}
	return a, err
}

// isShared reports whether a mailbox that serves a caller is read by others too.
func (a *Account) isShared(by chat.Caller) bool {
	return a.For == string(scope.Household) || by.Address.Group
}
