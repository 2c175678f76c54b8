package when

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"brolly/internal/say"
)

const (
	// maxInput is in characters: the longest message that Telegram carries.
	maxInput = 4096
	// maxClosingPhrase is how many tokens from the end a closing phrase may begin.
	maxClosingPhrase = 48
)

// ErrNotUnderstood means that Parse would have had to guess. Like the errors
// for impossible times, it can be worded for a person by say.Why.
var ErrNotUnderstood = say.Error("when.unread")

// Reading is what Parse made of a request.
type Reading struct {
	Rules        []Rule // one for each likely reading, the earliest first
	Text         string // the rest as typed, without the phrase and its connectives
	Workdays     bool   // working days were taken to be Monday to Friday
	AssumedClock bool   // no clock time was given, so a usual one was taken
}

// IsJustOneOff reports whether the text was a time that does not repeat, and nothing else.
func (r Reading) IsJustOneOff() bool { return r.Text == "" && !r.Rules[0].Repeats() }

// Options is what Parse may need to know beyond the time.
type Options struct {
	// Country returns the country whose working days and holidays are meant, or "". It is called only for a phrase that
	// speaks of them, and may be nil.
	Country func() string
	// CountryOfCity is true if the country was not chosen, but is that of the person's city.
	CountryOfCity bool
	// Prompt is true if the text is for a model. A phrase at its start is then the time, and the rest stays as typed.
	Prompt bool
}

// Parse reads a time phrase in English or Chinese at either end of text, or a
// cron line at its start. The person's zone is now's. It takes all of a phrase
// or none: if anything else in text could change the time, the error is
// ErrNotUnderstood. Text may have up to 4,096 characters.
func Parse(text string, now time.Time) (Reading, error) { return Options{}.Parse(text, now) }

// Parse is the function Parse, with the options.
func (o Options) Parse(text string, now time.Time) (Reading, error) {
	if len(text) > utf8.UTFMax*maxInput || utf8.RuneCountInString(text) > maxInput {
		return Reading{}, say.Error("when.too_long", maxInput)
	}
	if rule, rest, found, err := readNotation(text, now); found {
		if err != nil {
			return Reading{}, err
		}
		m := newMatcher(rest)
		m.slots.prompt = o.Prompt
		return Reading{Rules: []Rule{rule}, Text: m.typed(rest, tokenRange{m.skip("link", 0), len(m.tokens)})}, nil
	}
	m := newMatcher(text)
	m.slots.prompt = o.Prompt
	sp, found := m.findSplit(slots{inPhrase: true, prompt: o.Prompt})
	if !found || m.steps < 0 {
		return Reading{}, m.notUnderstood(m.typed(text, m.doubtfulPart()))
	}
	sp.slots.eveningInText = m.holds("suggests-evening", sp.text)
	sp.slots.chooseCountry(o)
	rules, err := sp.slots.resolveQualified(now)
	if errors.Is(err, ErrNotUnderstood) {
		return Reading{}, m.notUnderstood(m.typed(text, sp.unresolved()))
	} else if err != nil {
		return Reading{}, err
	}
	return Reading{
		Rules:        rules,
		Text:         m.textOf(text, sp),
		Workdays:     sp.slots.workdays && sp.slots.on.country == "",
		AssumedClock: sp.slots.assumesClock(),
	}, nil
}

// typed returns some tokens as they were written, before folding.
func (m *matcher) typed(input string, at tokenRange) string {
	if at.start >= at.end {
		return ""
	}
	return input[m.tokens[at.start].start:m.tokens[at.end-1].end]
}

// textOf returns a split's text. A prompt keeps a "tell me" that came before its phrase.
func (m *matcher) textOf(input string, sp split) string {
	text, opening := m.typed(input, sp.text), m.typed(input, tokenRange{0, m.skip("remind", 0)})
	if !sp.slots.prompt || sp.text.start == 0 || text == "" {
		return text
	}
	return strings.TrimSpace(opening + " " + text)
}

// findSplit looks for a phrase that leads the text, then for one that closes it. For a prompt, a leading phrase will do
// even if the text speaks of other times. Each phrase is read into a copy of empty.
func (m *matcher) findSplit(empty slots) (split, bool) {
	start := m.skip("opening", 0)
	lead, leads := m.leadingPhrase(empty, start)
	if !leads {
		return m.closingPhrase(empty, start)
	}
	tailed := m.withTail(lead)
	if m.isWholePhrase(tailed) || empty.prompt && m.settlesPrompt(tailed) {
		return tailed, true
	}
	if sp, found := m.withClosingClock(lead); found {
		return sp, true
	}
	if sp, found := m.closingPhrase(empty, start); found {
		return sp, true
	}
	return tailed, empty.prompt && m.beginsPrompt(tailed)
}

func (m *matcher) leadingPhrase(empty slots, start int) (split, bool) {
	m.first = start
	end, filled := m.continuing(empty, "phrase", start)
	m.first = -1
	size := len(m.tokens)
	sp := split{phrase: tokenRange{start, end}, text: tokenRange{size, size}, slots: filled}
	if !m.spans("closing", end, size) {
		sp.text.start = m.skip("link", end)
		sp.text.end = m.firstSpanning("sign-off", sp.text.start, size)
	}
	return sp, end > start
}

// closingPhrase returns the phrase that closes the text, and reports whether there is one that is whole.
func (m *matcher) closingPhrase(empty slots, start int) (split, bool) {
	start, size := m.skip("lead-in", start), len(m.tokens)
	if empty.prompt {
		start = 0
	}
	for at := max(start+1, size-maxClosingPhrase); at < size; at++ {
		if end, filled := m.continuing(empty, "phrase", at); end > at && m.spans("closing", end, size) {
			text := tokenRange{start, m.firstSpanning("before-phrase", start+1, at)}
			sp := split{phrase: tokenRange{at, end}, text: text, slots: filled}
			return sp, m.isWholePhrase(sp)
		}
	}
	return split{}, false
}

// withTail joins to a leading phrase the qualifiers that close the text, as in "every day at 8 pills, for 10 days".
func (m *matcher) withTail(sp split) split {
	size := len(m.tokens)
	for at := max(sp.text.start+1, size-maxClosingPhrase); at < sp.text.end; at++ {
		if end, filled := m.continuing(sp.slots, "tail", at); end == size {
			sp.text.end, sp.tail, sp.slots = at, tokenRange{m.skip("marks", at), size}, filled
			break
		}
	}
	return sp
}

// withClosingClock joins a day that leads the text to a clock time that closes
// it, as in "tomorrow call Ann at 5pm".
func (m *matcher) withClosingClock(lead split) (split, bool) {
	if !lead.slots.hasDay() || lead.slots.hasClock() || m.continuesAfter(lead) || m.has("adjective", lead.phrase.start) {
		return split{}, false
	}
	size := len(m.tokens)
	for at := lead.text.start + 1; at < size && !m.has("reports", at-1); at++ {
		if !m.has("closing-clock", at) {
			continue
		}
		end, filled := m.continuing(lead.slots, "phrase", at)
		sp := split{phrase: tokenRange{at, end}, text: tokenRange{lead.text.start, at}, slots: filled}
		lead.slots.on.endPart()
		return sp, end > at && filled.on == lead.slots.on && m.spans("closing", end, size) && m.isWholePhrase(sp)
	}
	return split{}, false
}

// firstSpanning returns the first position from which the rule matches exactly up to end. If there is
// none, it returns end.
func (m *matcher) firstSpanning(rule string, from, end int) int {
	for at := max(from, end-maxClosingPhrase); at < end; at++ {
		if m.spans(rule, at, end) {
			return at
		}
	}
	return end
}

// readNotation reads a cron line or an RFC 3339 time at the start of text.
func readNotation(text string, now time.Time) (rule Rule, rest string, found bool, err error) {
	fields := strings.Fields(strings.ToLower(text))
	if len(fields) == 0 {
		return Rule{}, "", false, nil
	}
	if at, err := time.Parse(time.RFC3339, strings.ToUpper(fields[0])); err == nil {
		rule, err = Once(at, now)
		return rule, afterFields(text, 1), true, err
	}
	size := cronFields(fields)
	if size == 0 {
		return Rule{}, "", false, nil
	}
	rest = afterFields(text, size)
	rule, err = Cron(strings.TrimSuffix(text, rest), now)
	return rule, rest, true, err
}

// cronFields returns how many of the leading fields are meant as a cron line.
func cronFields(fields []string) int {
	switch first := fields[0]; {
	case first == "@every" || strings.HasPrefix(first, "tz=") || strings.HasPrefix(first, "cron_tz="):
		return min(2, len(fields))
	case slices.Contains(strings.Fields("@hourly @daily @midnight @weekly @monthly @yearly @annually"), first):
		return 1
	case len(fields) < 5,
		strings.ContainsFunc(first+fields[1], unicode.IsLetter),
		slices.ContainsFunc(fields[:5], func(f string) bool { return !isCronField(f) }):
		return 0
	case len(fields) > 5 && isCronField(fields[5]):
		return 6 // The line has seconds, or its text starts like a sixth field. Cron refuses both.
	}
	return 5
}

func afterFields(text string, n int) string {
	for range n {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		text = strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
	}
	return text
}
