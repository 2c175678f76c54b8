package calendar

import (
	"context"
	"errors"
	"strings"

	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/tools"
)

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

func (f Service) describeMove(call tools.Call, args moveArgs) string {
	_, e, to, _ := f.readMove(call, args) // assessMove has passed it
	wording := say.Phrase("event.to_move")
	if e.Repeats {
		wording = "event.to_move_once"
	}
	return wording.In(call.Prefs.Lang, orUntitled(e.Title, call.Prefs.Lang), e.Calendar,
		spokenSpan(e.Start, e.End, e.AllDay, call.Prefs), spokenSpan(to.Start, to.End, to.AllDay, call.Prefs))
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

func (f Service) describeDelete(call tools.Call, args deleteArgs) string {
	_, e, _ := f.find(call, args.ID) // assessDelete has passed it
	wording := say.Phrase("event.to_delete")
	if e.Repeats && args.Series {
		wording = "event.to_delete_series"
	} else if e.Repeats {
		wording = "event.to_delete_once"
	}
	return wording.In(call.Prefs.Lang, orUntitled(e.Title, call.Prefs.Lang), e.Calendar, spokenSpan(e.Start, e.End, e.AllDay, call.Prefs))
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
