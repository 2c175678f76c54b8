package commands

import (
	"cmp"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/schedules/when"
)

const (
	listedFailures = 3
	failuresSince  = 7 * 24 * time.Hour
)

func (s *Set) status(r *bot.Request) error {
	return r.Report(func(tx *store.Tx) []string {
		lines := append(s.sessionStatus(tx, r), s.jobStatus(tx, r.Caller, r.Prefs)...)
		if r.Caller.OwnerInPrivate() {
			lines = append(append(lines, ""), s.daemonStatus(tx, r)...)
		} else if r.Caller.Address.Group && r.Bot.Deafness(r.Caller) != "" {
			lines = append(lines, r.Bot.Deafness(r.Caller))
		}
		return lines
	})
}

func (s *Set) sessionStatus(tx *store.Tx, r *bot.Request) []string {
	session := s.Turns.State(tx, r.Caller)
	unset := say.SettingUnset.In(r.Lang)
	state := say.StatusIdle.In(r.Lang)
	switch {
	case session.Delayed:
		state = say.StatusDelayed.In(r.Lang)
	case session.Working:
		state = either(session.Waiting == 0, say.StatusBusy.In(r.Lang), say.StatusWorking.In(r.Lang, session.Waiting))
	case session.AwaitsApproval:
		state = say.StatusApproval.In(r.Lang)
	}
	today, _ := s.Ledger.Caps(tx, r.Caller.Scope, r.Prefs.Now())
	return []string{
		state,
		either(session.Outside, say.StatusOutside.In(r.Lang), say.StatusOwn.In(r.Lang)),
		say.SettingIs.In(r.Lang, say.SettingModel, cmp.Or(session.Model, unset)),
		say.BudgetToday.In(r.Lang, s.Ledger.Amount(today.Spent), s.Ledger.Amount(today.Limit)),
		say.SettingIs.In(r.Lang, say.SettingZone, cmp.Or(r.Prefs.Zone, unset)),
	}
}

func (s *Set) jobStatus(tx *store.Tx, by chat.Caller, prefs people.Prefs) []string {
	jobs := schedules.List(tx, by.Scope)
	lines := []string{say.StatusJobs.In(prefs.Lang, len(jobs))}
	if len(jobs) > 0 && !jobs[0].Paused {
		lines = append(lines, say.StatusNextJob.In(prefs.Lang, jobs[0].Title(prefs.Lang), prefs.Moment(jobs[0].Due())))
	}
	for _, d := range queue.Failures(tx, by, time.Now().Add(-failuresSince), listedFailures) {
		lines = append(lines, say.StatusRefused.In(prefs.Lang, d.To, prefs.Moment(d.At), d.Failure))
	}
	return lines
}

func (s *Set) daemonStatus(tx *store.Tx, r *bot.Request) (lines []string) {
	lang := r.Lang
	lines = []string{say.StatusUptime.In(lang, s.Version, when.Span(time.Since(s.Started), lang))}
	if s.Scheduler.Passing {
		lines = []string{say.StatusNoDaemon.In(lang)}
	}
	for _, h := range r.Bot.Health() {
		switch {
		case h.Problem != nil:
			lines = append(lines, "⚠ "+say.SettingIs.In(lang, h.Platform, h.Problem))
		case h.Working.IsZero():
			lines = append(lines, say.SettingIs.In(lang, h.Platform, say.StatusStarting))
		default:
			lines = append(lines, say.SettingIs.In(lang, h.Platform, say.StatusConnected))
			if h.Platform == chat.Discord && !h.Self.HearsAll {
				lines = append(lines, say.ContentIntent.In(lang))
			}
		}
	}
	for _, problem := range s.Turns.Problems() {
		lines = append(lines, "⚠ "+say.Why(lang, problem))
	}
	for _, c := range s.Connections {
		if c.Status != nil {
			lines = append(lines, c.Status(lang))
		}
	}
	if waiting, _ := s.Outbox.Backlog(tx); waiting > 0 {
		lines = append(lines, say.StatusBacklog.In(lang, waiting))
	}
	return lines
}

func (s *Set) reload(r *bot.Request) error {
	apply, err := s.Reload()
	if err != nil {
		return err
	}
	// Ending the request first keeps the next daemon from running it again.
	defer apply()
	return r.Say(queue.Text(say.Reloaded.In(r.Lang)))
}
