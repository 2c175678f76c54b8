package markup

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// SplitUTF16 cuts d into pieces of at most units UTF-16 code units and maxSpans
// spans, styled or Unstyled. A blank document has no pieces.
func SplitUTF16(d Doc, units, maxSpans int) []Doc {
	return split(d, units, maxSpans, func(piece Doc) int { return UTF16Len(piece.Unstyled().Text) })
}

// SplitDiscord cuts d into pieces whose Discord form, styled or Unstyled, is at
// most chars UTF-16 code units. A blank document has no pieces.
func SplitDiscord(d Doc, chars int) []Doc {
	return split(d, chars, chars, func(piece Doc) int {
		size := UTF16Len(piece.Discord())
		if len(piece.Spans) > 0 {
			size = max(size, UTF16Len(piece.Unstyled().Discord()))
		}
		return size
	})
}

// splitter takes pieces off the front of a document, looking no further ahead
// than one message can hold.
type splitter struct {
	text            string
	limit, maxSpans int
	size            func(Doc) int // never less than the text's own length

	start int
	open  []Span // the spans that hold start
	ahead []Span // the spans that begin after it
}

func split(d Doc, limit, maxSpans int, size func(Doc) int) []Doc {
	s := splitter{text: d.Text, limit: limit, maxSpans: max(maxSpans, 0), size: size, ahead: d.Spans}
	var pieces []Doc
	for s.moveTo(0); s.start < len(s.text); {
		piece, end := s.next()
		if !isBlank(piece.Text) {
			pieces = append(pieces, piece)
		}
		s.moveTo(end)
	}
	return pieces
}

// moveTo starts the next piece at the first visible text from offset on, or
// at the start of its line if that is indented code.
func (s *splitter) moveTo(offset int) {
	rest := strings.TrimLeftFunc(s.text[offset:], unicode.IsSpace)
	s.start = len(s.text) - len(rest)
	for len(s.ahead) > 0 && s.ahead[0].Start <= s.start {
		s.open, s.ahead = append(s.open, s.ahead[0]), s.ahead[1:]
	}
	s.open = slices.DeleteFunc(s.open, func(span Span) bool { return span.End <= s.start })
	if last := len(s.open) - 1; last >= 0 && s.open[last].Style == Pre {
		line := offset + strings.LastIndexByte(s.text[offset:s.start], '\n') + 1
		if (line > offset || line == 0) && s.start-line < s.limit/4 {
			s.start = max(line, s.open[last].Start)
		}
	}
}

// next returns the next piece and where it ends.
func (s *splitter) next() (Doc, int) {
	_, first := utf8.DecodeRuneInString(s.text[s.start:])
	for reach := s.reach(); ; {
		end := len(s.text)
		if reach < end {
			end = s.start + max(naturalBreak(s.text[s.start:], reach-s.start, s.spansTo(reach)), first)
		}
		piece := Doc{Text: strings.TrimRightFunc(s.text[s.start:end], unicode.IsSpace)}
		piece.Spans = s.spansTo(s.start + len(piece.Text))
		size := s.size(piece)
		if size <= s.limit {
			return piece, end
		}
		if end == s.start+first { // the limit has no room for one styled character
			return Doc{Text: piece.Text}, end
		}
		reach = s.start + int(int64(end-s.start)*int64(s.limit)/int64(size))
	}
}

// reach returns the furthest offset at which the next piece could end.
func (s *splitter) reach() int {
	end, addresses := len(s.text), 0
	for i, span := range s.ahead {
		if span.Style == Link {
			addresses += len(span.Arg)
		}
		// A UTF-16 unit takes at most three bytes.
		if len(s.open)+i >= s.maxSpans || span.Start-s.start+addresses > 6*s.limit {
			end = span.Start
			break
		}
	}
	units := 0
	for i, r := range s.text[s.start:end] {
		units += utf16.RuneLen(r)
		if units > s.limit {
			return s.start + i
		}
	}
	return end
}

// spansTo returns the spans of the text from start to end, cut to fit it.
func (s *splitter) spansTo(end int) []Span {
	var spans []Span
	for _, group := range [][]Span{s.open, s.ahead} {
		for _, span := range group {
			if span.Start >= end || len(spans) == s.maxSpans {
				break
			}
			span.Start = max(span.Start, s.start) - s.start
			span.End = min(span.End, end) - s.start
			spans = append(spans, span)
		}
	}
	return spans
}
