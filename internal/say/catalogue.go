package say

import (
	"cmp"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// forms is a phrase in one language. A file gives one text, or a text for each plural form that the language has.
type forms struct{ Zero, One, Two, Few, Many, Other string }

// readForms decodes a phrase as a file gives it.
func readForms(encoded []byte) (f forms, err error) {
	if encoded[0] == '"' {
		err = json.Unmarshal(encoded, &f.Other)
	} else {
		err = json.Unmarshal(encoded, &f)
	}
	return f, err
}

// The separators in a catalogue, which JSON never contains.
const (
	endOfID   = "\x00"
	endOfLine = "\x01"
)

// catalogue is a language's phrases as sorted lines, all cut from one string. That takes a quarter of a map's memory.
// A line is an id and its JSON, which is decoded only when the phrase is used.
type catalogue []string

func newCatalogue(phrases map[Phrase]json.RawMessage) catalogue {
	lines := make([]string, 0, len(phrases))
	for id, encoded := range phrases {
		lines = append(lines, string(id)+endOfID+string(encoded))
	}
	slices.Sort(lines)
	return strings.Split(strings.Join(lines, endOfLine), endOfLine)
}

// text returns a phrase's text for a count, or "" if the catalogue lacks it. A negative count picks the general form.
func (c catalogue) text(id Phrase, l Lang, count int) string {
	at, _ := slices.BinarySearch(c, string(id))
	if at == len(c) {
		return ""
	}
	found, encoded, _ := strings.Cut(c[at], endOfID)
	if found != string(id) || encoded == "" {
		return ""
	}
	f, _ := readForms([]byte(encoded)) // a test reads every phrase
	if count < 0 || f == (forms{Other: f.Other}) {
		return f.Other
	}
	texts := map[plural.Form]string{plural.Zero: f.Zero, plural.One: f.One, plural.Two: f.Two, plural.Few: f.Few, plural.Many: f.Many}
	return cmp.Or(texts[plural.Cardinal.MatchPlural(language.Make(string(l)), count, 0, 0, 0, 0)], f.Other)
}
