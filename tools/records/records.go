// Package records keeps amounts over time, such as expenses, habits and weight, and sums them exactly.
package records

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/width"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

const (
	maxNameChars = 30
	maxNoteChars = 500
	// lastYear has four digits in every time zone, as JSON and the keys need.
	lastYear = 9998
)

var entries = store.NewTable[Entry]("records").Quick()

// Entry is one amount at one time.
type Entry struct {
	ID uint64 `json:"id"`
	// Book is what it is a record of, such as expenses.
	Book string    `json:"book"`
	At   time.Time `json:"at"`
	// Amount is a decimal number, kept as it was written.
	Amount   string `json:"amount"`
	Unit     string `json:"unit,omitempty"`
	Category string `json:"category,omitempty"`
	Note     string `json:"note,omitempty"`
	// By names who paid, and Payer is that person if they are a member. In a private book, neither need be set.
	By    string   `json:"by,omitempty"`
	Payer scope.ID `json:"payer,omitempty"`
	// Shares divides the amount. If there are none, the book's people share it evenly.
	Shares []Share `json:"shares,omitempty"`
	// Repays is true if the payer gave the amount to the person of its one share.
	Repays bool `json:"repays,omitempty"`
	// Author wrote it, and Origin is the chat that it was added in or shared from.
	Author scope.ID `json:"author,omitempty"`
	Origin scope.ID `json:"origin,omitempty"`
	// Own is true if all its texts are names or own words.
	Own bool `json:"own,omitempty"`
}

const keyTime = "20060102T150405"

func (e Entry) key() string { return e.Book + "\x00" + e.At.UTC().Format(keyTime) + store.Key(e.ID) }

// Value is the amount, exactly.
func (e Entry) Value() *big.Rat { return exact(e.Amount) }

// exact is the value of a number that matches decimal.
func exact(number string) *big.Rat {
	value, _ := new(big.Rat).SetString(number)
	return value
}

func placesOf(number string) int {
	_, fraction, _ := strings.Cut(number, ".")
	return len(fraction)
}

func (e Entry) payer() Party { return Party{e.By, e.Payer} }

func (e *Entry) setPayer(p Party) { e.By, e.Payer = p.Name, p.Person }

// String formats the entry without its book, time and split.
func (e Entry) String() string {
	who := e.By
	if e.Repays {
		who += " → " + e.Shares[0].Name
	}
	return plaintext.Join(" · ", plaintext.Join(" ", e.Amount, e.Unit), e.Category, e.Note, who)
}

// Words is all the entry's text, with the name of its book.
func (e Entry) Words() string {
	if e.Repays || len(e.Shares) == 0 {
		return e.Book + ": " + e.String()
	}
	return e.Book + ": " + e.String() + " · " + strings.Join(e.partsText(), ", ")
}

// sameUnits maps other spellings of a unit to one name. It leaves out $ and ¥, which each stand for several
// currencies.
var sameUnits = map[string]string{
	"元":     "CNY",
	"块":     "CNY",
	"块钱":    "CNY",
	"rmb":   "CNY",
	"人民币":   "CNY",
	"yuan":  "CNY",
	"美元":    "USD",
	"日元":    "JPY",
	"港币":    "HKD",
	"€":     "EUR",
	"euro":  "EUR",
	"euros": "EUR",
	"欧元":    "EUR",
	"英镑":    "GBP",
	"quid":  "GBP",
	"美金":    "USD",
	"港元":    "HKD",
	"yen":   "JPY",
	"£":     "GBP",
	"公斤":    "kg",
	"千克":    "kg",
	"kgs":   "kg",
	"lbs":   "lb",
}

var decimal = lazy.Compile(`^-?\d{1,15}(\.\d{1,8})?$`)

func standardUnit(unit string) string {
	unit = plaintext.Line(unit, maxNoteChars)
	return cmp.Or(sameUnits[han.Fold(strings.ToLower(unit))], unit)
}

func tidyCategory(category string) string {
	return strings.ToLower(plaintext.Line(category, maxNoteChars))
}

// put checks an entry and stores it. One that has an ID keeps it.
func (b Book) put(tx *store.Tx, e Entry) (Entry, error) {
	e.Amount = strings.TrimPrefix(width.Narrow.String(strings.TrimSpace(e.Amount)), "+")
	e.At = e.At.Truncate(time.Second)
	e.Unit, e.Category, e.Note = standardUnit(e.Unit), tidyCategory(e.Category), strings.TrimSpace(e.Note)
	switch chars := utf8.RuneCountInString; {
	case !decimal.MatchString(e.Amount):
		return e, say.Error("record.amount", plaintext.Line(e.Amount, 40))
	case max(chars(e.Unit), chars(e.Category)) > maxNameChars || chars(e.Note) > maxNoteChars:
		return e, say.Error("record.too_long", maxNameChars, maxNoteChars)
	case e.At.UTC().Year() < 1 || e.At.UTC().Year() > lastYear:
		return e, say.Error("records.bad_date", time.Now().Format(time.DateOnly))
	case !e.sharesFit():
		return e, say.Error("records.split_how")
	case e.Repays && (len(e.Shares) != 1 || e.Value().Sign() <= 0 || e.Shares[0].is(e.payer())):
		return e, say.Error("records.settle_how")
	case e.ID == 0:
		e.ID = entries.NextID(tx)
	}
	entries.Put(tx, b.Scope, e.key(), e)
	return e, nil
}

// sharesFit reports whether each share is a different person's, with a name and a weight above zero.
func (e Entry) sharesFit() bool {
	for i, s := range e.Shares {
		isRepeated := slices.ContainsFunc(e.Shares[:i], func(earlier Share) bool { return earlier.is(s.Party) })
		if isRepeated || !chat.IsName(s.Name) || !decimal.MatchString(s.Weight) || exact(s.Weight).Sign() <= 0 {
			return false
		}
	}
	return true
}
