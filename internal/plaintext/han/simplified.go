// Package han lets traditional Chinese be compared with simplified. What it returns is never to be shown.
package han

import (
	_ "embed"
	"encoding/binary"
	"strings"
	"sync"
)

// packedHan is testdata/simplified.txt at less than half its size. For each traditional character, it has two varints:
// how far that is from the one before, and the same for its simplified form. It decides what the search index
// stores, so a change to it needs a new format version there. OPENCC says where it comes from, and has its licence.
//
//go:embed simplified.bin
var packedHan []byte

// The characters of the table lie in this range.
const firstHan, lastHan = 0x3400, 0x9fff

// simplifiedHan has the simplified form of each character from firstHan on, or 0. It is unpacked for the first Chinese text.
var simplifiedHan = sync.OnceValue(func() []uint16 {
	table := make([]uint16, lastHan-firstHan+1)
	var traditional, simple int64
	for data := packedHan; len(data) > 0; {
		step, size := binary.Varint(data)
		simpleStep, simpleSize := binary.Varint(data[size:])
		traditional, simple, data = traditional+step, simple+simpleStep, data[size+simpleSize:]
		table[traditional-firstHan] = uint16(simple)
	}
	return table
})

// Simplified returns the simplified form of a traditional Chinese character, and any other character as it is.
func Simplified(r rune) rune {
	if firstHan <= r && r <= lastHan {
		if simple := simplifiedHan()[r-firstHan]; simple != 0 {
			return rune(simple)
		}
	}
	return r
}

// Fold gives one spelling to a text in either script.
func Fold(text string) string { return strings.Map(foldRune, text) }

// foldRune also joins 帳 and 賬, which the table keeps apart although both are written in 记账.
func foldRune(r rune) rune {
	if r = Simplified(r); r == '帐' {
		return '账'
	}
	return r
}

// Variants returns the other characters that fold to a simplified one.
func Variants(simple rune) (others string) {
	if simple < firstHan || simple > lastHan {
		return ""
	}
	for i, form := range simplifiedHan() {
		if rune(form) == simple {
			others += string(rune(firstHan + i))
		}
	}
	if simple == '账' {
		others += "帐帳"
	}
	return others
}
