package completions

import (
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

const (
	oldLimit = "max_tokens"
	newLimit = "max_completion_tokens"

	// signatureFiller is the signature that Gemini accepts on a call that it did not make.
	signatureFiller = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`
)

// request is go-openai's request, and what is added to the body that it writes.
type request struct {
	openai.ChatCompletionRequest
	// extraBody is the operator's fields.
	extraBody wire.Fields
	bulk      bulk
}

// bulk is nearly all of a request. It is encoded here, in one pass. go-openai would go over each tool and message
// twice, and has no fields for some of what providers want back.
type bulk struct {
	Tools    []tool    `json:"tools,omitempty"`
	Messages []message `json:"messages"`
}

type tool struct {
	Type     openai.ToolType           `json:"type"`
	Function openai.FunctionDefinition `json:"function"`
}

type message struct {
	Role llm.Role `json:"role"`
	// Content is a string, or parts if there are images. DeepSeek requires it even if it is empty.
	Content any `json:"content"`
	reasoning
	Calls  []signedCall `json:"tool_calls,omitempty"`
	CallID string       `json:"tool_call_id,omitempty"`
}

// signedCall is a call, with Gemini's signature if it has one.
type signedCall struct {
	openai.ToolCall
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

func encode(endpoint llm.Endpoint, req llm.Request, quirks wire.Quirk) (request, error) {
	extra, err := wire.ExtraBody(endpoint, req, "messages")
	if err != nil {
		return request{}, err
	}
	if extra[newLimit] != nil {
		delete(extra, oldLimit)
	}
	if quirks.Has(swapLimit) && (extra[oldLimit] != nil || extra[newLimit] != nil) {
		extra[oldLimit], extra[newLimit] = extra[newLimit], extra[oldLimit]
	}
	r := request{extraBody: extra}
	r.Model = endpoint.Model
	if !quirks.Has(omitStreamOptions) && extra["stream_options"] == nil {
		r.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if req.Think != "" {
		r.ReasoningEffort = wire.Effort(req.Think)
		delete(extra, "reasoning_effort")
	}
	for _, t := range req.Tools {
		function := openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: wire.SchemaOf(t)}
		r.bulk.Tools = append(r.bulk.Tools, tool{Type: openai.ToolTypeFunction, Function: function})
	}
	r.bulk.Messages = append(make([]message, 0, 1+len(req.Messages)), message{Role: openai.ChatMessageRoleSystem, Content: req.System})
	for _, m := range req.Messages {
		r.bulk.Messages = append(r.bulk.Messages, encodeMessage(m, quirks))
	}
	return r, nil
}

func encodeMessage(m llm.Message, quirks wire.Quirk) message {
	kept := replayable(m, quirks)
	out := message{Role: m.Role, Content: kept.Inline + m.Text, reasoning: kept.reasoning, CallID: m.CallID}
	for i, c := range m.Calls {
		call := openai.ToolCall{ID: c.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: c.Name, Arguments: c.Arguments}}
		out.Calls = append(out.Calls, signedCall{call, kept.Extras[i]})
	}
	if len(m.Images) > 0 {
		out.Content = partsOf(m)
	}
	return out
}

func partsOf(m llm.Message) (parts []openai.ChatMessagePart) {
	if m.Text != "" {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: m.Text})
	}
	for _, image := range m.Images {
		address := &openai.ChatMessageImageURL{URL: wire.DataURL(image)}
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: address})
	}
	return parts
}

// patch adds the bulk and the operator's fields to the body that go-openai has written.
func (r *request) patch(body []byte) ([]byte, error) {
	var fields wire.Fields
	if err := json.Unmarshal(body, &fields); err != nil {
		return nil, err
	}
	delete(fields, "messages")
	return wire.Body(r.bulk, fields.With(r.extraBody))
}
