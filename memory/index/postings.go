package index

import "iter"

// blockBytes is the size at which a term's newest postings are sealed into a block, so that adding a
// doc rewrites little.
const blockBytes = 256

// postings lists the docs that hold a term. Each doc is a varint: twice its distance from the doc
// before. If the doc has the term more than once or in a question, one is added, and a second
// varint follows: twice the count, plus one for a question.
type postings struct {
	term               string
	docs, last, blocks int
	tail               []byte
}

// mention is one use of a term. asked is true if its sentence is a question.
type mention struct {
	doc   int32
	asked bool
}

// usage sums up a doc's mentions of a term.
type usage struct {
	count int
	asked bool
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

// addPostings adds mentions to a term's postings. They must be in the order of their docs.
func (r *records) addPostings(term string, mentions []mention) {
	p := r.postings(term)
	for len(mentions) > 0 {
		doc, count, asked := int(mentions[0].doc), 0, 0
		for ; count < len(mentions) && int(mentions[count].doc) == doc; count++ {
			if mentions[count].asked {
				asked = 1
			}
		}
		if count == 1 && asked == 0 {
			p.tail = appendNumbers(p.tail, (doc-p.last)*2)
		} else {
			p.tail = appendNumbers(p.tail, (doc-p.last)*2+1, count*2+asked)
		}
		p.docs, p.last, mentions = p.docs+1, doc, mentions[count:]
		if len(p.tail) >= blockBytes {
			r.put(p.blockKey(p.blocks), p.tail)
			p.blocks, p.tail = p.blocks+1, nil
		}
	}
	r.put(tailPrefix+term, append(appendNumbers(nil, p.docs, p.last, p.blocks), p.tail...))
}

// docsOf yields each doc that has a term, with how it uses it. A doc numbered limit or higher means that the
// index is damaged.
func (r *records) docsOf(p postings, limit int) iter.Seq2[int, usage] {
	return func(yield func(int, usage) bool) {
		doc, seen := 0, 0
		for block := 0; block <= p.blocks && !r.damaged; block++ {
			data := p.tail
			if block < p.blocks {
				data = r.get(p.blockKey(block))
				r.damaged = data == nil
			}
			for len(data) > 0 {
				step, use := r.number(&data), usage{count: 1}
				if step%2 == 1 {
					n := r.number(&data)
					use = usage{count: n / 2, asked: n%2 == 1}
				}
				doc, seen = doc+step/2, seen+1
				if doc >= limit {
					r.damaged = true
					return
				}
				if !yield(doc, use) {
					return
				}
			}
		}
		r.damaged = r.damaged || seen != p.docs
	}
}
