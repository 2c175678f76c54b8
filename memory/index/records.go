package index

import (
	"encoding/binary"
	"hash/crc32"

	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// version changes with the layout and with the tokenizer.
const version = 5

// The first byte of a key tells the kind of record.
const (
	headerKey    = "h"
	entryPrefix  = "e" // + chunk number: the entries of chunkDocs docs
	refPrefix    = "r" // + chunk number: their refs, each after its length
	threadPrefix = "t" // + thread: its last doc and that doc's time
	tailPrefix   = "w" // + term: its totals and newest postings
	blockPrefix  = "b" // + term + block number: older postings, never rewritten
)

const chunkDocs = 128

// records is one scope's keyword index within a transaction. Every record ends
// in a checksum. The first bad one sets damaged and reads as missing.
type records struct {
	tx      *store.Tx
	scope   scope.ID
	damaged bool
}

var keywords = store.NewBucket("keywords")

func checksum(key string, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, value)
}

func (r *records) get(key string) []byte {
	raw := keywords.Get(r.tx, r.scope, key)
	if raw == nil {
		return nil
	}
	end := len(raw) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(raw[end:]) != checksum(key, raw[:end]) {
		r.damaged = true
		return nil
	}
	return raw[:end:end] // An append must copy, since the bytes are the file's.
}

func (r *records) put(key string, value []byte) {
	keywords.Put(r.tx, r.scope, key, binary.LittleEndian.AppendUint32(value, checksum(key, value)))
}

// number takes a varint off the front of data.
func (r *records) number(data *[]byte) int {
	n, size := binary.Uvarint(*data)
	if size <= 0 || int(n) < 0 {
		r.damaged, *data = true, nil
		return 0
	}
	*data = (*data)[size:]
	return int(n)
}

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, n := range numbers {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return data
}

func numbered(prefix string, n int) string {
	return string(binary.BigEndian.AppendUint32([]byte(prefix), uint32(n)))
}

// header holds the totals. Docs and exchanges are numbered from zero with no gaps.
type header struct{ docs, exchanges, terms int }

func (r *records) header() header {
	data := r.get(headerKey)
	if data == nil {
		for range keywords.Scan(r.tx, r.scope, "", "") {
			r.damaged = true
			break
		}
		return header{}
	}
	if r.number(&data) != version {
		r.damaged = true
		return header{}
	}
	return header{docs: r.number(&data), exchanges: r.number(&data), terms: r.number(&data)}
}

func (r *records) putHeader(h header) {
	r.put(headerKey, appendNumbers(nil, version, h.docs, h.exchanges, h.terms))
}

// entry is what scoring needs to know of a doc, read in place.
type entry []byte

// The offsets of an entry's fields.
const (
	atExchange = 0
	atDay      = 4
	atLength   = 8
	atBefore   = 10 // how many docs back its neighbour is, or 0
	atAfter    = 11
	atFlags    = 12
	atNewTerms = 13 // how many terms it was the first to use, up to maxNewTerms
	entryBytes = 14
)

// An entry's flags.
const (
	isQuestion = 1 << iota
	namesTime  // its text says when something happened
	hasName
	hasNumber
)

const maxNewTerms = 7

func (e entry) exchange() int     { return int(binary.LittleEndian.Uint32(e[atExchange:])) }
func (e entry) day() day          { return day(binary.LittleEndian.Uint32(e[atDay:])) }
func (e entry) length() int       { return int(binary.LittleEndian.Uint16(e[atLength:])) }
func (e entry) before() int       { return int(e[atBefore]) }
func (e entry) after() int        { return int(e[atAfter]) }
func (e entry) newTerms() int     { return int(e[atNewTerms]) }
func (e entry) is(flag byte) bool { return e[atFlags]&flag != 0 }

func entryIn(chunk []byte, doc int) entry {
	return entry(chunk[doc%chunkDocs*entryBytes:][:entryBytes])
}

// entries returns a chunk of entries. A damaged chunk comes back as zeros of the right length.
func (r *records) entries(h header, chunk int) []byte {
	size := max(min(h.docs-chunk*chunkDocs, chunkDocs), 0) * entryBytes
	data := r.get(numbered(entryPrefix, chunk))
	if len(data) != size {
		r.damaged = true
		return make([]byte, size)
	}
	return data
}

func (r *records) ref(doc int) (ref string) {
	data := r.get(numbered(refPrefix, doc/chunkDocs))
	for skip := doc % chunkDocs; ; skip-- {
		size := r.number(&data)
		r.damaged = r.damaged || size > len(data)
		if r.damaged {
			return ""
		}
		if skip == 0 {
			return string(data[:size])
		}
		data = data[size:]
	}
}
