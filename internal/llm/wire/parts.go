package wire

import (
	"encoding/json"
	"slices"
	"strings"

	"brolly/internal/llm"
)

const (
	// maxParts bounds the parts of one reply, which may all be empty.
	maxParts       = 4096
	paragraphBreak = "\n\n"
)

// Part is one piece of a reply: reasoning, text or a call. Some formats give a reply as a list of
// parts, and need them back in the same order.
type Part struct {
	// Reasoning is the provider's own block or item.
	Reasoning json.RawMessage
	Text      string
	// Phase is the provider's label for Text.
	Phase string
	Call  *llm.Call
}

// layout is what Message.Opaque stores for such a format. It holds the reasoning, but only the
// positions of the text and the calls, which are in the message already.
type layout struct {
	Format string `json:"format"`
	Slots  []slot `json:"parts"`
	// Inline is the reasoning that came in the text, with its tags.
	Inline string `json:"inline,omitempty"`
}

type slot struct {
	Reasoning  json.RawMessage `json:"reasoning,omitempty"`
	Paragraphs int             `json:"paragraphs,omitempty"`
	Phase      string          `json:"phase,omitempty"`
	Call       bool            `json:"call,omitempty"`
}

// CheckParts fails once a reply has begun too many parts.
func CheckParts(count int) error {
	if count > maxParts {
		return tooLarge(maxReplyBytes)
	}
	return nil
}

// Append adds a piece of text to part, and counts and shows it. Each part starts a new paragraph.
func (d *Draft) Append(part *strings.Builder, piece string) error {
	if err := d.Count(len(piece)); err != nil || piece == "" {
		return err
	}
	if part.Len() == 0 && d.filter.trimmedLen > 0 {
		d.Write(paragraphBreak)
	}
	part.WriteString(piece)
	d.Write(piece)
	return nil
}

// CloseParts is Close for a reply in parts, whose text has been appended.
func (d *Draft) CloseParts(format string, parts []Part) (llm.Reply, error) {
	var calls []llm.Call
	for _, p := range parts {
		if p.Call != nil {
			calls = append(calls, *p.Call)
		}
	}
	if err := CheckCalls(len(calls)); err != nil {
		return llm.Reply{}, err
	}
	reply, kept, err := d.Close(calls)
	if err != nil {
		return llm.Reply{}, err
	}
	l, seen := layout{Format: format, Inline: d.Thoughts()}, 0
	for _, p := range parts {
		switch text := strings.TrimSpace(p.Text); {
		case p.Call != nil:
			if slices.Contains(kept, seen) {
				l.Slots = append(l.Slots, slot{Call: true})
			}
			seen++
		case p.Reasoning != nil:
			l.Slots = append(l.Slots, slot{Reasoning: p.Reasoning})
		case text != "":
			l.Slots = append(l.Slots, slot{Paragraphs: 1 + strings.Count(text, paragraphBreak), Phase: p.Phase})
		}
	}
	if l.Inline != "" || slices.ContainsFunc(l.Slots, func(s slot) bool { return s.Reasoning != nil || s.Phase != "" }) {
		reply.Message.Opaque, err = json.Marshal(l)
	}
	return reply, err
}

// PartsOf returns an assistant's message as the parts that it came in, or else as
// its text and then its calls. No text is blank, and no reasoning comes last.
func PartsOf(format string, m llm.Message) []Part {
	var l layout
	if json.Unmarshal(m.Opaque, &l) != nil || l.Format != format {
		l = layout{}
	}
	isText := func(s slot) bool { return s.Paragraphs > 0 }
	if !slices.ContainsFunc(l.Slots, isText) {
		at := slices.IndexFunc(append(l.Slots, slot{Call: true}), func(s slot) bool { return s.Call })
		l.Slots = slices.Insert(l.Slots, at, slot{Paragraphs: 1})
	}
	var parts []Part
	paragraphs := strings.Split(l.Inline+m.Text, paragraphBreak)
	calls := m.Calls
	for i, s := range l.Slots {
		switch {
		case s.Reasoning != nil:
			parts = append(parts, Part{Reasoning: s.Reasoning})
		case s.Call && len(calls) > 0:
			parts, calls = append(parts, Part{Call: &calls[0]}), calls[1:]
		case isText(s):
			// The last text takes all that is left, since Repair may have joined another message on.
			count := len(paragraphs)
			if slices.ContainsFunc(l.Slots[i+1:], isText) {
				count = min(count, s.Paragraphs)
			}
			if text := strings.Join(paragraphs[:count], paragraphBreak); strings.TrimSpace(text) != "" {
				parts = append(parts, Part{Text: text, Phase: s.Phase})
			}
			paragraphs = paragraphs[count:]
		}
	}
	for i := range calls {
		parts = append(parts, Part{Call: &calls[i]})
	}
	for len(parts) > 0 && parts[len(parts)-1].Reasoning != nil {
		parts = parts[:len(parts)-1]
	}
	return parts
}

// WithReasoning puts filler first if the parts have no reasoning.
func WithReasoning(parts []Part, filler string) []Part {
	if slices.ContainsFunc(parts, func(p Part) bool { return p.Reasoning != nil }) {
		return parts
	}
	return slices.Insert(parts, 0, Part{Reasoning: json.RawMessage(filler)})
}
