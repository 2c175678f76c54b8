package say

// Buttons that cannot be pressed.
var (
	ButtonGone     = Phrase{"That button has expired. Ask again for a new one.", "这个按钮已经过期了，请重新发起。"}
	ButtonNotYours = Phrase{"Only %s or the owner can answer this.", "只有 %s 或机器人的主人可以回应。"}
	ButtonMembers  = Phrase{"Only the owner and members can answer this.", "只有主人和成员可以回应。"}
	ButtonUsed     = Phrase{"That has been answered already.", "这个已经回应过了。"}
	ButtonUnseen   = Phrase{"You sent that before my latest message had reached you, so I did nothing. Read it, then answer again.", "你发这条消息时还没收到我最新的消息，所以我没有执行。请先看一下，再重新回答。"}
	UndoEarlier    = Phrase{"What I did last has no Undo. Take back this earlier change instead?", "我最后做的那件事无法撤销。要改为撤销之前的这项改动吗？"}
	WhichQuestion  = Phrase{"More than one question is open. Which do you mean?", "现在有不止一个问题在等你回答，你指的是哪一个？"}
	ButtonNoNumber = Phrase{"The last question has no choice with that number.", "上一个问题里没有这个编号的选项。"}
	ButtonNoWord   = Phrase{"There is nothing here for /%s to act on.", "现在没有可以用 /%s 处理的事。"}
)

// Letting people in.
var (
	Stranger         = Phrase{"This is a private assistant. If you have an invitation code, send it. Otherwise /request asks the owner to let you in. Your id is %s.", "这是一个私人助理。如果你有邀请码，请直接发给我；也可以发送 /request 向主人申请。你的 ID 是 %s。"}
	StrangerUnowned  = Phrase{"This assistant has no owner yet. If it is yours, send the code that brolly printed when it started, or that `brolly pair` shows. Your id is %s.", "这个助理还没有主人。如果它是你的，请发送 brolly 启动时显示的配对码（也可以用 `brolly pair` 查看）。你的 ID 是 %s。"}
	CodeWrong        = Phrase{"That code is wrong, used or expired. Ask for a new one.", "验证码无效、已用过或已过期，请重新获取。"}
	CodeTooMany      = Phrase{"Too many wrong codes. Try again in an hour.", "输错的次数太多了，请一小时后再试。"}
	CodeNotNeeded    = Phrase{"You have access already, so that code is still free for someone else.", "你已经有使用权限了，这个邀请码可以留给别人。"}
	Claimed          = Phrase{"You are the owner now. /help shows what I can do, and /invite lets someone else in.", "你现在是我的主人了。发送 /help 看看我能做什么，发送 /invite 可以邀请别人。"}
	Admitted         = Phrase{"You are in. Other people's chats cannot see what you tell me here. /help shows what I can do.", "欢迎加入。你在这里说的话，其他人的对话都看不到。发送 /help 看看我能做什么。"}
	AdmittedNews     = Phrase{"%s has joined. /people lists everyone.", "%s 已加入。发送 /people 可以查看所有人。"}
	Linked           = Phrase{"Linked. Both of your accounts now share one memory and one set of reminders.", "已关联。你的两个账号现在共用记忆和提醒。"}
	LinkCode         = Phrase{"Within %s, send this to me from your account on the other platform:", "请在%s内，用你另一个平台的账号把下面这行发给我："}
	LinkSamePlatform = Phrase{"Send that code from your other account, on the other platform.", "请用你在另一个平台上的账号发送这个验证码。"}
	LinkOwner        = Phrase{"The owner's accounts are set in config.yaml, so they cannot be linked this way.", "主人的账号由 config.yaml 指定，不能用这种方式关联。"}
	LinkNotEmpty     = Phrase{"This account has a history of its own, which linking would hide. Send /forget everything here first, or link the other way round.", "这个账号已有自己的记录，关联后就看不到了。请先在这里发送 /forget 全部，或者反过来关联。"}
	InviteMade       = Phrase{"This invitation works once, within %d hours. The person sends me this code in private:", "邀请码只能用一次，%d 小时内有效。请让对方私聊我并发送："}
	InviteLink       = Phrase{"Or they open %s", "或者直接打开 %s"}
	RequestSent      = Phrase{"I have asked the owner, and will tell you if they agree.", "我已经向主人申请了，同意后会通知你。"}
	RequestRepeat    = Phrase{"I can't pass on another request just now. Ask the owner for an invitation.", "现在不能再申请了，请直接向主人要一个邀请码。"}
	RequestAsk       = Phrase{"%s (%s) asks to use the bot.", "%s（%s）申请使用这个机器人。"}
	RequestAdmit     = Phrase{"Let in", "同意"}
	RequestRefuse    = Phrase{"Refuse", "拒绝"}
	RequestRefused   = Phrase{"%s stays out.", "已拒绝 %s。"}
	RequestGone      = Phrase{"No such request is waiting. `brolly pair` lists those that are.", "没有这条申请。可以用 `brolly pair` 查看待处理的申请。"}
	PeopleInConfig   = Phrase{"That person is named in config.yaml, under %s. Remove them there.", "这个人写在 config.yaml 的 %s 下面，请到那里删除。"}
	PeopleTitle      = Phrase{"People", "成员"}
	PeopleNone       = Phrase{"Nobody has joined yet. `brolly init` sets up a bot, `brolly pair` shows the code that claims it, and /invite lets someone else in.", "还没有人加入。可以用 `brolly init` 设置机器人，用 `brolly pair` 查看配对码，用 /invite 邀请别人。"}
	PeopleGroups     = Phrase{"Groups", "群组"}
	PeopleRemove     = Phrase{"Remove %s", "移除 %s"}
	PeopleRemoved    = Phrase{"%s can no longer use the bot. What they stored is kept, in case you let them in again.", "%s 不能再使用机器人了。其数据仍然保留，再次加入时可以继续用。"}
	PeopleMore       = Phrase{"/people remove ID removes anyone.", "发送 /people 移除 ID 可以移除任何成员。"}
	PeopleHow        = Phrase{"/people lists everyone with their ids. To change that, send /people remove ID, /people admit ID or /people refuse ID.", "发送 /people 查看所有人和他们的 ID。要修改，请发送 /people 移除 ID、/people 同意 ID 或 /people 拒绝 ID。"}
	PeopleOwner      = Phrase{"That is the owner, who cannot be removed. To hand the bot over, set owner in config.yaml.", "这是主人的账号，不能移除。如需更换主人，请在 config.yaml 里设置 owner。"}
	PeopleUnknown    = Phrase{"Nobody here has the id “%s”. /people lists everyone.", "没有 ID 为“%s”的成员。发送 /people 查看所有人。"}
	RoleOwner        = Phrase{"owner", "主人"}
	RoleMember       = Phrase{"member", "成员"}
	RoleGuest        = Phrase{"guest", "访客"}
	WhoAmI           = Phrase{"You are %s (%s). Your id on %s is %s.", "你是 %s（%s），在 %s 上的 ID 是 %s。"}
	WhoAmITerminal   = Phrase{"You are the owner, at the terminal.", "你是主人，正在使用终端。"}
	WhoAmIGroup      = Phrase{"This group's id is %s.", "这个群的 ID 是 %s。"}
	Flood            = Phrase{"I skipped your last messages (%s of them), because I take at most %d at once and then %d a minute. Wait a little, then send those again.", "我跳过了你最后的 %s 条消息，因为我一次最多接收 %d 条，之后每分钟 %d 条。请稍等片刻，再重发这些消息。"}
)

// Groups.
var (
	GroupOff         = Phrase{"I don't answer in this group yet. The owner can send /group on here.", "我还不能在这个群里回答。请主人在这里发送 /group on。"}
	GroupHello       = Phrase{"Hello. Mention me, reply to me or send a command, and I will answer. This group has its own memory, and nothing from private chats comes here.", "大家好。@我、回复我或发送命令，我就会回答。这个群有自己的记忆，私聊的内容不会出现在这里。"}
	GroupState       = Phrase{"Answering here: %s\nOpen to everyone in the group: %s\nReads what the household shares: %s\n\nThe owner changes these with /group on|off, /group open|closed and /group household on|off.", "在本群回答：%s\n对群里所有人开放：%s\n可读取家庭共享内容：%s\n\n主人可以用 /group on|off、/group open|closed 和 /group household on|off 修改。"}
	GroupInConfig    = Phrase{"This group is allowed in config.yaml. Remove it there.", "这个群写在 config.yaml 里，请到那里删除。"}
	GroupOnly        = Phrase{"%s works only in a group.", "%s 只能在群里使用。"}
	ActivationAlways = Phrase{"I answer every message here. /activation mention changes that.", "我会回答这里的每条消息。发送 /activation mention 可以改回来。"}
	ActivationNamed  = Phrase{"I answer mentions, replies and commands. /activation always makes me answer every message.", "我只回答提到我或回复我的消息，以及命令。发送 /activation always 可以让我回答每条消息。"}
	PrivacyMode      = Phrase{"Telegram's privacy mode lets me see only commands and replies to me here, not even mentions. To change that, send /setprivacy to @BotFather, choose Disable, add me to the group again and send /reload.", "Telegram 的隐私模式让我在群里只能看到命令和对我的回复，连 @我 也看不到。请向 @BotFather 发送 /setprivacy 并选择 Disable，再把我重新拉进群，然后发送 /reload。"}
	ContentIntent    = Phrase{"Discord shows me only private messages and mentions. To change that, turn on the Message Content intent under Bot at https://discord.com/developers/applications and send /reload.", "Discord 只让我看到私信和 @我 的消息。请到 https://discord.com/developers/applications 的 Bot 页面打开 Message Content intent，然后发送 /reload。"}
)
