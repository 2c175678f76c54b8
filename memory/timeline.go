package memory

import (
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// PageBytes is the usual size of a Page.
const PageBytes = 24_000

// Page is a stretch of what was said and done in a scope, in order, one message to a line.
type Page struct {
	Text string
	// From is the time of its first line. A period that starts then goes on with this page.
	From time.Time
	// Own is true if it holds no outside content.
	Own bool
	Tally
}

// Tally counts people's messages.
type Tally struct {
	// Messages counts those that can be read, and Overheard those of them that were not said to brolly.
	Messages, Overheard int
	// Unseen counts strangers' messages, which are not stored.
	Unseen int
}

// Plus adds two tallies.
func (t Tally) Plus(u Tally) Tally {
	return Tally{t.Messages + u.Messages, t.Overheard + u.Overheard, t.Unseen + u.Unseen}
}

// happening is a line of a page: a message, or something that brolly did.
type happening struct {
	at   time.Time
	text string
	own  bool
	Tally
}

// Pages yields a period's messages and daily log, in pages of about some number of bytes, with times in a zone.
func Pages(tx *store.Tx, s scope.ID, p chat.Period, zone *time.Location, size int) iter.Seq[Page] {
	return func(yield func(Page) bool) {
		var text strings.Builder
		var day string
		var last time.Time
		page := Page{From: p.From, Own: true}
		for h := range timeline(tx, s, p) {
			line := h.line(zone, size)
			// Lines of the same instant stay together, or From could not tell two pages apart.
			if text.Len() > 0 && text.Len()+len(line) > size && h.at.After(last) {
				if page.Text = text.String(); !yield(page) {
					return
				}
				text.Reset()
				page, day = Page{From: h.at, Own: true}, ""
			}
			if date := h.at.In(zone).Format("Mon 2006-01-02\n"); date != day && line != "" {
				day, line = date, date+line
			}
			text.WriteString(line)
			page.Own, page.Tally, last = page.Own && h.own, page.Plus(h.Tally), h.at
		}
		page.Text = text.String()
		yield(page)
	}
}

// line indents a message's later lines, so that none can pass for somebody else's message.
func (h happening) line(zone *time.Location, most int) string {
	if h.text == "" {
		return ""
	}
	text := strings.ReplaceAll(h.text, "\n", "\n  ")
	if head := plaintext.Head(text, most); head != text {
		text = fmt.Sprintf("%s [cut: %d more bytes]", head, len(text)-len(head))
	}
	return h.at.In(zone).Format("15:04 ") + text + "\n"
}

// timeline merges a group's messages, which can be very many, with the scope's conversations and its log.
func timeline(tx *store.Tx, s scope.ID, p chat.Period) iter.Seq[happening] {
	return func(yield func(happening) bool) {
		others := slices.Concat(conversed(tx, s, p), logged(tx, s, p))
		stable.Sort(others, func(a, b happening) int { return a.at.Compare(b.at) })
		for _, m := range said.Scan(tx, s, "", timeKey(p.From)) {
			if !p.Holds(m.At) {
				break
			}
			for ; len(others) > 0 && others[0].at.Before(m.At); others = others[1:] {
				if !yield(others[0]) {
					return
				}
			}
			if p.Covers(m.Thread) && !yield(m.happening()) {
				return
			}
		}
		slices.Values(others)(yield)
	}
}

func (m *Said) happening() happening {
	if m.Unseen {
		return happening{at: m.At, own: true, Tally: Tally{Unseen: 1}}
	}
	h := happening{m.At, m.byline() + ": " + m.Text, m.Own, Tally{Messages: 1}}
	if !m.Answered {
		h.Overheard = 1
	}
	return h
}

// conversed returns what people said to brolly and what it answered, without what said holds too.
func conversed(tx *store.Tx, s scope.ID, p chat.Period) (all []happening) {
	for _, e := range entriesIn(tx, s, p) {
		text := plaintext.Join("\n", e.Text, e.Attached)
		if e.Role == llm.ToolResult || e.BetweenTurns || e.Retired || text == "" || e.Text == forgotten {
			continue
		}
		if m, stored := findSaid(tx, s, e.SourceID); stored && m.Answered {
			continue
		}
		h := happening{at: e.At, text: e.Speaker + ": " + text, own: e.Own && e.Attached == ""}
		if e.Role == llm.User {
			h.Messages = 1
		}
		all = append(all, h)
	}
	return all
}

// entriesIn yields the entries of a period, conversation by conversation. It leaves out those of tasks.
func entriesIn(tx *store.Tx, s scope.ID, p chat.Period) iter.Seq2[string, Entry] {
	// Entries are only nearly in order of time, since a message can arrive late.
	const slack = 24 * time.Hour
	return func(yield func(string, Entry) bool) {
		for _, conv := range conversations.Scan(tx, s, "", "") {
			isTask := conv.Address == chat.Address{} && conv.Settled == 0
			if isTask || conv.Touched.Before(p.From) || !p.Covers(conv.Address.Thread) {
				continue
			}
			// An entry that has expired counts as too early.
			first := sort.Search(int(conv.Last), func(id int) bool {
				e, _ := entries.Get(tx, s, conv.key(uint64(id)))
				return e.At.After(p.From.Add(-slack))
			})
			for key, e := range entries.Scan(tx, s, store.Key(conv.ID), store.Key(uint64(first))) {
				if e.At.After(p.To.Add(slack)) {
					break
				}
				if p.Holds(e.At) && !yield(key, e) {
					return
				}
			}
		}
	}
}

// logged returns what the daily log has of a period, apart from what was asked, of which it has only the start.
func logged(tx *store.Tx, s scope.ID, p chat.Period) (all []happening) {
	// A key starts with the date in whichever zone the scope had then.
	first, end := p.From.UTC().AddDate(0, 0, -1).Format(time.DateOnly), p.To.UTC().AddDate(0, 0, 2).Format(time.DateOnly)
	for key, line := range logs.Scan(tx, s, "", first) {
		if key > end {
			break
		}
		if line.What != Asking && p.Holds(line.At) {
			all = append(all, happening{at: line.At, text: Assistant + " " + line.words(say.English), own: true})
		}
	}
	return all
}
