package say

import (
	"cmp"
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// Lang is a language's two-letter code. It need not have a file, and the zero value reads as English.
type Lang string

// The languages that brolly's parsers read, and the value for one that cannot be told.
const (
	English Lang = "en"
	Chinese Lang = "zh"
	Unknown Lang = "und"
)

//go:embed languages/*.yaml
var files embed.FS

// translations reads each language's file when it is first needed.
var translations = map[Lang]func() map[string]forms{}

func init() {
	names, _ := fs.Glob(files, "languages/*.yaml") // the pattern is well formed
	for _, name := range names {
		translations[Lang(strings.TrimSuffix(path.Base(name), ".yaml"))] = sync.OnceValue(func() (phrases map[string]forms) {
			text, _ := files.ReadFile(name)    // it was just listed
			_ = yaml.Unmarshal(text, &phrases) // a test reads every file, and what is missing falls back to English
			return phrases
		})
	}
}

// Languages lists those that brolly can answer in, English first.
func Languages() []Lang { return append([]Lang{English}, slices.Sorted(maps.Keys(translations))...) }

// Codes is Languages, as people type them.
func Codes() (codes []string) {
	for _, lang := range Languages() {
		codes = append(codes, string(lang))
	}
	return codes
}

// forms is a translation. A file gives one text, or a text for each plural form that the language has.
type forms struct{ Zero, One, Two, Few, Many, Other string }

func (f *forms) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&f.Other)
	}
	type fields forms
	return node.Decode((*fields)(f))
}

func (l Lang) translate(id string, count int) string {
	phrases, found := translations[l]
	if !found {
		return ""
	}
	return phrases()[id].choose(l, count)
}

func (f forms) choose(l Lang, count int) string {
	if f == (forms{Other: f.Other}) || count < 0 {
		return f.Other
	}
	form := plural.Cardinal.MatchPlural(language.Make(string(l)), count, 0, 0, 0, 0)
	return cmp.Or(map[plural.Form]string{plural.Zero: f.Zero, plural.One: f.One, plural.Two: f.Two, plural.Few: f.Few, plural.Many: f.Many}[form], f.Other)
}

// OwnName is what a language that brolly can answer in calls itself.
var OwnName = New("language.name", "English")
