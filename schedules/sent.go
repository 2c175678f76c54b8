package schedules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules/when"
)

// A reminder for another member is two jobs. The sender's has the schedule, and is theirs to change. Each time that it
// fires, it rings a copy in the recipient's scope, which has the snoozes, the nagging and the record. Only delivery, Done
// and a refusal are passed back.

const (
	// firstLook is how soon the delivery of a message is checked. The wait then doubles, until lastLook has passed.
	firstLook = 2 * time.Second
	lastLook  = 24 * time.Hour
)

// DeclineAction is the action of the button that refuses a reminder from another member. Its argument is for PressDecline.
const DeclineAction queue.Action = "decline"

// mutes holds, in a person's scope, each member from whom they take nothing.
var mutes = store.NewBucket("mutes")

// Recipient is the member whom a job is for.
type Recipient struct {
	Person scope.ID `json:"person"`
	Name   string   `json:"name"`
	// Told is true for a message that is only passed on, and needs no answer.
	Told bool `json:"told,omitempty"`
	// Slot and Message are those of the latest delivery. Message is the outbox's id.
	Slot    time.Time `json:"slot,omitzero"`
	Message uint64    `json:"message,omitempty"`
	// silentOn is the platform on which they have yet to write, if so. Only the job that Add returns has it.
	silentOn chat.Platform
}

// Warning tells the sender of a new job that its recipient cannot be reached yet, if so.
func (r Recipient) Warning(lang say.Lang) string {
	if r.silentOn == "" {
		return ""
	}
	return lang.Say("sent.never_wrote", r.Name, r.silentOn.Traits().Title)
}

// Sender is the member from whom a reminder came, with the number of their job.
type Sender struct {
	Person scope.ID `json:"person"`
	Name   string   `json:"name"`
	Job    uint64   `json:"job"`
}

// DeclineChoice is the button that ends a sender's job.
func DeclineChoice(from Sender, label string) queue.Choice {
	return queue.Choice{Label: label, Action: DeclineAction, Arg: fmt.Sprint(from.Person, " ", from.Job)}
}

// MuteAction is the action of the button that mutes a member. Its argument is their scope.
const MuteAction queue.Action = "mute"

func muteChoice(from Sender, lang say.Lang) queue.Choice {
	return queue.Choice{Label: lang.Say("sent.mute", from.Name), Action: MuteAction, Arg: string(from.Person)}
}

// Muted reports whether a person takes nothing from a sender.
func Muted(tx *store.Tx, person, sender scope.ID) bool {
	return mutes.Get(tx, person, string(sender)) != nil
}

// SetMuted makes a person take nothing from a sender, or ends that.
func SetMuted(tx *store.Tx, person, sender scope.ID, muted bool) {
	if muted {
		mutes.Put(tx, person, string(sender), []byte{1})
	} else {
		mutes.Delete(tx, person, string(sender))
	}
}

// reach returns the private chat of the member called name, or why a sender's message cannot go there.
func (s *Scheduler) reach(tx *store.Tx, sender, person scope.ID, name string) (chat.Caller, error) {
	to, found := s.People.Reach(tx, person)
	switch {
	case !found:
		return to, say.Error("sent.no_chat", name)
	case Muted(tx, person, sender):
		return to, say.Error("sent.muted", name)
	}
	return to, nil
}

// checkRecipient returns the recipient of a new job with what its sender should be warned of, or why it cannot be sent.
func (s *Scheduler) checkRecipient(tx *store.Tx, j Job) (*Recipient, error) {
	recipient := *j.To
	to, err := s.reach(tx, j.Caller.Scope, recipient.Person, recipient.Name)
	if err == nil && s.AwaitsFirstMessage != nil && s.AwaitsFirstMessage(tx, to) {
		recipient.silentOn = to.Address.Platform
	}
	return &recipient, err
}

// sender returns the maker of a job as its recipient knows them.
func (s *Scheduler) sender(tx *store.Tx, j Job) Sender {
	maker, _ := s.People.Member(tx, j.Caller.Person)
	return Sender{Person: j.Caller.Scope, Name: maker.Name(), Job: j.ID}
}

// handOver delivers an occurrence of a job to the member whom it is for.
func (s *Scheduler) handOver(tx *store.Tx, j *Job, r Run) {
	to, err := s.reach(tx, j.Caller.Scope, j.To.Person, j.To.Name)
	if err != nil {
		j.Failures++
		r.State, r.Note = Failed, say.Why(j.Caller.Lang, err)
		record(tx, j, r)
		if maker := s.recipient(tx, *j); j.Failures == 1 {
			s.Announce(tx, j.ID, maker, j.Reply(maker.Lang.Say("job.failed", j.Title(maker.Lang), err)))
		}
		return
	}
	recipient, from := *j.To, s.sender(tx, *j)
	if recipient.Slot = r.Slot; recipient.Told {
		m := queue.Text(to.Lang.Say("sent.told", from.Name, j.Text), s.lateness(tx, to, r.Slot))
		m.Offer = queue.Ask(muteChoice(from, to.Lang))
		recipient.Message = s.Announce(tx, 0, to, m)
	} else {
		recipient.Message = s.ringCopy(tx, *j, from, to, r.Slot)
		j.keep(tx, j.occurrence(tx, r.Slot))
	}
	j.To, j.Failures, j.Postponed, j.FollowUp = &recipient, 0, false, time.Now().Add(firstLook)
	r.State, r.Note = Done, j.Caller.Lang.Say("delivery.soon")
	record(tx, j, r)
}

// copyOf returns the recipient's copy of a sender's job. It is zero until that has first rung.
func copyOf(tx *store.Tx, recipient scope.ID, from Sender) Job {
	for _, j := range jobsWith(tx, recipient, "from") {
		if j.From != nil && j.From.Person == from.Person && j.From.Job == from.Job {
			return j
		}
	}
	return Job{}
}

// ringCopy rings a job in its recipient's scope, and returns the id of the message. The copy is never own words there.
func (s *Scheduler) ringCopy(tx *store.Tx, j Job, from Sender, to chat.Caller, slot time.Time) uint64 {
	before := copyOf(tx, to.Scope, from)
	c := before
	if c.ID == 0 {
		c.ID = newID(tx, to.Scope)
	}
	c.Kind, c.Caller, c.From, c.Text, c.Own, c.Nag, c.Care = Reminder, to, &from, j.Text, false, j.Nag, j.Care
	c.Rule = when.Rule{Zone: cmp.Or(s.People.Prefs(tx, to.Scope).Zone, j.Rule.Zone), At: slot}
	c.Next, c.Paused, c.Postponed = time.Time{}, false, false
	s.ring(tx, &c, Run{Slot: slot})
	s.save(tx, before, c)
	return c.latestRun(tx).Message
}

// sentTo returns a sender's job, if it is for that recipient.
func sentTo(tx *store.Tx, recipient scope.ID, from Sender) (Job, bool) {
	j, err := Get(tx, from.Person, from.Job)
	return j, err == nil && j.To != nil && j.To.Person == recipient
}

// senderStillAsks reports whether a copy should go on nagging.
func senderStillAsks(tx *store.Tx, c Job) bool {
	j, found := sentTo(tx, c.Caller.Scope, *c.From)
	return found && !j.Paused && !Muted(tx, c.Caller.Scope, c.From.Person)
}

// comesAgain reports whether a job is a copy that its sender's job will ring again, so that removing it would not end it.
func comesAgain(tx *store.Tx, c Job) bool {
	if c.From == nil {
		return false
	}
	j, found := sentTo(tx, c.Caller.Scope, *c.From)
	return found && !j.over()
}

// checkDelivery tells a sender how their message fared. A repeating job speaks only of a failure. The platform's reason
// is not passed on, since that is the recipient's business.
func (s *Scheduler) checkDelivery(tx *store.Tx, j *Job) {
	d, ended := queue.DeliveryOf(tx, j.To.Person, j.To.Message)
	if waited := time.Since(j.Fired); !ended && waited < lastLook {
		j.FollowUp = time.Now().Add(max(firstLook, waited))
		return
	}
	maker, r := s.recipient(tx, *j), j.latestRun(tx)
	r.Note = maker.Lang.Say("delivered")
	notice := maker.Lang.Say("sent.delivered", j.kindName(), j.ID, j.To.Name)
	if !ended || d.Failure != "" {
		r.State, r.Note = Failed, maker.Lang.Say("sent.lost", j.To.Name)
		notice = maker.Lang.Say("job.failed", j.Title(maker.Lang), r.Note)
	}
	runs.Put(tx, j.Caller.Scope, runKey(j.ID, j.Runs), r)
	if r.State == Failed || !j.Rule.Repeats() {
		s.Announce(tx, j.ID, maker, j.Reply(notice))
	}
}

// tellSenderDone passes Done back to the sender of a copy.
func (s *Scheduler) tellSenderDone(tx *store.Tx, c Job, done Occurrence) {
	if c.From == nil {
		return
	}
	before, found := sentTo(tx, c.Caller.Scope, *c.From)
	if !found || !s.People.StillAllowed(tx, before.Caller) {
		return
	}
	j, maker := before, s.recipient(tx, before)
	o := j.occurrence(tx, done.Slot)
	o.Answers = []Answer{{Status: Did, By: chat.User{Name: j.To.Name}, At: time.Now()}}
	j.keep(tx, o)
	s.save(tx, before, j)
	s.Announce(tx, j.ID, maker, j.Reply(maker.Lang.Say("sent.done", j.To.Name, j.Called(maker.Lang))))
}

// PressDecline carries out a DeclineChoice.
func (s *Scheduler) PressDecline(tx *store.Tx, by chat.Caller, arg string) (queue.Message, error) {
	var from Sender
	if _, err := fmt.Sscan(arg, &from.Person, &from.Job); err != nil {
		return queue.Message{}, err
	}
	return s.Decline(tx, by, from), nil
}

// Decline ends a reminder that another member has set for the caller, tells that member, and returns the reply.
func (s *Scheduler) Decline(tx *store.Tx, by chat.Caller, from Sender) queue.Message {
	sender, _ := s.People.Member(tx, from.Person)
	reply := queue.Text(by.Lang.Say("sent.you_declined", sender.Name()))
	reply.Own = true
	if before := copyOf(tx, by.Scope, from); before.ID != 0 {
		c := before
		c.Again, c.FollowUp, c.Care = time.Time{}, time.Time{}, nil
		if o := c.occurrence(tx, c.Open); !o.settled() {
			o.Answers = append(o.Answers, Answer{Status: Passed, By: by.User, At: time.Now()})
			c.keep(tx, o)
		}
		s.save(tx, before, c)
	}
	before, found := sentTo(tx, by.Scope, from)
	if !found {
		return reply // the sender has deleted it meanwhile
	}
	j, maker := before, s.recipient(tx, before)
	j.Next, j.Moved, j.FollowUp, j.Care = time.Time{}, time.Time{}, time.Time{}, nil
	record(tx, &j, Run{Slot: time.Now(), State: Skipped, Note: maker.Lang.Say("sent.was_declined")})
	s.save(tx, before, j)
	s.Announce(tx, j.ID, maker, j.Reply(maker.Lang.Say("sent.declined", j.To.Name, j.Called(maker.Lang))))
	return reply
}

// Incoming lists what other members have scheduled for a person, with From set and nothing else of the sender's.
func (s *Scheduler) Incoming(tx *store.Tx, person scope.ID) (incoming []Job) {
	for _, m := range s.People.Members(tx) {
		if m.Person == person || Muted(tx, person, m.Person) {
			continue
		}
		for _, j := range jobsFor(tx, m.Person, person) {
			from := Sender{Person: m.Person, Name: m.Name(), Job: j.ID}
			incoming = append(incoming, Job{Kind: Reminder, Text: j.Text, Rule: j.Rule, Next: j.Next, Moved: j.Moved, Nag: j.Nag, Care: j.Care, From: &from})
		}
	}
	return incoming
}

// jobsFor returns a sender's jobs that will ring for a person, the soonest first.
func jobsFor(tx *store.Tx, sender, person scope.ID) []Job {
	found := slices.DeleteFunc(jobsWith(tx, sender, "to"), func(j Job) bool { return j.To == nil || j.To.Person != person || j.Due().IsZero() })
	stable.Sort(found, byDue)
	return found
}
