package commands

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/schedules"
	"brolly/schedules/when"
)

// addJob is the action of the buttons that choose between two readings of a time.
const addJob queue.Action = "add job"

// remind is /remind, /nag and /task.
func (s *Set) remind(r *bot.Request) error {
	job := schedules.Job{Kind: schedules.Reminder, Nag: r.Name == "nag"}
	how := say.RemindHow
	switch r.Name {
	case "task":
		job.Kind, how = schedules.Task, say.TaskHow
	case "nag":
		how = say.NagHow
	}
	switch {
	case r.Text == "":
		return how.Err()
	case job.Kind == schedules.Task && len(s.Config.Models) == 0:
		return s.noModel(r)
	}
	text := r.Text
	if r.Caller.Address.Group && job.Kind == schedules.Reminder {
		var err error
		if job.Ping, text, err = s.addressees(r); err != nil {
			return err
		}
	}
	reading, err := schedules.ReadTime(text, r.Prefs.Zone, r.Now())
	if errors.Is(err, when.ErrNotUnderstood) && len(s.Config.Models) > 0 {
		const remark = "brolly could not read the time in this command. Schedule it, or ask what is unclear."
		return r.Requeue(queue.Said, "/"+r.Name+" "+r.Text, remark)
	} else if err != nil {
		return err
	}
	job.Text = reading.Text
	if job.Text == "" {
		return how.Err()
	}
	return s.add(r, job, reading)
}

func isAfterName(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",:，：、", r) }

// addressees takes the people whom a reminder in a group is for off the start of its text.
func (s *Set) addressees(r *bot.Request) (users []chat.User, text string, err error) {
	text = r.Text
	err = s.DB.View(func(tx *store.Tx) error {
		for strings.HasPrefix(text, "@") {
			name := strings.FieldsFunc(text, isAfterName)[0]
			for _, user := range r.Event.Mentions {
				if full := "@" + user.Name; len(full) > len(name) && strings.HasPrefix(text, full) {
					name = full
				}
			}
			user, err := s.People.Named(tx, r.Caller, r.Event.Mentions, name)
			if err != nil {
				return err
			}
			users = append(users, user)
			text = strings.TrimLeftFunc(text[len(name):], isAfterName)
		}
		return nil
	})
	if len(users) == 0 {
		users = append([]chat.User{r.Caller.User}, r.Event.Mentions...)
	}
	return users, text, err
}

type chosenJob struct {
	Job     schedules.Job `json:"job"`
	Remarks string        `json:"remarks,omitempty"`
}

// add stores a job at the reading's time, or asks which of two was meant.
func (s *Set) add(r *bot.Request, job schedules.Job, reading when.Reading) error {
	job.Caller = r.Caller
	job.Source = r.Event.MessageID
	job.Own = r.Prefs.Seat.May(rights.BeBelieved) || job.Text+job.URL == ""
	var choices []queue.Choice
	for _, job.Rule = range reading.Rules {
		job.Next, _ = job.Rule.Next(r.Now())
		chosen := chosenJob{job, schedules.Remarks(reading, r.Lang)}
		if len(reading.Rules) == 1 {
			return s.store(r, chosen)
		}
		arg, err := json.Marshal(chosen)
		if err != nil {
			return err
		}
		choices = append(choices, queue.Choice{Label: job.Rule.Describe(r.Prefs.Times()), Action: addJob, Arg: string(arg)})
	}
	m := queue.Text(say.JobWhichTime.In(r.Lang))
	m.Offer = queue.Pick(append(choices, queue.Cancel(r.Lang))...)
	return r.Say(m)
}

func (s *Set) addChosenJob(r *bot.Request) error {
	var chosen chosenJob
	if err := json.Unmarshal([]byte(r.Text), &chosen); err != nil {
		return err
	}
	// A single time that has passed since the question comes at once, marked late.
	chosen.Job.Next = time.Time{}
	return s.store(r, chosen)
}

func (s *Set) store(r *bot.Request, chosen chosenJob) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		replaced, err := s.removeCorrected(tx, r, chosen.Job.Source)
		if err != nil {
			return queue.Message{}, err
		}
		job, err := s.Scheduler.Add(tx, chosen.Job)
		if err != nil {
			return queue.Message{}, err
		}
		return jobReceipt(tx, r, replaced+s.Scheduler.Receipt(job, r.Caller, r.Prefs)+chosen.Remarks, job, schedules.Job{}), nil
	})
}

// removeCorrected deletes the job that a command made before it was edited, and words that.
func (s *Set) removeCorrected(tx *store.Tx, r *bot.Request, source string) (string, error) {
	for _, j := range schedules.List(tx, r.Caller.Scope) {
		if source != "" && j.Source == source && j.Caller.Address == r.Caller.Address {
			_, err := s.Scheduler.Remove(tx, r.Caller, j.ID)
			return say.JobRemoved.In(r.Lang, j.Title(r.Lang)) + "\n", err
		}
	}
	return "", nil
}

// jobReceipt also tells the chat's history, so that "make it 8 instead" is understood.
func jobReceipt(tx *store.Tx, r *bot.Request, text string, job, before schedules.Job) queue.Message {
	memory.NoteSent(tx, r.Caller, r.Prefs.Now(), text, job.AllOwn())
	m := receipt(r, queue.Receipt{Text: text, Undo: schedules.UndoChoice(job.ID, before)})
	m.Own = job.AllOwn()
	return m
}
