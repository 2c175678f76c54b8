package calendar

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules/when"
)

// aboutAlerts reports whether the text of /agenda is about alerts, and returns the rest of it.
func aboutAlerts(text string) (setting string, is bool) {
	word, rest := bot.FirstWord(bot.HalfWidth(text))
	return rest, bot.IsAny(word, "alerts", "alert", "提醒")
}

var addWords = []string{"add", "import", "添加", "导入"}

// agendaUse counts adding a file as a change, so that its preview and buttons go to the person.
func agendaUse(text string) bot.Use {
	word, _ := bot.FirstWord(text)
	if _, is := aboutAlerts(text); is || bot.IsAny(word, addWords...) {
		return bot.Adjusts
	}
	return bot.Shows
}

func describeAgenda(_ *store.Tx, _ chat.Caller, prefs people.Prefs, text string) string {
	setting, _ := aboutAlerts(text)
	if bot.IsOff(setting) {
		return prefs.Lang.Say("alerts.to_end")
	}
	if lead, err := readLead(setting); err == nil {
		return prefs.Lang.Say("alerts.to_start", when.Span(lead, prefs.Lang))
	}
	return ""
}

func (f Service) agenda(r *bot.Request) error {
	if setting, is := aboutAlerts(r.Text); is {
		return f.eventAlerts(r, setting)
	}
	switch word, rest := bot.FirstWord(r.Text); {
	case bot.IsAny(word, addWords...):
		return f.addFile(r, rest)
	case bot.IsAny(word, "free", "空闲", "有空"):
		return f.sayFree(r, rest)
	}
	first, days, err := readDays(bot.HalfWidth(r.Text), when.Midnight(r.Now(), 0))
	if err != nil {
		return err
	}
	m, err := f.describeDays(r.Ctx, r.Caller, r.Prefs, first, days)
	if err != nil {
		return err
	}
	return r.Say(m)
}

// readDays reads a day, the word "week", or both in either order.
func readDays(text string, today time.Time) (first time.Time, days int, err error) {
	words := strings.Fields(strings.ToLower(text))
	days = 1
	if i := slices.IndexFunc(words, func(word string) bool { return bot.IsAny(word, "week", "本周", "这周", "一周") }); i >= 0 {
		words, days = slices.Delete(words, i, i+1), 7
	}
	word := strings.Join(words, " ")
	switch date, err := time.Parse("2006-1-2", word); {
	case err == nil:
		return when.Instant(date, today.Location()), days, nil
	case bot.IsAny(word, "", "today", "day", "今天"):
		return today, days, nil
	case bot.IsAny(word, "tomorrow", "明天"):
		return when.Midnight(today, 1), days, nil
	}
	if day, named := nextWeekday(today, word); named {
		return day, days, nil
	}
	return today, 0, say.Error("agenda.how")
}

// nextWeekday returns the first day, from today on, that a word such as "fri" or "星期五" names.
func nextWeekday(today time.Time, word string) (time.Time, bool) {
	word = strings.NewReplacer("星期", "周", "礼拜", "周", "天", "日").Replace(word)
	for n := range 7 {
		day := when.Midnight(today, n)
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.Weekday().String()), word) ||
			word == say.Weekday(day.Weekday()).In(say.Chinese) {
			return day, true
		}
	}
	return today, false
}

// readLead reads how long before an event its alert comes. A bare number is minutes.
func readLead(text string) (time.Duration, error) {
	if minutes := strings.TrimSuffix(text, "分钟"); minutes != "" && strings.Trim(minutes, "0123456789") == "" {
		text = minutes + "m"
	}
	return when.Duration(text)
}

func (f Service) eventAlerts(r *bot.Request, text string) error {
	lead, err := readLead(text)
	reply := r.Lang.Say("alerts.on", when.Span(lead, r.Lang))
	switch {
	case bot.IsOff(text):
		lead, reply = 0, r.Lang.Say("alerts.off")
	case len(f.of(r.Caller)) == 0:
		return noCalendar(r.Caller)
	case err != nil || lead < time.Minute || lead > maxLead:
		return say.Error("agenda.how")
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		before, _ := subscriptions.Get(tx, r.Caller.Scope, "")
		if lead == 0 {
			subscriptions.Delete(tx, r.Caller.Scope, "")
		} else {
			subscriptions.Put(tx, r.Caller.Scope, "", subscription{r.Caller, lead})
			tx.OnCommit(f.wakeAlerts)
		}
		receipt := queue.Receipt{Text: reply, NoChange: before.Lead == lead}
		if !receipt.NoChange {
			receipt.Undo = alertsButton(before.Lead)
		}
		m := r.Receipt(receipt)
		m.Own = true
		return m, nil
	})
}

// alertsButton is the Undo that brings back an earlier lead.
func alertsButton(lead time.Duration) queue.Choice {
	setting := "off"
	if lead > 0 {
		setting = fmt.Sprintf("%.0fm", lead.Minutes())
	}
	return queue.Choice{Action: queue.Type, Arg: "/agenda alerts " + setting, Word: "undo"}
}
