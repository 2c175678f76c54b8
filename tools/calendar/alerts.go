package calendar

import (
	"context"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/schedules/when"
)

// maxLead is the longest time before an event that its alert can come.
const maxLead = 24 * time.Hour

var subscriptions = store.NewTable[subscription]("event_alerts")

// subscription asks for an alert in a chat, Lead before each event that is not all-day.
type subscription struct {
	Caller chat.Caller   `json:"caller"`
	Lead   time.Duration `json:"lead"`
}

func (f Service) wakeAlerts() {
	select {
	case f.subscribed <- struct{}{}:
	default:
	}
}

// sendAlerts sends the alerts, once a minute, until ctx ends. It rests while nobody wants any.
func (f Service) sendAlerts(ctx context.Context) {
	for {
		all, err := store.Read(f.DB, f.subscribers)
		for i := 0; i < len(all) && err == nil; i++ {
			err = f.alert(ctx, all[i])
		}
		if err != nil {
			f.Log.Error("cannot send alerts for events", "error", err)
		}
		var nextMinute <-chan time.Time
		if len(all) > 0 || err != nil {
			nextMinute = time.After(time.Until(time.Now().Truncate(time.Minute).Add(time.Minute)))
		}
		select {
		case <-nextMinute:
		case <-f.subscribed:
		case <-ctx.Done():
			return
		}
	}
}

type subscriber struct {
	subscription
	prefs   people.Prefs
	allowed bool
}

func (f Service) subscribers(tx *store.Tx) (all []subscriber) {
	for ref := range subscriptions.ScanAllScopes(tx, store.Ref{}) {
		s, _ := subscriptions.Get(tx, ref.Scope, ref.Key)
		all = append(all, subscriber{s, f.People.For(tx, s.Caller), f.People.StillAllowed(tx, s.Caller)})
	}
	return all
}

func (f Service) alert(ctx context.Context, s subscriber) error {
	if !s.allowed {
		return nil
	}
	now := s.prefs.Now()
	events, _ := readEvents(ctx, f.of(s.Caller), now, now.Add(s.Lead+time.Second), s.prefs.Lang) // the last good copy will do
	for _, e := range events[:min(len(events), maxShown)] {
		alertID := "event:" + string(s.Caller.Scope) + ":" + e.ID
		if seen, err := store.Read(f.DB, func(tx *store.Tx) bool { return queue.Seen(tx, alertID) }); err != nil {
			return err
		} else if seen || e.AllDay || e.Start.Before(now) {
			continue
		}
		m := queue.Text(s.prefs.Lang.Say("event.soon", eventLine(e, when.Midnight(e.Start, 0), s.prefs), s.prefs.Moment(e.Start)))
		if err := f.DB.Write(func(tx *store.Tx) {
			queue.MarkSeen(tx, alertID)
			f.Scheduler.Deliver(tx, queue.Item{Caller: s.Caller, Task: queue.Task{Title: s.prefs.Lang.Say("event.alert"), Own: true}}, m)
		}); err != nil {
			return err
		}
	}
	return nil
}
