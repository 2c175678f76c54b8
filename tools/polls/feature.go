package polls

import (
	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/tools"
)

const askInPrivate rights.Action = "put a question to members in private"

func init() {
	// A poll is put to everybody in its group, even one that is closed.
	everybody := rights.AnyoneInChat
	everybody.Guest |= rights.ClosedGroup | rights.ClosedHouseholdGroup
	rights.Allow(everybody, rights.Local, rights.Button(chooseAction))
	rights.Allow(rights.AnyoneInChat, rights.Local, rights.Command("poll"), rights.Command("signup"), rights.Button(confirmAction), rights.Button(withdrawAction), rights.Button(restoreAction))
	rights.Allow(rights.MembersInChat, rights.Lasting, rights.Command("standup"), askInPrivate)
	rights.Allow(rights.Anyone, rights.Read, rights.Tool("read_polls"))
}

// Feature is polls, sign-ups and stand-ups.
func Feature(core tools.Core) tools.Feature {
	s := Service{core.Scheduler}
	commands := []bot.Command{
		{Name: "poll", Aliases: []string{"polls"}, About: "poll.help", Use: use, Run: s.command(Plain)},
		{Name: "signup", Aliases: []string{"jielong"}, About: "signup.help", Use: use, Run: s.command(Signup)},
		{Name: "standup", About: "standup.help", Terse: true, Use: bot.ShowsOr(bot.Writes), Run: s.standupCommand},
	}
	for i := range commands {
		commands[i].Topic, commands[i].Replaces, commands[i].Offline = bot.Household, true, true
	}
	return tools.Feature{
		Commands: commands,
		Buttons: map[queue.Action]bot.Handler{
			chooseAction:   bot.PublicButton(s.choose),
			confirmAction:  bot.DecodedWithReply(s.confirm),
			withdrawAction: bot.ButtonWithReply(s.withdraw),
			restoreAction:  bot.DecodedWithReply(s.restore),
		},
		Tools: []tools.Tool{tools.New(tools.Spec[readArgs]{
			Name: "read_polls",
			Description: "Read this chat's polls, votes, sign-ups and stand-ups, with every answer and who is missing. " +
				"To make or answer one, use control; /poll, /signup and /standup alone say how.",
			Deferred: true, OwnErrors: true, Run: s.read,
		})},
		Prompt:     guide,
		Listen:     s.listen,
		ReliesOn:   reliedOn,
		Background: s.keepTime,
		Data:       []memory.Data{s.data()},
	}
}

// guide tells the model of the commands in a group, where they are most wanted.
func guide(_ *store.Tx, call tools.Call) string {
	if !call.Caller.Address.Group || !call.MayCall("control") {
		return ""
	}
	return "To ask the group, use control: /poll QUESTION | A | B | until TIME, /signup TEXT | max 8 (接龙), " +
		"/standup every weekday 9:30 until 10:00 [private] [@NAMES] | QUESTION. The speaker answers with /poll vote A or /signup join|leave."
}
