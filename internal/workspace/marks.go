package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Marks record which files and folders of a workspace are outside content, by their names or by
// what they hold. Whatever has no mark was put there by a person, or written with only own words in view.

// everything stands for all of a workspace's files while a command runs in it.
const everything = "*"

// Inbox is the folder for what people send. Its name is brolly's own.
const Inbox = "inbox"

// MarksTable is where the marks are stored.
const MarksTable = "marks"

// marked is keyed by a Folder and a path in it.
var marked = store.NewBucket(MarksTable)

// Marks is the marks of one workspace.
type Marks struct {
	Scope scope.ID
	Dir   string
	// Folder is Dir for a project that a terminal works in. It is empty for the
	// scope's own workspace, whose marks must hold when the home is moved.
	Folder string
}

func (f Marks) prefix() string { return f.Folder + "\x00" }

// key ignores case, as some disks do.
func (f Marks) key(path string) string { return f.prefix() + strings.ToLower(path) }

// Resolve returns the path that another leads to through links. Its end need not exist yet.
func (f Marks) Resolve(path string) string {
	root, err := filepath.EvalSymlinks(f.Dir)
	if err != nil {
		return path
	}
	full := filepath.Join(root, path)
	for range 8 { // a link whose target does not exist yet
		if link, err := os.Readlink(full); err == nil && !filepath.IsAbs(link) {
			full = filepath.Join(resolved(filepath.Dir(full)), link)
		}
	}
	path, _ = filepath.Rel(root, resolved(full))
	return path
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

func (f Marks) put(tx *store.Tx, path string) { marked.Put(tx, f.Scope, f.key(path), []byte(path)) }

func (f Marks) has(tx *store.Tx, path string) bool {
	return marked.Get(tx, f.Scope, f.key(path)) != nil
}

// Add marks a file that is about to be written, and the folders that will be made for it.
func (f Marks) Add(tx *store.Tx, path string) {
	path = f.Resolve(path)
	f.put(tx, path)
	for dir := filepath.Dir(path); filepath.IsLocal(dir) && dir != "." && dir != Inbox; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(f.Dir, dir)); err != nil {
			f.put(tx, dir)
		}
	}
}

// Remove unmarks a file whose name and whole content are own words.
func (f Marks) Remove(tx *store.Tx, path string) { marked.Delete(tx, f.Scope, f.key(f.Resolve(path))) }

// Own reports whether none of the files is marked, by any of its names.
func (f Marks) Own(tx *store.Tx, paths ...string) bool {
	return !f.has(tx, everything) && !slices.ContainsFunc(paths, func(path string) bool {
		place := filepath.Join(f.Resolve(filepath.Dir(path)), filepath.Base(path))
		return f.has(tx, place) || f.has(tx, f.Resolve(path))
	})
}

// OwnName is Own for a path of a Listing, which leads through no link.
func (f Marks) OwnName(tx *store.Tx, path string) bool {
	return !f.has(tx, everything) && !f.has(tx, path)
}

// OwnPaths is Own for the files and all the folders on the way to them.
func (f Marks) OwnPaths(tx *store.Tx, paths ...string) bool {
	all := map[string]bool{}
	for _, path := range paths {
		for ; filepath.IsLocal(path) && path != "."; path = filepath.Dir(path) {
			all[path] = true
		}
	}
	return f.AllOwn(tx) || f.Own(tx, slices.Collect(maps.Keys(all))...)
}

// AllOwn reports whether nothing that still exists is marked.
func (f Marks) AllOwn(tx *store.Tx) bool {
	for _, path := range marked.Scan(tx, f.Scope, f.prefix(), "") {
		if _, err := os.Lstat(filepath.Join(f.Dir, string(path))); !errors.Is(err, fs.ErrNotExist) || string(path) == everything {
			return false
		}
	}
	return true
}

// Listing is a workspace's files and folders at one moment.
type Listing map[string]version

// version is zero for a folder, of which only the name counts, unless it has extended attributes.
type version struct {
	size     int64
	modified time.Time
	// changed is the inode's change time, which a command cannot set back.
	changed int64
}

// IsFolder reports whether a path of the listing is one.
func (l Listing) IsFolder(path string) bool { return l[path].modified.IsZero() }

// List reads the workspace. A folder that cannot be read counts as a file, since it hides what it holds.
func (f Marks) List() Listing {
	listing := Listing{}
	_ = filepath.WalkDir(f.Dir+string(filepath.Separator), func(full string, entry fs.DirEntry, unreadable error) error {
		if entry == nil {
			return nil
		}
		path, _ := filepath.Rel(f.Dir, full)
		switch info, err := entry.Info(); {
		case err == nil && path != "." && (!entry.IsDir() || unreadable != nil):
			listing[path] = version{info.Size(), info.ModTime(), changeTime(info)}
		case err == nil && hasAttributes(full):
			listing[path] = version{changed: changeTime(info)}
		case path != ".":
			listing[path] = version{}
		}
		return nil
	}) // the function returns no error
	return listing
}

// hasAttributes reports whether a program has stored text on a folder itself.
func hasAttributes(path string) bool {
	size, _ := unix.Llistxattr(path, nil) // some file systems have none
	if size <= 0 {
		return false
	}
	names := make([]byte, size)
	_, _ = unix.Llistxattr(path, names)
	return bytes.Contains(names, []byte("user."))
}

// Open marks everything until Close, so that a crash in between errs on the safe
// side. If it reports false an earlier Open was never closed, and Close should
// be given no listing from before.
func (f Marks) Open(tx *store.Tx) bool {
	fresh := !f.has(tx, everything)
	f.put(tx, everything)
	return fresh
}

// Close marks what differs between two listings.
func (f Marks) Close(tx *store.Tx, before, after Listing) {
	marked.Delete(tx, f.Scope, f.key(everything))
	for path, now := range after {
		if was, existed := before[path]; !existed || was != now {
			f.put(tx, path)
		}
	}
}

// ForgetMarks drops the marks whose paths mention something. If such a file is still
// there, the whole workspace is marked in its place.
func ForgetMarks(tx *store.Tx, s scope.ID, mentions func(string) bool) {
	doomed := map[string]string{}
	for key, path := range marked.Scan(tx, s, "", "") {
		if mentions(string(path)) {
			doomed[key] = string(path)
		}
	}
	for key, path := range doomed {
		folder, _, _ := strings.Cut(key, "\x00")
		marked.Delete(tx, s, key)
		if _, err := os.Lstat(filepath.Join(cmp.Or(folder, s.Workspace(tx.Home())), path)); err == nil {
			Marks{Scope: s, Folder: folder}.put(tx, everything)
		}
	}
}

// Distrust marks the whole of a workspace whose marks were lost, unless it is empty.
func Distrust(tx *store.Tx, s scope.ID) {
	if found, _ := os.ReadDir(s.Workspace(tx.Home())); len(found) > 0 {
		Marks{Scope: s}.put(tx, everything)
	}
}

// ChangedSince reports whether a file has changed since another did, by the file system's own clock.
func ChangedSince(path string, other fs.FileInfo) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir() && changeTime(info) >= changeTime(other)
}
