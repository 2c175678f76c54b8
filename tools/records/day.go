package records

import (
	"slices"
	"strings"
	"time"

	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/schedules/period"
	"brolly/schedules/when"
)

// Parts of the patterns below.
const (
	aWeekday   = `(?:mon|tues|wednes|thurs|fri|satur|sun)day`
	aDayPart   = `(?:morning|afternoon|evening|night)`
	aMonth     = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`
	aDate      = `(?:[0-2]?\d|3[01])(?:st|nd|rd|th)?`
	gapBefore  = `(?i)(?:^|[\s,，(（]+)`
	gapAfter   = `(?:'s)?(?:[\s,，)）]+|$)`
	chineseDay = `大?前天|[今昨前][天晚]|今早|[\d一二两三四五六七八九十]+天前|(?:上上?|这|本)?个?(?:周|星期|礼拜)[一二三四五六日天]|\d{1,2}月\d{1,2}[日号]`
)

var (
	// dayClauses lists the ways to say which day an entry is for. A weekday alone is a day only at either end of the
	// text, and so not in "Sunday roast".
	dayClauses = []*lazy.Regexp{
		lazy.Compile(gapBefore + `(?:on|date) (\S+(?: \S+){0,2})$`),
		lazy.Compile(gapBefore + `((?:the )?day before yesterday|yesterday(?: ` + aDayPart + `)?|today|tonight|last night|this ` + aDayPart +
			`|(?:\d+|one|two|three|four|five|six) days? ago|(?:last|this|on) ` + aWeekday + `(?: ` + aDayPart + `)?|\d{4}-\d\d-\d\d)` + gapAfter),
		lazy.CompileWords(gapBefore + `(` + chineseDay + `)[的\s,，)）]*`),
		lazy.Compile(gapBefore + `(` + aWeekday + `(?: ` + aDayPart + `)?)\)?$`),
		lazy.Compile(`(?i)^(` + aWeekday + `)` + gapAfter),
		lazy.Compile(gapBefore + `((?:on )?` + aMonth + ` ` + aDate + `(?:,? 20\d\d$)?)` + gapAfter),
		lazy.Compile(gapBefore + `((?:on )?` + aDate + ` ` + aMonth + `(?:,? 20\d\d$)?)` + gapAfter),
	}
	// makesSubject matches the end of a text after which a day is what the entry is about, as in "tickets for Monday".
	makesSubject     = lazy.Compile(`(?i)\b(?:for|next|every|until|since|from|to|by|black|good|cyber)$`)
	wordsAfterAmount = lazy.Compile(`\d.*\pL`)
	dayPart          = lazy.Compile(` ` + aDayPart + `$`)
	namedWeekday     = lazy.CompileWords(`^(?:(last|this) |on )?(` + aWeekday + `)$|^(上上?|这|本)?个?(?:周|星期|礼拜)(.)$`)
	otherDays        = strings.NewReplacer(
		"the day before yesterday", "前天", "day before yesterday", "前天", "前晚", "前天", "大前天", "3 days ago", "天前", " days ago",
		"last night", "yesterday", "昨晚", "yesterday", "tonight", "today", "今晚", "today", "今早", "today",
		"this morning", "today", "this afternoon", "today", "this evening", "today",
		"one ", "1 ", "two ", "2 ", "three ", "3 ", "four ", "4 ", "five ", "5 ", "six ", "6 ",
	)
)

// readDay reads a whole text as one day, such as "last Friday", "昨晚" or "Dec 25".
func readDay(text string, today time.Time) (time.Time, bool) {
	text = dayPart.ReplaceAllString(otherDays.Replace(han.Fold(strings.ToLower(text))), "")
	found := namedWeekday.FindStringSubmatch(text)
	if found == nil {
		p, ok := period.Read(text, today)
		return p.First, ok && p.First.Equal(p.Last)
	}
	names := strings.Fields("monday tuesday wednesday thursday friday saturday sunday 一 二 三 四 五 六 日")
	sinceMonday := slices.Index(names, strings.Replace(found[2]+found[4], "天", "日", 1)) % 7
	which := found[1] + found[3]
	date := period.Of("week", today, strings.Count(which, "上")).First.AddDate(0, 0, sinceMonday)
	if which == "" && date.After(today) || which == "last" && !date.Before(today) {
		date = date.AddDate(0, 0, -7)
	}
	return date, sinceMonday >= 0 && !date.After(today)
}

// cutDay takes the entry's date from a text. An entry of another day is put at its noon.
func (d *draft) cutDay(text string, now time.Time) (rest string) {
	today := period.DateOf(now, now.Location())
	for _, clause := range dayClauses {
		at := clause.FindStringSubmatchIndex(text)
		if at == nil || !d.At.IsZero() || makesSubject.MatchString(text[:at[0]]) {
			continue
		}
		gap := " "
		if strings.ContainsAny(text[at[3]:at[1]], ",，\n") && wordsAfterAmount.MatchString(text[:at[0]]) && leadingAmount.MatchString(text[at[1]:]) {
			gap = ", " // what follows may be another entry
		}
		rest = strings.TrimSpace(text[:at[0]] + gap + text[at[1]:])
		date, ok := readDay(text[at[2]:at[3]], today)
		takesAmount := rest != "" && leadingAmount.MatchString(text) && !strings.ContainsAny(rest, "0123456789０１２３４５６７８９") // as in "20 May flowers"
		if !ok || takesAmount || isComing(text[at[0]:at[1]], date, today) {
			continue
		}
		if d.At = now; !date.Equal(today) {
			d.At = when.Instant(date.Add(day/2), now.Location())
		}
		return rest
	}
	return text
}

var bareDate = lazy.Compile(`(?i)^[\s,，(（]+(?:` + aMonth + ` ` + aDate + `|` + aDate + ` ` + aMonth + `)` + gapAfter + `$`)

// isComing reports whether a date in a note more likely lies a little ahead than nearly a year ago, as in "flight Jan 5".
func isComing(words string, date, today time.Time) bool {
	return bareDate.MatchString(words) && date.Before(today.AddDate(0, -10, 0))
}
