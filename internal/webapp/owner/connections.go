package owner

import (
	"net/url"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"brolly/internal/chat"
	"brolly/internal/daemon/health"
	"brolly/internal/say"
	"brolly/internal/setup"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/webapp"
	"brolly/internal/webapp/ui"
)

// kind is how the pages show one kind of connection. The form that adds one is at /connections/KIND.
type kind struct {
	setup.Kind
	title, about, add say.Phrase
	// part is what comes before a connection's name in the name of its health.Condition.
	part string
}

var kinds = []kind{
	{setup.Model, "admin.models", "admin.no_models", "admin.add_model", "model "},
	{setup.Channel, "admin.channels", "admin.no_channels", "admin.add_channel", ""},
	{setup.Calendar, "admin.calendars", "admin.no_calendars", "admin.add_calendar", "calendar "},
	{setup.Mailbox, "admin.mail", "admin.no_mail", "admin.add_mailbox", "mailbox "},
	{setup.Search, "init.search", "admin.no_search", "admin.set_search", "search "},
}

// connection is one of the config's, as the pages show it. It holds no key, and of an address only the host.
type connection struct {
	setup.Connection
	title, detail, part string
}

func (c connection) path() string {
	return "/connections/one?" + url.Values{"kind": {string(c.Kind)}, "name": {c.Name}}.Encode()
}

func (v visit) connections(tx *store.Tx, kinds ...kind) (all []connection) {
	cfg := v.App.Config
	for _, k := range kinds {
		for n, name := range setup.Names(cfg, k.Kind) {
			c := connection{Connection: setup.Connection{Kind: k.Kind, Name: name}, title: name, part: k.part + name}
			switch k.Kind {
			case setup.Model:
				c.detail = v.modelDetail(n)
			case setup.Channel:
				c.title, c.detail = chat.Platform(name).Traits().Title, v.handleOn(chat.Platform(name))
			case setup.Calendar:
				c.detail = v.whose(tx, cfg.Calendars[n].For)
			case setup.Mailbox:
				c.title, c.detail = cfg.Mail[n].Address, v.whose(tx, cfg.Mail[n].For)
			}
			c.title, c.detail = v.Clean(c.title), v.Clean(c.detail)
			all = append(all, c)
		}
	}
	return all
}

func (v visit) modelDetail(n int) string {
	server, _ := url.Parse(v.App.Config.Models[n].BaseURL) // the config has checked it
	if n == 0 {
		return ui.Detail(v.Lang.Say("admin.first_choice"), server.Host)
	}
	return ui.Detail(v.Lang.Say("admin.fallback"), server.Host)
}

// whose words the for key of a calendar or a mailbox.
func (v visit) whose(tx *store.Tx, id string) string {
	switch scope.ID(id) {
	case "", scope.Owner:
		return v.Lang.Say("admin.only_me")
	case scope.Household:
		return v.Lang.Say("admin.everyone")
	}
	if found := v.App.People.ScopesWithID(tx, id); len(found) == 1 && found[0] != "" {
		return v.Commands.ScopeNames(tx, v.Lang)[found[0]]
	}
	return id
}

// problem returns what is known to be wrong with the connection, if anything.
func (c connection) problem(conditions []health.Condition) error {
	for _, condition := range conditions {
		// A platform may have a condition for each of its accounts.
		if name, _, _ := strings.Cut(condition.Name, "/"); (condition.Name == c.part || c.Kind == setup.Channel && name == c.part) && condition.Problem != nil && !isStarting(condition) {
			return condition.Problem
		}
	}
	return nil
}

func connectionsPage(v visit) error {
	conditions, cfg := v.Conditions(), v.App.Config
	return v.read(v.Lang.Say("admin.connections"), "", func(tx *store.Tx) g.Group {
		cards := g.Group{ui.Live("unlinked", v.unlinked(tx))}
		for _, k := range kinds {
			var rows g.Group
			for _, c := range v.connections(tx, k) {
				if c.problem(conditions) != nil {
					c.detail = ui.Detail(v.Lang.Say("admin.not_working"), c.detail)
				}
				rows = append(rows, ui.LinkRow(c.path(), "", c.title, c.detail))
			}
			if k.Kind == setup.Channel {
				rows = append(rows, v.connectedRows(tx)...)
			}
			cards = append(cards, ui.Card(k.title.In(v.Lang), g.If(len(rows) == 0, ui.Hint(k.about.In(v.Lang))),
				ui.Rows(rows), onward("/connections/"+string(k.Kind), k.add.In(v.Lang))))
		}
		return append(cards, ui.Card("", ui.Rows(ui.LinkRow("/connections/city", "", v.Lang.Say("init.place"), ui.Detail(cfg.City, cfg.Timezone)))))
	})
}

// named returns the connection that the request names.
func (v visit) named() setup.Connection {
	return setup.Connection{Kind: setup.Kind(v.Value("kind")), Name: v.Value("name")}
}

func connectionPage(v visit) error {
	all, err := store.Read(v.App.DB, func(tx *store.Tx) []connection { return v.connections(tx, kinds...) })
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all, func(c connection) bool { return c.Connection == v.named() })
	if i < 0 {
		return webapp.NotFound()
	}
	c := all[i]
	which := g.Group{ui.Hidden("kind", string(c.Kind)), ui.Hidden("name", c.Name)}
	var problem g.Node
	if err := c.problem(v.Conditions()); err != nil {
		problem = ui.Problem(v.Why(err))
	}
	var people g.Node
	if platform := chat.Platform(c.Name); c.Kind == setup.Channel && platform.Traits().Personal {
		people = onward(channelPath(platform), v.Lang.Say("admin.whose_accounts"))
	}
	isFallback := c.Kind == setup.Model && c.Name != v.App.Config.Models[0].Name
	return v.page(c.title, "/connections", ui.Card("", ui.Hint(c.detail), problem, ui.Text(v.howToRenew(c)), people,
		ui.Choices(
			ui.Form("/connections/try", which, ui.Primary(v.Lang.Say("admin.try")), v.waiting()),
			g.If(isFallback, ui.Form("/connections/prefer", which, ui.Button(v.Lang.Say("admin.prefer")))),
			ui.Form("/connections/remove", ui.Confirm(v.Lang.Say("admin.remove_connection", c.title)), which, ui.Button(v.Lang.Say("admin.remove"))))))
}

func (v visit) howToRenew(c connection) string {
	if c.Kind == setup.Calendar || c.Kind == setup.Mailbox {
		return v.Lang.Say("admin.renew_by_removing")
	}
	return v.Lang.Say("admin.renew_by_adding")
}

func tryConnection(v visit) error {
	if err := v.session(nil).Check(v.R.Context(), v.App.Config, v.named()); err != nil {
		return err
	}
	return v.Notice(v.Lang.Say("admin.works"))
}

func removeConnection(v visit, s *setup.Session) error {
	if err := s.Remove(v.named()); err != nil {
		return err
	}
	s.Tell(v.Lang.Say("admin.removed"))
	return nil
}
