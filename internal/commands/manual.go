package commands

import (
	"brolly"
	_ "embed"
	"io/fs"
	"slices"
	"strings"

	"brolly/internal/plaintext/lazy"
	"brolly/internal/stable"
)

const (
	maxPassageBytes = 2500
	// subjectWeight is how many times a heading and its keywords count, since they say most.
	subjectWeight = 3
	shortlist     = 8
)

// passage is the text under one heading of the manual, or a piece of it.
type passage struct{ heading, text string }

// keywordLines each have headings of the manual and /commands, and then everyday words that lead to them.
//
//go:embed keywords.txt
var keywordLines string

// readKeywords returns the everyday words for each heading of the manual and each /command that has some.
func readKeywords() map[string]string {
	keywords := map[string]string{}
	for line := range strings.Lines(keywordLines) {
		if targets, words, found := strings.Cut(line, " = "); found {
			for target := range strings.SplitSeq(targets, " + ") {
				keywords[target] += words
			}
		}
	}
	return keywords
}

// searchManual returns the passages that best match some words, as Markdown.
// It reads the pages each time, since that is quick and seldom needed.
func searchManual(words string, keywords map[string]string, most int) (found []string) {
	pages, _ := fs.Glob(brolly.Manual, "docs/*.md") // the pattern is valid
	var all []passage
	for _, page := range pages {
		if text, err := fs.ReadFile(brolly.Manual, page); err == nil {
			all = append(all, passagesOf(string(text))...)
		}
	}
	subjects, texts := make([]string, len(all)), make([]string, len(all))
	for i, p := range all {
		subjects[i] = p.heading + " "
		if i == 0 || all[i-1].heading != p.heading { // a section's keywords lead to its start
			subjects[i] += keywords[p.heading]
		}
		texts[i] = strings.Repeat(subjects[i], subjectWeight) + p.text
	}
	linkToPage := lazy.Compile(`\[([^\]]+)\]\([\w.-]*(#[\w-]+)?\)`)
	for _, i := range merge(best(texts, words, shortlist), best(subjects, words, shortlist), most) {
		found = append(found, "**"+all[i].heading+"**\n\n"+linkToPage.ReplaceAllString(strings.TrimSpace(all[i].text), "$1"))
	}
	return found
}

// merge returns the passages of byText whose places in the two rankings add up to least. By its text alone, a short
// passage can come first by chance.
func merge(byText, bySubject []int, most int) []int {
	places := func(passage int) int {
		other := slices.Index(bySubject, passage)
		if other < 0 {
			other = len(bySubject)
		}
		return slices.Index(byText, passage) + other
	}
	chosen := slices.Clone(byText)
	stable.Sort(chosen, func(a, b int) int { return places(a) - places(b) })
	return chosen[:min(len(chosen), most)]
}

// passagesOf cuts a page at its headings, and a long section between two lines outside code.
func passagesOf(page string) (all []passage) {
	var title string
	inCode := false
	for line := range strings.Lines(page) {
		heading := strings.TrimSpace(strings.TrimLeft(line, "#"))
		switch last := len(all) - 1; {
		case last < 0:
			title, all = heading, []passage{{heading: heading}}
		case !inCode && strings.HasPrefix(line, "#"):
			all = append(all, passage{heading: title + ": " + heading})
		case !inCode && len(all[last].text)+len(line) > maxPassageBytes:
			all = append(all, passage{all[last].heading, line})
		default:
			all[last].text += line
		}
		if strings.HasPrefix(line, "```") {
			inCode = !inCode
		}
	}
	return all
}
