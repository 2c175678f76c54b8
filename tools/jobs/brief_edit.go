package jobs

import (
	"cmp"
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/geo"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
)

// briefEdit matches a /brief that changes the parts of one that is scheduled. It may begin with the brief's number.
var briefEdit = lazy.Compile(`(?is)^(?:#?(\d+)\s+)?((?:(?:add|remove|drop|parts|set)\b|加上|添加|去掉|删除|内容).*)$`)

// briefsOf returns a chat's briefs, the soonest first.
func briefsOf(tx *store.Tx, by chat.Caller) []schedules.Job {
	return slices.DeleteFunc(schedules.List(tx, by.Scope), func(j schedules.Job) bool { return j.Kind != schedules.Brief })
}

// briefToEdit returns the brief that has a number, or the chat's only one if number is empty.
func briefToEdit(tx *store.Tx, by chat.Caller, number string) (schedules.Job, error) {
	briefs := briefsOf(tx, by)
	if id, given := readNumber(number); given {
		briefs = slices.DeleteFunc(briefs, func(j schedules.Job) bool { return j.ID != id })
	}
	switch len(briefs) {
	case 0:
		return schedules.Job{}, say.Error("brief.none")
	case 1:
		return briefs[0], nil
	}
	return schedules.Job{}, say.Error("brief.which", briefs[0].ID)
}

func (f Service) editBrief(r *bot.Request, number, text string) error {
	choice, location, err := cutParts(text)
	if err != nil || choice.isZero() || location != "" && !slices.Contains(slices.Concat(choice.with, choice.only), schedules.Part{Kind: schedules.WeatherPart}) {
		return cmp.Or(err, say.Error("brief.parts_how"))
	}
	if err := checkPlace(location); err != nil {
		return err
	}
	var brief schedules.Job
	if err := f.DB.View(func(tx *store.Tx) error {
		brief, err = briefToEdit(tx, r.Caller, number)
		return err
	}); err != nil {
		return err
	}
	for _, unwanted := range choice.without {
		if !slices.ContainsFunc(brief.Parts.OrUsual(), func(p schedules.Part) bool { return p == unwanted || unwanted.Name == "" && p.Kind == unwanted.Kind }) {
			return say.Error("brief.lacks_part", strings.TrimSpace(unwanted.In(r.Lang)))
		}
	}
	brief.Parts = choice.applyTo(brief.Parts)
	if location != "" || brief.Parts.Has(schedules.WeatherPart) && brief.Place.Name == "" {
		located, err := f.draft(r, schedules.Order{Kind: schedules.Brief, Location: location})
		if err != nil {
			return geo.AskFor(err, "/brief add weather")
		}
		brief.Place = located.Place
	}
	if err := f.checker.CheckParts(brief, r.Prefs); err != nil {
		return err
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		return f.changeJob(tx, r, brief.ID, func(j *schedules.Job) error {
			j.Parts, j.Place, j.Own = brief.Parts, brief.Place, j.Own && r.Prefs.Seat.May(rights.BeBelieved)
			return nil
		})
	})
}
