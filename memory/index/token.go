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
			folded.WriteRune(simplified(r))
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
	for w := firstWord(text); w.text != ""; w = w.next() {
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

// firstWord returns the first word of a text. Like next, it returns the zero word if there is none.
func firstWord(text string) word { return word{rest: foldKeepingCase(text)}.next() }

func (w word) next() word {
	midSentence := w.text != ""
	for rest := w.rest; rest != ""; {
		run, kind := firstRun(rest)
		rest = rest[len(run):]
		if kind != separator {
			ending := contraction(rest)
			return word{run, kind, midSentence, strings.EqualFold(ending, "'t"), rest[len(ending):]}
		}
		midSentence = midSentence && strings.Trim(run, " ,") == ""
	}
	return word{}
}

// capitals reports whether the first letter of the word is a capital, and whether all of several letters are.
func (w word) capitals() (first, all bool) {
	r, size := utf8.DecodeRuneInString(w.text)
	first = unicode.IsUpper(r)
	return first, first && size < len(w.text) && !strings.ContainsFunc(w.text, unicode.IsLower)
}

// isName reports whether a stop word is written as a name or an abbreviation, as in "ask Will" and "the IT desk".
func (w word) isName() bool {
	first, all := w.capitals()
	if !first || utf8.RuneCountInString(w.text) == 1 {
		return false
	}
	if all || w.midSentence {
		return true
	}
	if !isListed(givenNames, w.text) {
		return false
	}
	following := w.next()
	return !following.midSentence || !isListed(pronouns, following.text)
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
