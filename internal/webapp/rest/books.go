package rest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"brolly/internal/store"
	"brolly/internal/webapp"
	"brolly/tools/records"
	"brolly/tools/shelf"
)

var bookEndpoints = []endpoint{
	call("GET /api/v1/books", "List the books of records", http.StatusOK, listBooks),
	call("GET /api/v1/books/{name}", "Read a book", http.StatusOK, readBook, "from", "to", "category"),
	callWith("POST /api/v1/books/{name}", "Add an entry", `{"amount":"12.50","note":"lunch"}`, http.StatusCreated, addEntry),
	call("DELETE /api/v1/books/{name}/{id}", "Delete an entry", http.StatusOK, deleteEntry),
}

type newEntry struct {
	Amount   json.Number `json:"amount" jsonschema:"A decimal number"`
	Unit     string      `json:"unit,omitempty"`
	Category string      `json:"category,omitempty"`
	Note     string      `json:"note,omitempty"`
	At       time.Time   `json:"at,omitzero" jsonschema:"RFC 3339. The default is now"`
}

type entry struct {
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	Amount   string    `json:"amount"`
	Unit     string    `json:"unit"`
	Category string    `json:"category"`
	Note     string    `json:"note"`
	PaidBy   string    `json:"paid_by"`
	Repays   bool      `json:"repays" jsonschema:"It settles a debt, and counts in no total"`
}

func entryOf(v *webapp.Visit, e records.Entry) entry {
	return entry{strconv.FormatUint(e.ID, 10), e.At.In(v.Prefs.Location), e.Amount, e.Unit, e.Category, e.Note, e.By, e.Repays}
}

func listBooks(v *webapp.Visit) ([]named, error) {
	return store.Read(v.App.DB, func(tx *store.Tx) []named {
		return each(records.All(tx, v.Caller), func(b records.Book) named { return nameOf(v, shelf.Place(b)) })
	})
}

// inBook runs an operation on the book that the path names.
func inBook[Out any](v *webapp.Visit, transaction func(func(*store.Tx) error) error, operation func(*store.Tx, records.Book) (Out, error)) (Out, error) {
	return within(transaction, func(tx *store.Tx) (out Out, err error) {
		book, err := records.Open(tx, v.Caller, v.R.PathValue("name"))
		if err != nil {
			return out, err
		}
		return operation(tx, book)
	})
}

func readBook(v *webapp.Visit) ([]entry, error) {
	return inBook(v, v.App.DB.View, func(tx *store.Tx, book records.Book) ([]entry, error) {
		found, err := book.Select(tx, v.Prefs, records.Query{From: v.Value("from"), To: v.Value("to"), Category: v.Value("category")})
		return each(found.Entries, func(e records.Entry) entry { return entryOf(v, e) }), err
	})
}

func addEntry(v *webapp.Visit, n newEntry) (entry, error) {
	return inBook(v, v.App.DB.Update, func(tx *store.Tx, book records.Book) (entry, error) {
		added, err := records.Service{Core: &v.App.Core}.Record(tx, v.Caller, v.Prefs, book, records.Entry{
			At: cmp.Or(n.At, time.Now()), Amount: n.Amount.String(), Unit: n.Unit, Category: n.Category,
			Note: v.Clean(n.Note), Own: true,
		})
		return entryOf(v, added.Entry), err
	})
}

func deleteEntry(v *webapp.Visit) (entry, error) {
	return inBook(v, v.App.DB.Update, func(tx *store.Tx, book records.Book) (entry, error) {
		removed, err := book.Remove(tx, v.PathID())
		if err != nil {
			return entry{}, webapp.Refusal{Status: http.StatusNotFound, Err: err}
		}
		return entryOf(v, removed), nil
	})
}
