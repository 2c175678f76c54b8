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
	"strings"
	"time"

	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// ErrDamaged means that a record is corrupt or of another version. The remedy
// is to Clear the scope and Add its docs again.
var ErrDamaged = errors.New("the search index is damaged or of another version")

const (
	// sittingGap is the silence that ends a sitting.
	sittingGap     = 30 * time.Minute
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
	// Docs of one Thread that follow each other closely are neighbours and form
	// a sitting. A doc without one stands alone.
	Thread        string
	Speaker, Text string
}

// Add appends docs, in order. Damage that it meets is left for Search to report.
func Add(tx *store.Tx, s scope.ID, docs []Doc) {
	b := batch{
		records: records{tx: tx, scope: s}, tokenizer: newTokenizer(),
		chunks: map[int][]byte{}, refs: map[int][]byte{}, threads: map[string]threadEnd{}, uses: map[string][]int32{},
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
func Clear(tx *store.Tx, s scope.ID) { keywords().Clear(tx, s, "") }

// batch gathers the changes of one Add, so that each record is written once.
type batch struct {
	records
	tokenizer
	stored, totals header
	chunks, refs   map[int][]byte
	threads        map[string]threadEnd
	uses           map[string][]int32
	scratch        []string
}

// threadEnd is the last doc of a thread. Its zero value is a thread with none.
type threadEnd struct {
	next int // the doc's number plus one
	at   time.Time
}

func (b *batch) add(doc Doc) {
	n := b.totals.docs
	b.scratch = b.terms(b.scratch[:0], doc.Text)
	for _, term := range b.scratch {
		b.uses[term] = append(b.uses[term], int32(n))
	}
	length := min(len(b.scratch), math.MaxUint16)
	e := make(entry, entryBytes)
	if slices.ContainsFunc(b.scratch, tellsWhen) {
		e[atFlags] |= timed
	}
	name := b.terms(b.scratch[:0], doc.Speaker)
	for _, term := range name {
		if len(name) == 1 || !isFragment(term) {
			b.uses[speakerMark+term] = append(b.uses[speakerMark+term], int32(n))
		}
	}

	sitting := b.totals.sittings
	if previous, ok := b.follow(doc, n); ok {
		neighbour := entryIn(b.chunk(previous/chunkDocs), previous)
		sitting = neighbour.sitting()
		e[atBefore], neighbour[atAfter] = byte(n-previous), byte(n-previous)
	} else {
		b.totals.sittings++
	}
	binary.LittleEndian.PutUint32(e[atSitting:], uint32(sitting))
	binary.LittleEndian.PutUint32(e[atDay:], uint32(dayOf(doc.At)))
	binary.LittleEndian.PutUint16(e[atLength:], uint16(length))
	if strings.ContainsAny(doc.Text, "?？؟") {
		e[atFlags] |= asking
	}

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

// follow makes doc n the end of its thread, and returns its neighbour there.
func (b *batch) follow(doc Doc, n int) (previous int, ok bool) {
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
	return previous, previous >= 0 && previous < n && n-previous <= math.MaxUint8 && doc.At.Sub(end.at).Abs() <= sittingGap
}

func (b *batch) chunk(n int) []byte {
	if b.chunks[n] == nil {
		b.chunks[n] = bytes.Clone(b.entries(b.stored, n))
	}
	return b.chunks[n]
}

// write goes in key order, since bbolt splits a page only at commit and every
// insertion before the end of one moves the rest.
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
		b.extend(term, b.uses[term])
	}
	if b.damaged {
		// The bad record has been overwritten, so the header must tell of the loss.
		b.put(headerKey, nil)
	} else {
		b.putHeader(b.totals)
	}
}
