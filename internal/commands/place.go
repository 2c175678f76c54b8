package commands

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/geo"
	"brolly/internal/people"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/schedules/when"
)

// usePlace is the action of the button that accepts a shared location.
const usePlace queue.Action = "use place"

func (s *Set) zone(r *bot.Request) error {
	if r.Text == "" {
		return show(r, "setting.zone", r.Prefs.Zone, r.Lang.Say("help.zone"))
	}
	zone, err := when.Zone(r.Text)
	// "/tz 上海" names a place, not a zone.
	if err != nil && say.Guess(r.Text) == say.Chinese {
		if place, notFound := s.Places.Find(r.Ctx, r.Text, r.Lang); notFound == nil {
			zone, err = when.Zone(place.Zone)
		}
	}
	if err != nil {
		return err
	}
	return s.setPlace(r, geo.Place{}, zone)
}

func (s *Set) city(r *bot.Request) error {
	if r.Text == "" {
		return show(r, "setting.city",
			either(r.Prefs.Place.Name == "", r.Prefs.City, r.Prefs.Place.String()), r.Lang.Say("help.city"))
	}
	place, err := s.Places.Find(r.Ctx, r.Text, r.Lang)
	if err != nil {
		return err
	}
	if r.Prefs.Zone == "" || r.Prefs.New {
		return s.moveTo(r, place)
	}
	return s.setPlace(r, place, nil)
}

// answerAboutPlace takes a short message as the answer to "which city are you in?".
// If it names no place, it was an ordinary message after all.
func (s *Set) answerAboutPlace(r *bot.Request) error {
	r.Name, r.Text = "city", placeIn(r.Event.Text)
	named, notZone := when.Zone(r.Text)
	if notZone == nil && (strings.ContainsAny(r.Text, "/+") || named.String() == "UTC") {
		return s.setPlace(r, geo.Place{}, named)
	}
	place, err := s.Places.Find(r.Ctx, r.Text, r.Lang)
	_, ambiguous := errors.AsType[*geo.Ambiguous](err)
	switch {
	case err == nil:
		return s.moveTo(r, place)
	case notZone == nil:
		return s.setPlace(r, geo.Place{}, named)
	case ambiguous || len(s.Config.Models) == 0:
		return err
	}
	return r.Requeue(queue.Said, r.Event.Text, "")
}

func (s *Set) askAboutPlace(r *bot.Request) error {
	place, err := s.Places.Locate(r.Ctx, r.Event.Location.Latitude, r.Event.Location.Longitude)
	if err != nil {
		return err
	}
	arg, err := json.Marshal(place)
	if err != nil {
		return err
	}
	m := queue.Text(r.Lang.Say("place.ask", place, place.Zone))
	m.Offer = queue.Ask(queue.Choice{
		Label:  r.Lang.Say("place.yes"),
		Action: usePlace,
		Arg:    string(arg),
		Word:   "approve",
	}, queue.Cancel(r.Lang))
	return r.Say(m)
}

// moveTo sets a place together with its zone.
func (s *Set) moveTo(r *bot.Request, place geo.Place) error {
	zone, _ := when.Zone(place.Zone) // without one, the zone stays as it is
	return s.setPlace(r, place, zone)
}

// setPlace sets whichever of the place and the zone is given, and goes on with any command that was waiting for the zone.
//
//go:noinline
func (s *Set) setPlace(r *bot.Request, place geo.Place, zone *time.Location) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		var lines []string
		undo := changeProfile(tx, r.Caller.Scope, func(p *people.Profile) {
			if place.Name != "" {
				p.Place, p.New = place, false
				lines = append(lines, r.Lang.Say("setting.saved", say.Phrase("setting.city"), place))
			}
			if zone != nil {
				p.Zone = zone.String()
				clock := r.Lang.Say("aside", zone, when.Clock(time.Now().In(zone), r.Prefs.Times()))
				lines = append(lines, r.Lang.Say("setting.saved", say.Phrase("setting.zone"), clock))
			}
		})
		var interrupted []string
		if zone != nil {
			interrupted = queue.TakeInterrupted(tx, r.Caller)
		}
		for _, line := range interrupted {
			event := chat.Event{Kind: chat.Message, At: time.Now(), Text: line, Own: true, TerminalID: r.Event.TerminalID}
			s.Inbox.Add(tx, r.In(), queue.Item{Kind: queue.Command, Caller: r.Caller, Event: event})
		}
		m := queue.Text(strings.Join(lines, "\n"))
		m.Own = place.Own()
		m = withJobsAtOldPlace(tx, r, m, place)
		if r.Prefs.New && place.Name != "" && len(interrupted) == 0 {
			m = bot.WithBriefOffer(m, r.Lang, place.Name)
		} else {
			m = withZoneQuestion(tx, r, m, place, zone)
		}
		if undo.Action != "" {
			undo.Label = r.Lang.Say("undo")
			m.Offer = cmp.Or(m.Offer, &queue.Offer{About: m.Words()})
			m.Offer.Rows = append(m.Offer.Rows, []queue.Choice{undo})
		}
		return m, nil
	})
}

// withJobsAtOldPlace says which briefs and rain watches stay with the city that the person has left.
func withJobsAtOldPlace(tx *store.Tx, r *bot.Request, m queue.Message, place geo.Place) queue.Message {
	old := cmp.Or(r.Prefs.Place.Name, r.Prefs.City)
	if place.Name == "" || old == "" || geo.Key(place.Name) == geo.Key(old) {
		return m
	}
	for _, j := range schedules.List(tx, r.Caller.Scope) {
		if geo.Key(j.Place.Name) == geo.Key(old) {
			m = m.WithText(r.Lang.Say("city.job_stays", j.Title(r.Lang)))
			m.Own = m.Own && j.AllOwn()
		}
	}
	return m
}

// withZoneQuestion asks whether jobs should move to a new zone, or whether the zone should follow a new city.
func withZoneQuestion(tx *store.Tx, r *bot.Request, m queue.Message, place geo.Place, zone *time.Location) queue.Message {
	ask := func(question string, yes queue.Choice, keep string) {
		no := queue.Cancel(r.Lang)
		yes.Word, no.Label = "approve", keep
		m = m.WithText(question)
		m.Offer = queue.Ask(yes, no)
	}
	if zone != nil {
		var names []string
		for _, j := range schedules.LeftBehind(tx, r.Caller.Scope, zone.String()) {
			names, m.Own = append(names, "• "+j.Called(r.Lang)), m.Own && j.AllOwn()
		}
		if len(names) > 0 {
			question := r.Lang.Say("travel.ask", zone, strings.Join(names, "\n"))
			ask(question, queue.Typed(r.Lang.Say("travel.yes"), "/reminders travel"), r.Lang.Say("travel.no"))
		}
	} else if local, err := when.Zone(place.Zone); err == nil && local.String() != r.Prefs.Location.String() {
		use := queue.Typed(r.Lang.Say("zone.machine", local), "/tz "+local.String())
		ask(r.Lang.Say("zone.differs", r.Prefs.Zone, local), use, r.Lang.Say("zone.keep", r.Prefs.Zone))
		m.Offer.Optional = true
	}
	return m
}

// placeIn takes the place out of an answer such as "I'm in London." or "我在上海".
func placeIn(answer string) string {
	opening := lazy.Compile(`(?i)^((i['’]?m|i am|i live|we['’]?re|we are|we live) )?in |^(我们|我)?(住在|在)`)
	return opening.ReplaceAllString(strings.Trim(answer, " .。!！"), "")
}
