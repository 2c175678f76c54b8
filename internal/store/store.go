// Package store is brolly's one bbolt file, as typed tables whose every record
// belongs to a scope.
package store

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"brolly/internal/scope"
)

// version is the stored format that this program reads and writes.
const version = 1

var meta = NewTable[int]("meta")

// ErrLocked means that another process has the file open.
var ErrLocked = errors.New("the database is in use by another process")

// DB is safe for concurrent use.
type DB struct {
	path string
	// swap is held for writing only while Compact replaces the file.
	swap sync.RWMutex
	// write keeps changes out while Compact copies the file.
	write sync.Mutex
	bolt  *bolt.DB
	// AfterCommit, if set before first use, runs after each commit and before the next.
	AfterCommit func()
}

// Open opens or creates the file, waiting at most patience for its lock.
func Open(path string, patience time.Duration) (*DB, error) {
	file, err := openLocked(path, patience)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrLocked
	} else if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w; check its permissions and the disk, or restore it from a copy", path, err)
	}
	db := &DB{path: path, bolt: file}
	if err := db.checkVersion(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	// A compaction that was cut short leaves a copy, which may hold text that is later forgotten.
	if err := os.Remove(db.copyPath()); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, errors.Join(err, file.Close())
	}
	return db, nil
}

// openLocked makes sure that the lock it waited for is that of the file now at
// path, since the holder may have swapped in a compacted one meanwhile.
func openLocked(path string, patience time.Duration) (*bolt.DB, error) {
	var opened *os.File
	db, err := bolt.Open(path, 0o600, &bolt.Options{
		Timeout:      max(patience, time.Nanosecond), // zero would wait for ever
		FreelistType: bolt.FreelistMapType,
		OpenFile: func(name string, flag int, mode os.FileMode) (file *os.File, err error) {
			opened, err = os.OpenFile(name, flag, mode)
			return opened, err
		},
	})
	if err != nil {
		return nil, err
	}
	locked, lockedErr := opened.Stat()
	current, currentErr := os.Stat(path)
	if lockedErr != nil || currentErr != nil || !os.SameFile(locked, current) {
		return nil, errors.Join(bolterrors.ErrTimeout, db.Close())
	}
	return db, nil
}

func (db *DB) checkVersion() error {
	stored, err := Read(db, func(tx *Tx) int {
		stored, _ := meta.Get(tx, scope.System, "version")
		return stored
	})
	switch {
	case err != nil:
		return err
	case stored > version:
		return fmt.Errorf("%s has format %d and this brolly reads up to %d; install a newer brolly", db.path, stored, version)
	case stored == 0:
		return db.Write(func(tx *Tx) { meta.Put(tx, scope.System, "version", version) })
	}
	return nil
}

// Close waits for open transactions and releases the lock.
func (db *DB) Close() error {
	db.swap.Lock()
	defer db.swap.Unlock()
	return db.bolt.Close()
}

// Tx is a transaction. It remembers the first failure of any table, which
// rolls it back, so that callers need not check each read and write.
type Tx struct {
	bolt      *bolt.Tx
	err       error
	committed []func()
}

func (tx *Tx) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// OnCommit runs f once the transaction is on disk.
func (tx *Tx) OnCommit(f func()) { tx.committed = append(tx.committed, f) }

func (tx *Tx) run(f func(*Tx) error) func(*bolt.Tx) error {
	return func(inner *bolt.Tx) error {
		tx.bolt = inner
		err := f(tx)
		if tx.err != nil {
			return tx.err
		}
		return err
	}
}

// View runs f in a read-only transaction. Transactions never nest, and never
// span a network call.
func (db *DB) View(f func(*Tx) error) error {
	db.swap.RLock()
	defer db.swap.RUnlock()
	return db.bolt.View(new(Tx).run(f))
}

// Update commits what f writes, unless f fails.
func (db *DB) Update(f func(*Tx) error) error {
	tx := new(Tx)
	if err := db.commit(tx.run(f)); err != nil {
		return err
	}
	for _, f := range tx.committed {
		f()
	}
	return nil
}

func (db *DB) commit(f func(*bolt.Tx) error) error {
	db.write.Lock()
	defer db.write.Unlock()
	err := db.bolt.Update(f)
	if err == nil && db.AfterCommit != nil {
		db.AfterCommit()
	}
	return err
}

// Write is Update for a change that has no failure of its own.
func (db *DB) Write(f func(*Tx)) error {
	return db.Update(func(tx *Tx) error { f(tx); return nil })
}

// Read is View for a lookup that has no failure of its own.
func Read[T any](db *DB, f func(*Tx) T) (T, error) {
	var result T
	err := db.View(func(tx *Tx) error { result = f(tx); return nil })
	return result, err
}
