package bot

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"brolly/internal/plaintext/han"
)

// IsAny reports whether a word is one of some choices. Traditional Chinese matches a choice in simplified.
func IsAny(word string, choices ...string) bool {
	return slices.Contains(choices, word) || slices.Contains(choices, han.Fold(word))
}

// HalfWidth reads the digits and signs that a Chinese keyboard types at full width.
func HalfWidth(text string) string { return width.Fold.String(text) }

// FirstWord returns text's first word in lower case, and the rest. A full-width
// colon ends a word too, since no space is typed after one.
func FirstWord(text string) (word, rest string) {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || r == '：' }
	text = strings.TrimSpace(text)
	end := strings.IndexFunc(text, isGap)
	if end < 0 {
		end = len(text)
	}
	return strings.ToLower(text[:end]), strings.TrimLeftFunc(text[end:], isGap)
}

// Option removes any of some words from text, with their commas, and reports whether there was one.
func Option(text string, words ...string) (rest string, found bool) {
	const commas = ",，、"
	all := strings.Fields(strings.NewReplacer("，", "， ", "、", "、 ").Replace(text))
	kept := slices.DeleteFunc(slices.Clone(all), func(word string) bool {
		return IsAny(strings.ToLower(strings.TrimRight(word, commas)), words...)
	})
	rest = strings.NewReplacer("， ", "，", "、 ", "、").Replace(strings.Join(kept, " "))
	return strings.TrimRight(rest, commas), len(kept) < len(all)
}

// IsOff reports whether a text says "off".
func IsOff(text string) bool { return IsAny(strings.ToLower(text), "off", "关", "关闭") }
