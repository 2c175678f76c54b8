package han

import (
	"encoding/binary"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var repack = flag.Bool("repack", false, "write simplified.bin from testdata/simplified.txt")

// The text has each traditional character and then its simplified form.
func TestEachTraditionalCharacterIsSimplifiedOnce(t *testing.T) {
	text, err := os.ReadFile("testdata/simplified.txt")
	if err != nil {
		t.Fatal(err)
	}
	var packed []byte
	previous := []rune{0, 0}
	for pair := range slices.Chunk([]rune(strings.ReplaceAll(string(text), "\n", "")), 2) {
		packed = binary.AppendVarint(binary.AppendVarint(packed, int64(pair[0]-previous[0])), int64(pair[1]-previous[1]))
		previous = pair
		if !*repack && (Simplified(pair[0]) != pair[1] || Simplified(pair[1]) != pair[1]) {
			t.Errorf("%c gives %c, and %c gives %c", pair[0], Simplified(pair[0]), pair[1], Simplified(pair[1]))
		}
	}
	if *repack {
		if err := os.WriteFile("simplified.bin", packed, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !slices.Equal(packed, packedHan) {
		t.Error("simplified.bin is out of date; run this test with -repack")
	}
}
