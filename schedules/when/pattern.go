package when

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"brolly/internal/plaintext/lazy"
)

// The grammar is written as rules, "name = pattern". A name that is defined
// again gains alternatives, which is how two languages share it. In a pattern:
//
//	word      those tokens, with any spaces between them
//	a | b     either; of two matches of one length, the earlier wins
//	(a) [a]   a group; an optional group
//	a*        any number of times
//	&a !a     only if a comes next; only if it does not
//	^a        a, read as if it stood alone, for the next action to take
//	~         no space here
//	<name>    another rule, or one of the readers
//	{name}    one of the actions, given the number last read
//	{name=v}  the same, given a number or one of the constants
//
// Signs of the notation are matched by writing their full-width forms.
var grammar = sync.OnceValue(func() map[string]*pattern {
	return compile(englishGrammar + chineseGrammar + qualifierGrammar + lunarGrammar + contextGrammar + hintGrammar)
})

type patternKind int

const (
	kindChoice patternKind = iota
	kindSequence
	kindWord
	kindAnyNumber
	kindAhead
	kindNotAhead
	kindAside
	kindReader
	kindAction
)

type pattern struct {
	kind  patternKind
	parts []*pattern
	word  []token
	read  reader
	act   func(*slots) bool

	// starts holds every token that a match can begin with, and empty is true if a match can take no
	// tokens. They let the matcher skip most alternatives.
	starts              tokenSet
	empty               bool
	hasStarts, analysed bool
}

// analyse finds the starts of a pattern and of all that it holds.
func (p *pattern) analyse() {
	if p.analysed {
		return
	}
	p.analysed = true
	p.findStarts()
	for _, part := range p.parts {
		part.analyse()
	}
}

// findStarts looks only at the parts that can come first, because a later one may lead back to this pattern.
func (p *pattern) findStarts() {
	if p.hasStarts {
		return
	}
	p.hasStarts = true
	p.empty = p.kind != kindWord && p.kind != kindChoice && p.kind != kindAside
	for _, part := range p.parts {
		if p.kind == kindAhead || p.kind == kindNotAhead || p.kind == kindSequence && !p.empty {
			break
		}
		part.findStarts()
		p.starts |= part.starts
		p.empty = part.empty || p.empty && p.kind != kindSequence
	}
	switch p.kind {
	case kindWord:
		p.starts = p.word[0].bit
	case kindReader:
		p.starts = ^tokenSet(0)
	}
}

type compiler struct {
	symbols []string
	rules   map[string]*pattern
}

// compile parses a grammar. It panics on a mistake, since the source is a constant.
func compile(source string) map[string]*pattern {
	source = lazy.Compile(`#.*`).ReplaceAllString(source, "")
	c := compiler{
		symbols: lazy.Compile(`\S+ =|<\S+?>|\{\S+?\}|[][()|*&!~^]|[^][()|*&!~^<{\s]+`).FindAllString(source, -1),
		rules:   map[string]*pattern{},
	}
	for len(c.symbols) > 0 {
		rule := c.rule(strings.TrimSuffix(c.take(), " ="))
		rule.parts = append(rule.parts, c.choice().parts...)
	}
	for name, rule := range c.rules {
		if len(rule.parts) == 0 {
			panic("when: the grammar lacks the rule " + name)
		}
		rule.analyse()
	}
	return c.rules
}

func (c *compiler) rule(name string) *pattern {
	if c.rules[name] == nil {
		c.rules[name] = &pattern{kind: kindChoice}
	}
	return c.rules[name]
}

// peek returns the next symbol, or "" at the end of a rule.
func (c *compiler) peek() string {
	if len(c.symbols) == 0 || strings.HasSuffix(c.symbols[0], " =") {
		return ""
	}
	return c.symbols[0]
}

func (c *compiler) take() string {
	symbol := c.symbols[0]
	c.symbols = c.symbols[1:]
	return symbol
}

func (c *compiler) choice() *pattern {
	choice := &pattern{kind: kindChoice, parts: []*pattern{c.sequence()}}
	for c.peek() == "|" {
		c.take()
		choice.parts = append(choice.parts, c.sequence())
	}
	return choice
}

func (c *compiler) sequence() *pattern {
	var parts []*pattern
	for !slices.Contains([]string{"", "|", ")", "]"}, c.peek()) {
		part := c.element()
		if c.peek() == "*" {
			c.take()
			part = &pattern{kind: kindAnyNumber, parts: []*pattern{part}}
		}
		parts = append(parts, part)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &pattern{kind: kindSequence, parts: parts}
}

func (c *compiler) element() *pattern {
	symbol := c.take()
	switch name := strings.Trim(symbol, "<>{}"); symbol[0] {
	case '(', '[':
		group := c.choice()
		if c.take() == "]" {
			group.parts = append(group.parts, &pattern{kind: kindSequence})
		}
		return group
	case '&':
		return &pattern{kind: kindAhead, parts: []*pattern{c.element()}}
	case '!':
		return &pattern{kind: kindNotAhead, parts: []*pattern{c.element()}}
	case '^':
		return &pattern{kind: kindAside, parts: []*pattern{c.element()}}
	case '~':
		return &pattern{kind: kindReader, read: readNoSpace}
	case '<':
		if read := readers[name]; read != nil {
			return &pattern{kind: kindReader, read: read}
		}
		return c.rule(name)
	case '{':
		return &pattern{kind: kindAction, act: bindAction(name)}
	}
	return &pattern{kind: kindWord, word: tokenize(symbol)}
}

func bindAction(call string) func(*slots) bool {
	name, argument, hasArgument := strings.Cut(call, "=")
	act := actions[name]
	value, err := strconv.Atoi(argument)
	if constant, ok := constants[argument]; ok {
		value, err = constant, nil
	}
	switch {
	case act == nil || hasArgument && err != nil:
		panic("when: the grammar has the unknown action " + call)
	case hasArgument:
		return func(s *slots) bool { return act(s, value) }
	}
	return func(s *slots) bool { return act(s, s.number.value) }
}
