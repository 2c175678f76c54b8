package records

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/han"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/tools/shelf"
)

// usualAmong is how many of a book's latest entries decide its usual unit.
const usualAmong = 20

var (
	allBooks = shelf.Shelf{
		Command: "/records", Contents: entries.Bucket, Shared: store.NewTable[bool]("shared_books"),
		Synonyms: [][]string{
			{"expenses", "expense", "spending", "支出", "开销", "开支", "花销", "花费", "消费", "開銷", "開支", "花銷", "花費", "消費"},
			{"income", "收入"},
			{"weight", "体重", "體重"},
			{"running", "runs", "run", "跑步"},
			{"steps", "步数", "步數"},
			{"sleep", "睡眠"},
			{"water", "喝水", "饮水", "飲水"},
			{"exercise", "workout", "workouts", "运动", "锻炼", "運動", "鍛煉", "鍛鍊"},
			{"reading", "阅读", "读书", "閱讀", "讀書"},
			{"blood-pressure", "血压", "血壓"},
			{"blood-sugar", "血糖"},
		},
	}
	bookSettings = store.NewTable[Settings]("record_books")
)

// Book is one book of a person, a group or the household.
type Book shelf.Place

func (b Book) place() shelf.Place { return shelf.Place(b) }

// Title is the book's name, and says if it is shared.
func (b Book) Title(lang say.Lang) string { return shelf.Title(b.place(), b.Name, lang) }

// hasManyUsers reports whether it is the household's or a group's.
func (b Book) hasManyUsers() bool { return b.place().IsShared() || b.Scope.IsGroup() }

// Open returns the book that a name means in a chat.
func Open(tx *store.Tx, by chat.Caller, name string) (Book, error) {
	p, err := allBooks.Open(tx, by, strings.TrimRight(shelf.Tidy(name), ":"))
	if err == nil && (p.Name == "" || utf8.RuneCountInString(p.Name) > maxNameChars) {
		err = say.Error("record.too_long", maxNameChars, maxNoteChars)
	}
	return Book(p), err
}

// CheckUnitLength names the limit if a unit is too long for an entry.
func CheckUnitLength(unit string) error {
	if utf8.RuneCountInString(unit) > maxNameChars {
		return say.Error("record.too_long", maxNameChars, maxNoteChars)
	}
	return nil
}

// All returns a chat's books, and the shared ones if it may use them.
func All(tx *store.Tx, by chat.Caller) (all []Book) {
	for _, p := range allBooks.All(tx, by) {
		all = append(all, Book(p))
	}
	return all
}

// prefixes returns the start of the keys under each of the book's names.
func (b Book) prefixes() (all []string) {
	for _, name := range allBooks.Spellings(b.Name) {
		all = append(all, name+"\x00")
	}
	return all
}

func byTime(a, b Entry) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) }

// between returns the entries from one moment until just before another, with repayments, the oldest first. A zero time
// leaves that end open. An entry that was stored with no unit gets the one that the book was given, or began with.
func (b Book) between(tx *store.Tx, from, until time.Time) (found []Entry) {
	for _, prefix := range b.prefixes() {
		for _, e := range entries.Scan(tx, b.Scope, prefix, from.UTC().Format(keyTime)) {
			if !until.IsZero() && !e.At.Before(until) {
				break
			}
			found = append(found, e)
		}
	}
	stable.Sort(found, byTime)
	if unit := cmp.Or(b.Settings(tx).Unit, b.first(tx).Unit); isPlainUnit(unit) {
		for i := range found {
			found[i].Unit = cmp.Or(found[i].Unit, unit)
		}
	}
	return inStandardUnits(found)
}

// inStandardUnits respells the units that were stored before they were in sameUnits, so that they add up with the rest.
func inStandardUnits(found []Entry) []Entry {
	for i := range found {
		found[i].Unit = cmp.Or(sameUnits[han.Fold(found[i].Unit)], found[i].Unit)
	}
	return found
}

func (b Book) all(tx *store.Tx) []Entry { return b.between(tx, time.Time{}, time.Time{}) }

// first returns the oldest entry, or the zero one.
func (b Book) first(tx *store.Tx) (oldest Entry) {
	for _, prefix := range b.prefixes() {
		for _, e := range entries.Scan(tx, b.Scope, prefix, "") {
			if oldest.ID == 0 || byTime(e, oldest) < 0 {
				oldest = e
			}
			break
		}
	}
	return oldest
}

// latest returns up to n of the last entries, the oldest first.
func (b Book) latest(tx *store.Tx, n int) (found []Entry) {
	for _, prefix := range b.prefixes() {
		limit := len(found) + n
		for _, e := range entries.Backward(tx, b.Scope, prefix) {
			if found = append(found, e); len(found) == limit {
				break
			}
		}
	}
	stable.Sort(found, byTime)
	return inStandardUnits(found[max(len(found)-n, 0):])
}

// Find returns the entry with an id.
func (b Book) Find(tx *store.Tx, id uint64) (Entry, error) {
	for _, prefix := range b.prefixes() {
		for key := range entries.Bucket.Backward(tx, b.Scope, prefix) {
			if !strings.HasSuffix(key, store.Key(id)) {
				continue
			}
			if e, found := entries.Get(tx, b.Scope, key); found {
				return e, nil
			}
		}
	}
	return Entry{}, say.Error("record.unknown")
}

// LastAddedBy returns the entry that the caller added last, whatever its date.
func (b Book) LastAddedBy(tx *store.Tx, by chat.Caller) (Entry, error) {
	theirs := slices.DeleteFunc(b.all(tx), func(e Entry) bool { return b.hasManyUsers() && e.Author != by.Person })
	if len(theirs) == 0 {
		return Entry{}, say.Error("record.unknown")
	}
	last := slices.MaxFunc(theirs, func(a, b Entry) int { return cmp.Compare(a.ID, b.ID) })
	return b.Find(tx, last.ID) // as it is stored, for Undo
}

// owns reports whether an entry of the book counts as a reader's own words.
func (b Book) owns(e Entry, reader chat.Caller) bool {
	return e.Own && (!b.place().IsShared() || e.Author == reader.Scope)
}

// Settings is what has been chosen for a book. Its units and people are held to the shape of names, so none of it is
// outside content.
type Settings struct {
	Book string `json:"book"`
	// Unit is the usual one. If it is empty, the entries decide.
	Unit   string `json:"unit,omitempty"`
	Budget Budget `json:"budget,omitzero"`
	// People share the entries that have no split of their own.
	People []Party `json:"people,omitempty"`
}

// Words lists the settings, for /forget and exports.
func (s Settings) Words() string {
	return s.Book + ": " + plaintext.Join(" · ", s.Unit, plaintext.Join(" ", s.Budget.Amount, s.Budget.Unit), strings.Join(names(s.People), ", "))
}

// Settings returns what has been chosen for the book.
func (b Book) Settings(tx *store.Tx) Settings {
	s, _ := bookSettings.Get(tx, b.Scope, allBooks.Key(b.Name))
	return s
}

func (b Book) change(tx *store.Tx, edit func(*Settings)) {
	s := b.Settings(tx)
	edit(&s)
	s.Book = b.Name
	if s.Unit == "" && s.Budget == (Budget{}) && len(s.People) == 0 {
		bookSettings.Delete(tx, b.Scope, allBooks.Key(b.Name))
	} else {
		bookSettings.Put(tx, b.Scope, allBooks.Key(b.Name), s)
	}
}

// SetUnit chooses the book's usual unit. An empty one lets the entries decide again.
func (b Book) SetUnit(tx *store.Tx, unit string) error {
	unit = standardUnit(unit)
	if err := CheckUnitLength(unit); err != nil {
		return err
	} else if !isPlainUnit(unit) {
		return say.Error("records.bad_unit")
	}
	b.change(tx, func(s *Settings) { s.Unit = unit })
	return nil
}

// UsualUnit is the unit that was chosen, or else the commonest among the latest entries, or else the budget's. Of two
// that are as common, it is the one that was used first.
func (b Book) UsualUnit(tx *store.Tx) string {
	latest, counts, usual := b.latest(tx, usualAmong), map[string]int{}, ""
	for _, e := range latest {
		counts[strings.ToLower(e.Unit)]++
	}
	for _, e := range latest {
		if lead := counts[strings.ToLower(e.Unit)] - counts[strings.ToLower(usual)]; lead > 0 || lead == 0 && usual == "" {
			usual = e.Unit
		}
	}
	s := b.Settings(tx)
	return cmp.Or(s.Unit, usual, s.Budget.Unit)
}

// isPlainUnit reports whether a unit is a name or a single sign, and so cannot be outside content.
func isPlainUnit(unit string) bool { return chat.IsName(unit) || utf8.RuneCountInString(unit) == 1 }

// withUnit gives an entry that has no unit the book's usual one.
func (b Book) withUnit(tx *store.Tx, by chat.Caller, e Entry) Entry {
	if e.Unit == "" {
		e.Unit = b.UsualUnit(tx)
		isOutside := func(other Entry) bool { return other.Unit == e.Unit && !b.owns(other, by) }
		e.Own = e.Own && (isPlainUnit(e.Unit) || !slices.ContainsFunc(b.latest(tx, usualAmong), isOutside))
	}
	return e
}
