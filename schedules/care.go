package schedules

import (
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules/when"
)

// ConsentAction is the action of the buttons that agree to being looked after, or refuse. Its argument is for Consent.
const ConsentAction queue.Action = "consent"

// Care says whom to tell if a nag is not done in time.
type Care struct {
	Person scope.ID      `json:"person"`
	Name   string        `json:"name"`
	After  time.Duration `json:"after"`
	// Agreed is true once the person who is nagged has said so. Nobody is told before that.
	Agreed bool `json:"agreed,omitempty"`
}

func (c Care) describe(lang say.Lang) string {
	if !c.Agreed {
		return lang.Say("care.proposed", c.Name, when.Span(c.After, lang))
	}
	return lang.Say("care.agreed", c.Name, when.Span(c.After, lang))
}

// unagreed returns the same care, or the lack of any, without its consent.
func (c *Care) unagreed() *Care {
	if c == nil {
		return nil
	}
	return &Care{Person: c.Person, Name: c.Name, After: c.After}
}

// consent is the argument of a button that answers for the person who is nagged.
type consent struct {
	Scope scope.ID `json:"scope"`
	Job   uint64   `json:"job"`
	// Text and Care are what the person was asked about. Care is nil for a refusal.
	Text string `json:"text,omitempty"`
	Care *Care  `json:"care,omitempty"`
}

func (c consent) choice(label, word string) queue.Choice {
	choice := queue.Undo(ConsentAction, c)
	choice.Label, choice.Word = label, word
	return choice
}

// WithdrawChoice is the button that stops anyone being told about a reminder that another member has set.
func WithdrawChoice(from Sender, label string) queue.Choice {
	return consent{Scope: from.Person, Job: from.Job}.choice(label, "")
}

// nags reports whether the caller is the one person whom a reminder is for.
func (j Job) nags(by chat.Caller) bool {
	switch {
	case j.To != nil:
		return by.Scope == j.To.Person
	case j.Caller.Address.Group:
		return by.Scope == j.Caller.Scope && len(j.Ping) == 1 && j.Ping[0].Is(by.User)
	}
	return by.Scope == j.Caller.Scope
}

// LookAfter makes a reminder nag, and has a member told if it is not done in time. If it is for someone other than the
// caller, they are asked first. It returns the job as it was and as it is.
func (s *Scheduler) LookAfter(tx *store.Tx, by chat.Caller, id uint64, carer people.Member, wait time.Duration) (before, after Job, err error) {
	before, after, err = s.Change(tx, by, id, func(j *Job) error {
		switch {
		case j.Kind != Reminder || j.From != nil || j.Rota != nil || j.Caller.Address.Group && len(j.Ping) != 1:
			return say.Error("care.one_person")
		case j.To != nil && j.To.Person == carer.Person, j.To == nil && j.nags(by) && by.Person == carer.Person:
			return say.Error("care.same_person", carer.Name())
		}
		j.Nag, j.Named = true, j.Caller.Address.Group
		j.Care = &Care{Person: carer.Person, Name: carer.Name(), After: wait, Agreed: j.nags(by)}
		j.watchOverNag()
		if _, err := s.reach(tx, by.Person, carer.Person, carer.Name()); err != nil {
			return err
		}
		return j.NeedTimeLeft()
	})
	if err == nil && !after.Care.Agreed {
		err = s.askConsent(tx, by, after)
	}
	return before, after, err
}

func (s *Scheduler) askConsent(tx *store.Tx, by chat.Caller, j Job) (err error) {
	to := s.recipient(tx, j)
	if j.To != nil {
		if to, err = s.reach(tx, j.Caller.Scope, j.To.Person, j.To.Name); err != nil {
			return err
		}
	}
	asker, _ := s.People.Member(tx, by.Person)
	m := queue.Text(to.Lang.Say("care.ask", asker.Name(), j.Text, when.Span(j.Care.After, to.Lang), j.Care.Name))
	m.Offer = queue.Ask(
		consent{j.Caller.Scope, j.ID, j.Text, j.Care}.choice(to.Lang.Say("care.agree"), "approve"),
		consent{Scope: j.Caller.Scope, Job: j.ID}.choice(to.Lang.Say("care.refuse"), "deny"))
	if to.Address.Group {
		m.Ping, m.Offer.Addressees, m.Offer.Shared, m.Offer.OnlyAddressees = j.Ping, j.Ping, true, true
	}
	s.Announce(tx, 0, to, m)
	return nil
}

// Consent carries out the answer of the person who is nagged, and returns the reply.
func (s *Scheduler) Consent(tx *store.Tx, by chat.Caller, c consent) (queue.Message, error) {
	before, err := Get(tx, c.Scope, c.Job)
	if err != nil || !before.nags(by) || before.Care == nil || c.Care != nil && (c.Text != before.Text || *c.Care != *before.Care.unagreed()) {
		return queue.Message{}, say.Error("care.changed")
	}
	j, news, reply := before, say.Phrase("care.news_refused"), queue.Text(by.Lang.Say("care.off"))
	if j.Care = c.Care; c.Care != nil {
		j.Care.Agreed, news = true, "care.news_agreed"
		reply = queue.Text("✓ " + j.Care.describe(by.Lang))
		reply.Offer = queue.Ask(consent{Scope: c.Scope, Job: c.Job}.choice(by.Lang.Say("care.withdraw", j.Care.Name), ""))
		reply.Offer.Addressees = j.Ping
	}
	j.watchOverNag()
	s.save(tx, before, j)
	if was := copyOf(tx, by.Scope, Sender{Person: c.Scope, Job: c.Job}); was.ID != 0 {
		ringing := was
		ringing.Care = j.Care
		ringing.watchOverNag()
		s.save(tx, was, ringing)
	}
	if maker := s.recipient(tx, j); j.To != nil {
		s.Announce(tx, j.ID, maker, j.Reply(news.In(maker.Lang, j.To.Name, before.Care.Name, j.Called(maker.Lang))))
	}
	reply.Own = true
	return reply, nil
}

// StopLookingAfter ends the care of one of the caller's reminders, whoever set it up, and returns the reply.
func (s *Scheduler) StopLookingAfter(tx *store.Tx, by chat.Caller, id uint64) (queue.Message, error) {
	j, err := Get(tx, by.Scope, id)
	switch {
	case err != nil:
		return queue.Message{}, err
	case j.Care == nil:
		return queue.Message{}, say.Error("care.none", id)
	case j.From != nil:
		return s.Consent(tx, by, consent{Scope: j.From.Person, Job: j.From.Job})
	case j.nags(by):
		return s.Consent(tx, by, consent{Scope: by.Scope, Job: id})
	}
	_, _, err = s.Change(tx, by, id, func(j *Job) error {
		j.Care = nil
		return nil
	})
	return j.Reply(by.Lang.Say("care.off")), err
}

// watchOverNag starts the wait for a reminder that is already nagging when its care is agreed.
func (j *Job) watchOverNag() {
	if j.Care != nil && j.Care.Agreed && !j.Again.IsZero() {
		j.FollowUp = time.Now().Add(j.Care.After)
	}
}

// agreedCare returns the care that is in force now, or nil. That of a copy is kept with the sender's job.
func agreedCare(tx *store.Tx, j Job) *Care {
	if j.From != nil {
		if !senderStillAsks(tx, j) {
			return nil
		}
		j, _ = sentTo(tx, j.Caller.Scope, *j.From)
	}
	if j.Care == nil || !j.Care.Agreed {
		return nil
	}
	return j.Care
}

// alertCarer tells the carer that the latest occurrence has not been done, or has not even arrived.
func (s *Scheduler) alertCarer(tx *store.Tx, j *Job) {
	o, news := j.occurrence(tx, j.Open), say.Phrase("care.alert")
	if j.Undelivered(tx) && !j.arrivedSince(tx, o.Slot) {
		news = "care.undelivered"
	}
	if !o.done() && s.tellCarer(tx, *j, o, news) {
		o.Alerted = true
		j.keep(tx, o)
	}
}

// arrivedSince reports whether the message of any run from a slot on, such as a nag, has been delivered.
func (j Job) arrivedSince(tx *store.Tx, slot time.Time) bool {
	for n := j.Runs; n > 0; n-- {
		r, kept := runs.Get(tx, j.Caller.Scope, runKey(j.ID, n))
		if !kept || r.Slot.Before(slot) {
			break
		}
		if d, ended := queue.DeliveryOf(tx, j.Caller.Scope, r.Message); ended && d.Failure == "" {
			return true
		}
	}
	return false
}

// tellCarerDone sets the mind of a carer at rest. One who sent the reminder hears of every Done anyway.
func (s *Scheduler) tellCarerDone(tx *store.Tx, j Job, o Occurrence) {
	if o.Alerted && j.Care != nil && (j.From == nil || j.From.Person != j.Care.Person) {
		s.tellCarer(tx, j, o, "care.done_late")
	}
}

// tellCarer reports whether there was a carer to tell. If they cannot be reached, the reminder's chat hears of that.
func (s *Scheduler) tellCarer(tx *store.Tx, j Job, o Occurrence, news say.Phrase) bool {
	care := agreedCare(tx, j)
	if care == nil {
		return false
	}
	to, err := s.reach(tx, j.Caller.Person, care.Person, care.Name)
	if err != nil {
		own := s.recipient(tx, j)
		s.Announce(tx, j.ID, own, j.Reply(own.Lang.Say("job.failed", j.Title(own.Lang), err)))
		return false
	}
	name := slices.Concat(chat.Labels(o.For), []string{s.sender(tx, j).Name})[0]
	s.Announce(tx, 0, to, queue.Text(news.In(to.Lang, name, o.Text, s.People.For(tx, to).Moment(o.Slot))))
	return true
}
