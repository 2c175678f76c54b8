package when

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"brolly/internal/say"
)

var styles = []Style{{say.English, false}, {say.Chinese, false}, {say.English, true}, {say.Chinese, true}}

func TestRulesAreDescribedInWords(t *testing.T) {
	now := localTime(t, "2027-03-03T10:00", "Asia/Shanghai")
	for input, want := range map[string][2]string{
		"tomorrow at 9":            {"Thu 4 Mar 2027 09:00", "2027年3月4日 周四 09:00"},
		"every 120 minutes":        {"every 2 hours", "每2小时"},
		"every 150 minutes":        {"every 2 h 30 min", "每2小时30分钟"},
		"daily 7:30":               {"every day at 07:30", "每天 07:30"},
		"30 7 * * 1-5":             {"every weekday at 07:30", "每个工作日 07:30"},
		"每周一三五九点":                  {"every Mon, Wed and Fri at 09:00", "每周一、周三和周五 09:00"},
		"every other Monday":       {"every 2 weeks on Mon at 09:00", "每2周的周一 09:00"},
		"每月31号":                    {"every month on the 31st (or last day) at 09:00", "每月31号（没有则为月底） 09:00"},
		"0 8 L * *":                {"every month on the last day at 08:00", "每月最后一天 08:00"},
		"last Friday of the month": {"every month on the last Fri at 09:00", "每月最后一个周五 09:00"},
		"every June 2":             {"every year on the 2nd of Jun at 09:00", "每年6月2号 09:00"},
		"5 * * * *":                {"every hour at :05", "每小时的05分"},
		"0 8 31 * *":               {"cron “0 8 31 * *”", "cron“0 8 31 * *”"},
		"0 8 13 * 5":               {"cron “0 8 13 * 5” (on the date and also on the weekday)", "cron“0 8 13 * 5”（日期或星期符合其一即触发）"},
	} {
		rule := onlyRule(t, input, now)
		if got := [2]string{rule.Describe(styles[0]), rule.Describe(styles[1])}; got != want {
			t.Errorf("%q is worded %q, want %q", input, got, want)
		}
	}
}

func TestMomentsAreDescribedInWords(t *testing.T) {
	now := localTime(t, "2027-03-02T23:00", "UTC") // already the 3rd in Shanghai
	for at, want := range map[string][4]string{
		"2027-03-02T12:00": {"yesterday 12:00", "昨天 12:00", "yesterday 12:00 pm", "昨天 中午12:00"},
		"2027-03-03T15:04": {"today 15:04", "今天 15:04", "today 3:04 pm", "今天 下午3:04"},
		"2027-03-04T00:30": {"tomorrow 00:30", "明天 00:30", "tomorrow 12:30 am", "明天 凌晨0:30"},
		"2027-03-05T09:00": {"Fri 5 Mar 09:00", "3月5日 周五 09:00", "Fri 5 Mar 9:00 am", "3月5日 周五 上午9:00"},
		"2028-01-01T20:00": {"Sat 1 Jan 2028 20:00", "2028年1月1日 周六 20:00", "Sat 1 Jan 2028 8:00 pm", "2028年1月1日 周六 晚上8:00"},
	} {
		for i, style := range styles {
			if got := Moment(localTime(t, at, "Asia/Shanghai"), now, style); got != want[i] {
				t.Errorf("%s is worded %q, want %q", at, got, want[i])
			}
		}
	}
}

func TestSpansAreDescribedInWords(t *testing.T) {
	for d, want := range map[time.Duration][2]string{
		0:                               {"0 s", "0秒"},
		45 * time.Second:                {"45 s", "45秒"},
		125*time.Minute + 9*time.Second: {"2 h 5 min", "2小时5分钟"},
		-time.Hour:                      {"1 h", "1小时"},
		51*time.Hour + 20*time.Minute:   {"2 d 3 h", "2天3小时"},
	} {
		if got := [2]string{Span(d, say.English), Span(d, say.Chinese)}; got != want {
			t.Errorf("%v is worded %q, want %q", d, got, want)
		}
	}
}

func randomNow(t *testing.T, r *rand.Rand) time.Time {
	zones := []string{"Asia/Shanghai", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "UTC+5:45"}
	return localTime(t, "2027-01-01T00:00", zones[r.IntN(len(zones))]).Add(time.Duration(r.IntN(2*365*24*60)) * time.Minute)
}

func TestADescribedMomentParsesToTheSameTime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		now := randomNow(t, r)
		at := now.Add(time.Duration(1+r.IntN(1<<(5+r.IntN(17)))) * time.Minute)
		if !DaysLater(at, 0).Equal(at) {
			continue // Words cannot name the second pass of a repeated hour.
		}
		rule, err := Once(at, now)
		if err != nil {
			t.Fatal(err)
		}
		for _, style := range styles {
			for _, words := range []string{Moment(at, now, style), rule.Describe(style)} {
				if got := onlyRule(t, words, now); !reflect.DeepEqual(got, rule) {
					t.Fatalf("%q at %v reads as %v, want %v", words, now, got.At, rule.At)
				}
			}
		}
	}
}

func randomCalendar(r *rand.Rand) calendar {
	some := func(below, most int) (s set) {
		for range 1 + r.IntN(most) {
			s |= 1 << r.IntN(below)
		}
		return s
	}
	c := calendar{Unit: []unit{unitDay, unitWeek, unitMonth, unitYear}[r.IntN(4)], Step: []int{0, 0, 2, 3, 10}[r.IntN(5)]}
	for _, hour := range some(24, 3).members() {
		c.Clocks = append(c.Clocks, timeOfDay(60*hour+r.IntN(60)))
	}
	lastDate := 31
	if c.Unit == unitYear {
		c.Month = time.Month(1 + r.IntN(12))
		lastDate = daysIn(2028, c.Month)
	}
	switch {
	case c.Unit == unitDay:
	case c.Unit == unitWeek:
		c.Weekdays = some(7, 9).weekdays()
	case r.IntN(3) > 0:
		c.Days = some(lastDate+1, 3).ordinals()
	default:
		c.Nths, c.Weekdays = some(6, 2).ordinals(), []set{some(7, 1), some(7, 1), workdays}[r.IntN(3)].weekdays()
	}
	return c
}

func TestADescribedRepeatParsesToTheSameRule(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 400 {
		now := randomNow(t, r)
		interval, err := Every(time.Minute+time.Duration(r.IntN(1<<r.IntN(12)))*30*time.Second, now)
		if err != nil {
			t.Fatal(err)
		}
		for _, rule := range []Rule{interval, {Zone: now.Location().String(), Calendar: randomCalendar(r)}} {
			if rule.Calendar.Step > 1 {
				// The words leave out where the count starts, which is the first day that fits.
				everyOne := rule.Calendar
				everyOne.Step = 0
				rule.Calendar.From = everyOne.next(Wall(now)).Format(time.DateOnly)
			}
			for _, style := range styles {
				words := rule.Describe(style)
				if got := onlyRule(t, words, now); !reflect.DeepEqual(got, rule) {
					t.Fatalf("%q at %v reads as %+v, want %+v", words, now, got, rule)
				}
			}
		}
	}
}
