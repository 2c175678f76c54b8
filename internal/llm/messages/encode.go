package messages

import (
	"encoding/json"
	"slices"
	"strings"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

const (
	thinkingFiller = `{"type":"thinking","thinking":"` + wire.BlankReasoning + `","signature":""}`
	// closingText follows a last message from the assistant, which the format would
	// take for the start of the reply.
	closingText = "(Continue.)"
	ephemeral   = `{"type":"ephemeral"}`
	// historyBreakpoints is how many cache breakpoints history gets: one where this request ends and one
	// where the last one did. The server looks back only 20 blocks from each.
	historyBreakpoints = 2
)

type request struct {
	Model    string    `json:"model"`
	Stream   bool      `json:"stream"`
	Tools    []tool    `json:"tools,omitempty"`
	System   []block   `json:"system,omitempty"`
	Messages []message `json:"messages"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"input_schema"`
}

type message struct {
	Role    llm.Role `json:"role"`
	Content []block  `json:"content"`
}

type block struct {
	// thinking, when set, is sent in place of the other fields.
	thinking json.RawMessage

	Type   string          `json:"type"`
	Text   string          `json:"text,omitempty"`
	Source *source         `json:"source,omitempty"`
	ID     string          `json:"id,omitempty"`
	Name   string          `json:"name,omitempty"`
	Input  json.RawMessage `json:"input,omitempty"`
	CallID string          `json:"tool_use_id,omitempty"`
	Result string          `json:"content,omitempty"`
	Cache  json.RawMessage `json:"cache_control,omitempty"`
}

func (b block) MarshalJSON() ([]byte, error) {
	if b.thinking != nil {
		return b.thinking, nil
	}
	type plain block
	return json.Marshal(plain(b))
}

type source struct {
	Type string `json:"type"`
	MIME string `json:"media_type"`
	Data []byte `json:"data"`
}

func encode(endpoint llm.Endpoint, req llm.Request, quirks wire.Quirk) ([]byte, error) {
	settings, err := settingsFor(endpoint, req, quirks)
	if err != nil {
		return nil, err
	}
	var breakpoint json.RawMessage
	if !quirks.Has(omitCache) {
		breakpoint = json.RawMessage(ephemeral)
	}
	r := request{Model: endpoint.Model, Stream: true, Messages: historyOf(req.Messages, quirks)}
	for _, t := range req.Tools {
		r.Tools = append(r.Tools, tool{t.Name, t.Description, wire.SchemaOf(t)})
	}
	if strings.TrimSpace(req.System) != "" {
		// This breakpoint covers the tools too, and outlives a change of history.
		r.System = []block{{Type: "text", Text: req.System, Cache: breakpoint}}
	}
	markEnds(r.Messages, breakpoint)
	return wire.Body(r, settings)
}

// historyOf gathers the results of each set of calls into one message from the user.
func historyOf(messages []llm.Message, quirks wire.Quirk) []message {
	history := make([]message, 0, len(messages)+1)
	for i, m := range messages {
		switch m.Role {
		case llm.Assistant:
			history = append(history, message{m.Role, assistantBlocks(m, quirks)})
		case llm.ToolResult:
			if messages[i-1].Role != llm.ToolResult {
				history = append(history, message{Role: llm.User})
			}
			last := &history[len(history)-1]
			last.Content = append(last.Content, block{Type: "tool_result", CallID: m.CallID, Result: m.Text})
		default:
			history = append(history, message{m.Role, userBlocks(m)})
		}
	}
	if history[len(history)-1].Role == llm.Assistant {
		history = append(history, message{llm.User, []block{{Type: "text", Text: closingText}}})
	}
	return history
}

func markEnds(history []message, breakpoint json.RawMessage) {
	marked := 0
	for _, m := range slices.Backward(history) {
		if m.Role == llm.User && marked < historyBreakpoints {
			m.Content[len(m.Content)-1].Cache = breakpoint
			marked++
		}
	}
}

func userBlocks(m llm.Message) []block {
	var blocks []block
	for _, image := range m.Images {
		blocks = append(blocks, block{Type: "image", Source: &source{"base64", image.MIME, image.Data}})
	}
	if strings.TrimSpace(m.Text) != "" {
		blocks = append(blocks, block{Type: "text", Text: m.Text})
	}
	return blocks
}

func assistantBlocks(m llm.Message, quirks wire.Quirk) []block {
	parts := wire.PartsOf(format, m)
	if quirks.Has(fillThinking) {
		parts = wire.WithReasoning(parts, thinkingFiller)
	}
	blocks := make([]block, len(parts))
	for i, p := range parts {
		blocks[i] = block{thinking: p.Reasoning, Type: "text", Text: p.Text}
		if p.Call != nil {
			blocks[i] = block{Type: "tool_use", ID: p.Call.ID, Name: p.Call.Name, Input: json.RawMessage(p.Call.Arguments)}
		}
	}
	return blocks
}
