package calendar

import (
	"context"
	"fmt"
	"time"

	"brolly/bot"
	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/tools"
)

func init() {
	rights.Allow(rights.MembersInChat, rights.Local, rights.Command("agenda"), rights.Command("calendars"), rights.Button(undoAction))
	rights.Allow(rights.MembersInChat, rights.Read, rights.Command("free"))
	rights.Allow(rights.MembersInChat, rights.Outward, rights.Button(acceptAction))
	rights.Allow(rights.Members, rights.Read, rights.Tool("calendar_events"), rights.Tool("calendar_free"))
	rights.Allow(rights.Members, rights.Outward, rights.Tool("calendar_add"), rights.Tool("calendar_move"))
	rights.Allow(rights.Members, rights.Grave, rights.Tool("calendar_delete"))
}

// Service carries out the commands and tools for calendars.
type Service struct {
	*tools.Core
	// configured has a calendar for each of the config's, in its order.
	configured []*Calendar
	mirrors    *mirrors
	// subscribed wakes the sender of alerts.
	subscribed chan struct{}
}

// Feature is the calendars' tools and commands, their part of the brief, and alerts before events.
func Feature(core tools.Core) tools.Feature {
	f := Service{Core: &core, mirrors: &mirrors{byKey: map[string]accountMirror{}}, subscribed: make(chan struct{}, 1)}
	for _, settings := range core.Config.Calendars {
		f.configured = append(f.configured, New(settings, core.Network.Client(settings.Proxy), core.Home))
	}
	if core.Accounts != nil {
		core.Accounts.SharedCalendars, core.Accounts.CheckCalendar = sharedNames, f.checkToken
	}
	return tools.Feature{
		Tools: f.tools(),
		Commands: []bot.Command{
			{
				Name: "agenda", Aliases: []string{"calendar"}, About: "help.agenda", Topic: bot.Everyday, Offline: true,
				Use: agendaUse, Describe: describeAgenda, Run: f.agenda,
			},
			{Name: "free", About: "help.free", Terse: true, Topic: bot.Everyday, Offline: true, Run: f.freeCommand},
			{
				Name: "calendars", About: "help.calendars", Topic: bot.Settings, Offline: true,
				Use: choosingUse, Describe: describeChoosing, Run: f.calendars,
			},
		},
		Prompt:  f.prompt,
		Buttons: map[queue.Action]bot.Handler{undoAction: bot.Decoded(f.undo), acceptAction: bot.Decoded(f.accept)},
		Listen:  f.listen,
		Data: []memory.Data{{
			Tables: []string{subscriptions.Name(), choices.Name(), acceptedEvents.Name()},
			Match:  memory.NoMatches, Forget: memory.NoWords, Export: memory.NoExport, Expire: expireAccepted,
		}},
		ForgetCached: f.forgetCopies,
		Brief:        f.briefParts(),
		Today:        f.today,
		HasCalendar:  func(tx *store.Tx, by chat.Caller) bool { return len(f.serving(tx, by)) > 0 },
		OfferEvents:  f.offer,
		Start:        f.removeStrayCopies,
		Background:   f.sendAlerts,
		Connections:  f.connections(),
		Offers:       f.offers(),
		Disconnected: f.disconnected,
	}
}

func (f Service) connections() (all []tools.Connection) {
	for i, c := range f.configured {
		whose := f.Config.Calendars[i].For
		connection := c.connection(whose)
		connection.Fault = f.AccountFault(whose, c.Fault)
		all = append(all, connection)
	}
	if f.Accounts == nil {
		return all
	}
	// If the database cannot be read, doctor says so itself.
	stored, _ := store.Read(f.DB, func(tx *store.Tx) []connected { return calendarsIn(tx, accounts.All(tx, calendarKinds()...), names{}) })
	for _, c := range stored {
		if c.InUse {
			all = append(all, f.calendarOf(c).connection(string(c.account.Scope)))
		}
	}
	return all
}

func (c *Calendar) connection(whose string) tools.Connection {
	return tools.Connection{Kind: "calendar", Name: "calendar " + c.Name, Probe: c.probe, Live: func() tools.Trial { return c.trial(whose) }}
}

func (f Service) prompt(tx *store.Tx, call tools.Call) string {
	if !call.MayCall("calendar_events") {
		return ""
	}
	var names []string
	all := f.serving(tx, call.Caller)
	for _, c := range all {
		switch {
		case c.namedByOthers:
		case c.Writable():
			names = append(names, c.Name)
		default:
			names = append(names, c.Name+" (read-only)")
		}
	}
	if others := len(all) - len(names); others > 0 {
		names = append(names, fmt.Sprint(others, " that /calendars names"))
	}
	return tools.Connectable{Name: "calendar", Help: "calendar"}.Line(call, names)
}

func (c *Calendar) probe(ctx context.Context) (string, error) {
	week := c.Between(ctx, time.Now(), time.Now().AddDate(0, 0, 7))
	return fmt.Sprintf("events this week: %d; left out as malformed: %d", len(week.Events), week.Skipped), week.Problem
}
