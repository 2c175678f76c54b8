package tools

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
)

// Call is the setting in which a tool runs. Nothing in it comes from the model.
type Call struct {
	Caller chat.Caller
	Prefs  people.Prefs
	// Own is true if the model wrote the call with no outside content in view.
	Own bool
	// Typed is what the person wrote in this turn, and Written is when.
	Typed   []string
	Written time.Time
	// Task is zero in a conversation.
	Task queue.Task
	// Mentions lists the people whom the turn's messages named.
	Mentions []chat.User
	// Given reports whether a person or a result gave a URL, exactly. If that was
	// outside content, following it is an effect.
	Given func(url string) (given bool, following Effect)
	// Private reports whether a text holds private words that the person did not type in this turn.
	Private func(text string) bool
	// Agents holds the chat's named agent and then the task's. Each limits the tools and skills.
	Agents []config.Agent
	// Found names the tools that a search has brought into the conversation.
	Found []string
	// approved is what the person was shown of this call and allowed.
	approved string
}

// Owns reports whether texts from the call's arguments are the person's own words: the model had
// nothing else in view, or each quotes what they typed in this turn, or they approved it as shown.
func (c Call) Owns(texts ...string) bool {
	return c.Own || !slices.ContainsFunc(texts, func(text string) bool {
		quoted := slices.ContainsFunc(c.Typed, func(typed string) bool { return quotes(text, typed) })
		return !quoted && !strings.Contains(c.approved, strings.TrimSpace(text))
	})
}

// Sending is the risk of passing a query to a service that the owner has chosen.
func (c Call) Sending(query string) rights.Risk {
	if !c.Own && c.Private(query) {
		return rights.Outward
	}
	return rights.Read
}

var (
	// denial is a word, earlier in the same clause, that turns a quotation's meaning round.
	denial = regexp.MustCompile(`(\b(not|no|never|without|cannot|dont|stop|avoid|ignore|unless)\b|n['’]t\b|[不别勿没禁莫]|忽略|无需)[^,，;；。!！?？]*$`)
	// urging only looks like one.
	urging = regexp.MustCompile(`(do not|don['’]?t|never) (let me )?forget|(别|不要|不能)忘|特别|分别|不错`)
)

// quotes reports whether text is an unbroken run of whole words from typed, apart from case,
// spacing and its last stop, that does not leave a "not" behind.
func quotes(text, typed string) bool {
	plain := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
	text, typed = strings.TrimRight(plain(text), ".。!！"), plain(typed)
	// Chinese and the like have no spaces between their words.
	inWord := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit) }
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	for from := 0; text != ""; from++ {
		at := strings.Index(typed[from:], text)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(typed[:from])
		after, _ := utf8.DecodeRuneInString(typed[from+len(text):])
		splitsStart, splitsEnd := inWord(before) && inWord(first), inWord(last) && inWord(after)
		if !splitsStart && !splitsEnd && !denial.MatchString(urging.ReplaceAllString(sentenceSoFar(typed[:from]), "")) {
			return true
		}
	}
	return false
}

func sentenceSoFar(text string) string { return text[strings.LastIndex(text, ". ")+1:] }

// May reports whether the table of rights lets the call's turn take an action.
func (c Call) May(action rights.Action) bool { return c.Prefs.Seat.May(action) }

// MayUse reports whether the named agents allow a tool.
func (c Call) MayUse(tool string) bool {
	return !slices.ContainsFunc(c.Agents, func(a config.Agent) bool { return !config.Matches(a.Tools, tool) })
}

// MayLoad reports whether the named agents allow a skill.
func (c Call) MayLoad(skill string) bool {
	return !slices.ContainsFunc(c.Agents, func(a config.Agent) bool { return !config.Matches(a.Skills, skill) })
}
