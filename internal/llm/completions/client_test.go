package completions

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"brolly/internal/fake/fakemodel"
	"brolly/internal/fake/testnet"
	"brolly/internal/llm"
	"brolly/internal/llm/llmtest"
)

func TestAServerThatLingersIsNotWaitedFor(t *testing.T) {
	withFake(t, func(f *llmtest.Fixture) {
		events := deltas(`{"content":"ok"}`).Raw
		for count, want := range map[int]time.Duration{len(events): 0, len(events) - 1: 2 * time.Second} {
			f.Fake.Play(fakemodel.Reply{Raw: events[:count], Stall: true})
			start := time.Now()
			if m := f.Ask(llmtest.User("hi")); m.Text != "ok" || time.Since(start) != want {
				f.Errorf("%d events gave %q after %v", count, m.Text, time.Since(start))
			}
		}
	})
}

// typicalRequest has about 8 KB of tools and 40 turns, every fourth with a reasoned call.
func typicalRequest(origin string) llm.Request {
	req := llm.Request{System: strings.Repeat("Answer briefly. ", 120)}
	field := `{"type":"string","description":"` + strings.Repeat("what it means ", 8) + `"}`
	for i := range 16 {
		schema := json.RawMessage(`{"type":"object","properties":{"a":` + field + `,"b":` + field + `}}`)
		req.Tools = append(req.Tools, llm.Tool{Name: fmt.Sprint("tool_", i), Description: strings.Repeat("Does it. ", 12), Schema: schema})
	}
	for i := range 40 {
		req.Messages = append(req.Messages, llmtest.User("[Mon 07:30] 明天上海要不要带伞？ And what about the day after?"))
		if id := fmt.Sprint("call_", i); i%4 == 0 {
			m := llmtest.Calling(id)
			m.Origin, m.Opaque = origin, json.RawMessage(`{"reasoning_content":"`+strings.Repeat("Check first. ", 30)+`"}`)
			req.Messages = append(req.Messages, m, llmtest.Result(id, strings.Repeat("rain 2 mm; ", 30)))
		}
		req.Messages = append(req.Messages, llmtest.Assistant(strings.Repeat("Take an umbrella. ", 10)))
	}
	req.Messages = append(req.Messages, llmtest.User("Thanks"))
	return req
}

// BenchmarkComplete is a whole request over loopback, to a server that does no work.
func BenchmarkComplete(b *testing.B) {
	stream := "data: " + strings.Join(deltas(slices.Repeat([]string{`{"content":"word "}`}, 20)...).Raw, "\n\ndata: ") + "\n\n"
	network := testnet.Loopback(b)
	endpoint := llm.Endpoint{Model: "m", HTTP: network.Client()}
	endpoint.BaseURL = network.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, stream)
	}))
	client, req := New(endpoint), typicalRequest(endpoint.Origin())
	b.ReportAllocs()
	for b.Loop() {
		if _, err := client.Complete(b.Context(), req, nil); err != nil {
			b.Fatal(err)
		}
	}
}
