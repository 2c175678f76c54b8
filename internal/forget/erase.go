package forget

import (
	"errors"
	"slices"
	"strings"

	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/trace"
	"brolly/internal/workspace"
	"brolly/memory"
	"brolly/memory/index"
	"brolly/schedules"
	"brolly/tools/lists"
	"brolly/tools/records"
)

// doomed is all that a request reaches in one home.
type doomed struct {
	request
	target memory.Target
	// facts are the scope's own. sharedFacts and sharedItems are what its person gave to the household.
	facts, sharedFacts []string
	sharedItems        []lists.Item
	// onceShared and onceListed are what they had given, and may still have copies, though it was taken off since.
	onceShared []string
	onceListed []lists.Item
	// madeFrom is true of a fact that was made from a message that goes.
	madeFrom func(fact string) bool
}

func (d doomed) isFact(f memory.Fact) bool { return d.target.Holds(f.Text) || d.madeFrom(f.Text) }

// reachesShared is false for a group that is erased whole, which is none of what its people have shared.
func (d doomed) reachesShared(author scope.ID) bool {
	return author != "" && author == d.By.Person && (!d.everything() || !d.By.Address.Group)
}

func (d doomed) isSharedFact(f memory.Fact) bool {
	if f.Author == "" && !d.everything() {
		f.Author = scope.Owner // who else can edit the file
	}
	return d.reachesShared(f.Author) && d.target.Holds(f.Unsigned())
}

func (d doomed) isItem(i lists.Item) bool       { return d.target.Holds(i.Words()) }
func (d doomed) isSharedItem(i lists.Item) bool { return d.reachesShared(i.Author) && d.isItem(i) }

// find works out what a request reaches, and learns its texts, so that what was cut from them can be found too.
func find(db *store.DB, files *memory.Facts, r request) (d doomed, err error) {
	holds, clips := r.holds(), new(plaintext.Finder)
	d.request = r
	var facts []string
	d.target = memory.Target{Holds: holds, Derived: func(text string) bool {
		return holds(text) || clips.In(text) || slices.ContainsFunc(facts, func(fact string) bool { return strings.Contains(text, fact) })
	}}
	learn := func(texts ...string) {
		for _, text := range texts {
			if !r.everything() && (holds(text) || strings.HasPrefix(text, "{") && holds(plaintext.Values(text))) {
				clips.Add(text)
			}
		}
	}
	s := r.By.Scope
	if d.madeFrom, err = store.Read(db, func(tx *store.Tx) func(string) bool { return memory.FactsFrom(tx, s, holds) }); err != nil {
		return d, err
	}
	if d.facts, err = files.Doomed(s, d.isFact); err != nil {
		return d, err
	}
	if d.sharedFacts, err = files.Doomed(scope.Household, d.isSharedFact); err != nil {
		return d, err
	}
	facts = slices.Concat(d.facts, d.sharedFacts)
	for _, fact := range facts {
		clips.Add(fact)
	}
	return d, db.View(func(tx *store.Tx) error {
		d.sharedItems = slices.DeleteFunc(lists.Everything(tx, scope.Household), func(i lists.Item) bool { return !d.isSharedItem(i) })
		d.onceListed = slices.DeleteFunc(lists.TakenOff(tx, r.By.Person), func(i lists.Item) bool { return !d.isSharedItem(i) })
		for _, fact := range memory.EverShared(tx, r.By.Person) {
			if d.isSharedFact(fact) {
				d.onceShared = append(d.onceShared, fact.Text)
			}
		}
		for text, answers := range memory.Texts(tx, s, holds) {
			if learn(text); answers && !r.everything() {
				clips.Add(text)
			}
		}
		for _, j := range slices.Concat(schedules.List(tx, s), schedules.Ended(tx, s)) {
			learn(j.Subject())
		}
		for _, item := range slices.Concat(lists.Everything(tx, s), d.sharedItems) {
			learn(item.Text)
		}
		return nil
	})
}

// erase carries a request out in one home, and commits a last change with it.
func (e *Eraser) erase(db *store.DB, facts *memory.Facts, r request, last func(*store.Tx)) error {
	d, err := find(db, facts, r)
	if err != nil {
		return err
	}
	s := r.By.Scope
	// The files go just before the commit. After a kill between the two, the request runs again.
	return db.Update(func(tx *store.Tx) error {
		queue.Forget(tx, s, d.target.Derived)
		for _, part := range append(slices.Clip(e.Parts), memory.Forget, schedules.Forget) {
			part(tx, s, d.target)
		}
		trace.Forget(tx, s, d.target.Derived)
		people.Forget(tx, s, d.target.Holds)
		workspace.ForgetMarks(tx, s, d.target.Holds)
		records.Forget(tx, s, d.target.Holds)
		lists.Forget(tx, s, d.isItem)
		store.DropDamaged(tx, s)
		if r.everything() {
			schedules.Erase(tx, s)
			store.Erase(tx, s)
			workspace.Distrust(tx, s)
		}
		d.forgetShared(tx)
		last(tx)
		return errors.Join(facts.Forget(s, d.isFact), facts.Forget(scope.Household, d.isSharedFact))
	})
}

// forgetShared removes the person's items from the shared lists, and brolly's copies of
// those and of their shared facts from everyone else's scope.
func (d doomed) forgetShared(tx *store.Tx) {
	facts, items := slices.Concat(d.sharedFacts, d.onceShared), slices.Concat(d.sharedItems, d.onceListed)
	if len(facts)+len(items) == 0 {
		return
	}
	lists.Forget(tx, scope.Household, d.isSharedItem)
	lists.ForgetTakenOff(tx, d.By.Person, d.isSharedItem)
	memory.ForgetShared(tx, d.By.Person, d.isSharedFact)
	clips, texts := new(plaintext.Finder), []string{}
	for _, fact := range facts {
		clips.Add(fact)
		texts = append(texts, memory.Fact{Text: fact}.Unsigned())
	}
	for _, item := range items {
		texts = append(texts, item.Text)
	}
	repeats := func(reply string, sameTurn bool) bool {
		if d.everything() {
			return sameTurn && len(index.About(texts, reply, false)) > 0
		}
		return d.target.Holds(reply)
	}
	isCopy := func(text string) bool {
		return clips.In(text) || slices.ContainsFunc(facts, func(fact string) bool { return strings.Contains(text, fact) }) ||
			slices.ContainsFunc(items, func(item lists.Item) bool { return item.ShownIn(text) })
	}
	for _, other := range store.Scopes(tx) {
		if other != d.By.Scope && other != scope.System {
			queue.ForgetReplies(tx, other, isCopy)
			memory.ForgetCopies(tx, other, isCopy, repeats)
			trace.ForgetSteps(tx, other, isCopy)
		}
	}
}
