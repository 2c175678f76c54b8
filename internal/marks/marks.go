// Package marks records which files of a workspace hold outside content, so that
// reading one marks a session as the content itself did.
package marks

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"brolly/internal/scope"
	"brolly/internal/store"
)

// everything stands for all of a workspace's files while a command runs in it.
const everything = "*"

// marked is keyed by a Folder and a path in it.
var marked = store.NewBucket("marks")

// Files is the marks of one workspace.
type Files struct {
	Scope scope.ID
	Dir   string
	// Folder is Dir for a project that a terminal works in. It is empty for the
	// scope's own workspace, whose marks must hold when the home is moved.
	Folder string
}

func (f Files) prefix() string { return f.Folder + "\x00" }

// key follows links, so that a second name for a file does not hide its mark.
// It ignores case, as some disks do.
func (f Files) key(path string) string {
	root, err := filepath.EvalSymlinks(f.Dir)
	if err != nil {
		return f.prefix() + strings.ToLower(path)
	}
	for existing, rest := filepath.Join(root, path), ""; existing != filepath.Dir(existing); {
		if target, err := filepath.EvalSymlinks(existing); err == nil {
			path, _ = filepath.Rel(root, filepath.Join(target, rest))
			break
		}
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	return f.prefix() + strings.ToLower(path)
}

// Add marks files, which need not exist yet.
func (f Files) Add(tx *store.Tx, paths ...string) {
	for _, path := range paths {
		marked.Put(tx, f.Scope, f.key(path), []byte(path))
	}
}

// Remove unmarks a file whose whole content has been replaced.
func (f Files) Remove(tx *store.Tx, path string) { marked.Delete(tx, f.Scope, f.key(path)) }

// Has reports whether any of the files is marked.
func (f Files) Has(tx *store.Tx, paths ...string) bool {
	for _, path := range append(paths, everything) {
		if marked.Get(tx, f.Scope, f.key(path)) != nil {
			return true
		}
	}
	return false
}

// Named reports whether text, such as a listing, holds the name of a marked file.
func (f Files) Named(tx *store.Tx, text string) bool {
	for _, path := range marked.Scan(tx, f.Scope, f.prefix(), "") {
		if string(path) == everything || strings.Contains(text, filepath.Base(string(path))) {
			return true
		}
	}
	return false
}

// Listing is a workspace's files at one moment.
type Listing map[string]version

type version struct {
	size     int64
	modified time.Time
	// changed is the inode's change time, which a command cannot set back.
	changed int64
}

// List reads the workspace.
func (f Files) List() Listing {
	listing := Listing{}
	// What cannot be listed cannot be read by a tool either.
	_ = filepath.WalkDir(f.Dir+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				path, _ = filepath.Rel(f.Dir, path)
				listing[path] = version{info.Size(), info.ModTime(), changeTime(info)}
			}
		}
		return nil
	})
	return listing
}

// Any reports whether any file that still exists is marked.
func (f Files) Any(tx *store.Tx) bool {
	for _, path := range marked.Scan(tx, f.Scope, f.prefix(), "") {
		if _, err := filepath.EvalSymlinks(filepath.Join(f.Dir, string(path))); err == nil || string(path) == everything {
			return true
		}
	}
	return false
}

// Open marks everything until Close, so that a crash in between errs on the safe
// side. If it reports false an earlier Open was never closed, and Close should
// be given no listing from before.
func (f Files) Open(tx *store.Tx) bool {
	fresh := marked.Get(tx, f.Scope, f.key(everything)) == nil
	f.Add(tx, everything)
	return fresh
}

// Close marks the files that differ between two listings.
func (f Files) Close(tx *store.Tx, before, after Listing) {
	for path, now := range after {
		if was, existed := before[path]; !existed || was != now {
			f.Add(tx, path)
		}
	}
	marked.Delete(tx, f.Scope, f.key(everything))
}

// Forget drops the marks whose paths mention something. The files stay, so the
// whole workspace is marked in their place.
func Forget(tx *store.Tx, s scope.ID, mentions func(string) bool) {
	var keys []string
	for key, path := range marked.Scan(tx, s, "", "") {
		if mentions(string(path)) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		folder, _, _ := strings.Cut(key, "\x00")
		marked.Delete(tx, s, key)
		marked.Put(tx, s, Files{Folder: folder}.prefix()+everything, []byte(everything))
	}
}

// Distrust marks the whole of a workspace whose marks were lost, unless it is empty.
func Distrust(tx *store.Tx, s scope.ID, dir string) {
	if found, _ := os.ReadDir(dir); len(found) > 0 {
		Files{Scope: s, Dir: dir}.Add(tx, everything)
	}
}

// ChangedSince reports whether a file has changed since another did, by the file system's own clock.
func ChangedSince(path string, other fs.FileInfo) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir() && changeTime(info) >= changeTime(other)
}
