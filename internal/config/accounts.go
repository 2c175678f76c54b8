package config

import "cmp"

// Calendar is a feed or, with a Username, a CalDAV server.
type Calendar struct {
	Name     string `key:"name"`
	URL      string `key:"url" is:"feed"`
	Username string `key:"username"`
	Password string `key:"password" is:"password"`
	// For names a person, a group or the household. If empty, it is the owner's.
	For string `key:"for"`
}

// Mailbox is an IMAP and SMTP account.
type Mailbox struct {
	Name string `key:"name"`
}

func (d *decoder) checkCalendars(calendars []Calendar) error {
	names := map[string]int{}
	for i, c := range calendars {
		item := indexed("calendars", i)
		if err := cmp.Or(
			d.require(true, item, "name", c.Name),
			d.require(true, item, "url", c.URL),
			d.require(c.Password != "", item, "username", c.Username),
			d.claim(names, item, c.Name),
		); err != nil {
			return err
		}
	}
	return nil
}
