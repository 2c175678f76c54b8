package when

import "brolly/internal/say"

// maxQuoted is how many tokens a refusal quotes.
const maxQuoted = 16

// doubts notes where some words begin that could change the time, unless others were found first. It returns false.
func (m *matcher) doubts(at int) bool {
	if m.doubt < 0 {
		m.doubt = at
	}
	return false
}

// notUnderstood returns an ErrNotUnderstood that quotes the part of the input that was not, if there is one. For an
// input such as "twice a day", it also shows how to name several times.
func (m *matcher) notUnderstood(part string) error {
	err := ErrNotUnderstood
	if m.holds("how-many-times", tokenRange{0, len(m.tokens)}) {
		err = say.Error("when.name_each", err)
	}
	if part == "" {
		return err
	}
	return say.Error("when.unread_part", err, part)
}

// doubtfulPart returns the words that made the input doubtful, up to the end of their clause. If no phrase was found,
// those are the first that speak of time.
func (m *matcher) doubtfulPart() tokenRange {
	start := m.doubt
	for at := 0; start < 0 && at < len(m.tokens); at++ {
		if m.has("speaks-of-time", at) {
			start = at
		}
	}
	if start < 0 {
		return tokenRange{}
	}
	start = m.skip("marks", start)
	if start > 0 && m.has("unit", start) && m.has("n", start-1) {
		start--
	}
	end := min(start+1, len(m.tokens))
	for end < min(start+maxQuoted, len(m.tokens)) && (!m.has("mark", end) || m.has("within-word", end)) {
		end++
	}
	return tokenRange{start, end}
}
