package forget

import (
	"errors"
	"slices"
	"strings"

	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/memory/index"
	"brolly/schedules"
)

// Finder works out what a request would remove.
type Finder struct {
	DB *store.DB
	// Data describes the tables to look in.
	Data []memory.Data
}

// matchSet is everything in one home that a request would remove.
type matchSet struct {
	request
	target memory.Target
	// matches are the facts, the settings and the features' things that hold the words.
	matches []memory.Match
}

func (r *matchSet) isFact(f memory.Fact) bool {
	return r.target.Holds(f.Text) || r.target.Derivatives.HasFact(f.Text)
}

func (r *matchSet) isSharedFact(f memory.Fact) bool {
	if f.Author == "" && !r.everything() {
		f.Author = scope.Owner // nobody else can edit the file
	}
	return f.Author != "" && f.Author == r.target.Sharer && r.target.Holds(f.Unsigned())
}

// find returns what a request would remove. It collects the whole matching texts too, so that shortened copies of them
// are found even where the words were cut off.
func (f Finder) find(asked request) (r *matchSet, err error) {
	holds, shortened := asked.holds(), new(plaintext.Finder)
	var facts []string
	r = &matchSet{request: asked}
	r.target = memory.Target{Scope: asked.By.Scope, Lang: asked.By.Lang, Holds: holds, Derived: func(text string) bool {
		return holds(text) || shortened.In(text) || slices.ContainsFunc(facts, func(fact string) bool { return index.ContainsWhole(text, fact) })
	}}
	// Erasing a whole group leaves what its people have shared with the household.
	if !asked.everything() || !asked.By.Address.Group {
		r.target.Sharer = asked.By.Person
	}
	collect := func(tx *store.Tx) (err error) {
		if r.matches, err = r.findFacts(tx); err != nil {
			return err
		}
		facts = nil
		for _, fact := range r.matches {
			facts = append(facts, fact.Text)
		}
		for _, setting := range people.Mentioned(tx, r.target.Scope, r.target.Lang, holds) {
			r.matches = append(r.matches, memory.Match{Text: setting, Line: setting})
		}
		for _, data := range f.Data {
			r.matches = append(r.matches, data.Match(tx, r.target)...)
		}
		if !asked.everything() {
			*shortened = plaintext.Finder{}
			r.addTextsTo(tx, shortened)
		}
		return nil
	}
	err = f.DB.View(func(tx *store.Tx) error {
		r.target.Derivatives = memory.DerivativesOf(tx, r.target.Scope, holds)
		if err := collect(tx); err != nil || asked.everything() {
			return err
		}
		// What has been found so far tells which turns recalled any of it, and those have made more.
		if r.target.Derivatives.AddRecalling(tx, r.target.Scope, r.target.Derived) {
			return collect(tx)
		}
		return nil
	})
	return r, err
}

// jobs returns the titles of the jobs that would go.
func (r *matchSet) jobs(tx *store.Tx) (titles []string) {
	for _, j := range schedules.List(tx, r.target.Scope) {
		if j.Mentions(r.target.Holds) {
			titles = append(titles, j.Title(r.By.Lang))
		}
	}
	return titles
}

// isEmpty reports whether nothing that can be searched holds the words, given what the history has of them.
func (r *matchSet) isEmpty(tx *store.Tx, history memory.Found) bool {
	return len(r.matches) == 0 && history.Count == history.Commands && len(r.jobs(tx)) == 0
}

func (r *matchSet) findFacts(tx *store.Tx) (found []memory.Match, err error) {
	files := memory.NewFacts(tx.Home())
	own, ownErr := files.WouldForget(r.target.Scope, r.isFact)
	shared, sharedErr := files.WouldForget(scope.Household, r.isSharedFact)
	for _, text := range own {
		found = append(found, memory.Match{Text: text, Line: text})
	}
	for _, text := range shared {
		found = append(found, memory.Match{Text: text, Line: text, ShownIn: copiesOf(text)})
	}
	for _, fact := range memory.EverShared(tx, r.By.Person) {
		if r.isSharedFact(fact) {
			found = append(found, memory.Match{Text: fact.Text, ShownIn: copiesOf(fact.Text)})
		}
	}
	return found, errors.Join(ownErr, sharedErr)
}

// copiesOf returns a test for the texts that hold a fact, whole or cut short.
func copiesOf(fact string) func(string) bool {
	shortened := new(plaintext.Finder)
	shortened.Add(fact)
	return func(text string) bool { return index.ContainsWhole(text, fact) || shortened.In(text) }
}

func (r *matchSet) addTextsTo(tx *store.Tx, shortened *plaintext.Finder) {
	s, holds := r.target.Scope, r.target.Holds
	for _, match := range r.matches {
		shortened.Add(match.Text)
	}
	for text, isAnswer := range memory.Texts(tx, s, r.target.Derivatives) {
		if isAnswer || holds(text) || strings.HasPrefix(text, "{") && holds(plaintext.Values(text)) {
			shortened.Add(text)
		}
	}
	for _, reply := range r.target.Derivatives.Replies(tx, s) {
		shortened.AddWhole(reply)
	}
	for _, j := range slices.Concat(schedules.List(tx, s), schedules.Ended(tx, s)) {
		if holds(j.Subject()) {
			shortened.Add(j.Subject())
		}
	}
}
