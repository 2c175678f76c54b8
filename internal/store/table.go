package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"

	"brolly/internal/scope"
)

// Table is a Bucket of JSON records of one type.
type Table[T any] struct{ Bucket }

// NewTable names a table, which is created by its first write.
func NewTable[T any](name string) Table[T] { return Table[T]{Bucket{name}} }

// Decode reads a raw record. Unlike Get and Scan it leaves the transaction
// sound when the record is damaged, so that the caller can set it aside.
func (t Table[T]) Decode(key string, raw []byte) (value T, err error) {
	if err := json.Unmarshal(raw, &value); err != nil {
		return value, fmt.Errorf("record %q of %s is damaged: %w", key, t.name, err)
	}
	return value, nil
}

// Get returns the record at key, or the zero value and false.
func (t Table[T]) Get(tx *Tx, s scope.ID, key string) (value T, found bool) {
	raw := t.Bucket.Get(tx, s, key)
	if raw == nil {
		return value, false
	}
	value, err := t.Decode(key, raw)
	tx.fail(err)
	return value, err == nil
}

// Put stores a record.
func (t Table[T]) Put(tx *Tx, s scope.ID, key string, value T) {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false) // providers' opaque fields must come back as they were
	tx.fail(encoder.Encode(value))
	t.Bucket.Put(tx, s, key, raw.Bytes())
}

// Scan is Bucket.Scan, decoded.
func (t Table[T]) Scan(tx *Tx, s scope.ID, prefix, from string) iter.Seq2[string, T] {
	return t.decoded(tx, t.Bucket.Scan(tx, s, prefix, from))
}

// Backward is Bucket.Backward, decoded.
func (t Table[T]) Backward(tx *Tx, s scope.ID, prefix string) iter.Seq2[string, T] {
	return t.decoded(tx, t.Bucket.Backward(tx, s, prefix))
}

// List returns the scope's records whose keys start with prefix, in order.
func (t Table[T]) List(tx *Tx, s scope.ID, prefix string) (values []T) {
	for _, value := range t.Scan(tx, s, prefix, "") {
		values = append(values, value)
	}
	return values
}

// DeleteIf removes the scope's records for which doomed is true.
func (t Table[T]) DeleteIf(tx *Tx, s scope.ID, doomed func(T) bool) {
	var keys []string
	for key, value := range t.Scan(tx, s, "", "") {
		if doomed(value) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		t.Delete(tx, s, key)
	}
}

// Revise stores again those of the scope's records that change says it has changed.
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

func (t Table[T]) decoded(tx *Tx, records iter.Seq2[string, []byte]) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for key, raw := range records {
			value, err := t.Decode(key, raw)
			tx.fail(err)
			if err != nil || !yield(key, value) {
				return
			}
		}
	}
}

const sweepBatch = 1000

// Sweep calls remove for each record, of any scope, that is stale. It works in
// short transactions, so that replies are not held up, and skips damaged records.
func (t Table[T]) Sweep(db *DB, stale func(T) bool, remove func(*Tx, Ref)) error {
	isStale := func(key string, raw []byte) bool {
		value, err := t.Decode(key, raw)
		return err == nil && stale(value)
	}
	for after, seen := (Ref{}), sweepBatch; seen == sweepBatch; {
		seen = 0
		found, err := Read(db, func(tx *Tx) (found []Ref) {
			for ref, raw := range t.Everywhere(tx, after) {
				if isStale(ref.Key, raw) {
					found = append(found, ref)
				}
				if after, seen = ref, seen+1; seen == sweepBatch {
					break
				}
			}
			return found
		})
		if err == nil && len(found) > 0 {
			err = db.Write(func(tx *Tx) {
				for _, ref := range found {
					if isStale(ref.Key, t.Bucket.Get(tx, ref.Scope, ref.Key)) {
						remove(tx, ref)
					}
				}
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Expire deletes the stale records of every scope.
func (t Table[T]) Expire(db *DB, stale func(T) bool) error {
	return t.Sweep(db, stale, func(tx *Tx, ref Ref) { t.Delete(tx, ref.Scope, ref.Key) })
}
