package schedules

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/outbound"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/schedules/when"
)

// Order is a request for a job, from a person, a model or a script. It has everything but the time.
type Order struct {
	Kind                       Kind
	Text, Location, URL, Model string
	// Account is set for a watch on something other than a web page, such as "mail:work". It becomes the job's
	// URL.
	Account        string
	Nag, OnlyIfWet bool
	Parts          Parts
	Conditions     Conditions
	// Own is true if Text and URL are the person's own words.
	Own bool
}

// Tidy returns the order with each thing in its proper field. A watch's address may have come in its text. A brief has
// no text of its own, so any text is taken as its place, since ignoring it could give the wrong city.
func (o Order) Tidy() Order {
	o.Text, o.Location = strings.TrimSpace(o.Text), strings.TrimSpace(o.Location)
	switch links := outbound.Links(o.Text); {
	case o.Kind == Watch && o.URL+o.Account == "" && len(links) > 0:
		o.URL, o.Text = links[0], strings.TrimSpace(strings.Replace(o.Text, links[0], "", 1))
	case o.Kind == Watch && o.URL+o.Account == "":
		return o.withConditions()
	case o.Kind == Brief && o.Location == "":
		o.Location, o.Text = o.Text, ""
	}
	return o
}

// HasPlace reports whether a tidy order is for a job about the weather at some place.
func (o Order) HasPlace() bool {
	return o.Kind == Brief && (o.Parts.Has(WeatherPart) || o.Location != "") || o.Kind == Watch && o.URL+o.Account == ""
}

// Check refuses a tidy order that holds something which its kind of job would ignore.
func (o Order) Check() error {
	callsModel := Job{Kind: o.Kind, URL: o.URL, Text: o.Text}.CallsModel()
	switch {
	case o.Nag && o.Kind != Reminder:
		return say.Error("order.nag")
	case o.OnlyIfWet && o.Kind != Brief:
		return say.Error("order.umbrella")
	case o.URL != "" && o.Kind != Watch:
		return say.Error("order.url")
	case o.Location != "" && !o.HasPlace():
		return say.Error("order.location")
	case o.Text != "" && o.HasPlace() && o.Kind == Watch:
		return say.Error("condition.unknown", plaintext.Line(o.Text, 100))
	case o.Text != "" && (o.HasPlace() || o.Kind == Heartbeat):
		return say.Error("order.text")
	case o.Model != "" && !callsModel:
		return say.Error("order.model")
	}
	return nil
}

// Draft checks an order, looks up its place and returns a job that is not stored yet. Every new job starts here.
// Use Job.At to give it a time.
func (s *Scheduler) Draft(ctx context.Context, by chat.Caller, prefs people.Prefs, o Order) (j Job, err error) {
	o = o.Tidy()
	j = Job{Kind: o.Kind, Caller: by, Text: o.Text, URL: o.Account, Model: o.Model, Nag: o.Nag, OnlyIfWet: o.OnlyIfWet}
	if err := o.Check(); err != nil {
		return j, err
	}
	switch {
	case (o.Kind == Task || o.Kind == Heartbeat) && len(s.Models) == 0:
		return j, say.Error("command.no_model", o.Kind, filepath.Join(s.Home, "config.yaml"))
	case o.Model != "" && !slices.Contains(s.Models, o.Model):
		return j, say.Error("model.unknown", o.Model, say.List(s.Models))
	case o.URL != "":
		j.URL = outbound.Canonical(o.URL)
		parsed, err := url.Parse(j.URL)
		if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return j, say.Error("watch.bad_url", plaintext.Line(o.URL, 100))
		}
	case o.HasPlace():
		j.Place, err = prefs.Locate(ctx, s.Places, o.Location)
	}
	j.Parts, j.Own = o.Parts, o.Own || j.Text+j.URL+o.Parts.Names() == ""
	return j, cmp.Or(err, s.SetConditions(&j, o.Conditions, prefs.Units))
}

// At returns the job with a rule, due at the rule's first time after asked.
func (j Job) At(rule when.Rule, asked time.Time) Job {
	j.Rule = rule
	j.Next, _ = rule.Next(asked)
	return j
}
