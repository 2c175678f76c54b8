package commands

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/plaintext/han"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/webapp"
	"brolly/schedules/when"
)

func (s *Set) whoami(r *bot.Request) error {
	by := r.Caller
	if by.Address.Platform.Traits().NoLogin {
		return r.Tell("who.am_i_terminal")
	}
	return r.Report(func(tx *store.Tx) []string {
		if traits := by.Address.Platform.Traits(); traits.Personal && by.Role == chat.Owner {
			return []string{r.Lang.Say("who.am_i_owner", traits.Title)}
		} else if traits.Personal {
			member, _ := s.People.Member(tx, by.Person)
			return []string{r.Lang.Say("who.am_i_personal", member.Name(), by.Role, traits.Title, member.ID())}
		}
		lines := []string{r.Lang.Say("who.am_i", cmp.Or(by.User.Called(), by.User.ID),
			by.Role, by.Address.Platform.Traits().Title, by.User.ID)}
		if by.Address.Group {
			lines = append(lines, r.Lang.Say("who.am_i_group", people.CurrentAddress(tx, by.Address).Chat))
		}
		return lines
	})
}

func (s *Set) link(r *bot.Request) error {
	if r.Text != "" {
		return say.Error("code.wrong") // a good one was redeemed when it arrived
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		code := people.NewCode(tx, people.Link, r.Caller)
		m := queue.Text(r.Lang.Say("link.code", when.Span(people.Link.Life(), r.Lang))).WithCode("/link " + code)
		chats := s.People.Chats(tx, r.Caller.Person)
		for _, c := range s.Config.Channels() {
			connected := slices.ContainsFunc(chats, func(own chat.Caller) bool { return own.Address.Platform == c.Platform })
			if c.Platform.Traits().Personal && !connected {
				m = m.WithText(r.Lang.Say("link.connect", c.Platform.Traits().Title, c.Platform))
			}
		}
		m.Secret = true
		return m, nil
	})
}

func (s *Set) invite(r *bot.Request) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		code := people.NewCode(tx, people.Invite, r.Caller)
		m := queue.Text(r.Lang.Say("invite.made", int(people.Invite.Life().Hours()))).WithCode(code)
		m.Secret = true
		if s.Config.HTTP.App {
			m = m.WithText(r.Lang.Say("invite.link", webapp.InvitationLink(s.Config.HTTP, code)))
		}
		for _, h := range r.Bot.Health() {
			if link := h.Self.StartLink; link != "" {
				m = m.WithText(r.Lang.Say("invite.link", link+code))
			}
		}
		return m, nil
	})
}

var peopleVerbs = map[string]string{"添加": "add", "移除": "remove", "删除": "remove", "同意": "admit", "拒绝": "refuse"}

func readPeople(text string) (verb, who string) {
	verb, who = bot.FirstWord(bot.HalfWidth(text))
	return cmp.Or(peopleVerbs[han.Fold(verb)], verb), who
}

func peopleUse(text string) bot.Use {
	switch verb, _ := readPeople(text); verb {
	case "remove", "refuse":
		return bot.Writes
	case "admit", "add":
		return bot.Widens
	}
	return bot.Shows // anything else lists, or fails
}

func (s *Set) describePeople(tx *store.Tx, _ chat.Caller, prefs people.Prefs, text string) string {
	verb, who := readPeople(text)
	all := s.People.Accounts(tx)
	for _, request := range people.Requests(tx) {
		all = append(all, request.Account)
	}
	if i := slices.IndexFunc(all, func(a people.Account) bool { return a.Key() == who || a.User.ID == who }); i >= 0 {
		who = s.People.MemberOf(tx, all[i]).Name()
	}
	return say.Phrase("describe.people_"+verb).In(prefs.Lang, who)
}

func (s *Set) people(r *bot.Request) error {
	verb, who := readPeople(r.Text)
	if verb != "" && who == "" {
		return say.Error("people.how")
	} else if verb == "remove" {
		return s.removeMember(r, who)
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		switch verb {
		case "":
			return s.listPeople(tx, r), nil
		case "admit", "refuse":
			text, err := s.AnswerRequest(tx, r.Lang, who, verb == "admit")
			return queue.Text(text), err
		case "add":
			a, err := s.People.Add(tx, who)
			return queue.Text(r.Lang.Say("people.added", a.Name(), a.Key())), err
		}
		return queue.Message{}, say.Error("people.how")
	})
}

// removeMember ends somebody's access, and then revokes the accounts that they connected.
func (s *Set) removeMember(r *bot.Request, who string) error {
	var member people.Member
	err := r.Finish(func(tx *store.Tx) (queue.Message, error) {
		all := s.People.Accounts(tx)
		i := slices.IndexFunc(all, func(a people.Account) bool { return a.Key() == who || a.User.ID == who })
		if i < 0 {
			return queue.Message{}, say.Error("people.unknown", who)
		}
		if member = s.People.MemberOf(tx, all[i]); member.Person == scope.Owner {
			return queue.Message{}, say.Error("people.owner")
		}
		if err := s.People.Remove(tx, member.Person); err != nil {
			return queue.Message{}, err
		}
		m := queue.Text(r.Lang.Say("people.removed", member.Name()))
		if s.stopServing(tx, member.Person) {
			m = m.WithText(r.Lang.Say("people.disconnected"))
		}
		return m, nil
	})
	if err != nil {
		return err
	}
	warnings, err := s.Eraser.Disconnect(context.WithoutCancel(r.Ctx), chat.Caller{Scope: member.Person, Lang: r.Lang})
	if len(warnings) == 0 && err == nil {
		return nil
	}
	// The warnings are worded for the accounts' person, and hold the names that they gave them.
	return s.DB.Write(func(tx *store.Tx) {
		s.Outbox.Post(tx, r.Caller, queue.Text(r.Lang.Say("people.not_revoked", member.Name())))
	})
}

// stopServing drops what waits for a former member, unshares their calendars and has the bot stop their chat accounts.
// It reports whether they had connected any account.
func (s *Set) stopServing(tx *store.Tx, person scope.ID) bool {
	for _, m := range s.Outbox.Waiting(tx, person) {
		queue.Drop(tx, m)
	}
	own := accounts.Of(tx, person)
	for _, a := range own {
		a.Shared = false
		s.Accounts.Put(tx, a)
	}
	return len(own) > 0
}

// AnswerRequest lets a stranger in, and tells them, or keeps them out.
func (s *Set) AnswerRequest(tx *store.Tx, lang say.Lang, who string, admit bool) (string, error) {
	request, err := s.People.Answer(tx, who, admit)
	if err != nil || !admit {
		return lang.Say("request.refused", request.Name()), err
	}
	people.Change(tx, request.Person, func(p *people.Profile) { p.Spoke = request.Lang })
	bot.Welcome(tx, s.Outbox, s.People, s.People.InPrivate(tx, request.Account), "admitted")
	return lang.Say("admitted.news", request.Name()), nil
}

func (s *Set) listPeople(tx *store.Tx, r *bot.Request) queue.Message {
	lines := []string{r.Lang.Say("people.title")}
	var choices []queue.Choice
	for _, member := range s.People.Everybody(tx) {
		role := say.Phrase("role.member")
		if member.Person == scope.Owner {
			role = say.Phrase("role.owner")
		} else if !slices.ContainsFunc(member.Accounts, s.People.Configured) {
			choices = append(choices, queue.Typed(r.Lang.Say("people.remove", member.Name()), "/people remove "+member.ID()))
		}
		var ids say.List
		for _, a := range member.Accounts {
			ids = append(ids, a.Key())
		}
		if len(ids) > 0 {
			lines = append(lines, fmt.Sprintf("%s · %s · %s", member.Name(), role.In(r.Lang), ids.In(r.Lang)))
		}
	}
	for i, g := range s.People.Groups(tx) {
		if i == 0 {
			lines = append(lines, "", r.Lang.Say("people.groups"))
		}
		lines = append(lines, strings.TrimPrefix(chat.ShortName(g.Title)+" · "+people.CurrentAddress(tx, g.Chat).String(), " · "))
	}
	if len(lines) == 1 {
		return queue.Text(r.Lang.Say("people.none"))
	}
	m := queue.Text(strings.Join(lines, "\n"))
	m.Offer = queue.Pick(choices...)
	if len(choices) > queue.MaxRows {
		m = m.WithText(r.Lang.Say("people.more"))
	}
	return m
}
