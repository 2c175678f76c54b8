package plaintext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"brolly/internal/plaintext/han"
)

// Loose gives one spelling to the ways in which keyboards type the same words. It ignores case, the shape and width of
// signs, spaces other than those between words, any quotation marks or full stop around the whole, and whether Chinese
// is traditional or simplified.
func Loose(text string) string {
	return strings.Trim(han.Fold(strings.ToLower(foldTyping(strings.Join(strings.Fields(text), " ")).text)), "'.")
}

// HasWords reports whether a text loosely holds some words, from the start of one of its own: "egg" is in "6 eggs",
// but "ham" is not in "shampoo".
func HasWords(text, words string) bool {
	text, words = Loose(text), Loose(words)
	first, _ := utf8.DecodeRuneInString(words)
	previous := ' '
	for at, r := range text {
		if words != "" && strings.HasPrefix(text[at:], words) && !inOneWord(previous, first) {
			return true
		}
		previous = r
	}
	return false
}

// ReplaceLoosely replaces old in a text that may have other quotation marks, dashes, widths or spaces. Case, tabs, line
// breaks and indentation must agree. Where old and its replacement begin or end alike, the text keeps its own
// characters. It returns the passage to replace and what to put there, if count is 1. A count of 2 means several.
func ReplaceLoosely(text, old, replacement string) (start, end int, with string, count int) {
	in, wanted := foldTyping(text), foldTyping(old)
	at := strings.Index(in.text, wanted.text)
	switch {
	case at < 0 || wanted.text == "":
		return 0, 0, "", 0
	case strings.Contains(in.text[at+1:], wanted.text):
		return 0, 0, "", 2
	}
	head, tail := sharedEnds(old, replacement)
	// An offset in old that follows one of its characters follows that character in the text too. One that
	// follows a dropped space comes before the next character.
	locate := func(offset int) int {
		n := wanted.bytesBefore(offset)
		if n > 0 && wanted.spans[n-1].end == offset {
			return in.spans[at+n-1].end
		}
		return in.startOf(at+n, len(text))
	}
	start, end = locate(head), locate(len(old)-tail)
	if n := wanted.bytesBefore(head); head < len(old)-tail && wanted.startOf(n, -1) == head {
		start = in.spans[at+n].start
	}
	return start, max(start, end), replacement[head : len(replacement)-tail], 1
}

// sharedEnds returns how many bytes two texts have in common at the start, and then at the end, in whole characters.
func sharedEnds(a, b string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	head = len(Head(a, head))
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, len(Tail(a, tail))
}

// folded is a text without the differences between keyboards. spans holds, for each of its bytes, the part of the
// original that it came from.
type folded struct {
	text  string
	spans []span
}

type span struct{ start, end int }

func (f folded) bytesBefore(offset int) int {
	n := 0
	for n < len(f.spans) && f.spans[n].start < offset {
		n++
	}
	return n
}

func (f folded) startOf(n, beyond int) int {
	if n < len(f.spans) {
		return f.spans[n].start
	}
	return beyond
}

func foldTyping(text string) folded {
	var out strings.Builder
	var spans []span
	write := func(part string, from span) {
		out.WriteString(part)
		for range len(part) {
			spans = append(spans, from)
		}
	}
	var letters norm.Iter
	letters.InitString(norm.NFKC, text)
	var previous rune
	kept := 0 // where the last character that was kept ends
	spaced := false
	for !letters.Done() {
		start := letters.Pos()
		part := strings.Map(plainSign, string(letters.Next()))
		first, _ := utf8.DecodeRuneInString(part)
		switch {
		case part == "":
		case part == " " && previous != '\n':
			spaced = true
		case part == " ":
			write(part, span{start, letters.Pos()})
		default:
			if spaced && inOneWord(previous, first) {
				write(" ", span{kept, start})
			}
			write(part, span{start, letters.Pos()})
			previous, _ = utf8.DecodeLastRuneInString(part)
			kept, spaced = letters.Pos(), false
		}
	}
	return folded{out.String(), spans}
}

// plainSign gives the ASCII form of the signs that Unicode's own normal forms keep apart, and drops invisible ones.
func plainSign(r rune) rune {
	switch {
	case strings.ContainsRune(`"‘’‚‛“”„‟«»‹›「」『』ʼ′`, r):
		return '\''
	case unicode.Is(unicode.Pd, r) || r == '−':
		return '-'
	case r == '。':
		return '.'
	case r == '、':
		return ','
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	}
	return r
}

// inOneWord reports whether two characters side by side would be one word or one number, so that a space between them
// matters. It never does in Chinese or Japanese.
func inOneWord(a, b rune) bool {
	spacedLetter := func(r rune) bool {
		return unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	return spacedLetter(a) && spacedLetter(b) || unicode.IsDigit(a) && unicode.IsDigit(b)
}
