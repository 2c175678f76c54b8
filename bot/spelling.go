package bot

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"brolly/internal/chat"
)

func isNumber(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }

// commandIn returns the name of the command in an event. A forwarded message or a file's caption is never a command.
func commandIn(e chat.Event) (name string, ok bool) {
	if !e.Own || len(e.Attachments) > 0 {
		return "", false
	}
	name, _, ok = parseCommand(e.Text)
	return name, ok
}

// parseCommand splits a line into a command's name and its text. It accepts "/remind明天…" and the full-width slash and
// letters of a Chinese keyboard. A name may have hyphens inside it, as a skill's does. A path such as "/etc/hosts" is
// not a command.
func parseCommand(line string) (name, text string, ok bool) {
	const maxName = 64
	line = strings.TrimSpace(line)
	slash, size := utf8.DecodeRuneInString(line)
	if slash != '/' && slash != '／' {
		return "", "", false
	}
	rest := line[size:]
	// A name is all of one width, so that in "/usage７天" it ends before the number.
	text = strings.TrimLeftFunc(rest, isNameChar)
	if text == rest {
		text = strings.TrimLeftFunc(rest, func(r rune) bool { return isNameChar(width.LookupRune(r).Narrow()) })
	}
	name = strings.ToLower(width.Narrow.String(rest[:len(rest)-len(text)]))
	runsOn := text != "" && text[0] > ' ' && text[0] < unicode.MaxASCII && text[0] != '@'
	if name == "" || len(name) > maxName || runsOn || strings.Trim(name, "-") != name {
		return "", "", false
	}
	return name, strings.TrimSpace(text), true
}

func isNameChar(r rune) bool {
	return r < unicode.MaxASCII && (r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r))
}

// withSlash turns "!help" into "/help", on a platform that takes such commands. Any other text stays as it was written.
func withSlash(e chat.Event) chat.Event {
	for _, bang := range []string{"!", "！"} {
		if rest, found := strings.CutPrefix(e.Text, bang); found && e.Address.Platform.Traits().BangCommands {
			command := e
			command.Text, command.Addressed, command.Targeted = "/"+rest, true, e.Addressed && e.Address.Group
			if _, isCommand := commandIn(withCommandName(command)); isCommand {
				return command
			}
		}
	}
	return e
}

// CommandHint says how to type a command in a chat. It is empty where the slash works.
func CommandHint(to chat.Caller) string {
	if !to.Address.Platform.Traits().BangCommands {
		return ""
	}
	return to.Lang.Say("command.bang")
}

// chineseNames has the commands that people know by a Chinese name.
var chineseNames = map[string]string{"接龙": "signup", "接龍": "signup", "投票": "poll", "连接": "connect", "連接": "connect", "断开": "disconnect", "斷開": "disconnect"}

// withCommandName turns a message such as "/接龙 周六羽毛球" into the command that it means. No platform takes that for
// a command, so none marks it as addressed to a bot.
func withCommandName(e chat.Event) chat.Event {
	for chinese, name := range chineseNames {
		for _, slash := range []string{"/", "／"} {
			if text, found := strings.CutPrefix(e.Text, slash+chinese); found && e.Own {
				e.Text, e.Addressed = "/"+name+" "+strings.TrimSpace(text), true
			}
		}
	}
	return e
}
