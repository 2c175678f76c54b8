package telegram

import (
	"context"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"brolly/internal/chat"
	"brolly/internal/say"
)

// publishMenu registers the commands in each language, with English as the default.
// Commands work without a menu, so a failure is only logged.
func (c *Channel) publishMenu(ctx context.Context, commands []chat.Command) {
	if len(commands) == 0 {
		return
	}
	for _, lang := range say.Languages() {
		var menu []tgbotapi.BotCommand
		for _, command := range commands {
			menu = append(menu, tgbotapi.BotCommand{Command: command.Name, Description: command.About.In(lang)})
		}
		params := tgbotapi.Params{"commands": asJSON(menu)}
		if lang != say.English {
			params["language_code"] = string(lang)
		}
		if _, err := c.api.call(ctx, request{method: "setMyCommands", params: params}); err != nil && ctx.Err() == nil {
			c.log.Warn("could not register Telegram's command menu", "error", err)
		}
	}
}
