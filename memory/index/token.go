package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"

	"brolly/internal/plaintext"
)

const maxWordBytes = 48

// script is a kind of character. A word never mixes two.
type script uint8

const (
	separator script = iota
	digit
	latin
	cyrillic
	otherSpaced
	// The rest put no spaces between words, or glue particles to them.
	hanOrKana
	hangul
	southeastAsian
)

func scriptOf(r rune) script {
	switch {
	case 'a' <= r && r <= 'z':
		return latin
	case unicode.IsDigit(r):
		return digit
	case r < utf8.RuneSelf || !unicode.IsLetter(r) && r != '〇':
		return separator
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return hanOrKana
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.Is(unicode.Latin, r):
		return latin
	case unicode.Is(unicode.Cyrillic, r):
		return cyrillic
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return southeastAsian
	}
	return otherSpaced
}

// fold removes the differences of case, width and accent.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	var folded strings.Builder
	folded.Grow(len(text))
	var previous rune
	for _, r := range norm.NFKD.String(text) {
		r = unicode.ToLower(r)
		if plain := respell(r); plain != "" {
			folded.WriteString(plain)
		} else if !isOptional(r) || previous == 'и' && r == '\u0306' { // й is a letter of its own.
			folded.WriteRune(r)
		}
		previous = r
	}
	return norm.NFC.String(folded.String())
}

// respell gives plain spellings for the letters that Unicode does not decompose.
func respell(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	case '’':
		return "'"
	}
	return ""
}

// isOptional reports whether people also spell words without r: accents, Hebrew
// and Arabic vowel points, and what cannot be seen. Other marks, such as Thai
// and Indic vowels, tell words apart.
func isOptional(r rune) bool {
	return 0x300 <= r && r <= 0x6ff && unicode.Is(unicode.Mn, r) ||
		r == '\u00ad' || r == '\u0640' || r == '\u200d' || r >= 0x180b && unicode.Is(unicode.Variation_Selector, r)
}

func isMark(r rune) bool { return r >= 0x300 && unicode.IsMark(r) }

// tokenizer turns text into terms. It remembers the stems it has worked out,
// which are most of the cost of indexing.
type tokenizer struct{ stems map[string]string }

func newTokenizer() tokenizer { return tokenizer{stems: map[string]string{}} }

// terms appends the terms of text to into, in order and with repeats.
func (t tokenizer) terms(into []string, text string) []string {
	for text = fold(text); text != ""; {
		run, kind := firstRun(text)
		text = text[len(run):]
		switch {
		case kind == separator:
		case kind >= hanOrKana:
			into = appendPairs(into, run, kind)
		default:
			ending := contraction(text)
			text = text[len(ending):]
			// The word before "'t" is dropped, so that "won't" is not indexed as "won".
			if term := t.stem(plaintext.Head(run, maxWordBytes), kind); term != "" && ending != "'t" {
				into = append(into, term)
			}
		}
	}
	return into
}

func firstRun(text string) (run string, kind script) {
	for at, r := range text {
		if at == 0 {
			kind = scriptOf(r)
		} else if scriptOf(r) != kind && !isMark(r) {
			return text[:at], kind
		}
	}
	return text, kind
}

// contraction returns the English ending, such as "'s", that text starts with.
func contraction(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok {
		switch run, _ := firstRun(rest); run {
		case "s", "t", "d", "m", "ll", "re", "ve":
			return text[:1+len(run)]
		}
	}
	return ""
}

// stem returns "" for a stop word.
func (t tokenizer) stem(word string, kind script) string {
	term, known := t.stems[word]
	if !known {
		term, known = lexicon().special[word]
		if !known {
			term = regularStem(word, kind)
		}
		t.stems[word] = term
	}
	return term
}

func regularStem(word string, kind script) string {
	env := snowballstem.NewEnv(word)
	switch kind {
	case latin:
		english.Stem(env)
	case cyrillic:
		russian.Stem(env)
	}
	return env.Current()
}

// appendPairs indexes text that has no spaces by its characters and by each pair of neighbours, which
// needs no dictionary. Single Thai letters mean nothing, so they are left out.
func appendPairs(into []string, run string, kind script) []string {
	previous := ""
	for at := 0; at < len(run); {
		char := firstChar(run[at:])
		if !isStopChar(char) && (kind != southeastAsian || len(char) == len(run)) {
			into = append(into, plaintext.Head(char, maxWordBytes))
		}
		if previous != "" && (!isStopChar(previous) || !isStopChar(char)) {
			into = append(into, plaintext.Head(run[at-len(previous):at+len(char)], maxWordBytes))
		}
		previous, at = char, at+len(char)
	}
	return into
}

// firstChar returns a letter with its marks.
func firstChar(text string) string {
	for at, r := range text {
		if at > 0 && !isMark(r) {
			return text[:at]
		}
	}
	return text
}

// isLoneChar reports whether term is one character of a script without spaces. It may be a word, or
// only part of one.
func isLoneChar(term string) bool {
	r, size := utf8.DecodeRuneInString(term)
	return size == len(term) && scriptOf(r) >= hanOrKana
}
