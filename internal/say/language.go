package say

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/segmentio/encoding/json"

	"brolly"
)

// Lang is a language's two-letter code. It need not have a file, and the zero value reads as English.
type Lang string

// The languages that brolly's parsers read, and the value for one that cannot be told.
const (
	English Lang = "en"
	Chinese Lang = "zh"
	Unknown Lang = "und"
)

//go:embed languages/*.json
var files embed.FS

// catalogues reads each language's files when it is first needed.
var catalogues = map[Lang]func() catalogue{}

func init() {
	names, _ := fs.Glob(files, "languages/*.json") // the pattern is well formed
	for _, name := range names {
		lang := Lang(strings.TrimSuffix(path.Base(name), ".json"))
		catalogues[lang] = sync.OnceValue(func() catalogue {
			phrases := map[Phrase]json.RawMessage{}
			if readAll(phrases, files, name); lang == English {
				readAll(phrases, brolly.Phrases, "*/*/phrases.json")
			}
			return newCatalogue(phrases)
		})
	}
}

// readAll ignores errors: a test reads every file, and what is missing falls back to English.
func readAll(phrases map[Phrase]json.RawMessage, from embed.FS, pattern string) {
	names, _ := fs.Glob(from, pattern)
	for _, name := range names {
		text, _ := from.ReadFile(name)
		_, _ = json.Parse(text, &phrases, json.ZeroCopy)
	}
}

// Languages lists those that brolly can answer in, English first.
func Languages() []Lang {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(catalogues)), func(l Lang) bool { return l == English })
	return append([]Lang{English}, others...)
}

// Codes is Languages, as people type them.
func Codes() (codes []string) {
	for _, lang := range Languages() {
		codes = append(codes, string(lang))
	}
	return codes
}

func (l Lang) translate(id Phrase, count int) string {
	phrases, found := catalogues[l]
	if !found {
		return ""
	}
	return phrases().text(id, l, count)
}
