package markup

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/net/html"
)

func TestCommonMarkExamplesLoseNoWords(t *testing.T) {
	path := os.Getenv("BROLLY_COMMONMARK_SPEC")
	if path == "" {
		t.Skip("set BROLLY_COMMONMARK_SPEC to the CommonMark specification's spec.json")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var examples []struct {
		Example        int
		Markdown, HTML string
	}
	if err := json.Unmarshal(data, &examples); err != nil || len(examples) == 0 {
		t.Fatalf("%s holds no examples: %v", path, err)
	}
	passed := 0
	for _, example := range examples {
		if t.Run(fmt.Sprint(example.Example), func(t *testing.T) {
			d := markdown(example.Markdown)
			checkTelegram(t, d, 4096, 100)
			checkDiscord(t, d, 2000)
			// A link parts the words around it only when its address is shown as text.
			parted, joined := htmlText(example.HTML, "em", "strong", "code"), htmlText(example.HTML, "em", "strong", "code", "a")
			if !hasWordsInOrder(d.Text, parted) && !hasWordsInOrder(d.Text, joined) {
				t.Fatalf("%q became %q, want the words of %q", example.Markdown, d.Text, parted)
			}
		}) {
			passed++
		}
	}
	t.Logf("%d of %d examples are valid on both platforms with no words lost", passed, len(examples))
}

func hasWordsInOrder(text, want string) bool {
	shown := words(text)
	for _, word := range words(want) {
		at := slices.Index(shown, word)
		if at < 0 {
			return false
		}
		shown = shown[at+1:]
	}
	return true
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// htmlText returns the text of a page. Tags part words, except the inline ones.
func htmlText(page string, inline ...string) string {
	var text strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type == html.TextToken {
			text.WriteString(token.Data)
		} else if !slices.Contains(inline, token.Data) {
			text.WriteByte(' ')
		}
	}
	return text.String()
}
