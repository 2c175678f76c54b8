package fakemodel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

const (
	tooLong     = "the request is longer than this model's maximum context length: %d tokens of %d"
	serverError = "The server had an error while processing your request."
)

var completions = format{
	api: "openai", parse: parseCompletions, events: completionsEvents, fail: writeError, overflow: tooLong,
	broken: object{"error": object{"type": "server_error", "message": serverError}},
}

type completionsRequest struct {
	Model   string
	Stream  bool
	Effort  string `json:"reasoning_effort"`
	Options struct {
		Usage bool `json:"include_usage"`
	} `json:"stream_options"`
	Tools []struct {
		Type     string
		Function struct {
			Name       string
			Parameters json.RawMessage
		}
	}
	Messages []completionsMessage
}

type completionsMessage struct {
	Role      string
	Content   json.RawMessage
	Reasoning string `json:"reasoning_content"`
	CallID    string `json:"tool_call_id"`
	Calls     []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

func parseCompletions(req *Request) error {
	var wire completionsRequest
	if err := json.Unmarshal(req.Body, &wire); err != nil {
		return err
	}
	req.Model, req.usage = wire.Model, wire.Options.Usage
	req.setEffort(wire.Effort)
	faults := []error{checkHead(wire.Model, wire.Stream), checkEffort(wire.Effort)}
	if wire.Tools != nil && len(wire.Tools) == 0 {
		faults = append(faults, errors.New("tools must not be empty"))
	}
	for _, tool := range wire.Tools {
		faults = append(faults, req.offer(tool.Function.Name, tool.Type == "function", checkParameters(tool.Function.Parameters)))
	}
	if len(wire.Messages) < 2 || wire.Messages[0].Role != "system" {
		faults = append(faults, errors.New("messages must start with a system message and go on"))
	}
	for i, raw := range wire.Messages {
		m, err := raw.decode()
		if err != nil {
			faults = append(faults, fmt.Errorf("messages[%d]: %w", i, err))
		}
		if i == 0 && m.Role == "system" {
			req.System = m.Text
			continue
		}
		req.add(m, raw.Reasoning)
	}
	return errors.Join(append(faults, checkOrder(req.Messages))...)
}

func (w completionsMessage) decode() (Message, error) {
	m := Message{Role: w.Role, CallID: w.CallID}
	for _, call := range w.Calls {
		m.Calls = append(m.Calls, Call{call.ID, call.Function.Name, call.Function.Arguments})
		if err := checkCall(m.Calls[len(m.Calls)-1]); err != nil {
			return m, err
		}
		if w.Role != "assistant" || call.Type != "function" {
			return m, fmt.Errorf("call %q must be the assistant's and of a function", call.ID)
		}
	}
	if w.Content == nil || string(w.Content) == "null" {
		return m, errors.New("content is required")
	}
	if json.Unmarshal(w.Content, &m.Text) != nil {
		return m, m.readParts(w.Content)
	}
	if m.Text == "" && m.Calls == nil && m.Role != "system" {
		return m, errors.New("content must not be empty")
	}
	return m, nil
}

func (m *Message) readParts(content json.RawMessage) error {
	var parts []struct {
		Type, Text string
		Image      struct{ URL string } `json:"image_url"`
	}
	if err := json.Unmarshal(content, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		switch {
		case part.Type == "text" && part.Text != "":
			m.Text += part.Text
		case part.Type == "image_url" && m.Role == "user" && isImage(part.Image.URL):
			m.Images++
		default:
			return errors.New("a content part must be text, or a user's image as a data URL")
		}
	}
	return nil
}

func completionsEvents(r Reply, req *Request) (content, ending stream) {
	delta := func(fields object, finish *string) object {
		return object{
			"object":  "chat.completion.chunk",
			"choices": []object{{"index": 0, "delta": fields, "finish_reason": finish}},
		}
	}
	var s, end stream
	s.add(delta(object{"role": "assistant", "content": ""}, nil))
	s.spread(r.Reasoning, func(piece string) object { return delta(object{"content": nil, "reasoning_content": piece}, nil) })
	s.spread(r.Text, func(piece string) object { return delta(object{"content": piece}, nil) })
	finish := "stop"
	for i, call := range r.Calls {
		finish = "tool_calls"
		head := object{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": ""}}
		s.addOutput(delta(object{"tool_calls": []object{head}}, nil), call.Name)
		s.spread(call.Args, func(piece string) object {
			return delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		})
	}
	end.add(delta(object{}, new(cmp.Or(r.Finish, finish))))
	if req.usage && !r.NoUsage {
		details := object{"cached_tokens": r.Cached, "cache_write_tokens": r.CacheWrite}
		usage := object{
			"prompt_tokens": req.tokens(), "completion_tokens": r.tokens(), "total_tokens": req.tokens() + r.tokens(),
			"prompt_tokens_details": details,
		}
		end.add(object{"object": "chat.completion.chunk", "choices": []object{}, "usage": usage})
	}
	return s, append(end, event{data: "[DONE]"})
}
