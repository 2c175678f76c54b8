package calendar

import (
	"testing"

	"brolly/internal/say"
)

func TestARuleIsWordedOnlyIfNothingIsLost(t *testing.T) {
	for _, c := range []struct {
		lang       say.Lang
		rule, want string
	}{
		{say.English, "", ""},
		{say.English, "FREQ=DAILY", "It repeats every day"},
		{say.English, "FREQ=WEEKLY;BYDAY=MO,WE", "It repeats every week on Mon, Wed"},
		{say.Chinese, "FREQ=WEEKLY;BYDAY=SA,SU", "每周重复：周六、周日"},
		{say.English, "FREQ=WEEKLY;BYDAY=MO;COUNT=3", "It repeats by the rule FREQ=WEEKLY;BYDAY=MO;COUNT=3"},
		{say.English, "FREQ=MONTHLY;BYDAY=MO", "It repeats by the rule FREQ=MONTHLY;BYDAY=MO"},
		{say.Chinese, "FREQ=DAILY;INTERVAL=2", "按规则 FREQ=DAILY;INTERVAL=2 重复"},
	} {
		if got := describeRepeats(c.rule, c.lang); got != c.want {
			t.Errorf("%s: got %q, want %q", c.rule, got, c.want)
		}
	}
}
