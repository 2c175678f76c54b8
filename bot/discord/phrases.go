package discord

import "brolly/internal/say"

var (
	howToSetUp       = say.New("init.discord_how", "At https://discord.com/developers/applications, choose New Application. Under Bot, turn on Message Content Intent, press Reset Token and copy it.")
	contentIntentOff = say.New("content.intent", "Discord shows me only private messages and mentions. To change that, turn on the Message Content intent under Bot at https://discord.com/developers/applications and send /reload.")
)
