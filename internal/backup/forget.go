package backup

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"brolly/internal/store"
)

// Forget applies erase to each copy of the home that brolly has made by itself: the daily backups,
// and what restores have set aside. A backup is replaced only by a whole one, and one that
// cannot be read goes only once there is a good one.
func (s Source) Forget(ctx context.Context, holds func(string) bool, erase func(*store.DB) error) error {
	whole, doomed, err := s.dailies()
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	good := len(whole) == 0
	for _, name := range whole {
		if path := filepath.Join(s.dir(), name); Verify(path) != nil {
			doomed = append(doomed, name)
		} else {
			good, err = true, errors.Join(err, s.rewrite(ctx, path, erase))
		}
	}
	if !good {
		if err := s.fresh(ctx); err != nil {
			return err
		}
	}
	for _, name := range doomed {
		if path := filepath.Join(s.dir(), name); good || Verify(path) != nil {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return errors.Join(err, forgetAside(s.Home, holds, erase))
}

// rewrite unpacks a backup, erases in it and packs it again.
func (s Source) rewrite(ctx context.Context, path string, erase func(*store.DB) error) error {
	scratch, err := os.MkdirTemp(s.Home, scratchPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := unpack(path, scratch); err != nil {
		return err
	}
	db, err := store.Open(store.Path(scratch), 0)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := erase(db); err != nil {
		return err
	}
	return Save(path, func(to io.Writer) error { return Source{DB: db, Home: scratch, still: true}.Write(ctx, to, "") })
}

// forgetAside erases in the homes that restores have set aside in one. A database
// there that is too damaged to open is deleted if its bytes hold the words.
func forgetAside(home string, holds func(string) bool, erase func(*store.DB) error) (err error) {
	entries, _ := os.ReadDir(home) // whoever opened the home has reported that
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), asidePrefix) {
			continue
		}
		aside := filepath.Join(home, entry.Name())
		failure := eraseAt(aside, erase)
		if errors.Is(failure, store.ErrDamaged) {
			failure = eraseBeside(aside, holds, erase)
		}
		err = errors.Join(err, failure, os.RemoveAll(filepath.Join(aside, "cache")), store.RemoveCopies(aside))
	}
	return err
}

func eraseAt(home string, erase func(*store.DB) error) error {
	db, err := store.Open(store.Path(home), 0)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := erase(db); err != nil {
		return err
	}
	return db.Compact()
}

// eraseBeside erases in a home's files, with an empty database standing in for its damaged one.
func eraseBeside(home string, holds func(string) bool, erase func(*store.DB) error) error {
	const window, overlap = 64 << 10, 1 << 10
	file, err := os.Open(store.Path(home))
	if err != nil {
		return err
	}
	defer file.Close()
	for at, piece := int64(0), make([]byte, window+overlap); err == nil; at += window {
		var n int
		if n, err = file.ReadAt(piece, at); holds(string(piece[:n])) {
			err = cmp.Or(os.Remove(store.Path(home)), io.EOF)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	standIn := store.Path(home) + ".stand-in"
	defer os.Remove(standIn)
	db, err := store.Open(standIn, 0)
	if err != nil {
		return err
	}
	return errors.Join(erase(db), db.Close())
}
