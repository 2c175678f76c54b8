package commands

import (
	"cmp"
	"fmt"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules/when"
)

var platforms = map[chat.Platform]string{chat.Telegram: "Telegram", chat.Discord: "Discord"}

func (s *Set) whoami(r *bot.Request) error {
	by := r.Caller
	if by.Address.Platform == chat.Terminal {
		return r.Tell(say.WhoAmITerminal)
	}
	return r.Report(func(tx *store.Tx) []string {
		lines := []string{say.WhoAmI.In(r.Lang, cmp.Or(by.User.Name, by.User.ID),
			by.Role, platforms[by.Address.Platform], by.User.ID)}
		if by.Address.Group {
			lines = append(lines, say.WhoAmIGroup.In(r.Lang, people.Actual(tx, by.Address).Chat))
		}
		return lines
	})
}

func (s *Set) link(r *bot.Request) error {
	if r.Text != "" {
		return say.CodeWrong.Err() // a good one was redeemed when it arrived
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		code := people.NewCode(tx, people.Link, r.Caller)
		return queue.Text(say.LinkCode.In(r.Lang, when.Span(people.Link.Life(), r.Lang))).WithCode("/link " + code), nil
	})
}

func (s *Set) invite(r *bot.Request) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		code := people.NewCode(tx, people.Invite, r.Caller)
		m := queue.Text(say.InviteMade.In(r.Lang, int(people.Invite.Life().Hours()))).WithCode(code)
		if link := r.Bot.Self(chat.Telegram).StartLink; link != "" {
			m = m.WithText(say.InviteLink.In(r.Lang, link+code))
		}
		return m, nil
	})
}

var peopleVerbs = map[string]string{"移除": "remove", "删除": "remove", "同意": "admit", "拒绝": "refuse"}

func (s *Set) people(r *bot.Request) error {
	verb, who := bot.FirstWord(bot.Narrow(r.Text))
	verb = cmp.Or(peopleVerbs[verb], verb)
	if verb != "" && who == "" {
		return say.PeopleHow.Err()
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		switch verb {
		case "":
			return s.listPeople(tx, r), nil
		case "admit", "refuse":
			text, err := s.AnswerRequest(tx, r.Lang, who, verb == "admit")
			return queue.Text(text), err
		case "remove":
			for _, a := range s.People.Accounts(tx) {
				switch {
				case a.Key() != who && a.User.ID != who:
				case a.Person == scope.Owner:
					return queue.Message{}, say.PeopleOwner.Err()
				default:
					return queue.Text(say.PeopleRemoved.In(r.Lang, a.Name())), s.People.Remove(tx, a.Person)
				}
			}
			return queue.Message{}, say.PeopleUnknown.Err(who)
		}
		return queue.Message{}, say.PeopleHow.Err()
	})
}

// AnswerRequest lets a stranger in, and tells them, or keeps them out.
func (s *Set) AnswerRequest(tx *store.Tx, lang say.Lang, who string, admit bool) (string, error) {
	request, err := s.People.Answer(tx, who, admit)
	if err != nil || !admit {
		return say.RequestRefused.In(lang, request.Name()), err
	}
	people.Change(tx, request.Person, func(p *people.Profile) { p.Spoke = request.Lang })
	s.Outbox.Post(tx, s.People.InPrivate(tx, request.Account), queue.Text(say.Admitted.In(request.Lang)))
	return say.AdmittedNews.In(lang, request.Name()), nil
}

func (s *Set) listPeople(tx *store.Tx, r *bot.Request) queue.Message {
	lines := []string{say.PeopleTitle.In(r.Lang)}
	var choices []queue.Choice
	for _, a := range s.People.Accounts(tx) {
		role := say.RoleMember
		if a.Person == scope.Owner {
			role = say.RoleOwner
		} else if !s.People.Configured(a) {
			choices = append(choices, queue.Typed(say.PeopleRemove.In(r.Lang, a.Name()), "/people remove "+a.Key()))
		}
		lines = append(lines, fmt.Sprintf("%s · %s · %s", a.Name(), role.In(r.Lang), a.Key()))
	}
	for i, g := range s.People.Groups(tx) {
		if i == 0 {
			lines = append(lines, "", say.PeopleGroups.In(r.Lang))
		}
		lines = append(lines, strings.TrimPrefix(g.Title+" · "+people.Actual(tx, g.Chat).String(), " · "))
	}
	if len(lines) == 1 {
		return queue.Text(say.PeopleNone.In(r.Lang))
	}
	m := queue.Text(strings.Join(lines, "\n"))
	m.Offer = queue.Pick(choices...)
	if len(choices) > queue.MaxRows {
		m = m.WithText(say.PeopleMore.In(r.Lang))
	}
	return m
}
