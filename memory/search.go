package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory/index"
)

const (
	// PromptFactBytes is how much of a scope's facts goes into every prompt.
	PromptFactBytes = 6000
	// PromptProfileBytes is how much of its USER.md goes into every prompt.
	PromptProfileBytes = 4 << 10
	maxRelatedHits     = 3
	maxRelatedFacts    = 8
	embedTimeout       = 5 * time.Second
)

// savedFact is the Speaker of a hit that is one of the scope's facts.
const savedFact = "saved fact"

// Hit is something remembered.
type Hit struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Speaker string    `json:"speaker"`
	Text    string    `json:"text"`
	// Own is false for outside content, and for a fact that another person has shared.
	Own bool `json:"-"`
	// Result is true for what a tool returned.
	Result bool `json:"-"`
	// Overheard is true for what a group said among itself.
	Overheard bool `json:"-"`
}

// IsFact reports whether it is a saved fact, and not a message or a line of a log.
func (h Hit) IsFact() bool { return strings.HasPrefix(h.ID, "fact:") }

// IsLog reports whether it is a line of the daily log.
func (h Hit) IsLog() bool { return strings.HasPrefix(h.ID, logRef) }

// Line formats the hit on one line, with its text cut to a number of characters.
func (h Hit) Line(chars int) string {
	day := "undated"
	if !h.Time.IsZero() {
		day = h.Time.Format(time.DateOnly)
	}
	return fmt.Sprintf("%s %s: %s", day, h.Speaker, plaintext.Line(h.Text, chars))
}

// Query is a search of one scope.
type Query struct {
	Scope scope.ID
	// Household adds the facts that the household shares.
	Household bool
	Text      string
	// Now is in the asker's zone.
	Now   time.Time
	Limit int
}

func load(tx *store.Tx, s scope.ID, ref string) (Hit, bool) {
	if key, ok := strings.CutPrefix(ref, logRef); ok {
		line, found := logs.Get(tx, s, key)
		return Hit{ID: ref, Time: line.At, Speaker: "log, " + string(line.What), Text: line.Text, Own: true}, found
	}
	e, found := entries.Get(tx, s, strings.TrimPrefix(ref, historyRef))
	hit := Hit{
		ID:      ref,
		Time:    e.At,
		Speaker: e.Speaker,
		Text:    e.searchable(),
		Own:     e.Own && e.Attached == "",
		Result:  e.Role == llm.ToolResult,
	}
	if e.Stamp == imported {
		hit.ID = e.SourceID
	}
	return hit, found && hit.Text != ""
}

// Search returns the best matches among facts, history and logs.
func (m *Memory) Search(ctx context.Context, q Query) ([]Hit, error) {
	facts, err := m.searchFacts(q)
	if err != nil {
		return nil, err
	}
	var vector []float32
	if m.embedder.Model != "" {
		m.Changed(q.Scope)
		limited, cancel := context.WithTimeout(ctx, embedTimeout)
		defer cancel()
		if vectors, err := m.embedder.Embed(limited, q.Scope, []string{q.Text}); err == nil {
			vector = vectors[0]
		} else {
			m.log.Warn("searching by keywords alone", "error", err)
		}
	}
	past, err := m.searchPast(ctx, q, vector)
	if errors.Is(err, index.ErrDamaged) {
		if err = m.rebuild(q.Scope); err == nil {
			past, err = m.searchPast(ctx, q, vector)
		}
	}
	// Facts come first, since someone chose to save them. They get only a third of the places if the history can
	// fill the rest.
	hits := slices.Concat(facts[:min(len(facts), max((q.Limit+2)/3, q.Limit-len(past)))], past)
	return hits[:min(len(hits), q.Limit)], err
}

func (m *Memory) rebuild(s scope.ID) error {
	m.log.Warn("rebuilding a damaged search index", "scope", s)
	m.Changed(s)
	return m.db.Write(func(tx *store.Tx) { DropIndex(tx, s) })
}

func (m *Memory) searchPast(ctx context.Context, q Query, vector []float32) (hits []Hit, err error) {
	if err := m.Index(ctx, q.Scope); err != nil {
		return nil, err
	}
	err = m.db.View(func(tx *store.Tx) error {
		read := func(ref string) string {
			hit, _ := load(tx, q.Scope, ref)
			return hit.Text
		}
		found, err := index.Search(tx, q.Scope, index.Query{Text: q.Text, Now: q.Now, Limit: q.Limit, Read: read})
		if vector != nil {
			found = index.Fuse(found, index.Nearest(tx, q.Scope, m.embedder.Model, vector, q.Limit), q.Limit)
		}
		for _, f := range found {
			if hit, ok := load(tx, q.Scope, f.Ref); ok {
				hits = append(hits, hit)
			}
		}
		// The two rankings cannot be compared, so they take turns.
		for i, hit := range searchSaid(tx, q) {
			hits = slices.Insert(hits, min(2*i, len(hits)), hit)
		}
		return err
	})
	return hits, err
}

func factHit(q Query, source scope.ID, n int, fact Fact) Hit {
	at, _ := time.ParseInLocation(time.DateOnly, fact.Date, q.Now.Location())
	hit := Hit{ID: fmt.Sprintf("fact:%s:%d", source, n+1), Time: at, Speaker: savedFact, Text: fact.Full(), Own: true}
	if source == scope.Household {
		hit.Speaker, hit.Own = "household fact", fact.OwnFor(q.Scope)
	}
	return hit
}

func (q Query) sources() []scope.ID {
	if q.Household {
		return []scope.ID{q.Scope, scope.Household}
	}
	return []scope.ID{q.Scope}
}

// searchFacts ranks the facts.
func (m *Memory) searchFacts(q Query) (hits []Hit, err error) {
	var all []Hit
	var texts []string
	for _, s := range q.sources() {
		facts, err := m.Facts.List(s)
		if err != nil {
			return nil, err
		}
		for i, fact := range facts {
			all, texts = append(all, factHit(q, s, i, fact)), append(texts, fact.Full())
		}
	}
	for _, i := range index.Rank(texts, q.Text) {
		hits = append(hits, all[i])
	}
	return hits, nil
}

// OnSubject returns the facts that are not in the prompt and that share a subject with the query.
func (m *Memory) OnSubject(q Query) (hits []Hit) {
	pick := func(source scope.ID, facts []Fact, loosely bool) {
		texts := make([]string, len(facts))
		for i, fact := range facts {
			texts[i] = plaintext.Join(" ", fact.About, fact.Unsigned())
		}
		found := index.About(texts, q.Text, loosely)
		for _, i := range found[:min(len(found), maxRelatedFacts)] {
			hits = append(hits, factHit(q, source, i, facts[i]))
		}
	}
	for _, source := range q.sources() {
		known, _ := m.Facts.Known(source, q.Scope, nil) // the prompt names a file that cannot be read
		pick(source, known.Older, true)
		// Another person's fact is outside content, so it needs a closer match.
		pick(source, known.Others, false)
	}
	if profile, _ := plaintext.ReadFile(m.Facts.path(q.Scope, profileFile)); len(profile) > PromptProfileBytes {
		pick(q.Scope, factsIn(profile), true)
	}
	return hits
}

// Related returns a few strong matches from the history, to show the model with a message. It leaves out outside
// content, routine and what is in conv's view already. It does not wait for indexing, and after a failure it only
// returns less. Only an index that has to be made afresh, as after an upgrade, is waited for a little.
func (m *Memory) Related(q Query, conv Conversation) []Hit {
	hits, err := m.related(q, conv)
	if errors.Is(err, index.ErrDamaged) {
		if err = m.rebuild(q.Scope); err == nil {
			limited, cancel := context.WithTimeout(context.Background(), rebuildWait)
			defer cancel()
			_ = m.Index(limited, q.Scope) // the rest is indexed in the background
			hits, err = m.related(q, conv)
		}
	}
	if err != nil {
		m.log.Error("cannot search", "scope", q.Scope, "error", err)
	}
	return hits
}

// rebuildWait is how long a reply waits for its index to be made afresh.
const rebuildWait = 2 * time.Second

func (m *Memory) related(q Query, conv Conversation) (hits []Hit, err error) {
	first := historyRef + conv.key(conv.From)
	last := historyRef + conv.key(conv.Last)
	inView := func(ref string) bool { return ref >= first && ref <= last }
	err = m.db.View(func(tx *store.Tx) error {
		found, err := index.Search(tx, q.Scope, index.Query{
			Text:  q.Text,
			Now:   q.Now,
			Limit: 4 * maxRelatedHits,
			Skip:  func(ref string) bool { return inView(ref) || isRoutine(tx, q.Scope, ref) },
			Quick: true,
		})
		for _, f := range found {
			if !f.Strong {
				continue
			}
			hit, ok := load(tx, q.Scope, f.Ref)
			repeated := hit.Text == q.Text || slices.ContainsFunc(hits, func(h Hit) bool { return h.Text == hit.Text })
			if ok && hit.Own && !hit.Result && !repeated {
				hits = append(hits, hit)
			}
		}
		return err
	})
	return hits[:min(len(hits), maxRelatedHits)], err
}

// isRoutine reports whether a ref is to something that nobody said: a line of the daily log, or a receipt or a job's
// message that brolly sent between turns.
func isRoutine(tx *store.Tx, s scope.ID, ref string) bool {
	key, inHistory := strings.CutPrefix(ref, historyRef)
	if !inHistory {
		return true
	}
	e, _ := entries.Get(tx, s, key)
	return e.BetweenTurns && e.Speaker == Assistant
}
