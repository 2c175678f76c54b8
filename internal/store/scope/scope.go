// Package scope names whom a stored thing belongs to.
package scope

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// ID is one person, one group or the household. It comes from the
// authenticated sender and chat, never from a tool's argument.
type ID string

// The scopes that every home has.
const (
	Owner     ID = "owner"
	Household ID = "household"
	// System holds directories, indexes and cursors, and nobody's words.
	System ID = "system"
)

// Person is the scope of the nth member.
func Person(n uint64) ID { return ID("p" + strconv.FormatUint(n, 10)) }

// Group is the scope of the nth group.
func Group(n uint64) ID { return ID("g" + strconv.FormatUint(n, 10)) }

// IsGroup reports whether the scope is a group's.
func (id ID) IsGroup() bool { return strings.HasPrefix(string(id), "g") }

// Dir is the folder that holds the scope's MEMORY.md and workspace.
func (id ID) Dir(home string) string {
	switch {
	case id == "":
		panic("a folder was asked for without a scope")
	case id == Owner:
		return home
	case id == Household:
		return filepath.Join(home, "household")
	case id.IsGroup():
		return filepath.Join(home, "groups", string(id))
	}
	return filepath.Join(home, "people", string(id))
}

// Workspace is the only folder that the scope's tools can reach.
func (id ID) Workspace(home string) string { return filepath.Join(id.Dir(home), "workspace") }

// Outgoing holds the files that wait to be sent to the scope's chats.
func (id ID) Outgoing(home string) string { return filepath.Join(id.Dir(home), "outgoing") }

// Undo holds the earlier versions of the files that commands have changed.
func (id ID) Undo(home string) string { return filepath.Join(id.Dir(home), "undo") }

// Number is n for the nth member or group, and zero for any other scope.
func (id ID) Number() uint64 {
	n, _ := strconv.ParseUint(strings.TrimLeft(string(id), "pg"), 10, 64)
	return n
}

// InHome lists the owner, and the people and groups that have a folder.
func InHome(home string) []ID {
	all := []ID{Owner}
	for _, kind := range []string{"people", "groups"} {
		folders, _ := os.ReadDir(filepath.Join(home, kind)) // there may be none
		for _, folder := range folders {
			all = append(all, ID(folder.Name()))
		}
	}
	return all
}
