package pdftext

import (
	"cmp"

	"github.com/ledongthuc/pdf"
)

// font holds glyph widths in thousandths of the font's size.
type font struct {
	encoding     pdf.TextEncoding
	codeBytes    int
	widths       map[int]float64
	defaultWidth float64
}

func loadFont(dict pdf.Value) *font {
	parsed := pdf.Font{V: dict}
	f := &font{encoding: parsed.Encoder(), codeBytes: 1, widths: map[int]float64{}, defaultWidth: 500}
	if dict.Key("Subtype").Name() != "Type0" {
		f.setWidths(parsed.FirstChar(), dict.Key("Widths"))
		if scale := dict.Key("FontMatrix").Index(0).Float64(); scale != 0 {
			for code := range f.widths {
				f.widths[code] *= scale * 1000
			}
		}
		return f
	}

	// The widths of a composite font come as "first [widths]" or "first last width".
	glyphs := dict.Key("DescendantFonts").Index(0)
	f.codeBytes = 2
	f.defaultWidth = cmp.Or(glyphs.Key("DW").Float64(), 1000)
	runs := glyphs.Key("W")
	for i := 0; i+1 < runs.Len(); i += 2 {
		first, next := int(runs.Index(i).Int64()), runs.Index(i+1)
		if next.Kind() == pdf.Array {
			f.setWidths(first, next)
			continue
		}
		width := runs.Index(i + 2).Float64()
		for code := first; code <= int(next.Int64()); code++ {
			f.widths[code] = width
		}
		i++
	}
	return f
}

func (f *font) setWidths(first int, widths pdf.Value) {
	for i := range widths.Len() {
		f.widths[first+i] = widths.Index(i).Float64()
	}
}

// advance is how far showing codes moves the cursor.
func (f *font) advance(codes string, s style) float64 {
	var total float64
	for ; len(codes) >= f.codeBytes; codes = codes[f.codeBytes:] {
		code := int(codes[0])
		if f.codeBytes == 2 {
			code = code<<8 | int(codes[1])
		} else if code == ' ' {
			total += s.spaceGrow
		}
		width, known := f.widths[code]
		if !known {
			width = f.defaultWidth
		}
		total += width/1000*s.size + s.charGap
	}
	return total
}
