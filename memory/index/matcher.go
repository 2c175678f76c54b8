package index

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"brolly/internal/plaintext/lazy"
)

// insideDigits is the length from which a word with a digit counts anywhere, as part of a longer code or number.
const insideDigits = 4

// Matcher returns a function that reports whether a text contains all of some words. It decides what is deleted, so
// it is stricter than a search: a word counts only whole, as it is spelled or plainly inflected. It returns nil if
// there is no word to look for.
func Matcher(words string) func(text string) bool {
	var wanted []wantedWord
	for spelling := range strings.FieldsSeq(foldKeepingCase(words)) {
		bare := strings.TrimFunc(spelling, func(r rune) bool { return r < utf8.RuneSelf && scriptOf(r) == separator || unicode.IsPunct(r) })
		if signed := signedLetters.FindStringSubmatch(spelling); signed != nil {
			wanted = append(wanted, wantedWord{spelling: strings.ToLower(signed[1])})
		} else if bare != "" {
			wanted = append(wanted, newWantedWord(bare))
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	return func(text string) bool {
		text = foldKeepingCase(unescaped(text))
		return !slices.ContainsFunc(wanted, func(w wantedWord) bool { return !w.in(text) })
	}
}

// signedLetters matches a name such as "C++", "F#" or "AB+", which is something else without its signs.
var signedLetters = lazy.Compile(`^\W*([A-Za-z]+[+#]+)\W*$`)

var escape = lazy.Compile(`\\(u[0-9a-fA-F]{4}|[nrt])|%[0-9A-F]{2}`)

// unescaped appends a copy of the text with its escapes decoded, in case it is JSON or has a web address.
func unescaped(text string) string {
	if !strings.ContainsAny(text, `\%`) {
		return text
	}
	return text + "\n" + escape.ReplaceAllStringFunc(text, func(escaped string) string {
		if escaped[0] == '%' {
			escaped = `\x` + escaped[1:]
		}
		plain, _ := strconv.Unquote(`"` + escaped + `"`) // half of a surrogate pair stands for nothing
		return plain
	})
}

// wantedWord is what stands between two spaces of a request.
type wantedWord struct {
	spelling string
	// parts are its runs of letters and of digits, so that "wi-fi" finds "wi fi". It has none if it has a symbol or a
	// script without spaces, and then only its spelling counts.
	parts []wantedPart
	// isCode is true if it counts inside a longer word.
	isCode bool
}

type wantedPart struct {
	forms map[string]inflection
	// negated is as in word. isName is true if the request has it with a capital, as in "Luca".
	negated, isName bool
}

func newWantedWord(spelling string) wantedWord {
	wanted := wantedWord{spelling: strings.ToLower(spelling), isCode: utf8.RuneCountInString(spelling) >= insideDigits && strings.ContainsFunc(spelling, unicode.IsDigit)}
	if !strings.ContainsFunc(spelling, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsSymbol(r) || scriptOf(r) >= hanOrKana }) {
		for w := wordsOf(spelling); w.next(); {
			wanted.parts = append(wanted.parts, wantedPart{formsOf(strings.ToLower(w.text)), w.negated, w.isCapitalised()})
		}
	}
	return wanted
}

// in reports whether the word is in a text that is folded but for its case.
func (wanted *wantedWord) in(text string) bool {
	if wanted.isCode && strings.Contains(strings.ToLower(text), wanted.spelling) {
		return true
	}
	if len(wanted.parts) == 0 {
		return ContainsWhole(strings.ToLower(text), wanted.spelling)
	}
	for start := (word{rest: text}); start.next(); {
		w := start
		for i := 0; wanted.parts[i].matches(&w); i++ {
			if i == len(wanted.parts)-1 {
				return true
			}
			if !w.next() {
				break
			}
		}
	}
	return false
}

func (p wantedPart) matches(w *word) bool {
	form := p.forms[strings.ToLower(w.text)]
	// Names have no plural: "Lucas" is not one of "Luca", nor "Иванов" of "Иван".
	if form == otherNumber && w.isCapitalised() && (w.midSentence || p.isName) {
		return false
	}
	return form != unrelated && w.negated == p.negated
}

// ContainsWhole reports whether part is in text, and neither starts nor ends in the middle of a word. In a script
// without spaces, a word may start or end anywhere.
func ContainsWhole(text, part string) bool {
	joined := func(outer, inner rune) bool {
		kind := scriptOf(inner)
		return kind != separator && kind < hanOrKana && kind == scriptOf(outer)
	}
	first, _ := utf8.DecodeRuneInString(part)
	last, _ := utf8.DecodeLastRuneInString(part)
	for from := 0; ; from++ {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(part):])
		if !joined(before, first) && !joined(after, last) {
			return true
		}
	}
}
