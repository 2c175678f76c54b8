package index

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed related.txt
var relatedText string

// relatedTerms maps a term to those that a search for it also finds.
var relatedTerms = sync.OnceValue(func() map[string][]string {
	related, words := map[string][]string{}, newTokenizer()
	for line := range strings.Lines(relatedText) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		alike, kinds, _ := strings.Cut(line, ":")
		all := words.oneTermEach(alike + " " + kinds)
		for _, term := range words.oneTermEach(alike) {
			related[term] = append(related[term], all...)
		}
	}
	return related
})

// oneTermEach returns a term for each word of a list. That of a Chinese word is its first pair of characters.
func (t tokenizer) oneTermEach(list string) (found []string) {
	for word := range strings.FieldsSeq(list) {
		terms := t.terms(nil, word)
		firstPair := slices.IndexFunc(terms, func(term string) bool { return !isLoneChar(term) })
		found = append(found, terms[max(firstPair, 0)])
	}
	return found
}

// relatedTo returns, for each of a query's terms that has any, the related terms that are in the index and not in the query.
func (x *search) relatedTo(terms []term) (groups [][]postings) {
	taken := map[string]bool{}
	for _, t := range terms {
		taken[t.term] = true
	}
	for _, t := range terms {
		var group []postings
		for _, other := range relatedTerms()[t.term] {
			if taken[other] {
				continue
			}
			taken[other] = true
			if p := x.postings(other); p.docs > 0 {
				group = append(group, p)
			}
		}
		if len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// scoreRelated scores each group of related terms as if it were one term, until the budget is spent.
func (x *search) scoreRelated(groups [][]postings, budget int) {
	for _, group := range groups {
		docs := 0
		for _, p := range group {
			if p.docs <= budget {
				x.countUses(p, 0)
				docs, budget = docs+p.docs, budget-p.docs
			}
		}
		x.addScore(weight.related, min(docs, x.totals.docs))
	}
}
