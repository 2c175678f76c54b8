package commands

import (
	"brolly/bot"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/memory/index"
	"cmp"
	"slices"
	"strings"
)

var topics = []bot.Topic{bot.ThisChat, bot.Reminders, bot.Everyday, bot.Memory, bot.Household, bot.Settings, bot.Spending, bot.More}

func topicTitle(topic bot.Topic, lang say.Lang) string { return say.Phrase("topic." + topic).In(lang) }

// help shows things to try, a topic's commands, or what the manual says about some words.
func (s *Set) help(r *bot.Request) error {
	asked := han.Fold(strings.ToLower(strings.TrimPrefix(bot.HalfWidth(r.Text), "/")))
	usable := slices.DeleteFunc(slices.Clone(r.Table.Commands), func(c bot.Command) bool {
		return c.Unlisted || c.Refusal(r.Prefs.Seat) != nil
	})
	if asked == "" && !r.ByModel() {
		return r.Say(firstPage(usable, r.Lang))
	}
	if bot.IsAny(asked, "", "all", "全部") {
		return r.Say(queue.Text(listCommands(usable, r.Lang)))
	}
	for _, topic := range topics {
		if !r.ByModel() && (asked == string(topic) || asked == strings.ToLower(topicTitle(topic, r.Lang))) {
			return r.Say(queue.Text(topicTitle(topic, r.Lang), listCommands(under(topic, usable), r.Lang)))
		}
	}
	return r.Say(lookUp(r, usable, asked))
}

func firstPage(usable []bot.Command, lang say.Lang) queue.Message {
	var choices []queue.Choice
	for _, topic := range topics {
		if len(under(topic, usable)) > 0 {
			choices = append(choices, queue.Typed(topicTitle(topic, lang), "/help "+string(topic)))
		}
	}
	m := queue.Text(lang.Say("help.first_page"), listCommands(under(bot.ThisChat, usable), lang))
	m.Offer = &queue.Offer{Rows: slices.Collect(slices.Chunk(choices, 3)), Shared: true}
	return m
}

func under(topic bot.Topic, commands []bot.Command) []bot.Command {
	return slices.DeleteFunc(slices.Clone(commands), func(c bot.Command) bool { return cmp.Or(c.Topic, bot.More) != topic })
}

func listCommands(commands []bot.Command, lang say.Lang) string {
	var lines []string
	for _, c := range commands {
		lines = append(lines, "/"+c.Name+" · "+c.About.In(lang))
	}
	return strings.Join(lines, "\n")
}

// lookUp returns the commands and the parts of the manual that are about some words.
// A person gets the best part, and the model the best few.
func lookUp(r *bot.Request, usable []bot.Command, words string) queue.Message {
	const mostCommands = 3
	var texts []string
	keywords := readKeywords()
	for _, c := range usable {
		about := []string{c.Name, c.Name, c.About.In(say.English), c.About.In(say.Chinese), c.About.In(r.Lang), keywords["/"+c.Name]}
		texts = append(texts, strings.Join(append(about, c.Aliases...), " "))
	}
	var found []bot.Command
	for _, i := range best(texts, words, mostCommands) {
		found = append(found, usable[i])
	}
	// The manual is in English, so a command that was found by its Chinese description leads the way.
	if say.Guess(words) == say.Chinese && len(found) > 0 {
		words += " " + found[0].Name
	}
	m, most := queue.Text(listCommands(found, r.Lang)), 1
	if r.ByModel() {
		most = 3
	}
	for _, passage := range searchManual(words, keywords, most) {
		m.Segments = append(m.Segments, queue.Markdown(passage).Segments...)
	}
	if m.Words() == "" {
		return queue.Text(r.Lang.Say("help.nothing"))
	}
	return m
}

// best returns the indexes of the texts that best match some words.
func best(texts []string, words string, most int) []int {
	shared := make([]string, len(texts))
	for i, text := range texts {
		shared[i] = hanRun.ReplaceAllStringFunc(text, func(run string) string {
			if sharesWord(run, words) {
				return run
			}
			return ""
		})
	}
	found := index.Rank(shared, words)
	return found[:min(len(found), most)]
}

var hanRun = lazy.Compile(`\p{Han}+`)

// sharesWord reports whether a run of Chinese and some words have two characters in a row in common, or one holds the
// other. A single character proves nothing: 备份 has nothing to do with 身份.
func sharesWord(run, words string) bool {
	chars := []rune(run)
	for i := 1; i < len(chars); i++ {
		if strings.Contains(words, string(chars[i-1:i+1])) {
			return true
		}
	}
	return strings.Contains(words, run) || strings.Contains(run, words)
}
