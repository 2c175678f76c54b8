package formats

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"brolly/internal/fake/puppet"
	"brolly/internal/llm"
	"brolly/internal/llm/llmtest"
)

func TestAgainstLlamaCpp(t *testing.T) {
	// A reused connection can close under a request. The agent would try again; a bare client does not.
	fresh := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	endpoint := llm.Endpoint{BaseURL: puppet.Serve(t), Model: "local", HTTP: fresh}
	complete := func(t *testing.T, api string, history ...llm.Message) (llm.Reply, []string, error) {
		var pieces []string
		req := llm.Request{System: "Be brief.", Tools: []llm.Tool{weather}, Messages: history, Think: "low"}
		reply, err := New(api, endpoint).Complete(t.Context(), req, func(piece string) { pieces = append(pieces, piece) })
		return reply, pieces, err
	}
	for _, api := range apis {
		t.Run(api, func(t *testing.T) {
			first, pieces, err := complete(t, api, llmtest.User("go"))
			if err != nil || len(first.Message.Calls) != 1 || len(pieces) > 0 {
				t.Fatalf("got %+v showing %q, %v", first, pieces, err)
			}
			var args struct{ Location, Day string }
			call := first.Message.Calls[0]
			if json.Unmarshal([]byte(call.Arguments), &args) != nil || call.Name != weather.Name || args.Location != "Shanghai" || args.Day != "today" {
				t.Errorf("called %+v", call)
			}
			const thought = "I should check the forecast."
			if !strings.Contains(string(first.Message.Opaque), thought) || first.Usage.Input == 0 || first.Usage.Output == 0 {
				t.Errorf("kept %s and counted %+v", first.Message.Opaque, first.Usage)
			}

			// Any format can finish the turn, but only the one that began it replays the thought.
			withThought := 0
			for _, next := range apis {
				second, pieces, err := complete(t, next, llmtest.Answered(first.Message)...)
				if err != nil || second.Message.Text != "Take an umbrella." || !slices.Equal(pieces, []string{"Take", " an", " umbrella."}) || second.Usage.Cached == 0 {
					t.Errorf("%s went on with %+v showing %q, %v", next, second, pieces, err)
				}
				if next == api {
					withThought = second.Usage.Input
				}
			}
			first.Message.Opaque = nil
			if bare, _, err := complete(t, api, llmtest.Answered(first.Message)...); err != nil || bare.Usage.Input >= withThought {
				t.Errorf("the prompt has %d tokens with the thought and %d without, %v", withThought, bare.Usage.Input, err)
			}

			_, _, err = complete(t, api, llmtest.User(strings.Repeat("a", 40_000)))
			if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Fault != llm.Overflow {
				t.Errorf("a long prompt gave %#v", err)
			}
		})
	}
}
