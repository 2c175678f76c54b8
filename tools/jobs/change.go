package jobs

import (
	"context"
	"errors"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/tools"
)

type changeArgs struct {
	ID   int64  `json:"id"`
	Text string `json:"text,omitempty"`
	timing
	State string `json:"state,omitempty" jsonschema:"paused or active"`
}

func (a changeArgs) state() string { return strings.ToLower(strings.TrimSpace(a.State)) }

// edit makes the change to a job, or says why it cannot be made.
func (a changeArgs) edit(f Service, j *schedules.Job, call tools.Call) error {
	_, times := a.given()
	switch {
	case !bot.IsAny(a.state(), "", "paused", "active"):
		return errors.New("state must be paused or active; schedule_remove deletes a job")
	case times == 0 && a.Text+a.state()+a.Timezone == "":
		return errors.New("nothing to change; give text, a time or state")
	case a.Text != "" && (j.Kind == schedules.Brief || j.Kind == schedules.Heartbeat):
		return errors.New("this kind of job has no text; to change what it is about, remove it and add another")
	case times == 0 && j.NeedTimeLeft() != nil:
		return errors.New("this job is over; give it a new time as well")
	}
	if a.Text != "" {
		if err := f.reword(j, a.Text, call); err != nil {
			return err
		}
	}
	if a.state() != "" {
		j.Paused, j.Resumes = a.state() == "paused", time.Time{}
	}
	return a.apply(j, call)
}

// assessChange lets a new time or a pause run unasked, unless the job would then fire far more often, or do
// what Undo cannot take back.
func (f Service) assessChange(call tools.Call, args changeArgs) (tools.Action, error) {
	before, err := f.job(call.Caller, uint64(args.ID))
	after := before
	if err == nil {
		call, err = f.withHolidays(context.Background(), call, args)
	}
	if err == nil {
		err = args.edit(f, &after, call)
	}
	faster := frequent(after.Kind, after.Rule) && schedules.RunsPerMonth(after.Rule) > schedules.RunsPerMonth(before.Rule)
	_, times := args.given()
	rescheduled := times > 0 || args.Timezone != "" || before.Paused && !after.Paused
	if faster || rescheduled && beyondUndo(after, call.Prefs.Now()) || !call.Owns(args.Text) {
		return tools.Action{Risk: rights.Lasting}, err
	}
	return tools.Action{Risk: rights.Local}, err
}

// withHolidays is withHolidaysFor for a call.
func (f Service) withHolidays(ctx context.Context, call tools.Call, args changeArgs) (_ tools.Call, err error) {
	call.Prefs, err = f.withHolidaysFor(ctx, call.Caller.Scope, uint64(args.ID), call.Prefs, args.At+args.Every)
	return call, err
}

func (f Service) change(ctx context.Context, call tools.Call, args changeArgs) (tools.Result, error) {
	call, err := f.withHolidays(ctx, call, args)
	if err != nil {
		return tools.Result{}, err
	}
	return tools.Result{Commit: func(tx *store.Tx) (tools.Result, error) {
		before, after, err := f.Scheduler.Change(tx, call.Caller, uint64(args.ID), func(j *schedules.Job) error { return args.edit(f, j, call) })
		if err != nil {
			return tools.Result{}, err
		}
		return f.JobResult(call, before, after), nil
	}}, nil
}
