package completions

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"brolly/internal/fake/fakemodel"
	"brolly/internal/fake/testnet"
	"brolly/internal/llm"
)

const testKey = "sk-test-0123456789"

// fixture is a client and the fake behind it, under a fake clock.
type fixture struct {
	*testing.T
	net      *testnet.Net
	fake     *fakemodel.Server
	endpoint llm.Endpoint
	client   llm.Model
	// shown is what the last request passed to onText.
	shown string
}

func withFake(t *testing.T, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t, net: testnet.Memory(t), fake: fakemodel.New(testKey)}
		f.endpoint = llm.Endpoint{BaseURL: f.net.Serve(f.fake) + "/v1", APIKey: testKey, Model: "m", HTTP: f.net.Client()}
		f.restart()
		test(f)
	})
}

func (f *fixture) restart() { f.client = New(f.endpoint) }

func (f *fixture) try(history ...llm.Message) (llm.Reply, error) {
	f.shown = ""
	return f.client.Complete(f.Context(), llm.Request{System: "Be brief.", Messages: history}, func(text string) { f.shown += text })
}

// ask returns the reply as it would come back from the store.
func (f *fixture) ask(history ...llm.Message) llm.Message {
	f.Helper()
	reply, err := f.try(history...)
	if err != nil {
		f.Fatalf("the request failed: %v", err)
	}
	var stored llm.Message
	data, _ := json.Marshal(reply.Message)
	if err := json.Unmarshal(data, &stored); err != nil {
		f.Fatal(err)
	}
	return stored
}

func (f *fixture) fails(want llm.Fault, history ...llm.Message) llm.Error {
	f.Helper()
	reply, err := f.try(history...)
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || failure.Fault != want {
		f.Fatalf("got %+v and %#v, want fault %d", reply, err, want)
	}
	return *failure
}

func (f *fixture) last() *fakemodel.Request {
	requests := f.fake.Requests()
	return requests[len(requests)-1]
}

// sent checks that the last request holds each text, or lacks it after a "!".
func (f *fixture) sent(texts ...string) {
	f.Helper()
	body := string(f.last().Body)
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(body, text) == absent {
			f.Errorf("holding %s should be %v in\n%s", text, !absent, body)
		}
	}
}

func user(text string) llm.Message      { return llm.Message{Role: llm.User, Text: text} }
func assistant(text string) llm.Message { return llm.Message{Role: llm.Assistant, Text: text} }
func result(id, text string) llm.Message {
	return llm.Message{Role: llm.ToolResult, CallID: id, Text: text}
}

func calling(ids ...string) llm.Message {
	m := assistant("")
	for _, id := range ids {
		m.Calls = append(m.Calls, llm.Call{ID: id, Name: "f", Arguments: "{}"})
	}
	return m
}

// answered returns a user's message, m, and a result for each of m's calls.
func answered(m llm.Message) []llm.Message {
	history := []llm.Message{user("go"), m}
	for i, call := range m.Calls {
		history = append(history, result(call.ID, fmt.Sprint("result ", i)))
	}
	return history
}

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
