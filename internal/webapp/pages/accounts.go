package pages

import (
	"cmp"
	"hash/crc32"
	"net/http"
	"strconv"
	"time"

	g "maragu.dev/gomponents"

	"brolly/internal/accounts"
	"brolly/internal/chat/markup"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
	"brolly/tools/connect"
)

// AccountRoutes returns the Accounts page, and the page to which a browser comes back from signing in.
func AccountRoutes(broker *connect.Broker) []webapp.Route {
	p := accountsPage{broker}
	return []webapp.Route{
		{Pattern: "GET /accounts", Access: webapp.Person, Serve: webapp.Reading(p.page), Menu: webapp.Entry{Title: "connect.page_title", Icon: ui.Plug}},
		{Pattern: "POST /accounts/connect", Access: webapp.Person, Serve: p.connect},
		{Pattern: "POST /accounts/answer", Access: webapp.Person, Serve: p.answer},
		{Pattern: "POST /accounts/cancel", Access: webapp.Person, Serve: p.cancel},
		{Pattern: "POST /accounts/change", Access: webapp.Person, Serve: p.change},
		// OAuth makes this GET change something. Its state stands in for a session, which a phone's browser may lack.
		{Pattern: "GET " + connect.ReturnPath, Access: webapp.Public, Serve: p.comeBack},
	}
}

type accountsPage struct{ *connect.Broker }

func (p accountsPage) page(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	own := accounts.Of(tx, v.Caller.Scope)
	connected := ui.Rows(g.Map(own, func(a accounts.Account) g.Node { return p.row(v, a) }))
	if len(own) == 0 {
		connected = ui.Hint(v.Lang.Say("connect.none"))
	}
	offers := g.Map(p.Accounts.Offers, func(offer accounts.Offer) g.Node {
		return ui.Row(kindTitle(v.Lang, offer.Kind), offer.About.In(v.Lang), connectButton(v.Lang.Say("connect.page_connect"), string(offer.Kind)))
	})
	return webapp.Page{Title: v.Lang.Say("connect.page_title"), Body: g.Group{
		ui.Live("signing-in", p.steps(v)),
		ui.Card(v.Lang.Say("connect.page_yours"), ui.Live("connected", connected)),
		ui.Card(v.Lang.Say("connect.page_add"), ui.Rows(offers)),
	}}, nil
}

func kindTitle(lang say.Lang, kind accounts.Kind) string {
	titles := map[accounts.Kind]string{
		accounts.Google: "Google", accounts.Microsoft: "Microsoft", accounts.CalDAV: "CalDAV", accounts.MCP: "MCP",
		accounts.Feed: lang.Say("connect.page_feed"), accounts.IMAP: lang.Say("connect.page_mail"),
		accounts.WhatsApp: "WhatsApp", accounts.WeChat: "WeChat",
	}
	return cmp.Or(titles[kind], kind.String())
}

func connectButton(label, line string) g.Node {
	return ui.Form("/accounts/connect", ui.Hidden("kind", line), ui.Button(label))
}

func (p accountsPage) row(v *webapp.Visit, a accounts.Account) g.Node {
	button := func(label, change string, more ...g.Node) g.Node {
		return ui.Form("/accounts/change", g.Group(more), ui.Hidden("name", a.Name), ui.Hidden("change", change), ui.Button(label))
	}
	lacksMail := a.Kind == accounts.Microsoft && !a.Grant.Allows(accounts.MicrosoftMailbox)
	return ui.Row(a.Name, connect.Detail(v.Lang, a),
		g.If(a.Dead, connectButton(v.Lang.Say("connect.again"), a.Name)),
		g.If(lacksMail && !a.Dead, connectButton(v.Lang.Say("connect.page_allow_mail"), a.Name+" mail")),
		g.If(p.CanShare(a) && !a.Shared, button(v.Lang.Say("connect.page_share"), "share")),
		g.If(a.Shared, button(v.Lang.Say("connect.page_unshare"), "unshare")),
		button(v.Lang.Say("connect.page_disconnect"), "disconnect", ui.Confirm(v.Lang.Say("connect.page_confirm", a.Name))))
}

// steps shows how the person's latest sign-in stands.
func (p accountsPage) steps(v *webapp.Visit) g.Node {
	prompts := p.Prompts(v.Caller.Scope)
	if len(prompts) == 0 {
		return nil
	}
	var content g.Group
	for _, step := range prompts {
		text := ui.Doc(markup.Compose(queue.Text(step.Text).Segments...))
		if step.Failed {
			text = ui.Problem(step.Text)
		}
		content = append(content, h.Div(h.Class("words"), text), g.If(step.QR != "", ui.QR(step.QR, v.Lang.Say("app.qr"))),
			g.If(step.Link != "", h.P(h.A(h.Href(step.Link), h.Target("_blank"), h.Rel("noreferrer"), g.Text(v.Lang.Say("connect.page_open"))))))
	}
	last, end := prompts[len(prompts)-1], v.Lang.Say("cancel")
	if last.Done {
		end = v.Lang.Say("app.close")
	}
	label := v.Lang.Say("connect.page_answer")
	if last.Link != "" {
		label = v.Lang.Say("connect.page_address")
	}
	field := ui.Field(label, "answer", h.Required(), g.If(last.Secret, h.Type("password")))
	content = append(content, g.If(last.Asks, ui.Form("/accounts/answer", ui.Inline(field, ui.Primary(v.Lang.Say("connect.page_next"))))),
		ui.Form("/accounts/cancel", ui.Button(end)))
	// Each step has an id of its own, so that it replaces the last one even while that one's field has the focus.
	id := "step-" + strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(last.Text+last.Link))), 10)
	return h.Div(h.ID(id), ui.Card(v.Lang.Say("connect.page_signing_in"), content))
}

func (p accountsPage) connect(v *webapp.Visit) error {
	if err := p.Start(v.R.Context(), v.Caller, v.Value("kind")); err != nil {
		return err
	}
	return v.Go("/accounts")
}

func (p accountsPage) answer(v *webapp.Visit) error {
	if err := p.Answer(v.R.Context(), v.Caller, v.Value("answer")); err != nil {
		return err
	}
	return v.Go("/accounts")
}

func (p accountsPage) cancel(v *webapp.Visit) error {
	if err := p.Cancel(v.Caller.Scope); err != nil {
		return err
	}
	return v.Go("/accounts")
}

func (accountsPage) change(v *webapp.Visit) error {
	name := accounts.CleanName(v.Value("name"))
	switch change := v.Value("change"); change {
	case "share", "unshare":
		return v.Command("/connect " + change + " " + name)
	case "disconnect":
		return v.Command("/disconnect " + name)
	}
	return webapp.NotFound()
}

func (p accountsPage) comeBack(v *webapp.Visit) error {
	v.Allow(time.Minute)
	outcome, err := p.Return(v.R.Context(), v.R.URL.Query(), v.SignedInAs())
	if err != nil {
		return webapp.Refusal{Status: http.StatusBadRequest, Err: err}
	}
	return v.Page(webapp.Page{Title: v.Lang.Say("connect.page_title"), Body: ui.Card("",
		h.P(h.Class("words"), g.Text(outcome)), h.P(h.A(h.Href("/accounts"), g.Text(v.Lang.Say("connect.page_title")))))})
}
