package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"brolly/internal/store/scope"
)

func TestChangesThatWaitShareACommitAndFailAlone(t *testing.T) {
	db, commits := openNew(t), 0
	must(t, db.Write(func(tx *Tx) { notes.Put(tx, scope.Owner, "kept", "as it was") }))
	db.AfterCommit = func() { commits++ }
	const writers = 30
	var running sync.WaitGroup
	var outcomes [writers]error
	must(t, db.Write(func(tx *Tx) {
		numbers.Put(tx, scope.Owner, "sum", 1000)
		for i := range writers {
			running.Go(func() {
				outcomes[i] = db.Update(func(tx *Tx) error {
					sum, _ := numbers.Get(tx, scope.Owner, "sum")
					numbers.Put(tx, scope.Owner, "sum", sum+1)
					if i%3 == 0 {
						return nil
					}
					notes.Delete(tx, scope.Owner, "kept")
					notes.Put(tx, scope.Owner, fmt.Sprint(i), "stray")
					if i%3 == 1 {
						panic("a bug")
					}
					return errors.New("refused")
				})
			})
		}
		for db.waiting.Load() < writers {
			runtime.Gosched()
		}
	}))
	running.Wait()
	for i, outcome := range outcomes {
		if want := []string{"<nil>", ErrPanicked.Error(), "refused"}[i%3]; !strings.HasPrefix(fmt.Sprint(outcome), want) {
			t.Errorf("writer %d: got %v", i, outcome)
		}
	}
	got, err := Read(db, func(tx *Tx) string {
		return fmt.Sprint(numbers.List(tx, scope.Owner, ""), notes.List(tx, scope.Owner, ""))
	})
	must(t, err)
	if got != "[1010] [as it was]" || commits != 1 {
		t.Errorf("got %s in %d commits", got, commits)
	}
}

func TestAMigrationKeepsACopyAndResumesAtTheStepThatFailed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "brolly.db")
	db := openAt(t, path)
	must(t, errors.Join(db.Write(func(tx *Tx) { numbers.Put(tx, scope.Owner, "n", 1) }), db.Close()))
	double := func(db *DB) error {
		return db.Write(func(tx *Tx) { n, _ := numbers.Get(tx, scope.Owner, "n"); numbers.Put(tx, scope.Owner, "n", 2*n) })
	}
	number := func(path string, steps ...migration) string {
		db, err := open(path, 0, append(migrations[:len(migrations):len(migrations)], steps...))
		if err != nil {
			return err.Error()
		}
		defer db.Close()
		n, err := Read(db, func(tx *Tx) int { n, _ := numbers.Get(tx, scope.Owner, "n"); return n })
		return fmt.Sprint(n, err)
	}
	for i, c := range [][2]string{
		{number(path, double, func(*DB) error { return errors.New("cut short") }), "cut short"},
		{number(path, double), "2 <nil>"},
		{number(path, double, double), "4 <nil>"},
		{number(path, double, double), "4 <nil>"},
		{number(fmt.Sprint(path, ".format-", len(migrations)+1)), "1 <nil>"},
		{number(path, double), "install a newer brolly"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("step %d: got %s, want %s", i, c[0], c[1])
		}
	}
}

func TestDamageToTheFileIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "brolly.db")
	db := openAt(t, path)
	must(t, errors.Join(db.Write(func(tx *Tx) {
		for i := range 2000 {
			notes.Put(tx, scope.Owner, fmt.Sprint(i), strings.Repeat("x", 100))
		}
	}), db.Close()))
	sound, err := os.ReadFile(path)
	must(t, err)
	page := os.Getpagesize()
	overwritten := func(from, pages int) []byte {
		data := bytes.Clone(sound)
		copy(data[from*page:], bytes.Repeat([]byte{0xAB}, pages*page))
		return data
	}
	for name, data := range map[string][]byte{
		"text": []byte(strings.Repeat("not a database\n", 3000)), "a few bytes": sound[:100], "cut": sound[:10*page],
		"no meta pages": overwritten(0, 2), "nothing but them": overwritten(2, len(sound)/page), "one page": overwritten(12, 1),
	} {
		must(t, os.WriteFile(path, data, 0o600))
		db, err := Open(path, 0)
		if err == nil {
			_, err = db.Verify()
			must(t, db.Close())
		}
		if !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
