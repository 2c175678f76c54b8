package lists

import (
	"slices"
	"strings"
	"testing"
	"unicode"
)

// A request has a verb that /list knows, and splitting its items loses nothing but what stands between them.
func FuzzRequest(f *testing.F) {
	for _, seed := range []string{
		"shopping eggs, 1,000 pins; https://a.test/?b=1,2", "add eggs", "购物 完成 鸡蛋，牛奶", "stop sharing shopping",
		"shopping rename to party", "shopping page 2", "todo delete old photos",
	} {
		f.Add(seed)
	}
	withoutGaps := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("，、;；,", r) }), "")
	}
	verbs := []string{"show", "rename", "add", "done", "clear", "share", "unshare"}
	f.Fuzz(func(t *testing.T, text string) {
		if q, err := readRequest(text); err == nil && !slices.Contains(verbs, q.verb) {
			t.Errorf("got %+v", q)
		}
		if items := splitItems(text); slices.Contains(items, "") || withoutGaps(strings.Join(items, ",")) != withoutGaps(text) {
			t.Errorf("the items are %q", items)
		}
	})
}
