// Package custom lets a chat have commands of its own. Each answers with a text, or passes a prompt to the model.
package custom

import (
	"strings"
	"unicode/utf8"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/tools"
)

const (
	// maxCommands leaves room for the built-in ones in a menu of 100.
	maxCommands  = 25
	maxTextChars = 2000

	undoAction queue.Action  = "undo own command"
	use        rights.Action = "use a chat's own command"
)

var (
	commands = store.NewTable[command]("own_commands")
	// validName is what every platform's menu accepts.
	validName = lazy.Compile(`^[a-z][a-z0-9_]{0,31}$`)
)

func init() {
	rights.Allow(rights.MembersInChat, rights.Lasting, rights.Command("command"), rights.Button(undoAction))
	rights.Allow(rights.AnyoneInChat, rights.Read, use)
}

// command is one of a chat's own. A member typed its text, or approved it.
type command struct {
	Name string `json:"name"`
	// Text is empty for a command that does not exist.
	Text string `json:"text,omitempty"`
	// Asks is true if Text is a prompt.
	Asks bool `json:"asks,omitempty"`
}

// Feature is /command, and the commands that it makes.
func Feature() tools.Feature {
	return tools.Feature{
		Commands: []bot.Command{{
			Name: "command", Aliases: []string{"commands"}, About: "help.command", Topic: bot.Settings,
			Use: useOf, Describe: describe, OwnReplies: true, OwnErrors: true, Offline: true, Run: manage,
		}},
		ChatCommands: inChat,
		Prompt:       prompt,
		Buttons:      map[queue.Action]bot.Handler{undoAction: bot.Decoded(undo)},
		Data:         []memory.Data{memory.TextData(commands, "commands.md", func(c command) string { return "/" + c.Name + " " + c.Text })},
	}
}

func inChat(tx *store.Tx, s scope.ID) (all []bot.Command) {
	for _, c := range commands.List(tx, s, "") {
		entry := bot.Command{Name: c.Name, About: "custom.answers", Topic: bot.ThisChat, Right: use, OwnReplies: true, OwnErrors: true, Offline: true, Run: c.run}
		if c.Asks {
			entry.About, entry.Lane = "custom.asks", bot.InTurn
		}
		all = append(all, entry)
	}
	return all
}

func (c command) run(r *bot.Request) error {
	if !c.Asks {
		return r.Say(queue.Text(c.Text))
	}
	return r.Requeue(queue.Said, strings.TrimSpace("/"+c.Name+" "+r.Text),
		"In this chat, /"+c.Name+" asks you to do the following, with any words that come after it:\n"+c.Text)
}

func prompt(tx *store.Tx, call tools.Call) string {
	var names []string
	for _, c := range commands.List(tx, call.Caller.Scope, "") {
		names = append(names, "/"+c.Name)
	}
	if len(names) == 0 {
		return ""
	}
	return "This chat's own commands, which /command shows: " + strings.Join(names, " ")
}

// read returns the command as a /command would leave it. Its name is empty if the text only asks for the list.
func read(text string) (c command, err error) {
	verb, rest := bot.FirstWord(text)
	name, rest := bot.FirstWord(rest)
	c.Name = strings.Trim(bot.HalfWidth(name), "/:")
	switch {
	case bot.IsAny(verb, "", "list", "列表") && name == "":
		return c, nil
	case bot.IsAny(verb, "remove", "delete", "del", "rm", "删除", "移除") && c.Name != "" && rest == "":
		return c, nil
	case !bot.IsAny(verb, "add", "set", "edit", "添加", "新增", "设置", "修改") || c.Name == "":
		return c, say.Error("custom.how")
	}
	c.Text = rest
	if word, prompt := bot.FirstWord(rest); bot.IsAny(word, "ask", "ask:", "问", "提问") {
		c.Text, c.Asks = prompt, true
	}
	switch {
	case !validName.MatchString(c.Name):
		return c, say.Error("custom.bad_name", plaintext.Line(c.Name, 40))
	case c.Text == "":
		return c, say.Error("custom.how")
	case utf8.RuneCountInString(c.Text) > maxTextChars:
		return c, say.Error("custom.too_long", maxTextChars)
	}
	return c, nil
}

func useOf(text string) bot.Use {
	switch c, err := read(text); {
	case err != nil || c.Name == "":
		return bot.Shows
	case c.Text == "":
		return bot.Adjusts
	}
	return bot.Writes
}

func describe(_ *store.Tx, _ chat.Caller, prefs people.Prefs, text string) string {
	c, _ := read(text) // a text that cannot be read changes nothing, so nobody is asked
	return prefs.Lang.Say("describe.custom", c.Name)
}

func manage(r *bot.Request) error {
	c, err := read(r.Text)
	switch {
	case err != nil:
		return err
	case c.Name == "":
		return r.Report(func(tx *store.Tx) []string { return list(tx, r) })
	case c.Text != "" && r.Table.IsBuiltIn(c.Name):
		return say.Error("custom.taken", c.Name)
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		before, err := put(tx, r, c)
		return r.Receipt(queue.Receipt{Text: c.receipt(r.Lang), Undo: queue.Undo(undoAction, change{before, c})}), err
	})
}

func list(tx *store.Tx, r *bot.Request) (lines []string) {
	for _, c := range commands.List(tx, r.Caller.Scope, "") {
		lines = append(lines, c.summary(r.Lang))
	}
	return append(lines, r.Lang.Say("custom.how"))
}

func (c command) summary(lang say.Lang) string {
	if c.Asks {
		return lang.Say("custom.prompt", c.Name, c.Text)
	}
	return lang.Say("custom.text", c.Name, c.Text)
}

func (c command) receipt(lang say.Lang) string {
	if c.Text == "" {
		return lang.Say("custom.removed", c.Name)
	}
	return "✓ " + c.summary(lang)
}

// put stores a command, or removes it if it has no text, and returns what was there.
func put(tx *store.Tx, r *bot.Request, c command) (before command, err error) {
	s := r.Caller.Scope
	before, exists := commands.Get(tx, s, c.Name)
	before.Name = c.Name
	switch {
	case c.Text == "" && !exists:
		return before, say.Error("custom.unknown", plaintext.Line(c.Name, 40))
	case c.Text == "":
		commands.Delete(tx, s, c.Name)
	case !exists && len(commands.List(tx, s, "")) >= maxCommands:
		return before, say.Error("custom.full", maxCommands)
	default:
		commands.Put(tx, s, c.Name, c)
	}
	tx.OnCommit(r.Bot.RefreshMenus)
	return before, nil
}

// change is what Undo needs.
type change struct {
	Before command `json:"before"`
	After  command `json:"after"`
}

func undo(r *bot.Request, c change) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		if now, _ := commands.Get(tx, r.Caller.Scope, c.After.Name); now.Text != c.After.Text {
			return queue.Message{}, say.Error("custom.changed_since", c.After.Name)
		}
		_, err := put(tx, r, c.Before)
		m := queue.Text(c.Before.receipt(r.Lang))
		m.Own = true
		return m, err
	})
}
