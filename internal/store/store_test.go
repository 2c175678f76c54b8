package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"brolly/internal/store/scope"
)

var (
	notes   = NewTable[string]("notes")
	numbers = NewTable[int]("numbers")
)

func openAt(t *testing.T, path string) *DB {
	t.Helper()
	db, err := Open(path, 0)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func openNew(t *testing.T) *DB { return openAt(t, filepath.Join(t.TempDir(), "brolly.db")) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// put stores each key as its own note.
func put(t *testing.T, db *DB, s scope.ID, keys ...string) {
	t.Helper()
	must(t, db.Write(func(tx *Tx) {
		for _, key := range keys {
			notes.Put(tx, s, key, key)
		}
	}))
}

func wantNotes(t *testing.T, db *DB, s scope.ID, want ...string) {
	t.Helper()
	got, err := Read(db, func(tx *Tx) []string { return notes.List(tx, s, "") })
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s has %q, %v; want %q", s, got, err, want)
	}
}

func TestRecordsSurviveReopeningInAPrivateFile(t *testing.T) {
	db := openNew(t)
	put(t, db, scope.Owner, "a")
	must(t, db.Close())
	wantNotes(t, openAt(t, db.path), scope.Owner, "a")
	info, err := os.Stat(db.path)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestASecondOpenerWaitsAndIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, start := openNew(t), time.Now()
		if _, err := Open(db.path, time.Minute); !errors.Is(err, ErrLocked) || time.Since(start).Round(time.Second) != time.Minute {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestANewerFormatIsRefusedAndLeftUnlocked(t *testing.T) {
	db := openNew(t)
	must(t, db.Write(func(tx *Tx) { meta.Put(tx, scope.System, "version", len(migrations)+2) }))
	must(t, db.Close())
	for range 2 {
		if _, err := Open(db.path, 0); err == nil || !strings.Contains(err.Error(), "install a newer brolly") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnotherKindOfFileIsRefusedAndKept(t *testing.T) {
	path, content := filepath.Join(t.TempDir(), "brolly.db"), strings.Repeat("not a database\n", 2000)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	if _, err := Open(path, 0); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	if after, err := os.ReadFile(path); string(after) != content {
		t.Errorf("the file changed: %v", err)
	}
}

func TestUseWithoutAScopeRollsBack(t *testing.T) {
	db := openNew(t)
	for name, use := range map[string]func(*Tx){
		"put":    func(tx *Tx) { notes.Put(tx, "", "a", "a") },
		"get":    func(tx *Tx) { notes.Get(tx, "", "a") },
		"list":   func(tx *Tx) { numbers.List(tx, "", "") },
		"delete": func(tx *Tx) { notes.Delete(tx, "", "a") },
		"erase":  func(tx *Tx) { Erase(tx, "") },
	} {
		if err := db.Write(func(tx *Tx) { notes.Put(tx, scope.Owner, "a", "a"); use(tx) }); !errors.Is(err, errNoScope) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	wantNotes(t, db, scope.Owner)
}

func TestHooksRunOnlyAfterACommit(t *testing.T) {
	db, refusal := openNew(t), errors.New("refused")
	var ran []string
	db.AfterCommit = func() { ran = append(ran, "AfterCommit") }
	for _, outcome := range []error{refusal, nil} {
		err := db.Update(func(tx *Tx) error {
			notes.Put(tx, scope.Owner, "a", "a")
			tx.OnCommit(func() { wantNotes(t, db, scope.Owner, "a"); ran = append(ran, "OnCommit") })
			return outcome
		})
		if !errors.Is(err, outcome) {
			t.Errorf("got %v, want %v", err, outcome)
		}
	}
	if !slices.Equal(ran, []string{"AfterCommit", "OnCommit"}) {
		t.Errorf("ran %v", ran)
	}
}

func TestAWriteInAViewFails(t *testing.T) {
	if err := openNew(t).View(func(tx *Tx) error { notes.Put(tx, scope.Owner, "a", "a"); return nil }); err == nil {
		t.Error("the write was accepted")
	}
}
