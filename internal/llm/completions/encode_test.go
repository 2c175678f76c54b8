package completions

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

func TestRequestHoldsOnlyWhatWasSet(t *testing.T) {
	withFake(t, func(f *fixture) {
		f.ask(user("<b>雨</b> & sun"))
		want := `{"model":"m","stream":true,"stream_options":{"include_usage":true},"messages":[` +
			`{"role":"system","content":"Be brief."},{"role":"user","content":"<b>雨</b> & sun"}]}`
		if got := string(f.last().Body); got != want {
			f.Errorf("sent %s", got)
		}
	})
}

func TestExtraBodyIsMergedIn(t *testing.T) {
	withFake(t, func(f *fixture) {
		extra := `{"thinking": {"type": "disabled"}, "temperature": 0, "stream_options": null, "tool_choice": "auto"}`
		if err := json.Unmarshal([]byte(extra), &f.endpoint.ExtraBody); err != nil {
			f.Fatal(err)
		}
		f.restart()
		f.ask(user("hi"))
		f.sent(`"temperature":0,"thinking":{"type":"disabled"}`, "!stream_options", "!tool_choice")

		req := llm.Request{Tools: []llm.Tool{{Name: "now"}}, Messages: []llm.Message{user("hi")}}
		if _, err := f.client.Complete(f.Context(), req, nil); err != nil {
			f.Fatal(err)
		}
		f.sent(`"tool_choice":"auto"`, `{"name":"now","parameters":{"type":"object","properties":{}}}`)

		f.endpoint.ExtraBody["messages"] = json.RawMessage("[]")
		f.restart()
		if failure := f.fails(llm.Rejected, user("hi")); !strings.Contains(failure.Detail, `extra_body cannot set "messages"`) {
			f.Error(failure)
		}
	})
}

func TestHistoryIsRepairedForAStrictServer(t *testing.T) {
	broken := calling("a", "b")
	broken.Calls[0].Arguments, broken.Calls[1].Arguments = `{"text":"bu`, " "
	for name, c := range map[string]struct {
		history []llm.Message
		want    string
	}{
		"a reminder, then two messages": {
			[]llm.Message{assistant("Tea!"), user("[9:00] a"), user("[9:01] b")},
			"user:(The conversation begins.)|assistant:Tea!|user:[9:00] a\n\n[9:01] b",
		},
		"a reminder after an answer": {
			[]llm.Message{user("a"), assistant("b"), assistant(""), assistant("Tea!"), user("c")},
			"user:a|assistant:b\n\nTea!|user:c",
		},
		"a message in mid-turn": {
			[]llm.Message{user("a"), calling("x"), result("x", ""), user("b")},
			"user:a|assistant:|tool:(no output)|assistant:(I have the tool results and have not answered yet.)|user:b",
		},
		"a lost result and an orphan": {
			[]llm.Message{result("old", "gone"), user("a"), calling("x", "y"), result("y", "Y")},
			"user:a|assistant:|tool:The call was interrupted, and its outcome is unknown.|tool:Y",
		},
		"a reminder between a call and its result": {
			[]llm.Message{user("a"), calling("x"), assistant("Tea!"), result("x", "X"), user("b")},
			"user:a|assistant:|tool:X|assistant:Tea!|user:b",
		},
		"repeated and invalid ids": {
			[]llm.Message{user("a"), calling("x", "x", "f.g:0"), result("x", "1"), result("x", "2"), result("f.g:0", "3"), calling("x"), result("x", "4")},
			"user:a|assistant:|tool:1|tool:2|tool:3|assistant:|tool:4",
		},
		"cut-off and blank arguments": {answered(broken), "user:go|assistant:|tool:result 0|tool:result 1"},
	} {
		withFake(t, func(f *fixture) {
			f.ask(c.history...)
			var got []string
			for _, m := range f.last().Messages {
				got = append(got, m.Role+":"+m.Text)
			}
			if got := strings.Join(got, "|"); got != c.want {
				f.Errorf("%s: sent %q", name, got)
			}
		})
	}
}

func TestImagesGoAsDataURLsAndTheirRefusalIsARejection(t *testing.T) {
	withFake(t, func(f *fixture) {
		images := []llm.Image{{MIME: "image/png", Data: []byte("png")}}
		photo := llm.Message{Role: llm.User, Images: images}
		f.ask(photo, user("What is it?"))
		f.sent(`[{"type":"text","text":"What is it?"},{"type":"image_url","image_url":{"url":"data:image/png;base64,cG5n"}}]`)

		f.ask(user("look"), calling("x"), llm.Message{Role: llm.ToolResult, CallID: "x", Images: images})
		f.sent("base64,cG5n")

		f.fake.Play(refusal(413, "too large"))
		f.fails(llm.Rejected, photo)
		f.fake.SetTextOnly(true)
		f.fails(llm.Rejected, photo)
	})
}

func TestAnyHistoryIsAcceptedAndLeftUnchanged(t *testing.T) {
	withFake(t, func(f *fixture) {
		for seed := range uint64(300) {
			history := func() (history []llm.Message) {
				random := rand.New(rand.NewPCG(seed, 0))
				id := func() string { return []string{"a", "b", "", "f:0", strings.Repeat("z", 70)}[random.IntN(5)] }
				for range random.IntN(12) {
					kinds := []llm.Message{user("u"), user(" "), assistant("a"), assistant(""), calling(id()), calling(id(), id()), result(id(), "r")}
					history = append(history, kinds[random.IntN(len(kinds))])
				}
				return history
			}
			given := history()
			if _, err := f.try(given...); err != nil || !reflect.DeepEqual(given, history()) {
				f.Fatalf("seed %d: %v, history now %+v", seed, err, given)
			}
		}
	})
}

func TestALongerHistoryExtendsTheBytesOfAShorterOne(t *testing.T) {
	endpoint := llm.Endpoint{Model: "m", ExtraBody: map[string]json.RawMessage{"a": []byte("1"), "b": []byte("2"), "c": []byte("3")}}
	req := typicalRequest(endpoint.Origin())
	body := func(history []llm.Message) []byte {
		req.Messages = wire.Repair(history, endpoint.Origin())
		data, err := encode(endpoint, req, 0)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	random := rand.New(rand.NewPCG(3, 4))
	history := []llm.Message{user("first")}
	for step := range 100 {
		before := body(history)
		if !bytes.Equal(before, body(history)) {
			t.Fatal("the same history gave other bytes")
		}
		thought := calling("x")
		thought.Origin, thought.Opaque = endpoint.Origin(), json.RawMessage(`{"reasoning_details":[{"b":1,"a":2,"c":3}]}`)
		history = append(history, [][]llm.Message{
			{assistant("answer"), user(fmt.Sprint(step))},
			{assistant("answer"), assistant("reminder"), user("one"), user("two")},
			{thought, result("x", "done")},
			{calling("x", ""), result("x", "done"), user("and also")},
		}[random.IntN(4)]...)
		if after := body(history); !bytes.HasPrefix(after, bytes.TrimSuffix(before, []byte("]}"))) {
			t.Fatalf("step %d changed the prefix:\n%s\n%s", step, before, after)
		}
	}
}
