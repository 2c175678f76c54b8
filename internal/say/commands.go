package say

// Commands that cannot be run.
var (
	MembersOnly    = Phrase{"Only the owner and members can use %s.", "只有主人和成员可以使用 %s。"}
	OwnerOnly      = Phrase{"Only the owner can use %s.", "只有主人可以使用 %s。"}
	PrivateOnly    = Phrase{"Send %s to me in private.", "请私聊我发送 %s。"}
	CommandUnknown = Phrase{"There is no command /%s. /help lists them.", "没有 /%s 这个命令。发送 /help 查看全部命令。"}
	CommandNear    = Phrase{"There is no command /%s. Did you mean /%s?", "没有 /%s 这个命令。你是想发 /%s 吗？"}
	CommandChoices = Phrase{"/%s takes one of: %s.", "/%s 后面可以写：%s。"}
	CommandNoModel = Phrase{"/%s needs a model, and I have none yet. Run `brolly init`, or add one under models in %s and send /reload.", "/%s 需要模型，但现在还没有配置。请运行 `brolly init`，或在 %s 的 models 下添加一个，再发送 /reload。"}
	CommandNoPlace = Phrase{"Name a place, as in %s Shanghai, or set yours once with /city Shanghai.", "请写上地点，比如 %s 上海；也可以先用 /city 上海 设置默认城市。"}
)

// What each command is for, in /help and the platforms' menus.
var (
	Welcome        = Phrase{"I am brolly. Tell me what you need in your own words, such as “every morning at 7:30, tell me whether I need an umbrella in Shanghai”. /help lists the commands.", "我是 brolly。有事直接告诉我就行，比如“每天早上七点半告诉我上海要不要带伞”。发送 /help 查看命令。"}
	HelpTitle      = Phrase{"Write to me in your own words, or use a command:", "可以直接跟我说话，也可以用命令："}
	HelpRemind     = Phrase{"Set a reminder: /remind in 10m tea", "设置提醒：/remind 10分钟后 喝茶"}
	HelpReminders  = Phrase{"List, pause, move or delete what is scheduled", "查看、暂停、改期或删除已安排的事"}
	HelpWeather    = Phrase{"Today and tomorrow: /weather Shanghai", "今明两天的天气：/weather 上海"}
	HelpBrief      = Phrase{"A daily umbrella note: /brief 07:30 Shanghai", "每日带伞简报：/brief 07:30 上海"}
	HelpMemory     = Phrase{"See and delete what I remember", "查看和删除我记住的事"}
	HelpNew        = Phrase{"Start a new conversation", "开始新的对话"}
	HelpStop       = Phrase{"Stop what I am doing", "停止正在做的事"}
	HelpStatus     = Phrase{"How things stand", "查看当前状态"}
	HelpUsage      = Phrase{"What the model has cost", "查看模型用量"}
	HelpHelp       = Phrase{"List the commands", "查看全部命令"}
	HelpNag        = Phrase{"A reminder that repeats until it is done: /nag 9pm pills", "反复提醒直到完成：/nag 晚上九点 吃药"}
	HelpTask       = Phrase{"Schedule work for the model: /task every Friday 6pm sum up my week", "让模型定时做事：/task 每周五下午六点 帮我写周报"}
	HelpWatch      = Phrase{"Watch a page, a feed or the rain: /watch rain Shanghai", "监测网页、订阅源或降雨：/watch 下雨 上海"}
	HelpHeartbeat  = Phrase{"Go through HEARTBEAT.md regularly: /heartbeat every 2 hours", "定时按 HEARTBEAT.md 巡检：/heartbeat 每2小时"}
	HelpRemember   = Phrase{"Save a fact", "记住一件事"}
	HelpShare      = Phrase{"Save a fact for the whole household", "记住一件事并共享给家人"}
	HelpForget     = Phrase{"Erase whatever mentions some words", "彻底清除提到某些词的内容"}
	HelpLog        = Phrase{"A day's log: /log yesterday", "查看某天的日志：/log 昨天"}
	HelpRetry      = Phrase{"Answer my last message again", "重新回答上一条消息"}
	HelpWhy        = Phrase{"Explain the last reply, or the one you reply to", "解释上一条回复，或你引用的那条"}
	HelpSessions   = Phrase{"List and resume earlier conversations", "查看或继续以前的对话"}
	HelpCompact    = Phrase{"Summarise this conversation to make it cheaper", "总结当前对话以节省用量"}
	HelpContext    = Phrase{"What fills the model's prompt", "查看上下文的组成"}
	HelpModel      = Phrase{"Choose the model", "选择模型"}
	HelpThink      = Phrase{"How hard the model thinks", "设置模型的思考强度"}
	HelpBudget     = Phrase{"The caps on spending", "查看额度"}
	HelpZone       = Phrase{"Set the time zone: /tz Asia/Shanghai", "设置时区：/tz Asia/Shanghai"}
	HelpCity       = Phrase{"Set the place for the weather: /city Shanghai", "设置默认城市：/city 上海"}
	HelpUnits      = Phrase{"Metric or imperial", "公制或英制"}
	HelpClock      = Phrase{"The 12-hour or 24-hour clock", "12 或 24 小时制"}
	HelpQuiet      = Phrase{"When watches and nags keep silent: /quiet 23:00-07:00", "监测和反复提醒的免打扰时段：/quiet 23:00-07:00"}
	HelpLang       = Phrase{"English or 中文", "中文或 English"}
	HelpPersona    = Phrase{"Give me a name and a tone", "给我起名字、定语气"}
	HelpVoice      = Phrase{"Have replies read aloud", "用语音回复"}
	HelpWhoAmI     = Phrase{"Your id and role", "查看你的 ID 和身份"}
	HelpLink       = Phrase{"Join your Telegram and Discord accounts", "关联你的 Telegram 和 Discord 账号"}
	HelpInvite     = Phrase{"Invite someone", "邀请别人"}
	HelpPeople     = Phrase{"List and remove people", "查看和移除成员"}
	HelpGroup      = Phrase{"Turn me on or off in this group", "在本群启用或停用我"}
	HelpActivation = Phrase{"Answer every message here, or only mentions", "回答每条消息，或只回答提到我的消息"}
	HelpApprove    = Phrase{"Say yes to my question", "同意我请你确认的操作"}
	HelpDeny       = Phrase{"Say no to my question", "拒绝我请你确认的操作"}
	HelpUndo       = Phrase{"Take back the last change", "撤销上一次修改"}
	HelpDone       = Phrase{"Mark the last reminder done", "把上一条提醒标为完成"}
)

// Settings.
var (
	SettingIs      = Phrase{"%s: %s", "%s：%s"}
	SettingSaved   = Phrase{"✓ %s: %s", "✓ %s：%s"}
	SettingUnset   = Phrase{"not set", "未设置"}
	SettingZone    = Phrase{"Time zone", "时区"}
	SettingCity    = Phrase{"Place", "默认城市"}
	SettingUnits   = Phrase{"Units", "单位"}
	SettingClock   = Phrase{"Clock", "时间格式"}
	SettingQuiet   = Phrase{"Quiet hours", "免打扰时段"}
	SettingLang    = Phrase{"Language", "语言"}
	SettingPersona = Phrase{"Name and tone", "名字和语气"}
	SettingVoice   = Phrase{"Spoken replies", "语音回复"}
	SettingModel   = Phrase{"Model", "模型"}
	SettingThink   = Phrase{"Thinking", "思考强度"}
	QuietHow       = Phrase{"Set them like /quiet 23:00-07:00, or send /quiet off.", "可以这样设置：/quiet 23:00-07:00。发送 /quiet 关闭 可以取消。"}
	PersonaHow     = Phrase{"Describe it in up to %d characters, such as /persona You are Momo, cheerful and brief. /persona off removes it.", "请用不超过 %d 个字描述，比如 /persona 你叫小伞，说话活泼简短。发送 /persona 关闭 可以清除。"}
	SpeechOff      = Phrase{"Spoken replies are not set up. The owner can set voice.speech_model in config.yaml.", "还没有配置语音回复。主人可以在 config.yaml 里设置 voice.speech_model。"}
	PlaceAsk       = Phrase{"Make %s your place for the weather, and %s your time zone?", "要把默认城市设为“%s”，时区设为 %s 吗？"}
	PlaceYes       = Phrase{"Use them", "就这样设置"}
)

// The values of settings.
var (
	ValueOn       = Phrase{"on", "开启"}
	ValueOff      = Phrase{"off", "关闭"}
	ValueAuto     = Phrase{"auto", "自动"}
	ValueLow      = Phrase{"low", "低"}
	ValueMedium   = Phrase{"medium", "中"}
	ValueHigh     = Phrase{"high", "高"}
	ValueMetric   = Phrase{"metric", "公制"}
	ValueImperial = Phrase{"imperial", "英制"}
	Value24Hour   = Phrase{"24-hour", "24 小时制"}
	Value12Hour   = Phrase{"12-hour", "12 小时制"}
	ValueEnglish  = Phrase{"English", "English"}
	ValueChinese  = Phrase{"中文", "中文"}
)

// The report of /status.
var (
	StatusIdle      = Phrase{"Ready.", "空闲。"}
	StatusBusy      = Phrase{"Working. /stop stops it.", "正在处理。发送 /stop 可以停止。"}
	StatusWorking   = Phrase{"Working, with %d more waiting. /stop stops it.", "正在处理，另有 %d 条在排队。发送 /stop 可以停止。"}
	StatusApproval  = Phrase{"Waiting for /approve or /deny.", "正在等你确认：发送 /approve 同意，或 /deny 拒绝。"}
	StatusDelayed   = Phrase{"A message is waiting for the model or the budget. /stop drops it.", "有一条消息在等模型或额度恢复。发送 /stop 可以取消。"}
	StatusOutside   = Phrase{"Outside content is in this conversation, so I ask before anything lasting or outward. /new ends that.", "对话里有外部内容，所以执行有长期影响或对外的操作之前，我会先问你。发送 /new 可以解除。"}
	StatusOwn       = Phrase{"No outside content is in this conversation.", "对话里没有外部内容。"}
	StatusJobs      = Phrase{"Scheduled: %d", "已安排：%d 个"}
	StatusNextJob   = Phrase{"Next: %s · %s", "下一个：%s · %s"}
	StatusConnected = Phrase{"connected", "已连接"}
	StatusStarting  = Phrase{"connecting", "正在连接"}
	StatusBacklog   = Phrase{"Messages waiting to be sent: %d", "等待发送的消息：%d 条"}
	StatusRefused   = Phrase{"⚠ Not delivered to %s, %s: %s", "⚠ 没能发到 %s（%s）：%s"}
	StatusUptime    = Phrase{"brolly %s, running for %s", "brolly %s，已运行%s"}
	StatusNoDaemon  = Phrase{"The daemon is not running, so Telegram and Discord are not served. `brolly run` starts it.", "后台服务没有运行，Telegram 和 Discord 暂时不可用。用 `brolly run` 启动。"}
)

// The terminal's greeting.
var (
	TerminalKeys   = Phrase{"brolly · /help lists the commands · Ctrl-C stops a turn · Ctrl-D leaves", "brolly · /help 查看命令 · Ctrl-C 停止当前任务 · Ctrl-D 退出"}
	TerminalFolder = Phrase{"Working in %s", "工作目录：%s"}
)
