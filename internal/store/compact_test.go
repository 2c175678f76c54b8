package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"brolly/internal/store/scope"
)

func TestCompactTakesDeletedTextOffTheDisk(t *testing.T) {
	db := openNew(t)
	onDisk := func() bool {
		raw, err := os.ReadFile(db.path)
		must(t, err)
		return bytes.Contains(raw, []byte("regretted"))
	}
	put(t, db, scope.Owner, "kept", "regretted")
	must(t, db.Write(func(tx *Tx) { notes.Delete(tx, scope.Owner, "regretted") }))
	if !onDisk() {
		t.Fatal("deleting alone removed the text, so this test shows nothing")
	}
	must(t, db.Compact())
	if onDisk() {
		t.Error("the text is still in the file")
	}
	wantNotes(t, db, scope.Owner, "kept")
}

func TestCompactLosesNothingUnderConcurrentUse(t *testing.T) {
	const writers, rounds = 3, 30
	db := openNew(t)
	var group errgroup.Group
	repeat := func(step func() error) {
		group.Go(func() (err error) {
			for i := 0; i < rounds && err == nil; i++ {
				err = step()
			}
			return err
		})
	}
	repeat(db.Compact)
	for range writers {
		written := 0
		repeat(func() error {
			err := db.Write(func(tx *Tx) { numbers.Put(tx, scope.Owner, Key(numbers.NextID(tx)), 1) })
			written++
			seen, readErr := Read(db, countNumbers)
			if seen < written {
				t.Errorf("saw %d records after writing %d", seen, written)
			}
			return errors.Join(err, readErr)
		})
	}
	must(t, group.Wait())
	must(t, db.Close())
	if count, err := Read(openAt(t, db.path), countNumbers); count != writers*rounds {
		t.Errorf("%d records are left, %v", count, err)
	}
}

func TestTheLockHoldsAcrossACompaction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, waiter := openNew(t), make(chan error, 1)
		go func() {
			_, err := Open(db.path, time.Minute)
			waiter <- err
		}()
		synctest.Wait()
		must(t, db.Compact())
		if err := <-waiter; !errors.Is(err, ErrLocked) {
			t.Errorf("one who waited for the old file got %v", err)
		}
		if _, err := Open(db.path, 0); !errors.Is(err, ErrLocked) {
			t.Errorf("a newcomer got %v", err)
		}
	})
}

func TestTheCopyOfAnInterruptedCompactionIsRemoved(t *testing.T) {
	db := openNew(t)
	put(t, db, scope.Owner, "kept")
	must(t, db.Close())
	must(t, os.WriteFile(db.copyPath(), []byte("half a copy"), 0o600))
	wantNotes(t, openAt(t, db.path), scope.Owner, "kept")
	if _, err := os.Stat(db.copyPath()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the copy is still there: %v", err)
	}
}

func TestAFailedCompactionLeavesTheDatabaseInUse(t *testing.T) {
	db := openNew(t)
	put(t, db, scope.Owner, "before")
	must(t, os.MkdirAll(filepath.Join(db.copyPath(), "in the way"), 0o700))
	if db.Compact() == nil {
		t.Error("compacting into a folder succeeded")
	}
	put(t, db, scope.Owner, "after")
	wantNotes(t, db, scope.Owner, "after", "before")
}
