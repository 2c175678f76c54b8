package calendar

import (
	"cmp"
	"context"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/schedules/when"
	"brolly/tools"
)

const (
	maxFreeDays = 62
	// slotStep is what the start of the time left today is rounded up to.
	slotStep = 15 * time.Minute
)

// slotQuery asks for free time of some length, on some days, between two times of day.
type slotQuery struct {
	length      time.Duration
	first, end  time.Time
	from, until time.Duration
}

type slot struct{ start, end time.Time }

func (q slotQuery) check() error {
	switch {
	case q.length <= 0 || q.until > day || q.until-q.from < q.length:
		return say.Error("free.no_room")
	case q.end.After(when.Midnight(q.first, maxFreeDays)):
		return say.Error("free.too_long", maxFreeDays)
	case !q.end.After(time.Now()):
		return say.Error("free.past")
	}
	return nil
}

// slotsOn returns the gaps of one day that are long enough. The events are in order of their starts.
func (q slotQuery) slotsOn(date time.Time, events []Event, now time.Time) (slots []slot) {
	at := func(clock time.Duration) time.Time { return when.Instant(when.Wall(date).Add(clock), date.Location()) }
	start, end := at(q.from), at(q.until)
	if soonest := now.Add(slotStep - 1).Truncate(slotStep); start.Before(soonest) {
		start = soonest.In(date.Location())
	}
	for _, e := range events {
		if e.Free || e.AllDay || !e.End.After(e.Start) || !e.Overlaps(start, end) {
			continue
		}
		if e.Start.Sub(start) >= q.length {
			slots = append(slots, slot{start, e.Start})
		}
		start = e.End
	}
	if end.Sub(start) >= q.length {
		slots = append(slots, slot{start, end})
	}
	return slots
}

// describeFree describes the free time in the calendars that a chat may see. It names no event.
func (f Service) describeFree(ctx context.Context, by chat.Caller, prefs people.Prefs, q slotQuery) (queue.Message, error) {
	if err := q.check(); err != nil {
		return queue.Message{}, err
	}
	events, warnings, err := f.readAny(ctx, by, q.first, q.end, prefs.Lang)
	if err != nil {
		return queue.Message{}, err
	}
	var lines []string
	for date := q.first; date.Before(q.end); date = when.Midnight(date, 1) {
		var spans []string
		for _, s := range q.slotsOn(date, events, time.Now()) {
			spans = append(spans, when.Clock(s.start, prefs.Times())+"–"+when.Clock(s.end, prefs.Times()))
		}
		if len(spans) > 0 {
			lines = append(lines, dateLine(date, prefs)+" "+strings.Join(spans, ", ")+allDayNote(date, events, prefs.Lang))
		}
	}
	heading := say.Phrase("free.found")
	if len(lines) == 0 {
		heading = "free.none"
	}
	m := queue.Text(strings.Join(append([]string{heading.In(prefs.Lang, when.Span(q.length, prefs.Lang))}, lines...), "\n"))
	m.Own = len(warnings) == 0
	return m.WithText(warnings...), nil
}

// allDayNote points out an all-day event that is not marked as free. It may be a trip, or only a birthday.
func allDayNote(date time.Time, events []Event, lang say.Lang) string {
	for _, e := range events {
		if e.AllDay && !e.Free && !isBirthday(e) && e.Overlaps(date, when.Midnight(date, 1)) {
			return " " + lang.Say("free.all_day")
		}
	}
	return ""
}

func (f Service) freeCommand(r *bot.Request) error { return f.sayFree(r, r.Text) }

func (f Service) sayFree(r *bot.Request, text string) error {
	q, err := readSlotQuery(text, r.Now())
	if err != nil {
		return err
	}
	m, err := f.describeFree(r.Ctx, r.Caller, r.Prefs, q)
	if err != nil {
		return err
	}
	return r.Say(m)
}

type freeArgs struct {
	Minutes int    `json:"minutes,omitempty" jsonschema:"How long; default 30"`
	From    string `json:"from,omitempty" jsonschema:"A date; default today"`
	Days    int    `json:"days,omitempty" jsonschema:"Default 7, or 1 with from"`
	Hours   string `json:"hours,omitempty" jsonschema:"Times of day; default 09:00-18:00"`
}

func (f Service) freeTool(ctx context.Context, call tools.Call, args freeArgs) (tools.Result, error) {
	q, err := readSlotQuery(args.Hours, call.Prefs.Now())
	if err != nil || args.Days < 0 || args.Minutes > int(day/time.Minute) {
		return tools.Result{}, say.Error("free.bad_arguments")
	}
	days := 7
	if args.From != "" {
		first, _, err := readTime(args.From, call.Prefs.Location)
		if err != nil {
			return tools.Result{}, err
		}
		q.first, days = when.Midnight(first, 0), 1
	}
	q.length = cmp.Or(time.Duration(args.Minutes)*time.Minute, q.length)
	q.end = when.Midnight(q.first, min(cmp.Or(args.Days, days), maxFreeDays+1))
	m, err := f.describeFree(ctx, call.Caller, call.Prefs, q)
	return tools.Result{Text: m.Words(), Own: m.Own, SkipIndex: true}, err
}
