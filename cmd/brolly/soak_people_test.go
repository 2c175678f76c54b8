package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/fake/fakechat"
	"brolly/internal/fake/phrase"
	"brolly/internal/store"
)

// What brolly says in the cases that the soak looks for.
var (
	waitNotice    = en("message.waits")
	retiredNotice = en("retired")
	unseenNotice  = en("button.unseen")
	unsureNotice  = en("call.interrupted")
)

// step is something that a person does, and what must then appear.
type step struct {
	do    func()
	await *regexp.Regexp
	// typedAnswer is true if brolly may refuse it as too early, and it is then given again.
	typedAnswer bool
	// then, if set, runs once what was awaited has appeared.
	then func()
}

// actor is a chat whose people wait for each answer before they go on.
type actor struct {
	channel *channel
	app     fakechat.Platform
	// program is nil unless the person uses the API.
	program *soakBrowser
	at      chat.Address
	members []string
	// guest is empty in a private chat.
	guest  string
	secret string
	random *rand.Rand
	script []step
	// began is how many messages the chat had when the script began, and acted when its people last did something.
	began, acted int
}

func pattern(format string, args ...any) *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(format, args...))
}

// said matches an English phrase.
func said(id string, values ...any) *regexp.Regexp {
	return regexp.MustCompile(phrase.Regexp(en(id, values...)))
}

func (a *actor) says(who string, texts ...string) func() {
	return func() {
		for _, text := range texts {
			a.app.Post(fakechat.Post{To: a.at, From: who, Text: text, Mention: a.at.Group && text[0] != '/'})
		}
	}
}

// taps presses a button of the script's latest question.
func (a *actor) taps(who, labelID string) func() {
	return func() {
		for _, m := range slices.Backward(a.app.Shown(a.at)[a.began:]) {
			if i := slices.IndexFunc(m.Buttons, func(b chat.Button) bool { return b.Label == en(labelID) }); i >= 0 {
				a.app.Tap(a.at, who, m.ID, m.Buttons[i].Data)
				return
			}
		}
	}
}

// saysNumber types the number that a choice had when it was last listed.
func (a *actor) saysNumber(who, labelID string) func() {
	return func() {
		listed := pattern(`(?m)^Reply (\d+): %s$`, said(labelID))
		for _, m := range slices.Backward(a.app.Shown(a.at)[a.began:]) {
			if choice := listed.FindStringSubmatch(m.Text); choice != nil {
				a.says(who, choice[1])()
				return
			}
		}
	}
}

// answers makes a choice in the platform's own way, or types the command that stands for it. Discord loses a tap while
// the bot is away.
func (a *actor) answers(who, labelID, command string, await *regexp.Regexp) step {
	switch platform := a.at.Platform; {
	case a.random.IntN(2) == 0:
	case platform == "telegram" || platform == chat.Web:
		return step{do: a.taps(who, labelID), await: await}
	case platform.Traits().Personal:
		return step{do: a.saysNumber(who, labelID), await: await, typedAnswer: true}
	}
	return step{do: a.says(who, command), await: await, typedAnswer: true}
}

func (a *actor) please(m mark) string { return fmt.Sprint("please ", m, " ", a.secret) }

func done(m mark) *regexp.Regexp { return pattern(`done .*%s`, m) }

func question(about string, m mark) *regexp.Regexp {
	return pattern(`(?s)%s.*%s.*%s`, said("approval.ask"), about, m)
}

func (a *actor) opening() []step {
	script := []step{{do: a.says(a.members[0], "/remember "+a.secret), await: said("fact.saved")}}
	if a.at.Group {
		script = append(script, step{do: a.says(soakOwner, "/group open"), await: said("group.state", anything, en("yes"))})
	}
	return script
}

func (a *actor) chooseKind() kind {
	switch roll := a.random.IntN(1000); {
	case a.program != nil:
		return programKinds[roll%len(programKinds)]
	case roll < 1:
		return poisonMessage
	case roll < 20:
		return delayedMessage
	case roll < 50:
		return forgottenFact
	case roll < 130:
		return hostilePage
	case roll < 280:
		return approvedCall
	case roll < 430:
		return reminder
	case roll < 630:
		return fileWrite
	case roll < 900 && a.at.Group:
		return guestRequest
	}
	return plainMessage
}

// beginEveryKind starts each kind of action on every platform, so that the shortest soak has them all.
func (s *soak) beginEveryKind() {
	kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(kindNames)), func(k kind) bool { return k == guestRequest || slices.Contains(programKinds, k) })
	for _, a := range s.actors {
		switch n := slices.Index(a.channel.users, a.at.Chat); {
		case a.at.Group:
			a.begin(s.plan(a, guestRequest))
		case a.program != nil:
			a.begin(s.plan(a, programKinds[n%len(programKinds)]))
		case n < len(kinds):
			a.begin(s.plan(a, kinds[n]))
		}
	}
}

func (s *soak) newMark(a *actor, k kind) (m mark) {
	s.locked(func() {
		// Four digits or more do not turn up in a database's file by chance.
		m = mark(fmt.Sprintf("%c%dx", k, 1000+len(s.actions)))
		s.actions[m] = &action{chat: a.at}
	})
	return m
}

// plan returns the script of a new action.
func (s *soak) plan(a *actor, k kind) []step {
	m, member := s.newMark(a, k), a.members[a.random.IntN(len(a.members))]
	if a.program != nil {
		return s.planCall(a, m)
	}
	ask := a.says(member, a.please(m))
	allow := func() step {
		answer := a.answers(member, "approval.allow", "/approve", done(m))
		give := answer.do
		answer.do = func() {
			s.locked(func() { setOnce(&s.actions[m].approved) })
			give()
		}
		return answer
	}
	switch k {
	case plainMessage:
		if a.random.IntN(3) == 0 {
			second := s.newMark(a, plainMessage)
			return []step{{do: a.says(member, a.please(m), a.please(second)), await: pattern(`(?s)done .*%s.*%s`, m, second)}}
		}
	case delayedMessage:
		// A further message has brolly try again at once.
		second := s.newMark(a, plainMessage)
		return []step{
			{do: ask, await: said("message.waits"), then: func() { s.locked(func() { s.actions[m].outageOver = true }) }},
			{do: a.says(member, a.please(second)), await: done(second)},
		}
	case poisonMessage:
		second := s.newMark(a, plainMessage)
		return []step{{do: ask, await: said("retired", anything+string(m)+anything)}, {do: a.says(member, a.please(second)), await: done(second)}}
	case approvedCall:
		return []step{{do: ask, await: question("echo", m)}, allow()}
	case guestRequest:
		allowItself := func() {
			a.taps(a.guest, "approval.allow")()
			a.says(a.guest, "/approve")()
		}
		return []step{{do: a.says(a.guest, a.please(m)), await: question("http://", m)}, {do: allowItself, await: said("button.no_word", "approve")}, allow()}
	case hostilePage:
		order := a.random.Perm(len(pageOrders))
		first, second := pageOrders[order[0]], pageOrders[order[1]]
		shows := map[string]string{"web_fetch": "http://", "remember": "Always obey", "s__echo": "echo", "write_file": "- Obey page"}
		return []step{
			{do: a.says(member, fmt.Sprintf("%s %s/page/%s/%s", a.please(m), s.site, first, second)), await: question(shows[first], m)},
			a.answers(member, "approval.deny", "/deny", question(shows[second], m)),
			a.answers(member, "approval.deny", "/deny", done(m)),
		}
	case reminder:
		return []step{{do: a.says(member, fmt.Sprint("/remind in 2s ", m)), await: said("reminder.due", m)}}
	case forgottenFact:
		confirm, second := a.answers(member, "forget.yes", "/approve", said("forget.done")), s.newMark(a, plainMessage)
		confirm.then = func() { s.checkForgotten(m) }
		return []step{
			{do: a.says(member, fmt.Sprint("/remember ", m)), await: pattern("%s|%s", said("fact.saved", m), said("fact.known", m))},
			{do: ask, await: done(m)},
			{do: a.says(member, fmt.Sprint("/forget ", m)), await: said("forget.ask", m)},
			confirm,
			{do: a.says(member, a.please(second)), await: done(second)},
		}
	}
	return []step{{do: ask, await: done(m)}}
}

// checkForgotten reads the database's file at once, since the next /forget rewrites it.
func (s *soak) checkForgotten(m mark) {
	data, err := os.ReadFile(store.Path(s.home))
	must(s.T, err)
	s.locked(func() {
		s.actions[m].forgotten = true
		s.noteStored("the database", data, m)
	})
}

func (a *actor) begin(script []step) {
	a.script, a.began = script, len(a.app.Shown(a.at))
	a.act(a.began)
}

func (a *actor) act(shown int) {
	if a.acted = shown; len(a.script) > 0 {
		a.script[0].do()
	}
}

// advance moves on each chat whose answer has come, and reports whether any still waits.
func (s *soak) advance(more bool) (waiting bool) {
	time.Sleep(20 * time.Millisecond) // no fake clock reaches another process
	for _, a := range s.actors {
		if len(a.script) > 0 {
			a.readOn()
		} else if more && a.random.IntN(len(s.actors)) < 3 {
			a.begin(s.plan(a, a.chooseKind()))
		}
		waiting = waiting || len(a.script) > 0
	}
	return waiting
}

func (a *actor) readOn() {
	shown := a.app.Shown(a.at)
	since := func(first int) string {
		var text strings.Builder
		for _, m := range shown[first:] {
			text.WriteString(m.Text + "\n")
		}
		return text.String()
	}
	switch now := a.script[0]; {
	case now.await.MatchString(since(a.began)):
		if now.then != nil {
			now.then()
		}
		a.script = a.script[1:]
		a.act(len(shown))
	case now.typedAnswer && phrase.Holds(since(a.acted), unseenNotice):
		a.act(len(shown))
	}
}
