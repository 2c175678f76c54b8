package formats

import (
	"encoding/json"
	"testing"

	"brolly/internal/fake/fakemodel"
	"brolly/internal/llm"
	"brolly/internal/llm/llmtest"
)

var apis = []string{"openai", "responses", "anthropic"}

var weather = llm.Tool{Name: "get_weather", Description: "The forecast.", Schema: json.RawMessage(`{"type":"object","properties":{` +
	`"location":{"type":"string"},"day":{"type":"string","enum":["today","tomorrow"]}},"required":["location"]}`)}

type fixture struct {
	*llmtest.Fixture
	api string
}

func eachFormat(t *testing.T, test func(fixture)) {
	for _, api := range apis {
		t.Run(api, func(t *testing.T) {
			open := func(endpoint llm.Endpoint) llm.Model { return New(api, endpoint) }
			llmtest.Run(t, open, func(f *llmtest.Fixture) { test(fixture{f, api}) })
		})
	}
}

// pick returns the text for the fixture's format.
func (f fixture) pick(openai, responses, anthropic string) string {
	return map[string]string{"openai": openai, "responses": responses, "anthropic": anthropic}[f.api]
}

func reasoned(reasoning string) fakemodel.Reply {
	reply := fakemodel.Use("f", "{}")
	reply.Reasoning = reasoning
	return reply
}
