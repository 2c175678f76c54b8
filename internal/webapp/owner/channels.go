package owner

import (
	"slices"

	g "maragu.dev/gomponents"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/setup"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
	"brolly/schedules/when"
)

func channelPage(v visit) error {
	c := v.App.Config.Channel(chat.Platform(v.Value("platform")))
	if c.Driver == nil {
		var rows g.Group
		for _, c := range v.App.Config.Channels() {
			rows = append(rows, ui.LinkRow(channelPath(c.Platform), "", c.Platform.Traits().Title, v.handleOn(c.Platform)))
		}
		return v.page(v.Lang.Say("admin.add_channel"), "/connections", ui.Card("", ui.Rows(rows)))
	}
	if c.Platform.Traits().Personal {
		return personalPage(v, c.Platform)
	}
	how, _ := c.Driver.Setup()
	fields := g.Map(setup.Questions(c), func(q chat.Question) g.Node {
		if q.Variable != "" {
			return secretField(q.Prompt.In(v.Lang), q.Key, h.Required())
		}
		return exactField(q.Prompt.In(v.Lang), q.Key, h.Required())
	})
	return v.page(c.Platform.Traits().Title, "/connections/channels", ui.Card("", instructions(how.In(v.Lang)),
		ui.Form("/connections/channels", ui.Hidden("platform", string(c.Platform)), fields,
			g.If(!c.On(), ui.Fold(v.Lang.Say("admin.more"), v.proxyField())), v.submit())))
}

func addChannel(v visit, s *setup.Session) error {
	c := v.App.Config.Channel(chat.Platform(v.Value("platform")))
	if c.Driver == nil {
		return webapp.NotFound()
	}
	return s.AddChannel(v.R.Context(), c, v.Value("proxy"), v.Value)
}

// botOn returns what a platform has said about the bot's account. It is zero until the channel has connected.
func (v visit) botOn(platform chat.Platform) chat.Account {
	for _, channel := range v.App.Bot.Health() {
		if channel.Platform == platform {
			return channel.Self
		}
	}
	return chat.Account{}
}

func (v visit) handleOn(platform chat.Platform) string {
	if handle := v.botOn(platform).Handle; handle != "" {
		return "@" + handle
	}
	return ""
}

// unlinked offers to link each platform on which the owner has no account yet.
func (v visit) unlinked(tx *store.Tx) (cards g.Group) {
	me, _ := v.App.People.Member(tx, scope.Owner) // the owner is always one
	for _, c := range v.App.Config.ChannelsOn() {
		if !c.Platform.Traits().Personal && !slices.ContainsFunc(me.Accounts, func(a people.Account) bool { return a.Platform == c.Platform }) {
			cards = append(cards, ui.Card(v.Lang.Say("admin.unlinked", c.Platform.Traits().Title), ui.Hint(v.Lang.Say("admin.about_link")),
				ui.Form("/connections/link", ui.Hidden("platform", string(c.Platform)), ui.Primary(v.Lang.Say("admin.link")))))
		}
	}
	return cards
}

// linkAccount shows a code that makes whoever sends it to the bot the owner there.
func linkAccount(v visit) error {
	var code string
	if err := v.App.DB.Write(func(tx *store.Tx) { code = people.NewCode(tx, people.Link, v.Pass.MadeBy(v.Caller)) }); err != nil {
		return err
	}
	platform := chat.Platform(v.Value("platform"))
	self := v.botOn(platform)
	return v.Panel(
		g.If(self.InviteLink != "", instructions(v.Lang.Say("init.invite", platform.Traits().Title, self.InviteLink))),
		ui.Text(v.Lang.Say("admin.send_code", when.Span(people.Link.Life(), v.Lang))), ui.Secret("/link "+code, v.Lang.Say("app.copy")),
		g.If(self.StartLink != "", g.Group{
			instructions(v.Lang.Say("admin.or_open", self.StartLink+code)), ui.QR(self.StartLink+code, v.Lang.Say("app.qr")),
		}))
}
