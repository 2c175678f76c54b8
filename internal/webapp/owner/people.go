package owner

import (
	"net/url"
	"slices"

	g "maragu.dev/gomponents"

	"brolly/internal/chat"
	"brolly/internal/outbound"
	"brolly/internal/people"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

func peoplePage(v visit) error {
	return v.read(v.Lang.Say("people.title"), "", func(tx *store.Tx) g.Group {
		requests, groups := people.Requests(tx), v.App.People.Groups(tx)
		names := v.Commands.ScopeNames(tx, v.Lang)
		return g.Group{
			ui.Live("requests", g.If(len(requests) > 0, ui.Card(v.Lang.Say("admin.requests"), ui.Rows(g.Map(requests, v.requestRow))))),
			ui.Card("", ui.Live("members", ui.Rows(g.Map(v.App.People.Everybody(tx), v.memberRow))),
				ui.Form("/people/invite", ui.Primary(v.Lang.Say("admin.invite"))), h.P(h.Class("hint lead"), g.Text(v.Lang.Say("admin.about_invite")))),
			g.If(len(groups) > 0, ui.Card(v.Lang.Say("people.groups"), ui.Rows(g.Map(groups, func(group people.Group) g.Node {
				return ui.Row(names[group.Scope], group.Chat.Platform.Traits().Title)
			})))),
		}
	})
}

func (v visit) requestRow(r people.Request) g.Node {
	return ui.Row(r.Name(), ui.Detail(r.Platform.Traits().Title+" "+r.User.ID, v.Prefs.Moment(r.At)),
		ui.Form("/people/admit", ui.Hidden("id", r.Key()), ui.Primary(v.Lang.Say("request.admit"))),
		ui.Form("/people/refuse", ui.Hidden("id", r.Key()), ui.Button(v.Lang.Say("request.refuse"))))
}

func (v visit) memberRow(m people.Member) g.Node {
	var apps []string
	for _, a := range m.Accounts {
		apps = append(apps, a.Platform.Traits().Title)
	}
	switch {
	case m.Person == scope.Owner:
		return ui.Row(v.Lang.Say("chat.you"), ui.Detail(v.Lang.Say("role.owner"), ui.Detail(apps...)))
	case slices.ContainsFunc(m.Accounts, v.App.People.Configured):
		return ui.Row(m.Name(), ui.Detail(ui.Detail(apps...), v.Lang.Say("admin.in_config")))
	}
	if len(m.Accounts) == 1 && m.Accounts[0].Platform == chat.Web {
		apps = append(apps, v.Lang.Say("admin.let_back_in", m.ID()))
	}
	return ui.Row(m.Name(), ui.Detail(apps...), ui.Form("/people/remove", ui.Confirm(v.Lang.Say("admin.remove_member", m.Name())),
		ui.Hidden("id", m.ID()), ui.Button(v.Lang.Say("admin.remove"), h.Aria("label", v.Lang.Say("people.remove", m.Name())))))
}

// peopleCommand serves a form with /people. Whatever follows the verb can be read only as an id.
func peopleCommand(verb string) func(visit) error {
	return func(v visit) error { return v.Command("/people " + verb + " " + v.Value("id")) }
}

func invite(v visit) error {
	var code string
	if err := v.App.DB.Write(func(tx *store.Tx) { code = people.NewCode(tx, people.Invite, v.Caller) }); err != nil {
		return err
	}
	link := webapp.InvitationLink(v.App.Config.HTTP, code)
	return v.Panel(
		ui.Text(v.Lang.Say("admin.invitation", int(people.Invite.Life().Hours()))),
		g.If(isLocal(link), ui.Problem(v.Lang.Say("admin.local_link"))),
		ui.QR(link, v.Lang.Say("app.qr")), ui.Secret(link, v.Lang.Say("app.copy")),
		g.If(len(v.App.Config.ChannelsOn()) > 0, ui.Hint(v.Lang.Say("admin.invitation_code", code))))
}

// isLocal reports whether a link works only on this machine.
func isLocal(link string) bool {
	parsed, _ := url.Parse(link) // the config has checked its parts
	return outbound.IsLoopback(parsed.Hostname())
}
