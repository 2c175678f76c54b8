package connect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// describe returns an account's line in a list.
func describe(lang say.Lang, a accounts.Account) string {
	if detail := Detail(lang, a); detail != "" {
		return a.Name + " (" + detail + ")"
	}
	return a.Name
}

// Detail is what a list says of an account besides its name.
func Detail(lang say.Lang, a accounts.Account) string {
	var parts say.List
	if a.Name != a.Kind.String() {
		parts = append(parts, a.Kind.String())
	}
	if mailAddress.MatchString(a.User) {
		parts = append(parts, a.User)
	}
	if a.Shared {
		parts = append(parts, lang.Say("connect.is_shared"))
	}
	if a.Dead {
		parts = append(parts, lang.Say("connect.is_dead"))
	}
	return parts.In(lang)
}

// List says what a person has connected and what they could connect.
func (b *Broker) List(tx *store.Tx, by chat.Caller) string {
	lang, own := by.Lang, accounts.Of(tx, by.Scope)
	lines, listed := []string{lang.Say("connect.none")}, b.People.Listed(tx, by.Scope)
	if len(own)+len(listed) > 0 {
		lines = []string{lang.Say("connect.yours")}
	}
	for _, a := range own {
		lines = append(lines, "• "+describe(lang, a))
	}
	for _, platform := range listed {
		lines = append(lines, "• "+string(platform)+" (config.yaml)")
	}
	lines = append(lines, "", lang.Say("connect.could"))
	for _, offer := range b.Accounts.Offers {
		lines = append(lines, "• "+lang.Say("setting.is", "/connect "+offer.Kind.String(), offer.About))
	}
	if i := slices.IndexFunc(own, b.CanShare); i >= 0 {
		lines = append(lines, "", lang.Say("connect.how_to_change", own[i].Name))
	} else if len(own) > 0 {
		lines = append(lines, "", lang.Say("connect.how_to_remove", own[0].Name))
	}
	return strings.Join(lines, "\n")
}

func (b *Broker) list(r *bot.Request) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		m := queue.Text(b.List(tx, r.Caller))
		m.Own = true
		return m, nil
	})
}

// find returns the person's account that has a name, or else their only one of that kind or with that address.
func (b *Broker) find(person scope.ID, name string) (accounts.Account, error) {
	var listed []chat.Platform
	own, err := store.Read(b.DB, func(tx *store.Tx) []accounts.Account {
		listed = b.People.Listed(tx, person)
		return accounts.Of(tx, person)
	})
	name = strings.TrimPrefix(name, "mcp ")
	if a, found := named(own, accounts.CleanName(name)); found || err != nil {
		return a, err
	}
	offer, _ := b.offerFor(name)
	var names say.List
	var fitting []accounts.Account
	for _, a := range own {
		if names = append(names, a.Name); a.Kind == offer.Kind || name != "" && strings.EqualFold(a.User, name) {
			fitting = append(fitting, a)
		}
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case slices.Contains(listed, chat.Platform(offer.Kind)):
		return accounts.Account{}, say.Error("connect.in_config", offer.Kind)
	case len(own) == 0:
		return accounts.Account{}, say.Error("connect.none_to_change")
	}
	return accounts.Account{}, say.Error("connect.which", names, names[0])
}

// CanShare reports whether an account has calendars to give to the household.
func (b *Broker) CanShare(a accounts.Account) bool {
	offer, _ := b.offerFor(string(a.Kind))
	return offer.HasCalendars
}

func (b *Broker) share(r *bot.Request, name string, shared bool) error {
	found, err := b.find(r.Caller.Scope, name)
	if err != nil {
		return err
	}
	if !b.CanShare(found) {
		return say.Error("connect.cannot_share", found.Name)
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		a, exists := accounts.Get(tx, found.Scope, found.ID)
		if !exists {
			return queue.Message{}, say.Error(accounts.ErrGone, found.Name)
		}
		receipt, opposite := queue.Receipt{Text: r.Lang.Say("connect.unshared", a.Name), NoChange: a.Shared == shared}, "/connect share "
		if a.Shared = shared; shared {
			calendars := b.Accounts.SharedCalendars(tx, a)
			if len(calendars) == 0 {
				return queue.Message{}, say.Error("connect.cannot_share", a.Name)
			}
			receipt.Text, opposite = r.Lang.Say("connect.shared", a.Name, say.List(calendars)), "/connect unshare "
		}
		if !receipt.NoChange {
			receipt.Undo = queue.Choice{Action: queue.Type, Arg: opposite + a.Name, Word: "undo"}
		}
		b.Accounts.Put(tx, a)
		m := r.Receipt(receipt)
		m.Own = !shared // sharing lists the calendars by their server's names
		return m, nil
	})
}

func (b *Broker) disconnect(r *bot.Request) error {
	r.Caller.Lang = r.Lang
	a, err := b.find(r.Caller.Scope, r.Text)
	itsOwnChat := err == nil && chat.Platform(a.Kind) == r.Caller.Address.Platform
	if itsOwnChat {
		if err := b.sayFarewell(r, a); err != nil {
			return err
		}
	}
	text, err := b.DisconnectByName(r.Ctx, r.Caller, r.Text)
	if err != nil {
		return err
	} else if itsOwnChat && !r.ByModel() {
		return r.Say(queue.Message{})
	}
	return r.Say(r.Receipt(queue.Receipt{Text: text}))
}

// DisconnectByName is Disconnect for the account that find returns. It says what was done.
func (b *Broker) DisconnectByName(ctx context.Context, by chat.Caller, name string) (string, error) {
	a, err := b.find(by.Scope, name)
	if err != nil {
		return "", err
	}
	warning, err := b.Disconnect(ctx, by.Lang, a)
	fallback, unread := store.Read(b.DB, func(tx *store.Tx) string { return b.People.For(tx, by).FallbackWarning() })
	return plaintext.Join("\n", by.Lang.Say("connect.disconnected", a.Name), warning, fallback), errors.Join(err, unread)
}

// tellOfDeath is sent once for each grant or password that stops working.
func (b *Broker) tellOfDeath(tx *store.Tx, a accounts.Account) {
	to, reachable := b.People.Reach(tx, a.Scope)
	if !reachable {
		return
	}
	m := queue.Text(to.Lang.Say("connect.died", a.Name))
	if a.Kind == accounts.Google {
		m = m.WithText(to.Lang.Say("connect.seven_days"))
	}
	m.Own, m.Offer = true, queue.Ask(queue.Typed(to.Lang.Say("connect.again"), "/connect "+a.Name))
	b.Outbox.Post(tx, to, m)
}

// Disconnect revokes an account's grant and removes the account. It returns a warning if the service still trusts it,
// or if jobs have lost their chat.
func (b *Broker) Disconnect(ctx context.Context, lang say.Lang, a accounts.Account) (warning string, err error) {
	if chat.Platform(a.Kind).Traits().Personal {
		warning, err = store.Read(b.DB, func(tx *store.Tx) string { return b.fateOfJobs(tx, lang, a) })
		return warning, errors.Join(err, b.Accounts.Disconnect(ctx, a))
	}
	switch err = b.Accounts.Disconnect(ctx, a); {
	case errors.Is(err, accounts.ErrNotRevoked):
		return lang.Say("connect.revoke_by_hand", a.Name, cmp.Or(permissionPages[a.Kind], lang.Say("connect.its_settings"))), nil
	case err == nil && a.Secret != "" && a.User != "":
		return lang.Say("connect.password_stays", a.Name), nil
	}
	return "", err
}

// DisconnectAll is Disconnect for all of a person's accounts, and ends their sign-in.
func (b *Broker) DisconnectAll(ctx context.Context, by chat.Caller) (warnings []string, err error) {
	if err := b.Cancel(by.Scope); err != nil {
		return nil, err
	}
	own, err := store.Read(b.DB, func(tx *store.Tx) []accounts.Account { return accounts.Of(tx, by.Scope) })
	for _, a := range own {
		warning, failure := b.Disconnect(ctx, by.Lang, a)
		if err = errors.Join(err, failure); warning != "" && a.Grant != nil {
			warnings = append(warnings, warning)
		}
	}
	return warnings, err
}
