// Package owner holds the pages of the web app that only the owner can open: set-up, people, connections, spending,
// health and backups.
package owner

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	g "maragu.dev/gomponents"

	"brolly/internal/api"
	"brolly/internal/backup"
	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/commands"
	"brolly/internal/config"
	"brolly/internal/daemon/health"
	"brolly/internal/say"
	"brolly/internal/setup"
	"brolly/internal/store"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

// slowWork is how long a check or a backup may take. A local model may have to be loaded first.
const slowWork = 30 * time.Minute

// Options are the parts of the daemon that these pages need, beyond the app's own.
type Options struct {
	Commands   *commands.Set
	Conditions func() []health.Condition
	Backups    backup.Source
	BackUp     func(context.Context) error
	// Meter counts what trying a model costs.
	Meter api.Meter
	// Keeper stores the sign-in that trying a channel makes.
	Keeper api.Keeper
	// Reload puts the saved config in force, and leaves the request open for its answer.
	Reload func(*http.Request) error
	// LastSaved is what the last change had to tell. It outlasts the reload, for the page that comes next.
	LastSaved *atomic.Pointer[string]
}

// visit is the owner's request, with what it may use.
type visit struct {
	*webapp.Visit
	*Options
}

type route struct {
	pattern string
	serve   func(visit) error
}

// Routes returns the owner's routes. None names an Access, so all are the owner's alone.
func Routes(o Options) (all []webapp.Route) {
	menu := map[string]webapp.Entry{
		"GET /people":      {Title: "people.title", Icon: ui.People},
		"GET /connections": {Title: "admin.connections", Icon: ui.Plug},
		"GET /spending":    {Title: "admin.spending", Icon: ui.Chart},
		"GET /health":      {Title: "admin.health", Icon: ui.Pulse},
		"GET /backups":     {Title: "admin.backups", Icon: ui.Archive},
	}
	for _, r := range routes() {
		serve := func(v *webapp.Visit) error { return r.serve(visit{v, &o}) }
		all = append(all, webapp.Route{Pattern: r.pattern, Menu: menu[r.pattern], Serve: serve})
	}
	return all
}

func routes() []route {
	return []route{
		{"GET /setup", setupModelPage},
		{"POST /setup", saving("/setup/city", addModel)},
		{"GET /setup/city", setupCityPage},
		{"POST /setup/city", saving("/setup/chat", setPlace)},
		{"GET /setup/chat", setupChatPage},
		{"POST /setup/chat", beginChat},

		{"GET /people", peoplePage},
		{"POST /people/invite", invite},
		{"POST /people/admit", peopleCommand("admit")},
		{"POST /people/refuse", peopleCommand("refuse")},
		{"POST /people/remove", peopleCommand("remove")},

		{"GET /connections", connectionsPage},
		{"GET /connections/one", connectionPage},
		{"POST /connections/try", tryConnection},
		{"POST /connections/disconnect", disconnectPersonal},
		{"POST /connections/link", linkAccount},
		{"POST /connections/prefer", saving("/connections", preferModel)},
		{"POST /connections/remove", saving("/connections", removeConnection)},
		{"GET /connections/models", modelPage},
		{"POST /connections/models", saving("/connections", addModel)},
		{"GET /connections/channels", channelPage},
		{"POST /connections/channels", saving("/connections", addChannel)},
		{"GET /connections/calendars", calendarPage},
		{"POST /connections/calendars", saving("/connections", addCalendar)},
		{"GET /connections/mail", mailboxPage},
		{"POST /connections/mail", saving("/connections", addMailbox)},
		{"GET /connections/search", searchPage},
		{"POST /connections/search", saving("/connections", setSearch)},
		{"GET /connections/city", cityPage},
		{"POST /connections/city", saving("/connections", setPlace)},

		{"GET /spending", spendingPage},
		{"GET /spending/limits", limitsPage},
		{"POST /spending/limits", saving("/spending", setLimits)},

		{"GET /health", healthPage},
		{"POST /health/machine", checkMachine},

		{"GET /backups", backupsPage},
		{"POST /backups/now", backUpNow},
		{"POST /backups/keep", saving("/backups", setBackupsKept)},
	}
}

func (v visit) session(tell func(line string)) *setup.Session {
	v.Allow(slowWork)
	return &setup.Session{
		Home: v.App.Home, Lang: v.Lang, Tell: tell, Meter: v.meter, Keeper: v.Keeper, Dial: v.App.Network.Dial,
		Accounts: map[chat.Platform]chat.Account{},
	}
}

// meter is Meter with a refusal that points to the page of limits.
func (v visit) meter(ctx context.Context, spent api.Spending) (refusal string, err error) {
	refusal, err = v.Meter(ctx, spent)
	for _, limit := range []say.Phrase{"budget.day", "budget.month"} {
		refusal = limit.TextInApp(refusal)
	}
	return refusal, err
}

// saving serves a form that changes the config. It puts the change in force, and goes on to the next page.
//
//go:noinline
func saving(next string, change func(visit, *setup.Session) error) func(visit) error {
	return func(v visit) error {
		for name := range v.R.Form {
			if !config.Literal(v.Value(name)) {
				return say.Error("admin.not_literal")
			}
		}
		var told []string
		if err := change(v, v.session(func(line string) { told = append(told, line) })); err != nil {
			return say.Error("admin.not_saved", err)
		}
		if err := v.Reload(v.R); err != nil {
			return say.Error("admin.not_in_force", err)
		}
		if len(told) == 0 {
			told = []string{v.Lang.Say("admin.saved")}
		}
		v.LastSaved.Store(new(strings.Join(told, "\n")))
		return v.Go(next + "?saved")
	}
}

// page answers with a page. If a change has led to it, it begins with what came of that.
func (v visit) page(title, back string, body ...g.Node) error {
	var outcome g.Node
	if told := v.LastSaved.Load(); told != nil && v.R.Form.Has("saved") {
		outcome = h.P(h.Class("saved words"), h.Role("status"), g.Text(*told))
	}
	return v.Page(webapp.Page{Title: title, Back: back, Body: h.Div(h.Class("owners"), outcome, g.Group(body))})
}

// read answers with a page whose body is made within one transaction.
func (v visit) read(title, back string, body func(*store.Tx) g.Group) error {
	nodes, err := store.Read(v.App.DB, body)
	if err != nil {
		return err
	}
	return v.page(title, back, nodes)
}

// submit is the button of a form that is tried over the network, with a line that shows while it waits.
func (v visit) submit() g.Node {
	return g.Group{ui.Primary(v.Lang.Say("admin.try_and_save")), v.waiting()}
}

func (v visit) waiting() g.Node {
	return h.P(h.Class("hint waiting"), h.Role("status"), g.Text(v.Lang.Say("admin.waiting")))
}

// secretField is never filled in, by the page or by the browser.
func secretField(label, name string, attributes ...g.Node) g.Node {
	return ui.Labelled(label, h.Input(h.Name(name), h.Type("password"), h.AutoComplete("new-password"), g.Group(attributes)))
}

// exactField is for an address or a name, which a phone must not correct.
func exactField(label, name string, attributes ...g.Node) g.Node {
	return ui.Field(label, name, h.Attr("autocapitalize", "off"), h.Attr("spellcheck", "false"), g.Group(attributes))
}

// instructions shows a sentence with its web addresses as links.
func instructions(text string) g.Node { return ui.Doc(markup.Doc{Text: text}) }

// onward is a quiet link to another page.
func onward(path, label string) g.Node { return h.A(h.Class("onward"), h.Href(path), g.Text(label)) }
