package memory

import (
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Data tells /forget, exports and daily upkeep how to handle some tables. Every table must be listed in one Data.
// All four functions must be set, even if one of them does nothing.
type Data struct {
	Tables []string
	// Match returns the things that Forget would remove.
	Match func(*store.Tx, Target) []Match
	// Forget removes a target. It is also run on each daily backup, so it must reach all its data through the
	// transaction.
	Forget func(*store.Tx, Target)
	// Export returns what a scope has stored in these tables. A scope for which no Data exports anything counts as
	// empty.
	Export func(*store.Tx, scope.ID) []File
	// Expire removes what is too old to keep.
	Expire func(*store.DB) error
}

// Target is what is to be forgotten.
type Target struct {
	// Lang is the language of whoever asked.
	Lang  say.Lang
	Scope scope.ID
	// Sharer, if set, is a person whose entries in the household's scope are forgotten too.
	Sharer scope.ID
	// Holds reports whether a text contains the words to forget.
	Holds func(string) bool
	// Derived is like Holds, but is also true of a text that brolly made from such a text, such as an excerpt.
	Derived func(string) bool
	// Derivatives is what brolly made from such texts in other words.
	Derivatives *Derivatives
}

// Match is one stored thing that contains the words to forget.
type Match struct {
	Text string
	// Line describes it when the person is asked to confirm. It is empty for things that they can no longer see.
	Line string
	// Stays is true for a file that Forget leaves, because others use it. Its Line says how to remove it.
	Stays bool
	// ShownIn is set if the thing was shared. It reports whether a text in another person's chat is a copy of it.
	ShownIn func(text string) bool
}

// File is text to add to a file of an export.
type File struct{ Name, Text string }

// TextData returns the Data for a simple table: each record has some text, and stays until it is forgotten. The
// export lists the texts in one file.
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
