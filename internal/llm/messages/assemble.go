package messages

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

// event is one event of a stream, or a whole message from a server that does not stream.
type event struct {
	Type    string          `json:"type"`
	Index   int             `json:"index"`
	Block   json.RawMessage `json:"content_block"`
	Delta   fields          `json:"delta"`
	Message json.RawMessage `json:"message"`
	Error   json.RawMessage `json:"error"`
	Usage   usage           `json:"usage"`

	Content    []json.RawMessage `json:"content"`
	StopReason string            `json:"stop_reason"`
}

// fields is the union of a block's fields and a delta's.
type fields struct {
	Type       string          `json:"type"`
	Text       string          `json:"text"`
	Thinking   string          `json:"thinking"`
	Signature  string          `json:"signature"`
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Input      json.RawMessage `json:"input"`
	Arguments  string          `json:"partial_json"`
	StopReason string          `json:"stop_reason"`
}

// usage has totals, however often they come. Its Input leaves out the cache.
type usage struct {
	Input   float64 `json:"input_tokens"`
	Output  float64 `json:"output_tokens"`
	Cached  float64 `json:"cache_read_input_tokens"`
	Written float64 `json:"cache_creation_input_tokens"`
}

// draft is a block being assembled.
type draft struct {
	index int
	start fields
	raw   json.RawMessage
	// body is the text, the thinking or the arguments.
	body, signature strings.Builder
}

// assembler builds a reply from the events of a stream.
type assembler struct {
	*wire.Draft
	drafts []*draft
	usage  usage
}

func (a *assembler) take(data []byte) (last bool, err error) {
	e, err := wire.ReadEvent[event](data)
	switch {
	case err != nil:
		return false, err
	case e.Type == "error" || wire.HasValue(e.Error):
		a.count(e.Usage)
		return false, a.Fail(data)
	}
	switch e.Type {
	case "message_start":
		var start event
		start, err = wire.ReadEvent[event](e.Message)
		a.count(start.Usage)
	case "content_block_start":
		err = a.begin(e.Index, e.Block)
	case "content_block_delta":
		err = a.extend(e.Index, e.Delta)
	case "message_delta":
		a.count(e.Usage)
		a.Finish(e.Delta.StopReason)
	case "message":
		for i, raw := range e.Content {
			if err := a.begin(i, raw); err != nil {
				return false, err
			}
		}
		a.count(e.Usage)
		a.Finish(e.StopReason)
	}
	return e.Type == "message_stop" || e.Type == "message", err
}

func (a *assembler) count(u usage) {
	u.Input = cmp.Or(u.Input, a.usage.Input)
	u.Cached = cmp.Or(u.Cached, a.usage.Cached)
	u.Written = cmp.Or(u.Written, a.usage.Written)
	a.usage = u
	a.Report(llm.Usage{Input: int(u.Input + u.Cached + u.Written), Cached: int(u.Cached), CacheWrite: int(u.Written), Output: int(u.Output)})
}

// begin always starts a block, since some servers give each the same index.
func (a *assembler) begin(index int, raw json.RawMessage) error {
	start, err := wire.ReadEvent[fields](raw)
	if err != nil {
		return err
	}
	d := &draft{index: index, start: start, raw: raw}
	a.drafts = append(a.drafts, d)
	if start.Type == "text" {
		return cmp.Or(wire.CheckParts(len(a.drafts)), a.Append(&d.body, start.Text))
	}
	d.body.WriteString(start.Thinking)
	d.signature.WriteString(start.Signature)
	err = cmp.Or(wire.CheckParts(len(a.drafts)), a.Count(len(raw)))
	a.ExpectSilence()
	return err
}

// extend finds a delta's block by index, since llama.cpp's blocks overlap.
func (a *assembler) extend(index int, delta fields) error {
	for _, d := range slices.Backward(a.drafts) {
		if d.index != index {
			continue
		}
		if d.start.Type == "text" {
			return a.Append(&d.body, delta.Text)
		}
		d.body.WriteString(delta.Thinking + delta.Arguments)
		d.signature.WriteString(delta.Signature)
		err := a.Count(len(delta.Thinking) + len(delta.Arguments) + len(delta.Signature))
		if delta.Arguments != "" {
			a.ExpectSilence()
		}
		return err
	}
	return errors.New("the server continued a block that it had not begun")
}

func (a *assembler) parts() []wire.Part {
	var parts []wire.Part
	for _, d := range a.drafts {
		switch d.start.Type {
		case "text":
			parts = append(parts, wire.Part{Text: d.body.String()})
		case "thinking":
			parts = append(parts, wire.Part{Reasoning: d.thinking()})
		case "redacted_thinking":
			parts = append(parts, wire.Part{Reasoning: d.raw})
		case "tool_use":
			call := &llm.Call{ID: d.start.ID, Name: d.start.Name, Arguments: d.body.String()}
			// A block starts with {} in place of arguments that are still to come.
			if call.Arguments == "" && string(d.start.Input) != "{}" {
				call.Arguments = string(d.start.Input)
			}
			parts = append(parts, wire.Part{Call: call})
		}
	}
	return parts
}

// thinking returns the whole block, with any fields of which nothing is known here.
func (d *draft) thinking() json.RawMessage {
	var whole wire.Fields
	_ = json.Unmarshal(d.raw, &whole) // It was read as an object when it began.
	whole["thinking"] = wire.JSON(d.body.String())
	whole["signature"] = wire.JSON(d.signature.String())
	return wire.JSON(whole)
}
