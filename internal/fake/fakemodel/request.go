package fakemodel

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Request is a recorded chat request. It must not be changed.
type Request struct {
	At     time.Time
	Body   []byte
	Model  string
	System string
	// Tools are the names of the tools offered.
	Tools []string
	// Messages are those after the system message.
	Messages []Message

	reasoning []string // beside Messages
	usage     bool
}

// Message is one entry of a request's history.
type Message struct {
	Role, Text string
	Images     int
	Calls      []Call
	CallID     string
}

// Call is a tool call. In a Reply, an empty ID is filled in.
type Call struct{ ID, Name, Args string }

// LastUser returns the text of the last user message.
func (r *Request) LastUser() string {
	for _, m := range slices.Backward(r.Messages) {
		if m.Role == "user" {
			return m.Text
		}
	}
	return ""
}

// Results returns the tool results since the last assistant message.
func (r *Request) Results() []string {
	var results []string
	for _, m := range r.Messages {
		switch m.Role {
		case "assistant":
			results = nil
		case "tool":
			results = append(results, m.Text)
		}
	}
	return results
}

// Holds reports whether text is in any key or string of the decoded request.
func (r *Request) Holds(text string) bool {
	return holds(string(r.Body), text)
}

// holds also looks inside strings that are JSON themselves, as arguments are.
func holds(document, text string) bool {
	if strings.Contains(document, text) {
		return true
	}
	for decoder := json.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if inner, ok := token.(string); ok && holds(inner, text) {
			return true
		}
	}
}

type wireRequest struct {
	Model   string
	Stream  bool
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
	Messages []wireMessage
}

type wireMessage struct {
	Role      string
	Content   json.RawMessage
	Reasoning string `json:"reasoning_content"`
	CallID    string `json:"tool_call_id"`
	Calls     []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

// parse returns as much of a request as can be read, and what is wrong with it.
func parse(body []byte) (*Request, error) {
	req := &Request{Body: body}
	var wire wireRequest
	if err := json.Unmarshal(body, &wire); err != nil {
		return req, err
	}
	req.Model, req.usage = wire.Model, wire.Options.Usage
	var faults []error
	if wire.Model == "" || !wire.Stream {
		faults = append(faults, errors.New("model and stream are required"))
	}
	if wire.Tools != nil && len(wire.Tools) == 0 {
		faults = append(faults, errors.New("tools must not be empty"))
	}
	for _, tool := range wire.Tools {
		name := tool.Function.Name
		if tool.Type != "function" || !identifier.MatchString(name) || slices.Contains(req.Tools, name) {
			faults = append(faults, fmt.Errorf("tool %q must be a function with a valid name of its own", name))
		}
		if err := checkParameters(tool.Function.Parameters); err != nil {
			faults = append(faults, fmt.Errorf("tool %q: %w", name, err))
		}
		req.Tools = append(req.Tools, name)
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
		req.Messages, req.reasoning = append(req.Messages, m), append(req.reasoning, raw.Reasoning)
	}
	return req, errors.Join(append(faults, checkOrder(req.Messages))...)
}

func (w wireMessage) decode() (Message, error) {
	m := Message{Role: w.Role, CallID: w.CallID}
	for _, call := range w.Calls {
		m.Calls = append(m.Calls, Call{call.ID, call.Function.Name, call.Function.Arguments})
		var args map[string]json.RawMessage
		if json.Unmarshal([]byte(call.Function.Arguments), &args) != nil || args == nil {
			return m, fmt.Errorf("the arguments of call %q are not a JSON object", call.ID)
		}
		if w.Role != "assistant" || call.Type != "function" || call.Function.Name == "" {
			return m, fmt.Errorf("call %q must be the assistant's and name a function", call.ID)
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

func isImage(url string) bool {
	kind, data, _ := strings.Cut(url, ";base64,")
	picture, err := base64.StdEncoding.DecodeString(data)
	return strings.HasPrefix(kind, "data:image/") && err == nil && len(picture) > 0
}
