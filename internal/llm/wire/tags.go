package wire

import (
	"slices"
	"strings"
)

type tagKind int

const (
	notTag tagKind = iota
	// undecided is text that the next chunk may yet turn into a tag.
	undecided
	thoughtStart
	thoughtEnd
	callMarkup
)

const (
	maxTagName = 40
	// minCutTag is how much of a tag must be there for a reply's end to count as
	// a tag cut short, rather than as text such as "a <b".
	minCutTag = 4
)

var (
	thoughtTags = []string{"think", "thinking", "thought", "reasoning"}
	callTags    = []string{"tool_call", "tool_calls", "tool_use", "function_call", "function_calls"}
	// callMarks start a call in the dialects that are not plain tags.
	callMarks = []string{"<function=", "<invoke name=", "<|tool_call", "<|python_tag|>", "<｜tool▁call", "<｜DSML｜", "[TOOL_CALLS]"}
)

// readTag says what text starts with and, for a thought's tag, how long it is.
func readTag(text string) (kind tagKind, size int) {
	for _, mark := range callMarks {
		if strings.HasPrefix(text, mark) {
			return callMarkup, 0
		}
		if strings.HasPrefix(mark, text) {
			return undecided, 0
		}
	}
	if text[0] != '<' {
		return notTag, 0
	}
	name, closing, end := tagName(text)
	switch {
	case end == len(text):
		return undecided, 0
	case slices.Contains(callTags, name) && (text[end] == '>' || text[end] == ' '):
		return callMarkup, 0
	case text[end] != '>' || !slices.Contains(thoughtTags, name):
		return notTag, 0
	case closing:
		return thoughtEnd, end + 1
	}
	return thoughtStart, end + 1
}

// tagName reads the name after "<" or "</" and drops its namespace.
func tagName(text string) (name string, closing bool, end int) {
	start := len("<")
	if closing = strings.HasPrefix(text, "</"); closing {
		start++
	}
	end = start
	for end < min(len(text), maxTagName) && (text[end] == ':' || !notInID(rune(text[end]))) {
		end++
	}
	name = text[start:end]
	return strings.ToLower(name[strings.LastIndexByte(name, ':')+1:]), closing, end
}

// isCutTag reports whether undecided text is most likely a tag cut short.
func isCutTag(text string) bool {
	if len(text) < minCutTag {
		return false
	}
	name, _, _ := tagName(text)
	return slices.ContainsFunc(callMarks, func(mark string) bool { return strings.HasPrefix(mark, text) }) ||
		slices.ContainsFunc(slices.Concat(thoughtTags, callTags), func(tag string) bool { return strings.HasPrefix(tag, name) })
}

// codeTracker follows Markdown's code spans and fences, a byte at a time.
type codeTracker struct {
	// run is the backticks or tildes being read; open is the run that began the code.
	run, open marks
	// midLine is whether the line has had anything but spaces before the run.
	midLine bool
}

type marks struct {
	char  byte
	count int
}

const minFence = 3

// endRun ends the current run of marks if next does not continue it.
func (c *codeTracker) endRun(next byte) {
	run := c.run
	if run.count == 0 || next == run.char {
		return
	}
	switch {
	case c.open.count == 0:
		if run.char == '`' || run.count >= minFence && !c.midLine {
			c.open = run
		}
	case run == c.open, c.fenced() && run.char == c.open.char && run.count > c.open.count:
		c.open = marks{}
	}
	c.run, c.midLine = marks{}, true
}

// step takes the next byte, after endRun has seen it.
func (c *codeTracker) step(b byte) {
	switch b {
	case '`', '~':
		c.run = marks{b, c.run.count + 1}
	case '\n':
		// Ending spans with their line keeps a stray backtick from disabling the filter.
		c.midLine = false
		if !c.fenced() {
			c.open = marks{}
		}
	case ' ':
	default:
		c.midLine = true
	}
}

func (c *codeTracker) fenced() bool { return c.open.count >= minFence }
