package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"

	"brolly/internal/store/scope"
)

// Table is a Bucket of JSON records of one type.
type Table[T any] struct{ Bucket }

// checks holds, for each table, a function that tries to decode one of its records.
var checks = map[string]func(raw []byte) error{}

// NewTable names a table, which is created by its first write. Call it only to set a package's variable.
func NewTable[T any](name string) Table[T] {
	checks[name] = func(raw []byte) error { return json.Unmarshal(raw, new(T)) }
	return Table[T]{NewBucket(name)}
}

// Decode reads a raw record, and returns an error if it is damaged. Get and Scan instead skip such a
// record and set it aside.
func (t Table[T]) Decode(key string, raw []byte) (value T, err error) {
	err = t.decode(key, raw, &value)
	return value, err
}

// Get returns the record at key, or the zero value and false.
func (t Table[T]) Get(tx *Tx, s scope.ID, key string) (value T, found bool) {
	if !t.getJSON(tx, s, key, &value) {
		var zero T
		return zero, false
	}
	return value, true
}

// Put stores a record.
func (t Table[T]) Put(tx *Tx, s scope.ID, key string, value T) { t.putJSON(tx, s, key, &value) }

// Scan is Bucket.Scan, decoded.
func (t Table[T]) Scan(tx *Tx, s scope.ID, prefix, from string) iter.Seq2[string, T] {
	return t.decoded(tx, s, t.Bucket.Scan(tx, s, prefix, from))
}

// Backward is Bucket.Backward, decoded.
func (t Table[T]) Backward(tx *Tx, s scope.ID, prefix string) iter.Seq2[string, T] {
	return t.decoded(tx, s, t.Bucket.Backward(tx, s, prefix))
}

// List returns the scope's records whose keys start with prefix, in order.
func (t Table[T]) List(tx *Tx, s scope.ID, prefix string) (values []T) {
	for _, value := range t.Scan(tx, s, prefix, "") {
		values = append(values, value)
	}
	return values
}

// DeleteIf removes the scope's records for which unwanted is true.
func (t Table[T]) DeleteIf(tx *Tx, s scope.ID, unwanted func(T) bool) {
	var keys []string
	for key, value := range t.Scan(tx, s, "", "") {
		if unwanted(value) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		t.Delete(tx, s, key)
	}
}

// Revise calls change on each of the scope's records, and stores those for which it returns true.
func (t Table[T]) Revise(tx *Tx, s scope.ID, change func(*T) bool) {
	changed := map[string]T{}
	for key, value := range t.Scan(tx, s, "", "") {
		if change(&value) {
			changed[key] = value
		}
	}
	for key, value := range changed {
		t.Put(tx, s, key, value)
	}
}

func (t Table[T]) decoded(tx *Tx, s scope.ID, records iter.Seq2[string, []byte]) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for key, raw := range records {
			value, err := t.Decode(key, raw)
			if err != nil {
				tx.noteUnreadable(t.Bucket, s, key)
			} else if !yield(key, value) {
				return
			}
		}
	}
}

// The methods below have no type parameter, so that they are compiled once and not for each table.

func (b Bucket) decode(key string, raw []byte, into any) error {
	if err := json.Unmarshal(raw, into); err != nil {
		return fmt.Errorf("record %q of %s is damaged: %w", key, b.name, err)
	}
	return nil
}

func (b Bucket) getJSON(tx *Tx, s scope.ID, key string, into any) (found bool) {
	raw := b.Get(tx, s, key)
	if raw == nil {
		return false
	}
	err := b.decode(key, raw, into)
	if err != nil {
		tx.noteUnreadable(b, s, key)
	}
	return err == nil
}

func (b Bucket) putJSON(tx *Tx, s scope.ID, key string, value any) {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false) // providers' opaque fields must come back as they were
	tx.fail(encoder.Encode(value))
	b.Put(tx, s, key, raw.Bytes())
}
