package jobs

import (
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/outbound"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/schedules"
)

// partWords has the words for the parts that need no name.
var partWords = map[schedules.PartKind][]string{
	schedules.WeatherPart:   {"weather", "forecast", "天气"},
	schedules.EventsPart:    {"events", "event", "calendar", "agenda", "日程", "日历"},
	schedules.RemindersPart: {"reminders", "reminder", "提醒"},
	schedules.MailPart:      {"mail", "email", "emails", "inbox", "未读邮件", "邮件"},
	schedules.BirthdaysPart: {"birthdays", "birthday", "生日"},
	schedules.HolidaysPart:  {"holidays", "holiday", "节假日", "节日", "假日"},
}

// The words that say what to do with the parts that follow, and those that only join them.
var (
	withWords    = []string{"with", "add", "plus", "include", "including", "加", "加上", "添加", "包括", "包含"}
	withoutWords = []string{"without", "remove", "drop", "no", "不要", "去掉", "删除"}
	onlyWords    = []string{"only", "just", "parts", "set", "只要", "只看", "内容"}
	joiningWords = []string{"and", "&", "+", "the", "my", "unread", "feed", "rss", "和", "与", "及", "还有", "订阅"}
	// chineseWord matches the words that are written with no space around them.
	chineseWord = lazy.Compile(`天气|日程|日历|提醒我?|(未读)?邮件|生日|节假日|[节假]日|加上|添加|包[括含]|不要|去掉|删除|只[要看]|订阅`)
	exceptWord  = lazy.Compile(`(?i)^(except|excluding|not|skip|skipping)$|除了|除去|跳过`)
)

// partChoice is what a /brief says about its parts.
type partChoice struct{ only, with, without schedules.Parts }

func (c partChoice) isZero() bool { return len(c.only)+len(c.with)+len(c.without) == 0 }

// applyTo returns a brief's parts as the choice leaves them.
func (c partChoice) applyTo(parts schedules.Parts) schedules.Parts {
	if c.isZero() {
		return parts
	}
	if len(c.only) > 0 {
		parts = c.only
	}
	chosen := schedules.Parts{}
	for _, p := range slices.Concat(parts.OrUsual(), c.with) {
		unwanted := slices.Contains(c.without, p) || slices.Contains(c.without, schedules.Part{Kind: p.Kind})
		if !unwanted && !slices.Contains(chosen, p) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

// partsWords splits a text into words, leaving addresses whole. A comma stays at the end of its word.
func partsWords(text string) (words []string) {
	for field := range strings.FieldsSeq(strings.NewReplacer("，", ", ", "、", ", ", "http", " http").Replace(text)) {
		if !strings.Contains(field, "://") {
			field = strings.NewReplacer(",", ", ", "清单", "清单 ").Replace(chineseWord.ReplaceAllString(field, " $0 "))
		}
		words = append(words, strings.Fields(field)...)
	}
	return words
}

func plainWord(word string) string { return strings.ToLower(strings.Trim(word, ",:：")) }

// partAt reads the part that some words begin with, and counts its words. amongParts is true if the word before them
// was about parts, so that the first can be a list's name and not a place.
func partAt(words []string, amongParts bool) (part schedules.Part, used int) {
	word, next := plainWord(words[0]), ""
	if len(words) > 1 && !strings.HasSuffix(words[0], ",") {
		next = plainWord(words[1])
	}
	for kind, names := range partWords {
		if slices.Contains(names, word) {
			return schedules.Part{Kind: kind}, 1
		}
	}
	common := bot.IsAny(word, "shopping", "todo", "to-do", "购物", "待办")
	switch links := outbound.Links(words[0]); {
	case len(links) > 0:
		return schedules.Part{Kind: schedules.FeedPart, Name: outbound.Canonical(links[0])}, 1
	case bot.IsAny(word, "list", "清单") && next != "" && !slices.Contains(joiningWords, next):
		return schedules.Part{Kind: schedules.ListPart, Name: next}, 2
	case bot.IsAny(word, "list", "lists", "清单"):
		return schedules.Part{Kind: schedules.ListPart}, 1
	case bot.IsAny(word, "feed", "feeds", "订阅") && !strings.Contains(next, "://"):
		return schedules.Part{Kind: schedules.FeedPart}, 1
	case strings.HasSuffix(word, "清单"):
		return schedules.Part{Kind: schedules.ListPart, Name: strings.TrimPrefix(strings.TrimSuffix(word, "清单"), "和")}, 1
	case next == "list" && (common || amongParts && !slices.Contains(joiningWords, word)):
		return schedules.Part{Kind: schedules.ListPart, Name: word}, 2
	case common:
		return schedules.Part{Kind: schedules.ListPart, Name: word}, 1
	}
	return part, 0
}

// leavesOut reports whether a word stands among days on which no brief is wanted, as in "except on holidays" or 节假日除外.
func leavesOut(before, after []string) bool {
	excepts := func(word string) bool { return exceptWord.MatchString(word) }
	return slices.ContainsFunc(before, excepts) || len(after) > 0 && strings.HasPrefix(after[0], "除外")
}

// cutParts reads the parts that a /brief names, and returns the rest of its text. Parts with no word such as "with"
// before them are the only ones wanted.
func cutParts(text string) (choice partChoice, rest string, _ error) {
	var others []string
	into := &choice.only
	// needed is true after a word that must be followed by a part.
	var amongParts, needed bool
	for words := partsWords(text); len(words) > 0; {
		word := plainWord(words[0])
		part, used := partAt(words, amongParts)
		if part.Kind == schedules.HolidaysPart && !amongParts && leavesOut(others, words[1:]) {
			used = 0
		}
		switch {
		case slices.Contains(withWords, word):
			into, needed, used = &choice.with, true, 1
		case slices.Contains(withoutWords, word):
			into, needed, used = &choice.without, true, 1
		case slices.Contains(onlyWords, word):
			into, needed, used = &choice.only, false, 1
		case used > 0:
			*into, needed = append(*into, part), false
		case amongParts && slices.Contains(joiningWords, word):
			needed, used = true, 1
		case needed:
			return choice, text, say.Error("brief.unknown_part", plaintext.Line(words[0], 40))
		case bot.IsAny(word, "feed", "订阅", "unread"), amongParts && word == "":
			used = 1
		default:
			others = append(others, words[0])
		}
		words, amongParts = words[max(used, 1):], used > 0
	}
	unnamed := func(p schedules.Part) bool { return p.Name == "" && partWords[p.Kind] == nil }
	if needed || slices.ContainsFunc(slices.Concat(choice.only, choice.with), unnamed) {
		return choice, text, say.Error("brief.parts_how")
	}
	if choice.isZero() {
		return choice, text, nil
	}
	return choice, strings.Trim(strings.Join(others, " "), ", "), nil
}
