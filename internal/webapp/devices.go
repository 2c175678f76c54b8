package webapp

import (
	"cmp"
	"time"

	g "maragu.dev/gomponents"

	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/store"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

var deviceRoutes = []Route{
	{Pattern: "GET /devices", Access: Person, Serve: Reading(devicesPage), Menu: Entry{Title: "devices.title", Icon: ui.Key}},
	{Pattern: "POST /devices/link", Access: Person, Serve: linkDevice},
	{Pattern: "POST /devices/token", Access: Person, Serve: addToken},
	{Pattern: "POST /devices/end", Access: Person, Serve: endPass},
}

func devicesPage(v *Visit, tx *store.Tx) (Page, error) {
	sessions, tokens := people.Passes(tx, v.Caller.Person, people.Session), people.Passes(tx, v.Caller.Person, people.Token)
	return Page{Title: v.Lang.Say("devices.title"), Body: g.Group{
		v.App.Notifications(tx, v),
		ui.Card(v.Lang.Say("devices.browsers"),
			ui.Live("sessions", v.passRows(sessions, v.Lang.Say("devices.sign_out"))),
			ui.Form("/devices/link", ui.Button(v.Lang.Say("devices.add")))),
		ui.Card(v.Lang.Say("devices.tokens"),
			ui.Hint(v.Lang.Say("devices.about_tokens")),
			ui.Live("tokens", v.passRows(tokens, v.Lang.Say("devices.revoke"))),
			ui.Form("/devices/token", ui.Inline(
				ui.Field(v.Lang.Say("devices.token_name"), "name", h.Required(), h.MaxLength("40")), ui.Button(v.Lang.Say("devices.add_token"))))),
	}}, nil
}

func (v *Visit) passRows(passes []people.Pass, endLabel string) g.Node {
	return ui.Rows(g.Map(passes, func(p people.Pass) g.Node {
		detail := v.Lang.Say("devices.used", v.Prefs.Moment(p.Used))
		if p.ID == v.Pass.ID {
			detail = v.Lang.Say("devices.this_one")
		}
		warning := g.If(p.ID == v.Pass.ID, ui.Confirm(v.Lang.Say("devices.confirm_sign_out")))
		return ui.Row(cmp.Or(p.Name, v.Lang.Say("devices.unnamed")), detail,
			ui.Form("/devices/end", warning, ui.Hidden("id", p.ID), ui.Button(endLabel)))
	}))
}

func linkDevice(v *Visit) error {
	var link string
	err := v.App.DB.Update(func(tx *store.Tx) (err error) {
		link, err = SignInLink(tx, v.App.Config.HTTP, v.App.People, v.Pass.MadeBy(v.Caller))
		return err
	})
	if err != nil {
		return err
	}
	about := v.Lang.Say("app.link", int(people.SignInLife/time.Minute))
	return v.Panel(ui.Text(about), ui.QR(link, v.Lang.Say("app.qr")), ui.Secret(link, v.Lang.Say("app.copy")))
}

// TokenName returns the name that a person has typed for a token, or says what is wrong with it.
func TokenName(typed string) (string, error) {
	if name := plaintext.Line(typed, 40); name != "" {
		return name, nil
	}
	return "", say.Error("token.needs_name")
}

func addToken(v *Visit) error {
	token, err := TokenName(v.Value("name"))
	if err != nil {
		return err
	}
	var secret string
	err = v.App.DB.Update(func(tx *store.Tx) (err error) {
		secret, err = v.App.People.NewPass(tx, people.Token, token, v.Pass.MadeBy(v.Caller))
		return err
	})
	if err != nil {
		return err
	}
	return v.Panel(ui.Text(v.Lang.Say("token.made")), ui.Secret(secret, v.Lang.Say("app.copy")))
}

func endPass(v *Visit) error {
	id := v.Value("id")
	err := v.App.DB.Update(func(tx *store.Tx) error {
		if !people.EndPass(tx, v.Caller.Person, id) {
			return NotFound()
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case id != v.Pass.ID:
		return v.Notice(v.Lang.Say("devices.ended"))
	}
	v.setCookie("", -time.Second)
	return v.Go("/")
}
