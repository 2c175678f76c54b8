package markup

import (
	"bytes"
	"unicode"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// emphasisParser reads *, _ and ~~ as GitHub does, with three exceptions. Next to Chinese, which has
// no spaces, a mark works even beside punctuation. A lone ~ is a range, as in 20~25°C. An _ within a
// URL opens nothing.
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte("*_~") }

func (emphasisParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	mark := parser.ScanDelimiter(line, before, 1, emphasisMark(line[0]))
	if mark.Char == '~' && (mark.Length != 2 || before == '~') {
		return nil
	}
	after := ' '
	if mark.Length < len(line) {
		after = util.ToRune(line, mark.Length)
	}
	switch {
	case mark.Length > maxRun:
		mark.CanOpen, mark.CanClose = false, false
	case mark.Char == '_':
		mark.CanOpen = mark.CanOpen && !endsInURL(block.Source()[:segment.Start])
	case isWide(before) || isWide(after):
		mark.CanOpen = !unicode.IsSpace(after)
		mark.CanClose = !unicode.IsSpace(before)
	}
	mark.Segment = segment.WithStop(segment.Start + mark.Length)
	block.Advance(mark.Length)
	pc.PushDelimiter(mark)
	return mark
}

func endsInURL(source []byte) bool {
	word := source[max(len(source)-maxAddress, 0):]
	word = word[bytes.LastIndexAny(word, " \t\n)>")+1:]
	return bytes.Contains(word, []byte("://"))
}

// emphasisMark pairs runs of one character.
type emphasisMark byte

func (m emphasisMark) IsDelimiter(b byte) bool { return b == byte(m) }

func (emphasisMark) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (m emphasisMark) OnMatch(length int) ast.Node {
	if m == '~' {
		return gfm.NewStrikethrough()
	}
	return ast.NewEmphasis(length)
}
