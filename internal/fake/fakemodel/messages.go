package fakemodel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	messagesPath   = "/v1/messages"
	maxBreakpoints = 4
	minBudget      = 1024
)

var overloaded = messagesError("overloaded_error", "Overloaded")

var messages = format{
	api: "anthropic", parse: parseMessages, events: messagesEvents, fail: writeMessagesError,
	overflow: "prompt is too long: %d tokens > %d maximum", sealed: true,
	broken: overloaded,
}

type messagesRequest struct {
	Model    string
	Stream   bool
	Limit    int `json:"max_tokens"`
	System   blocks
	Thinking struct {
		Type, Display string
		Budget        int `json:"budget_tokens"`
	}
	Output struct{ Effort string } `json:"output_config"`
	Tools  []struct {
		Name, Description string
		Schema            json.RawMessage `json:"input_schema"`
	}
	Messages []struct {
		Role    string
		Content blocks
	}

	Temperature, Metadata json.RawMessage

	TopP       float64         `json:"top_p"`
	TopK       int             `json:"top_k"`
	ToolChoice json.RawMessage `json:"tool_choice"`
	Stop       []string        `json:"stop_sequences"`
	Tier       string          `json:"service_tier"`
}

type block struct {
	Type, Text, Thinking, Signature, Data, ID, Name string

	Input   json.RawMessage
	CallID  string `json:"tool_use_id"`
	Content string
	Cache   *struct{ Type, TTL string } `json:"cache_control"`
	Source  struct {
		Type, Data string
		MIME       string `json:"media_type"`
	}
}

// blocks may be written as a string, for one block of text.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) (err error) {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*b = blocks{{Type: "text", Text: text}}
		return nil
	}
	*b, err = readExactly[[]block](data)
	return err
}

func parseMessages(req *Request) error {
	wire, err := readExactly[messagesRequest](req.Body)
	if err != nil {
		return err
	}
	req.Model, req.Think = wire.Model, wire.Output.Effort
	if wire.Thinking.Type == "disabled" {
		req.Think = "off"
	}
	faults := []error{checkHead(wire.Model, wire.Stream), checkEffort(wire.Output.Effort), wire.checkLimits(), wire.checkBlocks()}
	for _, tool := range wire.Tools {
		faults = append(faults, req.offer(tool.Name, true, checkParameters(tool.Schema)))
	}
	for _, b := range wire.System {
		req.System += b.Text
	}
	req.prefix = fmt.Sprintf("%q %q", req.System, wire.Tools)
	for i, m := range wire.Messages {
		if i > 0 && m.Role == wire.Messages[i-1].Role || len(m.Content) == 0 {
			faults = append(faults, fmt.Errorf("messages.%d: roles must alternate, and each must have content", i))
		}
		if err := req.addBlocks(m.Role, m.Content); err != nil {
			faults = append(faults, fmt.Errorf("messages.%d: %w", i, err))
		}
	}
	if n := len(wire.Messages); n == 0 || wire.Messages[n-1].Role != "user" {
		faults = append(faults, errors.New("the conversation must end with a user message"))
	}
	return errors.Join(append(faults, checkOrder(req.Messages))...)
}

func (wire messagesRequest) checkLimits() error {
	switch thinking := wire.Thinking; {
	case wire.Limit < 1:
		return errors.New("max_tokens: field required")
	case thinking.Type == "enabled" && (thinking.Budget < minBudget || thinking.Budget >= wire.Limit):
		return fmt.Errorf("budget_tokens must be at least %d and less than max_tokens", minBudget)
	case !slices.Contains([]string{"", "disabled", "between_tools", "adaptive", "enabled"}, thinking.Type):
		return fmt.Errorf("%q is not a type of thinking", thinking.Type)
	}
	return nil
}

func (wire messagesRequest) checkBlocks() error {
	all, breakpoints := slices.Clone(wire.System), 0
	for _, m := range wire.Messages {
		all = append(all, m.Content...)
	}
	for _, b := range all {
		if b.Type == "text" && strings.TrimSpace(b.Text) == "" {
			return errors.New("text content blocks must contain non-whitespace text")
		}
		if b.Cache == nil {
			continue
		}
		breakpoints++
		if breakpoints > maxBreakpoints || b.Cache.Type != "ephemeral" || b.Type == "thinking" {
			return fmt.Errorf("cache_control must be ephemeral, on at most %d blocks, and not on thinking", maxBreakpoints)
		}
	}
	return nil
}

// addBlocks records each result as a message, and the other blocks as one more.
func (r *Request) addBlocks(role string, content blocks) error {
	for ; len(content) > 0 && role == "user" && content[0].Type == "tool_result"; content = content[1:] {
		r.add(Message{Role: "tool", CallID: content[0].CallID, Text: content[0].Content}, "")
	}
	if len(content) == 0 {
		return nil
	}
	m, reasoning := Message{Role: role}, ""
	var faults []error
	for i, b := range content {
		switch kind := role + " " + b.Type; {
		case b.Type == "text":
			m.Text += b.Text
		case kind == "user image" && b.Source.Type == "base64" && isImage("data:"+b.Source.MIME+";base64,"+b.Source.Data):
			m.Images++
		case kind == "assistant tool_use":
			m.Calls = append(m.Calls, Call{b.ID, b.Name, string(b.Input)})
			faults = append(faults, checkCall(m.Calls[len(m.Calls)-1]))
		case kind == "assistant thinking" && i+1 < len(content):
			reasoning += b.Thinking
			if b.Signature != r.seal(b.Thinking) {
				faults = append(faults, errors.New("invalid `signature` in `thinking` block"))
			}
		case kind == "assistant redacted_thinking":
			faults = append(faults, errors.New("invalid `data` in `redacted_thinking` block"))
		default:
			faults = append(faults, fmt.Errorf("a block of type %q is not valid there", b.Type))
		}
	}
	r.add(m, reasoning)
	return errors.Join(faults...)
}

func messagesEvents(r Reply, req *Request) (content, ending stream) {
	var s, end stream
	usage := object{
		"input_tokens": max(req.tokens()-r.Cached-r.CacheWrite, 0), "output_tokens": 1,
		"cache_read_input_tokens": r.Cached, "cache_creation_input_tokens": r.CacheWrite,
	}
	s.add(object{
		"type":    "message_start",
		"message": r.withUsage(object{"type": "message", "role": "assistant", "content": []object{}, "stop_reason": nil}, usage),
	})
	s.add(object{"type": "ping"})
	index := 0
	send := func(block object, deltaType, field, text string) {
		delta := func(fields object) object {
			return object{"type": "content_block_delta", "index": index, "delta": fields}
		}
		name, _ := block["name"].(string)
		s.addOutput(object{"type": "content_block_start", "index": index, "content_block": block}, name)
		s.spread(text, func(piece string) object { return delta(object{"type": deltaType, field: piece}) })
		if field == "thinking" {
			s.add(delta(object{"type": "signature_delta", "signature": req.seal(text)}))
		}
		s.add(object{"type": "content_block_stop", "index": index})
		index++
	}
	if r.Reasoning != "" {
		send(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", r.Reasoning)
	}
	if r.Text != "" {
		send(object{"type": "text", "text": ""}, "text_delta", "text", r.Text)
	}
	stop := "end_turn"
	for _, call := range r.Calls {
		stop = "tool_use"
		send(object{
			"type":  "tool_use",
			"id":    call.ID,
			"name":  call.Name,
			"input": object{},
		}, "input_json_delta", "partial_json", call.Args)
	}
	if r.Finish == "error" {
		end.add(overloaded)
		return s, end
	}
	stop = cmp.Or(map[string]string{"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}[r.Finish], stop)
	end.add(r.withUsage(object{"type": "message_delta", "delta": object{"stop_reason": stop}}, object{"output_tokens": r.tokens()}))
	end.add(object{"type": "message_stop"})
	return s, end
}

// writeMessagesError has no use for a code, since a type follows from the status.
func writeMessagesError(w http.ResponseWriter, status int, _, message string) {
	kind := map[int]string{
		400: "invalid_request_error", 401: "authentication_error", 402: "billing_error", 403: "permission_error",
		404: "not_found_error", 413: "request_too_large", 429: "rate_limit_error", 529: "overloaded_error",
	}[status]
	writeJSON(w, status, messagesError(cmp.Or(kind, "api_error"), message))
}

func messagesError(kind, message string) object {
	return object{"type": "error", "error": object{"type": kind, "message": message}}
}
