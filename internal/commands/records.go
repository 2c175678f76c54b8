package commands

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/tools/agenda"
	"brolly/tools/keeping"
	"brolly/tools/records"
)

// spaceAmount rewrites an entry such as "３５元午饭" as "35元 午饭", so that the note is not taken for the unit.
func spaceAmount(text string) string {
	amount := regexp.MustCompile(`^[$¥￥€£]?[\d０-９.．]+`).FindString(text)
	if amount == "" {
		return text
	}
	// After a space only a comma shows where a unit ends: "3 元宵" is a note.
	const units = `(块钱|块|[美日欧]?元|公斤|千克|公里|分钟|小时)`
	unit := regexp.MustCompile(`^(?:` + units + `，?|\s+` + units + `，)`)
	return narrow(amount) + unit.ReplaceAllString(text[len(amount):], "$1$2 ")
}

func (s *Set) records(r *bot.Request) error {
	book, rest := firstWord(r.Text)
	if e, isEntry := records.Parse(spaceAmount(rest)); isEntry {
		return r.Finish(func(tx *store.Tx) (queue.Message, error) {
			e.Book = book
			e.At, e.Own = r.Now(), true
			e.Unit = cmp.Or(e.Unit, records.LastUnit(tx, r.Caller.Scope, book))
			done, err := keeping.Record(tx, r.Caller, r.Prefs, e)
			return receipt(r, done), err
		})
	}
	now, period := r.Now(), strings.ToLower(rest)
	q := keeping.Query{Book: book}
	export := isAny(period, "export", "csv", "导出")
	switch {
	case isAny(period, "", "month", "本月"):
		q.From = now.Format("2006-01") + "-01"
	case isAny(period, "today", "今天"):
		q.From = now.Format(time.DateOnly)
	case isAny(period, "week", "本周"):
		q.From = agenda.Midnight(now, -(int(now.Weekday())+6)%7).Format(time.DateOnly)
	case isAny(period, "year", "今年"):
		q.From, q.By = now.Format("2006")+"-01-01", "month"
	case !export && !isAny(period, "all", "全部"):
		return say.RecordsHow.Err()
	}
	summary, err := s.Keeping.Summarise(r.Caller, r.Prefs, q)
	m := queue.Text(summary.Text)
	if len(summary.Entries) == 0 {
		m = m.WithText(say.RecordsHow.In(r.Lang))
	} else if export {
		m, err = s.Keeping.Export(r.Caller, r.Prefs, summary)
		m = m.WithText(summary.Text)
	}
	m.Own = summary.Own
	if err != nil {
		return err
	}
	return r.Say(m)
}
