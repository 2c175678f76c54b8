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

// request is go-openai's request, and what its types have no field for.
type request struct {
	openai.ChatCompletionRequest
	// extraBody is the operator's fields, and extraInMessages the providers', by the message's position.
	extraBody       wire.Fields
	extraInMessages map[int]wire.Fields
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
	r := request{extraBody: extra, extraInMessages: map[int]wire.Fields{}}
	r.Model = endpoint.Model
	if !quirks.Has(omitStreamOptions) && extra["stream_options"] == nil {
		r.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if req.Think != "" {
		r.ReasoningEffort = wire.Effort(req.Think)
		delete(extra, "reasoning_effort")
	}
	for _, t := range req.Tools {
		function := &openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: wire.SchemaOf(t)}
		r.Tools = append(r.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: function})
	}
	r.add(llm.Message{Role: openai.ChatMessageRoleSystem, Text: req.System}, quirks)
	for _, m := range req.Messages {
		r.add(m, quirks)
	}
	return r, nil
}

func (r *request) add(m llm.Message, quirks wire.Quirk) {
	kept := replayable(m, quirks)
	out := openai.ChatCompletionMessage{Role: string(m.Role), ToolCallID: m.CallID, ReasoningContent: kept.ReasoningContent}
	for _, c := range m.Calls {
		function := openai.FunctionCall{Name: c.Name, Arguments: c.Arguments}
		out.ToolCalls = append(out.ToolCalls, openai.ToolCall{ID: c.ID, Type: openai.ToolTypeFunction, Function: function})
	}
	extra := kept.fields(out.ToolCalls)
	if len(m.Images) > 0 {
		out.MultiContent = partsOf(m)
	} else if out.Content = kept.Inline + m.Text; out.Content == "" {
		extra["content"] = wire.JSON("") // go-openai leaves it out, and DeepSeek requires it.
	}
	if len(extra) > 0 {
		r.extraInMessages[len(r.Messages)] = extra
	}
	r.Messages = append(r.Messages, out)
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

// patch adds the extra fields to the body that go-openai has written.
func (r *request) patch(body []byte) ([]byte, error) {
	if len(r.extraBody)+len(r.extraInMessages) == 0 {
		return body, nil
	}
	var fields wire.Fields
	var messages []json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(fields["messages"], &messages); err != nil {
		return nil, err
	}
	for i, extra := range r.extraInMessages {
		var message wire.Fields
		if err := json.Unmarshal(messages[i], &message); err != nil {
			return nil, err
		}
		messages[i] = wire.JSON(message.With(extra))
	}
	fields["messages"] = wire.JSON(messages)
	return json.Marshal(fields.With(r.extraBody))
}
