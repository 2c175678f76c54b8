package responses

import (
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

const reasoningFiller = `{"type":"reasoning","summary":[],"content":[{"type":"reasoning_text","text":"` + wire.BlankReasoning + `"}]}`

type request struct {
	Model        string            `json:"model"`
	Stream       bool              `json:"stream"`
	Store        bool              `json:"store"`
	Tools        []tool            `json:"tools,omitempty"`
	Instructions string            `json:"instructions,omitempty"`
	Input        []json.RawMessage `json:"input"`
}

// tool always states Strict, which is true by default in this format.
type tool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      bool            `json:"strict"`
}

func encode(endpoint llm.Endpoint, req llm.Request, quirks wire.Quirk) ([]byte, error) {
	settings, err := wire.ExtraBody(endpoint, req, "input", "instructions", "store", "previous_response_id", "conversation")
	if err != nil {
		return nil, err
	}
	if !quirks.Has(omitInclude) && settings["include"] == nil {
		settings["include"] = wire.JSON([]openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent})
	}
	if req.Think != "" {
		settings.SetIn("reasoning", "effort", wire.Effort(req.Think))
	}
	settings.NameLimit("max_output_tokens")

	r := request{Model: endpoint.Model, Stream: true, Instructions: req.System}
	for _, t := range req.Tools {
		function := tool{"function", t.Name, t.Description, wire.SchemaOf(t), false}
		if strict := strictSchema(function.Parameters); strict != nil && !quirks.Has(looseSchemas) {
			function.Parameters, function.Strict = strict, true
		}
		r.Tools = append(r.Tools, function)
	}
	for _, m := range req.Messages {
		switch m.Role {
		case llm.Assistant:
			r.Input = append(r.Input, assistantItems(m, quirks)...)
		case llm.ToolResult:
			r.Input = append(r.Input, wire.JSON(openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: m.CallID, Output: m.Text}))
		default:
			r.Input = append(r.Input, userItem(m))
		}
	}
	return wire.Body(r, settings)
}

// assistantItems leaves out the provider's ids. Given an item's id, the provider demands
// the items around it exactly as it wrote them, and history may have changed those.
func assistantItems(m llm.Message, quirks wire.Quirk) (items []json.RawMessage) {
	parts := wire.PartsOf(format, m)
	if quirks.Has(fillReasoning) {
		parts = wire.WithReasoning(parts, reasoningFiller)
	}
	for _, p := range parts {
		item := p.Reasoning
		if c := p.Call; c != nil {
			item = wire.JSON(openai.ResponseOutputItem{Type: "function_call", CallID: c.ID, Name: c.Name, Arguments: c.Arguments})
		} else if item == nil {
			item = wire.JSON(openai.ResponseInputMessage{Type: "message", Role: string(m.Role), Phase: p.Phase, Content: p.Text})
		}
		items = append(items, item)
	}
	return items
}

func userItem(m llm.Message) json.RawMessage {
	item := openai.ResponseInputMessage{Type: "message", Role: string(m.Role), Content: m.Text}
	var parts []json.RawMessage
	if m.Text != "" && len(m.Images) > 0 {
		parts = append(parts, wire.JSON(openai.ResponseInputText{Type: "input_text", Text: m.Text}))
	}
	for _, image := range m.Images {
		parts = append(parts, wire.JSON(openai.ResponseInputImage{Type: "input_image", ImageURL: wire.DataURL(image), Detail: "auto"}))
		item.Content = parts
	}
	return wire.JSON(item)
}
