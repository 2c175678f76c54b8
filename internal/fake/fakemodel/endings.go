package fakemodel

import (
	"net/http"
	"strings"
	"time"
)

// Ending is one way in which a call can end, in any format.
type Ending struct {
	Name  string
	Reply Reply
	// Answers is true if the caller is left with a reply, and not a failure.
	Answers bool
	// Cancel asks the caller to give up CancelAfter it began, while the reply is under way.
	Cancel bool
	// Reported is true if every format gives its final counts.
	Reported bool
	// Free is true if nothing is billed.
	Free bool
}

// CancelAfter is when the caller of an Ending with Cancel gives up.
const CancelAfter = 10 * time.Second

// Endings lists them all.
func Endings() []Ending {
	thought := strings.Repeat("Let me think this over, 再想一想. ", 100)
	text := strings.Repeat("Take an umbrella, as rain is likely. ", 50)
	call := []Call{{Name: "calculate", Args: `{"expression":"` + strings.Repeat("1 + ", 500)}}
	return []Ending{
		{Name: "whole", Reply: Reply{Reasoning: thought, Text: text}, Answers: true, Reported: true},
		{Name: "whole with no usage", Reply: Reply{Reasoning: thought, Text: text, NoUsage: true}, Answers: true},
		{Name: "output limit in text", Reply: Reply{Text: text, Finish: "length"}, Answers: true, Reported: true},
		{Name: "output limit in reasoning", Reply: Reply{Reasoning: thought, Finish: "length"}, Reported: true},
		{Name: "output limit in unseen reasoning", Reply: Reply{Unseen: 32000, Finish: "length"}, Reported: true},
		{Name: "empty", Reported: true},
		{Name: "empty with no usage", Reply: Reply{NoUsage: true}},
		{Name: "cut at the start", Reply: Reply{Cut: true}},
		{Name: "cut in reasoning", Reply: Reply{Reasoning: thought, Cut: true}},
		{Name: "cut in text", Reply: Reply{Reasoning: thought, Text: text, Cut: true}},
		{Name: "cut in arguments", Reply: Reply{Calls: call, Cut: true}},
		{Name: "error event at the start", Reply: Reply{Break: true}, Free: true},
		{Name: "error event midway", Reply: Reply{Reasoning: thought, Text: text, Break: true}},
		{Name: "failure at the end", Reply: Reply{Text: text, Finish: "error"}},
		{Name: "content filter", Reply: Reply{Text: text, Finish: "content_filter"}, Reported: true},
		{Name: "stall before the headers", Reply: Reply{Text: text, Delay: time.Hour}},
		{Name: "stall midway", Reply: Reply{Reasoning: thought, Text: text, Stall: true}},
		{Name: "garbled call", Reply: Text(`<minimax:tool_call><invoke name="f">` + text + `</invoke></minimax:tool_call>`), Reported: true},
		{Name: "oversized reply", Reply: Reply{Reasoning: strings.Repeat("on and on ", 220_000)}},
		{Name: "refusal by status", Reply: Reply{Status: http.StatusServiceUnavailable}, Free: true},
		{Name: "cancelled before the headers", Reply: Reply{Text: text, Delay: time.Minute}, Cancel: true},
		{Name: "cancelled midway", Reply: Reply{Reasoning: thought, Text: text, Pace: 70 * time.Millisecond}, Cancel: true},
	}
}
