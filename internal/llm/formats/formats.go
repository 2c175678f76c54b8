// Package formats chooses the client for a model's wire format.
package formats

import (
	"brolly/internal/llm"
	"brolly/internal/llm/completions"
	"brolly/internal/llm/messages"
	"brolly/internal/llm/responses"
)

// New returns the model at endpoint, spoken to in the format that api names:
// "responses", "anthropic", or else "openai". It makes no request.
func New(api string, endpoint llm.Endpoint) llm.Model {
	switch api {
	case "responses":
		return responses.New(endpoint)
	case "anthropic":
		return messages.New(endpoint)
	}
	return completions.New(endpoint)
}
