package plaintext

import (
	"slices"
	"strings"
)

const (
	// startBytes is how much of a known text a clip must repeat to be recognised.
	startBytes = 16
	// headBytes is how much it must repeat if it does not end in "…". Without that sign, only its length shows
	// that it is a clip and not another text that starts the same way.
	headBytes = 200
)

// Finder recognises clips of known texts: their beginnings, as Line and Head cut them.
type Finder struct {
	byStart map[string][]string
	// whole holds the known texts that are also recognised uncut.
	whole map[string]bool
}

// flat removes line breaks, repeated spaces and quote marks (>), which a clip may have lost or gained.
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

// AddWhole is Add for a text whose whole copies count too. A short one counts only by itself.
func (f *Finder) AddWhole(text string) {
	f.Add(text)
	if f.whole == nil {
		f.whole = map[string]bool{}
	}
	f.whole[flat(text)] = true
}

// In reports whether text holds the start of a known text, cut short, or all of one that AddWhole was given.
func (f *Finder) In(text string) bool {
	if len(f.whole) == 0 && (len(f.byStart) == 0 || len(text) < headBytes && !strings.Contains(text, "…")) {
		return false
	}
	if text = flat(text); text != "" && f.whole[text] {
		return true
	}
	for ; len(text) >= startBytes; text = text[1:] {
		for _, source := range f.byStart[text[:startBytes]] {
			same := 0
			for same < min(len(text), len(source)) && text[same] == source[same] {
				same++
			}
			// The match is cut back to a whole character, since "…" may share its first bytes with the one that it
			// replaced.
			rest := text[len(Head(text, same)):]
			if strings.HasPrefix(rest, "…") || rest == "" && same >= headBytes || same == len(source) && f.whole[source] {
				return true
			}
		}
	}
	return false
}
