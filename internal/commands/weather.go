package commands

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/schedules"
	"brolly/schedules/when"
	"brolly/tools/weather"
)

// askForPlace words a missing place with the command that would give one.
func askForPlace(err error, command string) error {
	if errors.Is(err, say.WeatherNoPlace) {
		return say.CommandNoPlace.Err(command)
	}
	return err
}

// placeIn drops the words around a place. Both days are always shown, so a day's name says nothing.
func placeIn(question string) string {
	const marks = " ,，?？"
	// 天气 goes first, or 昆明天气 would lose its 明天.
	question = strings.TrimSuffix(strings.Trim(question, marks), "天气")
	question = regexp.MustCompile(`(?i)\b(today|tomorrow)\b|[今明]天的?|的$`).ReplaceAllString(question, "")
	return strings.Trim(question, marks)
}

func (s *Set) weather(r *bot.Request) error {
	place, err := r.Prefs.Locate(r.Ctx, s.Weather, placeIn(r.Text))
	if err != nil {
		return askForPlace(err, "/weather")
	}
	forecast, err := s.Weather.Forecast(r.Ctx, place)
	if err != nil {
		return err
	}
	days := make([]weather.Day, 2)
	for i, which := range []string{"today", "tomorrow"} {
		if days[i], err = forecast.Day(which, time.Now()); err != nil {
			return err
		}
	}
	m := queue.Text(weather.Outlook(days, r.Prefs.Weather()), weather.Credit(r.Lang))
	m.Own = place.Own()
	return r.Say(m)
}

func (s *Set) brief(r *bot.Request) error {
	text, onlyIfWet := option(r.Text, "umbrella", "带伞")
	text, weekdays := option(text, "weekdays", "工作日")
	reading, err := readDaily(text, cmp.Or(r.Prefs.Zone, "UTC"), r.Now())
	if errors.Is(err, when.ErrNotUnderstood) {
		if onlyIfWet || weekdays || strings.ContainsAny(text, "0123456789点") {
			return say.BriefHow.Err()
		}
		return s.briefNow(r)
	} else if err != nil {
		return err
	}
	job, err := s.Scheduler.Draft(r.Ctx, r.Prefs, schedules.Wish{
		Kind:     schedules.Brief,
		Location: strings.TrimPrefix(reading.Text, "in "),
	})
	if err != nil {
		return askForPlace(err, "/brief 07:30")
	}
	if reading, err = readDaily(text, cmp.Or(r.Prefs.Zone, job.Place.Zone), r.Now()); err != nil {
		return err
	}
	for i := 0; weekdays && i < len(reading.Rules); i++ {
		if reading.Rules[i], err = reading.Rules[i].OnWeekdays(); err != nil {
			return err
		}
	}
	job.OnlyIfWet = onlyIfWet
	reading.Workdays = reading.Workdays || weekdays
	return s.add(r, job, reading)
}

// readDaily takes a time of day with no day, before or after the rest, to mean every day.
func readDaily(text, zone string, now time.Time) (when.Reading, error) {
	reading, err := schedules.ReadTime(text, zone, now)
	if err == nil && reading.Rules[0].Repeats() {
		return reading, nil
	}
	if err == nil && reading.Text != "" {
		text = strings.Replace(text, reading.Text, "", 1) + " " + reading.Text
	}
	for _, daily := range []string{"every day ", "every day at ", "每天"} {
		if repeating, err := schedules.ReadTime(daily+strings.TrimSpace(text), zone, now); err == nil && !repeating.AssumedClock {
			return repeating, nil
		}
	}
	return reading, err
}

func (s *Set) briefNow(r *bot.Request) error {
	place, err := r.Prefs.Locate(r.Ctx, s.Weather, r.Text)
	if errors.Is(err, say.WeatherNoPlace) {
		return say.BriefHow.Err()
	} else if err != nil {
		return err
	}
	return r.Say(s.Scheduler.BriefNow(r.Ctx, r.Caller, r.Prefs, place).WithText(say.BriefDaily.In(r.Lang)))
}
