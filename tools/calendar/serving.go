package calendar

import (
	"cmp"
	"slices"
	"strings"

	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/say"
	"brolly/internal/store"
)

// of returns the calendars that a chat may see, its own before the household's.
func (f Service) of(by chat.Caller) []*Calendar {
	// If the database cannot be read, the chat sees no calendar.
	calendars, _ := store.Read(f.DB, func(tx *store.Tx) []*Calendar { return f.serving(tx, by) })
	return calendars
}

// serving is the only way from a chat to a calendar.
func (f Service) serving(tx *store.Tx, by chat.Caller) []*Calendar {
	all, taken := f.fromConfig(tx, by)
	for _, c := range f.ownedBy(tx, by, taken) {
		if c.InUse {
			all = append(all, f.calendarOf(c))
		}
	}
	for _, c := range f.sharedWith(tx, by) {
		c.Name = taken.claim(c.Name)
		all = append(all, f.calendarOf(c))
	}
	var own, shared []*Calendar
	for _, c := range all {
		if c.Shared {
			shared = append(shared, c)
		} else {
			own = append(own, c)
		}
	}
	return append(own, shared...)
}

// fromConfig returns the calendars of config.yaml that a chat may see, and their names.
func (f Service) fromConfig(tx *store.Tx, by chat.Caller) (found []*Calendar, taken names) {
	taken = names{}
	for i, c := range f.configured {
		if f.People.Serves(tx, f.Config.Calendars[i].For, by) {
			found = append(found, c)
			taken.claim(c.Name)
		}
	}
	return found, taken
}

// ownedBy returns the calendars of a chat's own accounts, in use or not.
func (f Service) ownedBy(tx *store.Tx, by chat.Caller, taken names) []connected {
	if !people.Seat(tx, by).May(rights.UseAccounts) {
		return nil
	}
	return calendarsIn(tx, accounts.Of(tx, by.Scope, calendarKinds()...), taken)
}

// sharedWith returns the calendars that other members have given to the household, if a chat may see those.
func (f Service) sharedWith(tx *store.Tx, by chat.Caller) (found []connected) {
	if !people.Seat(tx, by).May(rights.UseAccounts) || !people.ReadsHousehold(tx, by) {
		return nil
	}
	for _, a := range accounts.Shared(tx, calendarKinds()...) {
		member, isMember := f.People.Member(tx, a.Scope)
		if a.Scope == by.Scope || !isMember {
			continue
		}
		sharer := cmp.Or(chat.ShortName(member.Name()), string(a.Scope))
		for _, c := range choicesOf(tx, a) {
			if c.Shared {
				c.Name = cmp.Or(c.Name, a.Name) + " (" + sharer + ")"
				found = append(found, connected{c, a, sharer})
			}
		}
	}
	return found
}

// fullName returns the name of the calendar that is meant. Whose it is may be left out, if that fits only one.
func fullName(calendars []*Calendar, name string) string {
	var fitting []string
	for _, c := range calendars {
		if strings.EqualFold(c.Name, name) {
			return c.Name
		}
		if strings.EqualFold(c.Name, name+" ("+c.sharer+")") {
			fitting = append(fitting, c.Name)
		}
	}
	if len(fitting) == 1 {
		return fitting[0]
	}
	return name
}

// noCalendar says how a chat can get its first calendar.
func noCalendar(by chat.Caller) error {
	if by.Address.Group {
		return say.Error("calendars.none_in_group")
	}
	return say.Error("calendars.none")
}

func (f Service) writable(by chat.Caller) []*Calendar {
	return slices.DeleteFunc(f.of(by), func(c *Calendar) bool { return !c.Writable() })
}

// writableByKey finds the calendar that a button names.
func (f Service) writableByKey(by chat.Caller, key string) (*Calendar, error) {
	for _, c := range f.writable(by) {
		if c.key == key {
			return c, nil
		}
	}
	return nil, say.Error("calendar.closed")
}
