package discord

import "brolly/internal/say"

// How to set it up.
var (
	sayHowToSetUp    = say.New("init.discord_how", "At https://discord.com/developers/applications, choose New Application. Under Bot, turn on Message Content Intent, press Reset Token and copy it.")
	sayContentIntent = say.New("content.intent", "Discord shows me only private messages and mentions. To change that, turn on the Message Content intent under Bot at https://discord.com/developers/applications and send /reload.")
)

// What the Discord adapter shows by itself.
var (
	sayOption   = say.New("discord.option", "What to tell the command")
	sayNotSaved = say.New("discord.not_saved", "I couldn't save that, so nothing was done. Please try again in a moment.")
)

// What can be wrong with Discord.
var (
	sayWrongToken     = say.New("discord.wrong_token", "the Discord token is wrong (key discord.token): get a new one at https://discord.com/developers/applications, under your application, Bot, Reset Token")
	sayUnreachable    = say.New("discord.unreachable", "not connected to Discord, trying again: check the network, the proxy and discord.api_url if this lasts (%v)")
	sayTooManySignIns = say.New("discord.too_many_sign_ins", "brolly has signed in to Discord too often, and waits %s so that Discord does not reset the token")
	sayTooManyServers = say.New("discord.too_many_servers", "this Discord bot is in too many servers for one connection (close code %d): give brolly a bot of its own in discord.token")
	sayOutdated       = say.New("discord.outdated", "this version of brolly is no longer accepted by Discord (close code %d): upgrade brolly")
	sayIntentsRefused = say.New("discord.intents_refused", "even the basic intents were refused by Discord (close code %d): check the Bot page at https://discord.com/developers/applications")
	sayNoLookup       = say.New("discord.no_lookup", "cannot look up a Discord channel, trying again: %v")
	sayNotStored      = say.New("discord.not_stored", "cannot store Discord messages, trying again: check the disk (%v)")
	sayNoChats        = say.New("discord.no_chats", "cannot list the Discord chats, trying again: %v")
	sayNoAnswer       = say.New("discord.no_answer", "no answer from Discord: %v")
	sayFileTooBig     = say.New("discord.file_too_big", "%s is over Discord's limit of %d MiB for a file")
	sayNoLink         = say.New("discord.no_link", "%s has no link to download: send it again")
	sayLinkExpired    = say.New("discord.link_expired", "the link to %s has expired or the file was deleted: send it again")
)
