package calendar

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/schedules/when"
	"brolly/tools"
)

// maxShown bounds the lines of one answer.
const maxShown = 150

// readEvents returns the events in a range, in order. It also returns a warning for each calendar that could not
// be read in full.
func readEvents(ctx context.Context, calendars []*Calendar, from, to time.Time, lang say.Lang) (events []Event, warnings []string) {
	return mergeViews(calendars, readViews(ctx, calendars, from, to), lang)
}

// readViews reads some calendars side by side.
func readViews(ctx context.Context, calendars []*Calendar, from, to time.Time) []View {
	views := make([]View, len(calendars))
	var looking sync.WaitGroup
	for i, c := range calendars {
		looking.Go(func() {
			if queue.Guard(func() error { views[i] = c.Between(ctx, from, to); return nil }) != nil {
				views[i].Problem = store.ErrPanicked
			}
		})
	}
	looking.Wait()
	return views
}

func mergeViews(calendars []*Calendar, views []View, lang say.Lang) (events []Event, warnings []string) {
	for i, v := range views {
		name := calendars[i].Name
		events = append(events, v.Events...)
		if v.down() {
			warnings = append(warnings, lang.Say("calendar.down", name, v.Problem))
		} else if v.Problem != nil {
			warnings = append(warnings, lang.Say("calendar.stale", name, when.Span(time.Since(v.AsOf), lang), v.Problem))
		}
		if v.Skipped > 0 {
			warnings = append(warnings, lang.Say("calendar.skipped", name, v.Skipped))
		}
	}
	stable.Sort(events, func(a, b Event) int { return cmp.Or(a.Start.Compare(b.Start), b.End.Compare(a.End)) })
	return events, warnings
}

// eventLine describes an event as it is on one day.
func eventLine(e Event, day time.Time, prefs people.Prefs) string {
	a := appointment(e, day, prefs)
	return plaintext.Join(" · ", a.Hours+" "+a.Title, a.Place)
}

func appointment(e Event, day time.Time, prefs people.Prefs) tools.Appointment {
	begins := !e.Start.Before(day)
	ends := !e.End.After(when.Midnight(day, 1))
	style := prefs.Times()
	var hours string
	switch {
	case e.AllDay || !begins && !ends:
		hours = prefs.Lang.Say("event.all_day")
	case !begins:
		hours = prefs.Lang.Say("event.until", when.Clock(e.End, style))
	case !ends:
		hours = prefs.Lang.Say("event.from", when.Clock(e.Start, style))
	case e.End.Equal(e.Start):
		hours = when.Clock(e.Start, style)
	default:
		hours = when.Clock(e.Start, style) + "–" + when.Clock(e.End, style)
	}
	return tools.Appointment{Hours: hours, Title: orUntitled(e.Title, prefs.Lang), Place: e.Place, Over: e.End.Before(time.Now())}
}

func (f Service) today(ctx context.Context, by chat.Caller, prefs people.Prefs) tools.Agenda {
	day := when.Midnight(prefs.Now(), 0)
	events, warnings := readEvents(ctx, f.of(by), day, when.Midnight(day, 1), prefs.Lang)
	agenda := tools.Agenda{Warnings: warnings}
	for _, e := range events[:min(len(events), maxShown)] {
		agenda.Events = append(agenda.Events, appointment(e, day, prefs))
	}
	return agenda
}

// outage is the error when none of a chat's calendars can be read. Its warnings are in the person's language.
type outage struct {
	warnings []string
	views    []View
}

func (o outage) Error() string { return strings.Join(o.warnings, "\n") }

// Temporary is false if every server has refused its account, which trying again cannot mend.
func (o outage) Temporary() bool {
	return slices.ContainsFunc(o.views, func(v View) bool {
		return !errors.Is(v.Problem, say.Phrase("password.refused")) && !errors.Is(v.Problem, accounts.ErrDead) &&
			!errors.Is(v.Problem, errSharerSignedOut)
	})
}

// readAny is readEvents for a chat's calendars, and fails if none of them can be read.
func (f Service) readAny(ctx context.Context, by chat.Caller, from, to time.Time, lang say.Lang) (events []Event, warnings []string, err error) {
	calendars := f.of(by)
	if len(calendars) == 0 {
		return nil, nil, noCalendar(by)
	}
	views := readViews(ctx, calendars, from, to)
	events, warnings = mergeViews(calendars, views, lang)
	if !slices.ContainsFunc(views, func(v View) bool { return !v.down() }) {
		return nil, nil, outage{warnings, views}
	}
	return events, warnings, nil
}

// describeDays describes some days of a chat's calendars.
func (f Service) describeDays(ctx context.Context, by chat.Caller, prefs people.Prefs, first time.Time, days int) (queue.Message, error) {
	events, warnings, err := f.readAny(ctx, by, first, when.Midnight(first, days), prefs.Lang)
	if err != nil {
		return queue.Message{}, err
	}
	m, shown := queue.Message{}, 0
	for n := range days {
		day := when.Midnight(first, n)
		lines := []string{dateLine(day, prefs)}
		for _, e := range events {
			if e.Overlaps(day, when.Midnight(day, 1)) {
				shown++
				if shown <= maxShown {
					lines = append(lines, eventLine(e, day, prefs))
				}
			}
		}
		if len(lines) > 1 {
			m = m.WithText(strings.Join(lines, "\n"))
		} else if days == 1 && len(warnings) == 0 {
			m = m.WithText(lines[0] + "\n" + prefs.Lang.Say("agenda.empty"))
		}
	}
	if shown > maxShown {
		m = m.WithText(prefs.Lang.Say("and.more", shown-maxShown))
	} else if m.Words() == "" && len(warnings) == 0 {
		m = m.WithText(prefs.Lang.Say("agenda.empty"))
	}
	m.Own = len(events) == 0 && len(warnings) == 0
	return m.WithText(warnings...), nil
}

// forgetCopies deletes brolly's copies of a chat's calendars where holds is true of an event. Other members' are left alone.
func (f Service) forgetCopies(ctx context.Context, by chat.Caller, holds func(string) bool) (err error) {
	for _, c := range f.of(by) {
		if c.sharer == "" {
			err = errors.Join(err, c.Forget(ctx, holds))
		}
	}
	return err
}
