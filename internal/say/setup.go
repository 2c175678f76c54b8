package say

// The set-up.
var (
	InitOffer   = Phrase{"Set up a model and your phone now? It takes about three minutes [Y/n]", "现在设置模型和聊天机器人吗？大约需要三分钟 [Y/n]"}
	InitWelcome = Phrase{"Setting up %s. Press Enter to skip anything; `brolly init` can be run again.", "正在设置 %s。任何一项都可以按回车跳过，之后可再次运行 `brolly init`。"}

	InitModel    = Phrase{"Model", "模型"}
	InitTelegram = Phrase{"Telegram", "Telegram"}
	InitDiscord  = Phrase{"Discord", "Discord"}
	InitPlace    = Phrase{"City and time zone", "城市和时区"}
	InitSearch   = Phrase{"Web search", "网页搜索"}
	InitVoice    = Phrase{"Voice messages", "语音消息"}
	InitProxy    = Phrase{"Proxy", "代理"}

	InitTelegramHow = Phrase{"Open https://t.me/BotFather, send /newbot, choose a name, and copy the token that it gives.", "打开 https://t.me/BotFather，发送 /newbot，取个名字，再复制它给出的令牌。"}
	InitDiscordHow  = Phrase{"At https://discord.com/developers/applications, choose New Application. Under Bot, turn on Message Content Intent, press Reset Token and copy it.", "在 https://discord.com/developers/applications 点 New Application。在 Bot 页面打开 Message Content Intent，再点 Reset Token 并复制令牌。"}
	InitVoiceHow    = Phrase{"Transcribing them needs a server with OpenAI's audio endpoint.", "转写语音需要一个兼容 OpenAI 音频接口的服务器。"}
	InitOtherServer = Phrase{"Another server with OpenAI's API", "其他兼容 OpenAI 接口的服务器"}
	InitKeyAt       = Phrase{"Get a key at %s", "请到 %s 获取密钥"}

	InitChange       = Phrase{"Now: %s. Change it? [y/N]", "当前：%s。要修改吗？[y/N]"}
	InitPick         = Phrase{"Its number", "请输入序号"}
	InitPickAgain    = Phrase{"Enter a number from 1 to %d, or nothing to skip this.", "请输入 1 到 %d 之间的序号，或直接按回车跳过。"}
	InitPrompt       = Phrase{"%s: ", "%s："}
	InitToken        = Phrase{"Token (hidden)", "令牌（不会显示）"}
	InitKey          = Phrase{"API key (hidden)", "API 密钥（不会显示）"}
	InitAddress      = Phrase{"Address, as in %s", "地址，例如 %s"}
	InitServer       = Phrase{"Its address", "它的地址"}
	InitModelName    = Phrase{"The model's name", "模型名称"}
	InitCity         = Phrase{"Your city", "你所在的城市"}
	InitZone         = Phrase{"Time zone", "时区"}
	InitProxyAsk     = Phrase{"Proxy, as in socks5://127.0.0.1:1080", "代理，例如 socks5://127.0.0.1:1080"}
	InitRetryOrSkip  = Phrase{"1 enter it again, 2 skip", "1 重新输入，2 跳过"}
	InitAfterFailure = Phrase{"1 enter it again, 2 skip, 3 use a proxy, 4 keep it anyway", "1 重新输入，2 跳过，3 使用代理，4 仍然保存"}
	InitSaved        = Phrase{"saved", "已保存"}

	InitBackups = Phrase{"Daily backups are on, and the last %d are kept; backup.keep in config.yaml changes that.", "已开启每日备份，保留最近 %d 份；可通过 config.yaml 中的 backup.keep 修改。"}

	InitInvite    = Phrase{"Add the Discord bot to a server of yours: %s", "把 Discord 机器人加入你的服务器：%s"}
	InitClaimLink = Phrase{"To become the bot's owner, open this within a day and press Start: %s", "请在一天内打开这个链接并点“开始”，成为机器人的主人：%s"}
	InitClaimCode = Phrase{"To become the bot's owner, send it this code in a private message within a day: %s", "请在一天内把这个配对码私信给机器人，成为它的主人：%s"}
	InitStart     = Phrase{"It answers once it is running: `brolly service install` keeps it so, and `brolly` runs it here with a chat.", "启动后它就会回复：`brolly service install` 让它常驻，`brolly` 则在这里运行并打开聊天。"}
	InitReloaded  = Phrase{"The running brolly has the new settings.", "正在运行的 brolly 已使用新设置。"}
)
