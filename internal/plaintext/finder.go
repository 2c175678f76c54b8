package plaintext

import (
	"slices"
	"strings"
)

const (
	// startBytes is how much of a text a clip must have to be known for one.
	startBytes = 16
	// headBytes is that for a clip with no "…", which only its length tells from a text that starts alike.
	headBytes = 200
)

// Finder knows some texts, and finds what Line and Head have made of them.
type Finder struct{ byStart map[string][]string }

// flat undoes what quoting and Line do to the space in a text.
func flat(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool { return word == ">" }), " ")
}

// Add makes a text known.
func (f *Finder) Add(text string) {
	if text = flat(text); len(text) > startBytes {
		if f.byStart == nil {
			f.byStart = map[string][]string{}
		}
		f.byStart[text[:startBytes]] = append(f.byStart[text[:startBytes]], text)
	}
}

// In reports whether text holds the start of a known text, cut short.
func (f *Finder) In(text string) bool {
	if len(f.byStart) == 0 || len(text) < headBytes && !strings.Contains(text, "…") {
		return false
	}
	for text = flat(text); len(text) >= startBytes; text = text[1:] {
		for _, source := range f.byStart[text[:startBytes]] {
			same := 0
			for same < min(len(text), len(source)) && text[same] == source[same] {
				same++
			}
			// The sign may share its first bytes with the character that it replaced.
			rest := text[len(Head(text, same)):]
			if strings.HasPrefix(rest, "…") || rest == "" && same >= headBytes {
				return true
			}
		}
	}
	return false
}
