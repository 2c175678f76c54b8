package commands

import (
	"errors"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/say"
	"brolly/schedules"
	"brolly/schedules/when"
	"brolly/tools/mailbox"
	"brolly/tools/web"
)

func (s *Set) watchMail(r *bot.Request, query string) error {
	job, err := s.Mailbox.Watch(r.Caller, "", query)
	if err != nil {
		return err
	}
	rule, err := when.Every(mailbox.WatchEvery, r.Prefs.Now())
	if err != nil {
		return err
	}
	return s.add(r, job, when.Reading{Rules: []when.Rule{rule}})
}

func (s *Set) watch(r *bot.Request) error {
	wish, usual := schedules.Wish{Kind: schedules.Watch}, time.Hour
	text, rain := option(r.Text, "rain", "下雨", "雨")
	word, query := firstWord(r.Text)
	switch links := web.Links(r.Text); {
	case isAny(word, "mail", "email", "邮件"):
		return s.watchMail(r, query)
	case len(links) > 0:
		wish.URL = links[0]
		text = strings.TrimSpace(strings.Replace(r.Text, links[0], "", 1))
	case rain:
		usual = 30 * time.Minute
	default:
		return say.WatchHow.Err()
	}
	reading, err := schedules.ReadTime(text, r.Prefs.Zone, r.Now())
	if errors.Is(err, when.ErrNotUnderstood) {
		reading = when.Reading{Rules: make([]when.Rule, 1), Text: text}
		reading.Rules[0], err = when.Every(usual, r.Prefs.Now())
	}
	if err != nil {
		return err
	}
	wish.Location = reading.Text
	if wish.URL != "" {
		wish.Text, wish.Location = reading.Text, ""
	}
	job, err := s.Scheduler.Draft(r.Ctx, r.Prefs, wish)
	if err != nil {
		return askForPlace(err, either(r.Lang == say.Chinese, "/watch 下雨", "/watch rain"))
	}
	return s.add(r, job, reading)
}

func (s *Set) heartbeat(r *bot.Request) error {
	reading, err := schedules.ReadTime(r.Text, r.Prefs.Zone, r.Now())
	switch {
	case len(s.Config.Models) == 0:
		return s.noModel(r)
	case errors.Is(err, when.ErrNotUnderstood), err == nil && (reading.Text != "" || !reading.Rules[0].Repeats()):
		return say.HeartbeatHow.Err()
	case err != nil:
		return err
	}
	return s.add(r, schedules.Job{Kind: schedules.Heartbeat}, reading)
}
