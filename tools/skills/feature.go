package skills

import (
	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/tools"
)

func init() {
	rights.Allow(rights.AnyoneInChat, rights.Read, rights.Command("skills"))
	rights.Allow(rights.MembersInChat, rights.Lasting, rights.Command("skill"))
	rights.Allow(rights.Anyone, rights.Read, rights.Tool("load_skill"))
	rights.Allow(rights.OwnerInPrivate, rights.Grave, rights.Tool("save_skill"))
	rights.Allow(rights.OwnerInPrivate, rights.Lasting, removeSkill, rights.Button(undoSave), rights.Button(undoRemove))
}

// Service carries out the commands and tools for skills.
type Service struct {
	*tools.Core
	Library *Library
}

// Feature lists, loads, saves and removes skills.
func Feature(core tools.Core, library *Library) tools.Feature {
	f := Service{&core, library}
	return tools.Feature{
		Tools: f.tools(),
		Commands: []bot.Command{
			// The owner added the skills, so their names, descriptions and faults are not outside content.
			{
				Name: "skills", About: "help.skills", Topic: bot.More, OwnReplies: true, OwnErrors: true,
				Use: skillsUse, Describe: describeRemoval, Run: f.skills,
			},
			{Name: "skill", About: "help.skill", Topic: bot.More, OwnReplies: true, OwnErrors: true, Lane: bot.InTurn, Run: f.skill},
		},
		OtherCommand: f.commandOf,
		Buttons:      map[queue.Action]bot.Handler{undoSave: bot.Decoded(f.undoSave), undoRemove: bot.Decoded(f.undoRemove)},
		Prompt: func(_ *store.Tx, call tools.Call) string {
			if !call.MayCall("save_skill") {
				return ""
			}
			return "When they correct a method, or a long procedure has worked, offer to keep it for the whole household with save_skill. A personal preference is a fact."
		},
		Data:   []memory.Data{{Match: f.matches, Forget: memory.NoWords, Export: memory.NoExport, Expire: memory.NoExpiry}},
		Skills: f.usableSkills,
	}
}
