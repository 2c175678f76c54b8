package pages

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	g "maragu.dev/gomponents"

	"brolly/bot"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
	"brolly/schedules/when"
	"brolly/tools/records"
	"brolly/tools/shelf"
)

var recordRoutes = []webapp.Route{
	{Pattern: "GET /records", Serve: webapp.Reading(booksPage), Menu: webapp.Entry{Title: "books.title", Icon: ui.Book}},
	{Pattern: "GET /records/book", Serve: webapp.Reading(bookPage)},
	{Pattern: "GET /records/export", Serve: exportBook},
	{Pattern: "POST /records/change", Serve: changeBook},
}

func booksPage(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	links := g.Map(records.All(tx, v.Caller), func(b records.Book) g.Node {
		var detail string
		if e, found := b.Latest(tx); found {
			detail = plaintext.Join(" ", e.Amount, e.Unit) + " · " + v.Prefs.Moment(e.At)
		}
		meant, _ := records.Open(tx, v.Caller, b.Name) // every stored name can be opened
		return shelfRow(v, "/records/book", shelf.Place(b), meant.Scope == b.Scope, ui.Book, b.Name, detail)
	})
	return webapp.Page{Title: v.Lang.Say("books.title"), Body: ui.Card("",
		ui.Live("books", g.If(len(links) == 0, ui.Empty(ui.Book, v.Lang.Say("books.none"))), ui.Rows(links)),
		nameForm(v, "/records/book", v.Lang.Say("books.new")))}, nil
}

// period is a month, or a year.
type period struct {
	// first is its first date, at midnight in UTC.
	first  time.Time
	months int
	// layout is how it is written, and by is what each bar of its chart stands for.
	layout, by string
}

func monthOf(t time.Time) period {
	return period{time.Date(t.Year(), t.Month(), 1, 0, 0, 0, 0, time.UTC), 1, "2006-01", "day"}
}

func yearOf(t time.Time) period {
	return period{time.Date(t.Year(), time.January, 1, 0, 0, 0, 0, time.UTC), 12, "2006", "month"}
}

// periodOf returns the period that a visit asks for, or else this month.
func periodOf(v *webapp.Visit) period {
	if month, err := time.Parse("2006-01", v.Value("period")); err == nil {
		return monthOf(month)
	} else if year, err := time.Parse("2006", v.Value("period")); err == nil {
		return yearOf(year)
	}
	return monthOf(v.Prefs.Now())
}

func (p period) plus(n int) period {
	p.first = p.first.AddDate(0, n*p.months, 0)
	return p
}

func (p period) String() string { return p.first.Format(p.layout) }

func bookPage(v *webapp.Visit, tx *store.Tx) (webapp.Page, error) {
	b, err := records.Open(tx, v.Caller, v.Value("name"))
	if err != nil {
		return webapp.Page{}, err
	}
	shown, zone := periodOf(v), v.Prefs.Location
	overview := b.Overview(tx, v.Prefs, when.Instant(shown.first, zone), when.Instant(shown.plus(1).first, zone), shown.by)
	name, shared := ui.Hidden("name", v.Value("name")), shelf.Place(b).IsShared()
	entries, links := paged(v, overview.Entries)
	export := func(format, label string) g.Node {
		return h.A(h.Class("plain"), h.Href(address("/records/export", "name", v.Value("name"))+"&as="+format), h.Attr("download"), g.Text(label))
	}
	return webapp.Page{Title: b.Name, Back: "/records", Tools: sharedMark(v, shared), Body: g.Group{
		ui.Card("", ui.Fold(v.Lang.Say("books.add"), entryForm(v, name, records.Entry{}, action(v, "form.add", "add")))),
		ui.Live("overview", overviewCard(v, shown, overview)),
		rows("entries", g.Map(entries, func(e records.Entry) g.Node { return entryRow(v, name, e) }), links),
		ui.Live("options", ui.Fold(v.Lang.Say("books.options"),
			export("xlsx", v.Lang.Say("books.as_workbook")), export("csv", v.Lang.Say("books.as_csv")), sharingForm(v, "/records/change", name, shared))),
	}}, nil
}

func overviewCard(v *webapp.Visit, shown period, o records.Overview) g.Node {
	linkTo := func(p period) string {
		return address("/records/book", "name", v.Value("name")) + "&period=" + p.String()
	}
	title := v.Lang.Say("books.month", when.MonthName(shown.first.Month()), shown.first.Year())
	other, otherLabel := yearOf(shown.first), v.Lang.Say("books.by_year")
	if shown.by == "month" {
		title, other, otherLabel = shown.String(), monthOf(v.Prefs.Now()), v.Lang.Say("books.this_month")
	}
	var previous, next string
	if o.Earlier {
		previous = linkTo(shown.plus(-1))
	}
	if o.Later || !shown.plus(1).first.After(monthOf(v.Prefs.Now()).first) {
		next = linkTo(shown.plus(1))
	}
	content := ui.Empty(ui.Book, v.Lang.Say("books.empty"))
	if len(o.Entries) > 0 {
		content = charts(v, title, o)
	}
	return ui.Card("", stepper(v, "period", title, previous, next), content, h.A(h.Class("plain"), h.Href(linkTo(other)), g.Text(otherLabel)))
}

func charts(v *webapp.Visit, title string, o records.Overview) g.Node {
	amount := func(p records.Point) string {
		return plaintext.Join(" ", strings.TrimSuffix(fmt.Sprintf("%.2f", p.Value), ".00"), o.Unit)
	}
	var bars []ui.Bar
	for _, p := range o.OverTime {
		bars = append(bars, ui.Bar{Label: p.Label, Text: amount(p), Value: p.Value})
	}
	return g.Group{
		h.P(h.Class("total"), g.Text(o.Figure)), ui.Hint(o.Remark),
		ui.Bars(title, v.Lang.Say("form.figures"), bars),
		g.Map(o.Categories, func(p records.Point) g.Node {
			return ui.Share(cmp.Or(p.Label, v.Lang.Say("records.other")), amount(p), math.Abs(p.Value/cmp.Or(o.Categories[0].Value, 1)))
		}),
	}
}

func entryRow(v *webapp.Visit, name g.Node, e records.Entry) g.Node {
	return foldRow(fmt.Sprint("entry-", e.ID), e.String(), v.Prefs.Moment(e.At),
		entryForm(v, name, e, hiddenID(e.ID), action(v, "form.save", "edit"), action(v, "job.delete", "delete")))
}

func entryForm(v *webapp.Visit, name g.Node, e records.Entry, buttons ...g.Node) g.Node {
	return ui.Form("/records/change", h.Class("entry"), name,
		ui.Inline(
			ui.Field(v.Lang.Say("books.amount"), "amount", h.Value(e.Amount), h.Required()),
			ui.Field(v.Lang.Say("books.unit"), "unit", h.Value(e.Unit))),
		ui.Inline(
			ui.Field(v.Lang.Say("books.category"), "category", h.Value(e.Category)),
			ui.Field(v.Lang.Say("books.date"), "date", h.Value(dateField(v, e)), h.Type("date"))),
		paragraph(v.Lang.Say("books.note"), "note", e.Note),
		ui.Choices(buttons...))
}

// dateField is empty for a new entry, so that a page which is left open overnight still adds to the right day.
func dateField(v *webapp.Visit, e records.Entry) string {
	if e.ID == 0 {
		return ""
	}
	return e.At.In(v.Prefs.Location).Format(time.DateOnly)
}

// postedEntry reads an entryForm. Its amount may come with a unit or a note, as in a chat.
func postedEntry(v *webapp.Visit) (records.Entry, error) {
	e, isAmount := records.Parse(words(v, "amount"))
	if !isAmount {
		return e, say.Error("record.amount", plaintext.Line(words(v, "amount"), 40))
	}
	e.Unit, e.Category, e.Note = cmp.Or(e.Unit, words(v, "unit")), words(v, "category"), plaintext.Join(" ", e.Note, words(v, "note"))
	now := v.Prefs.Now()
	date, err := time.Parse(time.DateOnly, cmp.Or(v.Value("date"), now.Format(time.DateOnly)))
	if err != nil {
		return e, say.Error("records.bad_date", now.Format(time.DateOnly))
	}
	e.At = time.Date(date.Year(), date.Month(), date.Day(), now.Hour(), now.Minute(), now.Second(), 0, now.Location())
	return e, nil
}

func changeBook(v *webapp.Visit) error {
	verb := v.Value("do")
	e, err := postedEntry(v)
	switch {
	case !slices.Contains([]string{"add", "edit", "delete", "share", "unshare"}, verb):
		return webapp.NotFound()
	case err != nil && (verb == "add" || verb == "edit"):
		return err
	}
	e.ID = v.Number("id")
	return v.Do(func(r *bot.Request) error { return records.Service{Core: &v.App.Core}.Do(r, verb, words(v, "name"), e) })
}

func exportBook(v *webapp.Visit) error {
	var all records.Selection
	err := v.App.DB.View(func(tx *store.Tx) error {
		b, err := records.Open(tx, v.Caller, v.Value("name"))
		if err == nil {
			all, err = b.Select(tx, v.Prefs, records.Query{})
		}
		return err
	})
	if err != nil {
		return err
	} else if v.Value("as") != "xlsx" {
		return v.File(all.Book.FileName(".csv"), bytes.NewReader(records.CSV(all.Entries, v.Prefs.Location)))
	}
	data, err := records.Workbook(all.Book.Name, all.Entries, v.Prefs.Location)
	if err != nil {
		return err
	}
	return v.File(all.Book.FileName(".xlsx"), bytes.NewReader(data))
}
