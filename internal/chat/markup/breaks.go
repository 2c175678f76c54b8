package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"brolly/internal/plaintext"
)

// breakRank says how good a place is for ending a message.
type breakRank int

const (
	inWord   breakRank = iota
	inPhrase           // within a link or inline code, or between Chinese characters
	afterWord
	afterClause
	afterSentence
	afterLine
	afterParagraph
)

// closers stay with the text before them.
const closers = `"')]”’）」』》】`

// naturalBreak returns where to cut text, at or before the offset reach. It prefers the best-ranked
// break in the second half, then the last break in the first half. With no break, it cuts between
// grapheme clusters, or at worst between characters.
func naturalBreak(text string, reach int, spans []Span) int {
	best, bestRank := len(plaintext.Head(text, reach)), inWord
	var before rune // starts the previous cluster
	var stop breakRank
	clusters := graphemes.FromString(plaintext.Head(text, reach+utf8.UTFMax))
	for clusters.Next() && clusters.Start() <= reach {
		at := clusters.Start()
		next, _ := utf8.DecodeRuneInString(text[at:])
		if at > 0 && !unicode.IsSpace(before) {
			for len(spans) > 0 && (spans[0].End <= at || spans[0].Style != Link && spans[0].Style != Code) {
				spans = spans[1:]
			}
			rank := rankBreak(before, text[at:], stop)
			if inSpan := len(spans) > 0 && spans[0].Start < at; rank > inPhrase && (inSpan || at < reach/2) {
				rank = inPhrase
			}
			if rank >= bestRank {
				best, bestRank = at, rank
			}
		}
		if !strings.ContainsRune(closers, next) {
			stop = rankStop(before, next)
		}
		before = next
	}
	return best
}

// rankStop ranks the break that the punctuation r allows after it.
func rankStop(before, r rune) breakRank {
	switch r {
	case '.':
		if unicode.IsDigit(before) { // may number a list item
			return inPhrase
		}
		return afterSentence
	case '!', '?', '。', '！', '？', '…':
		return afterSentence
	case ',', ';', '，', '；', '、', '：':
		return afterClause
	case '•', '☐', '☑':
		return inPhrase
	}
	return inWord
}

// rankBreak ranks the place between before and rest. Stop is the rank of the
// punctuation that precedes it, if any.
func rankBreak(before rune, rest string, stop breakRank) breakRank {
	next, _ := utf8.DecodeRuneInString(rest)
	if unicode.IsSpace(next) {
		rest = strings.TrimLeft(plaintext.Head(rest, 16), " \t")
		switch {
		case strings.HasPrefix(rest, "\n\n"):
			return afterParagraph
		case strings.HasPrefix(rest, "\n"):
			return afterLine
		case stop != inWord:
			return stop
		}
		return afterWord
	}
	switch {
	case before < utf8.RuneSelf && next < utf8.RuneSelf:
		return inWord
	case strings.ContainsRune(closers, next) || rankStop(before, next) != inWord:
		return inWord
	case stop != inWord:
		return stop
	case isWide(before) || isWide(next):
		return inPhrase
	}
	return inWord
}
