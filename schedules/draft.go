package schedules

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/schedules/when"
	"brolly/tools/web"
)

// Wish is what a job should be about, as a person, a model or a script put it.
type Wish struct {
	Kind                       Kind
	Text, Location, URL, Model string
}

// Draft makes a job of a wish, looking up its place. Its Rule and Caller are left to fill in.
func (s *Scheduler) Draft(ctx context.Context, prefs people.Prefs, w Wish) (j Job, err error) {
	j = Job{Kind: w.Kind, Text: strings.TrimSpace(w.Text), Model: w.Model}
	if w.Model != "" && !slices.Contains(s.Models, w.Model) {
		return j, say.ModelUnknown.Err(w.Model, say.List(s.Models))
	}
	if links := web.Links(j.Text); w.Kind == Watch && w.URL == "" && len(links) > 0 {
		w.URL = links[0]
		j.Text = strings.TrimSpace(strings.Replace(j.Text, links[0], "", 1))
	}
	switch {
	case w.Kind == Watch && w.URL != "":
		j.URL = web.Canonical(w.URL)
		parsed, err := url.Parse(j.URL)
		if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return j, say.WatchBadURL.Err(plaintext.Line(w.URL, 100))
		}
	case w.Kind == Watch || w.Kind == Brief:
		// Text is read as the place rather than dropped, which could mean the wrong city.
		name := w.Location
		if w.Kind == Brief {
			name = cmp.Or(name, j.Text)
		}
		j.Text = ""
		j.Place, err = prefs.Locate(ctx, s.Weather, name)
	}
	return j, err
}

// ReadTime reads the time phrase in text, written at a time, by a zone's clock.
// With no zone, it takes only a phrase that means the same everywhere, such as "in 10m".
func ReadTime(text, zone string, now time.Time) (when.Reading, error) {
	location, err := when.Zone(cmp.Or(zone, "UTC"))
	if err != nil {
		return when.Reading{}, err
	}
	reading, err := when.Parse(text, now.In(location))
	if zone != "" || err != nil && !errors.Is(err, say.WhenPast) {
		return reading, err
	}
	oddZone, _ := when.Zone("Asia/Kathmandu") // its clock never agrees with UTC's, even in the minutes
	elsewhere, errElsewhere := when.Parse(text, now.In(oddZone))
	if err != nil || errElsewhere != nil || reading.Rules[0].FollowsClock() || !reading.Rules[0].At.Equal(elsewhere.Rules[0].At) {
		return reading, say.JobNoZone.Err()
	}
	return reading, nil
}

// TheRule returns the reading's only rule, for a caller that cannot ask which was meant.
func TheRule(reading when.Reading, style when.Style) (when.Rule, error) {
	if len(reading.Rules) > 1 {
		return when.Rule{}, say.JobTwoTimes.Err(reading.Rules[0].Describe(style), reading.Rules[1].Describe(style))
	}
	return reading.Rules[0], nil
}
