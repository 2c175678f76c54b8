package files

import (
	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/memory"
	"brolly/tools"
	"brolly/tools/skills"
)

func init() {
	rights.Allow(rights.Anyone, rights.Read, rights.Tool("read_file"), rights.Tool("find_files"))
	rights.Allow(rights.Anyone, rights.Local, rights.Tool("write_file"), rights.Tool("edit_file"), rights.Tool("send_file"), rights.Tool("run_command"))
	rights.Allow(rights.AnyoneInChat, rights.Local, rights.Button(undoAction), rights.Button(undoCommandAction))
}

// Service carries out the tools for files and commands.
type Service struct {
	*tools.Core
	// Skills are mounted for the commands that use them.
	Skills *skills.Library
}

// Feature reads, writes, finds and sends files, and runs commands beside them.
func Feature(core tools.Core, library *skills.Library) tools.Feature {
	f := Service{&core, library}
	return tools.Feature{
		Tools:   f.tools(),
		Buttons: map[queue.Action]bot.Handler{undoAction: bot.Decoded(f.undo), undoCommandAction: bot.Decoded(f.undoCommand)},
		Data:    []memory.Data{{Tables: []string{pendingCopies.Name()}, Match: memory.NoMatches, Forget: forget, Export: memory.NoExport, Expire: expireCopies}},
		Start:   f.sendPendingReceipts,
	}
}
