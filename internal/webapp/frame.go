package webapp

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	g "maragu.dev/gomponents"

	"brolly/internal/chat"
	"brolly/internal/store"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

//go:embed static
var static embed.FS

const anyOtherPage = "GET /"

var frameRoutes = []Route{
	{Pattern: "GET /{$}", Access: Person, Serve: home},
	{Pattern: "GET /more", Access: Person, Serve: more},
	{Pattern: "GET /events", Access: Person, Serve: events},
	{Pattern: "POST /press", Access: Person, Serve: press},
	{Pattern: "GET /static/{name}", Access: Public, Serve: asset},
	{Pattern: anyOtherPage, Access: Public, Serve: func(*Visit) error { return NotFound() }},
}

// Page is what a route puts in the frame.
type Page struct {
	Title string
	// Back is the page above this one, if it is not in the menu. Tools are shown beside the title.
	Back  string
	Tools g.Node
	Body  g.Node
}

// Page answers with a whole page.
func (v *Visit) Page(p Page) error { return v.page(http.StatusOK, p) }

// Reading serves a page that is made within one transaction, and so asks no other server.
func Reading(build func(*Visit, *store.Tx) (Page, error)) func(*Visit) error {
	return func(v *Visit) error {
		var page Page
		err := v.App.DB.View(func(tx *store.Tx) (err error) {
			page, err = build(v, tx)
			return err
		})
		if err != nil {
			return err
		}
		return v.Page(page)
	}
}

func (v *Visit) page(status int, p Page) error {
	signedIn := v.Caller.Person != ""
	return v.Fragment(status, h.Doctype(h.HTML(h.Lang(string(v.Lang)),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content")),
			h.TitleEl(g.Text(p.Title)),
			h.Link(h.Rel("icon"), h.Href("/static/icon.svg")),
			installTags,
			h.Link(h.Rel("stylesheet"), h.Href("/static/all.css?"+version())),
			h.Script(h.Src("/static/all.js?"+version()), h.Defer()),
		),
		h.Body(g.If(signedIn, h.Data("person", string(v.Caller.Person))), h.Data("unreachable", v.Lang.Say("app.unreachable")),
			h.Main(
				h.Header(
					g.If(p.Back != "", ui.IconLink(ui.Back, v.Lang.Say("app.back"), p.Back)),
					h.H1(g.Text(p.Title)), p.Tools,
				),
				h.P(h.ID("offline"), h.Role("status"), h.Attr("hidden"), g.Text(v.Lang.Say("app.offline"))),
				g.If(signedIn, h.NoScript(ui.Problem(v.Lang.Say("app.needs_script")))),
				h.Div(h.ID("content"), p.Body),
				h.Div(h.ID("notices"), h.Role("status")),
			),
			g.Iff(signedIn, v.menu),
		),
	)))
}

// entries returns the routes that are in the visitor's menu.
func (v *Visit) entries() []Route {
	return slices.DeleteFunc(slices.Clone(v.App.Routes), func(r Route) bool {
		return r.Menu.Title == "" || r.Access == Owner && v.Caller.Role != chat.Owner
	})
}

func (r Route) path() string { return strings.TrimPrefix(r.Pattern, "GET ") }

// menu is a bar of tabs on a phone, and a column with every entry on a wide screen.
func (v *Visit) menu() g.Node {
	var links g.Group
	inTab := false
	for _, r := range v.entries() {
		here := strings.HasPrefix(v.R.URL.Path+"/", r.path()+"/")
		inTab = inTab || here && r.Menu.Tab
		class := "wide"
		if r.Menu.Tab {
			class = "tab"
		} else if r.Access == Owner {
			class = "wide owner"
		}
		links = append(links, menuLink(class, r.path(), r.Menu.Icon, r.Menu.Title.In(v.Lang), here))
	}
	return h.Nav(h.Aria("label", v.Lang.Say("app.menu")), h.Div(h.Class("brand"), ui.Umbrella, g.Text("brolly")),
		links, menuLink("narrow", "/more", ui.More, v.Lang.Say("app.more"), !inTab))
}

func menuLink(class, path string, icon ui.Icon, title string, here bool) g.Node {
	return h.A(h.Class(class), h.Href(path), g.If(here, h.Aria("current", "page")), icon, h.Span(g.Text(title)))
}

func home(v *Visit) error {
	if v.isNewOwner() {
		return v.Go("/setup")
	}
	return v.Go("/chat")
}

// isNewOwner reports whether the visitor is an owner who has something left to set up, and has not begun to chat here
// or on any platform.
func (v *Visit) isNewOwner() bool {
	cfg := v.App.Config
	lacking := len(cfg.Models) == 0 || cfg.City+cfg.Timezone == ""
	return v.Caller.Role == chat.Owner && lacking && len(cfg.ChannelsOn()) == 0 && v.Prefs.Home.Platform != chat.Web
}

func more(v *Visit) error {
	rows := map[Access][]g.Node{}
	for _, r := range v.entries() {
		if !r.Menu.Tab {
			rows[r.Access] = append(rows[r.Access], ui.LinkRow(r.path(), r.Menu.Icon, r.Menu.Title.In(v.Lang), ""))
		}
	}
	return v.Page(Page{Title: v.Lang.Say("app.more"), Body: g.Group{
		ui.Card("", ui.Rows(rows[Person]...)),
		g.If(len(rows[Owner]) > 0, ui.Card(v.Lang.Say("app.household"), ui.Rows(rows[Owner]...))),
	}})
}

// press presses a button of a notice.
func press(v *Visit) error {
	return v.Reply(v.App.Bot.Press(v.R.Context(), v.App.Table, v.Caller, v.Value("data")))
}

// joined returns the static files that match a pattern, one after another.
func joined(pattern string) (all []byte) {
	names, _ := fs.Glob(static, "static/"+pattern) // a bad pattern matches nothing
	for _, name := range names {
		data, _ := static.ReadFile(name) // a folder adds nothing
		all = append(all, data...)
	}
	return all
}

// version changes whenever a static file does, so that browsers can keep them.
var version = sync.OnceValue(func() string {
	sum := sha256.Sum256(joined("*"))
	return hex.EncodeToString(sum[:6])
})

// asset serves a static file. all.css and all.js are every style sheet and every script.
func asset(v *Visit) error {
	name := v.R.PathValue("name")
	data := joined(cmp.Or(map[string]string{"all.css": "*.css", "all.js": "*.js"}[name], name))
	if len(data) == 0 {
		return NotFound()
	}
	v.W.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	v.W.Header().Set("Cache-Control", "max-age=604800")
	_, err := v.W.Write(data)
	return err
}
