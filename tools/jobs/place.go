package jobs

import (
	"errors"
	"strings"

	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/schedules/when"
)

var (
	// gap matches where a time may end and a place begin: at a space, or after a Chinese clock time.
	gap = lazy.Compile(`[\s\p{Zs}]+|[点點半分]`)
	// longNumber matches a number that is more likely a postcode than a clock time without its colon.
	longNumber = lazy.Compile(`^[1-9]\d{2,}$`)
)

// mostGaps limits how many ways to divide a text are tried.
const mostGaps = 20

// checkPlace refuses words that are left over for a brief's place, if they were more likely meant to say when.
func checkPlace(text string) error {
	if when.LooksLikeSchedule(text) {
		return say.Error("brief.not_place", plaintext.Line(text, 60))
	}
	return nil
}

// readWithPlace reads a text that holds a time and, before or after it, a place. Many places look like more of the
// time, such as a postcode, Three Rivers or 三亚. If the text is declined as a whole, the time is therefore the longest
// part at either end that can be read alone, and the reading's text is the rest.
func readWithPlace(text string, read func(string) (when.Reading, error)) (when.Reading, error) {
	whole, err := read(text)
	if !errors.Is(err, when.ErrNotUnderstood) {
		return whole, err
	}
	type division struct{ time, place string }
	var divisions []division
	for _, at := range gap.FindAllStringIndex(text, mostGaps) {
		before, after := strings.TrimSpace(text[:at[1]]), strings.TrimSpace(text[at[1]:])
		divisions = append(divisions, division{before, after}, division{after, before})
	}
	stable.Sort(divisions, func(a, b division) int { return len(b.time) - len(a.time) })
	for _, d := range divisions {
		if reading, err := read(d.time); err == nil && reading.Text == "" && reading.Rules[0].Repeats() && !longNumber.MatchString(d.time) {
			reading.Text = strings.Trim(d.place, ",， ")
			return reading, nil
		}
	}
	return whole, err
}
