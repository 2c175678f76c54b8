package memory

import (
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Data is what /forget, exports and upkeep need to know of some tables. Every table
// belongs to one, and each has all four functions, even if one of them does nothing.
type Data struct {
	Tables []string
	// Match returns the things that Forget would remove.
	Match func(*store.Tx, Target) []Match
	// Forget removes a target. It also runs on each daily backup, so it uses only what the transaction leads to.
	Forget func(*store.Tx, Target)
	// Export returns what a scope has kept here. A scope with no files anywhere counts as empty.
	Export func(*store.Tx, scope.ID) []File
	// Expire removes what is too old to keep.
	Expire func(*store.DB) error
}

// Target is what is to be forgotten.
type Target struct {
	Scope scope.ID
	// Sharer is the person whose things in the household's scope go too. It is empty if none do.
	Sharer scope.ID
	// Holds is true of a text that has the words.
	Holds func(string) bool
	// Derived is true of those, and of a text that was made from one.
	Derived func(string) bool
}

// Match is one thing that holds the words.
type Match struct {
	Text string
	// Line shows it in the question. It is empty for what the person can no longer see.
	Line string
	// ShownIn is set for what was shared. It finds brolly's copies in other people's chats.
	ShownIn func(text string) bool
}

// File is text to add to a file of an export.
type File struct{ Name, Text string }

// TextData describes a table whose records each have some words, and stay until they are forgotten.
// Its export is a list of them in one file.
func TextData[T any](table store.Table[T], file string, words func(T) string) Data {
	return Data{
		Tables: []string{table.Name()},
		Match: func(tx *store.Tx, t Target) (found []Match) {
			for _, record := range table.Scan(tx, t.Scope, "", "") {
				if text := words(record); t.Holds(text) {
					found = append(found, Match{Text: text, Line: text})
				}
			}
			return found
		},
		Forget: func(tx *store.Tx, t Target) {
			table.DeleteIf(tx, t.Scope, func(record T) bool { return t.Holds(words(record)) })
		},
		Export: func(tx *store.Tx, s scope.ID) (lines []File) {
			for _, record := range table.Scan(tx, s, "", "") {
				lines = append(lines, File{file, "- " + words(record) + "\n"})
			}
			return lines
		},
		Expire: NoExpiry,
	}
}

// NoMatches is the Match of data that people are never shown as things of their own.
func NoMatches(*store.Tx, Target) []Match { return nil }

// NoWords is the Forget of data that holds nobody's words.
func NoWords(*store.Tx, Target) {}

// NoExport is the Export of data that is of use only to brolly.
func NoExport(*store.Tx, scope.ID) []File { return nil }

// NoExpiry is the Expire of data that stays until something deletes it.
func NoExpiry(*store.DB) error { return nil }
