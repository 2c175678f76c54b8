package calendar

import (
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
		d.End = when.Midnight(d.Start, max(int(usual.Round(day)/day), 1))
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
	calendars := f.of(call.Caller)
	for _, c := range calendars {
		names = append(names, c.Name)
	}
	args.Calendar = fullName(calendars, args.Calendar)
	isNamed := func(name string) bool { return args.Calendar == "" || strings.EqualFold(name, args.Calendar) }
	if args.Calendar != "" && !slices.ContainsFunc(names, isNamed) {
		return d, nil, fmt.Errorf("there is no calendar %q; there are: %s", args.Calendar, strings.Join(names, ", "))
	}
	for _, c := range calendars {
		if c.Writable() && isNamed(c.Name) {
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

func (f Service) describeAdd(call tools.Call, args addArgs) string {
	d, to, _ := f.draft(call, args) // assessAdd has passed it
	lang, at := call.Prefs.Lang, spokenSpan(d.Start, d.End, d.AllDay, call.Prefs)
	sentence := lang.Say("event.to_send", d.Title, at)
	if to != nil {
		sentence = lang.Say("event.to_add", d.Title, to.Name, at)
	}
	if d.Place != "" {
		sentence = lang.Say("event.with_place", sentence, d.Place)
	}
	return plaintext.Join("\n", sentence, describeRepeats(d.Rule, lang))
}

// clashes returns warnings about other events at a draft's time. It also returns any event with the same title and
// start.
func (f Service) clashes(ctx context.Context, by chat.Caller, prefs people.Prefs, d Draft, except string) (warnings []string, duplicate *Event) {
	events, warnings := readEvents(ctx, f.of(by), when.Midnight(d.Start, 0), when.Midnight(d.End, 1), prefs.Lang)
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
		return tools.Result{Text: text, Own: !slices.ContainsFunc(f.of(call.Caller), named), SkipIndex: true, Receipt: queue.Receipt{Text: text}}, nil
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
