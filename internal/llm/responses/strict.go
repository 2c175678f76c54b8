package responses

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"brolly/internal/llm/wire"
)

// flatSchema has the keywords that a tool's schema may use and still be made strict.
type flatSchema struct {
	Type, Title, Description string
	Dialect                  string `json:"$schema"`
	Properties               map[string]property
	Required                 []string
	AdditionalProperties     bool
}

// property has those that one of its arguments may use.
type property struct {
	Type, Title, Description             string
	Enum                                 []json.RawMessage
	Items                                *property
	Minimum, Maximum, MinItems, MaxItems float64
}

// isPlain is true of a scalar or an array of them.
func (p *property) isPlain() bool {
	return p != nil && (p.Type == "array" && p.Items.isPlain() || slices.Contains([]string{"string", "number", "integer", "boolean"}, p.Type))
}

// strictSchema returns schema as strict mode wants it: closed, with every argument
// required and the optional ones nullable. It returns nil unless the schema is
// flat and plain, since one that the provider refuses fails every request.
func strictSchema(schema json.RawMessage) json.RawMessage {
	var flat flatSchema
	known := json.NewDecoder(bytes.NewReader(schema))
	known.DisallowUnknownFields()
	if known.Decode(&flat) != nil || flat.Properties == nil || flat.AdditionalProperties {
		return nil
	}
	// A model writes the arguments in the schema's order, so they are read again one by one.
	written, _ := wire.ReadEvent[struct{ Properties json.RawMessage }](schema)
	inOrder := json.NewDecoder(bytes.NewReader(written.Properties))
	names, properties := []string{}, [][]byte{}
	for _, _ = inOrder.Token(); inOrder.More(); {
		token, _ := inOrder.Token()
		name, _ := token.(string)
		p, keywords := flat.Properties[name], wire.Fields{}
		if inOrder.Decode(&keywords) != nil || !p.isPlain() {
			return nil
		}
		if !slices.Contains(flat.Required, name) {
			keywords["type"] = wire.JSON([]string{p.Type, "null"})
			if p.Enum != nil {
				keywords["enum"] = wire.JSON(append(p.Enum, nil))
			}
		}
		names, properties = append(names, name), append(properties, fmt.Appendf(nil, "%s:%s", wire.JSON(name), wire.JSON(keywords)))
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`,
		bytes.Join(properties, []byte(",")), wire.JSON(names))
}

// withoutNulls removes the nulls that a strict schema makes a model write for unused
// arguments. Arguments that are not JSON are left for the tool to refuse.
func withoutNulls(arguments string) string {
	all, _ := wire.ReadEvent[wire.Fields]([]byte(arguments))
	if given := (wire.Fields{}).With(all); len(given) < len(all) {
		return string(wire.JSON(given))
	}
	return arguments
}
