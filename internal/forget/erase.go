package forget

import (
	"errors"
	"slices"

	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/trace"
	"brolly/internal/workspace"
	"brolly/memory"
	"brolly/memory/index"
	"brolly/schedules"
)

// erase carries out a request in one home. It calls last in the same transaction, and tells it whether anything was
// found.
func (e *Eraser) erase(db *store.DB, facts *memory.Facts, asked request, last func(tx *store.Tx, found bool)) error {
	r, err := Finder{db, e.Data}.find(asked)
	if err != nil {
		return err
	}
	s := asked.By.Scope
	// The fact files are rewritten just before the commit. After a kill between the two, the request runs again.
	return db.Update(func(tx *store.Tx) error {
		found := asked.everything() || !r.isEmpty(tx, memory.Matches(tx, r.target))
		for _, data := range e.Data {
			data.Forget(tx, r.target)
		}
		if asked.everything() {
			schedules.Erase(tx, s)
			store.Erase(tx, s)
			workspace.MarkAll(tx, s)
		}
		r.forgetCopies(tx)
		last(tx, found)
		return errors.Join(facts.Forget(s, r.isFact), facts.Forget(scope.Household, r.isSharedFact))
	})
}

// forgetCopies removes, from everyone else's scope, brolly's copies of what the person had shared.
func (r *matchSet) forgetCopies(tx *store.Tx) {
	var texts []string
	var tests []func(string) bool
	for _, m := range r.matches {
		if m.ShownIn != nil {
			texts, tests = append(texts, memory.Fact{Text: m.Text}.Unsigned()), append(tests, m.ShownIn)
		}
	}
	if len(tests) == 0 {
		return
	}
	memory.ForgetShared(tx, r.By.Person, r.isSharedFact)
	isCopy := func(text string) bool {
		return slices.ContainsFunc(tests, func(shownIn func(string) bool) bool { return shownIn(text) })
	}
	repeats := func(reply string, sameTurn bool) bool {
		if r.everything() {
			return sameTurn && len(index.About(texts, reply, false)) > 0
		}
		return r.target.Holds(reply)
	}
	for _, other := range store.Scopes(tx) {
		if other != r.By.Scope && other != scope.System {
			queue.ForgetReplies(tx, other, isCopy)
			memory.ForgetCopies(tx, other, isCopy, repeats)
			trace.ForgetSteps(tx, other, isCopy)
		}
	}
}
