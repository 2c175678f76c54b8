package when

import (
	"hash/crc32"
	"strings"
	"unicode"
	"unicode/utf8"

	"brolly/internal/plaintext/han"
)

// token is a run of digits, a word of Latin letters, a link, or any other
// single character, so a Chinese word is several tokens.
type token struct {
	text          string // folded
	start, end    int    // in the input, in bytes
	noSpaceBefore bool   // it touches the token before
	bit           tokenSet
}

// tokenSet is an approximate set of tokens. Each token is hashed to one of 64 bits, so the set may
// seem to hold a token that it does not, but never the reverse.
type tokenSet uint64

func hashBit(text string) tokenSet { return 1 << (crc32.ChecksumIEEE([]byte(text)) % 64) }

// fold replaces each character of foldFrom with the one at its place in foldTo.
const (
	foldFrom = "叄凖。’‘–—−〜〇"
	foldTo   = "三准.''---~零"
)

// fold gives one spelling to upper and lower case, to full-width forms, and to
// traditional and simplified Chinese.
func fold(r rune) rune {
	if r >= '！' && r <= '～' {
		r -= '！' - '!'
	}
	if r >= utf8.RuneSelf {
		if i := strings.IndexRune(foldFrom, r); i >= 0 {
			return []rune(foldTo)[utf8.RuneCountInString(foldFrom[:i])]
		}
	}
	return unicode.ToLower(han.Simplified(r))
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

func inLink(r rune) bool { return r > ' ' && r < utf8.RuneSelf }

func tokenize(text string) []token {
	var tokens []token
	for at, previous := 0, -1; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		r = fold(r)
		switch {
		case unicode.IsSpace(r):
			at = end
			continue
		case strings.HasPrefix(text[at:], "http://") || strings.HasPrefix(text[at:], "https://"):
			end = runEnd(text, at, inLink)
		case isDigit(r):
			end = runEnd(text, at, func(r rune) bool { return isDigit(fold(r)) })
		case isLatin(r):
			end = runEnd(text, at, func(r rune) bool { return isLatin(fold(r)) })
		}
		folded := strings.Map(fold, text[at:end])
		tokens = append(tokens, token{text: folded, start: at, end: end, noSpaceBefore: at == previous, bit: hashBit(folded)})
		at, previous = end, end
	}
	return tokens
}

func runEnd(text string, start int, within func(rune) bool) int {
	if n := strings.IndexFunc(text[start:], func(r rune) bool { return !within(r) }); n >= 0 {
		return start + n
	}
	return len(text)
}

func (t token) first() rune {
	r, _ := utf8.DecodeRuneInString(t.text)
	return r
}

func (t token) isDigits() bool { return isDigit(t.first()) }

func (t token) isHan() bool { return unicode.Is(unicode.Han, t.first()) }
