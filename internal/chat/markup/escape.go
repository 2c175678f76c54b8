package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"brolly/internal/plaintext"
)

// escaper puts a backslash before what Discord would interpret. Some marks
// matter only if the message holds their other half.
type escaper struct {
	underscores bool // the message has an _ that could end italics, so one inside a word is escaped too
	brackets    bool // the message has a ](, so brackets are escaped
	stars       bool // the message uses * as a mark, so a lone one is escaped too
}

func newEscaper(d Doc) escaper {
	e := escaper{underscores: endsItalics(d.Text), brackets: strings.Contains(d.Text, "](")}
	for _, span := range d.Spans {
		e.underscores = e.underscores || endsItalics(span.Arg) || strings.HasSuffix(d.Text[:span.End], "_")
		e.brackets = e.brackets || span.Style == Link
		e.stars = e.stars || span.Style == Italic
	}
	return e
}

func endsItalics(text string) bool {
	for found := true; found; {
		if _, text, found = strings.Cut(text, "_"); found && !isAlnum(byteAt(text, 0)) {
			return true
		}
	}
	return false
}

// write escapes part of a line. AtStart says that it begins a line or a style,
// and touching that more follows it without a space.
func (e escaper) write(out *strings.Builder, text string, atStart, touching bool) {
	blockMark := -1
	if atStart {
		blockMark = findBlockMark(text)
	}
	for i := 0; i < len(text); i++ {
		if address := leadingURL(text[i:]); address != "" {
			i += len(address) - 1
			// Discord reads an address up to the next space, less this closing punctuation.
			after := strings.TrimLeft(text[i+1:], `.,:;"')`)
			if next, _ := utf8.DecodeRuneInString(after); after == "" && touching || after != "" && !unicode.IsSpace(next) {
				address = "<" + address + ">"
			}
			out.WriteString(address)
			continue
		}
		if i == blockMark || e.isMark(text, i) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
}

func (e escaper) isMark(text string, i int) bool {
	before, after := byteAt(text, i-1), byteAt(text, i+1)
	switch c := text[i]; c {
	case '`':
		return true
	case '\\':
		return !isAlnum(after) && after != ' ' || leadingURL(text[i+1:]) != ""
	case '*':
		return e.stars || before != ' ' || after != ' '
	case '_':
		return e.underscores || !isAlnum(before) || !isAlnum(after)
	case '~', '|':
		return before == c || after == c || c == '~' && (before == 0 || after == 0)
	case '[', ']':
		return e.brackets
	case '<': // a mention, an emoji, a time, a command or an address
		end := strings.IndexAny(text[i+1:], "<>")
		return after == '@' || after == '#' || after != ' ' && end > 0 && strings.ContainsAny(text[i+1:i+1+end], "@#:")
	case '@':
		return strings.HasPrefix(text[i:], "@everyone") || strings.HasPrefix(text[i:], "@here")
	case ':': // an emoji's name
		rest := strings.TrimLeft(text[i+1:], letters+digits+"_+-")
		return !isAlnum(before) && before != ':' && after != ':' && strings.HasPrefix(rest, ":")
	}
	return false
}

// findBlockMark returns the offset of the character that would make line a
// heading, small print, a quote or a list item, or else -1.
func findBlockMark(line string) int {
	word, _, _ := strings.Cut(strings.ReplaceAll(plaintext.Head(line, 12), "\t", " "), " ")
	switch word {
	case "#", "##", "###", "-#", ">", ">>>", "-", "+":
		return 0
	}
	if len(word) > 1 && strings.TrimLeft(word, digits) == "." {
		return len(word) - 1
	}
	return -1
}

// leadingURL returns the web address that text starts with, if any, without
// the punctuation of the sentence around it.
func leadingURL(text string) string {
	if text == "" || text[0] != 'h' || !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") {
		return ""
	}
	if end := strings.IndexFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("<>`\"", r) || r >= utf8.RuneSelf && unicode.IsPunct(r)
	}); end >= 0 {
		text = text[:end]
	}
	trailing := `.,:;']`
	if !strings.Contains(text, "(") {
		trailing += ")"
	}
	text = strings.TrimRight(text, trailing)
	if len(text) < strings.Index(text, "://")+len("://")+2 {
		return ""
	}
	return text
}

// byteAt returns zero outside text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isAlnum(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
