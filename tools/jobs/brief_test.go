package jobs

import (
	"errors"
	"testing"
	"time"

	"brolly/internal/say"
	"brolly/schedules/almanac"
	"brolly/schedules/when"
)

// briefMeaning writes what the text of a /brief comes to: its schedule and its place.
func briefMeaning(text string) string {
	inChina := when.Options{Country: func() string { return almanac.China }}
	order, reading, err := readBrief(text, "Asia/Shanghai", time.Date(2027, 1, 6, 4, 0, 0, 0, time.UTC), inChina)
	switch {
	case errors.Is(err, when.ErrNotUnderstood):
		return "now"
	case errors.Is(err, say.Phrase("brief.not_place")), errors.Is(err, say.Phrase("brief.how")):
		return "declined"
	case err != nil:
		return err.Error()
	case len(reading.Rules) > 1:
		return "asks which"
	}
	return reading.Rules[0].Describe(when.Style{}) + " | " + order.Location
}

func TestAScheduleIsNeverTakenForABriefsPlace(t *testing.T) {
	for _, text := range []string{
		"07:30 every school day", "07:30 Shanghai every school day", "every school day 07:30 Shanghai", "every school day",
		"07:30 on school days", "07:30 schooldays", "07:30 in term time", "07:30 except school holidays", "07:30 twice a week",
		"twice a day", "07:30 Shanghai on Mondays", "07:30 Shanghai Mon Wed Fri", "07:30 Shanghai 18:00", "07:30 biweekly",
		"07:30 when it is cold", "七点半 上学日", "每个上学日七点半 上海", "7:30 上海 上学的日子", "7:30 寒暑假除外", "每天两次",
	} {
		if got := briefMeaning(text); got != "declined" {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestAPlaceThatSoundsLikeATimeIsStillAPlace(t *testing.T) {
	for _, place := range []string{
		"Thursday Island", "Friday Harbor", "Christmas Island", "Winter Park", "Sun City", "Three Rivers", "Daytona Beach",
		"Frankfurt am Main", "Notting Hill", "Lodi, CA 95240", "周口", "日照", "天津", "三亚", "十堰", "四平", "上饶",
	} {
		if err := checkPlace(place); err != nil {
			t.Error(err)
		}
	}
}

func TestABriefTakesTheSchedulesThatAReminderTakes(t *testing.T) {
	for text, want := range map[string]string{
		"every weekday 07:30 Shanghai":           "every weekday at 07:30 | Shanghai",
		"07:30 weekdays except Jan 23 to Feb 21": "every weekday at 07:30, except Sat 23 Jan 2027 to Sun 21 Feb 2027 | ",
		"every day at 8:00 and 20:00 Rome":       "every day at 08:00 and 20:00 | Rome",
		"每个工作日七点半 上海":                            "every working day (China) at 07:30 | 上海",
		"周一到周五七点半 除了1月23日到2月21日":                 "every weekday at 07:30, except Sat 23 Jan 2027 to Sun 21 Feb 2027 | ",
		"每天8点和20点":                               "every day at 08:00 and 20:00 | ",
		"07:30 every Monday Shanghai":            "every Mon at 07:30 | Shanghai",
		"07:30 on weekends":                      "every Sat and Sun at 07:30 | ",
		"07:30 Shanghai except holidays":         "every day at 07:30, except public holidays (China) | Shanghai",
		"07:30 except holidays with mail":        "every day at 07:30, except public holidays (China) | ",
		"每天七点半 节假日除外":                            "every day at 07:30, except public holidays (China) | ",
		"07:30 except Sunday with holidays":      "every day at 07:30, except Sun | ",
		"Shanghai":                               "now",
	} {
		if got := briefMeaning(text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
