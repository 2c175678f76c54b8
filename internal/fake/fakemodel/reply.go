package fakemodel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"time"

	"brolly/internal/pause"
)

const (
	runesPerEvent  = 16
	keepAliveEvery = 5 * time.Second
)

// Reply is how the server answers one request.
type Reply struct {
	Text, Reasoning string
	Calls           []Call
	// Delay passes before the headers, and Pace between events.
	Delay, Pace time.Duration
	// Status and Body, when either is set, are sent instead of a stream. The
	// default status is 200 and the default body is an error object.
	Status     int
	Body       string
	RetryAfter time.Duration
	// Finish replaces the finish reason, "stop" or "tool_calls".
	Finish string
	// Stall and Cut replace the end of the stream, after whatever content the
	// reply has: with comments until the client leaves, or a dropped connection.
	Stall, Cut bool
	// Raw replaces the events. Each is sent after "data: ", and not even
	// "[DONE]" is added.
	Raw []string
}

// Text is a plain answer.
func Text(text string) Reply { return Reply{Text: text} }

// Use is a call of one tool.
func Use(name, argsJSON string) Reply { return Reply{Calls: []Call{{Name: name, Args: argsJSON}}} }

func (r Reply) write(ctx context.Context, w http.ResponseWriter, req *Request) {
	if r.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(math.Ceil(r.RetryAfter.Seconds())))
	}
	switch {
	case r.Body != "":
		w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
		_, _ = io.WriteString(w, r.Body)
	case r.Status != 0:
		writeError(w, r.Status, "", http.StatusText(r.Status))
	default:
		r.stream(ctx, w, req)
	}
}

func (r Reply) stream(ctx context.Context, w http.ResponseWriter, req *Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(line string) {
		_, _ = io.WriteString(w, line+"\n\n")
		_ = http.NewResponseController(w).Flush()
	}
	events := r.Raw
	if events == nil {
		events = r.content()
		if !r.Stall && !r.Cut {
			events = append(events, r.ending(req)...)
		}
	}
	for i, data := range events {
		if i > 0 && !pause.For(ctx, r.Pace) {
			return
		}
		send("data: " + data)
	}
	for r.Stall && pause.For(ctx, keepAliveEvery) {
		send(": still working")
	}
	if r.Cut {
		panic(http.ErrAbortHandler)
	}
}

// content spreads reasoning, text and arguments over events, as providers do.
func (r Reply) content() []string {
	events := []string{delta(object{"role": "assistant", "content": ""}, nil)}
	spread := func(text string, wrap func(piece string) object) {
		for piece := range slices.Chunk([]rune(text), runesPerEvent) {
			events = append(events, delta(wrap(string(piece)), nil))
		}
	}
	spread(r.Reasoning, func(piece string) object { return object{"content": nil, "reasoning_content": piece} })
	spread(r.Text, func(piece string) object { return object{"content": piece} })
	for i, call := range r.Calls {
		head := object{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": ""}}
		events = append(events, delta(object{"tool_calls": []object{head}}, nil))
		spread(call.Args, func(piece string) object {
			return object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}
		})
	}
	return events
}

func (r Reply) ending(req *Request) []string {
	finish, written := "stop", len(r.Text)+len(r.Reasoning)
	for _, call := range r.Calls {
		finish, written = "tool_calls", written+len(call.Name)+len(call.Args)
	}
	finish = cmp.Or(r.Finish, finish)
	events := []string{delta(object{}, &finish)}
	if req.usage {
		usage := object{"prompt_tokens": len(req.Body) / bytesPerToken, "completion_tokens": written/bytesPerToken + 1}
		events = append(events, event(object{"choices": []object{}, "usage": usage}))
	}
	return append(events, "[DONE]")
}

func delta(fields object, finish *string) string {
	return event(object{"choices": []object{{"index": 0, "delta": fields, "finish_reason": finish}}})
}

func event(fields object) string {
	fields["object"] = "chat.completion.chunk"
	data, _ := json.Marshal(fields) // Only strings, numbers and objects of them reach here.
	return string(data)
}
