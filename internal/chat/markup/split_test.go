package markup

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSplitsFallAtNaturalBreaks(t *testing.T) {
	for _, c := range []struct {
		name, source string
		limit        int
		want         []string
	}{
		{"exact fit", "one two", 7, []string{"one two"}},
		{"paragraph", "one two three\n\nfour\nfive six", 24, []string{"one two three", "four\nfive six"}},
		{"line", "one two three\nfour. five six", 24, []string{"one two three", "four. five six"}},
		{"sentence", "one two three. four five six", 24, []string{"one two three.", "four five six"}},
		{"word", "one two three", 9, []string{"one two", "three"}},
		{"long word kept whole", "a bcdefghij", 10, []string{"a", "bcdefghij"}},
		{"Chinese sentence", "他说“明天有雨。”记得，带伞出门", 13, []string{"他说“明天有雨。”", "记得，带伞出门"}},
		{"no break at all", "abcdefg", 3, []string{"abc", "def", "g"}},
		{"clusters", "👨‍👩‍👧🇨🇳🇨🇳", 10, []string{"👨‍👩‍👧", "🇨🇳🇨🇳"}},
		{"before inline code", "one two `a b c d`", 12, []string{"one two", "‹code›a b c d‹/›"}},
		{"style carried on", "**one two**", 5, []string{"‹b›one‹/›", "‹b›two‹/›"}},
		{"indentation kept", "```go\nif a == b {\n  return c\n```", 16, []string{"‹pre go›if a == b {‹/›", "‹pre go›  return c‹/›"}},
		{"blank", " \n\u200b", 5, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, piece := range SplitUTF16(markdown(c.source), c.limit, 100) {
				got = append(got, tagged(piece))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestLongRepliesTakeFewMessages(t *testing.T) {
	for _, c := range []struct {
		name, source      string
		telegram, discord int
	}{
		{"emoji", strings.Repeat("🌧", 3000), 2, 3},
		{"code", "```go\n" + strings.Repeat("x := y + 1234\n", 643) + "```", 3, 5},
		{"many spans", strings.Repeat("**a** b\n", 250), 3, 1},
	} {
		d := markdown(c.source)
		telegram, discord := checkTelegram(t, d, 4096, 100), checkDiscord(t, d, 2000)
		if len(telegram) != c.telegram || len(discord) != c.discord {
			t.Errorf("%s took %d and %d messages, want %d and %d", c.name, len(telegram), len(discord), c.telegram, c.discord)
		}
	}
}

func TestALongAndOddlyFormattedReplyLosesNothing(t *testing.T) {
	prose, code, emoji := "<a@example.com> a_b **open", strings.Repeat("a_b = *p;\n", 900), strings.Repeat("🌧", 3000)
	d := markdown(prose + "\n\n```go\n" + code + "```\n\n" + emoji)
	for platform, pieces := range map[string][]Doc{"Telegram": checkTelegram(t, d, 4096, 100), "Discord": checkDiscord(t, d, 2000)} {
		var shown, fenced strings.Builder
		for _, piece := range pieces {
			shown.WriteString(piece.Text)
			for _, span := range piece.Spans {
				if span.Style == Pre && span.Arg == "go" {
					fenced.WriteString(piece.Text[span.Start:span.End] + "\n")
				}
			}
		}
		if squeeze(shown.String()) != squeeze(prose+code+emoji) {
			t.Errorf("the text changed on %s", platform)
		}
		if fenced.String() != code {
			t.Errorf("the code changed, or left its block, on %s", platform)
		}
	}
}

func TestEveryDiscordPieceReopensItsFence(t *testing.T) {
	for _, piece := range checkDiscord(t, markdown("```go\n"+strings.Repeat("a_b = *p\n", 1000)), 2000) {
		if got := piece.Discord(); !strings.HasPrefix(got, "```go\na_b") || !strings.HasSuffix(got, "*p\n```") {
			t.Fatalf("got %q", got)
		}
	}
}

var fragments = []string{
	"rain", "umbrella ", " ", " ", "\n", "\n\n", ". ", "明天有雨", "，", "。", "“伞”", "🌧", "👨‍👩‍👧", "🇨🇳", "e\u0301", "𠀀",
	"*", "**", "_", "~~", "~", "`", "``", "||", "\\", "[", "]", "(", ")", "<", ">", "&amp;", "<@1>", "#", "\xff", "\t",
	" **bold** ", " *lean* ", " `a*b` ", "[map](https://a.example/x_y)", " https://a.example/a_b ", "<https://a.example>",
	"\n# ", "\n- ", "\n  - ", "\n1. ", "\n> ", "\n```go\n", "\n```\n", "\n\n| a | 天 |\n|-|-|\n| ", " | ",
}

func randomMarkdown(random *rand.Rand, count int) string {
	var source strings.Builder
	for range count {
		source.WriteString(fragments[random.IntN(len(fragments))])
	}
	return source.String()
}

func TestRandomDocumentsSplitIntoValidMessages(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 1))
		source := randomMarkdown(random, 1+random.IntN(150))
		limit, maxSpans := 70+random.IntN(200), 5+random.IntN(10)
		for _, d := range []Doc{markdown(source), Plain(source)} {
			if !reflect.DeepEqual(checkTelegram(t, d, limit, maxSpans), SplitUTF16(d, limit, maxSpans)) ||
				!reflect.DeepEqual(checkDiscord(t, d, limit), SplitDiscord(d, limit)) {
				t.Fatalf("seed %d splits differently each time", seed)
			}
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(randomMarkdown(rand.New(rand.NewPCG(1, 1)), 40), uint8(30))
	f.Fuzz(func(t *testing.T, source string, room uint8) {
		d := markdown(source)
		checkTelegram(t, d, 70+int(room), 10)
		for _, piece := range SplitDiscord(d, 70+int(room)) {
			if text := piece.Discord(); len(units(text)) > 70+int(room) || !utf8.ValidString(text) {
				t.Errorf("Discord would be sent %q", text)
			}
		}
	})
}
