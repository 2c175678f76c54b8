package formats

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"brolly/internal/fake/fakemodel"
	"brolly/internal/llm"
	"brolly/internal/llm/llmtest"
)

var hi = llmtest.User("hi")

func TestReasoningSurvivesTheStoreAndARestart(t *testing.T) {
	eachFormat(t, func(f fixture) {
		const reasoning = `<先查天气> & "then" answer`
		f.Fake.Play(reasoned(reasoning))
		history := llmtest.Answered(f.Ask(hi))
		f.Restart()
		history = append(history, f.Ask(history...), llmtest.User("next turn"))
		f.Ask(history...)
		f.Made(3)
		if !f.Last().Holds(reasoning) {
			f.Errorf("an earlier turn lost its reasoning: %s", f.Last().Body)
		}
	})
}

func TestForeignCallsGetAFillerWhereReasoningIsDemanded(t *testing.T) {
	eachFormat(t, func(f fixture) {
		field := f.pick("reasoning_content", "reasoning_text", "content[].thinking")
		f.Fake.Play(llmtest.Refusal(400, "The `"+field+"` in the thinking mode must be passed back to the API."))
		_, _ = f.Try(llmtest.Answered(llmtest.Calling("a"))...) // A server that checks seals refuses any filler.
		f.Made(2)
		f.Sent(f.pick(`"reasoning_content":" "`, `{"type":"reasoning_text","text":" "}`, `{"type":"thinking","thinking":" "`))
	})
}

func TestReasoningGoesToItsOriginOnly(t *testing.T) {
	eachFormat(t, func(f fixture) {
		f.Fake.Play(reasoned("private"))
		history := llmtest.Answered(f.Ask(hi))
		f.Endpoint.Model = "another"
		f.Restart()
		f.Ask(history...)
		f.Made(2)
		f.Sent("!private", "!signature", `!"encrypted_content"`)
	})
}

func TestASignatureErrorDropsFinishedTurnsReasoningFirst(t *testing.T) {
	eachFormat(t, func(f fixture) {
		f.Fake.Play(fakemodel.Reply{Reasoning: "old plan", Text: "done"}, reasoned("new plan"))
		history := []llm.Message{hi, f.Ask(hi)}
		history = append(history, llmtest.Answered(f.Ask(append(history, hi)...))...)
		stale := llmtest.Refusal(400, f.pick("Invalid thought signature", "The encrypted content gAAA could not be verified.",
			"messages.1.content.0: Invalid `signature` in `thinking` block"))

		f.Think = "low"
		f.Fake.Play(stale)
		f.Ask(history...)
		f.Made(4)
		if f.Last().Think != "low" {
			f.Error("thinking was turned off")
		}
		f.Sent("!old plan", "new plan")
		f.Ask(history...)
		f.Sent("old plan")

		f.Fake.Play(stale, stale)
		f.Fails(llm.Rejected, history[:3]...)
		f.Made(7)
	})
}

func TestOnlyWhatWasSetIsSent(t *testing.T) {
	eachFormat(t, func(f fixture) {
		f.Ask(hi)
		f.Sent("!temperature", "!tool", "!effort", "!thinking", f.pick("!_tokens", "!_tokens", `"max_tokens":8192`))

		f.SetExtra(`{"temperature": 0, "max_tokens": 900, "max_completion_tokens": 900, "tool_choice": "auto"}`)
		f.Ask(hi)
		f.Sent(`"temperature":0`, "!tool_choice", f.pick(`"max_completion_tokens":900`, `"max_output_tokens":900`, `"max_tokens":900`))
		if n := strings.Count(string(f.Last().Body), "900"); n != 1 {
			f.Errorf("sent %d limits", n)
		}

		f.SetExtra(`{"stream": false}`)
		if failure := f.Fails(llm.Rejected, hi); !strings.Contains(failure.Detail, `extra_body cannot set "stream"`) {
			f.Error(failure.Detail)
		}
	})
}

func TestALevelOfThinkingIsSentUntilItIsRefused(t *testing.T) {
	eachFormat(t, func(f fixture) {
		for _, f.Think = range []string{"", "off", "low", "medium", "high"} {
			f.Ask(hi)
			if f.Last().Think != f.Think {
				f.Errorf("%q was sent as %s", f.Think, f.Last().Body)
			}
		}
		f.Refuse(f.pick(`"none"`, `"none"`, `"disabled"`), f.pick(
			"Unsupported value: 'reasoning_effort' does not support 'none' with this model.",
			"Unsupported value: 'reasoning.effort' does not support 'none' with this model.",
			`"thinking.type.disabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort".`))
		f.Think = "off"
		f.Ask(hi)
		f.Ask(hi)
		f.Made(5 + 3)
		f.Think = "high"
		f.Ask(hi)
		if f.Last().Think != "high" {
			f.Error("the refusal of one level cost another")
		}
	})
}

func TestThinkingIsNeverShown(t *testing.T) {
	eachFormat(t, func(f fixture) {
		for text, want := range map[string]string{
			"Take an umbrella.": "Take an umbrella.",
			"<think>a private plan that spans events</think>\n\nHi": "Hi",
			"Hi <mm:think>private and never closed":                 "Hi",
			"Write `<think>` first":                                 "Write `<think>` first",
		} {
			f.Fake.Play(fakemodel.Reply{Reasoning: "private too", Text: text})
			m := f.Ask(hi)
			if m.Text != want || f.Shown != want {
				f.Errorf("%q gave %q, showing %q", text, m.Text, f.Shown)
			}
			f.Ask(hi, m, hi)
			if strings.Contains(text, "private") && !strings.Contains(f.Last().Messages[1].Text, "private") {
				f.Errorf("%q went back as %q", text, f.Last().Messages[1].Text)
			}
		}
	})
}

func TestACallWrittenAsTextIsHiddenAndNotRun(t *testing.T) {
	eachFormat(t, func(f fixture) {
		f.Fake.Play(fakemodel.Text(`One moment. <minimax:tool_call><invoke name="f"></invoke></minimax:tool_call>`))
		f.Fails(llm.Garbled, hi)
		if f.Shown != "One moment." {
			f.Errorf("showed %q", f.Shown)
		}
	})
}

func TestStreamedCallsAreAssembled(t *testing.T) {
	eachFormat(t, func(f fixture) {
		want := []llm.Call{{ID: "a", Name: "f", Arguments: `{"text":"a long argument, 分成几段 and more"}`}, {ID: "b", Name: "f", Arguments: `{"n":2}`}}
		reply := fakemodel.Reply{Text: "Looking.", Finish: "stop"}
		for _, call := range want {
			reply.Calls = append(reply.Calls, fakemodel.Call{ID: call.ID, Name: call.Name, Args: call.Arguments})
		}
		f.Fake.Play(reply)
		m := f.Ask(hi)
		if !slices.Equal(m.Calls, want) || m.Text != "Looking." {
			f.Errorf("got %+v", m)
		}
		f.Ask(llmtest.Answered(m)...)
		if !slices.Equal(f.Last().Messages[1].Calls, reply.Calls) || len(f.Last().Results()) != 2 {
			f.Errorf("sent %s", f.Last().Body)
		}
	})
}

func TestCallIDsAreMadeUniqueAndValid(t *testing.T) {
	eachFormat(t, func(f fixture) {
		var reply fakemodel.Reply
		for i, id := range []string{"x", "x", "functions.f:0", strings.Repeat("z", 70)} {
			reply.Calls = append(reply.Calls, fakemodel.Call{ID: id, Name: "f", Args: `{"n":` + string(rune('0'+i)) + `}`})
		}
		f.Fake.Play(reply, reply)
		history := llmtest.Answered(f.Ask(hi))
		history = append(history, llmtest.Answered(f.Ask(history...))[1:]...)
		f.Ask(history...)
		for _, m := range history {
			if m.Role == llm.ToolResult {
				f.Sent(`_id":"` + m.CallID + `"`)
			}
		}
		if len(history) != 11 || history[1].Calls[0].ID != "x" {
			f.Errorf("the history is %+v", history)
		}
	})
}

func TestBlankArgumentsAreAnObjectAndBrokenOnesStayBroken(t *testing.T) {
	eachFormat(t, func(f fixture) {
		f.Tools = []llm.Tool{weather}
		for args, want := range map[string]string{"": "{}", " ": "{}", `{"location":"Sha`: `{"location":"Sha`} {
			f.Fake.Play(fakemodel.Use(weather.Name, args))
			m := f.Ask(hi)
			f.Ask(llmtest.Answered(m)...)
			if m.Calls[0].Arguments != want || f.Last().Messages[1].Calls[0].Args != "{}" {
				f.Errorf("%q became %+v and went back as %s", args, m.Calls, f.Last().Body)
			}
		}
		f.Fake.Play(fakemodel.Reply{Calls: []fakemodel.Call{{Name: weather.Name}}, Finish: "length"})
		f.Fails(llm.OutputLimit, hi)
	})
}

func TestPlainSchemasAreAcceptedAndUnusedArgumentsStayAbsent(t *testing.T) {
	eachFormat(t, func(f fixture) {
		f.Tools = []llm.Tool{weather, {Name: "now"}, {Name: "tag", Schema: json.RawMessage(
			`{"type":"object","properties":{"tags":{"type":"array","items":{"type":"string"}},"n":{"type":"integer","minimum":1}}}`)}}
		for name, args := range map[string]string{"get_weather": `{"location":"上海"}`, "now": "{}", "tag": "{}"} {
			f.Fake.Play(fakemodel.Use(name, args))
			if m := f.Ask(hi); m.Calls[0].Arguments != args {
				f.Errorf("%s got %s", name, m.Calls[0].Arguments)
			}
		}
		f.Made(3)
		if !slices.Equal(f.Last().Tools, []string{"get_weather", "now", "tag"}) {
			f.Errorf("offered %v", f.Last().Tools)
		}
	})
}

func TestAnEmptyReplyIsAFailureWithItsReason(t *testing.T) {
	eachFormat(t, func(f fixture) {
		f.Fake.Play(fakemodel.Text(" \n"), fakemodel.Reply{Reasoning: "on and on", Finish: "length"}, fakemodel.Reply{Text: "half", Finish: "length"})
		if detail := f.Fails(llm.Empty, hi).Detail; !strings.Contains(detail, f.pick("stop", "completed", "end_turn")) {
			f.Error(detail)
		}
		if detail := f.Fails(llm.OutputLimit, hi).Detail; !strings.Contains(detail, f.pick("length", "max_output_tokens", "max_tokens")) {
			f.Error(detail)
		}
		if reply, err := f.Try(hi); err != nil || !reply.Cut || reply.Message.Text != "half" {
			f.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestEachFailureIsNamedForWhatItIs(t *testing.T) {
	openAI := func(status int, code, message string) fakemodel.Reply {
		return fakemodel.Reply{Status: status, Body: `{"error":{"message":"` + message + `","type":"invalid_request_error","code":"` + code + `"}}`}
	}
	anthropic := func(status int, kind, message string) *fakemodel.Reply {
		return &fakemodel.Reply{Status: status, Body: `{"type":"error","error":{"type":"` + kind + `","message":"` + message + `"}}`}
	}
	for name, c := range map[string]struct {
		reply fakemodel.Reply
		// anthropic replaces reply in that format.
		anthropic *fakemodel.Reply
		fault     llm.Fault
		detail    string
	}{
		"no credit": {
			openAI(429, "insufficient_quota", "Please check your plan and billing details."),
			anthropic(400, "invalid_request_error", "Your credit balance is too low. Please go to plans & billing."), llm.NoCredit, "billing",
		},
		"a spending limit": {
			openAI(400, "billing_hard_limit_reached", "Billing hard limit has been reached"),
			anthropic(400, "invalid_request_error", "You have reached your specified API usage limits."), llm.NoCredit, "limit",
		},
		"a wrong key": {
			openAI(401, "invalid_api_key", "Incorrect API key provided"),
			anthropic(401, "authentication_error", "invalid x-api-key"), llm.BadKey, "key",
		},
		"an unknown model": {
			openAI(404, "model_not_found", "The model gpt-9 does not exist"),
			anthropic(404, "not_found_error", "model: gpt-9"), llm.UnknownModel, "gpt-9",
		},
		"an overflow": {
			openAI(400, "context_length_exceeded", "Your input exceeds the context window of this model."),
			anthropic(400, "invalid_request_error", "input length and max_tokens exceed context limit"), llm.Overflow, "context",
		},
		"a refused parameter": {
			openAI(400, "unsupported_parameter", "Unsupported parameter: 'temperature'"),
			anthropic(400, "invalid_request_error", "temperature is deprecated for this model."), llm.Rejected, "temperature",
		},
		"an error under 200": {
			openAI(200, "insufficient_quota", "pay up"), anthropic(200, "billing_error", "pay up"), llm.NoCredit, "pay up",
		},
		"an error event": {
			fakemodel.Reply{Raw: []string{`{"type":"error","error":{"type":"insufficient_quota","message":"pay up"}}`}}, nil, llm.NoCredit, "pay up",
		},
		"overloaded":             {fakemodel.Reply{Status: 529}, nil, llm.Unavailable, "529"},
		"a stream cut halfway":   {fakemodel.Reply{Text: "Take an", Cut: true}, nil, llm.Unavailable, "ended before"},
		"a stream cut in a call": {fakemodel.Reply{Calls: []fakemodel.Call{{Name: "f", Args: "{}"}}, Cut: true}, nil, llm.Unavailable, "ended before"},
		"a stream with no end":   {fakemodel.Reply{Raw: []string{`{"type":"ping"}`}}, nil, llm.Unavailable, "ended before"},
		"a failure in a stream":  {fakemodel.Reply{Text: "Take an", Finish: "error"}, nil, llm.Unavailable, ""},
		"a damaged event":        {fakemodel.Reply{Raw: []string{`{"type":`}}, nil, llm.Unavailable, "unreadable"},
		"a filtered reply":       {fakemodel.Reply{Text: "Take an", Finish: "content_filter"}, nil, llm.Rejected, "filter"},
		"a gateway's page":       {fakemodel.Reply{Status: 502, Body: "<html>insufficient balance</html>"}, nil, llm.Unavailable, "web page"},
		"a page under 200":       {fakemodel.Reply{Body: "<html>\n<p>Sign in</p>"}, nil, llm.Unavailable, "check the base URL"},
		"a wrong path":           {fakemodel.Reply{Status: 404, Body: "404 page not found"}, nil, llm.Rejected, "check the base URL"},
		"an endless line":        {fakemodel.Reply{Body: strings.Repeat("a", 5<<20)}, nil, llm.Rejected, "4 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			eachFormat(t, func(f fixture) {
				reply := &c.reply
				if f.api == "anthropic" {
					reply = cmp.Or(c.anthropic, reply)
				}
				f.Fake.Play(*reply)
				if detail := f.Fails(c.fault, hi).Detail; !strings.Contains(detail, c.detail) || strings.Contains(detail, "<") {
					f.Error(detail)
				}
				f.Made(1)
			})
		})
	}
}

func TestAReplyAboutErrorsIsNoError(t *testing.T) {
	eachFormat(t, func(f fixture) {
		const text = "error: maximum context length, insufficient balance\ndata: {\"error\":1}"
		f.Fake.Play(fakemodel.Text(text))
		if m := f.Ask(hi); m.Text != text {
			f.Errorf("got %q", m.Text)
		}
	})
}

func TestUsageCountsTheCacheInTheInput(t *testing.T) {
	eachFormat(t, func(f fixture) {
		f.Fake.Play(fakemodel.Reply{Text: "12345678", Cached: 11, CacheWrite: 5})
		reply, err := f.Try(hi)
		if want := (llm.Usage{Input: len(f.Last().Body) / 4, Cached: 11, CacheWrite: 5, Output: 3}); err != nil || reply.Usage != want {
			f.Errorf("got %+v, %v, want %+v", reply.Usage, err, want)
		}
	})
}
