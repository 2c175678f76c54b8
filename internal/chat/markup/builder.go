package markup

import (
	"bytes"
	"slices"
	"strings"
)

// builder writes a Doc whose spans Telegram accepts. A span starts only when
// something visible is written, so none is empty or has space at its edges.
type builder struct {
	text       []byte
	spans      []Span
	styles     []openStyle
	visibleEnd int    // where the last visible text ends
	breaks     int    // newlines to write before the next text
	indent     string // starts each new line
}

type openStyle struct {
	Span
	started bool
	index   int // in spans, once started
}

func (b *builder) doc() Doc { return Doc{Text: string(b.text[:b.visibleEnd]), Spans: b.spans} }

// newline asks for n line breaks, which are written only if text follows.
func (b *builder) newline(n int) { b.breaks = max(b.breaks, n) }

func (b *builder) writeBreaks() {
	if b.breaks > 0 && b.visibleEnd > 0 {
		b.text = append(b.text[:b.visibleEnd], strings.Repeat("\n", b.breaks)+b.indent...)
	}
	b.breaks = 0
}

func (b *builder) write(text string) {
	lead, core, trail := cutSpace(text)
	if core == "" {
		b.text = append(b.text, text...)
		return
	}
	b.writeBreaks()
	b.text = append(b.text, lead...)
	b.startSpans()
	b.text = append(b.text, core...)
	b.visibleEnd = len(b.text)
	b.text = append(b.text, trail...)
}

func (b *builder) startSpans() {
	for i := range b.styles {
		if style := &b.styles[i]; !style.started {
			style.started = true
			style.index = len(b.spans)
			style.Start = len(b.text)
			b.spans = append(b.spans, style.Span)
		}
	}
}

func (b *builder) endSpan(style *openStyle) {
	if style.started {
		b.spans[style.index].End, style.started = b.visibleEnd, false
	}
}

func (b *builder) inside(style Style) bool {
	return slices.ContainsFunc(b.styles, func(s openStyle) bool { return s.Style == style })
}

// styled styles what content writes. A style within itself adds nothing.
func (b *builder) styled(style Style, arg string, content func()) {
	if b.inside(style) {
		content()
		return
	}
	b.styles = append(b.styles, openStyle{Span: Span{Style: style, Arg: arg}})
	content()
	last := len(b.styles) - 1
	b.endSpan(&b.styles[last])
	b.styles = b.styles[:last]
}

// code writes inline code. Telegram allows code inside no style but a quote, so other styles end
// before it and start again after. In a link's label it is ordinary text.
func (b *builder) code(text string) {
	if b.inside(Link) {
		b.write(text)
		return
	}
	outer := b.styles
	quotes := 0
	if b.inside(Quote) {
		quotes = 1
	}
	for i := quotes; i < len(outer); i++ {
		b.endSpan(&outer[i])
	}
	b.styles = slices.Clone(outer[:quotes])
	b.styled(Code, "", func() { b.write(text) })
	copy(outer, b.styles)
	b.styles = outer
}

// pre writes a fixed-width block, whose first line keeps its indentation.
func (b *builder) pre(text, language string) {
	text = trimBlankLines(text)
	if text == "" {
		return
	}
	b.atMargin(func() {
		b.styled(Pre, language, func() {
			b.writeBreaks()
			b.startSpans()
			b.write(text)
		})
	})
}

// atMargin gives content whole lines without indentation, as the platforms
// need for quotes and fixed-width blocks.
func (b *builder) atMargin(content func()) {
	indent := b.indent
	b.indent = ""
	b.newline(1)
	content()
	b.newline(1)
	b.indent = indent
}

// wroteOnly reports whether the text since the offset start is just want.
func (b *builder) wroteOnly(start int, want string) bool {
	return string(bytes.TrimSpace(b.text[start:b.visibleEnd])) == want
}
