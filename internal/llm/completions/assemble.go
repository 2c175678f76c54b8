package completions

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

// assembler builds a reply from the events of a stream.
type assembler struct {
	*wire.Draft

	reasoningContent strings.Builder
	reasoning        strings.Builder
	details          detailJoiner
	calls            callJoiner
	events           int
	// input is the last count of the request's tokens.
	input int
}

// read takes in the stream and returns nil if the server finished it.
func (a *assembler) read(stream *openai.ChatCompletionStream, exchange *wire.Exchange) error {
	for {
		data, err := stream.RecvRaw()
		if err != nil || data == nil && errorEvent(exchange.Held()) != nil {
			return a.ended(exchange.Held(), err)
		}
		exchange.Release()
		if len(data) == 0 {
			continue
		}
		if err := a.add(data); err != nil {
			return err
		}
	}
}

// ended says whether the stream ended well. It looks at the last bytes read, because go-openai reports
// [DONE], a lost connection, an error event and an unstreamed body in much the same way.
func (a *assembler) ended(held []byte, cause error) error {
	if _, limit := errors.AsType[*llm.Error](cause); limit {
		return cause
	}
	if event := errorEvent(held); event != nil {
		// An error event may have token counts. If it has another shape, there are none.
		c, _ := wire.ReadEvent[chunk](event)
		a.report(&c)
		return a.Fail(event)
	}
	held = bytes.TrimSpace(held)
	switch {
	case a.Finished() || bytes.HasSuffix(held, []byte("[DONE]")):
		return nil
	case a.events > 0 || len(held) == 0 || held[0] == ':' || bytes.HasPrefix(held, []byte("data:")):
		return cause
	case json.Valid(held):
		var whole chunk
		if json.Unmarshal(held, &whole) == nil && (whole.Choices != nil || whole.failed()) {
			return a.add(held)
		}
	case !errors.Is(cause, io.EOF):
		return cause
	}
	return wire.Unexpected(held)
}

// errorEvent finds the kinds of error line that go-openai does not pass on.
func errorEvent(held []byte) []byte {
	for line := range bytes.Lines(held) {
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		if string(field) == "error" || string(field) == "data" && bytes.HasPrefix(value, []byte(`{"error":`)) {
			return value
		}
	}
	return nil
}

func (a *assembler) add(data []byte) error {
	a.events++
	c, err := wire.ReadEvent[chunk](data)
	if err != nil {
		return err
	}
	defer a.report(&c)
	if c.failed() {
		return a.Fail(data)
	}
	for _, choice := range c.Choices {
		if choice.Index != 0 {
			continue
		}
		d := choice.Delta
		// After deltas, a message only repeats them.
		if choice.Message != nil && a.Blank() && (d == nil || d.size() == 0) {
			d = choice.Message
			for i := range d.Calls {
				d.Calls[i].Index = i
			}
		}
		if d != nil {
			if err := a.addDelta(d); err != nil {
				return err
			}
		}
		a.Finish(choice.Finish)
	}
	return nil
}

func (a *assembler) report(c *chunk) {
	a.count(c.Usage)
	for _, choice := range c.Choices {
		if choice.Index == 0 {
			a.count(choice.Usage)
		}
	}
}

func (a *assembler) count(u *usage) {
	if u == nil {
		return
	}
	a.input = cmp.Or(int(u.Input), a.input)
	a.Report(llm.Usage{
		Input: int(u.Input),
		// Gemini bills thinking as output, but counts it only in the total.
		Output:     max(int(u.Output), int(u.Total)-a.input),
		Cached:     int(cmp.Or(u.Details.Cached, u.DeepSeekCached, u.MoonshotCached)),
		CacheWrite: int(u.Details.Written),
	})
}

func (a *assembler) addDelta(d *delta) error {
	if err := cmp.Or(a.CountWithCopies(d.size(), d.size()-d.repeated()), wire.CheckParts(len(a.details.blocks))); err != nil {
		return err
	}
	a.reasoningContent.WriteString(d.ReasoningContent)
	a.reasoning.WriteString(d.Reasoning)
	for _, fragment := range d.Details {
		a.details.add(fragment)
	}
	for _, c := range d.Calls {
		a.calls.add(c)
		if err := wire.CheckCalls(len(a.calls.drafts)); err != nil {
			return err
		}
	}
	a.Write(d.Content.text + d.Refusal)
	return nil
}

func (a *assembler) reply() (llm.Reply, error) {
	var calls []llm.Call
	for _, d := range a.calls.drafts {
		calls = append(calls, llm.Call{ID: d.id, Name: d.name, Arguments: d.arguments.String()})
	}
	reply, indexes, err := a.Close(calls)
	if err != nil {
		return llm.Reply{}, err
	}
	kept := opaque{Inline: a.Thoughts(), Extras: map[int]json.RawMessage{}}
	kept.reasoning = reasoning{a.reasoningContent.String(), a.reasoning.String(), a.details.blocks}
	if len(kept.Details) > 0 || kept.Reasoning == kept.ReasoningContent {
		kept.Reasoning = "" // It is a second copy.
	}
	for position, i := range indexes {
		if extra := a.calls.drafts[i].extra; extra != nil {
			kept.Extras[position] = extra
		}
	}
	reply.Message.Opaque, err = kept.stored()
	return reply, err
}
