package tools

import (
	"slices"
	"strings"

	"brolly/internal/llm"
	"brolly/internal/people/rights"
)

// Box is all the tools that turns can have, some of which come and go.
type Box interface {
	// Offer returns the tools to describe to a model, and what else its prompt should say of them.
	Offer(Call) (listed Set, guide string)
	// Find returns a tool that a turn may call, listed or not.
	Find(call Call, name string) (Tool, bool)
}

// Set is tools in the order of their names, which keeps the prompt's prefix stable.
type Set []Tool

// Join makes a set of families of tools.
func Join(families ...[]Tool) Set {
	all := slices.Concat(families...)
	slices.SortFunc(all, func(a, b Tool) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// For returns those that a turn may call.
func (s Set) For(call Call) Set {
	return slices.DeleteFunc(slices.Clone(s), func(t Tool) bool {
		return !call.May(rights.Tool(t.Name)) || !call.MayUse(t.Name) || t.Offered != nil && !t.Offered(call)
	})
}

// Find returns a tool by name.
func (s Set) Find(name string) (Tool, bool) {
	if i := slices.IndexFunc(s, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return s[i], true
	}
	return Tool{}, false
}

// Describe returns the tools as a model is told of them.
func (s Set) Describe() []llm.Tool {
	described := make([]llm.Tool, len(s))
	for i, t := range s {
		described[i] = t.Tool
	}
	return described
}
