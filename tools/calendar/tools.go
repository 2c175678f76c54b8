package calendar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/schedules/when"
	"brolly/tools"
)

const (
	maxDays      = 366
	maxLineChars = 200
)

// Each tool is offered only where there is a calendar for it.
func (f Service) tools() []tools.Tool {
	readable := func(call tools.Call) bool { return len(f.Of(call.Caller)) > 0 }
	writable := func(call tools.Call) bool { return len(f.writable(call.Caller)) > 0 }
	return []tools.Tool{
		tools.New(tools.Spec[listArgs]{
			Name:        "calendar_events",
			Offered:     readable,
			OwnErrors:   true,
			Run:         f.list,
			Description: "List calendar events.",
		}),
		tools.New(tools.Spec[addArgs]{
			Name:        "calendar_add",
			Offered:     readable,
			Assess:      f.assessAdd,
			Describe:    f.describeAdd,
			Run:         f.add,
			Description: "Add an event. Times are local, as 2006-01-02T15:04; dates mean all day.",
		}),
		tools.New(tools.Spec[moveArgs]{
			Name:        "calendar_move",
			Offered:     writable,
			Deferred:    true,
			Assess:      f.assessMove,
			Describe:    f.describeMove,
			Run:         f.move,
			Description: "Move one event to another time.",
		}),
		tools.New(tools.Spec[deleteArgs]{
			Name:        "calendar_delete",
			Offered:     writable,
			Deferred:    true,
			Assess:      f.assessDelete,
			Describe:    f.describeDelete,
			Run:         f.delete,
			Description: "Delete an event.",
		}),
		tools.New(tools.Spec[freeArgs]{
			Name:        "calendar_free",
			Offered:     readable,
			Deferred:    true,
			Run:         f.freeTool,
			Description: "Find free time slots across the person's and the household's calendars.",
		}),
	}
}

func (f Service) writable(by chat.Caller) []*Calendar {
	return slices.DeleteFunc(f.Of(by), func(c *Calendar) bool { return !c.Writable() })
}

// readTime reads a local time or a date.
func readTime(text string, zone *time.Location) (t time.Time, isDate bool, err error) {
	if day, err := time.Parse(time.DateOnly, strings.TrimSpace(text)); err == nil {
		return when.Instant(day, zone), true, nil
	}
	t, err = when.Local(text, zone)
	return t.In(zone), false, err
}

// describeSpan describes when an event is, in full.
func describeSpan(start, end time.Time, allDay bool, prefs people.Prefs) string {
	return wordSpan(start, end, allDay, prefs, dateLine)
}

// wordSpan is describeSpan with a choice of how a date is written.
func wordSpan(start, end time.Time, allDay bool, prefs people.Prefs, date func(time.Time, people.Prefs) string) string {
	first := date(start, prefs)
	from := when.Clock(start, prefs.Times())
	to := when.Clock(end, prefs.Times())
	switch last := when.Midnight(end, -1); {
	case allDay && last.After(start):
		return first + " – " + date(last, prefs)
	case allDay:
		return first
	case first == date(end, prefs):
		return first + " " + from + "–" + to
	}
	return first + " " + from + " – " + date(end, prefs) + " " + to
}

func describe(e Event, prefs people.Prefs) string {
	return prefs.Lang.Say("event.at", e.Title, describeSpan(e.Start, e.End, e.AllDay, prefs))
}

type listArgs struct {
	From  string `json:"from,omitempty" jsonschema:"A date; default today"`
	Days  int    `json:"days,omitempty" jsonschema:"Default 1"`
	Query string `json:"query,omitempty" jsonschema:"Text to look for"`
}

func (f Service) list(ctx context.Context, call tools.Call, args listArgs) (tools.Result, error) {
	from, _, err := readTime(cmp.Or(args.From, call.Prefs.Now().Format(time.DateOnly)), call.Prefs.Location)
	if err != nil {
		return tools.Result{}, err
	} else if args.Days < 0 || args.Days > maxDays {
		return tools.Result{}, fmt.Errorf("days must be from 1 to %d", maxDays)
	}
	events, lines := readEvents(ctx, f.Of(call.Caller), when.Midnight(from, 0), when.Midnight(from, max(args.Days, 1)), say.English)
	events = slices.DeleteFunc(events, func(e Event) bool {
		return !strings.Contains(strings.ToLower(e.Title+" "+e.Place+" "+e.Notes), strings.ToLower(args.Query))
	})
	for _, e := range events[:min(len(events), maxShown)] {
		details := plaintext.Join(" · ", describe(e, call.Prefs), e.Place, e.Notes)
		if e.Repeats {
			details += " · repeats"
		}
		lines = append(lines, fmt.Sprintf("id %s [%s] %s", e.ID, e.Calendar, details))
	}
	if len(events) > maxShown {
		lines = append(lines, fmt.Sprintf("%d more; ask for fewer days.", len(events)-maxShown))
	}
	none := fmt.Sprintf("No events. Days searched: %d, from %s.", max(args.Days, 1), from.Format(time.DateOnly))
	if args.Query != "" {
		none += " The query must appear in an event as written, so try without it before you say that there is none."
	}
	return tools.Result{Text: cmp.Or(strings.Join(lines, "\n"), none), Own: len(lines) == 0, SkipIndex: true}, nil
}

type addArgs struct {
	Title    string `json:"title"`
	Start    string `json:"start"`
	End      string `json:"end,omitempty" jsonschema:"Default an hour later; for dates, the last day"`
	Location string `json:"location,omitempty"`
	Notes    string `json:"notes,omitempty"`
	Repeat   string `json:"repeat,omitempty" jsonschema:"An RRULE"`
	Calendar string `json:"calendar,omitempty"`
}

// readStartAndEnd reads when an event is. With no end, the event lasts for usual, rounded to whole days if it is
// all-day.
func readStartAndEnd(start, end string, usual time.Duration, prefs people.Prefs) (d Draft, err error) {
	if d.Start, d.AllDay, err = readTime(start, prefs.Location); err != nil {
		return d, err
	} else if prefs.Zone == "" && !d.AllDay {
		return d, say.Error("job.no_zone")
	}
	d.End = d.Start.Add(usual)
	if d.AllDay {
		d.End = when.Midnight(d.Start, max(int(usual.Round(24*time.Hour).Hours()/24), 1))
	}
	if end != "" {
		var endIsDate bool
		if d.End, endIsDate, err = readTime(end, prefs.Location); err == nil && endIsDate != d.AllDay {
			return d, errors.New("start and end must both be dates, for whole days, or both have a time")
		}
		if d.AllDay {
			d.End = when.Midnight(d.End, 1)
		}
	}
	if err == nil && (d.End.Before(d.Start) || d.AllDay && d.End.Equal(d.Start)) {
		err = errors.New("the end is before the start")
	}
	return d, err
}

// draft returns the event and the calendar to add it to. That is nil if no calendar can be written, and the event
// is then sent as a file.
func (f Service) draft(call tools.Call, args addArgs) (d Draft, to *Calendar, err error) {
	if d, err = readStartAndEnd(args.Start, args.End, time.Hour, call.Prefs); err != nil {
		return d, nil, err
	}
	d.Title = plaintext.Line(args.Title, maxLineChars)
	d.Place = plaintext.Line(args.Location, maxLineChars)
	d.Notes = args.Notes
	d.Rule = strings.TrimPrefix(strings.ToUpper(args.Repeat), "RRULE:")
	if d.Title == "" {
		return d, nil, errors.New("the title is empty")
	} else if max(utf8.RuneCountInString(args.Title), utf8.RuneCountInString(args.Location)) > maxLineChars {
		return d, nil, fmt.Errorf("keep the title and the location within %d characters each, and put the rest in notes", maxLineChars)
	}
	var names []string
	calendars := f.Of(call.Caller)
	for _, c := range calendars {
		names = append(names, c.Name)
	}
	args.Calendar = fullName(calendars, args.Calendar)
	isNamed := func(name string) bool { return args.Calendar == "" || strings.EqualFold(name, args.Calendar) }
	if args.Calendar != "" && !slices.ContainsFunc(names, isNamed) {
		return d, nil, fmt.Errorf("there is no calendar %q; there are: %s", args.Calendar, strings.Join(names, ", "))
	}
	for _, c := range f.writable(call.Caller) {
		if isNamed(c.Name) {
			return d, c, d.Check()
		}
	}
	return d, nil, d.Check()
}

func (f Service) assessAdd(call tools.Call, args addArgs) (tools.Action, error) {
	d, to, err := f.draft(call, args)
	if err != nil || to == nil {
		return tools.Action{Risk: rights.Local, Effect: tools.Send, Exact: d.Notes}, err
	}
	return tools.Action{Risk: rights.Outward, Exact: d.Notes}, nil
}

// clashes returns warnings about other events at a draft's time. It also returns any event with the same title and
// start.
func (f Service) clashes(ctx context.Context, by chat.Caller, prefs people.Prefs, d Draft, except string) (warnings []string, duplicate *Event) {
	events, warnings := readEvents(ctx, f.Of(by), when.Midnight(d.Start, 0), when.Midnight(d.End, 1), prefs.Lang)
	for _, e := range events {
		switch sameName := strings.EqualFold(e.Title, d.Title); {
		case e.ID == except || len(warnings) >= 5 && !sameName:
		case sameName && e.Start.Equal(d.Start):
			duplicate = &e
		case sameName && e.Overlaps(when.Midnight(d.Start, 0), when.Midnight(d.Start, 1)):
			warnings = append(warnings, prefs.Lang.Say("event.alike", describe(e, prefs)))
		case !e.AllDay && !d.AllDay && !e.Free && e.Overlaps(d.Start, d.End):
			warnings = append(warnings, prefs.Lang.Say("event.clash", describe(e, prefs)))
		}
	}
	return warnings, duplicate
}

func (f Service) add(ctx context.Context, call tools.Call, args addArgs) (tools.Result, error) {
	d, to, err := f.draft(call, args)
	if err != nil {
		return tools.Result{}, err
	}
	warnings, duplicate := f.clashes(ctx, call.Caller, call.Prefs, d, "")
	lang := call.Prefs.Lang
	at := describeSpan(d.Start, d.End, d.AllDay, call.Prefs)
	if duplicate != nil {
		text := lang.Say("event.twin", duplicate.Calendar, d.Title, at)
		named := func(c *Calendar) bool { return c.Name == duplicate.Calendar && c.namedByOthers }
		return tools.Result{Text: text, Own: !slices.ContainsFunc(f.Of(call.Caller), named), SkipIndex: true, Receipt: queue.Receipt{Text: text}}, nil
	}
	result := tools.Result{Own: len(warnings) == 0, SkipIndex: true}
	if to == nil {
		file, err := d.File()
		if err != nil {
			return tools.Result{}, err
		}
		m, err := f.Workspaces.MessageWithFile(call.Caller, "event.ics", file, call.Own)
		if err != nil {
			return tools.Result{}, err
		}
		result.Text = lang.Say("event.as_file", d.Title, at)
		result.Posts = []queue.Message{m}
	} else {
		path, err := to.Add(ctx, d)
		if err != nil {
			return tools.Result{}, err
		}
		result.Text = lang.Say("event.added", to.Name, d.Title, at)
		// A name that the model gave tells it nothing new.
		result.Own = result.Own && (!to.namedByOthers || args.Calendar != "")
		result.Receipt.Undo = change{Calendar: to.key, Path: path}.button()
	}
	result.Text = plaintext.Join("\n", append([]string{result.Text, describeRepeats(d.Rule, lang)}, warnings...)...)
	result.Receipt.Text = result.Text
	return result, nil
}

// writableByKey finds the calendar that a button names.
func (f Service) writableByKey(by chat.Caller, key string) (*Calendar, error) {
	for _, c := range f.writable(by) {
		if c.key == key {
			return c, nil
		}
	}
	return nil, say.Error("calendar.closed")
}

func (f Service) find(call tools.Call, id string) (*Calendar, Event, error) {
	for _, c := range f.writable(call.Caller) {
		if e, found := c.Find(id, call.Prefs.Location); found {
			return c, e, nil
		}
	}
	return nil, Event{}, errors.New("no calendar that can be changed has this id from a month ago to a year ahead; get one from calendar_events")
}

type moveArgs struct {
	ID    string `json:"id"`
	Start string `json:"start"`
	End   string `json:"end,omitempty" jsonschema:"Default: it keeps its length"`
}

func (f Service) readMove(call tools.Call, args moveArgs) (c *Calendar, e Event, to Draft, err error) {
	if c, e, err = f.find(call, args.ID); err == nil {
		to, err = readStartAndEnd(args.Start, args.End, e.End.Sub(e.Start), call.Prefs)
	}
	to.Title = e.Title
	return c, e, to, err
}

func (f Service) assessMove(call tools.Call, args moveArgs) (tools.Action, error) {
	_, _, _, err := f.readMove(call, args)
	return tools.Action{}, err
}

func (f Service) move(ctx context.Context, call tools.Call, args moveArgs) (tools.Result, error) {
	c, e, to, err := f.readMove(call, args)
	if err != nil {
		return tools.Result{}, err
	}
	warnings, _ := f.clashes(ctx, call.Caller, call.Prefs, to, e.ID)
	text := call.Prefs.Lang.Say("event.moved", e.Title, describeSpan(to.Start, to.End, to.AllDay, call.Prefs))
	if err := c.Move(ctx, e, to); err != nil {
		return tools.Result{}, err
	}
	moved := movedEvent{e.path, to.Start, Draft{Title: e.Title, Start: e.Start, End: e.End, AllDay: e.AllDay}}
	return changeResult(strings.Join(append([]string{text}, warnings...), "\n"), change{Calendar: c.key, Moved: &moved}), nil
}

func changeResult(text string, made change) tools.Result {
	return tools.Result{Text: text, SkipIndex: true, Receipt: queue.Receipt{Text: text, Undo: made.button()}}
}

type deleteArgs struct {
	ID     string `json:"id"`
	Series bool   `json:"series,omitempty" jsonschema:"All its repeats too"`
}

// deletionText is the receipt of a deletion. It warns if Undo will not bring back the event itself.
func deletionText(e Event, series bool, remains Remains, prefs people.Prefs) string {
	what := describe(e, prefs)
	if series && e.Repeats {
		what = prefs.Lang.Say("event.series", what)
	}
	text := prefs.Lang.Say("event.deleted", what)
	if remains.isCopy() {
		text += "\n" + prefs.Lang.Say("event.undo_copies")
	}
	return text
}

func (f Service) assessDelete(call tools.Call, args deleteArgs) (tools.Action, error) {
	_, _, err := f.find(call, args.ID)
	return tools.Action{}, err
}

func (f Service) delete(ctx context.Context, call tools.Call, args deleteArgs) (tools.Result, error) {
	c, e, err := f.find(call, args.ID)
	if err != nil {
		return tools.Result{}, err
	}
	remains, err := c.Delete(ctx, e, args.Series)
	if err != nil {
		return tools.Result{}, err
	}
	return changeResult(deletionText(e, args.Series, remains, call.Prefs), change{Calendar: c.key, Deleted: &remains}), nil
}
