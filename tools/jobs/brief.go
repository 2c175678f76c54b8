package jobs

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/geo"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/schedules/when"
)

// clockSign matches what shows that a text was meant to hold a time. Digits alone may be a postcode.
var clockSign = lazy.Compile(`(?i)\pN\s*([:：]|[ap]\.?m\b)|[\pN一二两三四五六七八九十][点點]`)

// readBrief reads the text of a /brief that names a time, as of now in a zone.
func readBrief(text, zone string, now time.Time, how when.Options) (schedules.Order, when.Reading, error) {
	choice, text, err := cutParts(text)
	if err != nil {
		return schedules.Order{}, when.Reading{}, err
	}
	text, onlyIfWet := bot.Option(text, "umbrella", "带伞")
	text, _ = bot.Option(text, "only")
	text, weekdays := bot.Option(text, "weekdays")
	text, workdays := bot.Option(text, "workdays", "工作日")
	reading, err := readWithPlace(text, func(part string) (when.Reading, error) { return readDaily(part, cmp.Or(zone, "UTC"), now, how) })
	switch unread := errors.Is(err, when.ErrNotUnderstood); {
	case unread && (onlyIfWet || weekdays || workdays || clockSign.MatchString(text)):
		err = say.Error("brief.how")
	case unread:
		err = cmp.Or(checkPlace(text), err)
	case err == nil:
		err = checkPlace(reading.Text)
	}
	if weekdays {
		how.Country = nil // weekdays follow no country's holidays
	}
	for i := 0; err == nil && (weekdays || workdays) && i < len(reading.Rules); i++ {
		reading.Rules[i], err = reading.Rules[i].OnWorkdays(how)
		reading.Workdays = workdays && reading.Rules[i].Country() == ""
	}
	return schedules.Order{Kind: schedules.Brief, Location: strings.TrimPrefix(reading.Text, "in "), OnlyIfWet: onlyIfWet, Parts: choice.applyTo(nil)}, reading, err
}

// wantedNow tells a brief that is wanted now, which names no time, from one that is to be scheduled or changed.
func wantedNow(text string) bool {
	_, _, err := readBrief(text, "", time.Now(), when.Options{})
	return errors.Is(err, when.ErrNotUnderstood) && !briefEdit.MatchString(text)
}

// briefUse counts fetching an address as more than showing, since the address could carry private words away.
func briefUse(text string) bot.Use {
	if wantedNow(text) && !strings.Contains(text, "://") {
		return bot.Shows
	}
	return bot.Writes
}

func (f Service) brief(r *bot.Request) error {
	if edit := briefEdit.FindStringSubmatch(r.Text); edit != nil {
		return f.editBrief(r, edit[1], edit[2])
	} else if wantedNow(r.Text) {
		return f.briefNow(r)
	}
	how := r.Prefs.TimeOptionsWith(r.Ctx, f.Places)
	order, _, err := readBrief(r.Text, r.Prefs.Zone, r.Now(), how)
	if err != nil {
		return err
	}
	job, err := f.draft(r, order)
	if err != nil {
		return geo.AskFor(err, "/brief 07:30")
	}
	if err := f.checker.CheckParts(job, r.Prefs); err != nil {
		return err
	}
	// If the person's zone is not known, the place's stands in.
	if r.Prefs.Zone == "" && !order.HasPlace() {
		return say.Error("job.no_zone")
	}
	_, reading, err := readBrief(r.Text, cmp.Or(r.Prefs.Zone, job.Place.Zone), r.Now(), how)
	if err != nil {
		return err
	}
	return f.schedule(r, job, reading)
}

// readDaily is like ReadTime, but takes a time of day without a day to mean every day. The time may come before or
// after the rest of the text.
func readDaily(text, zone string, now time.Time, how when.Options) (when.Reading, error) {
	reading, err := schedules.ReadTime(text, zone, now, how)
	if err == nil && reading.Rules[0].Repeats() {
		return reading, nil
	}
	if err == nil && reading.Text != "" {
		text = strings.Replace(text, reading.Text, "", 1) + " " + reading.Text
	}
	for _, daily := range []string{"every day ", "every day at ", "每天"} {
		if repeating, err := schedules.ReadTime(daily+strings.TrimSpace(text), zone, now, how); err == nil && !repeating.AssumedClock {
			return repeating, nil
		}
	}
	return reading, err
}

// briefNow shows the chat's next brief, or a new one if the text says what it is to hold. It marks nothing as reported.
func (f Service) briefNow(r *bot.Request) error {
	job, err := f.briefToShow(r)
	if errors.Is(err, say.Phrase("weather.no_place")) {
		return say.Error("brief.how")
	} else if err != nil {
		return err
	}
	job.Rule.Zone, job.OnlyIfWet = r.Prefs.Zone, false
	found, err := f.checker.Brief(r.Ctx, job, r.Prefs, true)
	m := found.Message
	if m.Words() == "" {
		m = m.WithText(r.Lang.Say("brief.nothing"))
	}
	if job.ID == 0 {
		m = m.WithText(r.Lang.Say("brief.daily"))
	}
	if err != nil {
		return err
	}
	return r.Say(m)
}

func (f Service) briefToShow(r *bot.Request) (schedules.Job, error) {
	scheduled, err := store.Read(f.DB, func(tx *store.Tx) []schedules.Job { return briefsOf(tx, r.Caller) })
	if err != nil {
		return schedules.Job{}, err
	} else if r.Text == "" && len(scheduled) > 0 && scheduled[0].Parts != nil {
		// Whoever asks sees only what they may.
		scheduled[0].Caller = r.Caller
		return scheduled[0], nil
	}
	choice, location, _ := cutParts(r.Text) // wantedNow has read it
	job, err := f.draft(r, schedules.Order{Kind: schedules.Brief, Location: location, Parts: choice.applyTo(nil)})
	return job, cmp.Or(err, f.checker.CheckParts(job, r.Prefs))
}
