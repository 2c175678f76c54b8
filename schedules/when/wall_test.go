package when

import (
	"errors"
	"testing"
	"time"

	"brolly/internal/say"
)

func TestLocalReadsClockReadingsAndOffsets(t *testing.T) {
	for text, want := range map[string]string{
		"2027-01-10T10:03":          "2027-01-10T10:03:00-05:00",
		"\t2027-01-10 10:03:20\r\n": "2027-01-10T10:03:20-05:00",
		"2027-01-10T10:03:00+08:00": "2027-01-09T21:03:00-05:00",
		"2027-01-10T10:03Z":         "2027-01-10T05:03:00-05:00",
		"2027-03-14T02:30":          "2027-03-14T03:00:00-04:00",
		"2027-11-07T01:30":          "2027-11-07T01:30:00-04:00",
		"2060-03-14T02:30":          "2060-03-14T03:00:00-04:00",
	} {
		if got := localTime(t, text, "America/New_York").Format(time.RFC3339); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", "tomorrow", "2027-01-10", "2027-02-30T10:00", "2027-01-10T25:00"} {
		if _, err := Local(text, time.UTC); !errors.Is(err, say.WhenBadLocal) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestDurationReadsWeeksDaysAndSmallerUnits(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "1h30m": 90 * time.Minute, "1H 30M": 90 * time.Minute,
		"2d": 48 * time.Hour, "1.5d": 36 * time.Hour, "1w": 168 * time.Hour, "1w1d1h": 193 * time.Hour,
	} {
		if got, err := Duration(text); err != nil || got != want {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "10", "0s", "-1h", "-1d", "1d-1h", "d", "1e3d", "soon", "99999999w"} {
		if _, err := Duration(text); !errors.Is(err, say.WhenBadDuration) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestDaysLaterKeepsTheClock(t *testing.T) {
	for from, want := range map[string]string{
		"2027-03-13T09:00": "2027-03-14T09:00:00-04:00",
		"2027-03-13T02:30": "2027-03-14T03:00:00-04:00",
		"2027-11-06T01:30": "2027-11-07T01:30:00-04:00",
	} {
		if got := DaysLater(localTime(t, from, "America/New_York"), 1).Format(time.RFC3339); got != want {
			t.Errorf("a day after %s is %s, want %s", from, got, want)
		}
	}
}
