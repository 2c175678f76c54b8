package pdftext

import (
	"math"
	"strings"
	"unicode"

	"github.com/ledongthuc/pdf"
)

// Distances between two runs of text, as shares of the font's size.
const (
	wordGap = 0.15
	lineGap = 0.6
)

const maxFormDepth = 8

// matrix is an affine transform, in the order in which PDF writes one.
type matrix [6]float64

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

// style is the part of the graphics state that places text.
type style struct {
	transform                         matrix
	font                              *font
	size, leading, charGap, spaceGrow float64
}

// pen follows a page's drawing operators. A PDF seldom holds spaces or line
// ends, only positions, and the parser's own plain text runs words together.
type pen struct {
	style
	saved        []style
	line, cursor matrix
	endX, endY   float64 // where the last text ended on the page
	text         strings.Builder
}

// readPage returns a page's text, or as much as came before any damage.
func readPage(document *pdf.Reader, number int) (text string, whole bool) {
	p := &pen{style: style{transform: shift(0, 0)}}
	defer func() {
		whole = recover() == nil && whole
		text = strings.TrimSpace(p.text.String())
	}()
	page := document.Page(number)
	if contents := page.V.Key("Contents"); !contents.IsNull() {
		p.draw(contents, page.Resources(), 0)
	}
	return "", !page.V.IsNull()
}

func (p *pen) draw(contents, resources pdf.Value, depth int) {
	fonts := map[string]*font{}
	pdf.Interpret(contents, func(stack *pdf.Stack, operator string) {
		var args [6]pdf.Value
		for i := stack.Len() - 1; i >= 0; i-- {
			if value := stack.Pop(); i < len(args) {
				args[i] = value
			}
		}
		switch name := args[0].Name(); operator {
		case "Tf":
			if fonts[name] == nil {
				fonts[name] = loadFont(resources.Key("Font").Key(name))
			}
			p.font, p.size = fonts[name], args[1].Float64()
		case "Do":
			if form := resources.Key("XObject").Key(name); form.Key("Subtype").Name() == "Form" && depth < maxFormDepth {
				p.drawForm(form, resources, depth+1)
			}
		default:
			p.apply(operator, args)
		}
	})
}

func (p *pen) drawForm(form, resources pdf.Value, depth int) {
	if own := form.Key("Resources"); !own.IsNull() {
		resources = own
	}
	outer := p.style
	p.draw(form, resources, depth)
	p.style = outer
}

func (p *pen) apply(operator string, args [6]pdf.Value) {
	var numbers matrix
	for i, arg := range args {
		numbers[i] = arg.Float64()
	}
	switch operator {
	case "q":
		p.saved = append(p.saved, p.style)
	case "Q":
		if last := len(p.saved) - 1; last >= 0 {
			p.style, p.saved = p.saved[last], p.saved[:last]
		}
	case "cm":
		p.transform = numbers.then(p.transform)
	case "BT":
		p.line, p.cursor = shift(0, 0), shift(0, 0)
	case "Tm":
		p.line, p.cursor = numbers, numbers
	case "Tc":
		p.charGap = numbers[0]
	case "Tw":
		p.spaceGrow = numbers[0]
	case "TL":
		p.leading = numbers[0]
	case "TD":
		p.leading = -numbers[1]
		p.startLine(numbers[0], numbers[1])
	case "Td":
		p.startLine(numbers[0], numbers[1])
	case "T*", "'", `"`:
		p.startLine(0, -p.leading)
		p.show(args[0].RawString() + args[2].RawString())
	case "Tj":
		p.show(args[0].RawString())
	case "TJ":
		for i := range args[0].Len() {
			item := args[0].Index(i)
			p.show(item.RawString())
			p.cursor = shift(-item.Float64()/1000*p.size, 0).then(p.cursor)
		}
	}
}

func (p *pen) startLine(x, y float64) {
	p.line = shift(x, y).then(p.line)
	p.cursor = p.line
}

func (p *pen) show(codes string) {
	if codes == "" || p.font == nil || p.text.Len() > maxText {
		return
	}
	text := strings.Map(printable, p.font.encoding.Decode(codes))
	p.separate(text)
	p.text.WriteString(ligatures.Replace(text))
	p.cursor = shift(p.font.advance(codes, p.style), 0).then(p.cursor)
	end := p.cursor.then(p.transform)
	p.endX, p.endY = end[4], end[5]
}

// separate writes the space or line end that the distance from the last text
// stands for. It measures along the baseline, since pages can be rotated.
func (p *pen) separate(next string) {
	at := p.cursor.then(p.transform)
	em := (at[0]*at[0] + at[1]*at[1]) * math.Abs(p.size)
	dx, dy := at[4]-p.endX, at[5]-p.endY
	along, across := (dx*at[0]+dy*at[1])/em, (dy*at[0]-dx*at[1])/em
	switch {
	case math.Abs(across) > lineGap:
		p.text.WriteByte('\n')
	case strings.HasSuffix(p.text.String(), " "), strings.HasPrefix(next, " "):
	case along > wordGap, along < -2:
		p.text.WriteByte(' ')
	}
}

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

func printable(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsControl(r), r == unicode.ReplacementChar:
		return -1
	}
	return r
}
