package index

import (
	"cmp"
	"container/heap"
	"maps"
	"math"
	"slices"

	"brolly/internal/plaintext"
	"brolly/internal/stable"
)

// The best feedbackHits hits are read, up to feedbackBytes of each, for the feedbackTerms terms that mark them most.
const (
	feedbackHits  = 10
	feedbackBytes = 1000
	feedbackTerms = 10
)

// mark is a term of the first hits.
type mark struct {
	postings
	// rarity is 0 for a term that says nothing of a subject.
	rarity float64
	// parts holds what each of the first hits adds to weight.
	parts  map[int32]float64
	weight float64
}

// boostAgreement raises the docs that share rare words with the best ones. What was said about one subject on
// different days has those words in common, though the query may have none of them.
func (x *search) boostAgreement(all ranking, asked []term, read func(ref string) string) {
	shared := map[int32]float64{}
	for _, m := range x.marksOfBest(slices.Clone(all), asked, read) {
		for doc := range x.docsOf(m.postings, x.totals.docs) {
			// A hit gains nothing by agreeing with itself.
			shared[int32(doc)] += m.weight - m.parts[int32(doc)]
		}
	}
	rarest := rarity(1, x.totals.docs)
	for i, c := range all {
		if amount := shared[c.doc]; amount > 0 {
			// This is close to the doc's mean cosine with the first hits, and at most 1.
			likeness := amount / rarest / math.Sqrt(float64(x.entry(int(c.doc)).length()+1))
			all[i].score *= float32(1 + weight.agreement*likeness)
		}
	}
	heap.Init(&all)
}

// marksOfBest returns the terms that best tell the first hits from other docs, leaving out the query's own.
func (x *search) marksOfBest(best ranking, asked []term, read func(ref string) string) []*mark {
	words, known := newTokenizer(), map[string]*mark{}
	for _, t := range asked {
		known[t.term] = &mark{}
	}
	for _, hit := range firstHits(best) {
		var marks []*mark
		var squares float64
		for _, t := range words.query(plaintext.Head(read(x.ref(int(hit.doc))), feedbackBytes)) {
			if known[t.term] == nil {
				known[t.term] = x.markOf(t)
			}
			if m := known[t.term]; m.rarity > 0 {
				marks, squares = append(marks, m), squares+m.rarity*m.rarity
			}
		}
		for _, m := range marks {
			m.parts[hit.doc] = hit.say * m.rarity * m.rarity / (math.Sqrt(squares) + 1)
			m.weight += m.parts[hit.doc]
		}
	}
	marks := slices.DeleteFunc(slices.Collect(maps.Values(known)), func(m *mark) bool { return m.weight == 0 })
	stable.Sort(marks, func(a, b *mark) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.term, b.term)) })
	return marks[:min(len(marks), feedbackTerms)]
}

type firstHit struct {
	doc int32
	say float64
}

// firstHits takes the hits to learn from. Their says add up to 1, and the better have more.
func firstHits(best ranking) (hits []firstHit) {
	var total float64
	for range min(len(best), feedbackHits) {
		c := best.take()
		say := float64(c.worth()) * float64(c.worth())
		hits, total = append(hits, firstHit{c.doc, say}), total+say
	}
	for i := range hits {
		hits[i].say /= total
	}
	return hits
}

func (x *search) markOf(t term) *mark {
	if !t.topical || isCommon(t.term) || isLoneChar(t.term) {
		return &mark{}
	}
	p := x.postings(t.term)
	if p.docs < 2 || p.docs > quickPostings || x.postings(speakerMark+t.term).docs > 0 {
		return &mark{}
	}
	return &mark{postings: p, rarity: rarity(p.docs, x.totals.docs), parts: map[int32]float64{}}
}
