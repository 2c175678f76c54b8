package jobs

import (
	"encoding/json"
	"errors"
	"time"

	"brolly/bot"
	"brolly/internal/geo"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/schedules/when"
)

// addJob is the action of the buttons that choose between the readings of a time.
const addJob queue.Action = "add job"

// The orders that the commands start from.
var (
	reminder  = schedules.Order{Kind: schedules.Reminder}
	nag       = schedules.Order{Kind: schedules.Reminder, Nag: true}
	task      = schedules.Order{Kind: schedules.Task}
	heartbeat = schedules.Order{Kind: schedules.Heartbeat}
)

// remind returns the handler of /remind, /nag or /task. how explains the command.
func (f Service) remind(order schedules.Order, how say.Phrase) bot.Handler {
	return func(r *bot.Request) error {
		if order.Kind == schedules.Reminder && !r.Caller.Address.Group {
			return f.remindMembers(r, order, how)
		}
		return f.addTimed(r, order, how)
	}
}

// addTimed adds a job from a command that holds a time and a text.
func (f Service) addTimed(r *bot.Request, order schedules.Order, how say.Phrase) error {
	if r.Text == "" {
		return say.Error(how)
	}
	a, reading, err := f.readTimed(r, order.Kind)
	if errors.Is(err, when.ErrNotUnderstood) && len(f.Config.Models) > 0 && !r.ByModel() {
		const remark = "brolly could not read the time in this command. Schedule it, or ask what is unclear."
		return r.Requeue(queue.Said, "/"+r.Name+" "+r.Text, remark)
	} else if err != nil {
		return err
	}
	job, err := f.draftWithText(r, order, reading.Text)
	if err != nil {
		return err
	} else if job.Text == "" {
		return say.Error(how)
	}
	if order.Kind == schedules.Reminder {
		a.apply(&job, r.Event.Mentions)
	}
	return f.schedule(r, job, reading)
}

// readTimed reads a command's time and text. A reminder may name whom it is for, before its time or after it.
func (f Service) readTimed(r *bot.Request, kind schedules.Kind) (a audience, reading when.Reading, err error) {
	a.prefs = r.Prefs
	if kind == schedules.Task {
		how := r.Prefs.TimeOptionsWith(r.Ctx, f.Places)
		how.Prompt = true
		reading, err = schedules.ReadTime(r.Text, r.Prefs.Zone, r.Now(), how)
		return a, reading, err
	}
	text, err := f.cutAudience(r, &a, r.Text)
	if err == nil {
		text, err = f.cutReminded(r, &a, text)
	}
	if err == nil {
		reading, err = f.readTime(r, a.prefs, text)
	}
	if err != nil || !r.Caller.Address.Group {
		return a, reading, err
	}
	if reading.Text, err = f.cutAudience(r, &a, reading.Text); err == nil && len(a.users) == 0 {
		reading.Text, err = f.cutReminded(r, &a, reading.Text)
	}
	return a, reading, err
}

// readTime reads the time phrase in a command's text by somebody's zone and holidays.
func (f Service) readTime(r *bot.Request, whose people.Prefs, text string) (when.Reading, error) {
	return schedules.ReadTime(text, whose.Zone, r.Now(), whose.TimeOptionsWith(r.Ctx, f.Places))
}

func (f Service) draft(r *bot.Request, order schedules.Order) (schedules.Job, error) {
	order.Own = r.Prefs.Seat.May(rights.BeBelieved)
	job, err := f.Scheduler.Draft(r.Ctx, r.Caller, r.Prefs, order)
	return job, placeError(r, err)
}

// placeError is the error of looking up a place, as whoever made the request may read it.
func placeError(r *bot.Request, err error) error {
	if r.ByModel() {
		return withoutOutsideNames(err)
	}
	return err
}

// withoutOutsideNames makes an error safe for the model to read, by leaving out any odd names that the geocoder gave.
func withoutOutsideNames(err error) error {
	if !geo.OwnError(err) {
		return errors.New("several places have that name; add its region or country")
	}
	return err
}

type chosenJob struct {
	Job     schedules.Job `json:"job"`
	Remarks string        `json:"remarks,omitempty"`
}

// schedule stores a job at the reading's time, or asks which of several was meant.
func (f Service) schedule(r *bot.Request, job schedules.Job, reading when.Reading) error {
	job.Source = r.Event.MessageID
	var choices []queue.Choice
	for _, rule := range reading.Rules {
		chosen := chosenJob{job.At(rule, r.Now()), schedules.Assumptions(reading, r.Lang)}
		if len(reading.Rules) == 1 {
			return f.store(r, chosen)
		}
		arg, err := json.Marshal(chosen)
		if err != nil {
			return err
		}
		choices = append(choices, queue.Choice{Label: rule.Describe(r.Prefs.Times()), Action: addJob, Arg: string(arg)})
	}
	return r.Say(whichTime(choices, r.Lang))
}

// whichTime is the question that has a button for each reading of a time.
func whichTime(choices []queue.Choice, lang say.Lang) queue.Message {
	m := queue.Text(lang.Say("job.which_time"))
	m.Own, m.Offer = true, queue.Pick(append(choices, queue.Cancel(lang))...)
	return m
}

func (f Service) addChosenJob(r *bot.Request, chosen chosenJob) error {
	// A single time that has passed since the question comes at once, marked late.
	chosen.Job.Next = time.Time{}
	return f.store(r, chosen)
}

// store adds the jobs of one command, each with its own receipt and Undo.
func (f Service) store(r *bot.Request, all ...chosenJob) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		m, err := f.removeCorrected(tx, r, all[0].Job.Source)
		if err != nil {
			return queue.Message{}, err
		}
		var receipts []queue.Receipt
		for _, chosen := range all {
			job, err := f.Scheduler.Add(tx, chosen.Job)
			if err != nil {
				return queue.Message{}, err
			}
			receipt := f.Scheduler.Stored(schedules.Job{}, job, r.Caller, r.Prefs)
			receipt.Text = plaintext.Join("\n", m.Words(), receipt.Text+chosen.Remarks, plan(job, 0, r.Prefs))
			receipts, m = append(receipts, receipt), queue.Message{Own: m.Own && job.AllOwn()}
		}
		return m.WithReceipts(r.Lang, receipts...)[0], nil
	})
}

// removeCorrected is for a command that the person has edited. It deletes any jobs that the command first made, and
// returns the words that say so.
func (f Service) removeCorrected(tx *store.Tx, r *bot.Request, source string) (queue.Message, error) {
	m := queue.Message{Own: true}
	for _, j := range schedules.List(tx, r.Caller.Scope) {
		if source == "" || j.Source != source || j.Caller.Address != r.Caller.Address {
			continue
		}
		if _, err := f.Scheduler.Remove(tx, r.Caller, j.ID); err != nil {
			return m, err
		}
		m = m.WithText(schedules.Removed(j, r.Lang).Text)
		m.Own = m.Own && j.AllOwn()
	}
	return m, nil
}

// jobReceipt returns the message for a job's receipt.
func jobReceipt(r *bot.Request, job schedules.Job, receipt queue.Receipt) queue.Message {
	m := r.Receipt(receipt)
	m.Own = job.AllOwn()
	return m
}
