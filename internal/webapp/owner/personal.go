package owner

import (
	"cmp"

	g "maragu.dev/gomponents"

	"brolly/bot"
	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/webapp"
	"brolly/internal/webapp/ui"
)

func channelPath(platform chat.Platform) string {
	return "/connections/channels?platform=" + string(platform)
}

// personalPage shows who has an account on a platform where each person has their own, and how to get one.
func personalPage(v visit, platform chat.Platform) error {
	title := platform.Traits().Title
	return v.read(title, "/connections/channels", func(tx *store.Tx) g.Group {
		var rows g.Group
		for _, account := range v.App.Bot.Health() {
			if account.Platform == platform {
				rows = append(rows, v.personalRow(tx, account))
			}
		}
		return g.Group{
			ui.Card("", ui.Hint(v.Lang.Say("admin.personal", title)), ui.Live("personal", ui.Rows(rows)),
				ui.Form("/accounts/connect", ui.Hidden("kind", string(platform)), ui.Primary(v.Lang.Say("admin.connect_mine")))),
			ui.Card("", instructions(v.Lang.Say("admin.personal_members", platform)), onward("/people", v.Lang.Say("people.title"))),
		}
	})
}

func (v visit) personalRow(tx *store.Tx, account bot.Health) g.Node {
	member, _ := v.App.People.Member(tx, account.Person)
	state := v.Lang.Say("status.connected")
	if account.Problem != nil {
		state = v.Why(account.Problem)
	} else if account.Working.IsZero() {
		state = v.Lang.Say("status.starting")
	}
	name := cmp.Or(member.Name(), account.Name)
	if len(accounts.Of(tx, account.Person, accounts.Kind(account.Platform))) == 0 {
		return ui.Row(name, ui.Detail(state, "config.yaml"))
	}
	return ui.Row(name, state, ui.Form("/connections/disconnect", ui.Confirm(v.Lang.Say("admin.remove_connection", name)),
		ui.Hidden("platform", string(account.Platform)), ui.Hidden("person", string(account.Person)), ui.Button(v.Lang.Say("admin.remove"))))
}

// connectedRows leads to each platform that has accounts although config.yaml lists none.
func (v visit) connectedRows(tx *store.Tx) (rows g.Group) {
	for _, c := range v.App.Config.Channels() {
		if !c.On() && v.App.People.HasPersonal(tx, c.Platform) {
			rows = append(rows, ui.LinkRow(channelPath(c.Platform), "", c.Platform.Traits().Title, ""))
		}
	}
	return rows
}

// disconnectPersonal removes somebody's chat account. It cannot reach their calendars or their mail.
func disconnectPersonal(v visit) error {
	platform := chat.Platform(v.Value("platform"))
	own, err := store.Read(v.App.DB, func(tx *store.Tx) []accounts.Account {
		for _, m := range v.App.People.Members(tx) {
			if m.Person == scope.ID(v.Value("person")) && platform.Traits().Personal {
				return accounts.Of(tx, m.Person, accounts.Kind(platform))
			}
		}
		return nil
	})
	if err != nil || len(own) == 0 {
		return cmp.Or(err, webapp.NotFound())
	}
	if err := v.App.Accounts.Disconnect(v.R.Context(), own[0]); err != nil {
		return err
	}
	return v.Go(channelPath(platform))
}
