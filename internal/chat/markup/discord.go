package markup

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// zeroWidthSpace keeps apart marks that Discord would read as one.
const zeroWidthSpace = "\u200b"

// Discord returns d as Discord's Markdown, in which its text is only text.
// Senders must still turn mentions off: Discord notifies for escaped ones too.
func (d Doc) Discord() string {
	w := discordWriter{doc: d, escaper: newEscaper(d), lineStart: true}
	for run := range d.runs() {
		if block, ok := run.find(Pre); ok {
			w.fence(run, block.Arg)
		} else {
			w.text(run)
		}
	}
	w.closeTo(0)
	return w.out.String() + w.space
}

// discordWriter closes every style at the end of a line and leaves white space
// outside the marks, because Discord is unreliable about both.
type discordWriter struct {
	doc       Doc
	escaper   escaper
	out       strings.Builder
	open      []Span
	space     string // held back until the marks before it are closed
	lineStart bool
}

func (w *discordWriter) text(r run) {
	end := r.start
	for line := range strings.Lines(w.doc.Text[r.start:r.end]) {
		end += len(line)
		line, ended := strings.CutSuffix(line, "\n")
		lead, core, trail := cutSpace(line)
		w.space += lead
		if core != "" {
			next, _ := utf8.DecodeRuneInString(w.doc.Text[end:])
			touching := !ended && trail == "" && end < len(w.doc.Text) && !unicode.IsSpace(next)
			w.words(r, core, touching)
			w.space = trail
		}
		if ended {
			w.closeTo(0)
			w.indent(r)
			w.out.WriteByte('\n')
			w.lineStart = true
		}
	}
}

// indent writes what comes before the next words: a quote mark, white space.
func (w *discordWriter) indent(r run) {
	if w.lineStart && r.has(Quote) {
		w.out.WriteString("> ")
	}
	w.out.WriteString(w.space)
	w.space, w.lineStart = "", false
}

// words writes part of a line. Touching says that more follows without a space.
func (w *discordWriter) words(r run, text string, touching bool) {
	isAddress := false
	styles := slices.DeleteFunc(slices.Clone(r.spans), func(s Span) bool {
		if s.Style == Link && s.Arg == text {
			isAddress = true
			return true
		}
		return s.Style == Quote
	})
	kept := 0
	for kept < len(w.open) && kept < len(styles) && w.open[kept] == styles[kept] {
		kept++
	}
	closed := w.closeTo(kept)
	if w.space != "" {
		closed = ""
	}
	lineStart := w.lineStart
	w.indent(r)
	for _, span := range styles[kept:] {
		opener, _ := w.marks(span)
		if closed != "" && strings.HasPrefix(opener, closed[:1]) {
			w.out.WriteString(zeroWidthSpace)
		}
		w.out.WriteString(opener)
		w.open, closed = append(w.open, span), ""
	}
	switch {
	case isAddress:
		w.out.WriteString("<" + text + ">")
	case r.has(Code):
		w.out.WriteString(separateBackticks(text))
	default:
		w.escaper.write(&w.out, text, lineStart || len(styles) > kept, touching)
	}
}

// closeTo closes all but the outer n open spans and returns the last mark written.
func (w *discordWriter) closeTo(n int) (closer string) {
	for _, span := range slices.Backward(w.open[n:]) {
		_, closer = w.marks(span)
		w.out.WriteString(closer)
	}
	w.open = w.open[:n]
	return closer
}

func (w *discordWriter) marks(span Span) (opener, closer string) {
	switch span.Style {
	case Bold:
		return "**", "**"
	case Italic:
		return "*", "*"
	case Strike:
		return "~~", "~~"
	case Code:
		code := strings.TrimSpace(w.doc.Text[span.Start:span.End])
		if !strings.Contains(code, "`") {
			return "`", "`"
		}
		opener, closer = "``", "``"
		if strings.HasPrefix(code, "`") {
			opener = "`` "
		}
		if strings.HasSuffix(code, "`") {
			closer = " ``"
		}
		return opener, closer
	}
	// Discord does not mask an address with a label that holds another.
	if strings.Contains(w.doc.Text[span.Start:span.End], "://") {
		return "", " (<" + span.Arg + ">)"
	}
	return "[", "](" + discordAddress(span.Arg) + ")"
}

func (w *discordWriter) fence(r run, language string) {
	w.closeTo(0)
	w.indent(r)
	code := w.doc.Text[r.start:r.end]
	if strings.Contains(code, "```") {
		code = separateBackticks(code)
	}
	block := "```" + languageName(language) + "\n" + code + "\n```"
	if r.has(Quote) {
		block = strings.ReplaceAll(block, "\n", "\n> ")
	}
	w.out.WriteString(block)
}

// separateBackticks keeps backticks from ending code, where Discord has no escapes.
func separateBackticks(code string) string {
	for range 2 { // one pass separates only every other pair
		code = strings.ReplaceAll(code, "``", "`"+zeroWidthSpace+"`")
	}
	return code
}

// discordAddress encodes what would end a masked link, or the style around it.
func discordAddress(address string) string {
	address = strings.ReplaceAll(address, "(", "%28")
	address = strings.ReplaceAll(address, ")", "%29")
	return strings.ReplaceAll(address, "*", "%2A")
}
