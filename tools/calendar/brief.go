package calendar

import (
	"context"
	"slices"
	"time"

	"brolly/schedules"
	"brolly/schedules/when"
)

// briefParts are today's events, and the birthdays of the next few days.
func (f Service) briefParts() []schedules.BriefPart {
	return []schedules.BriefPart{{Kind: schedules.EventsPart, Add: f.addEvents}, {Kind: schedules.BirthdaysPart, Add: f.addBirthdays}}
}

// isBirthday goes by the event's title, or by its calendar's name, since a calendar of birthdays may give only names.
func isBirthday(e Event) bool {
	return e.AllDay && (schedules.IsBirthday(e.Title) || schedules.IsBirthday(e.Calendar))
}

func (f Service) addEvents(ctx context.Context, b *schedules.Briefing, _ string) error {
	lang := b.Prefs.Lang
	events, warnings := readEvents(ctx, f.of(b.Job.Caller), b.Today, when.Midnight(b.Today, 1), lang)
	if b.Job.Parts.Has(schedules.BirthdaysPart) {
		events = slices.DeleteFunc(events, isBirthday)
	}
	var lines []string
	for _, e := range events[:min(len(events), maxShown)] {
		text := eventLine(e, b.Today, b.Prefs)
		// Rain on the way there counts.
		if !e.AllDay && b.Wet(e.Start.Add(-30*time.Minute), e.End) {
			text += " " + lang.Say("event.rain")
		}
		lines = append(lines, text)
	}
	if len(lines) > 0 {
		lines = slices.Insert(lines, 0, lang.Say("brief.events"))
	}
	b.Add(false, append(lines, warnings...)...)
	return nil
}

func (f Service) addBirthdays(ctx context.Context, b *schedules.Briefing, _ string) error {
	events, warnings := readEvents(ctx, f.of(b.Job.Caller), b.Today, when.Midnight(b.Today, schedules.NoticeDays+1), b.Prefs.Lang)
	var lines []string
	for _, e := range events {
		if isBirthday(e) && len(lines) < maxShown {
			lines = append(lines, b.Coming(e.Start, e.Title))
		}
	}
	// The day's events come with the same warnings.
	if !b.Job.Parts.Has(schedules.EventsPart) {
		lines = append(lines, warnings...)
	}
	b.Add(false, lines...)
	return nil
}
