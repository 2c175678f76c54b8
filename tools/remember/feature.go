package remember

import (
	"brolly/bot"
	"brolly/internal/forget"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/memory"
	"brolly/tools"
)

func init() {
	rights.Allow(rights.AnyoneInChat, rights.Read, rights.Command("memory"), rights.Command("log"))
	rights.Allow(rights.Anyone, rights.Read, rights.Tool("recall"), rights.Tool("read_log"))
	rights.Allow(rights.Anyone, rights.Lasting, rights.Tool("remember"))
	rights.Allow(rights.MembersInChat, rights.Lasting, rights.Command("remember"), rights.Command("share"), rights.Button(memory.UndoAction))
	// These two only ask for confirmation. Nothing is erased until the person presses the button.
	rights.Allow(rights.MembersInChat, rights.Local, rights.Command("forget"), rights.Tool("forget"))
}

// Service carries out the commands and tools for memory.
type Service struct {
	*tools.Core
	finder forget.Finder
}

// Feature saves, lists and searches what brolly remembers, and offers to forget it.
func Feature(core tools.Core, finder forget.Finder) tools.Feature {
	f := Service{&core, finder}
	return tools.Feature{
		Tools:    f.tools(),
		Commands: f.commands(),
		Buttons:  map[queue.Action]bot.Handler{memory.UndoAction: bot.Decoded(f.apply)},
	}
}

func (f Service) commands() []bot.Command {
	commands := []bot.Command{
		{Name: "memory", About: "help.memory", Rank: 5, Use: memoryUse, Describe: f.describeDrop, Run: f.memory},
		{Name: "remember", About: "help.remember", Use: bot.ShowsOr(bot.Writes), Describe: bot.Saying("describe.remember"), OwnReplies: true, Run: f.save},
		{Name: "share", About: "help.share", Use: bot.ShowsOr(bot.Widens), Describe: bot.Saying("describe.share"), OwnReplies: true, Run: f.save},
		// /forget only puts a question, which quotes whatever matches.
		{Name: "forget", About: "help.forget", Use: bot.ShowsOr(bot.Adjusts), Describe: bot.Saying("describe.forget"), Run: f.askToForget},
		{Name: "log", About: "help.log", Use: bot.Always(bot.Shows), OwnReplies: true, Run: f.log},
	}
	for i := range commands {
		commands[i].Topic, commands[i].OwnErrors, commands[i].Offline = bot.Memory, true, true
	}
	return commands
}
