package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
)

const compactBatchBytes = 4 << 20

func (db *DB) copyPath() string { return db.path + ".compacting" }

// Compact replaces the file with a copy of its live records, which is the only
// way to get deleted text off the disk. Reads go on meanwhile and writes wait.
// The rename is atomic, so a crash leaves one whole database.
func (db *DB) Compact() error {
	db.write.Lock()
	defer db.write.Unlock()
	// The copy is locked before it takes the name, so no other process can slip in.
	fresh, err := openLocked(db.copyPath(), 0)
	if err != nil {
		return fmt.Errorf("cannot compact the database: %w", err)
	}
	fresh.NoSync = true
	err = errors.Join(bolt.Compact(fresh, db.bolt, compactBatchBytes), fresh.Sync())
	fresh.NoSync = false
	if err == nil {
		err = os.Rename(db.copyPath(), db.path)
	}
	if err != nil {
		return fmt.Errorf("cannot compact the database: %w", errors.Join(err, fresh.Close(), os.Remove(db.copyPath())))
	}
	db.swap.Lock()
	stale := db.bolt
	db.bolt = fresh
	db.swap.Unlock()
	return errors.Join(syncDir(filepath.Dir(db.path)), stale.Close())
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
