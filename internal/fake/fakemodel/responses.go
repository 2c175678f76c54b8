package fakemodel

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

var responses = format{
	api:      "responses",
	parse:    parseResponses,
	events:   responsesEvents,
	fail:     writeError,
	broken:   object{"type": "error", "code": "server_error", "message": serverError, "param": nil},
	overflow: tooLong,
	sealed:   true,
}

type responsesRequest struct {
	Model, Instructions string
	Stream              bool
	Store               *bool
	Include             []string
	Reasoning           struct{ Effort, Summary string }
	Tools               []struct {
		Type, Name, Description string
		Parameters              json.RawMessage
		Strict                  bool
	}
	Input []responsesItem

	Temperature, Text, Metadata, Truncation json.RawMessage

	TopP       float64         `json:"top_p"`
	Limit      int             `json:"max_output_tokens"`
	ToolChoice json.RawMessage `json:"tool_choice"`
	Parallel   bool            `json:"parallel_tool_calls"`
	CacheKey   string          `json:"prompt_cache_key"`
	Tier       string          `json:"service_tier"`
}

type responsesItem struct {
	Type, ID, Role, Phase, Name, Arguments string

	CallID    string `json:"call_id"`
	Encrypted string `json:"encrypted_content"`
	Output    *string
	Summary   []json.RawMessage
	Content   json.RawMessage
}

func parseResponses(req *Request) error {
	wire, err := readExactly[responsesRequest](req.Body)
	if err != nil {
		return err
	}
	req.Model = wire.Model
	req.System = wire.Instructions
	req.nullable = map[string][]string{}
	req.encrypted = slices.Contains(wire.Include, "reasoning.encrypted_content")
	req.setEffort(wire.Reasoning.Effort)
	faults := []error{checkHead(wire.Model, wire.Stream), checkEffort(wire.Reasoning.Effort)}
	if wire.Store == nil || *wire.Store || len(wire.Input) == 0 {
		faults = append(faults, errors.New("input is required, and store must be false"))
	}
	for _, tool := range wire.Tools {
		fault := checkParameters(tool.Parameters)
		if tool.Strict {
			req.nullable[tool.Name], fault = checkStrict(tool.Parameters)
		}
		faults = append(faults, req.offer(tool.Name, tool.Type == "function", fault))
	}
	for i, item := range wire.Input {
		err := req.addItem(item)
		if item.Type == "reasoning" && (i+1 == len(wire.Input) || !wire.Input[i+1].isAssistants()) {
			err = errors.New("an item of type 'reasoning' was provided without its required following item")
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("input[%d]: %w", i, err))
		}
	}
	return errors.Join(append(faults, checkOrder(req.Messages))...)
}

func (item responsesItem) isAssistants() bool {
	return item.Type == "reasoning" || item.Type == "function_call" || item.Role == "assistant"
}

// addItem makes one message of a run of the assistant's items.
func (r *Request) addItem(item responsesItem) error {
	switch n := len(r.Messages); {
	case !item.isAssistants():
		r.add(Message{Role: item.Role}, "")
	case n == 0 || r.Messages[n-1].Role != "assistant":
		r.add(Message{Role: "assistant"}, "")
	}
	last := len(r.Messages) - 1
	m := &r.Messages[last]
	if item.ID != "" && item.Encrypted == "" {
		return fmt.Errorf("item with id %q not found; items are not persisted when store is false", item.ID)
	}
	switch item.Type {
	case "message":
		return m.readContent(item.Content)
	case "function_call":
		m.Calls = append(m.Calls, Call{item.CallID, item.Name, item.Arguments})
		return checkCall(m.Calls[len(m.Calls)-1])
	case "function_call_output":
		m.Role, m.CallID = "tool", item.CallID
		if item.Output == nil {
			return errors.New("output is required")
		}
		m.Text = *item.Output
		return nil
	case "reasoning":
		encoded, seal, _ := strings.Cut(item.Encrypted, ".")
		reasoning, _ := base64.StdEncoding.DecodeString(encoded)
		r.reasoning[last] += string(reasoning)
		switch {
		case item.Summary == nil:
			return errors.New("summary is required")
		case seal != r.seal(string(reasoning)):
			return errors.New("the encrypted content could not be verified")
		}
		return nil
	}
	return fmt.Errorf("%q is not a type of item", item.Type)
}

func (m *Message) readContent(content json.RawMessage) error {
	var text string
	if json.Unmarshal(content, &text) == nil && text != "" {
		m.Text += text
		return nil
	}
	parts, err := readExactly[[]struct {
		Type, Text, Detail string
		URL                string `json:"image_url"`
	}](content)
	if err != nil || len(parts) == 0 {
		return errors.New("content must be text or a list of parts, and not empty")
	}
	for _, part := range parts {
		switch kind := m.Role + " " + part.Type; {
		case (kind == "user input_text" || kind == "assistant output_text") && part.Text != "":
			m.Text += part.Text
		case kind == "user input_image" && isImage(part.URL):
			m.Images++
		default:
			return fmt.Errorf("a part of type %q is not valid from the %s", part.Type, m.Role)
		}
	}
	return nil
}

func responsesEvents(r Reply, req *Request) (content, ending stream) {
	var s, end stream
	output := []object{}
	s.add(object{
		"type":     "response.created",
		"response": object{"object": "response", "status": "in_progress", "output": output, "error": nil},
	})
	// send streams an item, which gains the fields of whole when it is done.
	send := func(item object, deltaType, text string, whole object) {
		index := len(output)
		item["id"] = fmt.Sprint("item_", len(req.Messages), "_", index)
		name, _ := item["name"].(string)
		s.addOutput(object{"type": "response.output_item.added", "output_index": index, "item": item}, name)
		s.spread(text, func(piece string) object {
			return object{"type": deltaType, "output_index": index, "item_id": item["id"], "delta": piece}
		})
		maps.Copy(item, whole)
		s.add(object{"type": "response.output_item.done", "output_index": index, "item": item})
		output = append(output, item)
	}
	if r.Reasoning != "" {
		whole := object{"summary": []object{{"type": "summary_text", "text": r.Reasoning}}}
		if req.encrypted {
			whole["encrypted_content"] = base64.StdEncoding.EncodeToString([]byte(r.Reasoning)) + "." + req.seal(r.Reasoning)
		}
		send(object{"type": "reasoning", "summary": []object{}}, "response.reasoning_summary_text.delta", r.Reasoning, whole)
	}
	if r.Text != "" {
		send(object{
			"type":    "message",
			"role":    "assistant",
			"status":  "in_progress",
			"content": []object{},
		}, "response.output_text.delta", r.Text,
			object{
				"status":  "completed",
				"content": []object{{"type": "output_text", "text": r.Text, "annotations": []object{}}},
			})
	}
	for _, call := range r.Calls {
		args := withNulls(call.Args, req.nullable[call.Name])
		send(object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": "", "status": "in_progress"},
			"response.function_call_arguments.delta", args, object{"status": "completed", "arguments": args})
	}

	details := object{"cached_tokens": r.Cached, "cache_write_tokens": r.CacheWrite}
	usage := object{"input_tokens": req.tokens(), "output_tokens": r.tokens(), "input_tokens_details": details}
	status := "completed"
	response := r.withUsage(object{"object": "response", "output": output, "error": nil, "incomplete_details": nil}, usage)
	switch r.Finish {
	case "length":
		status = "incomplete"
		response["incomplete_details"] = object{"reason": "max_output_tokens"}
	case "content_filter":
		status = "incomplete"
		response["incomplete_details"] = object{"reason": r.Finish}
	case "error":
		status = "failed"
		response["error"] = object{"code": "server_error", "message": "The model failed to generate a response."}
	}
	response["status"] = status
	end.add(object{"type": "response." + status, "response": response})
	return s, end
}

// withNulls adds the arguments that a strict function leaves a model no way to omit.
func withNulls(args string, nullable []string) string {
	var given map[string]json.RawMessage
	if json.Unmarshal([]byte(args), &given) != nil || given == nil {
		return args
	}
	for _, name := range nullable {
		if given[name] != nil {
			continue
		}
		args = args[:strings.LastIndexByte(args, '}')]
		if len(given) > 0 {
			args += ","
		}
		args = fmt.Sprintf("%s%q:null}", args, name)
		given[name] = json.RawMessage("null")
	}
	return args
}
