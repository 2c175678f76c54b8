package index

import (
	"cmp"
	"math"
	"slices"

	"brolly/internal/plaintext"
)

const (
	// A long message is mostly something pasted, with the request at one end.
	queryEndBytes = 600
	// maxTerms is also the number of bits in a termSet.
	maxTerms = 32

	// BM25's k1 and b. A long message mostly says more, so length counts little against it.
	saturation   = 0.9
	lengthWeight = 0.25

	fragmentWeight  = 0.5
	smallTalkWeight = 0.6
	relativeWeight  = 0.5
)

// termSet has a bit for each term of a query.
type termSet uint32

// term is one of a query's distinct terms.
type term struct {
	postings
	weight  float64
	topical bool
}

func shorten(query string) string {
	if len(query) <= 2*queryEndBytes {
		return query
	}
	return plaintext.Head(query, queryEndBytes) + " " + plaintext.Tail(query, queryEndBytes)
}

func (t tokenizer) query(text string) (terms []term) {
	seen := map[string]bool{}
	for _, word := range t.terms(nil, text) {
		if seen[word] {
			continue
		}
		seen[word] = true
		next := term{postings: postings{term: word}, weight: 1, topical: isTopical(word)}
		if isFragment(word) {
			next.weight *= fragmentWeight
		}
		if !next.topical {
			next.weight *= smallTalkWeight
		}
		terms = append(terms, next)
	}
	return terms
}

// root returns how the relatives of a term begin, or "" if it has none. They are
// the forms that stemming leaves apart: "photography" for "photo", and the
// endings of languages that have no stemmer here.
func (t term) root() string {
	const minRoot, maxEnding = 5, 2
	letters := []rune(t.term)
	if !t.topical || len(letters) < minRoot || scriptOf(letters[0]) == digit {
		return ""
	}
	return string(letters[:max(minRoot, len(letters)-maxEnding)])
}

// sortRarestFirst puts the terms that no doc holds last.
func sortRarestFirst(terms []term) {
	slices.SortStableFunc(terms, func(a, b term) int {
		return cmp.Compare(cmp.Or(a.docs, math.MaxInt), cmp.Or(b.docs, math.MaxInt))
	})
}

// rarity is BM25's inverse document frequency.
func rarity(holding, docs int) float64 {
	return math.Log(1 + (float64(docs-holding)+0.5)/(float64(holding)+0.5))
}

// saturate is BM25's worth of count uses in a text of the given length, where 1 is the mean.
func saturate(count, length float64) float64 {
	return count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*length))
}

const (
	// A match is rare if chance would give it to no more than a few docs, or a small share of them.
	fewDocs   = 5
	rareShare = 0.02
	// How much of a query's topic a rare match must cover, with a whole word and without.
	wordCoverage, fragmentCoverage = 0.3, 0.4
	// A match of whole words that is as rare as tellingShare needs to cover no more.
	tellingShare = 0.001
)

// isStrong judges a doc, among so many docs, by the terms that its own words match.
func isStrong(terms []term, matched termSet, docs int) bool {
	var topic, covered float64
	chance, wordChance, needed := 1.0, 1.0, fragmentCoverage
	for i, t := range terms {
		worth := 0.0
		if t.topical {
			worth = t.weight * rarity(max(t.docs, 1), docs)
		}
		topic += worth
		if i >= maxTerms || matched&(1<<i) == 0 {
			continue
		}
		covered += worth
		share := float64(t.docs) / float64(docs)
		chance *= share
		if t.topical && !isFragment(t.term) {
			wordChance, needed = wordChance*share, wordCoverage
		}
	}
	rare := chance <= max(rareShare, fewDocs/float64(docs))
	return covered > 0 && rare && (covered >= needed*topic || wordChance <= tellingShare)
}
