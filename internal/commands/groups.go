package commands

import (
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

func groupUse(text string) bot.Use {
	if choice, found := listenChoice(text); found {
		return listenUse(choice)
	}
	if _, found := languageChoice(text); found {
		return bot.Adjusts
	}
	switch {
	case text == "":
		return bot.Shows
	case bot.IsAny(strings.ToLower(text), "off", "closed", "household off"):
		return bot.Writes
	}
	return bot.Widens
}

// languageChoice returns what follows "lang" in the text of a /group, and whether the text starts so.
func languageChoice(text string) (choice string, found bool) {
	word, choice := bot.FirstWord(text)
	return choice, bot.IsAny(word, "lang", "language", "语言")
}

var groupChoices = []string{"on", "off", "open", "closed", "household on", "household off"}

func describeGroup(_ *store.Tx, _ chat.Caller, prefs people.Prefs, text string) string {
	if choice, found := listenChoice(text); found {
		return describeListen(prefs.Lang, choice)
	}
	choice := strings.ToLower(strings.Join(strings.Fields(text), " "))
	if !slices.Contains(groupChoices, choice) {
		return ""
	}
	return say.Phrase("describe.group_" + strings.ReplaceAll(choice, " ", "_")).In(prefs.Lang)
}

func (s *Set) group(r *bot.Request) error {
	if choice, found := listenChoice(r.Text); found {
		return s.listen(r, choice)
	}
	if choice, found := languageChoice(r.Text); found {
		r.Name, r.Text = "lang", choice
		return s.choose(language)(r)
	}
	choice := strings.Join(strings.Fields(r.Text), " ")
	return r.Finish(func(tx *store.Tx) (m queue.Message, err error) {
		g, wasOn := s.People.Group(tx, r.Caller.Address)
		if choice != "" {
			if choice, err = oneOf(r, choice, groupChoices...); err != nil {
				return m, say.Error("command.choices", r.Name, say.List(append(slices.Clip(groupChoices), "listen 7", "listen off", "lang zh")))
			}
		}
		switch choice {
		case "on", "off":
			g.Enabled = choice == "on"
			if !g.Enabled && s.People.GroupConfigured(g) {
				return m, say.Error("group.in_config")
			}
		case "open", "closed":
			g.Open = choice == "open"
		case "household on", "household off":
			g.Household = choice == "household on"
		}
		people.PutGroup(tx, g)
		word := func(on bool) say.Phrase { return either(on, say.Phrase("yes"), say.Phrase("no")) }
		on := s.People.GroupAllowed(g)
		if on && !wasOn {
			m = queue.Text(r.Lang.Say("group.hello"), bot.CommandHint(r.Caller), r.Bot.ListeningNotice(tx, r.Caller), r.Bot.GroupPrivacyHint(r.Caller))
		}
		m = m.WithText(r.Lang.Say("group.state", word(on), word(g.Open), word(g.Household)), s.listenState(r.Lang, g))
		if g.Open && g.Household {
			m = m.WithText(r.Lang.Say("group.guests_see_shared"))
		}
		return m, nil
	})
}

func (s *Set) activation(r *bot.Request) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		g, _ := s.People.Group(tx, r.Caller.Address)
		if r.Text != "" {
			choice, err := oneOf(r, r.Text, "always", "mention")
			if err != nil {
				return queue.Message{}, err
			}
			g.Always = choice == "always"
			people.PutGroup(tx, g)
		}
		if g.Always {
			return queue.Text(r.Lang.Say("activation.always"), r.Bot.ListeningNotice(tx, r.Caller), r.Bot.GroupPrivacyHint(r.Caller)), nil
		}
		return queue.Text(r.Lang.Say("activation.named")), nil
	})
}
