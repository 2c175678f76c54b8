package jobs

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"brolly/internal/people"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules"
	"brolly/schedules/period"
	"brolly/schedules/when"
)

const (
	usualHistoryDays = 30
	// listedEntries is how many occurrences of each reminder a history spells out, and listedHistories for how many
	// reminders. The totals count all of them.
	listedEntries   = 7
	listedHistories = 20
)

// daysAlone matches a count of days, which in a history means the latest ones.
var daysAlone = lazy.Compile(`(?i)^(?:last |past )?(\d{1,3}) ?(?:days?|d|天)$`)

// cutPeriod removes the longest period that a text starts or ends with. With none, the period is the last thirty days.
func cutPeriod(text string, now time.Time) (days period.Days, rest string) {
	today := period.DateOf(now, now.Location())
	days, rest = period.Days{First: today.AddDate(0, 0, 1-usualHistoryDays), Last: today}, text
	try := func(words, others string) {
		if len(words) > period.MaxBytes || len(others) >= len(rest) {
			return
		}
		if _, isJob := readNumber(words); isJob || utf8.RuneCountInString(words) < 2 {
			return
		}
		if found, ok := period.Read(daysAlone.ReplaceAllString(words, "past $1 days"), today); ok {
			days, rest = found, others
		}
	}
	for at := range text {
		if plaintext.IsBoundary(text, at) {
			start, end := strings.TrimSpace(text[:at]), strings.TrimSpace(text[at:])
			try(end, start)
			try(start, end)
		}
	}
	return days, rest
}

// history answers "did I take my pill?". text may hold a job's number or words from its text, and a period.
func history(tx *store.Tx, in scope.ID, prefs people.Prefs, text string) queue.Message {
	now := prefs.Now()
	p, words := cutPeriod(text, now)
	id, byNumber := readNumber(words)
	from, until := p.In(now.Location())
	first, last := when.DateInWords(from, now, prefs.Lang), when.DateInWords(until.Add(-time.Second), now, prefs.Lang)
	if words == text {
		until = now.AddDate(1, 0, 0) // with no period, what has been skipped ahead is shown too
	}
	entries := slices.DeleteFunc(schedules.History(tx, in, from, until), func(e schedules.Entry) bool {
		return byNumber && e.Job != id || !byNumber && !isAbout(e.Text, strings.TrimPrefix(strings.TrimPrefix(words, "my "), "the "))
	})
	m := queue.Text(prefs.Lang.Say("history.title", first, last))
	if m.Own = true; len(entries) == 0 {
		return m.WithText(prefs.Lang.Say("history.none"))
	}
	groups := byReminder(entries)
	for _, group := range groups[:min(len(groups), listedHistories)] {
		title := prefs.Lang.Say("history.of", group[0].Job, group[0].Text)
		m = m.WithText(plaintext.Join("\n", title, describeEntries(group, listedEntries, in, prefs)))
		m.Own = m.Own && group[0].Own
	}
	if more := len(groups) - listedHistories; more > 0 {
		m = m.WithText(prefs.Lang.Say("history.more", more))
	}
	return m
}

// byReminder sorts entries into a list for each job, keeping their order.
func byReminder(entries []schedules.Entry) (groups [][]schedules.Entry) {
	places := map[uint64]int{}
	for _, e := range entries {
		if _, seen := places[e.Job]; !seen {
			places[e.Job], groups = len(groups), append(groups, nil)
		}
		groups[places[e.Job]] = append(groups[places[e.Job]], e)
	}
	return groups
}

// describeEntries gives the totals of one reminder's entries, for each person if it names any, and then the latest few.
func describeEntries(entries []schedules.Entry, most int, in scope.ID, prefs people.Prefs) string {
	var names, lines []string
	counts := map[string]map[schedules.Status]int{}
	for _, e := range entries {
		name := e.Who.Label()
		if counts[name] == nil {
			names, counts[name] = append(names, name), map[schedules.Status]int{}
		}
		counts[name][e.Status]++
	}
	for _, name := range names {
		count := counts[name]
		totals := prefs.Lang.Say("history.totals", count[schedules.Did], count[schedules.Passed], count[schedules.Lapsed])
		if no := count[schedules.DidNot]; no > 0 {
			totals += " · " + prefs.Lang.Say("history.total_no", no)
		}
		lines = append(lines, plaintext.Join(" · ", name, totals))
	}
	for _, e := range entries[:min(len(entries), most)] {
		lines = append(lines, describeEntry(e, in, prefs))
	}
	return strings.Join(lines, "\n")
}

func describeEntry(e schedules.Entry, in scope.ID, prefs people.Prefs) string {
	parts := []string{prefs.Moment(e.Slot), e.Who.Label()}
	for _, a := range e.Answers {
		if len(e.For) == 0 || a.By.Is(e.Who) {
			parts = append(parts, describeAnswer(a, in.IsGroup() && len(e.For) == 0, prefs))
		}
	}
	switch {
	case e.Status == schedules.Awaited:
		parts = append(parts, prefs.Lang.Say("history.awaited"))
	case e.Status == schedules.Lapsed && e.Unsent:
		parts = append(parts, prefs.Lang.Say("history.unsent"))
	case e.Status == schedules.Lapsed:
		parts = append(parts, prefs.Lang.Say("history.missed"))
	}
	return plaintext.Join(" · ", parts...)
}

// describeAnswer says what was answered and when, and by whom if withName is true.
func describeAnswer(a schedules.Answer, withName bool, prefs people.Prefs) string {
	wording := map[schedules.Status]say.Phrase{
		schedules.Did:     "history.done",
		schedules.DidNot:  "history.no",
		schedules.Passed:  "history.skipped",
		schedules.Snoozed: "history.snoozed",
	}[a.Status]
	text := wording.In(prefs.Lang, prefs.Moment(a.At))
	var name string
	if withName {
		name = a.By.Label()
	}
	if cmp.Or(a.Amount, name) == "" {
		return text
	}
	return prefs.Lang.Say("aside", text, plaintext.Join(" · ", a.Amount, name))
}

// thisMonth returns what has become of each of a scope's reminders this month, by the job's number.
func thisMonth(tx *store.Tx, in scope.ID, prefs people.Prefs, most int) map[uint64]string {
	from, until := period.Of("month", period.DateOf(prefs.Now(), prefs.Location), 0).In(prefs.Location)
	described := map[uint64]string{}
	for _, group := range byReminder(schedules.History(tx, in, from, until)) {
		described[group[0].Job] = prefs.Lang.Say("history.month", describeEntries(group, most, in, prefs))
	}
	return described
}

// exportHistory lists everything that a scope has on record, one occurrence to a line.
func exportHistory(tx *store.Tx, in scope.ID, prefs people.Prefs) string {
	var text strings.Builder
	for _, e := range schedules.History(tx, in, time.Time{}, time.Now()) {
		text.WriteString("- " + plaintext.Join(" · ", e.Slot.In(prefs.Location).Format(time.DateOnly), e.Text, describeEntry(e, in, prefs)) + "\n")
	}
	return text.String()
}
