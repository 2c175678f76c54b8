package when

import (
	"errors"
	"regexp"
	"testing"

	"brolly/internal/say"
)

func TestSeveralTimesADayIsDeclinedWithExamplesThatWork(t *testing.T) {
	now := localTime(t, "2027-03-03T10:00", "Asia/Shanghai")
	for _, text := range []string{"twice a day pills", "take pills 3 times a day", "pills twice daily", "twice a week gym", "每天两次 吃药", "一天三次吃药", "每周两次健身"} {
		if _, err := Parse(text, now); !errors.Is(err, ErrNotUnderstood) || !errors.Is(err, say.Phrase("when.name_each")) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if _, err := Parse("some day soon", now); errors.Is(err, say.Phrase("when.name_each")) {
		t.Errorf("got %v", err)
	}
	for _, lang := range []say.Lang{say.English, say.Chinese} {
		examples := regexp.MustCompile(`“(.+?)”`).FindAllStringSubmatch(lang.Say("when.name_each", ""), -1)
		if len(examples) == 0 {
			t.Errorf("%s has no example", lang)
		}
		for _, example := range examples {
			for _, text := range []string{example[1] + " pills", "pills " + example[1]} {
				if reading, err := Parse(text, now); err != nil || len(reading.Rules) != 1 || reading.Text != "pills" {
					t.Errorf("%s: got %+v, %v", text, reading, err)
				}
			}
		}
	}
}
