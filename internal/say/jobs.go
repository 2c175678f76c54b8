package say

// Jobs as they are listed.
var (
	KindReminder  = Phrase{"Reminder", "提醒"}
	KindTask      = Phrase{"Task", "任务"}
	KindBrief     = Phrase{"Brief", "简报"}
	KindWatch     = Phrase{"Watch", "监测"}
	KindRainWatch = Phrase{"Rain watch", "降雨监测"}
	KindHeartbeat = Phrase{"Heartbeat", "巡检"}
	JobTitle      = Phrase{"%s #%d: %s", "%s #%d：%s"}
	JobOnce       = Phrase{"%s (%s)", "%s（%s）"}
	JobRepeats    = Phrase{"%s (%s), next %s", "%s（%s），下次：%s"}
	JobIsPaused   = Phrase{"paused", "已暂停"}
	JobNags       = Phrase{"repeats until you tap Done", "点“完成”之前会反复提醒"}
	JobOnlyIfWet  = Phrase{"only if you need an umbrella", "只在需要带伞时发送"}
	JobUntil      = Phrase{"until %s", "到期：%s"}
	JobGrants     = Phrase{"Always allowed: %s", "始终允许：%s"}
	JobsNone      = Phrase{"Nothing is scheduled. Try /remind in 10m tea, or /brief 07:30 Shanghai.", "还没有任何安排。可以试试 /remind 10分钟后 喝茶，或 /brief 07:30 上海。"}
	JobsTitle     = Phrase{"Scheduled (%d–%d of %d)", "已安排（第 %d–%d 个，共 %d 个）"}
	JobsEnded     = Phrase{"⚠ Not delivered", "⚠ 未送达"}
	JobsDamaged   = Phrase{"Job #%d is damaged and has been set aside. Make it again, then send /reminders delete %[1]d.", "任务 #%d 已损坏，被搁置了。请重新创建，然后发送 /reminders delete %[1]d。"}
	JobsHow       = Phrase{"/reminders lists what is scheduled, and /reminders 3 shows #3. To change it, send /reminders pause 3 (or resume, run, delete or revoke), or /reminders move 3 tomorrow at 9.", "发送 /reminders 查看列表，/reminders 3 查看 #3 的详情。要修改它，可以发送 /reminders 暂停 3（也可以写恢复、运行、删除或撤销授权），或 /reminders 改时间 3 明天九点。"}
	JobPause      = Phrase{"Pause", "暂停"}
	JobResume     = Phrase{"Resume", "恢复"}
	JobMove       = Phrase{"Move", "改时间"}
	JobRun        = Phrase{"Run now", "立即运行"}
	JobDelete     = Phrase{"Delete", "删除"}
	JobRevoke     = Phrase{"Revoke permissions", "撤销授权"}
	JobMoveHow    = Phrase{"When should it be? Pick one, or send /reminders move %d tomorrow at 9. A repeating job moves only once, unless you say “always”.", "改到什么时候？可以选一个，或发送 /reminders 改时间 %d 明天九点。重复的任务只改这一次，除非写上“以后”。"}
	JobAlways     = Phrase{"Always", "以后都这样"}
	JobMovedOnce  = Phrase{"moved to %s this once, then %s as usual", "仅这一次改到%s，之后照常从%s开始"}
	JobsAdopt     = Phrase{"Move them here", "移到这里"}
	JobsAdopted   = Phrase{"✓ Jobs moved here from chats that I can't reach: %d.", "✓ 已把 %d 个无法送达的定时任务移到这里。"}
	ChatLost      = Phrase{"⚠ I can no longer write to %s, so I have paused its jobs that would keep working: %s. They resume by themselves once I can.", "⚠ 我已经无法给 %s 发消息，所以暂停了那里会持续运行的定时任务：%s。恢复联系后它们会自动继续。"}
	ChannelGone   = Phrase{"%s is no longer in config.yaml. Jobs that wait for it: %d. Messages: %d. They go on if you put it back, and each person can move theirs by sending /reminders here in another chat.", "config.yaml 里已经没有 %s 了，还有 %d 个定时任务和 %d 条消息在等它。把它加回去就会继续；每个人也可以在别的对话里发送 /reminders here，把自己的移过去。"}
	ChecklistAsk  = Phrase{"HEARTBEAT.md was written in sight of outside content, so I am not following it. May I follow it as it reads here?", "HEARTBEAT.md 是在对话含有外部内容时写入的，所以我暂时没有照做。可以按下面的内容执行吗？"}
	JobEarlier    = Phrase{"1 hour earlier", "提前一小时"}
	JobLater      = Phrase{"1 hour later", "推后一小时"}
	JobNextDay    = Phrase{"1 day later", "推后一天"}
)

// Receipts and refusals.
var (
	JobCosts      = Phrase{"It will call the model for each of about %d runs a month.", "每月大约运行 %d 次，每次都会调用模型。"}
	JobRests      = Phrase{"It does not repeat in your quiet hours, %s. /quiet changes them.", "免打扰时段（%s）内不会重复，可以用 /quiet 修改。"}
	WatchCosts    = Phrase{"It calls the model only when something has changed.", "只有内容变化时才会调用模型。"}
	JobGoesTo     = Phrase{"It will arrive on %s.", "会发到 %s。"}
	JobAtTerminal = Phrase{"It will appear in the terminal chat.", "会显示在终端对话里。"}
	JobNoDaemon   = Phrase{"⚠ The daemon is not running. Start `brolly run`, or this will arrive late.", "⚠ 后台服务没有运行。请用 `brolly run` 启动，否则无法按时送达。"}
	JobWorkdays   = Phrase{"Weekdays means Monday to Friday, without regard to public holidays.", "工作日指周一到周五，不考虑法定节假日和调休。"}
	JobAssumed    = Phrase{"You gave no time of day, so I chose one.", "你没有说几点，我先用了默认的时间。"}
	JobRemoved    = Phrase{"✓ Deleted %s", "✓ 已删除%s"}
	JobUndone     = Phrase{"Undone.\n%s", "已撤销。\n%s"}
	JobStarted    = Phrase{"✓ Running %s", "✓ 正在运行%s"}
	JobUnknown    = Phrase{"There is no job #%d. /reminders lists them.", "没有 #%d 这个任务。发送 /reminders 查看列表。"}
	JobNoText     = Phrase{"Say what it is for, such as /remind in 10m tea.", "请写上内容，比如 /remind 10分钟后 喝茶。"}
	JobTooMany    = Phrase{"You have %d jobs, which is the limit. Delete one with /reminders first.", "你已经有 %d 个定时任务，达到上限了。请先用 /reminders 删掉一个。"}
	JobBusy       = Phrase{"Job #%d is still on its last run. Wait for it, or send /stop.", "任务 #%d 上一次还没运行完。请稍等，或发送 /stop。"}
	JobNoZone     = Phrase{"I don't know your time zone yet. Set it with /tz, such as /tz Asia/Shanghai, then ask again.", "我还不知道你的时区。请先用 /tz 设置，比如 /tz 北京时间，然后再发一次。"}
	JobWhichTime  = Phrase{"That could mean two times. Which one?", "这个时间有两种理解，你指的是哪一个？"}
	JobTwoTimes   = Phrase{"That could mean %s or %s. Add am or pm, or write the month by name.", "这可能是 %s，也可能是 %s。请写明上午或下午，或写明几月几日。"}
	JobNotYours   = Phrase{"Only whoever made job #%d, or a member, can change it.", "任务 #%d 只有创建者或成员可以修改。"}
	JobWhoIs      = Phrase{"I don't know “%s” in this group. Mention them with @.", "我不认识群里的“%s”，请用 @ 提到对方。"}
	WatchBadURL   = Phrase{"“%s” is not a web address. Give one that starts with https://.", "“%s”不是网址，请给一个以 https:// 开头的地址。"}
	WatchOnce     = Phrase{"A watch has to repeat. Try “every hour”.", "监测需要重复执行，可以试试“每小时”。"}
	RemindHow     = Phrase{"Say when and what, such as /remind in 10m tea, or /remind every weekday 7:30 stand up.", "请写上时间和内容，比如 /remind 10分钟后 喝茶，或 /remind 每个工作日七点半 起床。"}
	NagHow        = Phrase{"Say when and what, such as /nag 9pm pills. It comes back until you mark it done.", "请写上时间和内容，比如 /nag 晚上九点 吃药。标为完成之前，我会反复提醒。"}
	TaskHow       = Phrase{"Say when and what, such as /task every Friday 6pm sum up my week.", "请写上时间和要做的事，比如 /task 每周五下午六点 帮我写周报。"}
	BriefHow      = Phrase{"Say when and where, such as /brief 07:30 Shanghai. Add “weekdays” for Monday to Friday, or “umbrella” to hear only when you need one.", "请写上时间和地点，比如 /brief 07:30 上海。加上“工作日”只在周一到周五发送，加上“带伞”只在需要带伞时发送。"}
	BriefDaily    = Phrase{"To get this every day, add a time, such as /brief 07:30 Shanghai.", "想每天收到的话，请加上时间，比如 /brief 07:30 上海。"}
	WatchHow      = Phrase{"Say what to watch, such as /watch https://example.com/feed every hour, /watch rain Shanghai, or /watch mail from:bank.", "请写上要监测什么，比如 /watch https://example.com/feed 每小时、/watch 下雨 上海，或 /watch 邮件 from:银行。"}
	HeartbeatHow  = Phrase{"A heartbeat goes through the checklist in HEARTBEAT.md and speaks only if something needs you. Ask me to write that file, then send /heartbeat every 2 hours.", "巡检会按 HEARTBEAT.md 里的清单逐项检查，只在需要你关注时才发消息。先让我写好这个文件，再发送 /heartbeat 每2小时。"}
	TravelAsk     = Phrase{"You have jobs that repeat by another zone's clock (%d). Should they keep their times of day here?", "你有 %d 个重复任务还在按别的时区执行。要改成按当地时间执行吗？"}
	TravelYes     = Phrase{"Move them", "改成当地时间"}
	TravelNo      = Phrase{"Leave them", "保持不变"}
	TravelDone    = Phrase{"✓ They follow %s now.", "✓ 它们现在按 %s 的时间执行。"}
)

// What jobs send.
var (
	ReminderDue      = Phrase{"⏰ %s", "⏰ %s"}
	ReminderNag      = Phrase{"⏰ Still to do: %s", "⏰ 还没完成：%s"}
	ReminderDone     = Phrase{"Done", "完成"}
	SnoozeMinutes    = Phrase{"10 min", "10分钟后"}
	SnoozeHour       = Phrase{"1 hour", "1小时后"}
	SnoozeTomorrow   = Phrase{"Tomorrow", "明天"}
	ReminderClosed   = Phrase{"✓ Done: %s", "✓ 已完成：%s"}
	ReminderSnoozed  = Phrase{"✓ Again %s: %s", "✓ 改到%s 再提醒：%s"}
	Late             = Phrase{"(%s late: this was due %s.)", "（晚了%s，原定时间：%s）"}
	BriefReminders   = Phrase{"Today's reminders\n%s", "今天的提醒\n%s"}
	BriefNoReminders = Phrase{"I could not read today's reminders: %s", "没能读取今天的提醒：%s"}
	BriefNoWeather   = Phrase{"I have no forecast for %s, so I can't tell whether you need an umbrella. %s", "没有拿到%s的预报，所以不知道要不要带伞。%s"}
	WatchNews        = Phrase{"New at %s", "%s 有更新"}
	WatchBroken      = Phrase{"%s\nThis check is failing, and I will keep trying: %s", "%s\n检查失败了，我会继续尝试：%s"}
	WatchEnded       = Phrase{"%s\nThis watch has expired. Ask again to renew it.", "%s\n这项监测已到期，需要的话请重新设置。"}
	JobFailed        = Phrase{"%s\nThis run failed. %s", "%s\n这次运行失败了。%s"}
	JobPaused        = Phrase{"%s\nPaused after %d failures in a row. %s\n/reminders resume %d starts it again.", "%s\n连续失败 %d 次，已暂停。%s\n发送 /reminders resume %d 可以恢复。"}
	HookTitle        = Phrase{"Webhook %s", "Webhook %s"}
)

// Runs.
var (
	RunLast       = Phrase{"Last: %s", "上次：%s"}
	RunRunning    = Phrase{"running", "运行中"}
	RunDone       = Phrase{"ran", "已运行"}
	RunQuiet      = Phrase{"nothing to report", "无需通知"}
	RunFailed     = Phrase{"failed", "失败"}
	RunMissed     = Phrase{"missed while brolly was not running", "brolly 未运行，已错过"}
	RunSkipped    = Phrase{"skipped", "已跳过"}
	RunEarlier    = Phrase{"and %d before it", "之前还有 %d 次"}
	RunOverlap    = Phrase{"the run before had not finished", "上一次还没结束"}
	RunQuietHours = Phrase{"quiet hours", "免打扰时段"}
	JobNoAccess   = Phrase{"its maker no longer has access here", "创建者已没有使用权限"}
	AndMore       = Phrase{"… and %d more", "……还有 %d 条"}
)
