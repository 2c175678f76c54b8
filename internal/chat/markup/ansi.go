package markup

import (
	"strings"
	"unicode"
)

var ansiStyles = [...]string{
	Bold: "\x1b[1m", Italic: "\x1b[3m", Strike: "\x1b[9m", Code: "\x1b[36m", Pre: "\x1b[36m", Link: "\x1b[4m", Quote: "",
}

const ansiReset = "\x1b[0m"

// ANSI returns d for a terminal, with each link's address after its label.
// Control characters other than newline and tab are left out.
func (d Doc) ANSI() string {
	var out strings.Builder
	lineStart := true
	for run := range d.runs() {
		styles := ""
		for _, span := range run.spans {
			styles += ansiStyles[span.Style]
		}
		for line := range strings.Lines(dropControls(d.Text[run.start:run.end])) {
			if lineStart && run.has(Quote) {
				out.WriteString("│ ")
			}
			line, lineStart = strings.CutSuffix(line, "\n")
			if styles != "" && line != "" {
				line = styles + line + ansiReset
			}
			out.WriteString(line)
			if lineStart {
				out.WriteByte('\n')
			}
		}
		if link, ok := run.find(Link); ok && link.End == run.end && d.hiddenAddress(link) != "" {
			out.WriteString(" (" + dropControls(link.Arg) + ")")
		}
	}
	return out.String()
}

func dropControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
