package completions

import (
	"bytes"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

// quirk is a set of departures from the usual request. They are learned from a
// server's refusals, because tables of hosts and models go stale.
type quirk uint32

const (
	omitStreamOptions quirk = 1 << iota
	omitReasoningContent
	omitReasoningDetails
	omitReasoning
	omitExtraContent
	// fillReasoning and fillSignature give another model's messages a stand-in
	// for what this one wants on its own.
	fillReasoning
	fillSignature
	// forgetFinished leaves out the reasoning of finished turns. It is not
	// remembered, since it concerns one conversation and defeats the cache.
	forgetFinished
	// swapLimit sends max_tokens as max_completion_tokens, or the reverse.
	swapLimit
)

func (q quirk) has(other quirk) bool { return q&other != 0 }

// remedies lists the quirks that might answer a complaint, likeliest first.
func remedies(c wire.Complaint) []quirk {
	missing := c.Mentions("missing", "passed back", "is required")
	var found []quirk
	consider := func(q quirk, applies bool) {
		if applies {
			found = append(found, q)
		}
	}
	consider(omitStreamOptions, c.Mentions("stream_options", "include_usage"))
	consider(fillReasoning, missing && c.Mentions("reasoning_content"))
	consider(fillSignature, missing && c.Mentions("thought_signature"))
	consider(omitReasoningContent, !missing && c.Mentions("reasoning_content"))
	consider(omitReasoningDetails, !missing && c.Mentions("reasoning_details"))
	consider(omitReasoning, !missing && c.Mentions("'reasoning'", `"reasoning"`, "`reasoning`", ".reasoning"))
	consider(omitExtraContent, !missing && c.Mentions("extra_content"))
	consider(forgetFinished, c.Mentions("signature"))
	consider(swapLimit, c.Mentions(oldLimit, newLimit) &&
		c.Mentions("unsupported", "not supported", "not permitted", "unknown", "unrecognized", "extra_forbidden"))
	return found
}

// adjust returns the request with one more quirk, or nil if none that answers
// the complaint would change it.
func (c *Client) adjust(req llm.Request, refused []byte, quirks quirk, complaint wire.Complaint) ([]byte, quirk) {
	for _, remedy := range remedies(complaint) {
		if body, err := encode(c.endpoint, req, quirks|remedy); err == nil && !bytes.Equal(body, refused) {
			return body, quirks | remedy
		}
	}
	return nil, quirks
}
