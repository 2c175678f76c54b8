package formats

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"brolly/internal/llm"
)

type canned string

func (c canned) RoundTrip(req *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Request: req, Header: http.Header{"Content-Type": {"text/event-stream"}}, Body: io.NopCloser(strings.NewReader(string(c)))}, nil
}

// Whatever a server streams comes to a reply that can be stored and sent back, or to a classified failure.
func FuzzStream(f *testing.F) {
	events := func(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }
	f.Add(uint8(0), events(`{"choices":[{"delta":{"content":"<think>a</think>b","reasoning_details":[{"index":0,"text":"c"}],"tool_calls":[{"index":0,"id":"1","function":{"name":"f","arguments":"{}"}}]}}]}`,
		`{"choices":[{"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":3,"completion_tokens":1}}`, "[DONE]"))
	f.Add(uint8(1), events(`{"type":"response.output_text.delta","output_index":0,"delta":"a"}`,
		`{"type":"response.output_item.done","output_index":1,"item":{"type":"function_call","call_id":"1","name":"f","arguments":"{}"}}`, `{"type":"response.completed","response":{"usage":{"input_tokens":3}}}`))
	f.Add(uint8(2), events(`{"type":"message_start","message":{"usage":{"input_tokens":3}}}`, `{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"1","name":"f"}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{}"}}`, `{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`, `{"type":"message_stop"}`))
	f.Fuzz(func(t *testing.T, format uint8, stream string) {
		model := New([]string{"openai", "responses", "anthropic"}[format%3], llm.Endpoint{BaseURL: "http://model.test", Model: "m", HTTP: &http.Client{Transport: canned(stream)}})
		req := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hi"}}}
		reply, err := model.Complete(t.Context(), req, func(string) {})
		if u := reply.Usage; min(u.Input, u.Output, u.Cached, u.CacheWrite) < 0 {
			t.Fatalf("it cost %+v", u)
		}
		if _, classified := errors.AsType[*llm.Error](err); classified {
			return
		}
		if u := reply.Usage; err != nil || reply.Message.Text == "" && len(reply.Message.Calls) == 0 || u.Cached > u.Input {
			t.Fatalf("got %+v, %v", reply, err)
		}
		req.Messages = append(req.Messages, reply.Message)
		if _, err := model.Complete(t.Context(), req, nil); err != nil {
			t.Errorf("%+v cannot be sent back: %v", reply, err)
		}
	})
}
