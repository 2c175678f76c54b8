package jobs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/people"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules"
	"brolly/schedules/when"
)

// always matches the words that ask to move a repeating job permanently.
var always = lazy.Compile(`(?i)\b(always|from now on|for good)\b|(以后|今后|永久|总是)都?`)

// changeTo matches the word before the new time in "change 2 to 8pm".
var changeTo = lazy.Compile(`(?i)^(?:to\s|[到成为])\s*`)

// timeFromNow matches a phrase such as "三天以后", in which such a word is part of the time.
var timeFromNow = lazy.Compile(`[天周月时钟]以后`)

// cutAlways removes those words from a phrase, and reports whether it had any.
func cutAlways(phrase string) (rest string, found bool) {
	if !always.MatchString(phrase) || timeFromNow.MatchString(phrase) {
		return phrase, false
	}
	return strings.TrimSpace(always.ReplaceAllString(phrase, "")), true
}

// moveJob moves one occurrence of a repeating job, unless the phrase repeats or says "always".
func (f Service) moveJob(tx *store.Tx, r *bot.Request, id uint64, phrase string) (queue.Message, error) {
	if phrase == "" {
		return askWhereToMove(tx, r, id)
	}
	if question, unclear := askWhichMove(tx, r, id, phrase); unclear {
		return question, nil
	}
	var once bool
	m, err := f.changeJob(tx, r, id, func(j *schedules.Job) error {
		rule, err := newRule(*j, phrase, r.Prefs, r.Now())
		if err == nil {
			j.Move(rule)
		}
		_, hasClock := j.Rule.AtClock(rule.At)
		once = hasClock && !rule.Repeats()
		return err
	})
	if j, _ := schedules.Get(tx, r.Caller.Scope, id); err == nil && once {
		line := fmt.Sprintf("/reminders move %d always %s", id, j.Moved.In(j.Zone()).Format("3:04pm"))
		m.Offer.Rows[0] = append(m.Offer.Rows[0], queue.Typed(r.Lang.Say("job.always"), line))
	}
	return m, err
}

// askWhichMove returns a question if the phrase may mean several single times.
func askWhichMove(tx *store.Tx, r *bot.Request, id uint64, phrase string) (question queue.Message, unclear bool) {
	j, notFound := schedules.Get(tx, r.Caller.Scope, id)
	reading, unread := readMove(j, phrase, r.Prefs, r.Now())
	if notFound != nil || unread != nil || len(reading.Rules) == 1 || reading.Rules[0].Repeats() || r.ByModel() {
		return question, false
	}
	var choices []queue.Choice
	for _, rule := range reading.Rules {
		choices = append(choices, moveChoice(rule.Describe(r.Prefs.Times()), j, rule.At))
	}
	return whichTime(choices, r.Lang), true
}

func moveChoice(label string, j schedules.Job, to time.Time) queue.Choice {
	return queue.Typed(label, fmt.Sprintf("/reminders move %d %s", j.ID, to.In(j.Zone()).Format(time.RFC3339)))
}

// newRule reads the one time to which a job is moved.
func newRule(j schedules.Job, phrase string, prefs people.Prefs, now time.Time) (when.Rule, error) {
	reading, err := readMove(j, phrase, prefs, now)
	if err != nil {
		return when.Rule{}, err
	}
	rule, err := schedules.OnlyRule(reading, prefs.Times())
	if err != nil {
		return rule, err
	}
	return rule.Replacing(j.Rule, now)
}

// withHolidaysFor returns the preferences with the holidays of the person whom a job is for, ready for reading a phrase
// inside a transaction.
func (f Service) withHolidaysFor(ctx context.Context, in scope.ID, id uint64, prefs people.Prefs, phrase string) (people.Prefs, error) {
	err := f.DB.View(func(tx *store.Tx) error {
		if j, _ := schedules.Get(tx, in, id); j.To != nil {
			theirs := f.People.Prefs(tx, j.To.Person)
			prefs.Place, prefs.Holidays = theirs.Place, theirs.Holidays
		}
		return nil
	})
	return prefs.WithCityFor(ctx, f.Places, phrase), err
}

// certain is the reading of a phrase that has only one meaning.
func certain(rule when.Rule, err error) (when.Reading, error) {
	return when.Reading{Rules: []when.Rule{rule}}, err
}

// readMove reads the times to which a phrase may move a job.
func readMove(j schedules.Job, phrase string, prefs people.Prefs, now time.Time) (when.Reading, error) {
	now = now.In(j.Zone())
	if at, err := time.Parse(time.RFC3339, phrase); err == nil {
		return certain(when.Once(at, now))
	}
	phrase, forGood := cutAlways(phrase)
	zone := j.ClockZone(prefs.Zone)
	reading, err := schedules.ReadTime(phrase, zone, now, prefs.TimeOptions())
	// Given only a time of day, a repeating job keeps its days.
	daily, _ := readDaily(phrase, zone, now, prefs.TimeOptions())
	if j.Rule.Repeats() && (err != nil || !reading.Rules[0].Repeats()) && len(daily.Rules) == 1 && daily.Rules[0].Repeats() && daily.Text == "" {
		clock, _ := daily.Rules[0].Next(now)
		if series, ok := j.Rule.AtClock(clock); ok && forGood {
			return certain(series, nil)
		}
		day := cmp.Or(j.Moved, j.Next).In(clock.Location())
		if sameDay := time.Date(day.Year(), day.Month(), day.Day(), clock.Hour(), clock.Minute(), 0, 0, day.Location()); !forGood && sameDay.After(now) && !j.JustFired() {
			return certain(when.Once(sameDay, now))
		}
	}
	if err == nil && (reading.Text != "" || forGood && j.Rule.Repeats() && !reading.Rules[0].Repeats()) {
		err = say.Error("job.move_how", j.ID)
	}
	return reading, err
}

func askWhereToMove(tx *store.Tx, r *bot.Request, id uint64) (queue.Message, error) {
	j, err := schedules.Get(tx, r.Caller.Scope, id)
	m := queue.Text(r.Lang.Say("job.move_how", id))
	m.Own = true
	if err != nil || j.Due().IsZero() {
		return m, err
	}
	at := j.Due().In(j.Zone())
	to := func(label say.Phrase, at time.Time) queue.Choice {
		return moveChoice(label.In(r.Lang), j, at)
	}
	m.Offer = queue.Ask(to("job.earlier", at.Add(-time.Hour)), to("job.later", at.Add(time.Hour)))
	if !j.Rule.Repeats() {
		m.Offer.Rows[0] = append(m.Offer.Rows[0], to("job.next_day", when.DaysLater(at, 1)))
	}
	return m, nil
}

// moveUse is the Use of moving a job to the time in a phrase. Making a job fire more than daily can run up a bill or
// flood the chat, so that is more than an adjustment.
func moveUse(phrase string) bot.Use {
	if phrase == "" {
		return bot.Shows
	}
	reading, _ := readWithoutZone(phrase)
	if slices.ContainsFunc(reading.Rules, func(rule when.Rule) bool { return schedules.RunsPerMonth(rule) > mostPaidRuns }) {
		return bot.Writes
	}
	return bot.Adjusts
}

// readWithoutZone reads the phrase of a move where the person's zone is not known. As of a midnight that has passed
// everywhere, no time of theirs is too late.
func readWithoutZone(phrase string) (when.Reading, error) {
	phrase, _ = cutAlways(phrase)
	return when.Parse(phrase, when.Midnight(time.Now().UTC(), -1))
}

// isOnlyTime reports whether a phrase is a time with no other words, and so cannot be a job's new text.
func isOnlyTime(phrase string) bool {
	reading, err := readWithoutZone(phrase)
	return err == nil && reading.Text == ""
}
