package markup

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

func markdown(source string) Doc { return Compose(Segment{AsMarkdown, source}) }

// tagged shows a document's spans as tags, such as ‹b›bold‹/›.
func tagged(d Doc) string {
	names := [...]string{Bold: "b", Italic: "i", Strike: "s", Code: "code", Pre: "pre", Link: "a", Quote: "q"}
	tags := map[int]string{}
	for _, span := range d.Spans {
		tags[span.Start] += "‹" + strings.TrimSpace(names[span.Style]+" "+span.Arg) + "›"
		tags[span.End] = "‹/›" + tags[span.End]
	}
	var out strings.Builder
	for i, r := range d.Text {
		out.WriteString(tags[i] + string(r))
	}
	return out.String() + tags[len(d.Text)]
}

func units(text string) []uint16 { return utf16.Encode([]rune(text)) }

func squeeze(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' }), "")
}

// checkSpans applies Telegram's rules for entities.
func checkSpans(t *testing.T, d Doc) {
	t.Helper()
	if !utf8.ValidString(d.Text) || strings.ContainsAny(d.Text, "\x00\r") {
		t.Fatalf("damaged text %q", d.Text)
	}
	var open []Span
	encoded, converted := units(d.Text), d.UTF16Spans()
	for i, span := range d.Spans {
		if span.Start < 0 || span.Start >= span.End || span.End > len(d.Text) || i > 0 && span.Start < d.Spans[i-1].Start {
			t.Fatalf("span %v is empty or out of place in %q", span, d.Text)
		}
		if got := string(utf16.Decode(encoded[converted[i].Start:converted[i].End])); got != d.Text[span.Start:span.End] {
			t.Fatalf("span %v covers %q in UTF-16, in %q", span, got, d.Text)
		}
		open = slices.DeleteFunc(open, func(s Span) bool { return s.End <= span.Start })
		for _, outer := range open {
			quoteOnly := span.Style == Code || span.Style == Pre || span.Style == Quote
			if span.End > outer.End || outer.Style == span.Style || outer.Style == Code || outer.Style == Pre ||
				quoteOnly && outer.Style != Quote {
				t.Fatalf("%v may not hold %v in %q", outer, span, d.Text)
			}
		}
		open = append(open, span)
	}
}

// checkPieces checks that the pieces are sendable and hold all of d, styled as it was.
func checkPieces(t *testing.T, d Doc, pieces []Doc) {
	t.Helper()
	var got []styledRune
	for _, piece := range pieces {
		checkSpans(t, piece)
		if strings.TrimSpace(piece.Text) == "" {
			t.Fatalf("blank piece of %q", d.Text)
		}
		got = append(got, styledRunes(piece)...)
	}
	if !slices.Equal(got, styledRunes(d)) {
		t.Fatalf("pieces %+v do not add up to %q", pieces, tagged(d))
	}
}

type styledRune struct {
	r      rune
	styles int
}

func styledRunes(d Doc) (runes []styledRune) {
	styles := make([]int, len(d.Text))
	for _, span := range d.Spans {
		for i := span.Start; i < span.End; i++ {
			styles[i] |= 1 << span.Style
		}
	}
	for i, r := range d.Text {
		if !isBlank(string(r)) { // a piece of nothing else would be refused, so it is left out
			runes = append(runes, styledRune{r, styles[i]})
		}
	}
	return runes
}

func checkTelegram(t *testing.T, d Doc, limit, maxSpans int) []Doc {
	t.Helper()
	checkSpans(t, d)
	pieces := SplitUTF16(d, limit, maxSpans)
	checkPieces(t, d, pieces)
	for _, piece := range pieces {
		if len(units(piece.Text)) > limit || len(units(piece.Unstyled().Text)) > limit || len(piece.Spans) > maxSpans {
			t.Fatalf("%q is past %d units or %d spans", tagged(piece), limit, maxSpans)
		}
	}
	return pieces
}

func checkDiscord(t *testing.T, d Doc, limit int) []Doc {
	t.Helper()
	pieces := SplitDiscord(d, limit)
	checkPieces(t, d, pieces)
	for _, piece := range pieces {
		for _, form := range []Doc{piece, piece.Unstyled()} {
			content := form.Discord()
			if len(units(content)) > limit {
				t.Fatalf("%q is past %d units", content, limit)
			}
			shown, want := squeeze(showOnDiscord(content)), squeeze(form.Text)
			for _, span := range form.Spans { // a link may show its address as well
				if span.Style == Link {
					shown, want = strings.ReplaceAll(shown, "("+span.Arg+")", ""), strings.ReplaceAll(want, "("+span.Arg+")", "")
				}
			}
			if shown != want {
				t.Fatalf("Discord shows\n%q as\n%q, want\n%q", content, shown, want)
			}
		}
	}
	return pieces
}

// discordRules model Discord's client: the longest match at an offset wins, its
// first group is shown, and what it would replace with something else vanishes.
var discordRules = []struct {
	pattern *regexp.Regexp
	nests   bool
}{
	{regexp.MustCompile(`^\\([^0-9A-Za-z\s])`), false},
	{regexp.MustCompile("(?s)^```(?:[\\w+.#-]*\n)?(.+?)```"), false},
	{regexp.MustCompile("(?s)^``(.*?[^`])``(?P<next>[^`]|$)"), false},
	{regexp.MustCompile("^`([^`]+)`(?P<next>[^`]|$)"), false},
	{regexp.MustCompile(`^<(https?://[^\s>]+)>`), false},
	{regexp.MustCompile(`^(https?://[^\s<]+[^<.,:;"')\]\s])`), false},
	{regexp.MustCompile(`^<()(?:[@#]|a?:|t:)[^\s>]+>`), false},
	{regexp.MustCompile(`^\[((?:\\.|[^\]\\])*)\]\([^\s)]+\)`), true},
	{regexp.MustCompile(`(?s)^\*\*((?:\\.|[^\\])+?)\*\*(?P<next>[^*]|$)`), true},
	{regexp.MustCompile(`(?s)^\*((?:\*\*|\\.|[^\s*\\])(?:\*\*|\\.|\s+(?:\\.|[^\s*\\]|\*\*)|[^\s*\\])*?)\*(?P<next>[^*]|$)`), true},
	{regexp.MustCompile(`(?s)^_((?:__|\\.|[^\\_])+?)_\b`), true},
	{regexp.MustCompile(`(?s)^~~((?:\\.|[^\\])+?)~~`), true},
	{regexp.MustCompile(`(?s)^\|\|(.+?)\|\|`), true},
}

var (
	discordQuote = regexp.MustCompile(`^ *> `)
	discordBlock = regexp.MustCompile(`^ *(?:#{1,3}|-#|[-*]|\d+\.|>>>) `)
)

// showOnDiscord returns the text that a reader would see.
func showOnDiscord(content string) string {
	var out strings.Builder
	for rest, lineStart := content, true; rest != ""; {
		if lineStart && discordQuote.MatchString(rest) {
			var quoted strings.Builder
			for discordQuote.MatchString(rest) {
				var line string
				line, rest, _ = strings.Cut(rest, "\n")
				quoted.WriteString(discordQuote.ReplaceAllString(line, "") + "\n")
			}
			out.WriteString(showOnDiscord(quoted.String()))
			continue
		}
		if lineStart {
			rest = rest[len(discordBlock.FindString(rest)):]
			if rest == "" {
				break
			}
		}
		shown, length := readDiscordMark(rest)
		out.WriteString(shown)
		rest, lineStart = rest[length:], rest[0] == '\n'
	}
	return out.String()
}

func readDiscordMark(text string) (shown string, length int) {
	shown, length = text[:1], 1
	if !strings.ContainsAny(shown, "\\`<h[*_~|") {
		return shown, length
	}
	for _, rule := range discordRules {
		match := rule.pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		n := len(match[0])
		if next := rule.pattern.SubexpIndex("next"); next > 0 {
			n -= len(match[next])
		}
		if n > length {
			shown, length = match[1], n
			if rule.nests {
				shown = showOnDiscord(zeroWidthSpace + shown)
			}
			if strings.HasPrefix(text, "```") {
				break
			}
		}
	}
	return shown, length
}
