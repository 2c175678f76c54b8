package completions

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"brolly/internal/fake/fakemodel"
	"brolly/internal/fake/testnet"
	"brolly/internal/llm"
)

func TestOnlyRealDeltasKeepARequestAlive(t *testing.T) {
	for name, c := range map[string]struct {
		reply fakemodel.Reply
		after time.Duration
	}{
		"no headers":            {fakemodel.Reply{Delay: time.Hour}, 2 * time.Minute},
		"only comments":         {fakemodel.Reply{Stall: true}, 2 * time.Minute},
		"only empty deltas":     {fakemodel.Reply{Raw: slices.Repeat([]string{event(`{"content":""}`)}, 99), Pace: 7 * time.Second}, 2 * time.Minute},
		"silence after a start": {fakemodel.Reply{Text: "Take", Stall: true}, time.Minute},
	} {
		withFake(t, func(f *fixture) {
			f.fake.Play(c.reply)
			start := time.Now()
			f.fails(llm.Stalled, user("hi"))
			if took := time.Since(start); took != c.after {
				f.Errorf("%s: gave up after %v", name, took)
			}
			f.ask(user("again"))
		})
	}
}

func TestASlowButSteadyModelIsWaitedFor(t *testing.T) {
	withFake(t, func(f *fixture) {
		long := strings.Repeat("slow ", 20)
		f.fake.Play(fakemodel.Reply{Reasoning: long, Text: long, Calls: []fakemodel.Call{{Name: "f", Args: long}}, Delay: time.Minute, Pace: 50 * time.Second})
		if m := f.ask(user("hi")); len(m.Calls) != 1 || m.Calls[0].Arguments != long {
			f.Errorf("got %+v", m)
		}
	})
}

func TestCancellingEndsARequestAtOnce(t *testing.T) {
	withFake(t, func(f *fixture) {
		f.fake.Play(fakemodel.Reply{Stall: true})
		ctx, stop := context.WithTimeout(f.Context(), time.Second)
		defer stop()
		start := time.Now()
		for range 2 {
			if _, err := f.client.Complete(ctx, llm.Request{}, nil); !errors.Is(err, context.DeadlineExceeded) {
				f.Errorf("got %v", err)
			}
		}
		if took, n := time.Since(start), len(f.fake.Requests()); took != time.Second || n != 1 {
			f.Errorf("took %v and %d requests", took, n)
		}
	})
}

func TestAServerThatLingersIsNotWaitedFor(t *testing.T) {
	withFake(t, func(f *fixture) {
		events := deltas(`{"content":"ok"}`).Raw
		for count, want := range map[int]time.Duration{len(events): 0, len(events) - 1: 2 * time.Second} {
			f.fake.Play(fakemodel.Reply{Raw: events[:count], Stall: true})
			start := time.Now()
			if m := f.ask(user("hi")); m.Text != "ok" || time.Since(start) != want {
				f.Errorf("%d events gave %q after %v", count, m.Text, time.Since(start))
			}
		}
	})
}

func TestTheConnectionIsReused(t *testing.T) {
	withFake(t, func(f *fixture) {
		var dials atomic.Int32
		f.endpoint.HTTP.Transport.(*http.Transport).DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			dials.Add(1)
			return f.net.Dial(ctx, network, address)
		}
		// The body ends a moment after [DONE], by when the caller's context is gone.
		f.endpoint.BaseURL = f.net.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			f.fake.ServeHTTP(w, r)
			time.Sleep(time.Millisecond)
		})) + "/v1"
		f.restart()
		f.fake.Play(fakemodel.Reply{Status: 503})
		f.fails(llm.Unavailable, user("hi"))
		for range 3 {
			ctx, cancel := context.WithCancel(f.Context())
			_, err := f.client.Complete(ctx, llm.Request{}, nil)
			if cancel(); err != nil {
				f.Fatal(err)
			}
			time.Sleep(time.Second)
			synctest.Wait()
		}
		if dials.Load() != 1 {
			f.Errorf("dialled %d times", dials.Load())
		}
	})
}

func TestAConnectionThatTheServerGaveUpIsReplaced(t *testing.T) {
	withFake(t, func(f *fixture) {
		var requests atomic.Int32
		f.endpoint.BaseURL = f.net.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) == 2 {
				panic(http.ErrAbortHandler)
			}
			f.fake.ServeHTTP(w, r)
		})) + "/v1"
		f.restart()
		f.ask(user("first"))
		synctest.Wait()
		if m := f.ask(user("second")); m.Text != "echo: second" {
			f.Errorf("got %q", m.Text)
		}
	})
}

func TestRateLimitsAndOverflowReachTheCaller(t *testing.T) {
	withFake(t, func(f *fixture) {
		f.fake.Play(fakemodel.Reply{Status: 429, RetryAfter: 2 * time.Second})
		if failure := f.fails(llm.RateLimited, user("hi")); failure.RetryAfter != 2*time.Second {
			f.Errorf("wait is %v", failure.RetryAfter)
		}
		f.fake.SetWindow(100)
		f.fails(llm.Overflow, user(strings.Repeat("a", 400)))
	})
}

func TestSecretsStayOutOfErrorsAndMessages(t *testing.T) {
	withFake(t, func(f *fixture) {
		f.fake.Play(refusal(400, strings.Repeat("雨\n", 110)+testKey+strings.Repeat("雨", 500)))
		detail := f.fails(llm.Rejected, user("hi")).Detail
		if strings.Contains(detail, "sk-") || strings.Contains(detail, "\n") || utf8.RuneCountInString(detail) > 240 {
			f.Error(detail)
		}

		f.endpoint.BaseURL = strings.Replace(f.endpoint.BaseURL, "://", "://secret@", 1)
		f.restart()
		if origin := f.ask(user("hi")).Origin; strings.Contains(origin, "secret") {
			f.Error(origin)
		}

		f.endpoint.APIKey = "secret-but-wrong"
		f.restart()
		if detail := f.fails(llm.BadKey, user("hi")).Detail; strings.Contains(detail, "secret") {
			f.Error(detail)
		}

		f.endpoint.BaseURL = f.net.Serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })) + "/secret"
		f.restart()
		if detail := f.fails(llm.Unavailable, user("hi")).Detail; strings.Contains(detail, "secret") {
			f.Error(detail)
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
		req.Messages = append(req.Messages, user("[Mon 07:30] 明天上海要不要带伞？ And what about the day after?"))
		if id := fmt.Sprint("call_", i); i%4 == 0 {
			m := calling(id)
			m.Origin, m.Opaque = origin, json.RawMessage(`{"reasoning_content":"`+strings.Repeat("Check first. ", 30)+`"}`)
			req.Messages = append(req.Messages, m, result(id, strings.Repeat("rain 2 mm; ", 30)))
		}
		req.Messages = append(req.Messages, assistant(strings.Repeat("Take an umbrella. ", 10)))
	}
	req.Messages = append(req.Messages, user("Thanks"))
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
