package index

import (
	"cmp"
	"container/heap"
	"math"
	"time"

	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Query is a search of one scope.
type Query struct {
	Text string
	// Now is in the person's zone, for dates such as "yesterday" and "上个月".
	Now   time.Time
	Limit int
	// Skip, if set, leaves docs out. They do not count towards Limit.
	Skip func(ref string) bool
	// Quick looks only for rare terms, which is enough to find Strong hits and
	// costs little however large the scope has grown.
	Quick bool
	// Read, if set, returns a doc's text, so that the search can learn from its first hits.
	Read func(ref string) string
}

// Hit is a doc that was found. Scores compare only within one result.
type Hit struct {
	Ref   string
	Score float64
	// Strong is true if the doc's own text matches a rare part of the query. Such a hit may be shown to
	// the model unasked.
	Strong bool
}

// Search returns the best docs first, and the newer of two equals. Its only
// error is ErrDamaged.
func Search(tx *store.Tx, s scope.ID, q Query) ([]Hit, error) {
	x := search{records: records{tx: tx, scope: s}}
	var hits []Hit
	x.totals = x.header()
	if x.totals.docs > 0 && q.Limit > 0 {
		hits = x.run(q)
	}
	if x.damaged {
		return nil, ErrDamaged
	}
	return hits, nil
}

type search struct {
	records
	totals    header
	chunks    [][]byte
	docs      []docScore
	exchanges []tally
	// The docs and exchanges in which the current term has counted so far.
	touchedDocs, touchedExchanges []int32
}

// tally holds a score, and the weighted uses of the current term.
type tally struct{ score, uses float32 }

type docScore struct {
	tally
	matched termSet
	// named is true if the query names its speaker, and subject if that is the first of several names.
	named, subject bool
}

func (x *search) run(q Query) (hits []Hit) {
	p, promising := x.plan(q)
	if !promising {
		return nil
	}
	for _, c := range x.choose(x.rank(p, q.Read), q) {
		hits = append(hits, Hit{
			Ref:    c.ref,
			Score:  float64(c.worth()),
			Strong: isStrong(p.terms, x.docs[c.doc].matched, x.totals.docs),
		})
	}
	return hits
}

// rank scores the docs that a plan finds. With read, it also learns from the first of them.
func (x *search) rank(p plan, read func(ref string) string) ranking {
	if !x.allocate() {
		return nil
	}
	x.scoreRelated(p.related, x.score(p.terms, p.budget))
	x.markSpeakers(p.speakers)
	best := x.candidates(p.dates, p.wanted, p.quick)
	if read != nil && len(best) > 0 {
		x.boostAgreement(best, p.terms, read)
	}
	return best
}

type choice struct {
	candidate
	ref string
}

// choose takes the best candidates that the query does not skip, and puts them in order.
func (x *search) choose(best ranking, q Query) (chosen []choice) {
	for len(best) > 0 && len(chosen) < q.Limit {
		c := best.take()
		ref := x.ref(int(c.doc))
		if x.damaged {
			return nil
		}
		if q.Skip == nil || !q.Skip(ref) {
			chosen = append(chosen, choice{c, ref})
		}
	}
	stable.Sort(chosen, func(a, b choice) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.doc, a.doc)) })
	return chosen
}

// allocate makes room for the scores, and reports whether the index is sound. It first checks the totals against
// the last chunk, since a damaged total could be huge.
func (x *search) allocate() (sound bool) {
	lastChunk := (x.totals.docs - 1) / chunkDocs
	x.entries(x.totals, lastChunk)
	x.damaged = x.damaged || x.totals.exchanges > x.totals.docs
	if x.damaged {
		return false
	}
	x.chunks = make([][]byte, lastChunk+1)
	x.docs = make([]docScore, x.totals.docs)
	x.exchanges = make([]tally, x.totals.exchanges)
	return true
}

// score reads the terms' postings, the rarest first, until the budget is spent. It returns what is left of that.
func (x *search) score(terms []term, budget int) (left int) {
	for i, t := range terms[:min(len(terms), maxTerms)] {
		budget -= t.docs
		if t.docs == 0 || i > 0 && budget < 0 {
			break
		}
		x.countUses(t.postings, 1<<i)
		if t.isSpeaker {
			t.weight *= weight.name
		}
		x.addScore(t.weight, t.docs)
	}
	return budget
}

func (x *search) markSpeakers(speakers []postings) {
	for i, speaker := range speakers[:min(len(speakers), maxTerms)] {
		for doc := range x.docsOf(speaker, x.totals.docs) {
			x.docs[doc].named = true
			x.docs[doc].subject = x.docs[doc].subject || i == 0 && len(speakers) > 1
		}
	}
}

func (x *search) entry(doc int) entry {
	chunk := doc / chunkDocs
	if x.chunks[chunk] == nil {
		x.chunks[chunk] = x.entries(x.totals, chunk)
	}
	return entryIn(x.chunks[chunk], doc)
}

// countUses adds up the uses of a term for its docs, their neighbours and their exchanges.
func (x *search) countUses(p postings, bit termSet) {
	for doc, use := range x.docsOf(p, x.totals.docs) {
		e, uses := x.entry(doc), float64(use.count)
		x.docs[doc].matched |= bit
		x.addUses(doc, uses)
		forward := weight.neighbour
		if use.asked {
			forward = weight.question
		}
		if next := doc + e.after(); next != doc && x.addUses(next, uses*forward) {
			if step := x.entry(next).after(); step > 0 {
				x.addUses(next+step, uses*weight.earlier)
			}
		}
		if previous := doc - e.before(); previous != doc && x.addUses(previous, uses*weight.neighbour) {
			if step := x.entry(previous).before(); step > 0 {
				x.addUses(previous-step, uses*weight.later)
			}
		}
		exchange := x.exchange(e)
		if exchange.uses == 0 {
			x.touchedExchanges = append(x.touchedExchanges, int32(e.exchange()))
		}
		exchange.uses += float32(uses)
	}
}

func (x *search) addUses(doc int, uses float64) bool {
	if doc < 0 || doc >= len(x.docs) {
		x.damaged = true
		return false
	}
	if x.docs[doc].uses == 0 {
		x.touchedDocs = append(x.touchedDocs, int32(doc))
	}
	x.docs[doc].uses += float32(uses)
	return true
}

func (x *search) exchange(e entry) *tally {
	if n := e.exchange(); n >= 0 && n < len(x.exchanges) {
		return &x.exchanges[n]
	}
	x.damaged = true
	return new(tally)
}

// addScore turns the counted uses of a term into score, and clears them for the next term.
func (x *search) addScore(termWeight float64, holding int) {
	if x.damaged {
		return
	}
	worth := termWeight * rarity(holding, x.totals.docs)
	perTerm := float64(x.totals.docs) / float64(max(x.totals.terms, 1))
	for _, doc := range x.touchedDocs {
		x.docs[doc].addScore(worth, float64(x.entry(int(doc)).length())*perTerm)
	}
	worth = termWeight * rarity(len(x.touchedExchanges), x.totals.exchanges)
	for _, exchange := range x.touchedExchanges {
		x.exchanges[exchange].addScore(worth, 1)
	}
	x.touchedDocs, x.touchedExchanges = x.touchedDocs[:0], x.touchedExchanges[:0]
}

func (t *tally) addScore(worth, length float64) {
	t.score += float32(worth * saturate(float64(t.uses), length, weight.length))
	t.uses = 0
}

// candidates gives each doc that matched its final score. With directOnly, it skips the docs that
// matched only through a neighbour, a date or a speaker.
func (x *search) candidates(dates spans, wanted byte, directOnly bool) ranking {
	var best ranking
	base := x.base()
	for doc, d := range x.docs {
		if directOnly && d.matched == 0 || d.score == 0 && !d.named && len(dates) == 0 {
			continue
		}
		e := x.entry(doc)
		inPeriod := dates.contain(e.day())
		if d.score == 0 && !d.named && !inPeriod {
			continue
		}
		score := float64(d.score) + weight.exchange*float64(x.exchange(e).score) + base
		if e.is(wanted) {
			score *= weight.answer
		}
		if e.is(isQuestion) {
			score *= weight.asking
		}
		if inPeriod {
			score *= weight.inPeriod
		}
		if d.named {
			score *= weight.speaker
		}
		if d.subject {
			score *= weight.subject
		}
		best = append(best, candidate{doc: int32(doc), score: float32(score), news: float32(newsIn(e))})
	}
	heap.Init(&best)
	return best
}

// base shrinks in a small index, as the worth of every word does. Otherwise a date or a speaker would outweigh any match.
func (x *search) base() float64 {
	const smallIndex = 300
	return weight.base * min(1, rarity(1, x.totals.docs)/rarity(1, smallIndex))
}

// newsIn returns a factor that grows with the signs that a doc tells of something new.
func newsIn(e entry) float64 {
	news := 1 + (weight.fresh-1)*math.Sqrt(float64(e.newTerms())/maxNewTerms)
	if e.is(namesTime) {
		news *= weight.tellsWhen
	}
	if e.before() == 0 && e.after() > 0 {
		news *= weight.opening
	}
	return news
}
