package remember

import (
	"time"

	"brolly/bot"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/memory"
)

// save is /remember and /share.
func (f Service) save(r *bot.Request) (err error) {
	var saved queue.Receipt
	switch sharing := r.Name == "share"; {
	case sharing && r.Text == "":
		return say.Error("share.how")
	case sharing:
		saved, err = f.Share(r.Caller, r.Prefs, r.Text)
	case r.Text == "":
		return say.Error("remember.how")
	default:
		_, saved, err = f.Remember(r.Caller, r.Prefs, r.Text, "")
	}
	if err != nil {
		return err
	}
	return r.Say(r.Receipt(saved))
}

// apply makes a change, and replies with its receipt.
func (f Service) apply(r *bot.Request, change memory.Change) error {
	done, err := f.Change(r.Caller, r.Prefs, change)
	if err != nil {
		return err
	}
	m := r.Receipt(done)
	m.Own = change.OwnFor(r.Caller.Scope)
	return r.Say(m)
}

func (f Service) log(r *bot.Request) error {
	day, err := memory.Day(bot.HalfWidth(r.Text), r.Now())
	if err != nil {
		return err
	}
	return r.Report(func(tx *store.Tx) []string {
		date := day.Format(time.DateOnly)
		lines := []string{r.Lang.Say("log.title", date)}
		for _, line := range memory.LogOf(tx, r.Caller.Scope, day) {
			lines = append(lines, line.In(r.Lang))
		}
		if len(lines) == 1 {
			return []string{r.Lang.Say("log.empty", date)}
		}
		return lines
	})
}

func (f Service) askToForget(r *bot.Request) error {
	question, err := f.finder.Ask(r.Caller, r.Prefs.Seat, r.Text)
	if err != nil {
		return err
	}
	return r.Say(question)
}
