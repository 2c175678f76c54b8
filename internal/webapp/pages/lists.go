package pages

import (
	"cmp"
	"fmt"
	"slices"

	g "maragu.dev/gomponents"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/store"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
	"brolly/tools/lists"
	"brolly/tools/shelf"
)

var listRoutes = []webapp.Route{
	{Pattern: "GET /lists", Serve: webapp.Reading(listsPage), Menu: tab("lists.title", ui.List)},
	{Pattern: "GET /lists/items", Serve: webapp.Reading(listPage)},
	{Pattern: "POST /lists/change", Serve: changeList},
	{Pattern: "POST /lists/tick", Serve: tickItem},
}

func listsPage(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	links := g.Map(listsOf(tx, v.Caller), func(l lists.List) g.Node {
		detail := v.Lang.Say("lists.count", l.Count(tx))
		meant, _ := lists.Open(tx, v.Caller, l.Name) // every stored name can be opened
		return shelfRow(v, "/lists/items", shelf.Place(l), meant.Scope == l.Scope, ui.List, l.Called(v.Lang), detail)
	})
	return webapp.Page{Title: v.Lang.Say("lists.title"), Body: g.Group{
		ui.Card("", ui.Live("lists", ui.Rows(links)), nameForm(v, "/lists/items", v.Lang.Say("lists.new"))),
		ui.Card("", ui.Rows(ui.LinkRow("/records", ui.Book, v.Lang.Say("books.title"), v.Lang.Say("books.about")))),
	}}, nil
}

// listsOf returns a person's lists. The shopping and the things to do come first, even while they are empty.
func listsOf(tx *store.Tx, by chat.Caller) (all []lists.List) {
	for _, name := range []string{"shopping", "todo"} {
		l, _ := lists.Open(tx, by, name) // these names are always good
		all = append(all, l)
	}
	for _, l := range lists.All(tx, by) {
		if opened, err := lists.Open(tx, by, shelf.Place(l).Address()); err == nil && !slices.Contains(all, opened) {
			all = append(all, opened)
		}
	}
	return all
}

// shelfRow leads to a list or a book. It goes by the bare name if that is unambiguous, so that the page stays open
// when the place is shared or stops being so.
func shelfRow(v *webapp.Visit, path string, p shelf.Place, unambiguous bool, icon ui.Icon, title, detail string) g.Node {
	name := p.Address()
	if unambiguous {
		name = p.Name
	}
	if p.IsShared() {
		icon, detail = ui.People, ui.Detail(detail, v.Lang.Say("lists.shared"))
	}
	return ui.LinkRow(address(path, "name", name), icon, title, detail)
}

// nameForm opens a list or a book by its name. Neither is stored until something is added to it.
func nameForm(v *webapp.Visit, path, summary string) g.Node {
	return ui.Fold(summary, h.Form(h.Action(path), ui.Inline(
		ui.Field(v.Lang.Say("form.name"), "name", h.Required(), h.MaxLength("30")), ui.Button(v.Lang.Say("form.start")))))
}

func listPage(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	view, err := lists.Read(tx, v.Caller, v.Value("name"))
	if err != nil {
		return webapp.Page{}, err
	}
	name, shared := ui.Hidden("name", v.Value("name")), shelf.Place(view.List).IsShared()
	return webapp.Page{Title: view.List.Called(v.Lang), Back: "/lists", Tools: sharedMark(v, shared), Body: g.Group{
		ui.Form("/lists/change", h.Class("card"), name, ui.Hidden("do", "add"), ui.Inline(
			ui.Field(v.Lang.Say("lists.add"), "items", h.Required(), h.Placeholder(v.Lang.Say("lists.example")), h.Attr("enterkeyhint", "done")),
			ui.Primary(v.Lang.Say("form.add")))),
		rows("items",
			g.If(len(view.Items) == 0, ui.Empty(ui.Check, v.Lang.Say("lists.empty"))),
			g.Map(view.Items, func(item lists.Item) g.Node { return itemRow(v, name, item) })),
		ui.Live("options", ui.Fold(v.Lang.Say("form.options"),
			sharingForm(v, "/lists/change", name, shared),
			g.If(len(view.Items) > 0, ui.Form("/lists/change", name, ui.Choices(action(v, "lists.clear", "clear")))))),
	}}, nil
}

func sharedMark(v *webapp.Visit, shared bool) g.Node {
	return ui.Live("shared", g.If(shared, ui.Hint(v.Lang.Say("lists.shared"))))
}

func sharingForm(v *webapp.Visit, path string, name g.Node, shared bool) g.Node {
	if shared {
		return ui.Form(path, ui.Confirm(v.Lang.Say("lists.unshare_ask")), name, action(v, "lists.unshare", "unshare"))
	}
	return ui.Form(path, name, action(v, "lists.share", "share"))
}

func itemRow(v *webapp.Visit, name g.Node, item lists.Item) g.Node {
	return ui.Form("/lists/tick", h.ID(fmt.Sprint("item-", item.ID)), h.Class("row tick"), name, hiddenID(item.ID),
		ui.IconButton(ui.Check, v.Lang.Say("lists.tick", item.Text)),
		h.Div(h.Class("grow"), ui.Doc(markup.Plain(item.Text))),
		g.If(item.Author != v.Caller.Person && item.By != "", ui.Hint(chat.ShortName(item.By))))
}

func changeList(v *webapp.Visit) error {
	verb := v.Value("do")
	name, noName := required(v, "name", "form.name")
	items, noItems := required(v, "items", "lists.add")
	switch {
	case !slices.Contains([]string{"add", "clear", "share", "unshare"}, verb):
		return webapp.NotFound()
	case noName != nil || verb == "add" && noItems != nil:
		return cmp.Or(noName, noItems)
	}
	return v.Do(func(r *bot.Request) error { return lists.Do(r, verb, name, items) })
}

func tickItem(v *webapp.Visit) error {
	return v.Do(func(r *bot.Request) error { return lists.Tick(r, v.Value("name"), v.Number("id")) })
}
