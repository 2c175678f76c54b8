package plaintext

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWordsAreFoundHoweverTheyWereTyped(t *testing.T) {
	for _, test := range []struct {
		text, words string
		want        bool
	}{
		{"Mum’s “best” tea", `mum's "best"`, true},
		{"Oak\u00a0Lane,  No. 4", "oak lane, no.4", true},
		{"门禁：１２３４（后门）", "门禁: 1234 (后门)", true},
		{"给 Leo 买 2 kg 米", "给Leo买2kg米。", true},
		{"cafe\u0301 9–5", "“Café 9-5”", true},
		{"六個雞蛋", "鸡蛋", true},
		{"6 eggs", "egg", true},
		{"shampoo", "ham", false},
		{"her attic", "rat", false},
		{"room 112", "12", false},
		{"anything", "“ ”", false},
	} {
		if got := HasWords(test.text, test.words); got != test.want {
			t.Errorf("%q in %q: got %v", test.words, test.text, got)
		}
	}
}

func replaced(text, old, replacement string) (string, int) {
	start, end, with, count := ReplaceLoosely(text, old, replacement)
	return text[:start] + with + text[end:], count
}

func TestALooseReplacementKeepsTheRestOfTheText(t *testing.T) {
	for _, test := range []struct {
		text, old, replacement, want string
		count                        int
	}{
		{"Mum’s “red” car\n", `Mum's "red" car`, `Mum's "blue" car`, "Mum’s “blue” car\n", 1},
		{"时间： ９点（周一）", "时间:9点(周一)", "时间:10点(周一)", "时间： 10点（周一）", 1},
		{"a\u00a0b  c, d", "a b c, ", "a b c, and ", "a\u00a0b  c, and d", 1},
		{"x\nit’s over…\ny", "it's over...\n", "", "x\ny", 1},
		{"it’s 5", "it's 5", "it's 5 now", "it’s 5 now", 1},
		{"it’s, it‘s", "it's", "is", "it’s, it‘s", 2},
		{"It’s", "it's", "is", "It’s", 0},
		{"if a:\n    b’", "if a:\n  b'", "c", "if a:\n    b’", 0},
	} {
		if got, count := replaced(test.text, test.old, test.replacement); got != test.want || count != test.count {
			t.Errorf("%q: got %q, %d; want %q, %d", test.text, got, count, test.want, test.count)
		}
	}
}

func TestALooseReplacementSaysWhatAnExactOneWould(t *testing.T) {
	dice := rand.New(rand.NewPCG(19, 5))
	pieces := [][2]string{{"'", "’"}, {`"`, "“"}, {" ", "\u00a0"}, {" ", "  "}, {",", "，"}, {"-", "—"}, {"1", "１"}, {"a", "a"}, {"b", "b"}, {"字", "字"}, {"é", "e\u0301"}, {"...", "…"}}
	pick := func(most int) (plain, typed string) {
		for range dice.IntN(most + 1) {
			piece := pieces[dice.IntN(len(pieces))]
			plain, typed = plain+piece[0], typed+piece[1]
		}
		return plain, typed
	}
	for range 3000 {
		before, typedBefore := pick(4)
		after, typedAfter := pick(4)
		text := "<" + typedBefore + "X" + typedAfter + ">"
		got, count := replaced(text, before+"X"+after, before+"Y"+after)
		if want := strings.Replace(text, "X", "Y", 1); got != want || count != 1 || !utf8.ValidString(got) {
			t.Fatalf("%q with %q: got %q, %d", text, before+"X"+after, got, count)
		}
	}
}
