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

	"brolly/internal/queue"
)

const (
	runesPerEvent = 16
	// maxPieces makes the events of a huge text longer, so that it is quick to send.
	maxPieces      = 4096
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
	// Finish replaces the finish reason, "stop" or "tool_calls". Every format has
	// its own way to say "length", "content_filter" and "error".
	Finish string
	// Cached and CacheWrite are the tokens of the input that the cache is said to
	// have supplied and gained.
	Cached, CacheWrite int
	// Unseen is the tokens of reasoning that are billed and reported, but not streamed.
	Unseen int
	// NoUsage leaves out every count of tokens.
	NoUsage bool
	// Stall and Cut replace the end of the stream, after whatever content the
	// reply has: with comments until the client leaves, or a dropped connection.
	Stall, Cut bool
	// Break replaces it with an error event. With no content, that is the only event.
	Break bool
	// Raw replaces the events. Each is sent after "data: ", and not even
	// "[DONE]" is added.
	Raw []string
}

// Text is a plain answer.
func Text(text string) Reply { return Reply{Text: text} }

// Use is a call of one tool.
func Use(name, argsJSON string) Reply { return Reply{Calls: []Call{{Name: name, Args: argsJSON}}} }

func (r Reply) isBilled() bool {
	return r.Status == 0 && r.Body == "" && r.Raw == nil && (!r.Break || r.written()+r.Unseen > 0)
}

// write passes charge the tokens of the output as they go out.
func (r Reply) write(ctx context.Context, w http.ResponseWriter, f format, req *Request, charge func(tokens int)) {
	if r.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(math.Ceil(r.RetryAfter.Seconds())))
	}
	switch {
	case r.Body != "":
		w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
		_, _ = io.WriteString(w, r.Body)
	case r.Status != 0:
		f.fail(w, r.Status, "", http.StatusText(r.Status))
	default:
		r.stream(ctx, w, f, req, charge)
	}
}

// events returns all that is sent.
func (r Reply) events(f format, req *Request) (events stream) {
	if r.Raw != nil {
		for _, data := range r.Raw {
			events = append(events, event{data: data})
		}
		return events
	}
	var ending stream
	if r.isBilled() {
		events, ending = f.events(r, req)
		// A stream that fails leaves its last block open.
		for (r.Cut || r.Break) && r.written() > 0 && events[len(events)-1].written == 0 {
			events = events[:len(events)-1]
		}
		events.price(r.tokens())
	}
	switch {
	case r.Break:
		events.add(f.broken)
	case !r.Stall && !r.Cut:
		events = append(events, ending...)
	}
	return events
}

func (r Reply) stream(ctx context.Context, w http.ResponseWriter, f format, req *Request, charge func(tokens int)) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(line string) {
		_, _ = io.WriteString(w, line+"\n\n")
		_ = http.NewResponseController(w).Flush()
	}
	for i, e := range r.events(f, req) {
		if i > 0 && !queue.Sleep(ctx, r.Pace) {
			return
		}
		charge(e.tokens)
		var named struct{ Type string }
		if f.sealed && json.Unmarshal([]byte(e.data), &named) == nil {
			_, _ = io.WriteString(w, "event: "+named.Type+"\n")
		}
		send("data: " + e.data)
	}
	for r.Stall && queue.Sleep(ctx, keepAliveEvery) {
		send(": still working")
	}
	if r.Cut {
		panic(http.ErrAbortHandler)
	}
}

// written is the bytes of the reply's output that are streamed.
func (r Reply) written() int {
	written := len(r.Text) + len(r.Reasoning)
	for _, call := range r.Calls {
		written += len(call.Name) + len(call.Args)
	}
	return written
}

// tokens is the size of the reply's output.
func (r Reply) tokens() int { return r.written()/bytesPerToken + 1 + r.Unseen }

// withUsage adds the counts to an object, if the reply gives any.
func (r Reply) withUsage(fields, usage object) object {
	if !r.NoUsage {
		fields["usage"] = usage
	}
	return fields
}

type event struct {
	data string
	// written is the bytes of output in it, and tokens what is billed as it is sent.
	written, tokens int
}

type stream []event

func (s *stream) add(fields object) { s.addOutput(fields, "") }

func (s *stream) addOutput(fields object, output string) {
	data, _ := json.Marshal(fields) // Only strings, numbers and objects of them reach here.
	*s = append(*s, event{data: string(data), written: len(output)})
}

// spread divides text over events, as providers do.
func (s *stream) spread(text string, wrap func(piece string) object) {
	runes := []rune(text)
	for piece := range slices.Chunk(runes, max(runesPerEvent, len(runes)/maxPieces)) {
		s.addOutput(wrap(string(piece)), string(piece))
	}
}

// price shares total tokens among the events by their output. The last takes what is left.
func (s stream) price(total int) {
	written, shared := 0, 0
	for i := range s {
		written += s[i].written
		s[i].tokens = min(written/bytesPerToken, total) - shared
		shared += s[i].tokens
	}
	s[len(s)-1].tokens += total - shared
}
