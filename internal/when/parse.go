package when

import (
	"strings"
	"time"

	"brolly/internal/say"
)

const maxClocks = 6

// ErrNotUnderstood means that Parse would have had to guess.
var ErrNotUnderstood = say.WhenUnread.Err()

// Reading is what Parse made of a request.
type Reading struct {
	Rules        []Rule // one, or two when the phrase has two readings
	Text         string // the rest, as typed
	Workdays     bool   // working days were taken as Monday to Friday
	AssumedClock bool   // no clock time was given, so a usual one was taken
}

// Parse reads a duration or a 24-hour clock time at the start of text.
func Parse(text string, now time.Time) (Reading, error) {
	word, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(text, "in "), "at "), " ")
	var at time.Time
	if d, err := Duration(word); err == nil {
		at = now.Add(d)
	} else if t, err := time.Parse("15:04", word); err == nil {
		daily := calendar{Unit: unitDay, Clocks: []timeOfDay{timeOfDay(t.Hour()*60 + t.Minute())}}
		at, _ = nextOnWall(daily.next, now)
	} else {
		return Reading{}, ErrNotUnderstood
	}
	rule, err := Once(at, now)
	if err != nil {
		return Reading{}, err
	}
	return Reading{Rules: []Rule{rule}, Text: rest}, nil
}
