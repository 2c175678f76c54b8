package jobs

import (
	"cmp"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/schedules/when"
	"brolly/tools/records"
)

// maxBookChars is the most that a book's name can have.
const maxBookChars = 30

var (
	// asksAmount matches a question that is answered with a number.
	asksAmount = lazy.Compile(`(?i)\bhow (many|much|long|far)\b|\bweigh(t|-in)?\b|多少|多久|多远|多重|几[^乎]|体重`)
	// questionWords matches what is left out when a book is named after its question.
	questionWords = lazy.Compile(`(?i)\b(did|do|have|has|are|is|was|what|what's|you|your|i|my|how|many|much|today|tonight)\b|今天|今晚|你|多少|了|吗|没有?|[?？]`)
	// askedDay matches a day that a question asks about, which is no part of when it is asked.
	askedDay = lazy.Compile(`(?i)\b(today|tonight|yesterday|last night|this (morning|week))\b|今天|今晚|昨天|昨晚|这周|本周`)
)

// splitAtBars splits a command's text into the parts between its upright bars.
func splitAtBars(text string) []string {
	parts := strings.Split(strings.ReplaceAll(text, "｜", "|"), "|")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts
}

// checkIn handles /checkin WHEN QUESTION | BOOK | KIND OF ANSWER.
func (f Service) checkIn(r *bot.Request) error {
	parts := splitAtBars(r.Text)
	if parts[0] == "" {
		return say.Error("checkin.how")
	}
	a := audience{prefs: r.Prefs}
	text, err := f.cutAudience(r, &a, parts[0])
	if err != nil {
		return err
	} else if a.to != nil {
		return say.Error("checkin.for_other")
	}
	reading, err := f.readQuestion(r, text)
	if err != nil {
		return err
	}
	options := parts[1:]
	if reading.Text == "" && len(options) > 0 {
		reading.Text, options = options[0], options[1:]
	}
	job, err := f.draft(r, schedules.Order{Kind: schedules.Reminder, Text: reading.Text})
	if err != nil {
		return err
	}
	if job.CheckIn, err = readCheckIn(reading.Text, options); err != nil {
		return err
	}
	err = f.DB.View(func(tx *store.Tx) error {
		book, err := records.Open(tx, r.Caller, job.CheckIn.Book)
		job.CheckIn.Book = book.Name
		return err
	})
	if err != nil {
		return err
	}
	a.apply(&job, nil)
	return f.schedule(r, job, reading)
}

// readQuestion reads the time at the start of a text. A later "today" stays in the question.
func (f Service) readQuestion(r *bot.Request, text string) (when.Reading, error) {
	how := r.Prefs.TimeOptionsWith(r.Ctx, f.Places)
	if at := askedDay.FindStringIndex(text); at != nil && at[0] > 0 {
		before := text[:at[0]]
		if reading, err := schedules.ReadTime(before, r.Prefs.Zone, r.Now(), how); err == nil && reading.Rules[0].Repeats() {
			reading.Text = strings.TrimSpace(text[strings.LastIndex(before, reading.Text):])
			return reading, nil
		}
	}
	return schedules.ReadTime(text, r.Prefs.Zone, r.Now(), how)
}

// readCheckIn reads a check-in's options, which are a book and then a unit. "number" or "yes/no" may come anywhere.
func readCheckIn(question string, options []string) (schedules.CheckIn, error) {
	c := schedules.CheckIn{Number: asksAmount.MatchString(question)}
	for _, option := range options {
		switch word := strings.ToLower(option); {
		case bot.IsAny(word, "number", "a number", "amount", "数字", "数量"):
			c.Number = true
		case bot.IsAny(word, "yes/no", "yes or no", "yes", "no", "是否", "是/否", "是", "否"):
			c.Number = false
		case c.Unit != "":
			return c, say.Error("checkin.how")
		case c.Book == "":
			c.Book = option
		default:
			c.Number, c.Unit = true, option
		}
	}
	topic := strings.Join(strings.Fields(questionWords.ReplaceAllString(question, "")), " ")
	c.Book = cmp.Or(c.Book, plaintext.Head(chat.ShortName(topic), maxBookChars))
	if c.Book == "" || question == "" {
		return c, say.Error("checkin.how")
	}
	return c, records.CheckUnitLength(c.Unit)
}
