package memory

import (
	"fmt"
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/llm"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory/index"
)

// saidTaken holds, for each chat, the key of the latest message that TakeOverheard has passed.
var saidTaken = store.NewTable[string]("said_taken")

// TakeOverheard returns, as entries, what a group's chat has said among itself since its last turn. It returns the
// latest messages that fit in a number of bytes, after a note of whatever is missing.
func TakeOverheard(tx *store.Tx, c chat.Caller, zone *time.Location, room int) (taken []Entry) {
	passed, _ := saidTaken.Get(tx, c.Scope, c.Address.String())
	latest, unseen := passed, 0
	var cutAt time.Time
	for key := range said.Bucket.Backward(tx, c.Scope, "") {
		if key <= passed {
			break
		}
		if threadOf(key) != c.Address.Thread {
			continue
		}
		m, found := said.Get(tx, c.Scope, key)
		if !found || m.Answered {
			continue
		}
		if latest = max(latest, key); m.Unseen {
			unseen++
			continue
		}
		e := m.entry(zone)
		if room -= len(e.Stamp) + len(e.Text); room < 0 {
			cutAt = m.At
			break
		}
		taken = append(taken, e)
	}
	if latest != passed {
		saidTaken.Put(tx, c.Scope, c.Address.String(), latest)
	}
	if unseen > 0 {
		taken = append(taken, gapNote(time.Now(), fmt.Sprintf("%d messages from people who are not members are not shown. Say so in a summary.", unseen)))
	}
	if !cutAt.IsZero() {
		taken = append(taken, gapNote(cutAt, "The group's messages up to "+Stamp(cutAt.In(zone))+" are too many to show here. read_log has them, and recall searches them."))
	}
	slices.Reverse(taken)
	return taken
}

func gapNote(at time.Time, text string) Entry {
	return Entry{Message: llm.Message{Role: llm.User}, At: at, Speaker: Assistant, Context: text, Own: true, BetweenTurns: true, SkipIndex: true}
}

func (m *Said) entry(zone *time.Location) Entry {
	return Entry{
		Message: llm.Message{Role: llm.User, Text: m.Text}, At: m.At, Overheard: m.key(),
		Stamp: Stamp(m.At.In(zone), "from "+m.Speaker, "not said to you"), Speaker: m.Speaker,
		Own: m.Own, MayFetchLinks: true, BetweenTurns: true, SkipIndex: true,
	}
}

// withOverheardText fills in the text of an entry that points at a group's message. It reports false if that is gone.
func (e Entry) withOverheardText(tx *store.Tx, s scope.ID) (Entry, bool) {
	if e.Overheard == "" {
		return e, true
	}
	m, found := said.Get(tx, s, e.Overheard)
	e.Text, e.Own = m.Text, e.Own && m.Own
	return e, found
}

// searchSaid ranks the messages that a group has said among itself. They have no index, which would have to be
// rebuilt each time that some expire.
func searchSaid(tx *store.Tx, q Query) (hits []Hit) {
	const batch = 2000
	keepBest := func() {
		texts := make([]string, len(hits))
		for i, hit := range hits {
			texts[i] = hit.Speaker + ": " + hit.Text
		}
		var best []Hit
		for _, i := range index.Rank(texts, q.Text) {
			best = append(best, hits[i])
		}
		hits = best[:min(len(best), q.Limit)]
	}
	for key, m := range said.Backward(tx, q.Scope, "") {
		if !m.Answered && !m.Unseen {
			hits = append(hits, Hit{ID: "said:" + key, Time: m.At.In(q.Now.Location()), Speaker: m.Speaker, Text: m.Text, Own: m.Own, Overheard: true})
		}
		if len(hits) >= q.Limit+batch {
			keepBest()
		}
	}
	keepBest()
	return hits
}

// Withdraw takes an entry out of a turn in which brolly was not addressed and did nothing. A message that the group
// keeps becomes one that was only overheard, and so goes when the group's others do. It returns what is left.
func (c Conversation) Withdraw(tx *store.Tx, e Entry) Entry {
	left := Entry{At: e.At, Own: true, BetweenTurns: true, SkipIndex: true, Retired: true}
	if m, found := findSaid(tx, c.Scope, e.SourceID); found && m.Answered {
		m.Answered = false
		said.Put(tx, c.Scope, m.key(), m)
		passed, _ := saidTaken.Get(tx, c.Scope, c.Address.String())
		saidTaken.Put(tx, c.Scope, c.Address.String(), max(passed, m.key()))
		left = m.entry(e.At.Location())
	}
	left.ID = e.ID
	c.Amend(tx, left)
	return left
}
