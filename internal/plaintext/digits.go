package plaintext

import (
	"slices"
	"strconv"
	"strings"

	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
)

var chineseNumber = lazy.CompileWords(`[一二两三四五六七八九十]+`)

// InDigits rewrites a text's Chinese numbers, which must be below a hundred.
func InDigits(text string) string {
	return chineseNumber.ReplaceAllStringFunc(text, func(number string) string {
		n := 0
		for _, r := range strings.ReplaceAll(han.Fold(number), "两", "二") {
			if r == '十' {
				n = max(n, 1) * 10
			} else {
				n += slices.Index([]rune("一二三四五六七八九"), r) + 1
			}
		}
		return strconv.Itoa(n)
	})
}
