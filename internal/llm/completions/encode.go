package completions

import (
	"cmp"
	"encoding/json"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

const (
	oldLimit = "max_tokens"
	newLimit = "max_completion_tokens"

	// signatureFiller is Gemini's own stand-in for a call that it did not make.
	signatureFiller = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`
)

type tool struct {
	Type     string     `json:"type"`
	Function definition `json:"function"`
}

type definition struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

// message is what is sent for one message; only one with images needs parts.
type message[Content string | []part] struct {
	Role    llm.Role `json:"role"`
	Content Content  `json:"content"`
	CallID  string   `json:"tool_call_id,omitempty"`
	reasoning
	Calls []call `json:"tool_calls,omitempty"`
}

type part struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
}

type call struct {
	ID       string          `json:"id"`
	Type     string          `json:"type"`
	Function function        `json:"function"`
	Extra    json.RawMessage `json:"extra_content,omitempty"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func encode(endpoint llm.Endpoint, req llm.Request, quirks wire.Quirk) ([]byte, error) {
	settings, err := settingsFor(endpoint, req, quirks)
	if err != nil {
		return nil, err
	}
	body := wire.NewBody(endpoint, req, settings)
	if len(req.Tools) > 0 {
		body.Put(`,"tools":`, toolsOf(req.Tools))
	}
	body.Put(`,"messages":[`, message[string]{Role: "system", Content: req.System})
	for _, m := range req.Messages {
		switch {
		case m.Role == llm.Assistant:
			body.Put(",", assistantMessage(m, quirks))
		case len(m.Images) > 0:
			body.Put(",", message[[]part]{Role: m.Role, Content: partsOf(m)})
		default:
			body.Put(",", message[string]{Role: m.Role, Content: m.Text, CallID: m.CallID})
		}
	}
	return body.Close("]}")
}

func settingsFor(endpoint llm.Endpoint, req llm.Request, quirks wire.Quirk) (wire.Settings, error) {
	defaults := wire.Settings{}
	if !quirks.Has(omitStreamOptions) {
		defaults["stream_options"] = json.RawMessage(`{"include_usage":true}`)
	}
	settings, err := wire.SettingsFor(endpoint, req, defaults, "messages")
	if err != nil {
		return nil, err
	}
	if req.Think != "" {
		settings["reasoning_effort"] = wire.Effort(req.Think)
	}
	if settings[newLimit] != nil {
		delete(settings, oldLimit)
	}
	if quirks.Has(swapLimit) {
		settings[oldLimit], settings[newLimit] = settings[newLimit], settings[oldLimit]
	}
	return settings, nil
}

func toolsOf(tools []llm.Tool) []tool {
	out := make([]tool, len(tools))
	for i, t := range tools {
		out[i] = tool{"function", definition{t.Name, t.Description, wire.SchemaOf(t)}}
	}
	return out
}

func assistantMessage(m llm.Message, quirks wire.Quirk) message[string] {
	kept := replayable(m.Opaque, quirks)
	out := message[string]{Role: m.Role, Content: kept.Inline + m.Text, reasoning: kept.reasoning}
	if quirks.Has(fillReasoning) {
		out.ReasoningContent = cmp.Or(out.ReasoningContent, wire.Filler)
	}
	if quirks.Has(fillSignature) && len(kept.Extras) == 0 {
		kept.Extras = map[int]json.RawMessage{0: json.RawMessage(signatureFiller)}
	}
	for i, c := range m.Calls {
		out.Calls = append(out.Calls, call{c.ID, "function", function{c.Name, c.Arguments}, kept.Extras[i]})
	}
	return out
}

func partsOf(m llm.Message) []part {
	var parts []part
	if m.Text != "" {
		parts = append(parts, part{Type: "text", Text: m.Text})
	}
	for _, image := range m.Images {
		p := part{Type: "image_url"}
		p.Image.URL = wire.DataURL(image)
		parts = append(parts, p)
	}
	return parts
}
