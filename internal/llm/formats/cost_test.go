package formats

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"brolly/internal/fake/fakemodel"
	"brolly/internal/llm"
	"brolly/internal/llm/llmtest"
)

const (
	// estimateError is how many tokens an estimate of one call's input, or of its output, may fall short of the bill.
	// The fake bills the JSON round a request too, which a short one does not make up for.
	estimateError = 50
	// estimateExcess is how many times the bill an estimate may be. It takes three bytes for a token, and the fake four.
	estimateExcess = 1.4
)

var (
	shortRequest = llm.Request{System: "Be brief.", Messages: []llm.Message{hi}}
	longRequest  = llm.Request{
		System: strings.Repeat("Answer as a \"friend\" would.\n", 100),
		Tools:  []llm.Tool{weather},
		Messages: append(llmtest.Answered(llmtest.Calling("a", "b")),
			llmtest.Assistant("Done."), llmtest.User(strings.Repeat("今天要带伞吗？", 100))),
	}
)

func TestEveryEndingCostsWhatWasBilled(t *testing.T) {
	for _, ending := range fakemodel.Endings() {
		t.Run(ending.Name, func(t *testing.T) {
			for _, req := range []llm.Request{shortRequest, longRequest} {
				eachFormat(t, func(f fixture) { f.checkCost(ending, req) })
			}
		})
	}
}

func (f fixture) checkCost(ending fakemodel.Ending, req llm.Request) {
	ctx := f.Context()
	if ending.Cancel {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, fakemodel.CancelAfter)
		defer stop()
	}
	f.Fake.Play(ending.Reply)
	reply, err := f.Client.Complete(ctx, req, nil)
	synctest.Wait()
	input, output := f.Fake.Billed()
	used := reply.Usage
	f.Logf("counted %d and %d of a bill of %d and %d", used.Input, used.Output, input, output)
	near := func(counted, billed int) bool {
		return counted >= billed-estimateError && float64(counted) <= float64(billed)*estimateExcess+estimateError
	}
	switch {
	case (err == nil) != ending.Answers, (ctx.Err() != nil) != ending.Cancel:
		f.Errorf("it ended with %v", err)
	case (input+output == 0) != ending.Free, (used == llm.Usage{}) != ending.Free:
		f.Errorf("being free should be %v", ending.Free)
	case ending.Reported && used != llm.Usage{Input: input, Output: output}:
		f.Error("the reported counts were not used")
	case !near(used.Input, input), !near(used.Output, output):
		f.Error("the estimate is too far from the bill")
	}
}

func (f fixture) wantCost(want llm.Usage) {
	f.Helper()
	if reply, err := f.Client.Complete(f.Context(), shortRequest, nil); reply.Usage != want {
		f.Errorf("it cost %+v, want %+v; the error is %v", reply.Usage, want, err)
	}
}

func TestCountsThatComeWithAFailureAreUsed(t *testing.T) {
	const (
		counts     = `"usage":{"prompt_tokens":7,"completion_tokens":900}`
		itemCounts = `"usage":{"input_tokens":7,"output_tokens":900}`
		failure    = `"error":{"code":"server_error","message":"lost"}`
	)
	event := func(data string) fakemodel.Reply { return fakemodel.Reply{Raw: []string{data}} }
	body := func(data string) fakemodel.Reply { return fakemodel.Reply{Body: data} }
	replies := map[string][]fakemodel.Reply{
		"openai": {
			event(`{` + failure + `,` + counts + `}`),
			event(`{"choices":[{"delta":{},"finish_reason":"error"}],` + failure + `,` + counts + `}`),
			body(`{` + failure + `,` + counts + `}`),
			body(`{"choices":[{"message":{"content":""},"finish_reason":"length"}],` + counts + `}`),
		},
		"responses": {
			event(`{"type":"response.failed","response":{"status":"failed",` + failure + `,` + itemCounts + `}}`),
			body(`{"object":"response","status":"failed",` + failure + `,` + itemCounts + `}`),
		},
		"anthropic": {
			event(`{"type":"error",` + failure + `,` + itemCounts + `}`),
			body(`{"type":"message","content":[],"stop_reason":"refusal",` + itemCounts + `}`),
		},
	}
	eachFormat(t, func(f fixture) {
		for _, reply := range replies[f.api] {
			f.Fake.Play(reply)
			f.wantCost(llm.Usage{Input: 7, Output: 900})
		}
	})
}

func TestCountsFromMidwayAreOnlyALowerBound(t *testing.T) {
	llmtest.Run(t, func(e llm.Endpoint) llm.Model { return New("openai", e) }, func(base *llmtest.Fixture) {
		f := fixture{base, "openai"}
		text := `{"choices":[{"delta":{"content":"` + strings.Repeat("a", 300) + `"}}]}`
		f.Fake.Play(fakemodel.Reply{Raw: []string{`{"choices":[],"usage":{"prompt_tokens":500,"completion_tokens":1}}`, text, "[DONE]"}})
		f.wantCost(llm.Usage{Input: 500, Output: 100})
		f.Fake.Play(fakemodel.Reply{Raw: []string{text, `{"choices":[],"usage":{"prompt_tokens":1,"completion_tokens":700}}`}, Cut: true})
		f.wantCost(llm.Usage{Input: shortRequest.Tokens(), Output: 700})

		thought := `"` + strings.Repeat("a", 300) + `"`
		f.Fake.Play(fakemodel.Reply{Raw: []string{`{"choices":[{"delta":{"reasoning":` + thought + `,"reasoning_content":` + thought + `}}]}`}, Cut: true})
		f.wantCost(llm.Usage{Input: shortRequest.Tokens(), Output: 100})
	})
}

func TestAReplyThatBreaksOffInsideAnEventCountsWhatCame(t *testing.T) {
	eachFormat(t, func(f fixture) {
		for _, start := range []string{`data: {"text":"`, "{\n  \"text\": \""} {
			f.Endpoint.BaseURL = f.Net.Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Length", "9000")
				_, _ = io.WriteString(w, start+strings.Repeat("a", 3000-len(start)))
			}))
			f.Restart()
			f.wantCost(llm.Usage{Input: shortRequest.Tokens(), Output: 1000})
		}
	})
}

func TestWhatReachedNoModelIsFree(t *testing.T) {
	eachFormat(t, func(f fixture) {
		ctx, cancel := context.WithCancel(f.Context())
		cancel()
		if reply, err := f.Client.Complete(ctx, shortRequest, nil); err == nil || reply.Usage != (llm.Usage{}) {
			f.Errorf("a call that was cancelled beforehand cost %+v, %v", reply.Usage, err)
		}
		f.Fake.Play(fakemodel.Reply{Body: `{"error":{"message":"pay up"}}`})
		f.wantCost(llm.Usage{})

		closed := f.Net.Listen()
		closed.Close()
		f.Endpoint.BaseURL = "http://" + closed.Addr().String()
		f.Restart()
		f.wantCost(llm.Usage{})
	})
}

func TestOfRepeatedRequestsOnlyThoseWithNoStatusAddToTheCost(t *testing.T) {
	eachFormat(t, func(f fixture) {
		var drop atomic.Bool
		f.Endpoint.BaseURL = f.Net.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch path, moved := strings.CutPrefix(r.URL.Path, "/old"); {
			case drop.Swap(false):
				panic(http.ErrAbortHandler)
			case moved:
				http.Redirect(w, r, path, http.StatusTemporaryRedirect)
			default:
				f.Fake.ServeHTTP(w, r)
			}
		})) + "/old/v1"
		f.Restart()
		req := shortRequest
		req.Think = "low"
		f.Fake.Play(llmtest.Refusal(400, "effort is not supported"))
		first, err := f.Client.Complete(f.Context(), req, nil)
		if input, output := f.Fake.Billed(); err != nil || first.Usage != (llm.Usage{Input: input, Output: output}) {
			f.Errorf("after a redirect and a refusal it cost %+v, %v", first.Usage, err)
		}
		f.Made(2)

		synctest.Wait()
		drop.Store(true)
		second, err := f.Client.Complete(f.Context(), req, nil)
		if want := len(f.Last().Body)/4 + req.Tokens(); err != nil || second.Usage.Input != want {
			f.Errorf("after a lost connection it cost %+v, %v, want an input of %d", second.Usage, err, want)
		}
	})
}

func TestProgressFollowsReasoningTextAndArguments(t *testing.T) {
	long := strings.Repeat("abc", 1000)
	eachFormat(t, func(f fixture) {
		for _, reply := range []fakemodel.Reply{{Reasoning: long}, fakemodel.Text(long), fakemodel.Use("f", long)} {
			var told []int
			req := shortRequest
			req.Progress = func(tokens int) { told = append(told, tokens) }
			reply.Cut = true
			f.Fake.Play(reply)
			got, _ := f.Client.Complete(f.Context(), req, nil)
			if len(told) < 100 || !slices.IsSorted(told) || told[len(told)-1] != got.Usage.Output || got.Usage.Output < 1000 {
				f.Errorf("it cost %+v, after progress of %v", got.Usage, told)
			}
		}
	})
}
