package completions

import (
	"encoding/json"

	"brolly/internal/llm/wire"
)

// chunk is one event of a stream, or a whole reply from a server that does not stream.
type chunk struct {
	Choices []struct {
		Index   int    `json:"index"`
		Delta   *delta `json:"delta"`
		Message *delta `json:"message"`
		Finish  string `json:"finish_reason"`
		// Usage is here, not on the chunk, at Moonshot.
		Usage *usage `json:"usage"`
	} `json:"choices"`
	Usage *usage `json:"usage"`

	Error   json.RawMessage `json:"error"`
	Message json.RawMessage `json:"message"`
	MiniMax struct {
		Code int `json:"status_code"`
	} `json:"base_resp"`
}

func (c *chunk) failed() bool {
	return wire.HasValue(c.Error) || c.MiniMax.Code != 0 || c.Choices == nil && wire.HasValue(c.Message)
}

type delta struct {
	Content content `json:"content"`
	Refusal string  `json:"refusal"`
	reasoning
	Calls []callDelta `json:"tool_calls"`
}

// content is a string or, from Mistral's reasoning models, a list of parts.
type content struct {
	text string
	// other counts the bytes of parts, which show progress even without text.
	other int
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct{ Type, Text string }
	err := json.Unmarshal(data, &parts)
	for _, p := range parts {
		if p.Type == "text" {
			c.text += p.Text
		} else {
			c.other = len(data)
		}
	}
	return err
}

type callDelta struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	Extra json.RawMessage `json:"extra_content"`
}

// arguments is a piece of JSON in a string or, from some local servers, the object itself.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*a = arguments(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(a))
}

// size is the number of bytes of content in the delta.
func (d *delta) size() int {
	size := len(d.Content.text) + d.Content.other + len(d.Refusal) + len(d.ReasoningContent) + len(d.Reasoning) + d.detailsSize()
	for _, c := range d.Calls {
		size += len(c.Function.Name) + len(c.Function.Arguments) + len(c.Extra)
	}
	return size
}

func (d *delta) detailsSize() (size int) {
	for _, block := range d.Details {
		for _, key := range []string{"text", "summary", "data", "signature"} {
			if wire.HasValue(block[key]) {
				size += len(block[key])
			}
		}
	}
	return size
}

// repeated is the number of those bytes that give the same reasoning in a second field.
func (d *delta) repeated() int {
	content, plain, details := len(d.ReasoningContent), len(d.Reasoning), d.detailsSize()
	return content + plain + details - max(content, plain, details)
}

// usage has floats because some gateways write 30000.0.
type usage struct {
	Input   float64 `json:"prompt_tokens"`
	Output  float64 `json:"completion_tokens"`
	Total   float64 `json:"total_tokens"`
	Details struct {
		Cached  float64 `json:"cached_tokens"`
		Written float64 `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	DeepSeekCached float64 `json:"prompt_cache_hit_tokens"`
	MoonshotCached float64 `json:"cached_tokens"`
}
