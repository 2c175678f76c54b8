// Package tell lets the members of a household reach each other: it passes on messages, keeps their nicknames, and lets
// each of them refuse what another sends.
package tell

import (
	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools"
)

func init() {
	const private = rights.Private | rights.Conversation
	inPrivate := rights.Rule{Owner: private, Member: private}
	rights.Allow(inPrivate, rights.Outward, rights.Command("tell"))
	rights.Allow(inPrivate, rights.Lasting, rights.Command("name"), rights.Button(undoNames))
	rights.Allow(inPrivate, rights.Local, rights.Command("mute"), rights.Command("unmute"),
		rights.Button(schedules.MuteAction), rights.Button(schedules.DeclineAction))
	rights.Allow(rights.AnyoneInChat, rights.Lasting, rights.Button(schedules.ConsentAction))
}

// service carries out the commands.
type service struct{ *tools.Core }

// Feature is /tell, /name, /mute and the buttons on what another member has sent.
func Feature(core tools.Core) tools.Feature {
	f := service{&core}
	changes := bot.ShowsOr(bot.Writes)
	commands := []bot.Command{
		{Name: "tell", About: "help.tell", Use: changes, Describe: f.describeTell, Run: f.tell},
		{Name: "name", Aliases: []string{"names", "nickname", "nick"}, About: "help.name", Terse: true, Use: changes, Run: f.name},
		{Name: "mute", About: "help.mute", Use: changes, Run: f.mute(true)},
		{Name: "unmute", About: "help.unmute", Use: changes, Run: f.mute(false)},
	}
	for i := range commands {
		c := &commands[i]
		c.Topic, c.OwnReplies, c.OwnErrors, c.Offline = bot.Household, true, true, true
	}
	return tools.Feature{
		Commands: commands,
		Buttons: map[queue.Action]bot.Handler{
			schedules.MuteAction:    bot.ButtonWithReply(f.pressMute),
			schedules.DeclineAction: bot.ButtonWithReply(core.Scheduler.PressDecline),
			schedules.ConsentAction: bot.DecodedWithReply(core.Scheduler.Consent),
			undoNames:               bot.DecodedWithReply(f.undoNames),
		},
		Prompt: f.prompt,
		Data: []memory.Data{
			{Tables: []string{"nicknames"}, Match: matchNames, Forget: forgetNames, Export: exportNames, Expire: memory.NoExpiry},
			{Tables: []string{"mutes"}, Match: memory.NoMatches, Forget: memory.NoWords, Export: memory.NoExport, Expire: memory.NoExpiry},
		},
	}
}
