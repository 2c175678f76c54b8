// Package index finds what was said: an incremental BM25 index for each scope,
// and embeddings whose ranking can be fused with it.
package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// ErrDamaged means that a record is corrupt or of another version. The remedy
// is to Clear the scope and Add its docs again.
var ErrDamaged = errors.New("the search index is damaged or of another version")

const (
	// exchangeGap is the silence that ends an exchange: a run of messages close together in one thread.
	exchangeGap    = 30 * time.Minute
	maxThreadBytes = 512
	// speakerMark sets the terms of a speaker's name apart from those of the text.
	speakerMark = "@"
)

// Doc is one searchable message or note.
type Doc struct {
	// Ref is opaque, and at most 40 bytes.
	Ref string
	// At is in the person's zone.
	At time.Time
	// Thread names the conversation. Docs that follow each other closely in one thread are neighbours, and
	// a run of them is an exchange. A doc with no Thread has no neighbours.
	Thread        string
	Speaker, Text string
}

// Add appends docs, in order. If it finds the index damaged, the next Search reports that.
func Add(tx *store.Tx, s scope.ID, docs []Doc) {
	b := batch{
		records: records{tx: tx, scope: s}, tokenizer: newTokenizer(),
		chunks: map[int][]byte{}, refs: map[int][]byte{}, threads: map[string]threadEnd{}, uses: map[string][]mention{},
	}
	b.stored = b.header()
	if b.damaged || len(docs) == 0 {
		return
	}
	b.totals = b.stored
	for _, doc := range docs {
		b.add(doc)
	}
	b.write()
}

// Clear removes the scope's keyword index. Its vectors stay.
func Clear(tx *store.Tx, s scope.ID) { keywords.Clear(tx, s, "") }

// batch gathers the changes of one Add, so that each record is written once.
type batch struct {
	records
	tokenizer      tokenizer
	stored, totals header
	chunks, refs   map[int][]byte
	threads        map[string]threadEnd
	uses           map[string][]mention
	scratch        []string
}

// threadEnd is the last doc of a thread. Its zero value is a thread with none.
type threadEnd struct {
	next int // the doc's number plus one
	at   time.Time
}

func (b *batch) add(doc Doc) {
	n := b.totals.docs
	e := make(entry, entryBytes)
	length := min(b.addText(n, e, doc.Text), math.MaxUint16)
	name := b.tokenizer.terms(b.scratch[:0], doc.Speaker)
	for _, term := range name {
		if len(name) == 1 || !isLoneChar(term) {
			b.uses[speakerMark+term] = append(b.uses[speakerMark+term], mention{doc: int32(n)})
		}
	}

	exchange := b.totals.exchanges
	if previous, ok := b.appendToThread(doc, n); ok {
		neighbour := entryIn(b.chunk(previous/chunkDocs), previous)
		exchange = neighbour.exchange()
		e[atBefore], neighbour[atAfter] = byte(n-previous), byte(n-previous)
	} else {
		b.totals.exchanges++
	}
	binary.LittleEndian.PutUint32(e[atExchange:], uint32(exchange))
	binary.LittleEndian.PutUint32(e[atDay:], uint32(dayOf(doc.At)))
	binary.LittleEndian.PutUint16(e[atLength:], uint16(length))

	chunk := n / chunkDocs
	b.chunks[chunk] = append(b.chunk(chunk), e...)
	if b.refs[chunk] == nil && n%chunkDocs > 0 {
		b.refs[chunk] = b.get(numbered(refPrefix, chunk))
		b.damaged = b.damaged || b.refs[chunk] == nil
	}
	b.refs[chunk] = append(appendNumbers(b.refs[chunk], len(doc.Ref)), doc.Ref...)
	b.totals.docs++
	b.totals.terms += length
}

// addText records the terms of doc n, and describes its text in its entry. It returns the number of terms.
func (b *batch) addText(n int, e entry, text string) int {
	b.scratch = b.scratch[:0]
	for rest := text; rest != ""; {
		sentence, asked := firstSentence(rest)
		rest = rest[len(sentence):]
		if asked {
			e[atFlags] |= isQuestion
		}
		first := len(b.scratch)
		b.scratch = b.tokenizer.terms(b.scratch, sentence)
		for _, term := range b.scratch[first:] {
			if e.newTerms() < maxNewTerms && !b.knows(term) && isTopical(term) && !isCommon(term) {
				e[atNewTerms]++
			}
			b.uses[term] = append(b.uses[term], mention{int32(n), asked})
		}
	}
	e[atFlags] |= b.flagsOf(text, b.scratch)
	return len(b.scratch)
}

// knows reports whether an earlier doc has a term.
func (b *batch) knows(term string) bool { return len(b.uses[term]) > 0 || b.postings(term).docs > 0 }

// appendToThread records doc n as the last of its thread. It returns the doc before, if that is close enough to be
// its neighbour.
func (b *batch) appendToThread(doc Doc, n int) (previous int, ok bool) {
	if doc.Thread == "" {
		return 0, false
	}
	key := threadPrefix + plaintext.Tail(doc.Thread, maxThreadBytes)
	end, known := b.threads[key]
	if !known {
		if data := b.get(key); data != nil {
			end.next = b.number(&data)
			seconds, _ := binary.Varint(data)
			end.at = time.Unix(seconds, 0)
		}
	}
	b.threads[key] = threadEnd{next: n + 1, at: doc.At}
	previous = end.next - 1
	return previous, previous >= 0 && previous < n && n-previous <= math.MaxUint8 && doc.At.Sub(end.at).Abs() <= exchangeGap
}

func (b *batch) chunk(n int) []byte {
	if b.chunks[n] == nil {
		b.chunks[n] = bytes.Clone(b.entries(b.stored, n))
	}
	return b.chunks[n]
}

// write stores the batch in key order. bbolt splits pages only at commit, so each insertion before the
// end of a page would move all the rest.
func (b *batch) write() {
	for _, n := range slices.Sorted(maps.Keys(b.chunks)) {
		b.put(numbered(entryPrefix, n), b.chunks[n])
	}
	for _, n := range slices.Sorted(maps.Keys(b.refs)) {
		b.put(numbered(refPrefix, n), b.refs[n])
	}
	for key, end := range b.threads {
		b.put(key, binary.AppendVarint(appendNumbers(nil, end.next), end.at.Unix()))
	}
	for _, term := range slices.Sorted(maps.Keys(b.uses)) {
		b.addPostings(term, b.uses[term])
	}
	if b.damaged {
		// The damaged record may have been overwritten. An empty header makes sure that Search still notices.
		b.put(headerKey, nil)
	} else {
		b.putHeader(b.totals)
	}
}
