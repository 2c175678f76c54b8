package jobs

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/han"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/tools/records"
)

// undoAnswer is the action of the button that takes back Done, Skip or the answer to a check-in.
const undoAnswer queue.Action = "undo answer"

// givenAnswer is the argument of undoAnswer.
type givenAnswer struct {
	schedules.Ref
	// Entry is the number of what a check-in wrote in its book.
	Entry uint64 `json:"entry,omitempty"`
}

// pressAnswer handles a press of one of a reminder's buttons.
func (f Service) pressAnswer(r *bot.Request) error {
	ref, word := schedules.ReadButton(r.Text)
	return r.Finish(func(tx *store.Tx) (queue.Message, error) { return f.answer(tx, r, ref, word) })
}

// typedAnswer answers a reminder by command. With no number, it is for the one reminder that awaits an answer.
func (f Service) typedAnswer(tx *store.Tx, r *bot.Request, id uint64, word string) (queue.Message, error) {
	if ref, shown := reminderInView(tx, queue.Presser{Item: r.Item, Seat: r.Prefs.Seat}); shown && r.Event.Quote != nil && cmp.Or(id, ref.Job) == ref.Job {
		return f.answer(tx, r, ref, word)
	}
	if id != 0 {
		return f.answer(tx, r, schedules.Ref{Job: id}, word)
	}
	switch waiting := schedules.Unanswered(tx, r.Caller); len(waiting) {
	case 0:
		return queue.Message{}, say.Error("answer.none")
	case 1:
		return f.answer(tx, r, schedules.Ref{Job: waiting[0].ID, Slot: waiting[0].Open}, word)
	default:
		return whichReminder(waiting, r.Lang), nil
	}
}

func whichReminder(waiting []schedules.Job, lang say.Lang) queue.Message {
	m := queue.Text(lang.Say("answer.which"))
	m.Own, m.Offer = true, &queue.Offer{}
	for _, j := range waiting[max(0, len(waiting)-queue.MaxRows):] {
		m.Offer.Rows = append(m.Offer.Rows, []queue.Choice{queue.Typed(j.Text, fmt.Sprint("/reminders done ", j.ID))})
		m.Own = m.Own && j.Own
	}
	return m
}

// readAnswer reads what a button or a person has answered. For a check-in, it also returns the entry for its book.
func readAnswer(j schedules.Job, word string) (schedules.Answer, records.Entry, error) {
	entry := records.Entry{Book: j.CheckIn.Book, Unit: j.CheckIn.Unit, Own: j.Own}
	word = strings.ToLower(word)
	amount, isAmount := readAmount(word)
	word = han.Fold(word)
	switch {
	case skipWords[word]:
		return schedules.Answer{Status: schedules.Passed}, records.Entry{}, nil
	case j.CheckIn.Number && isAmount:
		entry.Amount, entry.Unit = amount.Amount, cmp.Or(amount.Unit, entry.Unit)
		return schedules.Answer{Status: schedules.Did, Amount: entry.Amount}, entry, nil
	case j.CheckIn.Number:
		return schedules.Answer{}, entry, say.Error("checkin.needs_number", j.ID)
	case doneWords[word] || yesWords[word]:
		entry.Amount = "1"
		return schedules.Answer{Status: schedules.Did}, entry, nil
	case noWords[word] && j.CheckIn.Book != "":
		entry.Amount = "0"
		return schedules.Answer{Status: schedules.DidNot}, entry, nil
	}
	return schedules.Answer{}, entry, say.Error("answer.how", j.ID, j.ID)
}

// answer records an answer, writes a check-in's entry and returns the reply.
func (f Service) answer(tx *store.Tx, r *bot.Request, ref schedules.Ref, word string) (queue.Message, error) {
	j, err := schedules.Get(tx, r.Caller.Scope, ref.Job)
	if err != nil {
		return queue.Message{}, err
	}
	answer, entry, err := readAnswer(j, word)
	// Only a button snoozes, since a typed "10m" may be a distance.
	if until, unread := j.SnoozeUntil(word); unread == nil && r.Name == "" {
		answer, entry, err = schedules.Answer{Status: schedules.Snoozed, Until: until}, records.Entry{}, nil
	}
	if err != nil {
		return queue.Message{}, err
	}
	answered, err := f.Scheduler.Answer(tx, r.Caller, ref, answer)
	if err != nil {
		return queue.Message{}, err
	}
	j, o := answered.Job, answered.Occurrence
	if answered.Repeated {
		earlier := describeAnswer(o.AnswerOf(r.Caller.User), r.Caller.Address.Group, r.Prefs)
		return j.Reply(r.Lang.Say("answer.repeated", j.Text, earlier)), nil
	}
	receipt, given := queue.Receipt{Text: describeAnswered(r, answered)}, givenAnswer{Ref: schedules.Ref{Job: j.ID, Slot: o.Slot}}
	if entry.Book != "" {
		added, err := records.Add(tx, r.Caller, r.Prefs, dated(entry, o.Slot))
		if err != nil {
			return queue.Message{}, say.Error("checkin.not_written", err, j.ID)
		}
		written := r.Lang.Say("checkin.written", added.Book.Title(r.Lang), j.Streak(tx, r.Caller.User))
		receipt.Text, given.Entry = plaintext.Join("\n", receipt.Text, written, added.WarningText(r.Lang)), added.Entry.ID
	}
	// Another member has been told by now, which cannot be taken back.
	if answer.Final() && j.From == nil && !o.Alerted {
		receipt.Undo = queue.Undo(undoAnswer, given)
	}
	m := jobReceipt(r, j, receipt)
	if m.Offer != nil && r.Caller.Address.Group {
		m.Offer.Addressees, m.Offer.OnlyAddressees = []chat.User{r.Caller.User}, true
	}
	return m, nil
}

// dated gives a check-in's entry its time. An answer that comes after midnight belongs to the day that was asked about.
func dated(entry records.Entry, slot time.Time) records.Entry {
	if entry.At = time.Now(); slot.Before(entry.At) {
		entry.At = slot
	}
	return entry
}

// describeAnswered words a new answer: what it was, from whom, and who has yet to give one.
func describeAnswered(r *bot.Request, answered schedules.Answered) string {
	j, o := answered.Job, answered.Occurrence
	var lines []string
	switch a := o.AnswerOf(r.Caller.User); {
	case a.Status == schedules.Snoozed:
		lines = append(lines, r.Lang.Say("reminder.snoozed", r.Prefs.Moment(a.Until), j.Text))
	case a.Status == schedules.Passed:
		lines = append(lines, r.Lang.Say("reminder.skipped", j.Text))
	case j.CheckIn.Book != "":
		word := map[schedules.Status]say.Phrase{schedules.Did: "checkin.yes", schedules.DidNot: "checkin.no"}[a.Status]
		lines = append(lines, r.Lang.Say("checkin.answered", j.Text, cmp.Or(a.Amount, word.In(r.Lang))))
	default:
		lines = append(lines, r.Lang.Say("reminder.closed", j.Text))
	}
	if !o.Slot.Equal(j.Open) {
		lines = append(lines, r.Lang.Say("answer.for_slot", r.Prefs.Moment(o.Slot)))
	}
	if r.Caller.Address.Group {
		lines = append(lines, r.Lang.Say("answer.by", r.Caller.User.Label()))
	}
	if waiting := o.Waiting(); len(o.For) > 1 && len(waiting) > 0 {
		lines = append(lines, r.Lang.Say("answer.waiting", say.List(chat.Labels(waiting))))
	}
	return plaintext.Join("\n", lines...)
}

func (f Service) undoAnswer(tx *store.Tx, by chat.Caller, given givenAnswer) (queue.Message, error) {
	j, err := f.Scheduler.Retract(tx, by, given.Ref)
	if book, unknown := records.Open(tx, by, j.CheckIn.Book); err == nil && unknown == nil && given.Entry != 0 {
		_, _ = book.Remove(tx, given.Entry) // it fails only if the entry has gone already
	}
	return j.Reply(by.Lang.Say("answer.undone", j.Called(by.Lang))), err
}
