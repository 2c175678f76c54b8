// Package ui holds the pieces that the web app's pages are made of. Every string is escaped, so anyone's words stay
// text. static/app.css styles the pieces, and static/app.js makes forms and live regions work.
package ui

import (
	g "maragu.dev/gomponents"

	"brolly/internal/plaintext"
	h "brolly/internal/webapp/html"
)

// Live is a region that is kept up to date while the page is open. Its id must be unique in the page. A child is
// replaced only if it has changed and nobody is typing in it, so give children ids too.
func Live(id string, children ...g.Node) g.Node {
	return h.Div(h.ID(id), h.Data("live", ""), g.Group(children))
}

// Card is a section of a page. The title may be empty.
func Card(title string, children ...g.Node) g.Node {
	return h.Section(h.Class("card"), g.If(title != "", h.H2(g.Text(title))), g.Group(children))
}

// Rows is a list of Row or LinkRow.
func Rows(rows ...g.Node) g.Node { return h.Ul(h.Class("rows"), g.Group(rows)) }

// Row is a thing with a line of detail under it and controls beside it.
func Row(title, detail string, controls ...g.Node) g.Node {
	return h.Li(h.Class("row"), RowText(title, detail), g.If(len(controls) > 0, h.Div(h.Class("controls"), g.Group(controls))))
}

// LinkRow is a Row that leads to another page.
func LinkRow(path string, icon Icon, title, detail string) g.Node {
	return h.Li(h.A(h.Class("row"), h.Href(path), icon, RowText(title, detail), Next))
}

// RowText is the words of a row. It is made of spans, so that it may also stand in a summary.
func RowText(title, detail string) g.Node {
	return h.Span(h.Class("grow"), h.Span(h.Class("words"), g.Text(title)), g.If(detail != "", h.Span(h.Class("hint words"), g.Text(detail))))
}

// Detail joins the parts of a row's second line, leaving out the empty ones.
func Detail(parts ...string) string { return plaintext.Join(" · ", parts...) }

// Text is an ordinary paragraph.
func Text(text string) g.Node { return h.P(g.Text(text)) }

// Hint is a quiet line of explanation.
func Hint(text string) g.Node { return h.P(h.Class("hint words"), g.Text(text)) }

// Problem says what is wrong and what to do about it.
func Problem(text string) g.Node { return h.P(h.Class("problem words"), g.Text(text)) }

// Empty stands where there is nothing yet. Its text says what to do.
func Empty(icon Icon, text string) g.Node { return h.Div(h.Class("empty"), icon, Text(text)) }

// Fold hides its children behind a line until that is pressed.
func Fold(summary string, children ...g.Node) g.Node {
	return h.Details(h.Summary(g.Text(summary)), g.Group(children))
}

// Form posts its fields to a path without leaving the page, and shows the outcome in a notice.
func Form(path string, children ...g.Node) g.Node {
	return h.Form(h.Method("post"), h.Action(path), g.Group(children))
}

// Confirm, inside a Form, makes the person agree to a question before it is posted.
func Confirm(question string) g.Node { return h.Data("confirm", question) }

// Hidden is a field that the person does not see.
func Hidden(name, value string) g.Node {
	return h.Input(h.Type("hidden"), h.Name(name), h.Value(value))
}

// Labelled is a control of a form, under its label.
func Labelled(label string, control g.Node) g.Node {
	return h.Label(h.Class("field"), h.Span(g.Text(label)), control)
}

// Field is a line of text with its label. More attributes, such as h.Type or h.Value, go to the input.
func Field(label, name string, attributes ...g.Node) g.Node {
	return Labelled(label, h.Input(h.Name(name), h.AutoComplete("off"), g.Group(attributes)))
}

// Option is one of the choices of a Select.
type Option struct{ Value, Label string }

// Select is a choice among options, with its label.
func Select(label, name, chosen string, options ...Option) g.Node {
	return Labelled(label, h.Select(h.Name(name), g.Map(options, func(o Option) g.Node {
		return h.Option(h.Value(o.Value), g.If(o.Value == chosen, h.Selected()), g.Text(o.Label))
	})))
}

// Inline puts fields and buttons side by side.
func Inline(children ...g.Node) g.Node { return h.Div(h.Class("inline"), g.Group(children)) }

// Choices is a line of buttons.
func Choices(buttons ...g.Node) g.Node { return h.Div(h.Class("choices"), g.Group(buttons)) }

// Primary is the button of a page's main action.
func Primary(label string, attributes ...g.Node) g.Node {
	return h.Button(h.Class("primary"), g.Group(attributes), g.Text(label))
}

// Button is any other button. It submits its form, with its own h.Name and h.Value if it has them.
func Button(label string, attributes ...g.Node) g.Node {
	return h.Button(g.Group(attributes), g.Text(label))
}

// IconButton is a Button that shows an icon. Its label is for screen readers and tooltips.
func IconButton(icon Icon, label string, attributes ...g.Node) g.Node {
	return h.Button(h.Class("icon"), h.Aria("label", label), h.Title(label), g.Group(attributes), icon)
}

// IconLink is a link that looks like an IconButton.
func IconLink(icon Icon, label, path string) g.Node {
	return h.A(h.Class("icon"), h.Href(path), h.Aria("label", label), h.Title(label), icon)
}

// Secret shows a link or a token that the person is to copy.
func Secret(text, copyLabel string) g.Node {
	return h.Div(h.Class("secret"), h.Code(g.Text(text)), Button(copyLabel, h.Type("button"), h.Data("copy", text)))
}
