package telegram

import "brolly/internal/say"

var (
	howToSetUp  = say.New("init.telegram_how", "Open https://t.me/BotFather, send /newbot, choose a name, and copy the token that it gives.")
	privacyMode = say.New("privacy.mode", "Telegram's privacy mode lets me see only commands and replies to me here, not even mentions. To change that, send /setprivacy to @BotFather, choose Disable, add me to the group again and send /reload.")
)
