package records

import (
	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/tools"
)

// The actions of the Undo buttons: for a change to entries, and for a merge or a renaming.
const (
	UndoRecordAction queue.Action = "undo record"
	UndoMoveAction   queue.Action = "undo book"
)

func init() {
	rights.Allow(rights.MembersInChat, rights.Local, rights.Command("records"), rights.Button(UndoMoveAction))
	rights.Allow(rights.AnyoneInChat, rights.Local, rights.Button(UndoRecordAction))
	rights.Allow(rights.Anyone, rights.Local, rights.Tool("record_add"))
	rights.Allow(rights.Anyone, rights.Read, rights.Tool("record_report"))
	rights.Allow(rights.Anyone, rights.Lasting, rights.Tool("record_remove"))
}

// Service carries out the command and tools for records.
type Service struct{ *tools.Core }

// Feature keeps books of amounts, and sums them up.
func Feature(core tools.Core) tools.Feature {
	f := Service{&core}
	return tools.Feature{
		Tools: f.tools(),
		Commands: []bot.Command{{
			Name: "records", Aliases: []string{"record"}, About: "help.records", Terse: true, Topic: bot.Everyday,
			Use: commandUse, Describe: describeCommand, OwnErrors: true, Offline: true, Run: f.records,
		}},
		Prompt:  prompt,
		Buttons: map[queue.Action]bot.Handler{UndoRecordAction: bot.DecodedWithReply(undoRecord), UndoMoveAction: bot.ButtonWithReply(f.undoMove)},
		Data:    f.data(),
	}
}
