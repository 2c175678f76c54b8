package daemon

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"brolly/internal/control"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/when"
	"brolly/schedules"
)

func listed(j schedules.Job) control.Job {
	item := control.Job{ID: j.ID, Kind: string(j.Kind), Text: j.Subject(), Paused: j.Paused}
	// A paused job shows when it would fire, so that every next is a time.
	j.Paused = false
	next := j.Due()
	if slot, ok := j.Rule.Next(time.Now()); item.Paused && ok {
		next = slot
	}
	item.Next = next.In(j.Zone()).Format(time.RFC3339)
	return item
}

func listJobs(tx *store.Tx, o owner, _ control.None) (list control.Listing[control.Job], err error) {
	var entries []string
	for _, j := range schedules.List(tx, o.Caller.Scope) {
		list.Items = append(list.Items, listed(j))
		entries = append(entries, strings.TrimSpace(j.Title(o.Lang)+"\n  "+j.Timing(o.Prefs)+"\n  "+j.LastRun(tx, o.Prefs)))
	}
	for _, id := range schedules.Damaged(tx, o.Caller.Scope) {
		entries = append(entries, say.JobsDamaged.In(o.Lang, id))
	}
	list.Text = cmp.Or(strings.Join(entries, "\n"), `Nothing is scheduled. Try: brolly schedule add "in 10m" tea`)
	return list, nil
}

func (d *Daemon) addJob(ctx context.Context, n control.NewJob) (list control.Listing[control.Job], err error) {
	kind := schedules.Kind(strings.ToLower(n.Kind))
	if !slices.Contains([]schedules.Kind{schedules.Reminder, schedules.Task, schedules.Brief, schedules.Watch, schedules.Heartbeat}, kind) {
		return list, errors.New("--kind must be reminder, task, brief, watch or heartbeat")
	}
	o, err := store.Read(d.DB, d.owner)
	if err != nil {
		return list, err
	}
	reading, err := schedules.ReadTime(n.Words, cmp.Or(n.Zone, o.Zone))
	if say.JobNoZone.Is(err) {
		return list, errors.New("your time zone is not known; pass --timezone Asia/Shanghai, or set timezone in config.yaml")
	} else if err != nil {
		return list, err
	}
	job, err := d.Scheduler.Draft(ctx, o.Prefs, schedules.Wish{Kind: kind, Text: reading.Text + " " + n.Text, Location: n.Location, URL: n.URL, Model: n.Model})
	if err != nil {
		return list, err
	}
	job.Caller, job.Nag, job.OnlyIfWet = o.Caller, n.Nag && kind == schedules.Reminder, n.OnlyIfWet && kind == schedules.Brief
	if job.Rule, err = schedules.TheRule(reading, when.Style{}); err != nil {
		return list, err
	}
	err = d.DB.Update(func(tx *store.Tx) (err error) { job, err = d.Scheduler.Add(tx, job); return err })
	return control.Listing[control.Job]{Text: d.Scheduler.Receipt(job, o.Caller, o.Prefs) + schedules.Remarks(reading, o.Lang), Items: []control.Job{listed(job)}}, err
}

func (d *Daemon) removeJob(tx *store.Tx, o owner, id uint64) (string, error) {
	job, err := d.Scheduler.Remove(tx, o.Caller, id)
	return say.JobRemoved.In(o.Lang, job.Title(o.Lang)), err
}

func (d *Daemon) runJob(tx *store.Tx, o owner, id uint64) (string, error) {
	job, err := d.Scheduler.RunNow(tx, o.Caller, id)
	return d.Scheduler.Started(job, o.Caller, o.Lang), err
}
