package fakediscord

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// rule is one piece of Discord's Markdown, matched at the start of the text.
type rule struct {
	pattern *regexp.Regexp
	// nested says that the first group is Markdown itself, and not literal.
	nested bool
}

func literal(pattern string) rule { return rule{regexp.MustCompile(`^(?s:` + pattern + `)`), false} }
func nested(pattern string) rule  { return rule{literal(pattern).pattern, true} }

const escapedOrAny = `(?:\\.|[^\\])`

var (
	lineMarker = regexp.MustCompile(`^(?:>>> |> )?(?:#{1,3} |-# )?`)
	// rules holds, for each character that can open one, its rules in order of precedence.
	rules = map[byte][]rule{
		'\\': {literal(`\\([^0-9A-Za-z\s])`)},
		'`':  {literal("```(?:[\\w+#.-]+\\n)?\\n*(.+?)\\n*```"), literal("`` ?(.+?) ?``"), literal("`([^`]+)`")},
		'*': {
			nested(`\*\*\*(` + escapedOrAny + `+?)\*\*\*`),
			nested(`\*\*(` + escapedOrAny + `+?\*?)\*\*`),
			nested(`\*((?:\\.|[^\s*\\])(?:\*\*|\\.|[^*\\])*)\*`),
		},
		'_': {nested(`__(` + escapedOrAny + `+?)__`), nested(`_(` + escapedOrAny + `+?)_\b`)},
		'~': {nested(`~~(` + escapedOrAny + `+?)~~`)},
		'|': {nested(`\|\|(` + escapedOrAny + `+?)\|\|`)},
		'[': {nested(`\[((?:\\.|[^\]\\])+)\]\((?:<https?://[^\s>]+>|https?://[^\s)]+)\)`)},
		'<': {literal(`<(https?://[^\s>]+)>`)},
		'h': {literal(`(https?://[^\s<]+[^<.,:;"')\]\s])`)},
	}
	userTag = regexp.MustCompile(`^<@!?(\d+)>`)
)

// read returns content as a person reads it: without markers, escapes and
// zero-width spaces, and with "@user7" for a mention.
func read(content string) string {
	var out strings.Builder
	render(&out, content, true)
	return strings.ReplaceAll(out.String(), "\u200b", "")
}

func render(out *strings.Builder, text string, lineStart bool) {
	quoted := false
	for text != "" {
		if lineStart {
			quoted = strings.HasPrefix(text, "> ")
			text, lineStart = text[len(lineMarker.FindString(text)):], false
			continue
		}
		if r, match := firstRule(text); match != nil {
			inner := match[1]
			if quoted {
				inner = quotedInner(r, match[0])
			}
			if r.nested {
				render(out, inner, false)
			} else {
				out.WriteString(inner)
			}
			text = text[len(match[0]):]
		} else if tag := userTag.FindStringSubmatch(text); tag != nil {
			out.WriteString("@user" + tag[1])
			text = text[len(tag[0]):]
		} else {
			_, size := utf8.DecodeRuneInString(text)
			out.WriteString(text[:size])
			text, lineStart = text[size:], text[0] == '\n'
		}
	}
}

// quotedInner is the inside of a span that starts in a quote, whose later lines are quoted too.
func quotedInner(r rule, span string) string {
	if match := r.pattern.FindStringSubmatch(strings.ReplaceAll(span, "\n> ", "\n")); match != nil {
		return match[1]
	}
	return span
}

func firstRule(text string) (rule, []string) {
	for _, r := range rules[text[0]] {
		if match := r.pattern.FindStringSubmatch(text); match != nil {
			return r, match
		}
	}
	return rule{}, nil
}
