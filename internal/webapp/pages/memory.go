package pages

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/store/scope"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
	"brolly/memory"
	"brolly/tools/remember"
)

const (
	shownHits   = 20
	maxHitChars = 400
)

var memoryRoutes = []webapp.Route{
	{Pattern: "GET /memory", Serve: memoryPage, Menu: webapp.Entry{Title: "memories.title", Icon: ui.Spark}},
	{Pattern: "GET /memory/said", Serve: saidPart},
	{Pattern: "POST /memory/add", Serve: addFact},
	{Pattern: "POST /memory/change", Serve: changeFact},
	{Pattern: "POST /memory/forget", Serve: askToForget},
}

func memoryPage(v *webapp.Visit) error {
	facts, err := remember.Service{Core: &v.App.Core}.Facts(v.Caller, v.Prefs)
	if err != nil {
		return err
	}
	sought, empty := v.Value("q"), v.Lang.Say("memories.none")
	if sought != "" {
		facts = slices.DeleteFunc(facts, func(c memory.Change) bool { return !holds(c.Removed.Full(), sought) })
		empty = v.Lang.Say("memories.no_match")
	}
	shown, links := paged(v, facts)
	return v.Page(webapp.Page{Title: v.Lang.Say("memories.title"), Body: g.Group{
		h.Form(h.Class("card"), h.Role("search"), h.Action("/memory"), ui.Inline(
			ui.Field(v.Lang.Say("memories.search_in"), "q", h.Type("search"), h.Value(sought)), ui.Button(v.Lang.Say("memories.search")))),
		g.If(sought == "", keepAndForgetCard(v)),
		rows("facts", h.H2(g.Text(v.Lang.Say("memories.facts"))),
			g.If(len(facts) == 0, ui.Hint(empty)), g.Map(shown, func(c memory.Change) g.Node { return factRow(v, c) }), links),
		// A search may call the embedding model, so it runs once and not at each refresh.
		g.If(sought != "", later("said", address("/memory/said", "q", sought), v.Lang.Say("memories.searching"))),
	}})
}

func keepAndForgetCard(v *webapp.Visit) g.Node {
	return ui.Card("",
		ui.Fold(v.Lang.Say("memories.add"), ui.Form("/memory/add", paragraph(v.Lang.Say("memories.fact"), "text", ""),
			ui.Choices(action(v, "form.save", "keep"), action(v, "lists.share", "share")))),
		ui.Fold(v.Lang.Say("memories.forget"), ui.Hint(v.Lang.Say("memories.about_forget")), ui.Form("/memory/forget", ui.Inline(
			ui.Field(v.Lang.Say("memories.words"), "words", h.Required()), ui.Button(v.Lang.Say("memories.find"))))))
}

func holds(text, sought string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(sought))
}

// factID names a fact by what it says, since facts are the lines of a file and have no numbers that last.
func factID(c memory.Change) string {
	return fmt.Sprintf("fact-%.8x", sha256.Sum256(fmt.Append(nil, c.Scope, "\n", c.Removed.Author, "\n", c.Removed.Full())))
}

func factRow(v *webapp.Visit, c memory.Change) g.Node {
	fact := c.Removed
	text, detail, isOwn := fact.Text, fact.Date, true
	if c.Scope == scope.Household {
		text, detail, isOwn = fact.Unsigned(), ui.Detail(fact.Date, v.Lang.Say("lists.shared")), fact.Author == v.Caller.Person
	}
	controls := ui.Hint(v.Lang.Say("fact.not_yours"))
	if isOwn || v.Prefs.Seat.May(rights.DropOthersFacts) {
		controls = ui.Form("/memory/change", ui.Hidden("fact", factID(c)),
			g.If(isOwn, paragraph(v.Lang.Say("memories.correct"), "text", text)),
			ui.Choices(g.If(isOwn, action(v, "form.save", "correct")), action(v, "job.delete", "delete")))
	}
	return foldRow(factID(c), fact.Full(), detail, controls)
}

// saidPart searches the visitor's conversations. It also has the facts that fit the words without holding them.
func saidPart(v *webapp.Visit) error {
	sought, err := required(v, "q", "memories.search_in")
	if err != nil {
		return err
	}
	hits, err := v.App.Memory.Search(v.R.Context(), memory.Query{
		Scope: v.Caller.Scope, Household: v.Prefs.Seat.May(rights.ReadHousehold), Text: sought, Now: v.Prefs.Now(), Limit: shownHits,
	})
	if err != nil {
		return err
	}
	hits = slices.DeleteFunc(hits, func(hit memory.Hit) bool { return hit.Result || hit.IsFact() && holds(hit.Text, sought) })
	found := ui.Rows(g.Map(hits, func(hit memory.Hit) g.Node {
		detail := v.Lang.Say("memories.facts")
		if !hit.IsFact() {
			detail = ui.Detail(speakerOf(v, hit), v.Prefs.Moment(hit.Time))
		}
		return ui.Row(plaintext.Line(hit.Text, maxHitChars), detail)
	}))
	return v.Page(webapp.Page{Title: v.Lang.Say("memories.title"), Back: "/memory", Body: h.Div(h.ID("said"),
		ui.Card(v.Lang.Say("memories.said"), found, g.If(len(hits) == 0, ui.Hint(v.Lang.Say("memories.no_match")))))})
}

// speakerOf names who said what was found. A line of the daily log has nobody.
func speakerOf(v *webapp.Visit, hit memory.Hit) string {
	switch {
	case hit.IsLog():
		return ""
	case hit.Speaker == memory.Unnamed || hit.Speaker == v.Caller.User.Called():
		return v.Lang.Say("chat.you")
	}
	return hit.Speaker
}

func addFact(v *webapp.Visit) error {
	text, err := required(v, "text", "memories.fact")
	if err != nil {
		return err
	} else if v.Value("do") == "share" {
		return v.Command("/share " + text)
	}
	return v.Command("/remember " + text)
}

func changeFact(v *webapp.Visit) error {
	f := remember.Service{Core: &v.App.Core}
	facts, err := f.Facts(v.Caller, v.Prefs)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(facts, func(c memory.Change) bool { return factID(c) == v.Value("fact") })
	var receipt queue.Receipt
	switch text, blank := required(v, "text", "memories.correct"); {
	case i < 0:
		return webapp.NotFound()
	case v.Value("do") == "delete":
		receipt, err = f.Change(v.Caller, v.Prefs, facts[i])
	case blank != nil:
		return blank
	default:
		receipt, err = f.Correct(v.Caller, v.Prefs, facts[i], text)
	}
	if err != nil {
		return err
	}
	return v.Do(func(r *bot.Request) error { return r.Say(r.Receipt(receipt)) })
}

// askToForget only shows what would go. Nothing is erased until the person presses the question's button.
func askToForget(v *webapp.Visit) error {
	text, err := required(v, "words", "memories.words")
	if err != nil {
		return err
	}
	return v.Command("/forget " + text)
}
