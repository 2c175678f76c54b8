package wire

import (
	"cmp"

	"brolly/internal/llm"
)

// Report records the token counts in an event. Call it after counting that event's content. The counts
// are running totals, and zero means not given.
func (d *Draft) Report(u llm.Usage) {
	d.reported = llm.Usage{
		Input:      cmp.Or(max(u.Input, 0), d.reported.Input),
		Cached:     cmp.Or(max(u.Cached, 0), d.reported.Cached),
		CacheWrite: cmp.Or(max(u.CacheWrite, 0), d.reported.CacheWrite),
		Output:     cmp.Or(max(u.Output, 0), d.reported.Output),
	}
	d.upToDate = d.upToDate || u.Output > 0
}

// cost returns the tokens that an ended exchange used. Where the server gave no final counts they are
// estimated, and input is the estimate for the request.
func (d *Draft) cost(input int) llm.Usage {
	x, used := d.exchange, d.reported
	switch ended := d.closed || d.Finished() || x.errorEvent; {
	case x.response.body == nil, x.errorEvent && d.Blank() && used == llm.Usage{}:
		// No model began to answer.
	case ended && d.upToDate:
		used.Input = cmp.Or(used.Input, input)
	default:
		used.Input = max(used.Input, input)
		used.Output = max(used.Output, tokensIn(d.written+x.response.unfinished()))
	}
	used.Input += input * x.unanswered()
	return used
}

func tokensIn(bytes int) int { return (bytes + llm.BytesPerToken - 1) / llm.BytesPerToken }
