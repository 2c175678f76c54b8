package say

// What can be wrong with Telegram.
var (
	TelegramWrongToken = Phrase{
		"the Telegram token is wrong or has been revoked: get one from @BotFather (https://t.me/BotFather) with /newbot or /token, and set telegram.token",
		"Telegram 令牌有误或已被撤销：请向 @BotFather（https://t.me/BotFather）发送 /newbot 或 /token 获取令牌，再填到 telegram.token",
	}
	TelegramConflict = Phrase{
		"this Telegram bot's messages are going somewhere else: stop any other program or copy of brolly that uses the same token, or remove the bot's webhook with deleteWebhook (%v)",
		"这个 Telegram 机器人的消息被别处取走了：请停掉使用同一令牌的其他程序或另一个 brolly，或用 deleteWebhook 删除机器人的 webhook（%v）",
	}
	TelegramWebhook = Phrase{
		"this Telegram bot has a webhook, so its messages go elsewhere: stop the program that set it, then open https://api.telegram.org/botTOKEN/deleteWebhook with your token in place of TOKEN",
		"这个 Telegram 机器人设置了 webhook，消息会被送往别处：请先停掉设置它的程序，再打开 https://api.telegram.org/botTOKEN/deleteWebhook（把 TOKEN 换成你的令牌）",
	}
	ChannelUnreachable = Phrase{
		"cannot reach %s (%v): check the network, or set a proxy if it is blocked where you are",
		"连不上 %s（%v）：请检查网络；如果它在当地无法访问，请设置代理",
	}
	TelegramUnreachable = Phrase{
		"cannot reach Telegram, and will keep trying: check the network, the proxy and telegram.api_url (%v)",
		"连不上 Telegram，会继续重试：请检查网络、代理和 telegram.api_url（%v）",
	}
	TelegramNotStored = Phrase{
		"cannot store new Telegram messages, which Telegram keeps for 24 hours: check the disk (%v)",
		"无法保存新的 Telegram 消息（Telegram 会保留 24 小时）：请检查磁盘（%v）",
	}
	TelegramFileTooBig = Phrase{
		"Telegram does not let bots download files over 20 MB: send a smaller one",
		"Telegram 不允许机器人下载超过 20 MB 的文件，请发一个小一点的",
	}
)
