package pages

import (
	"fmt"
	"net/url"
	"strconv"

	g "maragu.dev/gomponents"

	"brolly/internal/say"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

const rowsPerPage = 40

// address is a path with one field in its query.
func address(path, name, value string) string {
	return path + "?" + name + "=" + url.QueryEscape(value)
}

// rows is a live card in which each child is a row, so that one row can change while somebody types in another.
func rows(id string, children ...g.Node) g.Node {
	return ui.Live(id, h.Class("card things"), g.Group(children))
}

// foldRow is a row that opens to show its controls.
func foldRow(id, title, detail string, controls ...g.Node) g.Node {
	return h.Div(h.ID(id), h.Details(
		h.Summary(h.ID(id+"-title"), h.Class("row"), ui.RowText(title, detail), ui.Next),
		h.Div(h.Class("unfolded"), g.Group(controls))))
}

// later stands for a part of a page that may be slow. The script fills it from the element of the same id at path.
func later(id, path, waiting string) g.Node {
	return h.Div(h.ID(id), h.Data("later", path), h.Aria("live", "polite"), h.A(h.Class("card pending"), h.Href(path), g.Text(waiting)))
}

// action is a button that posts one value of the field "do".
func action(v *webapp.Visit, label say.Phrase, verb string) g.Node {
	return ui.Button(label.In(v.Lang), h.Name("do"), h.Value(verb))
}

func hiddenID(id uint64) g.Node { return ui.Hidden("id", strconv.FormatUint(id, 10)) }

// paragraph is a ui.Field for a longer text.
func paragraph(label, name, text string) g.Node {
	return ui.Labelled(label, h.Textarea(h.Name(name), h.Rows("2"), g.Text(text)))
}

// paged returns the part of a long list that the visit asks for, and the links to the parts before and after it.
func paged[T any](v *webapp.Visit, all []T) (shown []T, links g.Node) {
	if len(all) <= rowsPerPage {
		return all, nil
	}
	last := (len(all)-1)/rowsPerPage + 1
	page := int(min(max(v.Number("page"), 1), uint64(last)))
	linkTo := func(page int) string {
		if page < 1 || page > last {
			return ""
		}
		query := v.R.URL.Query()
		query.Set("page", strconv.Itoa(page))
		return v.R.URL.Path + "?" + query.Encode()
	}
	return all[(page-1)*rowsPerPage : min(page*rowsPerPage, len(all))], stepper(v, "pages", fmt.Sprint(page, " / ", last), linkTo(page-1), linkTo(page+1))
}

// stepper shows where one is in a series, between links to its neighbours. An empty path has no link.
func stepper(v *webapp.Visit, id, here, previous, next string) g.Node {
	step := func(path string, label say.Phrase, icon ui.Icon) g.Node {
		if path == "" {
			return h.Span(h.Class("icon"))
		}
		return ui.IconLink(icon, label.In(v.Lang), path)
	}
	return h.Div(h.ID(id), h.Class("stepper"), step(previous, "form.previous", ui.Back), h.Span(g.Text(here)), step(next, "form.next", ui.Next))
}
