package lists

import (
	"fmt"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools"
	"brolly/tools/shelf"
)

func init() {
	rights.Allow(rights.AnyoneInChat, rights.Local, rights.Command("list"), rights.Button(TickAction), rights.Button(UndoListAction))
	rights.Allow(rights.Anyone, rights.Local, rights.Tool("list"))
}

// Feature keeps lists.
func Feature(core tools.Core) tools.Feature {
	return tools.Feature{
		Tools: []tools.Tool{tools.New(tools.Spec[listArgs]{
			Name:        "list",
			Assess:      assessList,
			Describe:    describeTool,
			Replayable:  true,
			Run:         runTool,
			Description: "Read or change a list, like shopping. No name reads all.",
		})},
		Commands: []bot.Command{{
			Name: "list", Aliases: []string{"lists"}, About: "help.list", Topic: bot.Everyday,
			Use: commandUse, Describe: describeCommand, OwnErrors: true, Offline: true, Run: command,
		}},
		Prompt:  prompt,
		Brief:   []schedules.BriefPart{briefPart(core.DB)},
		Buttons: map[queue.Action]bot.Handler{TickAction: tick, UndoListAction: bot.ButtonWithReply(undo)},
		Data:    []memory.Data{shelf.Data(allLists, items, removedShared, Item.thing, export)},
	}
}

// maxPromptNames is how many lists the prompt names.
const maxPromptNames = 12

// prompt names the lists that the chat may see.
func prompt(tx *store.Tx, call tools.Call) string {
	var names []string
	for _, l := range All(tx, call.Caller) {
		if chat.IsName(l.Name) && l.Scope == scope.Household {
			names = append(names, l.Name+" (shared)")
		} else if chat.IsName(l.Name) {
			names = append(names, l.Name)
		}
	}
	if len(names) == 0 || !call.MayUse("list") {
		return ""
	}
	if len(names) > maxPromptNames {
		names = append(names[:maxPromptNames], "and more")
	}
	return "Lists: " + strings.Join(names, ", ") + "."
}

func (i Item) thing() shelf.Thing {
	return shelf.Thing{Author: i.Author, Text: i.Text, Words: i.Words(), ShownIn: i.ShownIn}
}

func export(tx *store.Tx, s scope.ID) []memory.File {
	var text strings.Builder
	for _, l := range allLists.InScope(tx, s) {
		fmt.Fprintf(&text, "\n## %s\n\n", l.Name)
		for _, item := range List(l).Items(tx) {
			fmt.Fprintf(&text, "- %s\n", item.Text)
		}
	}
	if text.Len() == 0 {
		return nil
	}
	return []memory.File{{Name: "lists.md", Text: "# Lists\n" + text.String()}}
}
