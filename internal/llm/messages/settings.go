package messages

import (
	"encoding/json"
	"fmt"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

const (
	// The format requires an output limit. It counts thinking too.
	defaultLimit = 8192
	lowestLimit  = 4096
	minBudget    = 1024
)

// budgetFor returns the tokens that a level of thinking adds to the default limit.
func budgetFor(think string) int {
	switch think {
	case "low":
		return 2048
	case "medium":
		return 8192
	case "high":
		return 16384
	}
	return 0
}

func settingsFor(endpoint llm.Endpoint, req llm.Request, quirks wire.Quirk) (wire.Fields, error) {
	settings, err := wire.ExtraBody(endpoint, req, "messages", "system")
	if err != nil {
		return nil, err
	}
	settings.NameLimit("max_tokens")
	budget := budgetFor(req.Think)
	limit := defaultLimit + budget
	if quirks.Has(smallLimit) {
		limit = lowestLimit
	}
	if given := settings["max_tokens"]; given == nil {
		settings["max_tokens"] = wire.JSON(limit)
	} else {
		_ = json.Unmarshal(given, &limit) // The server will name a limit that is no number.
	}
	if budget >= limit {
		budget = limit / 2
	}
	switch {
	case req.Think == "":
	case req.Think == "off" && quirks.Has(betweenTools):
		settings["thinking"] = json.RawMessage(`{"type":"between_tools"}`)
	case req.Think == "off":
		settings["thinking"] = json.RawMessage(`{"type":"disabled"}`)
	case !quirks.Has(budgetThinking):
		settings["thinking"] = json.RawMessage(`{"type":"adaptive"}`)
		settings.SetIn("output_config", "effort", req.Think)
	case budget >= minBudget:
		settings["thinking"] = fmt.Appendf(nil, `{"type":"enabled","budget_tokens":%d}`, budget)
	}
	return settings, nil
}
