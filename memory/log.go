package memory

import (
	"strings"
	"time"

	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

const maxLogChars = 200

var logs = store.NewTable[Logged]("logs")

// LogKind is a kind of line in a daily log.
type LogKind string

// What a daily log records.
const (
	Asking     LogKind = "asked"
	Doing      LogKind = "done"
	Scheduling LogKind = "scheduled"
	Delivering LogKind = "delivered"
)

// Logged is a line of a daily log. It never holds outside content.
type Logged struct {
	ID      uint64    `json:"id"`
	At      time.Time `json:"at"`
	What    LogKind   `json:"what"`
	Speaker string    `json:"speaker,omitempty"`
	Text    string    `json:"text"`
}

// Log adds a line to a daily log. The day is that of the line's time, in that time's own zone.
func Log(tx *store.Tx, s scope.ID, line Logged) {
	line.ID = logs.NextID(tx)
	line.Text = plaintext.Line(line.Text, maxLogChars)
	logs.Put(tx, s, line.key(), line)
}

// Exchange returns the text of a line that records a message with its answer.
func Exchange(message, answer string) string { return plaintext.Line(message, 100) + " → " + answer }

func (l *Logged) key() string { return l.At.Format(time.DateOnly) + store.Key(l.ID) }

// LogOf returns the lines of day's date.
func LogOf(tx *store.Tx, s scope.ID, day time.Time) []Logged {
	return logs.List(tx, s, day.Format(time.DateOnly))
}

// Delivered reports whether the log shows that a message containing text was delivered at or after since.
func Delivered(tx *store.Tx, s scope.ID, since time.Time, text string) bool {
	for _, line := range logs.Scan(tx, s, "", since.AddDate(0, 0, -1).Format(time.DateOnly)) {
		if line.What == Delivering && !line.At.Before(since) && strings.Contains(line.Text, text) {
			return true
		}
	}
	return false
}

// In formats the line in a language.
func (l Logged) In(lang say.Lang) string { return l.At.Format("15:04 ") + l.words(lang) }

func (l *Logged) words(lang say.Lang) string {
	what := map[LogKind]say.Phrase{
		Asking:     "log.asked",
		Doing:      "log.done",
		Scheduling: "log.scheduled",
		Delivering: "log.delivered",
	}[l.What]
	return strings.TrimSpace(l.Speaker + " " + what.In(lang, l.Text))
}

// Day reads "today" (or ""), "yesterday", their Chinese forms, or a date.
func Day(text string, now time.Time) (time.Time, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if back, ok := map[string]int{"": 0, "today": 0, "今天": 0, "yesterday": 1, "昨天": 1, "前天": 2}[text]; ok {
		return time.Date(now.Year(), now.Month(), now.Day()-back, 12, 0, 0, 0, time.UTC), nil
	}
	day, err := time.Parse("2006-1-2", text)
	if err != nil {
		return day, say.Error("log.bad_day", plaintext.Line(text, 40), now.Format(time.DateOnly))
	}
	return day, nil
}
