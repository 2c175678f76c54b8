package calendar

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

// acceptAction is the action of the button under an invitation. Its argument is an acceptance.
const acceptAction queue.Action = "add invitation"

type acceptance struct {
	// Calendar is the calendar's key.
	Calendar string
	Events   []invited
	// Updates is true if the person was shown what the events replace.
	Updates bool `json:",omitempty"`
}

// asksToAdd matches a caption that asks for no more than the button gives.
var asksToAdd = lazy.Compile(`(?i)^(\b(please|pls|can|could|you|add|put|save|import|accept|this|these|that|it|one|events?|invite|invitation|meeting|` +
	`to|in|into|on|my|our|the|calendar|agenda|fyi|thanks)\b|请|帮我|把|这个|它|添加|加入|加|导入|放|存|到|进|入|我的|日历|日程|邀请|会议|里|上|一下|吧|谢谢|[\pP\s])*$`)

// listen takes a message that is only calendar files, and queues the command that offers their events. With a
// caption that asks for something else, the message goes to the model as usual.
func (f Service) listen(tx *store.Tx, by chat.Caller, e chat.Event) bot.Heard {
	files := len(e.Attachments) > 0 && (!e.Own || asksToAdd.MatchString(e.Text)) &&
		!slices.ContainsFunc(e.Attachments, func(a chat.Attachment) bool { return !a.IsCalendar() })
	pasted := len(e.Attachments) == 0 && isCalendarText(e.Text)
	if e.Kind != chat.Message || !e.Addressed || !files && !pasted ||
		!f.People.StillAllowed(tx, by) || !people.Seat(tx, by).May(rights.Command("agenda")) {
		return bot.Heard{}
	}
	sent, _ := json.Marshal(sentFiles{e.Attachments, e.Text}) // it is plain data
	e.Text, e.Own, e.Attachments = "/agenda add", true, nil
	f.Inbox.Add(tx, queue.SideLane(by, "/"), queue.Item{Kind: queue.Command, Caller: by, Event: e, Arg: string(sent)})
	return bot.Heard{Taken: true}
}

func isCalendarText(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "BEGIN:VCALENDAR")
}

// sentFiles is the Arg of the command that listen queues. With no attachments, the text is the file.
type sentFiles struct {
	Attachments []chat.Attachment
	Text        string
}

// addFile carries out "/agenda add", for what was sent or for a file of the workspace.
func (f Service) addFile(r *bot.Request, name string) error {
	files, err := f.filesOf(r, name)
	if err != nil {
		return err
	}
	m, err := f.offer(r.Ctx, r.Caller, r.Prefs, files...)
	if err != nil {
		return err
	}
	return r.Say(m)
}

func (f Service) filesOf(r *bot.Request, name string) (files [][]byte, err error) {
	var sent sentFiles
	switch {
	case strings.HasSuffix(strings.ToLower(name), ".ics"):
		data, err := f.Workspaces.Of(r.Caller).Bytes(name, maxInvitationMB<<20)
		return [][]byte{data}, err
	case name != "" || json.Unmarshal([]byte(r.Arg), &sent) != nil:
		return nil, say.Error("invitation.how")
	case len(sent.Attachments) == 0:
		return [][]byte{[]byte(sent.Text)}, nil
	}
	for _, a := range sent.Attachments {
		data, err := download(r, a)
		if err != nil {
			return nil, say.Error("media.damaged", plaintext.Line(a.Name, 60), err)
		}
		files = append(files, data)
	}
	return files, nil
}

func download(r *bot.Request, a chat.Attachment) ([]byte, error) {
	ctx, cancel := context.WithTimeout(r.Ctx, fetchTime)
	defer cancel()
	body, err := r.Bot.Download(ctx, r.Caller.Address, a)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(io.LimitReader(body, maxInvitationMB<<20+1))
}

// offer shows the events of some files, with a button for each calendar that they can be added to.
func (f Service) offer(ctx context.Context, by chat.Caller, prefs people.Prefs, files ...[]byte) (queue.Message, error) {
	var events []invited
	for _, data := range files {
		read, err := readInvitation(data, prefs.Location, prefs.Lang)
		if err != nil {
			return queue.Message{}, err
		}
		events = append(events, read...)
	}
	var m queue.Message
	var holder *Calendar
	missing := false
	for _, e := range events {
		text, isNew, replacesIn := f.describeInvited(ctx, by, prefs, e, holder)
		m, missing, holder = m.WithText(text), missing || isNew, cmp.Or(holder, replacesIn)
	}
	var buttons []queue.Choice
	for _, c := range f.writable(by) {
		label := say.Phrase("invitation.add")
		switch {
		case c.dead || holder != nil && c.key != holder.key:
			continue
		case holder != nil:
			label = "invitation.update"
		case c.Shared && c.sharer == "":
			label = "invitation.add_shared"
		}
		arg, _ := json.Marshal(acceptance{c.key, events, holder != nil}) // it is plain data
		buttons = append(buttons, queue.Choice{Label: label.In(prefs.Lang, c.Name), Action: acceptAction, Arg: string(arg)})
	}
	if missing && len(buttons) == 0 {
		return m.WithText(prefs.Lang.Say("invitation.no_calendar")), nil
	} else if missing {
		m.Offer = queue.Pick(buttons...)
	}
	return m, nil
}

// inZone returns a draft with its times on a person's clock.
func inZone(d Draft, prefs people.Prefs) Draft {
	d.Start, d.End = d.Start.In(prefs.Location), d.End.In(prefs.Location)
	return d
}

// describeInvited also returns the calendar in which the event would replace another. If only is set, it looks for that
// in no other.
func (f Service) describeInvited(ctx context.Context, by chat.Caller, prefs people.Prefs, e invited, only *Calendar) (text string, isNew bool, replacesIn *Calendar) {
	var old Event
	for _, c := range f.writable(by) {
		if only != nil && c.key != only.key {
			continue
		}
		if old = f.superseded(ctx, by, c, e, prefs.Location); old.ID != "" {
			replacesIn = c
			break
		}
	}
	d := inZone(e.Draft, prefs)
	warnings, duplicate := f.clashes(ctx, by, prefs, d, old.ID)
	if replacesIn != nil {
		warnings = append(warnings, prefs.Lang.Say("invitation.replaces", describe(old, prefs)))
	} else if duplicate != nil {
		warnings = []string{prefs.Lang.Say("invitation.known", duplicate.Calendar)}
	}
	lines := []string{"📅 " + d.Title, plaintext.Join(" · ", describeSpan(d.Start, d.End, d.AllDay, prefs), d.Place), describeRepeats(d.Rule, prefs.Lang), d.Notes}
	return plaintext.Join("\n", append(lines, warnings...)...), duplicate == nil || replacesIn != nil, replacesIn
}

// accept adds an invitation's events. Those that are there already are left, so pressing again after a failure adds
// only the rest.
func (f Service) accept(r *bot.Request, accepted acceptance) error {
	c, err := f.writableByKey(r.Caller, accepted.Calendar)
	if err != nil {
		return err
	}
	var lines, paths []string
	var replaced []Remains
	for _, e := range accepted.Events {
		var old Event
		if accepted.Updates {
			old = f.superseded(r.Ctx, r.Caller, c, e, r.Prefs.Location)
		}
		path, remains, err := c.putInvited(r.Ctx, e, old, r.Prefs.Location)
		done := say.Phrase("event.twin")
		if path != "" {
			done, paths, err = "event.added", append(paths, path), f.noteAccepted(r.Caller, c, e, path)
		}
		if err != nil {
			return err
		}
		d := inZone(e.Draft, r.Prefs)
		lines = append(lines, done.In(r.Lang, c.Name, d.Title, describeSpan(d.Start, d.End, d.AllDay, r.Prefs)), describeRepeats(d.Rule, r.Lang))
		if remains != nil {
			lines, replaced = append(lines, deletionText(old, true, *remains, r.Prefs)), append(replaced, *remains)
		}
	}
	receipt := queue.Receipt{Text: plaintext.Join("\n", lines...), NoChange: len(paths) == 0}
	if len(paths) > 0 {
		receipt.Undo = change{Calendar: c.key, Path: paths[0], More: paths[1:], Replaced: replaced}.button()
	}
	return r.Say(r.Receipt(receipt))
}

// putInvited is addInvited, and then deletes the old event unless that is zero. It does both or neither.
func (c *Calendar) putInvited(ctx context.Context, e invited, old Event, viewer *time.Location) (path string, _ *Remains, err error) {
	if path, err = c.addInvited(ctx, e, old, viewer); path == "" || old.ID == "" {
		return path, nil, err
	}
	remains, err := c.Delete(ctx, old, true)
	if err != nil {
		return "", nil, cmp.Or(c.Remove(ctx, path), err)
	}
	return path, &remains, nil
}

// addInvited adds an event unless the calendar has it besides old, and deletes the occurrences that it leaves out. The path is
// empty if nothing was added.
func (c *Calendar) addInvited(ctx context.Context, e invited, old Event, viewer *time.Location) (path string, err error) {
	startingAt := func(start time.Time) ([]Event, error) {
		events, err := c.ask(ctx, start.In(viewer), start.Add(time.Minute))
		return slices.DeleteFunc(events, func(other Event) bool {
			return other.Title != e.Title || !other.Start.Equal(start) || other.isAt(cmp.Or(old.series, old.path))
		}), err
	}
	if twins, err := startingAt(e.Start); err != nil || len(twins) > 0 {
		return "", err
	}
	if path, err = c.Add(ctx, e.draftFor(viewer)); err != nil {
		return "", err
	}
	for _, start := range e.Except {
		unwanted, err := startingAt(start)
		if i := slices.IndexFunc(unwanted, func(other Event) bool { return other.isAt(path) }); i >= 0 {
			_, err = c.Delete(ctx, unwanted[i], false)
		}
		if err != nil {
			_ = c.Remove(ctx, path) // The next try would take the series for complete.
			return "", err
		}
	}
	return path, nil
}
