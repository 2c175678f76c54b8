package bot

import (
	"cmp"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/schedules/when"
)

// zoneQuestionLife is how long a command waits for the person to give their time zone.
const zoneQuestionLife = time.Hour

// Welcome greets somebody who has just joined. It asks for their city, or offers the morning brief if that is known.
func Welcome(tx *store.Tx, outbox *queue.Outbox, directory *people.Directory, to chat.Caller, greeting say.Phrase) {
	prefs := directory.For(tx, to)
	m := queue.Text(greeting.In(to.Lang), CommandHint(to))
	if city := cmp.Or(prefs.Place.Name, prefs.City); city != "" {
		m = WithBriefOffer(m, to.Lang, city)
	} else {
		people.Change(tx, to.Scope, func(p *people.Profile) { p.New = true })
		m = m.WithText(to.Lang.Say("welcome.city"))
		m.Offer = queue.Ask(notNow(to.Lang))
		m.Offer.Optional, m.Offer.AsksPlace = true, true
	}
	m.Own = true
	outbox.Post(tx, to, m)
	memory.NoteSent(tx, to, prefs.Now(), m.Words(), true)
}

// WithBriefOffer returns the message with a question after it: whether to send the morning brief for a city.
func WithBriefOffer(m queue.Message, lang say.Lang, city string) queue.Message {
	yes := queue.Typed(lang.Say("welcome.brief_yes"), "/brief 07:30")
	yes.Word = "approve"
	m.Offer = queue.Ask(yes, notNow(lang))
	m.Offer.Optional = true
	return m.WithText(lang.Say("welcome.brief", city))
}

func notNow(lang say.Lang) queue.Choice {
	choice := queue.Cancel(lang)
	choice.Label = lang.Say("welcome.not_now")
	return choice
}

// askForZone returns the question that interrupts a command which needs the person's time zone.
func askForZone(to chat.Caller, lang say.Lang, interrupted string) queue.Message {
	m := queue.Text(lang.Say("zone.ask"))
	m.Offer = queue.Ask(queue.Cancel(lang))
	if to.Address.Platform.Traits().LocalFiles {
		machine := queue.Typed(lang.Say("zone.machine", when.MachineZone()), "/tz "+when.MachineZone())
		machine.Word = "approve"
		m.Offer = queue.Ask(machine, queue.Cancel(lang))
	}
	m.Offer.Optional, m.Offer.AsksPlace = true, true
	m.Offer.Interrupted, m.Offer.Expires = interrupted, time.Now().Add(zoneQuestionLife)
	return m
}
