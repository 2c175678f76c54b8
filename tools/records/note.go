package records

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/stable"
)

// The patterns of this file are for a note in which each byte of a known name has been replaced by a zero.
const (
	aName    = `@?\x00+`
	andName  = `\s*(?:[,，、&和跟与]|and )\s*` + aName
	noteGap  = `(?i)[\s,，(（]*`
	noteEnds = `[)）]?$`
)

var (
	notedPayer     = lazy.CompileWords(noteGap + `(?:paid by (` + aName + `)|(` + aName + `) ?(?:paid|[出付垫]的钱?|付了|付钱|付款|买单))` + noteEnds)
	notedRepayment = lazy.CompileWords(`(?i)^(?:(?:(?:paid )?back to|repaid(?: to)?|repay(?:ment to)?|还钱?给?|转给) ?(` + aName + `)` +
		`|(?:paid )?back from (` + aName + `)|(` + aName + `) ?还的)$`)
	notedSharers = lazy.CompileWords(noteGap + `((?:\bwith |[和跟与]\s*)` + aName + `(?:` + andName + `)*|` + aName + `(?:` + andName + `)+)\s*$`)
	notedLeftOut = lazy.CompileWords(noteGap + `(?:(?:\b(?:everyone |all )?(?:except(?: for)?|excluding|without|not for|but not) |除了|不算|不含|不包括)\s*(` +
		aName + `(?:` + andName + `)*)(?:[以之]?外)?|(` + aName + `(?:` + andName + `)*) ?(?:除外|不算))` + noteEnds)
	// aboutDebts matches other words beside a name that would change who owes whom.
	aboutDebts = lazy.CompileWords(`(?i)(?:\b(?:paid by|back to|back from|except|excluding|without|only|just|not|owes?|lent(?: to)?|borrowed from)|还给|借给|欠|除了|不算|^to|^给) ?` + aName + `(?:[^\x00'’的买]|$)` +
		`|\x00 ?(?:(?:paid|pays|owes?|repaid|lent|only|treated)\b|'s treat|[付垫欠借]|出[的了钱]|还[给了的\x00]|请[客的]|除外|不算|没[吃去来])`)
)

// maskNames replaces with zeros the names in a text that stand for people whom the book knows.
func (r roster) maskNames(text string) string {
	all := []string{"me", "I", "我"}
	for _, p := range with(r.book.Settings(r.tx).People, append(r.f.members(r.tx), r.book.appearing(r.tx)...)...) {
		first, _, _ := strings.Cut(p.Name, " ")
		all = append(all, p.Name, first)
	}
	for _, m := range r.f.People.Members(r.tx) {
		all = append(all, m.Nicknames...)
		for _, a := range m.Accounts {
			all = append(all, a.User.Handle)
		}
	}
	stable.Sort(all, func(a, b string) int { return len(b) - len(a) })
	for _, name := range slices.DeleteFunc(all, func(name string) bool { return name == "" }) {
		pattern := regexp.QuoteMeta(strings.ToValidUTF8(name, ""))
		if plainName.MatchString(name) {
			pattern = `\b` + pattern + `\b`
		}
		if found := lazy.Compile(`(?i)` + pattern); found.MatchString(text) && len(r.known(name)) > 0 {
			text = found.ReplaceAllStringFunc(text, func(typed string) string { return strings.Repeat("\x00", len(typed)) })
		}
	}
	return text
}

var plainName = lazy.Compile(`^\w(?:.*\w)?$`)

// cutPeople takes from the end of a note the words that match a pattern. It returns the pattern's groups as they were
// typed, or nil.
func (r roster) cutPeople(note string, pattern *lazy.Regexp) (groups []string, rest string) {
	at := pattern.FindStringSubmatchIndex(r.maskNames(note))
	if at == nil {
		return nil, note
	}
	for span := range slices.Chunk(at[2:], 2) {
		groups = append(groups, note[max(span[0], 0):max(span[1], 0)])
	}
	return groups, note[:at[0]]
}

// readNote takes from the note the words that say who paid, who was repaid and who shares. They are words that could
// as well be about things, as in "without milk", so they count only beside a known name.
func (d *draft) readNote(r roster) error {
	if found, rest := r.cutPeople(d.Note, notedRepayment); found != nil && d.payee == "" {
		d.payer, d.payee, d.Note = cmp.Or(found[1]+found[2], d.payer), cmp.Or(found[0], "me"), rest
	}
	if found, rest := r.cutPeople(d.Note, notedPayer); found != nil && d.payer == "" && !endsInName.MatchString(r.maskNames(rest)) {
		d.payer, d.Note = found[0]+found[1], rest
	}
	if d.split != nil && d.split.namesFirst {
		if found, rest := r.cutPeople(d.Note+d.split.lead, notedSharers); found != nil {
			d.split, d.Note = readSplit(found[0]), rest
		}
	}
	if !r.book.hasManyUsers() && len(r.f.Sharers(r.tx, r.by, r.book)) < 2 {
		return nil
	}
	if found, rest := r.cutPeople(d.Note, notedLeftOut); found != nil && (d.split == nil || len(d.split.named) == 0) {
		d.split, d.Note = readSplit("except "+found[0]+found[1]), rest
	}
	if aboutDebts.MatchString(r.maskNames(d.Note)) {
		return say.Error("records.unread_people", plaintext.Line(d.Note, 60))
	}
	return nil
}

// endsInName matches the first of two payers, as in "Tom and Mei paid".
var endsInName = lazy.CompileWords(`\x00\s*(?:[、&和跟与]|and)\s*$`)

// typedEntry is entry for a draft that a person typed, whose note and unit may hold more than they seem to.
func (d draft) typedEntry(r roster) (e Entry, err error) {
	if d.Entry, err = r.book.withoutFalseUnit(r.tx, d.Entry); err != nil {
		return e, err
	}
	if err := d.readNote(r); err != nil {
		return e, err
	}
	if holdsAnother(d.Entry) {
		return e, say.Error("records.holds_two")
	}
	return d.entry(r)
}
