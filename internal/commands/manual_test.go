package commands

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"brolly"
)

func TestKeywordsLeadOnlyToWhatTheManualHas(t *testing.T) {
	known := map[string]bool{}
	pages, _ := fs.Glob(brolly.Manual, "docs/*.md")
	for _, page := range pages {
		text, _ := brolly.Manual.ReadFile(page)
		for _, p := range passagesOf(string(text)) {
			known[p.heading] = true
		}
	}
	reference, _ := brolly.Manual.ReadFile("docs/commands.md")
	for _, command := range regexp.MustCompile("`/[a-z]+").FindAllString(string(reference), -1) {
		known[strings.TrimPrefix(command, "`")] = true
	}
	for target := range readKeywords() {
		if !known[target] {
			t.Errorf("keywords.txt names %q, which is neither a heading nor a command", target)
		}
	}
}
