package say

// What can be wrong with Telegram.
var (
	TelegramWrongToken  = New("telegram.wrong_token", "the Telegram token is wrong or has been revoked: get one from @BotFather (https://t.me/BotFather) with /newbot or /token, and set telegram.token")
	TelegramConflict    = New("telegram.conflict", "this Telegram bot's messages are going somewhere else: stop any other program or copy of brolly that uses the same token, or remove the bot's webhook with deleteWebhook (%v)")
	TelegramWebhook     = New("telegram.webhook", "this Telegram bot has a webhook, so its messages go elsewhere: stop the program that set it, then open https://api.telegram.org/botTOKEN/deleteWebhook with your token in place of TOKEN")
	ChannelUnreachable  = New("channel.unreachable", "cannot reach %s (%v): check the network, or set a proxy if it is blocked where you are")
	TelegramUnreachable = New("telegram.unreachable", "cannot reach Telegram, and will keep trying: check the network, the proxy and telegram.api_url (%v)")
	TelegramNotStored   = New("telegram.not_stored", "cannot store new Telegram messages, which Telegram keeps for 24 hours: check the disk (%v)")
	TelegramFileTooBig  = New("telegram.file_too_big", "Telegram does not let bots download files over 20 MB: send a smaller one")
)
