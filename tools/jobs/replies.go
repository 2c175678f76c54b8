package jobs

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/tools/records"
)

// How long after a reminder a message that is no reply to it can still answer it. "Done" could be about anything, but
// "took it" could not.
const (
	doneWithin = 10 * time.Minute
	tookWithin = 12 * time.Hour
)

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.SplitSeq(list, ",") {
		set[word] = true
	}
	return set
}

// The plain words that answer a reminder.
var (
	doneWords = wordSet("done,all done,it's done,its done,that's done,i'm done,im done,done it,done that,done now,already done," +
		"did it,i did it,i did,i've done it,i have done it,finished,complete,completed,sorted,✅,✓,✔,✔️," +
		"完成,完成了,已完成,做了,做完了,做好了,好了,弄好了,弄完了,搞定,搞定了,办好了,办完了,已经做了,我做了,打卡")
	yesWords  = wordSet("yes,y,yeah,yep,yup,👍,是,是的,有,有的,对,嗯")
	noWords   = wordSet("no,n,nope,not today,i didn't,didn't,👎,否,不,不是,没,没有,没做")
	skipWords = wordSet("skip,skip it,skip this one,skip today,skipped,跳过,这次跳过,跳过这次")

	// pleasantry matches the words around an answer that do not change it.
	pleasantry = lazy.Compile(`^((ok|okay|yes|yep|yeah)[, ]+|(好的|好|嗯|是的),)|[, ]+(thanks|thank you|thx)$|,?谢谢$`)
	// took matches a message that says that something was taken. Its groups hold what that was, if it says.
	took = lazy.Compile(`^(?:i |i've |i have )?(?:just |already )?(?:took|taken|had)(?: it| them| (?:my|the) (\pL+))?(?: already| now)?$|` +
		`^(?:my |the )?(\pL+) (?:taken|done)$|` +
		`^我?(?:已经|已|刚刚|刚)?(?:吃|喝|服)(?:过|完|好)?(\p{Han}{0,4}?)[了啦]$|^(\p{Han}{1,4}?)(?:已经)?(?:吃|喝)(?:过|完)?[了啦]$|^(?:已吃|已服)(药)?$`)
)

// readAmount reads a message that holds nothing but a number and perhaps its unit.
func readAmount(text string) (records.Entry, bool) {
	entry, isAmount := records.Parse(bot.HalfWidth(text))
	return entry, isAmount && entry.Note == ""
}

// reminderInView returns the reminder that a message replies to, or else the one that was the last thing shown.
func reminderInView(tx *store.Tx, by queue.Presser) (ref schedules.Ref, found bool) {
	offer, shown := queue.OfferInView(tx, by)
	if !shown || offer.Rows[0][0].Action != schedules.Snooze {
		return ref, false
	}
	ref, _ = schedules.ReadButton(offer.Rows[0][0].Arg)
	return ref, true
}

// listen finds the plain messages to brolly that answer a reminder.
func listen(tx *store.Tx, by chat.Caller, e chat.Event) bot.Heard {
	text := bot.BareText(e)
	if text == "" || by.Address.Group && !e.Addressed {
		return bot.Heard{}
	}
	return bot.Heard{Command: interpret(tx, bot.PresserOf(tx, by, e), text)}
}

// interpret returns the command for a plain message that answers a reminder, such as "took it". Any message that may be
// about something else is left for the model.
func interpret(tx *store.Tx, by queue.Presser, text string) string {
	text = strings.ReplaceAll(text, "’", "'")
	bare := pleasantry.ReplaceAllString(text, "")
	taken := took.FindStringSubmatch(bare)
	_, isAmount := readAmount(text)
	word := han.Fold(text)
	switch {
	case text == "/done" && rangElsewhere(tx, by):
		return "/reminders done"
	case doneWords[han.Fold(bare)]:
		return sayDone(tx, by, "", doneWithin)
	case taken != nil:
		return sayDone(tx, by, strings.Join(taken[1:], ""), tookWithin)
	case bot.IsAny(text, "decline", "拒绝"):
		return sayDecline(tx, by)
	case !isAmount && !yesWords[word] && !noWords[word] && !skipWords[word]:
		return ""
	}
	ref, shown := reminderInView(tx, by)
	j, _ := schedules.Get(tx, by.Caller.Scope, ref.Job)
	awaited := slices.ContainsFunc(schedules.Unanswered(tx, by.Caller), func(open schedules.Job) bool { return open.ID == j.ID })
	if _, _, err := readAnswer(j, text); !shown || err != nil || j.CheckIn.Book == "" && !skipWords[word] || !awaited && by.Event.Quote == nil {
		return ""
	}
	return fmt.Sprintf("/reminders answer %d %s", j.ID, text)
}

// sayDone returns the command that marks done the reminder which a message is about, or that asks which. thing is what
// the message says was done, if it does.
func sayDone(tx *store.Tx, by queue.Presser, thing string, within time.Duration) string {
	ref, shown := reminderInView(tx, by)
	if by.Event.Quote != nil && shown {
		return fmt.Sprint("/reminders done ", ref.Job)
	} else if by.Event.Quote != nil {
		return ""
	}
	meant := slices.DeleteFunc(schedules.Unanswered(tx, by.Caller), func(j schedules.Job) bool {
		fresh := !j.Again.IsZero() || time.Since(j.Fired) < within || shown && j.Open.Sub(ref.Slot).Abs() < time.Minute
		return !fresh || j.CheckIn.Number || !isAbout(j.Text, thing)
	})
	switch len(meant) {
	case 0:
		return ""
	case 1:
		return fmt.Sprint("/reminders done ", meant[0].ID)
	}
	return "/reminders done"
}

// rangElsewhere reports whether a person has a reminder to answer, but /done would press no button of one in this chat.
func rangElsewhere(tx *store.Tx, by queue.Presser) bool {
	if by.Caller.Address.Group || by.Event.Quote != nil {
		return false
	}
	waiting := schedules.Unanswered(tx, by.Caller)
	press, err := queue.ChoiceByWord(tx, by, "done")
	if err != nil {
		return len(waiting) > 0 && errors.Is(err, say.Phrase("button.no_word"))
	}
	ref, _ := schedules.ReadButton(press.Arg)
	return len(waiting) > 0 && !slices.ContainsFunc(waiting, func(j schedules.Job) bool {
		return j.ID == ref.Job && j.Open.Sub(ref.Slot).Abs() < time.Minute
	})
}

// sayDecline returns the command that declines the reminder in view, if another member sent it.
func sayDecline(tx *store.Tx, by queue.Presser) string {
	ref, _ := reminderInView(tx, by)
	if j, _ := schedules.Get(tx, by.Caller.Scope, ref.Job); j.From == nil {
		return ""
	}
	return fmt.Sprint("/reminders decline ", ref.Job)
}

// medicine matches the words that people use for the same pills.
var medicine = lazy.Compile(`\b(pill|tablet|med|medicine|medication|dose)s?\b|药`)

// isAbout reports whether a reminder's text speaks of a thing.
func isAbout(text, thing string) bool {
	text, thing = strings.ToLower(text), strings.ToLower(thing)
	isMedicine := thing != "" && medicine.FindString(thing) == thing
	return strings.Contains(text, strings.TrimSuffix(thing, "s")) || isMedicine && medicine.MatchString(text)
}
