package completions

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

const (
	// maxReplyBytes bounds text, reasoning and arguments together.
	maxReplyBytes = 2 << 20
	maxEventBytes = 4 << 20
	maxCalls      = 128
	maxDetails    = 4096
)

// assembler builds a reply from the events of a stream.
type assembler struct {
	onText func(string)

	filter           wire.Filter
	content          wire.Filtered
	reasoningContent strings.Builder
	reasoning        strings.Builder
	details          detailJoiner
	calls            callJoiner
	usage            llm.Usage
	finish           string
	events, size     int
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
		size, finish := a.size, a.finish
		if err := a.add(data); err != nil {
			return err
		}
		switch {
		case a.finish != finish:
			exchange.Finishing()
		case a.size > size:
			exchange.Progress()
		}
	}
}

// ended judges the end of a stream from the last bytes read, since go-openai
// reports an error event, a body that is no stream, [DONE] and a cut much alike.
func (a *assembler) ended(held []byte, cause error) error {
	if _, limit := errors.AsType[*llm.Error](cause); limit {
		return cause
	}
	if event := errorEvent(held); event != nil {
		return wire.Unexpected(event)
	}
	held = bytes.TrimSpace(held)
	switch {
	case a.finish != "" || bytes.HasSuffix(held, []byte("[DONE]")):
		return nil
	case a.events > 0 || len(held) == 0 || held[0] == ':' || bytes.HasPrefix(held, []byte("data:")):
		return cause
	case json.Valid(held):
		var whole chunk
		if json.Unmarshal(held, &whole) == nil && whole.Choices != nil {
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
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return fmt.Errorf("the server sent an unreadable event: %w", err)
	}
	if c.failed() {
		return wire.Unexpected(data)
	}
	c.Usage.update(&a.usage)
	for _, choice := range c.Choices {
		if choice.Index != 0 {
			continue
		}
		choice.Usage.update(&a.usage)
		a.finish = cmp.Or(choice.Finish, a.finish)
		d := choice.Delta
		// After deltas, a message only repeats them.
		if choice.Message != nil && a.size == 0 && (d == nil || d.size() == 0) {
			d = choice.Message
			for i := range d.Calls {
				d.Calls[i].Index = i
			}
		}
		if d == nil {
			continue
		}
		if err := a.addDelta(d); err != nil {
			return err
		}
	}
	return nil
}

func (a *assembler) addDelta(d *delta) error {
	if a.size += d.size(); a.size > maxReplyBytes || len(a.details.blocks) > maxDetails {
		return wire.TooLarge(maxReplyBytes)
	}
	a.reasoningContent.WriteString(d.ReasoningContent)
	a.reasoning.WriteString(d.Reasoning)
	for _, fragment := range d.Details {
		a.details.add(fragment)
	}
	for _, c := range d.Calls {
		if a.calls.add(c); len(a.calls.drafts) > maxCalls {
			return &llm.Error{Fault: llm.Garbled, Detail: fmt.Sprintf("the model made more than %d tool calls at once", maxCalls)}
		}
	}
	a.show(a.filter.Write(d.Content.text + d.Refusal))
	return nil
}

func (a *assembler) show(text string) {
	if text != "" && a.onText != nil {
		a.onText(text)
	}
}

// reply returns what a finished stream amounts to.
func (a *assembler) reply() (llm.Reply, error) {
	var rest string
	rest, a.content = a.filter.Close()
	finish := strings.ToLower(a.finish)
	cut := finish == "length" || finish == "max_tokens" || finish == "model_context_window_exceeded"

	message := llm.Message{Role: llm.Assistant, Text: a.content.Text}
	kept := opaque{Inline: a.content.Thoughts, Extras: map[int]json.RawMessage{}}
	kept.reasoning = reasoning{a.reasoningContent.String(), a.reasoning.String(), a.details.blocks}
	if len(kept.Details) > 0 || kept.Reasoning == kept.ReasoningContent {
		kept.Reasoning = "" // It is a second copy.
	}
	garbled := a.content.Garbled || strings.Contains(finish, "malformed_function_call")
	for i, d := range a.calls.drafts {
		args := d.arguments.String()
		if blank := strings.TrimSpace(args); blank == "" || blank == "null" {
			if cut && i == len(a.calls.drafts)-1 {
				break // Its arguments were still to come, so it must not run without them.
			}
			args = "{}"
		}
		if d.name == "" {
			garbled = true
			continue
		}
		if d.extra != nil {
			kept.Extras[len(message.Calls)] = d.extra
		}
		message.Calls = append(message.Calls, llm.Call{ID: d.id, Name: d.name, Arguments: args})
	}
	if err := failureOf(message, finish, cut, garbled); err != nil {
		return llm.Reply{}, err
	}
	a.show(rest)
	var err error
	message.Opaque, err = kept.stored()
	return llm.Reply{Message: message, Usage: a.usage, Cut: cut}, err
}

// failureOf says why a finished stream is no reply, if it is not.
func failureOf(m llm.Message, finish string, cut, garbled bool) error {
	fail := func(fault llm.Fault, what string) error {
		return &llm.Error{Fault: fault, Detail: fmt.Sprintf("%s (finish reason: %s)", what, cmp.Or(finish, "none"))}
	}
	switch finish {
	case "error", "abort", "network_error", "insufficient_system_resource":
		return fail(llm.Unavailable, "the provider broke off the reply")
	case "content_filter", "sensitive":
		return fail(llm.Rejected, "the provider's content filter stopped the reply")
	}
	switch {
	case len(m.Calls) > 0:
		return nil
	case garbled:
		return fail(llm.Garbled, "the model wrote a tool call that the server did not recognise")
	case m.Text != "":
		return nil
	case cut:
		return fail(llm.OutputLimit, "the model reached its output limit before it answered")
	}
	return fail(llm.Empty, "the model's reply was empty")
}
