package wire

import "strings"

// textFilter separates a stream of content into visible text and inline reasoning,
// and notices a tool call that was written as text. Code is left alone. How
// the content is divided into chunks makes no difference.
type textFilter struct {
	// HoldBack shows no text until a closing tag has ended the reasoning. It is for a model that writes no
	// opening tag, whose reasoning would otherwise look like its answer.
	HoldBack bool

	pending      string // what may be the start of a tag
	code         codeTracker
	closer       string // the tag that would end the open thought
	visible      []byte
	trimmedLen   int // the length of visible without its trailing space
	shown        int
	thoughts     []byte
	noOpeningTag bool
	garbled      bool
}

// filtered is the outcome of a whole stream.
type filtered struct {
	Text string
	// Thoughts is the reasoning with its tags, to be replayed in front of Text.
	Thoughts string
	// NoOpeningTag is true when the reasoning had only a closing tag, because the server's template wrote
	// the opening one. Without HoldBack, that reasoning has been shown.
	NoOpeningTag bool
	// Garbled is true when call markup began, and Text ends there.
	Garbled bool
}

// Write takes a chunk and returns the text that is now safe to show.
func (f *textFilter) Write(chunk string) string {
	text := f.pending + chunk
	f.pending = ""
	for i := 0; i < len(text) && !f.garbled; {
		b := text[i]
		f.code.endRun(b)
		kind, size := notTag, 0
		if (b == '<' || b == '[') && !f.inCode() {
			kind, size = readTag(text[i:])
		}
		thinking := f.closer != ""
		switch {
		case kind == undecided:
			f.pending = text[i:]
			return f.unshown()
		case kind == thoughtEnd:
			f.endThought(text[i : i+size])
		case kind == thoughtStart && !thinking:
			f.thoughts = append(f.thoughts, text[i:i+size]...)
			f.closer, f.code = "</"+text[i+1:i+size], codeTracker{}
		case kind == callMarkup && !thinking:
			f.garbled = true
		default:
			f.take(b)
			size = 1
		}
		i += size
	}
	return f.unshown()
}

// Close ends the stream and returns the last text to show, and the outcome.
func (f *textFilter) Close() (string, filtered) {
	if !isCutTag(f.pending) {
		for _, b := range []byte(f.pending) {
			f.take(b)
		}
	}
	f.HoldBack = false
	return f.unshown(), filtered{string(f.visible[:f.trimmedLen]), string(f.thoughts) + f.closer, f.noOpeningTag, f.garbled}
}

// inCode ignores fences within a thought, where models often leave one open.
func (f *textFilter) inCode() bool {
	return f.code.open.count > 0 && (f.closer == "" || !f.code.fenced())
}

func (f *textFilter) take(b byte) {
	f.code.step(b)
	space := strings.IndexByte(" \t\r\n", b) >= 0
	switch {
	case f.closer != "", space && len(f.visible) == 0 && len(f.thoughts) > 0:
		f.thoughts = append(f.thoughts, b)
	case !space:
		f.visible = append(f.visible, b)
		f.trimmedLen = len(f.visible)
	case len(f.visible) > 0:
		f.visible = append(f.visible, b)
	}
}

func (f *textFilter) endThought(tag string) {
	switch {
	case f.closer != "":
		f.thoughts = append(f.thoughts, tag...)
	case len(f.thoughts) == 0 && len(f.visible) > 0:
		f.thoughts = []byte(string(f.visible) + tag)
		f.visible, f.trimmedLen, f.shown = nil, 0, 0
		f.noOpeningTag = true
	}
	f.closer, f.code, f.HoldBack = "", codeTracker{}, false
}

func (f *textFilter) unshown() string {
	if f.HoldBack {
		return ""
	}
	text := string(f.visible[f.shown:f.trimmedLen])
	f.shown = f.trimmedLen
	return text
}
