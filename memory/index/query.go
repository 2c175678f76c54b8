package index

import (
	"cmp"
	"math"

	"brolly/internal/plaintext"
	"brolly/internal/stable"
)

const (
	// A long message is mostly something pasted, with the request at one end.
	queryEndBytes = 600
	// maxTerms is also the number of bits in a termSet.
	maxTerms = 32

	// saturation is BM25's k1.
	saturation = 0.9

	loneCharWeight  = 0.5
	smallTalkWeight = 0.6
	variantWeight   = 0.5
)

// termSet has a bit for each term of a query.
type termSet uint32

// term is one of a query's distinct terms.
type term struct {
	postings
	weight    float64
	topical   bool
	isSpeaker bool
}

func shorten(query string) string {
	if len(query) <= 2*queryEndBytes {
		return query
	}
	return plaintext.Head(query, queryEndBytes) + " " + plaintext.Tail(query, queryEndBytes)
}

// query returns the distinct terms of a query. If it has only stop words, each is looked for as a name.
func (t tokenizer) query(text string) (terms []term) {
	words := t.terms(nil, text)
	if len(words) == 0 {
		for w := wordsOf(text); w.next(); {
			if w.kind < hanOrKana && !w.negated {
				words = append(words, nameTerm(w.text))
			}
		}
	}
	seen := map[string]bool{}
	for _, word := range words {
		if seen[word] {
			continue
		}
		seen[word] = true
		next := term{postings: postings{term: word}, weight: 1, topical: isTopical(word)}
		if isLoneChar(word) {
			next.weight *= loneCharWeight
		}
		if !next.topical {
			next.weight *= smallTalkWeight
		}
		terms = append(terms, next)
	}
	return terms
}

// root returns the prefix that a term's variants share, or "" if it has none. Variants are the related
// words that stemming misses, such as "photography" for "photo", or other endings in a language with
// no stemmer here.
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
	stable.Sort(terms, func(a, b term) int {
		return cmp.Compare(cmp.Or(a.docs, math.MaxInt), cmp.Or(b.docs, math.MaxInt))
	})
}

// rarity is BM25's inverse document frequency.
func rarity(holding, docs int) float64 {
	return math.Log(1 + (float64(docs-holding)+0.5)/(float64(holding)+0.5))
}

// saturate is BM25's term frequency for count uses in a text. length is relative to the mean.
func saturate(count, length, lengthWeight float64) float64 {
	return count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*length))
}

const (
	// A match is rare if at most fewDocs docs, or rareShare of them, would have it by chance.
	fewDocs   = 5
	rareShare = 0.02
	// The share of a query's weight that a rare match must cover: less if it has a whole word, more if
	// only lone characters.
	wordCoverage, loneCharCoverage = 0.3, 0.4
	// A match of whole words that is this rare is strong however little of the query it covers.
	veryRareShare = 0.001
)

// isStrong reports whether the terms that a doc matched make it a Strong hit, in an index of so many
// docs.
func isStrong(terms []term, matched termSet, docs int) bool {
	var topic, covered float64
	var sharesSubject bool
	chance, wordChance, needed := 1.0, 1.0, loneCharCoverage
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
		isSubject := t.topical && !isCommon(t.term)
		sharesSubject = sharesSubject || isSubject
		if isSubject && !isLoneChar(t.term) {
			wordChance, needed = wordChance*share, wordCoverage
		}
	}
	rare := chance <= max(rareShare, fewDocs/float64(docs))
	return sharesSubject && rare && (covered >= needed*topic || wordChance <= veryRareShare)
}
