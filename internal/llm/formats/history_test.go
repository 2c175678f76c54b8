package formats

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"brolly/internal/fake/fakemodel"
	"brolly/internal/llm"
	"brolly/internal/llm/llmtest"
)

func TestHistoryIsRepairedForAStrictServer(t *testing.T) {
	broken := llmtest.Calling("a", "b")
	broken.Calls[0].Arguments, broken.Calls[1].Arguments = `{"text":"bu`, " "
	for name, c := range map[string]struct {
		history []llm.Message
		want    string
	}{
		"a reminder, then two messages": {
			[]llm.Message{llmtest.Assistant("Tea!"), llmtest.User("[9:00] a"), llmtest.User("[9:01] b")},
			"user:(The conversation begins.)|assistant:Tea!|user:[9:00] a\n\n[9:01] b",
		},
		"a reminder after an answer": {
			[]llm.Message{llmtest.User("a"), llmtest.Assistant("b"), llmtest.Assistant(""), llmtest.Assistant("Tea!"), llmtest.User("c")},
			"user:a|assistant:b\n\nTea!|user:c",
		},
		"a message in mid-turn": {
			[]llm.Message{llmtest.User("a"), llmtest.Calling("x"), llmtest.Result("x", ""), llmtest.User("b")},
			"user:a|assistant:|tool:(no output)|assistant:(I have the tool results and have not answered yet.)|user:b",
		},
		"a lost result and an orphan": {
			[]llm.Message{llmtest.Result("old", "gone"), llmtest.User("a"), llmtest.Calling("x", "y"), llmtest.Result("y", "Y")},
			"user:a|assistant:|tool:The call was interrupted, and its outcome is unknown.|tool:Y",
		},
		"a reminder between a call and its result": {
			[]llm.Message{llmtest.User("a"), llmtest.Calling("x"), llmtest.Assistant("Tea!"), llmtest.Result("x", "X"), llmtest.User("b")},
			"user:a|assistant:|tool:X|assistant:Tea!|user:b",
		},
		"repeated and invalid ids": {
			[]llm.Message{llmtest.User("a"), llmtest.Calling("x", "x", "f.g:0"), llmtest.Result("x", "1"), llmtest.Result("x", "2"), llmtest.Result("f.g:0", "3"), llmtest.Calling("x"), llmtest.Result("x", "4")},
			"user:a|assistant:|tool:1|tool:2|tool:3|assistant:|tool:4",
		},
		"cut-off and blank arguments": {llmtest.Answered(broken), "user:go|assistant:|tool:result 0|tool:result 1"},
	} {
		eachFormat(t, func(f fixture) {
			f.Ask(c.history...)
			var got []string
			for _, m := range f.Last().Messages {
				got = append(got, m.Role+":"+m.Text)
			}
			if got := strings.Join(got, "|"); got != c.want {
				f.Errorf("%s: sent %q", name, got)
			}
		})
	}
}

func TestAnyHistoryIsAcceptedAndLeftUnchanged(t *testing.T) {
	eachFormat(t, func(f fixture) {
		for seed := range uint64(300) {
			history := func() (history []llm.Message) {
				random := rand.New(rand.NewPCG(seed, 0))
				id := func() string { return []string{"a", "b", "", "f:0", strings.Repeat("z", 70)}[random.IntN(5)] }
				for range random.IntN(12) {
					kinds := []llm.Message{llmtest.User("u"), llmtest.User(" "), llmtest.Assistant("a"), llmtest.Assistant(""), llmtest.Calling(id()), llmtest.Calling(id(), id()), llmtest.Result(id(), "r")}
					history = append(history, kinds[random.IntN(len(kinds))])
				}
				return history
			}
			given := history()
			if _, err := f.Try(given...); err != nil || !reflect.DeepEqual(given, history()) {
				f.Fatalf("seed %d: %v, history now %+v", seed, err, given)
			}
		}
	})
}

func TestImagesAreSentAndTheirRefusalIsARejection(t *testing.T) {
	eachFormat(t, func(f fixture) {
		images := []llm.Image{{MIME: "image/png", Data: []byte("png")}}
		photo := llm.Message{Role: llm.User, Images: images}
		f.Ask(photo, llmtest.User("What is it?"))
		if m := f.Last().Messages[0]; m.Images != 1 || m.Text != "What is it?" {
			f.Errorf("sent %+v", m)
		}

		f.Ask(llmtest.User("look"), llmtest.Calling("x"), llm.Message{Role: llm.ToolResult, CallID: "x", Images: images})
		f.Sent(`cG5n"`)

		f.Fake.Play(llmtest.Refusal(413, "too large"))
		f.Fails(llm.Rejected, photo)
		f.Fake.SetTextOnly(true)
		f.Fails(llm.Rejected, photo)
	})
}

func TestALongerHistoryExtendsAShorterOne(t *testing.T) {
	// Breakpoints move with the end of the history, and are no part of what is cached.
	breakpoint := regexp.MustCompile(`,"cache_control":\{.*?\}`)
	eachFormat(t, func(f fixture) {
		f.Tools = []llm.Tool{weather, {Name: "f"}}
		f.Fake.Script(func(r *fakemodel.Request) fakemodel.Reply {
			if len(r.Results()) > 0 {
				return fakemodel.Reply{Reasoning: "so <then>", Text: "done"}
			}
			return reasoned("plan <a>")
		})
		var history []llm.Message
		before := ""
		for range 6 {
			if len(history) == 0 || history[len(history)-1].Role == llm.Assistant {
				history = append(history, llmtest.User("go"))
			}
			history = append(history, llmtest.Answered(f.Ask(history...))[1:]...)
			var sent struct{ Tools, System, Instructions, Messages, Input json.RawMessage }
			if err := json.Unmarshal(f.Last().Body, &sent); err != nil {
				f.Fatal(err)
			}
			after := breakpoint.ReplaceAllString(string(slices.Concat(sent.Tools, sent.System, sent.Instructions, sent.Messages, sent.Input)), "")
			if !strings.HasPrefix(after, before) {
				f.Fatalf("the prefix changed:\n%s\n%s", before, after)
			}
			before = strings.TrimSuffix(after, "]")
		}
	})
}

func TestAConversationCanChangeModelAndFormatAtAnyStep(t *testing.T) {
	eachFormat(t, func(f fixture) {
		f.Fake.Script(func(r *fakemodel.Request) fakemodel.Reply { return reasoned("private to " + r.API + " " + r.Model) })
		random := rand.New(rand.NewPCG(1, 2))
		history := []llm.Message{llmtest.User("go")}
		for step := range 40 {
			api := apis[random.IntN(len(apis))]
			f.Endpoint.Model = []string{"m", "n"}[random.IntN(2)]
			f.Client = New(api, f.Endpoint)
			history = append(history, llmtest.Answered(f.Ask(history...))[1:]...)
			for _, other := range apis {
				for _, model := range []string{"m", "n"} {
					if (other != api || model != f.Endpoint.Model) && f.Last().Holds("private to "+other+" "+model) {
						f.Fatalf("step %d showed %s %s the reasoning of %s %s", step, api, f.Endpoint.Model, other, model)
					}
				}
			}
			if step%3 == 0 {
				history = append(history, llmtest.User("more"))
			}
		}
		f.Made(40)
	})
}
