package index

import "iter"

// blockBytes bounds what adding a doc rewrites for each of its terms.
const blockBytes = 256

// postings lists the docs that hold a term. Each is a varint of the distance
// from the doc before, doubled, and plus one if a count above one follows.
type postings struct {
	term               string
	docs, last, blocks int
	tail               []byte
}

func (r *records) postings(term string) postings {
	p := postings{term: term}
	if data := r.get(tailPrefix + term); data != nil {
		p.docs = r.number(&data)
		p.last = r.number(&data)
		p.blocks = r.number(&data)
		p.tail = data
	}
	return p
}

func (p postings) blockKey(n int) string { return numbered(blockPrefix+p.term+"\x00", n) }

// extend adds docs, which ascend and repeat once for each use of the term.
func (r *records) extend(term string, docs []int32) {
	p := r.postings(term)
	for len(docs) > 0 {
		doc, count := int(docs[0]), 1
		for count < len(docs) && docs[count] == docs[0] {
			count++
		}
		if count == 1 {
			p.tail = appendNumbers(p.tail, (doc-p.last)*2)
		} else {
			p.tail = appendNumbers(p.tail, (doc-p.last)*2+1, count)
		}
		p.docs, p.last, docs = p.docs+1, doc, docs[count:]
		if len(p.tail) >= blockBytes {
			r.put(p.blockKey(p.blocks), p.tail)
			p.blocks, p.tail = p.blocks+1, nil
		}
	}
	r.put(tailPrefix+term, append(appendNumbers(nil, p.docs, p.last, p.blocks), p.tail...))
}

// each yields every doc of p, all below limit, with its count.
func (r *records) each(p postings, limit int) iter.Seq2[int, int] {
	return func(yield func(doc, count int) bool) {
		doc, seen := 0, 0
		for block := 0; block <= p.blocks && !r.damaged; block++ {
			data := p.tail
			if block < p.blocks {
				data = r.get(p.blockKey(block))
				r.damaged = data == nil
			}
			for len(data) > 0 {
				step, count := r.number(&data), 1
				if step%2 == 1 {
					count = r.number(&data)
				}
				doc, seen = doc+step/2, seen+1
				if doc >= limit {
					r.damaged = true
					return
				}
				if !yield(doc, count) {
					return
				}
			}
		}
		r.damaged = r.damaged || seen != p.docs
	}
}
