package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"brolly/internal/api"
	"brolly/internal/budget"
	"brolly/internal/chat/markup"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/trace"
	"brolly/schedules"
)

func (d *Daemon) status(context.Context, api.None) (api.State, error) {
	const listed = 5
	state := api.State{
		Running:  !d.options.ShortLived,
		Version:  d.Version,
		Parts:    []api.Part{},
		NextJobs: []schedules.Listed{},
		Failures: []string{},
	}
	if state.Running {
		state.PID, state.Started = os.Getpid(), d.commands.Started
		for _, c := range d.conditions() {
			part := api.Part{Name: c.Name, Untried: c.Unknown}
			if c.Problem != nil {
				part.Problem = d.secrets.Clean(scope.Owner, c.Problem.Error())
			}
			state.Parts = append(state.Parts, part)
		}
	}
	err := d.DB.View(func(tx *store.Tx) error {
		o := d.owner(tx)
		if damage := d.backups().Explain(store.KnownDamage(tx)); damage != nil {
			state.Failures = append(state.Failures, damage.Error())
		}
		state.Fallbacks = d.brokenFallbacks(tx, o)
		state.Inbox = d.Inbox.Backlog(tx)
		state.Outbox, _ = d.Outbox.Backlog(tx)
		state.NextJobs = append(state.NextJobs, nextJobs(tx, o, listed)...)
		for _, day := range budget.Since(tx, o.Now()) {
			state.Today = state.Today.Plus(day.Cost)
		}
		state.Spent = d.ledger.Amount(state.Today)
		for _, t := range trace.Latest(tx, o.Caller.Scope, listed, failed) {
			state.Failures = append(state.Failures, fmt.Sprintf("%s, turn %d: %s", o.Moment(t.At), t.ID, t.Failure))
		}
		for _, f := range queue.Failures(tx, o.Caller, time.Now().AddDate(0, 0, -7), listed) {
			state.Failures = append(state.Failures, fmt.Sprintf("%s, delivery to %s: %s", o.Moment(f.At), f.To, f.Failure))
		}
		return nil
	})
	return state, err
}

// brokenFallbacks leaves out why each one failed, since a server's words may name a mailbox.
func (d *Daemon) brokenFallbacks(tx *store.Tx, o owner) (broken []api.Part) {
	for _, m := range d.People.Members(tx) {
		route := d.People.Prefs(tx, m.Person).Fallback
		if route == "" {
			continue
		}
		name, on := fmt.Sprintf("%s fallback of %s", route, m.Name()), d.Bot.FallbackOn(tx, m.Person)
		if on == "" {
			broken = append(broken, api.Part{Name: name, Problem: "it can no longer reach them; they connect it again, or choose another with /fallback"})
		} else if at, refused := queue.FallbackFailed(tx, m.Person, on); refused {
			problem := fmt.Sprintf("it refused its latest message (%s); their /status says why, and /fallback chooses another", at.In(o.Location).Format("2006-01-02 15:04"))
			broken = append(broken, api.Part{Name: name, Problem: problem})
		}
	}
	return broken
}

func failed(t trace.Trace) bool { return t.Failure != "" && !t.Stopped }

func nextJobs(tx *store.Tx, o owner, most int) (next []schedules.Listed) {
	for _, j := range schedules.List(tx, o.Caller.Scope) {
		if !j.Paused && len(next) < most {
			next = append(next, j.Listed())
		}
	}
	return next
}

func (d *Daemon) usage(tx *store.Tx, o owner, days int) (api.Listing[budget.Day], error) {
	m, spent := d.commands.Usage(tx, o.Caller, days)
	return api.Listing[budget.Day]{Text: markup.Compose(m.Segments...).Text, Items: spent}, nil
}

func (d *Daemon) traces(tx *store.Tx, o owner, q api.TraceQuery) (list api.Listing[trace.Trace], err error) {
	if q.ID != 0 {
		t, found := trace.Get(tx, o.Caller.Scope, q.ID)
		if !found {
			return list, errors.New("you have no trace with that number; `brolly trace` lists yours")
		}
		return api.Listing[trace.Trace]{Text: d.commands.Explain(tx, o.Caller, t), Items: []trace.Trace{t}}, nil
	}
	list.Items = trace.Latest(tx, o.Caller.Scope, q.Limit, func(trace.Trace) bool { return true })
	for _, t := range list.Items {
		outcome := d.ledger.Amount(t.Cost)
		if t.Failure != "" {
			outcome += ", ended early"
		}
		list.Text += fmt.Sprintf("%-5d %s  %-8s  %s  (%s)\n", t.ID,
			t.At.In(o.Location).Format("2006-01-02 15:04"), t.Address.Platform, t.Title, outcome)
	}
	if len(list.Items) == 0 {
		list.Text = fmt.Sprintf("No turns in the last %d days.", d.Config.TraceDays)
	}
	return list, nil
}
