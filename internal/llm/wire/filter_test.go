package wire

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func filter(f textFilter, chunks ...string) (shown string, out filtered) {
	for _, chunk := range chunks {
		shown += f.Write(chunk)
	}
	rest, out := f.Close()
	return shown + rest, out
}

func TestFilterShowsOnlyTheAnswerHoweverItIsChunked(t *testing.T) {
	kept := func(text string) filtered { return filtered{Text: text} }
	cases := map[string]filtered{
		"<mm:think>plan</mm:think>Hi":           {Text: "Hi", Thoughts: "<mm:think>plan</mm:think>"},
		"\n<think>想一想</think>\n\n带伞。\n":         {Text: "带伞。", Thoughts: "<think>想一想</think>\n\n"},
		"A<THINKING>x</THINKING> B":             {Text: "A B", Thoughts: "<THINKING>x</THINKING>"},
		"Hi <thought>never closed":              {Text: "Hi", Thoughts: "<thought>never closed</thought>"},
		"<think>`</think>` ends it</think>Hi":   {Text: "Hi", Thoughts: "<think>`</think>` ends it</think>"},
		"<think>```go\nopen</think>Hi":          {Text: "Hi", Thoughts: "<think>```go\nopen</think>"},
		"<think>a <tool_call> next</think>Hi":   {Text: "Hi", Thoughts: "<think>a <tool_call> next</think>"},
		"<think>a</think>Hi</think>":            {Text: "Hi", Thoughts: "<think>a</think>"},
		"a ` b\n<think>x</think>c":              {Text: "a ` b\nc", Thoughts: "<think>x</think>"},
		"好的~~~<think>x</think>":                 {Text: "好的~~~", Thoughts: "<think>x</think>"},
		"```\na\n```\n<think>x</think>":         {Text: "```\na\n```", Thoughts: "<think>x</think>"},
		"Cut <thin":                             kept("Cut"),
		`<tool_call>{"name":"x"}</tool_call>`:   {Garbled: true},
		"On it. <minimax:tool_call><invoke":     {Text: "On it.", Garbled: true},
		"<function=get_weather>":                {Garbled: true},
		"[TOOL_CALLS]get_weather":               {Garbled: true},
		"<｜tool▁calls▁begin｜>":                  {Garbled: true},
		"<|tool_calls_section_begin|>functions": {Garbled: true},
	}
	for _, text := range []string{
		"```html\n<think>x</think>\n```", "~~~\n<tool_call>\n~~~", "````\n```\n<think>\n````", "Use `<think>` or ``a ` <tool_call>``.",
		"1 < 2, <b>bold</b>, <thinker>, <https://a.example>, [T](u)", "a <b", "a <", "list[", "<" + strings.Repeat("a", 99),
	} {
		cases[text] = kept(text)
	}
	for text, want := range cases {
		chunkings := [][]string{strings.Split(text, "")}
		for at := range text {
			chunkings = append(chunkings, []string{text[:at], text[at:]})
		}
		for _, chunks := range chunkings {
			if shown, got := filter(textFilter{}, chunks...); got != want || shown != want.Text {
				t.Fatalf("%q showed %q and gave %+v, want %+v", chunks, shown, got, want)
			}
		}
	}
}

func TestFilterIgnoresChunkBoundariesInRandomText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"<think>", "</think>", "<", "thi", "nk>", "`", "```", "~~~", "\n", " ", "雨", "[", "<tool_call>", "mm:"}
	for range 3000 {
		var text string
		for range random.IntN(14) {
			text += pieces[random.IntN(len(pieces))]
		}
		_, whole := filter(textFilter{}, text)
		shown, split := filter(textFilter{}, strings.Split(text, "")...)
		if whole != split || !whole.NoOpeningTag && shown != whole.Text {
			t.Fatalf("%q: whole %+v, split %+v showing %q", text, whole, split, shown)
		}
	}
}

func TestAFilterThatHoldsTextBackStillGivesAnAnswerWithoutReasoning(t *testing.T) {
	if shown, out := filter(textFilter{HoldBack: true}, "Just", " this"); shown != "Just this" || out.NoOpeningTag {
		t.Errorf("showed %q, gave %+v", shown, out)
	}
}

func BenchmarkFilter(b *testing.B) {
	text := strings.Repeat("明天 <b>rain</b> `code` [link](u) ", 1<<15)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		filter(textFilter{}, text)
	}
}

func FuzzFilter(f *testing.F) {
	f.Add("<think>a</think>好 `<tool_call>`\n```\n<mm:think>\n```", uint8(3))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		var chunks []string
		for chunk := range slices.Chunk([]rune(text), int(size)+1) {
			chunks = append(chunks, string(chunk))
		}
		_, whole := filter(textFilter{}, strings.Join(chunks, ""))
		if shown, got := filter(textFilter{}, chunks...); got != whole || shown != whole.Text && !whole.NoOpeningTag {
			t.Errorf("%q showed %q and gave %+v, but whole %+v", chunks, shown, got, whole)
		}
	})
}
