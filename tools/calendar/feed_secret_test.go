package calendar

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func TestAFeedsOwnAddressIsTakenOutOfItsEvents(t *testing.T) {
	const rest = "cal.test/ann1990.smith%40a.test/private-4f9a1c77/basic.ics?from=20270301T090000Z&tags=a,b"
	address, err := url.Parse("https://" + rest)
	if err != nil {
		t.Fatal(err)
	}
	for name, printed := range map[string]string{
		"whole":           "https://" + rest,
		"as webcal":       "webcal://" + rest,
		"escaped":         strings.NewReplacer(",", `\,`, "%40", "@").Replace(rest),
		"folded":          strings.Replace(rest, "4f9a", "4f| 9a", 1),
		"in another link": "https://other.test/add?url=" + url.QueryEscape(address.String()),
		"as its web page": "https://cal.test/private-4f9a1c77/calendar.html",
		"where it is cut": strings.Repeat("x", maxNoteChars-55) + " https://" + rest,
	} {
		text := feed("DTSTART:20270301T090000Z|SUMMARY:Tea with ann1990.smith@a.test|LOCATION:" + printed + "|DESCRIPTION:" + printed)
		read, err := parseFeed(withoutAddresses([]byte(text), address))
		if err != nil || len(read.Entries) != 1 {
			t.Fatalf("%s: got %+v, %v", name, read, err)
		}
		if e := read.Entries[0]; strings.Contains(fmt.Sprint(e), "4f9") || e.Title != "Tea with ann1990.smith@a.test" {
			t.Errorf("%s: got %+v", name, e)
		}
	}
}
