package index

import "slices"

// A search reads at most this many postings. It starts with the rarest terms, so only the commonest
// are left out.
const (
	maxPostings   = 80_000
	quickPostings = 2500
)

const maxVariants = 4

// plan is what a query asks for, looked up in the index but not yet weighed.
type plan struct {
	terms    []term
	related  [][]postings
	speakers []postings
	dates    spans
	wanted   byte // the flags of a doc that holds the kind of answer that is asked for
	budget   int  // in postings
	quick    bool
}

// plan also reports whether the search could find anything.
func (x *search) plan(q Query) (p plan, promising bool) {
	text := shorten(q.Text)
	p = plan{budget: maxPostings, quick: q.Quick}
	p.terms, p.speakers = x.lookUp(newTokenizer().query(text))
	hasKnownTerm := len(p.terms) > 0 && p.terms[0].docs > 0
	if q.Quick {
		p.budget = quickPostings
		if !hasKnownTerm || p.terms[0].docs > p.budget || !x.canBeStrong(p.terms) {
			return p, false
		}
		p.speakers = slices.DeleteFunc(p.speakers, func(speaker postings) bool { return speaker.docs > p.budget })
	} else {
		p.related = x.relatedTo(p.terms)
	}
	p.dates, p.wanted = namedDates(text, q.Now), wantedFlags(text)
	return p, hasKnownTerm || len(p.related) > 0 || len(p.speakers) > 0 || len(p.dates) > 0
}

// canBeStrong reports whether any hit could be Strong, by judging a doc that has all the indexed
// terms.
func (x *search) canBeStrong(terms []term) bool {
	var held termSet
	for i, t := range terms[:min(len(terms), maxTerms)] {
		if t.docs > 0 {
			held |= 1 << i
		}
	}
	return isStrong(terms, held, x.totals.docs)
}

// lookUp finds the postings of the terms, and of the speakers that they name.
func (x *search) lookUp(terms []term) (_ []term, speakers []postings) {
	for i := range terms {
		t := &terms[i]
		t.postings = x.postings(t.term)
		if speaker := x.postings(speakerMark + t.term); speaker.docs > 0 {
			speakers = append(speakers, speaker)
			t.isSpeaker, t.topical = true, false
		}
	}
	for _, t := range terms {
		if root := t.root(); root != "" && len(terms) < maxTerms {
			terms = x.appendVariants(terms, root)
		}
	}
	sortRarestFirst(terms)
	return terms, speakers
}

func (x *search) appendVariants(terms []term, root string) []term {
	limit := min(len(terms)+maxVariants, maxTerms)
	for key := range keywords.Scan(x.tx, x.scope, tailPrefix+root, "") {
		if len(terms) == limit {
			break
		}
		variant := key[len(tailPrefix):]
		if !slices.ContainsFunc(terms, func(t term) bool { return t.term == variant }) {
			terms = append(terms, term{postings: x.postings(variant), weight: variantWeight})
		}
	}
	return terms
}
