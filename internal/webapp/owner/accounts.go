package owner

import (
	g "maragu.dev/gomponents"

	"brolly/internal/config"
	"brolly/internal/setup"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

// whoseField asks who may use a calendar or a mailbox.
func (v visit) whoseField(tx *store.Tx) g.Node {
	options := []ui.Option{{Label: v.Lang.Say("admin.only_me")}, {Value: string(scope.Household), Label: v.Lang.Say("admin.everyone")}}
	for _, m := range v.App.People.Members(tx) {
		if m.Person != scope.Owner {
			options = append(options, ui.Option{Value: m.ID(), Label: m.Name()})
		}
	}
	return ui.Select(v.Lang.Say("admin.whose"), "for", "", options...)
}

func calendarPage(v visit) error {
	return v.read(v.Lang.Say("admin.add_calendar"), "/connections", func(tx *store.Tx) g.Group {
		return g.Group{ui.Card("", ui.Text(v.Lang.Say("admin.about_calendar")), ui.Form("/connections/calendars",
			ui.Field(v.Lang.Say("admin.calendar_name"), "name", h.Required(), h.MaxLength("40")),
			exactField(v.Lang.Say("admin.address"), "address", h.Type("url"), h.Required()),
			v.whoseField(tx),
			ui.Fold(v.Lang.Say("admin.caldav"), exactField(v.Lang.Say("admin.username"), "username"), secretField(v.Lang.Say("admin.password"), "password")),
			v.submit()))}
	})
}

func addCalendar(v visit, s *setup.Session) error {
	return s.AddCalendar(v.R.Context(), config.Calendar{
		Name: v.Value("name"), URL: v.Value("address"), For: v.Value("for"), Username: v.Value("username"), Password: v.Value("password"),
	})
}

func mailboxPage(v visit) error {
	return v.read(v.Lang.Say("admin.add_mailbox"), "/connections", func(tx *store.Tx) g.Group {
		return g.Group{ui.Card("", ui.Text(v.Lang.Say("admin.about_mailbox")), ui.Form("/connections/mail",
			exactField(v.Lang.Say("admin.mail_address"), "address", h.Type("email"), h.Required()),
			secretField(v.Lang.Say("admin.password"), "password", h.Required()),
			v.whoseField(tx),
			ui.Fold(v.Lang.Say("admin.mail_servers"),
				exactField(v.Lang.Say("admin.imap"), "imap", h.Placeholder("imap.example.com:993")),
				exactField(v.Lang.Say("admin.smtp"), "smtp", h.Placeholder("smtp.example.com:465")),
				exactField(v.Lang.Say("admin.username"), "username")),
			v.submit()))}
	})
}

func addMailbox(v visit, s *setup.Session) error {
	return s.AddMailbox(v.R.Context(), config.Mail{
		Address: v.Value("address"), For: v.Value("for"), Username: v.Value("username"), Password: v.Value("password"),
		IMAP: v.Value("imap"), SMTP: v.Value("smtp"),
	}, setup.Names(v.App.Config, setup.Mailbox))
}

func searchPage(v visit) error {
	form := func(provider string, field g.Node) g.Node {
		return ui.Form("/connections/search", ui.Hidden("provider", provider), field, v.submit())
	}
	withKey := func(provider, title, keyURL string) g.Node {
		return ui.Card(title, instructions(v.Lang.Say("init.key_at", keyURL)), form(provider, secretField(v.Lang.Say("admin.key"), "key", h.Required())))
	}
	return v.page(v.Lang.Say("init.search"), "/connections",
		withKey("brave", "Brave", "https://brave.com/search/api/"),
		withKey("tavily", "Tavily", "https://tavily.com"),
		ui.Card("SearXNG", form("searxng", exactField(v.Lang.Say("admin.address"), "address", h.Type("url"), h.Required(), h.Placeholder("http://127.0.0.1:8888")))))
}

func setSearch(v visit, s *setup.Session) error {
	return s.SetSearch(v.R.Context(), v.Value("provider"), v.Value("address"), v.Value("key"))
}
