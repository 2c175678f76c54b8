package say

// The set-up.
var (
	InitOffer   = New("init.offer", "Set up a model and your phone now? It takes about three minutes [Y/n]")
	InitWelcome = New("init.welcome", "Setting up %s. Press Enter to skip anything; `brolly init` can be run again.")

	InitModel  = New("init.model", "Model")
	InitPlace  = New("init.place", "City and time zone")
	InitSearch = New("init.search", "Web search")
	InitVoice  = New("init.voice", "Voice messages")
	InitProxy  = New("init.proxy", "Proxy")

	InitVoiceHow    = New("init.voice_how", "Transcribing them needs a server with OpenAI's audio endpoint.")
	InitOtherServer = New("init.other_server", "Another server with OpenAI's API")
	InitKeyAt       = New("init.key_at", "Get a key at %s")

	InitChange       = New("init.change", "Now: %s. Change it? [y/N]")
	InitPick         = New("init.pick", "Its number")
	InitPickAgain    = New("init.pick_again", "Enter a number from 1 to %d, or nothing to skip this.")
	InitPrompt       = New("init.prompt", "%s: ")
	InitToken        = New("init.token", "Token (hidden)")
	InitKey          = New("init.key", "API key (hidden)")
	InitAddress      = New("init.address", "Address, as in %s")
	InitServer       = New("init.server", "Its address")
	InitModelName    = New("init.model_name", "The model's name")
	InitCity         = New("init.city", "Your city")
	InitZone         = New("init.zone", "Time zone")
	InitProxyAsk     = New("init.proxy_ask", "Proxy, as in socks5://127.0.0.1:1080")
	InitRetryOrSkip  = New("init.retry_or_skip", "1 enter it again, 2 skip")
	InitAfterFailure = New("init.after_failure", "1 enter it again, 2 skip, 3 use a proxy, 4 keep it anyway")
	InitSaved        = New("init.saved", "saved")

	ChannelUnreachable = New("channel.unreachable", "cannot reach %s (%v): check the network, or set a proxy if it is blocked where you are")

	InitBackups = New("init.backups", "Daily backups are on, and the last %d are kept; backup.keep in config.yaml changes that.")

	InitInvite    = New("init.invite", "Add the %s bot to a server of yours: %s")
	InitClaimLink = New("init.claim_link", "To become the bot's owner, open this within a day and press Start: %s")
	InitClaimCode = New("init.claim_code", "To become the bot's owner, send it this code in a private message within a day: %s")
	InitStart     = New("init.start", "It answers once it is running: `brolly service install` keeps it so, and `brolly` runs it here with a chat.")
	InitReloaded  = New("init.reloaded", "The running brolly has the new settings.")
)
