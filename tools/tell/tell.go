package tell

import (
	"cmp"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules"
	"brolly/schedules/when"
)

// quotedChars is how much of a message its receipt repeats.
const quotedChars = 300

// passOn passes a text on to another member. It is a job that is due at once, so its delivery is followed like a reminder's.
func (f service) passOn(tx *store.Tx, by chat.Caller, to people.Member, text string) (schedules.Job, error) {
	switch {
	case to.Person == by.Person:
		return schedules.Job{}, say.Error("tell.yourself")
	case text == "":
		return schedules.Job{}, say.Error("tell.how")
	}
	return f.Scheduler.Add(tx, schedules.Job{
		Kind: schedules.Reminder, Text: text, Own: true, Caller: by,
		Rule: when.Rule{Zone: cmp.Or(f.People.Prefs(tx, by.Scope).Zone, "UTC"), At: time.Now().UTC()},
		To:   &schedules.Recipient{Person: to.Person, Name: to.Name(), Told: true},
	})
}

func (f service) tell(r *bot.Request) error {
	if r.Text == "" {
		return say.Error("tell.how")
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		members, text, err := f.People.CutMembers(tx, r.Caller, r.Text)
		if err != nil {
			return queue.Message{}, err
		}
		var lines []string
		for _, to := range members {
			j, err := f.passOn(tx, r.Caller, to, text)
			if err != nil {
				return queue.Message{}, err
			}
			lines = append(lines, r.Lang.Say("tell.sent", j.ID, to.Name(), plaintext.Line(text, quotedChars)), j.To.Warning(r.Lang))
		}
		if f.Scheduler.ShortLived {
			lines = append(lines, r.Lang.Say("job.no_daemon"))
		}
		return r.Receipt(queue.Receipt{Text: plaintext.Join("\n", lines...)}), nil
	})
}

func (f service) describeTell(tx *store.Tx, by chat.Caller, prefs people.Prefs, text string) string {
	members, text, err := f.People.CutMembers(tx, by, text)
	if err != nil {
		return ""
	}
	var names say.List
	for _, m := range members {
		names = append(names, m.Name())
	}
	return prefs.Lang.Say("describe.tell", names, text)
}

// mute returns the handler of /mute or /unmute. Sent alone, either says who is muted.
func (f service) mute(muted bool) bot.Handler {
	return func(r *bot.Request) error {
		return r.Finish(func(tx *store.Tx) (queue.Message, error) {
			if r.Text == "" {
				return f.listMuted(tx, r), nil
			}
			sender, err := f.People.FindMember(tx, r.Caller, r.Text)
			if err != nil {
				return queue.Message{}, err
			}
			return setMuted(tx, r.Caller, sender, muted)
		})
	}
}

func (f service) pressMute(tx *store.Tx, by chat.Caller, arg string) (queue.Message, error) {
	sender, found := f.People.Member(tx, scope.ID(arg))
	if !found {
		return queue.Message{}, say.Error("button.gone")
	}
	return setMuted(tx, by, sender, true)
}

func setMuted(tx *store.Tx, by chat.Caller, sender people.Member, muted bool) (queue.Message, error) {
	if sender.Person == by.Person {
		return queue.Message{}, say.Error("tell.yourself")
	}
	schedules.SetMuted(tx, by.Scope, sender.Person, muted)
	done, opposite := say.Phrase("tell.muted"), "/unmute "
	if !muted {
		done, opposite = "tell.unmuted", "/mute "
	}
	undo := queue.Choice{Action: queue.Type, Arg: opposite + sender.ID(), Word: "undo"}
	return queue.Message{Own: true}.WithReceipts(by.Lang, queue.Receipt{Text: done.In(by.Lang, sender.Name()), Undo: undo})[0], nil
}

func (f service) listMuted(tx *store.Tx, r *bot.Request) queue.Message {
	var names say.List
	for _, m := range f.People.Members(tx) {
		if schedules.Muted(tx, r.Caller.Scope, m.Person) {
			names = append(names, m.Name())
		}
	}
	if len(names) == 0 {
		return queue.Text(r.Lang.Say("tell.none_muted"))
	}
	return queue.Text(r.Lang.Say("tell.are_muted", names))
}
