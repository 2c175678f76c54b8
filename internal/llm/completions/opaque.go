package completions

import (
	"bytes"
	"encoding/json"
	"maps"

	"brolly/internal/llm/wire"
)

// reasoning is the fields in which providers send reasoning and want it back.
type reasoning struct {
	ReasoningContent string   `json:"reasoning_content,omitempty"`
	Reasoning        string   `json:"reasoning,omitempty"`
	Details          []detail `json:"reasoning_details,omitempty"`
}

// detail is one block of reasoning_details, with whatever fields it has.
type detail map[string]json.RawMessage

// opaque is the stored form of Message.Opaque.
type opaque struct {
	reasoning
	// Inline is the reasoning that came in the content, with its tags.
	Inline string `json:"inline,omitempty"`
	// Extras is the extra_content of the calls, by their position.
	Extras map[int]json.RawMessage `json:"extra_content,omitempty"`
}

// stored escapes as json.Marshal does, so that a trip through the store changes
// no byte of it.
func (o opaque) stored() (json.RawMessage, error) {
	data, err := json.Marshal(o)
	if string(data) == "{}" {
		return nil, nil
	}
	return data, err
}

// replayable returns the part of stored that the server accepts. Data in any
// other form counts as none, because an error here would recur on every turn.
func replayable(stored json.RawMessage, quirks wire.Quirk) opaque {
	if stored == nil {
		return opaque{}
	}
	var o opaque
	if json.Unmarshal(stored, &o) != nil {
		return opaque{}
	}
	if quirks.Has(omitReasoningContent) {
		o.ReasoningContent = ""
	}
	if quirks.Has(omitReasoningDetails) {
		o.Details = nil
	}
	if quirks.Has(omitReasoning) {
		o.Reasoning = ""
	}
	if quirks.Has(omitExtraContent) {
		o.Extras = nil
	}
	return o
}

// detailJoiner rebuilds the blocks of reasoning_details from their fragments.
// The index alone cannot be trusted: some servers send 0 for every block.
type detailJoiner struct{ blocks []detail }

func (j *detailJoiner) add(fragment detail) {
	maps.DeleteFunc(fragment, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	if len(fragment) == 0 {
		return
	}
	if len(j.blocks) == 0 || !j.blocks[len(j.blocks)-1].continuedBy(fragment) {
		j.blocks = append(j.blocks, fragment)
		return
	}
	block := j.blocks[len(j.blocks)-1]
	for key, value := range fragment {
		switch old := block[key]; {
		case !wire.Filled(old):
			block[key] = value
		case (key == "text" || key == "summary") && old[0] == '"' && value[0] == '"':
			// Two JSON strings join by losing the quotes between them.
			block[key] = append(old[:len(old)-1], value[1:]...)
		}
	}
}

func (d detail) continuedBy(next detail) bool {
	for _, key := range []string{"type", "index", "id"} {
		if wire.Filled(d[key]) && wire.Filled(next[key]) && !bytes.Equal(d[key], next[key]) {
			return false
		}
	}
	sealed := wire.Filled(d["signature"]) && (wire.Filled(next["text"]) || wire.Filled(next["signature"]))
	return !sealed && !wire.Filled(d["data"]) && !wire.Filled(next["data"])
}
