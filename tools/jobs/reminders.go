package jobs

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext/han"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
)

// jobVerbs translates the other words for the verbs of /reminders. The Chinese ones include the labels of its buttons.
var jobVerbs = map[string]string{
	"":           "list",
	"remove":     "delete",
	"暂停":         "pause",
	"恢复":         "resume",
	"运行":         "run",
	"立即运行":       "run",
	"删除":         "delete",
	"改时间":        "move",
	"改期":         "move",
	"reschedule": "move",
	"edit":       "change",
	"改":          "change",
	"修改":         "change",
	"撤销授权":       "revoke",
	"移到这里":       "here",
	"跳过":         "skip",
	"完成":         "done",
	"回答":         "answer",
	"log":        "history",
	"record":     "history",
	"missed":     "history",
	"记录":         "history",
	"历史":         "history",
	"tell":       "alert",
	"notify":     "alert",
	"拒绝":         "decline",
	"通知":         "alert",
}

// jobRequest is the text of a /reminders, read.
type jobRequest struct {
	verb string
	// number is a job's, or a page's.
	number uint64
	// phrase is what follows the number, such as the time to move a job to.
	phrase string
}

func readJobRequest(text string) (jobRequest, error) {
	text = bot.HalfWidth(text)
	verb, rest := bot.FirstWord(text)
	verb = cmp.Or(jobVerbs[han.Fold(verb)], verb)
	if _, isNumber := readNumber(verb); isNumber {
		verb, rest = "show", text
	}
	word, phrase := bot.FirstWord(rest)
	number, hasNumber := readNumber(word)
	var understood bool
	switch verb {
	case "list", "travel", "here":
		understood = rest == ""
	case "page", "show", "resume", "revoke", "run", "delete", "skip", "decline":
		understood = hasNumber && phrase == ""
	case "done":
		understood = rest == "" || hasNumber && phrase == ""
	case "answer":
		understood = hasNumber && phrase != ""
	case "move", "pause", "alert":
		understood = hasNumber
	case "change":
		if phrase = changeTo.ReplaceAllString(phrase, ""); hasNumber && !isOnlyTime(phrase) {
			return jobRequest{}, say.Error("job.reword_how", number)
		}
		verb, understood = "move", hasNumber
	case "history":
		return jobRequest{verb: verb, phrase: rest}, nil
	}
	if !understood {
		return jobRequest{}, say.Error("jobs.how")
	}
	return jobRequest{verb, number, phrase}, nil
}

func readNumber(word string) (uint64, bool) {
	number, err := strconv.ParseUint(strings.TrimPrefix(word, "#"), 10, 32)
	return number, err == nil
}

func remindersUse(text string) bot.Use {
	switch q, _ := readJobRequest(text); q.verb {
	case "pause", "resume", "revoke", "run", "delete", "travel", "skip":
		return bot.Adjusts
	case "move":
		return moveUse(q.phrase)
	case "here", "decline":
		return bot.Writes // it has no Undo
	case "done", "answer":
		return bot.Writes // outside content must not end a nag, or make up a record
	case "alert":
		return bot.Widens
	}
	return bot.Shows
}

func (f Service) reminders(r *bot.Request) error {
	q, err := readJobRequest(r.Text)
	if q.verb == "move" {
		r.Prefs, err = f.withHolidaysFor(r.Ctx, r.Caller.Scope, q.number, r.Prefs, q.phrase)
	}
	if err != nil {
		return err
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		switch q.verb {
		case "show":
			return showJob(tx, r, q.number)
		case "history":
			return history(tx, r.Caller.Scope, r.Prefs, q.phrase), nil
		case "done", "answer":
			return f.typedAnswer(tx, r, q.number, cmp.Or(q.phrase, q.verb))
		case "skip":
			return f.skip(tx, r, q.number)
		case "decline":
			return f.decline(tx, r, q.number)
		case "alert":
			return f.alert(tx, r, q.number, q.phrase)
		case "pause":
			return f.pause(tx, r, q.number, q.phrase)
		case "resume":
			return f.changeJob(tx, r, q.number, func(j *schedules.Job) error {
				j.Paused, j.Resumes = false, time.Time{}
				return j.NeedTimeLeft()
			})
		case "revoke":
			return f.revoke(tx, r, q.number)
		case "move":
			return f.moveJob(tx, r, q.number, q.phrase)
		case "travel":
			return f.travel(tx, r)
		case "here":
			return f.moveHere(tx, r)
		case "run":
			job, err := f.Scheduler.RunNow(tx, r.Caller, q.number)
			return job.Reply(f.Scheduler.Started(job, r.Caller, r.Lang)), err
		case "delete":
			job, err := f.Scheduler.Remove(tx, r.Caller, q.number)
			return jobReceipt(r, job, schedules.Removed(job, r.Lang)), err
		}
		return f.listJobs(tx, r, max(int(q.number), 1)), nil
	})
}

func (f Service) changeJob(tx *store.Tx, r *bot.Request, id uint64, edit func(*schedules.Job) error) (queue.Message, error) {
	before, after, err := f.Scheduler.Change(tx, r.Caller, id, edit)
	if err != nil {
		return queue.Message{}, err
	}
	return jobReceipt(r, after, f.Scheduler.Stored(before, after, r.Caller, r.Prefs)), nil
}

func (f Service) revoke(tx *store.Tx, r *bot.Request, id uint64) (queue.Message, error) {
	_, after, err := f.Scheduler.Change(tx, r.Caller, id, func(j *schedules.Job) error {
		if len(j.Grants) == 0 {
			return say.Error("job.no_grants", id)
		}
		j.Grants = nil
		return nil
	})
	receipt := queue.Receipt{Text: r.Lang.Say("job.revoked", after.Called(r.Lang))}
	return jobReceipt(r, after, receipt), err
}

func (f Service) decline(tx *store.Tx, r *bot.Request, id uint64) (queue.Message, error) {
	j, err := schedules.Get(tx, r.Caller.Scope, id)
	if err != nil || j.From == nil {
		return queue.Message{}, cmp.Or(err, say.Error("job.not_sent", id, id))
	}
	return f.Scheduler.Decline(tx, r.Caller, *j.From), nil
}

func (f Service) moveHere(tx *store.Tx, r *bot.Request) (queue.Message, error) {
	if err := r.Prefs.Seat.Check(rights.ChangeOthersJobs, "/reminders here"); err != nil {
		return queue.Message{}, err
	}
	m := queue.Text(r.Lang.Say("jobs.adopted", f.Scheduler.MoveHere(tx, r.Caller)))
	m.Own = true
	return m, nil
}
