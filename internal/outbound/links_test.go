package outbound

import (
	"slices"
	"strings"
	"testing"
)

func TestCanonicalDropsOnlyTheFragment(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://Example.COM#top":            "https://example.com/",
		"https://example.com?":               "https://example.com/?",
		"https://example.com:443/A/../b/#%z": "https://example.com:443/A/../b/",
		"https://example.com/a%2Fb?b=2&a=1":  "https://example.com/a%2Fb?b=2&a=1",
		"https://例子.中国/上?q=海 a":              "https://xn--fsqu00a.xn--fiqs8s/%E4%B8%8A?q=%E6%B5%B7%20a",
		"https://secret@example.com":         "https://secret@example.com",
		"not a link":                         "not a link",
	} {
		if got := Canonical(address); got != want || Canonical(got) != got {
			t.Errorf("Canonical(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestLinksAreFoundInProseAndMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"See https://a.org/x, then HTTP://b.org/y?q=1&r=2. Or https://a.org/x!": "https://a.org/x HTTP://b.org/y?q=1&r=2",
		"(https://a.org/Go_(game)) **https://b.org** 'https://c.org'":           "https://a.org/Go_(game) https://b.org https://c.org",
		`[https://a.org](https://b.org/x_ "title") <https://c.org/2024年>`:       "https://a.org https://b.org/x_ https://c.org/2024年",
		"看看https://a.org/p1这个，还有（https://b.org/wiki/上海）。https://c.org。":         "https://a.org/p1 https://b.org/wiki/上海 https://c.org",
		`{"u":"http://[2606:4700::1]:8080/a"} https://a.org/café👍`:              "http://[2606:4700::1]:8080/a https://a.org/café",
		"https://a.org/web/https://b.org/":                                      "https://a.org/web/https://b.org/",
		"ftp://a.org https:// ://x http://...":                                  "",
	} {
		if got := Links(text); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Links(%q) = %q", text, got)
		}
	}
}
