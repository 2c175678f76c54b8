package fakemodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

var identifier = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// mayFollow lists the roles that each role may come after.
var mayFollow = map[string][]string{
	"user":      {"system", "assistant"},
	"assistant": {"user", "tool"},
	"tool":      {"assistant", "tool"},
}

// checkOrder wants roles to alternate and each call to get one result at once.
func checkOrder(messages []Message) error {
	previous := "system"
	seen, open := map[string]bool{}, map[string]bool{}
	for i, m := range messages {
		switch {
		case !slices.Contains(mayFollow[m.Role], previous):
			return fmt.Errorf("messages[%d]: roles must alternate, but %q follows %q", i+1, m.Role, previous)
		case m.Role == "tool" && !open[m.CallID]:
			return fmt.Errorf("messages[%d]: result %q answers no open call", i+1, m.CallID)
		case m.Role != "tool" && len(open) > 0:
			return fmt.Errorf("messages[%d]: an earlier call has no result", i+1)
		}
		delete(open, m.CallID)
		for _, call := range m.Calls {
			if seen[call.ID] || !identifier.MatchString(call.ID) {
				return fmt.Errorf("messages[%d]: call id %q is invalid or not unique", i+1, call.ID)
			}
			seen[call.ID], open[call.ID] = true, true
		}
		previous = m.Role
	}
	if len(open) > 0 {
		return errors.New("the last call has no result")
	}
	return nil
}

// maxLengthLimit is about where llama.cpp stops compiling a length into a grammar.
const maxLengthLimit = 2000

type schema struct {
	Type       string
	Properties map[string]json.RawMessage
	Items      json.RawMessage
	Required   []string
	MaxLength  int
}

func checkParameters(raw json.RawMessage) error {
	var root schema
	if json.Unmarshal(raw, &root) != nil || root.Type != "object" {
		return errors.New("parameters must be a schema of type object")
	}
	return checkSchema(raw, true)
}

// checkSchema accepts the subset of JSON Schema that every server does: one
// object whose fields are scalars or arrays of them.
func checkSchema(raw json.RawMessage, root bool) error {
	var keywords map[string]json.RawMessage
	var s schema
	if json.Unmarshal(raw, &keywords) != nil || json.Unmarshal(raw, &s) != nil {
		return errors.New("a schema must be an object with a single type")
	}
	for _, keyword := range []string{"$ref", "$defs", "anyOf", "oneOf", "allOf", "not", "pattern"} {
		if keywords[keyword] != nil {
			return fmt.Errorf("%s is not supported", keyword)
		}
	}
	switch {
	case s.MaxLength > maxLengthLimit:
		return fmt.Errorf("maxLength is over %d", maxLengthLimit)
	case root:
		return checkFields(s)
	case s.Type == "array":
		return checkSchema(s.Items, false)
	case !slices.Contains([]string{"string", "number", "integer", "boolean"}, s.Type):
		return fmt.Errorf("type %q is not a scalar or an array", s.Type)
	}
	return nil
}

func checkFields(s schema) error {
	if s.Properties == nil {
		return errors.New("properties is required")
	}
	for _, name := range s.Required {
		if s.Properties[name] == nil {
			return fmt.Errorf("required field %s is not among the properties", name)
		}
	}
	for name, field := range s.Properties {
		if err := checkSchema(field, false); err != nil {
			return fmt.Errorf("field %s: %w", name, err)
		}
	}
	return nil
}
