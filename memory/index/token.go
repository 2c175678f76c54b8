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
	"brolly/internal/plaintext/han"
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
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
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

// fold removes the differences of case, width and accent, and between traditional and simplified Chinese.
func fold(text string) string { return strings.ToLower(foldKeepingCase(text)) }

func foldKeepingCase(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	var folded strings.Builder
	folded.Grow(len(text))
	var previous rune
	for _, r := range norm.NFKD.String(text) {
		lower := unicode.ToLower(r)
		switch plain := respell(lower); {
		case plain != "" && lower != r:
			folded.WriteString(strings.ToUpper(plain))
		case plain != "":
			folded.WriteString(plain)
		case !isOptional(r) || previous == 'и' && r == '\u0306': // й is a letter of its own.
			folded.WriteRune(han.Simplified(r))
		}
		previous = lower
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
	for w := wordsOf(text); w.next(); {
		switch {
		case w.kind >= hanOrKana:
			into = appendPairs(into, w.text, w.kind)
		case w.negated: // "won't" is not indexed as "won".
		default:
			if term := t.stem(plaintext.Head(w.text, maxWordBytes), w.kind); term != "" {
				into = append(into, term)
			} else if w.isName() {
				into = append(into, nameTerm(w.text))
			}
		}
	}
	return into
}

// nameTerm returns the term for a stop word that is used as a name. It is in capitals, which no other term is, so
// that "Will" stays apart from "willing".
func nameTerm(stopWord string) string { return strings.ToUpper(stopWord) }

// word is a run of one script in a text, folded but for its case, and without an ending such as "'s".
type word struct {
	text string
	kind script
	// midSentence is true if only spaces and commas part it from a word before it.
	midSentence bool
	// negated is true if it ended in "'t".
	negated bool
	// rest is the text that follows it.
	rest string
}

// wordsOf returns a word that stands before a text, so that next finds the first.
func wordsOf(text string) word { return word{rest: foldKeepingCase(text)} }

// next moves on to the following word, and reports whether there is one.
func (w *word) next() bool {
	w.midSentence = w.text != ""
	for w.rest != "" {
		w.text, w.kind = firstRun(w.rest)
		w.rest = w.rest[len(w.text):]
		if w.kind != separator {
			ending := contraction(w.rest)
			w.negated, w.rest = strings.EqualFold(ending, "'t"), w.rest[len(ending):]
			return true
		}
		w.midSentence = w.midSentence && strings.Trim(w.text, " ,") == ""
	}
	return false
}

// isCapitalised reports whether the word starts with a capital and has small letters too.
func (w *word) isCapitalised() bool {
	first, _ := utf8.DecodeRuneInString(w.text)
	return unicode.IsUpper(first) && w.text != strings.ToUpper(w.text)
}

// isName reports whether a stop word is written as a name or an abbreviation, as in "ask Will" and "the IT desk".
func (w *word) isName() bool {
	first, size := utf8.DecodeRuneInString(w.text)
	if !unicode.IsUpper(first) || size == len(w.text) {
		return false
	}
	if w.midSentence || !w.isCapitalised() {
		return true
	}
	if !isListed(givenNames, w.text) {
		return false
	}
	following := *w
	return !following.next() || !following.midSentence || !isListed(pronouns, following.text)
}

// isListed reports whether a word is in a list that has a space on each side of every word.
func isListed(list, word string) bool { return strings.Contains(list, " "+strings.ToLower(word)+" ") }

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
		switch run, _ := firstRun(rest); strings.ToLower(run) {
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
		lower := strings.ToLower(word)
		term, known = lexicon().special[lower]
		if !known {
			term = regularStem(lower, kind)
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
