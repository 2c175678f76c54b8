package rest

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/webapp"
	"brolly/schedules"
)

const jobExample = `{"when":"in 10m","text":"tea"}`

var jobEndpoints = []endpoint{
	call("GET /api/v1/jobs", "List the jobs", http.StatusOK, listJobs),
	callWith("POST /api/v1/jobs", "Add a job", jobExample, http.StatusCreated, addJob),
	call("DELETE /api/v1/jobs/{id}", "Delete a job", http.StatusOK, deleteJob),
}

type newJob struct {
	When     string `json:"when" jsonschema:"A time phrase or a cron expression"`
	Text     string `json:"text,omitempty"`
	Kind     string `json:"kind,omitempty" jsonschema:"reminder (the default), task, brief, watch or heartbeat"`
	Timezone string `json:"timezone,omitempty"`
	Location string `json:"location,omitempty" jsonschema:"The place of a brief or a weather watch"`
	URL      string `json:"url,omitempty" jsonschema:"The page to watch"`
	Nag      bool   `json:"nag,omitempty" jsonschema:"Repeat the reminder until it is done"`
}

func listJobs(v *webapp.Visit) ([]schedules.Listed, error) {
	return store.Read(v.App.DB, func(tx *store.Tx) []schedules.Listed {
		return each(schedules.List(tx, v.Caller.Scope), schedules.Job.Listed)
	})
}

func addJob(v *webapp.Visit, n newJob) (added schedules.Listed, err error) {
	if strings.TrimSpace(n.When) == "" {
		return added, badRequest(say.Error("api.missing", "when", jobExample))
	}
	by, err := inTheirChat(v)
	if err != nil {
		return added, err
	}
	job, _, err := v.App.Scheduler.DraftRequest(v.R.Context(), by, v.Prefs, schedules.Request{
		Kind: cmp.Or(n.Kind, string(schedules.Reminder)), Words: n.When, Text: v.Clean(n.Text),
		Zone: n.Timezone, Location: n.Location, URL: n.URL, Nag: n.Nag,
	})
	if err != nil {
		return added, err
	}
	return listed(within(v.App.DB.Update, func(tx *store.Tx) (schedules.Job, error) { return v.App.Scheduler.Add(tx, job) }))
}

func deleteJob(v *webapp.Visit) (schedules.Listed, error) {
	return listed(within(v.App.DB.Update, func(tx *store.Tx) (schedules.Job, error) {
		return v.App.Scheduler.Remove(tx, v.Caller, v.PathID())
	}))
}

func listed(job schedules.Job, err error) (schedules.Listed, error) {
	if errors.Is(err, say.Phrase("job.unknown")) {
		err = webapp.Refusal{Status: http.StatusNotFound, Err: err}
	}
	if err != nil {
		return schedules.Listed{}, err
	}
	return job.Listed(), nil
}
