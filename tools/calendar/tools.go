package calendar

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/schedules/when"
	"brolly/tools"
)

const maxDays = 366

// Each tool is offered only where there is a calendar for it.
func (f Service) tools() []tools.Tool {
	readable := func(call tools.Call) bool { return len(f.of(call.Caller)) > 0 }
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

// readTime reads a local time or a date.
func readTime(text string, zone *time.Location) (t time.Time, isDate bool, err error) {
	if day, err := time.Parse(time.DateOnly, strings.TrimSpace(text)); err == nil {
		return when.Instant(day, zone), true, nil
	}
	t, err = when.Local(text, zone)
	return t.In(zone), false, err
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
	events, lines := readEvents(ctx, f.of(call.Caller), when.Midnight(from, 0), when.Midnight(from, max(args.Days, 1)), say.English)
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
