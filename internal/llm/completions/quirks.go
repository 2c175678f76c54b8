package completions

import "brolly/internal/llm/wire"

const (
	omitStreamOptions = wire.OwnQuirks << iota
	omitReasoningContent
	omitReasoningDetails
	omitReasoning
	omitExtraContent
	// fillReasoning and fillSignature give another model's messages a stand-in
	// for what this one wants on its own.
	fillReasoning
	fillSignature
	// swapLimit sends max_tokens as max_completion_tokens, or the reverse.
	swapLimit
)

func remedies(c wire.Complaint) (r wire.Remedies) {
	missing := c.Mentions("missing", "passed back", "is required")
	r.Consider(c.Mentions("stream_options", "include_usage"), omitStreamOptions)
	r.Consider(missing && c.Mentions("reasoning_content"), fillReasoning)
	r.Consider(missing && c.Mentions("thought_signature"), fillSignature)
	// Servers that translate the field complain of it by their own name for it.
	r.Consider(c.Mentions("effort", "thinking level", "thinking_level", "thinking budget", "thinking_budget", "think value",
		"support thinking", "reasoning is mandatory"), wire.OmitThink)
	r.Consider(!missing && c.Mentions("reasoning_content"), omitReasoningContent)
	r.Consider(!missing && c.Mentions("reasoning_details"), omitReasoningDetails)
	r.Consider(!missing && c.Mentions("'reasoning'", `"reasoning"`, "`reasoning`", ".reasoning"), omitReasoning)
	r.Consider(!missing && c.Mentions("extra_content"), omitExtraContent)
	r.Consider(c.Mentions("signature"), wire.ForgetFinished, wire.ForgetAll)
	r.Consider(c.Mentions(oldLimit, newLimit) &&
		c.Mentions("unsupported", "not supported", "not permitted", "unknown", "unrecognized", "extra_forbidden"), swapLimit)
	return r
}
