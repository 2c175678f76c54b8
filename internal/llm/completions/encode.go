package completions

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"brolly/internal/llm"
)

const (
	oldLimit = "max_tokens"
	newLimit = "max_completion_tokens"

	noParameters = `{"type":"object","properties":{}}`
	// reasoningFiller is a space because some servers refuse an empty string.
	reasoningFiller = " "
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

// encode writes the body of a request whose history is repaired. The messages
// come last, so that a longer history extends the bytes of a shorter one.
func encode(endpoint llm.Endpoint, req llm.Request, quirks quirk) ([]byte, error) {
	for _, key := range []string{"model", "messages", "stream", "tools"} {
		if _, set := endpoint.ExtraBody[key]; set {
			return nil, fmt.Errorf("extra_body cannot set %q: remove it", key)
		}
	}
	w := newWriter(sizeOf(req))
	w.put(`{"model":`, endpoint.Model)
	w.put(`,"stream":`, true)
	settings := settingsFor(endpoint, len(req.Tools) > 0, quirks)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		w.put(",", key)
		w.put(":", settings[key])
	}
	if len(req.Tools) > 0 {
		w.put(`,"tools":`, toolsOf(req.Tools))
	}
	w.put(`,"messages":[`, message[string]{Role: "system", Content: req.System})
	turn := turnStart(req.Messages)
	for i, m := range req.Messages {
		if i < turn && quirks.has(forgetFinished) {
			m.Opaque = nil
		}
		switch {
		case m.Role == llm.Assistant:
			w.put(",", assistantMessage(m, quirks))
		case len(m.Images) > 0:
			w.put(",", message[[]part]{Role: m.Role, Content: partsOf(m)})
		default:
			w.put(",", message[string]{Role: m.Role, Content: m.Text, CallID: m.CallID})
		}
	}
	if w.err != nil {
		return nil, fmt.Errorf("extra_body or a tool's schema is not JSON: %w", w.err)
	}
	return append(w.buffer.Bytes(), "]}"...), nil
}

// settingsFor returns the top-level fields other than the conversation. The
// operator's win, and a null among them removes the field.
func settingsFor(endpoint llm.Endpoint, withTools bool, quirks quirk) map[string]json.RawMessage {
	settings := map[string]json.RawMessage{}
	if !quirks.has(omitStreamOptions) {
		settings["stream_options"] = json.RawMessage(`{"include_usage":true}`)
	}
	maps.Copy(settings, endpoint.ExtraBody)
	if !withTools {
		// Servers refuse these in a request without tools, such as a summary's.
		delete(settings, "tool_choice")
		delete(settings, "parallel_tool_calls")
	}
	if settings[newLimit] != nil {
		delete(settings, oldLimit)
	}
	if quirks.has(swapLimit) {
		settings[oldLimit], settings[newLimit] = settings[newLimit], settings[oldLimit]
	}
	maps.DeleteFunc(settings, func(_ string, value json.RawMessage) bool { return value == nil || string(value) == "null" })
	return settings
}

func toolsOf(tools []llm.Tool) []tool {
	out := make([]tool, len(tools))
	for i, t := range tools {
		if len(t.Schema) == 0 {
			t.Schema = json.RawMessage(noParameters)
		}
		out[i] = tool{"function", definition{t.Name, t.Description, t.Schema}}
	}
	return out
}

// turnStart returns the index of the last user message.
func turnStart(messages []llm.Message) int {
	for i, m := range slices.Backward(messages) {
		if m.Role == llm.User {
			return i
		}
	}
	return 0
}

func assistantMessage(m llm.Message, quirks quirk) message[string] {
	kept := replayable(m.Opaque, quirks)
	out := message[string]{Role: m.Role, Content: kept.Inline + m.Text, reasoning: kept.reasoning}
	if quirks.has(fillReasoning) {
		out.ReasoningContent = cmp.Or(out.ReasoningContent, reasoningFiller)
	}
	if quirks.has(fillSignature) && len(kept.Extras) == 0 {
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
		p.Image.URL = "data:" + image.MIME + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		parts = append(parts, p)
	}
	return parts
}

// sizeOf estimates a body's size, so that its buffer is usually made once.
func sizeOf(req llm.Request) int {
	const framing = 96
	size := len(req.System) + 4*framing
	for _, t := range req.Tools {
		size += len(t.Description) + len(t.Schema) + framing
	}
	for _, m := range req.Messages {
		size += len(m.Text) + len(m.Opaque) + framing*(1+len(m.Calls))
		for _, image := range m.Images {
			size += base64.StdEncoding.EncodedLen(len(image.Data)) + framing
		}
	}
	return size
}

// writer builds JSON from punctuation and values, and keeps the first error.
type writer struct {
	buffer  *bytes.Buffer
	encoder *json.Encoder
	err     error
}

func newWriter(size int) *writer {
	buffer := bytes.NewBuffer(make([]byte, 0, size))
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	return &writer{buffer: buffer, encoder: encoder}
}

func (w *writer) put(before string, value any) {
	if w.err != nil {
		return
	}
	w.buffer.WriteString(before)
	if w.err = w.encoder.Encode(value); w.err == nil {
		w.buffer.Truncate(w.buffer.Len() - len("\n"))
	}
}
