package plaintext

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xc4\xe3\xba\xc3\xa3\xac\xca\xc0\xbd\xe7"), "")
	f.Add([]byte("\xff\xfea\x00"), "gb2312")
	f.Fuzz(func(t *testing.T, data []byte, label string) {
		text := Decode(data, label)
		if !utf8.ValidString(text) || label == "" && IsUTF8(data) && text != strings.TrimPrefix(string(data), "\uFEFF") {
			t.Errorf("got %q", text)
		}
	})
}

// A loose replacement never cuts a character of the file in two.
func FuzzReplaceLoosely(f *testing.F) {
	f.Add("She said “wait — ５ ﬁsh”。\n  你好， 世界", `said "wait - 5 fish"`, `said "go - 6 fish"`)
	f.Fuzz(func(t *testing.T, text, old, replacement string) {
		start, end, with, count := ReplaceLoosely(text, old, replacement)
		edited := text[:start] + with + text[end:]
		if count == 1 && utf8.ValidString(text+" "+old+" "+replacement) && !utf8.ValidString(edited) {
			t.Errorf("got %q", edited)
		}
	})
}
