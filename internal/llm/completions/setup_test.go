package completions

import (
	"fmt"
	"testing"

	"brolly/internal/fake/fakemodel"
	"brolly/internal/llm/llmtest"
)

func withFake(t *testing.T, test func(*llmtest.Fixture)) { llmtest.Run(t, New, test) }

func event(delta string) string { return `{"choices":[{"delta":` + delta + `}]}` }

// deltas is a stream of the given deltas that ends as it should.
func deltas(list ...string) fakemodel.Reply {
	var raw []string
	for _, delta := range list {
		raw = append(raw, event(delta))
	}
	return fakemodel.Reply{Raw: append(raw, `{"choices":[{"delta":{},"finish_reason":"stop"}]}`, "[DONE]")}
}

func piece(index int, id, name, args string) string {
	return fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":%q,"function":{"name":%q,"arguments":%q}}]}`, index, id, name, args)
}
