package chat

import (
	"strings"
	"unicode"

	"brolly/internal/plaintext"
)

// A name is short enough, and plain enough, that it cannot pass for an instruction.
// So a name is never outside content, whoever chose it.
const (
	maxNameBytes = 32
	maxNameWords = 4
)

func isNameLetter(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r == '\'' || r == '’'
}

func nameWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isNameLetter(r) })
}

// IsName reports whether text is at most four words and 32 bytes of letters, digits,
// apostrophes and the signs that join the words of a name.
func IsName(text string) bool {
	odd := func(r rune) bool { return !isNameLetter(r) && !strings.ContainsRune(" -_·", r) }
	return len(text) <= maxNameBytes && len(nameWords(text)) <= maxNameWords &&
		!strings.ContainsFunc(strings.ReplaceAll(text, ". ", " "), odd)
}

// ShortName returns text if it is a name, and otherwise as many of its first words as make one.
func ShortName(text string) string {
	if IsName(text) {
		return strings.TrimSpace(text)
	}
	words := nameWords(text)
	return strings.TrimSpace(plaintext.Head(strings.Join(words[:min(len(words), maxNameWords)], " "), maxNameBytes))
}

// Called is the user's name as a model may be told it. It is empty if they have none.
func (u User) Called() string { return ShortName(u.Name) }
