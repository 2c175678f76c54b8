package jobs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/schedules"
	"brolly/schedules/when"
	"brolly/tools"
)

// undoTrip is the action of the button that puts a person back where they were. Its argument is a stay.
const undoTrip queue.Action = "undo trip"

func init() {
	rights.Allow(rights.MembersInChat, rights.Local, rights.Command("travel"), rights.Button(undoTrip))
}

// TripFeature moves a person's city, zone and brief to another place until a date.
func TripFeature(core tools.Core) tools.Feature {
	f := traveller{&core}
	return tools.Feature{
		Commands: []bot.Command{{
			Name: "travel", Aliases: []string{"away"}, About: "help.trip", Terse: true, Topic: bot.Reminders,
			Use: bot.ShowsOr(bot.Adjusts), Describe: describeTrip, OwnErrors: true, Run: f.command,
		}},
		Buttons:    map[queue.Action]bot.Handler{undoTrip: bot.Decoded(f.undo)},
		Data:       []memory.Data{tripData()},
		Start:      f.endDue,
		Background: f.endTrips,
	}
}

// aroundPlace matches the words around the place in "I'm in London" or 我在伦敦出差.
var aroundPlace = lazy.Compile(`(?i)^((i['’]?m|i am|i['’]ll be|we['’]?re|we are) )?(staying )?(in|to) |^(我们|我)?要?[在去]|\s*(出差|旅[游行])$`)

func endsTrip(text string) bool {
	return bot.IsOff(text) || bot.IsAny(strings.ToLower(text), "end", "over", "home", "back", "cancel", "stop", "结束", "取消", "回家", "回来了")
}

func describeTrip(_ *store.Tx, _ chat.Caller, prefs people.Prefs, text string) string {
	if endsTrip(text) {
		return prefs.Lang.Say("describe.end_trip")
	}
	return prefs.Lang.Say("describe.trip", text)
}

func (f traveller) command(r *bot.Request) error {
	current, err := store.Read(f.DB, func(tx *store.Tx) stay { return present(tx, r.Caller.Scope) })
	switch {
	case err != nil:
		return err
	case current.Until.IsZero() && (r.Text == "" || endsTrip(r.Text)):
		return say.Error("trip.none")
	case r.Text == "":
		return r.Say(current.describe(r.Prefs))
	case endsTrip(r.Text):
		return f.goTo(r, stay{})
	}
	next, err := f.readStay(r, current)
	if err != nil {
		return err
	}
	return f.goTo(r, next)
}

// readStay reads a place and how long the person is there. A date alone changes the end of the current stay.
func (f traveller) readStay(r *bot.Request, current stay) (next stay, _ error) {
	name, end, err := cutEnd(r.Text, r.Now(), r.Prefs.Times())
	name = aroundPlace.ReplaceAllString(name, "")
	if err != nil || end.IsZero() || name == "" && current.Until.IsZero() {
		return next, cmp.Or(err, say.Error("trip.how"))
	}
	next = current
	if current.Until.IsZero() {
		next.Home, _ = r.Prefs.Locate(r.Ctx, f.Places, "") // without a home, every brief follows
	}
	if name != "" {
		if next.Place, err = f.Places.Find(r.Ctx, name, r.Lang); err != nil {
			return next, placeError(r, err)
		}
	}
	zone, err := when.Zone(next.Place.Zone)
	if err != nil {
		return next, say.Error("trip.no_zone")
	}
	// The date is counted from the person's clock, and is then kept by the place's.
	next.Until = when.Instant(when.Wall(end), zone)
	if next.Until.Before(time.Now()) {
		return next, say.Error("trip.how")
	}
	return next, nil
}

// goTo ends any trip, and starts another unless the stay is zero.
func (f traveller) goTo(r *bot.Request, next stay) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		before := present(tx, r.Caller.Scope)
		told, err := f.change(tx, r, next)
		m := r.Receipt(queue.Receipt{Text: "✓ " + told.Words(), Undo: queue.Undo(undoTrip, before)})
		if m.Own = told.Own; told.Offer != nil {
			m.Offer.Rows = append(m.Offer.Rows, told.Offer.Rows...)
		}
		return m, err
	})
}

func (f traveller) undo(r *bot.Request, before stay) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) { return f.change(tx, r, before) })
}

// change makes a stay the present one, and says how things then stand.
func (f traveller) change(tx *store.Tx, r *bot.Request, next stay) (queue.Message, error) {
	if err := f.end(tx, r.Caller.Scope); err != nil || next.Until.Before(time.Now()) {
		return backHome(f.People.For(tx, r.Caller)), err
	}
	briefs, err := f.start(tx, r.Caller, next)
	prefs := f.People.For(tx, r.Caller)
	m := next.describe(prefs)
	for _, j := range briefs {
		m = m.WithText(j.Title(r.Lang) + "\n" + j.Timing(prefs))
		m.Own = m.Own && j.AllOwn()
	}
	if left := schedules.LeftBehind(tx, r.Caller.Scope, prefs.Zone); len(left) > 0 {
		m = m.WithText(r.Lang.Say("trip.left_behind", len(left)))
		m.Offer = &queue.Offer{Rows: [][]queue.Choice{{queue.Typed(r.Lang.Say("travel.yes"), "/reminders travel")}}}
	}
	return m, err
}

func (s stay) describe(prefs people.Prefs) queue.Message {
	m := queue.Text(prefs.Lang.Say("trip.away", cmp.Or(s.Place.String(), s.Place.Zone), prefs.Moment(s.Until), s.Place.Zone))
	m.Own = s.Place.Own()
	return m
}

func backHome(prefs people.Prefs) queue.Message {
	home := say.List(slices.DeleteFunc([]string{cmp.Or(prefs.Place.Name, prefs.City), prefs.Location.String()}, func(s string) bool { return s == "" }))
	m := queue.Text(prefs.Lang.Say("trip.over", home))
	m.Own = prefs.Place.Own()
	return m
}
