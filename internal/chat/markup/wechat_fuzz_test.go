package markup

import (
	"strings"
	"testing"
)

func FuzzWeChatPiecesFit(f *testing.F) {
	f.Add(strings.Repeat("**a** ~~b~~ \\*c\\* [d](https://e.example/) 🌧 $\\frac{x^2}{\\sqrt[3]{y_1}}$\n> `f`\n", 4))
	f.Fuzz(func(t *testing.T, text string) {
		for _, piece := range SplitWeChat(Compose(Segment{Format: AsMarkdown, Text: text}), 60) {
			if UTF16Len(piece.WeChat()) > 60 {
				t.Errorf("%q is too long", piece.WeChat())
			}
		}
	})
}
