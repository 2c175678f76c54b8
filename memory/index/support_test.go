package index

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// now is a Wednesday morning, when it is still Tuesday in UTC.
var now = time.Date(2026, time.March, 18, 7, 0, 0, 0, time.FixedZone("CST", 8*60*60))

func indexOf(t testing.TB, docs ...Doc) *store.DB {
	t.Helper()
	db, err := store.Open(filepath.Join(t.TempDir(), "brolly.db"), 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	add(t, db, docs...)
	return db
}

func write(t testing.TB, db *store.DB, f func(*store.Tx)) {
	t.Helper()
	if err := db.Write(f); err != nil {
		t.Fatal(err)
	}
}

func read[T any](t testing.TB, db *store.DB, f func(*store.Tx) T) T {
	t.Helper()
	result, err := store.Read(db, f)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func add(t testing.TB, db *store.DB, docs ...Doc) {
	t.Helper()
	write(t, db, func(tx *store.Tx) { Add(tx, scope.Owner, docs) })
}

// notes are docs that stand alone, with their position as Ref.
func notes(texts ...string) (docs []Doc) {
	for i, text := range texts {
		docs = append(docs, Doc{Ref: strconv.Itoa(i), At: now, Text: text})
	}
	return docs
}

func trySearch(db *store.DB, s scope.ID, q Query) (hits []Hit, err error) {
	err = db.View(func(tx *store.Tx) error {
		hits, err = Search(tx, s, q)
		return err
	})
	return hits, err
}

func searchIn(t testing.TB, db *store.DB, s scope.ID, q Query) []Hit {
	t.Helper()
	hits, err := trySearch(db, s, q)
	if err != nil {
		t.Fatal(err)
	}
	return hits
}

func find(t testing.TB, db *store.DB, text string) []Hit {
	t.Helper()
	return searchIn(t, db, scope.Owner, Query{Text: text, Now: now, Limit: 10})
}

func refs(hits []Hit) (refs []string) {
	for _, hit := range hits {
		refs = append(refs, hit.Ref)
	}
	return refs
}

func strong(hits []Hit) []Hit {
	return slices.DeleteFunc(slices.Clone(hits), func(hit Hit) bool { return !hit.Strong })
}

func wantRefs(t *testing.T, hits []Hit, want ...string) {
	t.Helper()
	if !slices.Equal(refs(hits), want) {
		t.Errorf("got %v, want %q", hits, want)
	}
}
