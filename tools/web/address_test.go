package web

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"brolly/internal/say"
)

func TestAddressesAreClassified(t *testing.T) {
	for _, class := range []struct {
		public, nearby bool
		addresses      string
	}{
		{true, false, "1.1.1.1 172.32.0.1 100.128.0.1 198.20.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808"},
		{false, true, "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.100.100.200 " +
			":: ::1 fe80::1 fe80::1%eth0 fd00:ec2::254 ::ffff:127.0.0.1 64:ff9b::a00:1"},
		{false, false, "198.18.0.7 198.19.255.1 fc00::5 fdfe:dcba:9876::4 243.185.187.39 2001::1f0d:5322 192.0.2.1 " +
			"224.0.0.1 255.255.255.255 ff02::1 2002:7f00:1:: ::127.0.0.1 2606:4700::1%eth0"},
	} {
		for address := range strings.FieldsSeq(class.addresses) {
			addr := netip.MustParseAddr(address)
			if isPublic(addr) != class.public || isNearby(addr) != class.nearby || (refusal("host", addr) == nil) != class.public {
				t.Errorf("%s: public %v, nearby %v", address, isPublic(addr), isNearby(addr))
			}
		}
	}
	wantError(t, refusal("host", netip.Addr{}), say.WebPrivate)
	wantError(t, refusal("host", netip.MustParseAddr("198.18.0.7")), say.WebFakeIP)
}

func TestLocalNamesAndDisguisedAddressesAreNotPublic(t *testing.T) {
	for want, hosts := range map[bool]string{
		true:  "example.com example.com. 163.com 例子.中国 8.8.8.8 [2606:4700::1111]",
		false: "localhost LOCALHOST. a.localhost nas pi.local db.internal x.home.arpa 2130706433 0x7f.1 0177.0.0.1 127.1 127.0.0.1. １２７。０。０。１ [::1] a..",
	} {
		for host := range strings.FieldsSeq(hosts) {
			u, err := parseURL("http://" + host)
			if err != nil || mayBePublic(u.Hostname()) != want {
				t.Errorf("%s: want public %v (%v)", host, want, err)
			}
		}
	}
}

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
