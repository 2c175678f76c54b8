package schedules

import (
	"context"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules/when"
	"brolly/tools/weather"
)

const briefRetries = 3

// finding is what a check came to: an outcome, or else a task for the model.
type finding struct {
	Outcome
	task *queue.Task
	// keep stores what the check has seen.
	keep func(*store.Tx)
}

// Check handles a run of a brief, a watch or a heartbeat.
func (s *Scheduler) Check(ctx context.Context, item queue.Item) error {
	var j Job
	var prefs people.Prefs
	var wanted bool
	if err := s.DB.View(func(tx *store.Tx) error {
		j, _ = Get(tx, item.Caller.Scope, item.Task.Run.Job)
		prefs = s.People.For(tx, item.Caller)
		wanted = Wanted(tx, item.Task.Run)
		return nil
	}); err != nil {
		return err
	}
	if !wanted {
		return s.DB.Write(func(tx *store.Tx) { s.Inbox.Done(tx, item) })
	}
	var found finding
	switch {
	case j.Kind == Brief:
		found = s.brief(ctx, j, prefs, item.Retries >= briefRetries)
	case j.Kind == Heartbeat:
		found = s.heartbeat(j, item.Task, prefs.Lang)
	case strings.HasPrefix(j.URL, MailScheme):
		found = s.watchMail(ctx, j, prefs.Lang)
	case j.URL != "":
		found = s.watchWeb(ctx, j, prefs.Lang, item.Task)
	default:
		found = s.watchRain(ctx, j, prefs)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return s.DB.Write(func(tx *store.Tx) {
		if j.Kind == Brief && found.Err != nil {
			s.Inbox.Postpone(tx, item, time.Now().Add(queue.Backoff(item.Retries+1, time.Minute, 5*time.Minute)))
			return
		}
		wanted := s.Inbox.Holds(tx, item) && Wanted(tx, item.Task.Run)
		s.Inbox.Done(tx, item)
		if !wanted {
			return
		}
		if found.keep != nil {
			found.keep(tx)
		}
		if found.task != nil {
			s.Inbox.Add(tx, item.In(), queue.Item{Kind: queue.Errand, Caller: item.Caller, Task: *found.task})
		} else {
			s.Finish(tx, item, found.Outcome)
		}
	})
}

// BriefNow returns the brief for a place as it would be sent now.
func (s *Scheduler) BriefNow(ctx context.Context, by chat.Caller, prefs people.Prefs, place weather.Place) queue.Message {
	return s.brief(ctx, Job{Caller: by, Place: place, Rule: when.Rule{Zone: prefs.Zone}}, prefs, true).Message
}

// brief fails only while it is worth trying again. After that it names the
// source that failed and sends the rest.
func (s *Scheduler) brief(ctx context.Context, j Job, prefs people.Prefs, lastTry bool) (found finding) {
	var day weather.Day
	forecast, err := s.Weather.Forecast(ctx, j.Place)
	if err == nil {
		day, err = forecast.Day("today", time.Now())
	}
	switch {
	case err != nil && weather.Temporary(err) && !lastTry:
		found.Err = err
		return found
	case err != nil:
		found.Message = queue.Text(say.BriefNoWeather.In(prefs.Lang, j.Place.Name, err))
	case j.OnlyIfWet && day.Umbrella != nil && !*day.Umbrella:
		return found
	default:
		text, chart := weather.Brief(day, prefs.Weather())
		found.Message = queue.Text(text).WithCode(chart)
	}
	reminders, own := s.todaysReminders(j, prefs)
	events := s.Agenda(ctx, j.Caller, prefs, j.Zone(), day.Rain)
	found.Message.Own = own && events == "" && j.Place.Own()
	found.Message = found.Message.WithText(events, reminders)
	if err == nil {
		found.Message = found.Message.WithText(weather.Credit(prefs.Lang))
	}
	return found
}

func (s *Scheduler) todaysReminders(brief Job, prefs people.Prefs) (text string, own bool) {
	list, err := store.Read(s.DB, func(tx *store.Tx) []Job { return List(tx, brief.Caller.Scope) })
	if err != nil {
		return say.BriefNoReminders.In(prefs.Lang, err), false
	}
	var lines []string
	own = true
	today := time.Now().In(brief.Zone()).Format(time.DateOnly)
	for _, j := range list {
		if at := j.Due().In(brief.Zone()); j.Kind == Reminder && at.Format(time.DateOnly) == today {
			lines = append(lines, when.Clock(at, prefs.Times())+" "+plaintext.Line(j.Text, 100))
			own = own && j.Own
		}
	}
	if len(lines) == 0 {
		return "", true
	}
	return say.BriefReminders.In(prefs.Lang, strings.Join(lines, "\n")), own
}
