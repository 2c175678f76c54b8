package telegram

import "brolly/internal/say"

// How to set it up.
var (
	sayHowToSetUp  = say.New("init.telegram_how", "Open https://t.me/BotFather, send /newbot, choose a name, and copy the token that it gives.")
	sayPrivacyMode = say.New("privacy.mode", "Telegram's privacy mode lets me see only commands and replies to me here, not even mentions. To change that, send /setprivacy to @BotFather, choose Disable, add me to the group again and send /reload.")
)

// What can be wrong with Telegram.
var (
	sayWrongToken  = say.New("telegram.wrong_token", "the Telegram token is wrong or has been revoked: get one from @BotFather (https://t.me/BotFather) with /newbot or /token, and set telegram.token")
	sayConflict    = say.New("telegram.conflict", "this Telegram bot's messages are going somewhere else: stop any other program or copy of brolly that uses the same token, or remove the bot's webhook with deleteWebhook (%v)")
	sayWebhook     = say.New("telegram.webhook", "this Telegram bot has a webhook, so its messages go elsewhere: stop the program that set it, then open https://api.telegram.org/botTOKEN/deleteWebhook with your token in place of TOKEN")
	sayUnreachable = say.New("telegram.unreachable", "cannot reach Telegram, and will keep trying: check the network, the proxy and telegram.api_url (%v)")
	sayNotStored   = say.New("telegram.not_stored", "cannot store new Telegram messages, which Telegram keeps for 24 hours: check the disk (%v)")
	sayFileTooBig  = say.New("telegram.file_too_big", "Telegram does not let bots download files over 20 MB: send a smaller one")
)
