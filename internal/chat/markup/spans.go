package markup

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf16"
)

// Unstyled returns d without spans, with each link's address in brackets after
// its label. The splitters leave room for this, so a piece still fits unstyled.
func (d Doc) Unstyled() Doc {
	var text strings.Builder
	done := 0
	for _, span := range d.Spans {
		if address := d.hiddenAddress(span); address != "" {
			text.WriteString(d.Text[done:span.End] + " (" + address + ")")
			done = span.End
		}
	}
	if done == 0 {
		return Doc{Text: d.Text}
	}
	return Doc{Text: text.String() + d.Text[done:]}
}

// hiddenAddress returns the address of a link whose label is something else.
func (d Doc) hiddenAddress(span Span) string {
	if span.Style != Link || span.Arg == d.Text[span.Start:span.End] {
		return ""
	}
	return span.Arg
}

// UTF16Spans returns the spans with offsets in UTF-16 code units.
func (d Doc) UTF16Spans() []Span {
	spans := slices.Clone(d.Spans)
	bytes, units := 0, 0
	for i, span := range d.Spans {
		units += UTF16Len(d.Text[bytes:span.Start])
		bytes = span.Start
		spans[i].Start, spans[i].End = units, units+UTF16Len(d.Text[span.Start:span.End])
	}
	return spans
}

// UTF16Len is the length of text as the platforms count it.
func UTF16Len(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// run is a stretch of text in which the styling does not change.
type run struct {
	start, end int
	spans      []Span // outermost first; valid until the next run
}

func (r run) find(style Style) (Span, bool) {
	for _, span := range r.spans {
		if span.Style == style {
			return span, true
		}
	}
	return Span{}, false
}

func (r run) has(style Style) bool {
	_, found := r.find(style)
	return found
}

func (d Doc) runs() iter.Seq[run] {
	return func(yield func(run) bool) {
		var open []Span
		ahead := d.Spans
		for start := 0; start < len(d.Text); {
			for len(ahead) > 0 && ahead[0].Start <= start {
				open, ahead = append(open, ahead[0]), ahead[1:]
			}
			open = slices.DeleteFunc(open, func(s Span) bool { return s.End <= start })
			end := len(d.Text)
			if len(ahead) > 0 {
				end = min(end, ahead[0].Start)
			}
			for _, span := range open {
				end = min(end, span.End)
			}
			if !yield(run{start, end, open}) {
				return
			}
			start = end
		}
	}
}
