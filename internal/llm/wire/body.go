package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"brolly/internal/llm"
)

// Filler stands in for another model's reasoning, at a server that insists on
// some. It is a space because some refuse an empty string.
const Filler = " "

// Settings are a request's top-level fields other than the model, the tools and
// the conversation. One that is null is left out.
type Settings map[string]json.RawMessage

// SettingsFor lays the operator's fields over defaults, and refuses those that
// the format reserves.
func SettingsFor(endpoint llm.Endpoint, req llm.Request, defaults Settings, reserved ...string) (Settings, error) {
	for _, key := range append(reserved, "model", "stream", "tools") {
		if _, set := endpoint.ExtraBody[key]; set {
			return nil, fmt.Errorf("extra_body cannot set %q: remove it", key)
		}
	}
	settings := Settings{}
	maps.Copy(settings, defaults)
	maps.Copy(settings, endpoint.ExtraBody)
	if len(req.Tools) == 0 {
		// Servers refuse these in a request without tools, such as a summary's.
		delete(settings, "tool_choice")
		delete(settings, "parallel_tool_calls")
	}
	return settings, nil
}

// NameLimit gives the output limit the one name that the format has for it.
func (s Settings) NameLimit(name string) {
	for _, other := range []string{"max_output_tokens", "max_completion_tokens", "max_tokens"} {
		if other == name {
			continue
		}
		if s[name] == nil {
			s[name] = s[other]
		}
		delete(s, other)
	}
}

// SetIn sets one field of the object at key and keeps the operator's others.
func (s Settings) SetIn(key, field string, value json.RawMessage) {
	var object Settings
	if json.Unmarshal(s[key], &object) != nil || object == nil {
		object = Settings{}
	}
	object[field] = value
	s[key], _ = json.Marshal(object) // Every value is JSON already.
}

// Quote returns text as JSON.
func Quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // A string cannot fail.
	return quoted
}

// Effort returns a level of Request.Think as OpenAI's two formats spell it.
func Effort(think string) json.RawMessage {
	if think == "off" {
		return Quote("none")
	}
	return Quote(think)
}

// SchemaOf returns a tool's schema, which servers want even if it takes nothing.
func SchemaOf(tool llm.Tool) json.RawMessage {
	if len(tool.Schema) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return tool.Schema
}

// DataURL returns an image as OpenAI's two formats carry it.
func DataURL(image llm.Image) string {
	return "data:" + image.MIME + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

// Body builds a request's JSON from punctuation and values, and keeps the first
// error. The conversation goes last, so that a longer history extends the bytes
// of a shorter one.
type Body struct {
	buffer  *bytes.Buffer
	encoder *json.Encoder
	err     error
}

// NewBody starts a body with the model and the settings.
func NewBody(endpoint llm.Endpoint, req llm.Request, settings Settings) *Body {
	b := &Body{buffer: bytes.NewBuffer(make([]byte, 0, sizeOf(req)))}
	b.encoder = json.NewEncoder(b.buffer)
	b.encoder.SetEscapeHTML(false)
	b.Put(`{"model":`, endpoint.Model)
	b.Put(`,"stream":`, true)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if value := settings[key]; value != nil && string(value) != "null" {
			b.Put(",", key)
			b.Put(":", value)
		}
	}
	return b
}

// Put adds before as it is, then value as JSON.
func (b *Body) Put(before string, value any) {
	if b.err != nil {
		return
	}
	b.buffer.WriteString(before)
	if b.err = b.encoder.Encode(value); b.err == nil {
		b.buffer.Truncate(b.buffer.Len() - len("\n"))
	}
}

// Close adds end and returns the body.
func (b *Body) Close(end string) ([]byte, error) {
	if b.err != nil {
		return nil, fmt.Errorf("extra_body or a tool's schema is not JSON: %w", b.err)
	}
	return append(b.buffer.Bytes(), end...), nil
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
