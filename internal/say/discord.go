package say

// What the Discord adapter shows by itself.
var (
	DiscordOption   = New("discord.option", "What to tell the command")
	DiscordNotSaved = New("discord.not_saved", "I couldn't save that, so nothing was done. Please try again in a moment.")
)

// What can be wrong with Discord.
var (
	DiscordWrongToken     = New("discord.wrong_token", "the Discord token is wrong (key discord.token): get a new one at https://discord.com/developers/applications, under your application, Bot, Reset Token")
	DiscordUnreachable    = New("discord.unreachable", "not connected to Discord, trying again: check the network, the proxy and discord.api_url if this lasts (%v)")
	DiscordTooManySignIns = New("discord.too_many_sign_ins", "brolly has signed in to Discord too often, and waits %s so that Discord does not reset the token")
	DiscordTooManyServers = New("discord.too_many_servers", "this Discord bot is in too many servers for one connection (close code %d): give brolly a bot of its own in discord.token")
	DiscordOutdated       = New("discord.outdated", "this version of brolly is no longer accepted by Discord (close code %d): upgrade brolly")
	DiscordIntentsRefused = New("discord.intents_refused", "even the basic intents were refused by Discord (close code %d): check the Bot page at https://discord.com/developers/applications")
	DiscordNoLookup       = New("discord.no_lookup", "cannot look up a Discord channel, trying again: %v")
	DiscordNotStored      = New("discord.not_stored", "cannot store Discord messages, trying again: check the disk (%v)")
	DiscordNoChats        = New("discord.no_chats", "cannot list the Discord chats, trying again: %v")
	DiscordNoAnswer       = New("discord.no_answer", "no answer from Discord: %v")
	DiscordFileTooBig     = New("discord.file_too_big", "%s is over Discord's limit of %d MiB for a file")
	DiscordNoLink         = New("discord.no_link", "%s has no link to download: send it again")
	DiscordLinkExpired    = New("discord.link_expired", "the link to %s has expired or the file was deleted: send it again")
)
