package say

// Facts.
var (
	NotUTF8        = Phrase{"%s is not UTF-8 text. Save it as UTF-8 and try again.", "%s 不是 UTF-8 编码，请另存为 UTF-8 后再试。"}
	FactSize       = Phrase{"A fact takes from 1 to %d characters. Keep it to a sentence or two.", "一条记忆需要 1 到 %d 个字，写一两句话就好。"}
	FactSaved      = Phrase{"✓ Remembered: %s", "✓ 已记住：%s"}
	FactReplaced   = Phrase{"✓ Remembered: %s (was: %s)", "✓ 已记住：%s（原来是：%s）"}
	FactKnown      = Phrase{"✓ Already remembered: %s", "✓ 之前已经记住了：%s"}
	FactNotSaved   = Phrase{"✗ Not remembered: %s", "✗ 没能记住：%s"}
	FactShared     = Phrase{"✓ Shared with the household: %s", "✓ 已共享给家人：%s"}
	FactAuthor     = Phrase{"%s (from %s)", "%s（来自 %s）"}
	FactDeleted    = Phrase{"✓ Deleted: %s\nOld messages may still mention it; /forget removes those too.", "✓ 已删除：%s\n以前的消息里可能还有相关内容，用 /forget 可以一并清除。"}
	FactNotYours   = Phrase{"Only its author or the owner can delete a household fact.", "家庭共享的记忆只有作者或主人可以删除。"}
	FactsNone      = Phrase{"I have no facts saved here yet. Tell me something to keep, or use /remember TEXT.", "这里还没有保存任何记忆。直接告诉我要记住什么，或发送 /remember 加上内容。"}
	FactsTitle     = Phrase{"What I remember (%d–%d of %d)", "我记得的事（第 %d–%d 条，共 %d 条）"}
	FactsHousehold = Phrase{"household", "家庭共享"}
	FactDelete     = Phrase{"Delete %d", "删除 %d"}
	RememberHow    = Phrase{"Say what to keep, such as /remember my cat is called Tuanzi.", "请写上要记住的内容，比如 /remember 我的猫叫团子。"}
	ShareHow       = Phrase{"Say what everyone in the household may know, such as /share the bins go out on Tuesday.", "请写上想让家人都知道的事，比如 /share 周二倒垃圾。"}
)

// Daily logs.
var (
	LogAsked     = Phrase{"asked: %s", "提问：%s"}
	LogDone      = Phrase{"done: %s", "完成：%s"}
	LogScheduled = Phrase{"scheduled: %s", "安排：%s"}
	LogDelivered = Phrase{"delivered: %s", "送达：%s"}
	LogReport    = Phrase{"a report", "一份报告"}
	LogTitle     = Phrase{"Log for %s", "%s 的日志"}
	LogEmpty     = Phrase{"Nothing was logged on %s.", "%s 没有任何记录。"}
	LogBadDay    = Phrase{"I can't read “%s” as a day. Use today, yesterday or a date such as %s.", "看不懂“%s”是哪一天。请写今天、昨天，或 %s 这样的日期。"}
)

// Forgetting.
var (
	ForgetHow        = Phrase{"Name what to forget, such as /forget Tuanzi, or send /forget everything.", "请写上要忘掉的内容，比如 /forget 团子；发送 /forget 全部 则清除所有内容。"}
	ForgetAsk        = Phrase{"Forget everything that mentions “%s”? This cannot be undone.", "要忘掉所有提到“%s”的内容吗？此操作无法撤销。"}
	ForgetCounts     = Phrase{"Facts, list items and records: %d. Messages and log lines: %d. Scheduled jobs: %d.", "记忆、清单项目和记录 %d 条，消息和日志 %d 条，定时任务 %d 个。"}
	ForgetAllAsk     = Phrase{"Erase all the facts, history, logs, reminders and settings that I keep for you, with what you have shared, or in a group all that I keep for that group? This cannot be undone.", "要清除这里的全部记忆、聊天记录、日志、提醒和设置吗？在私聊里，这也包括你共享给家人的内容。此操作无法撤销。"}
	ForgetBeyond     = Phrase{"Out of my reach: the messages on the chat platform, what the model's provider has kept, backups that were made by hand, and workspace files.", "我无法清除的有：聊天平台上的消息、模型服务商留存的内容、手动做的备份，以及工作区里的文件。"}
	ForgetFiles      = Phrase{"These workspace files stay:\n%s", "这些工作区文件会保留：\n%s"}
	ForgetYes        = Phrase{"Forget", "忘掉"}
	ForgetDone       = Phrase{"Forgotten.", "已经忘掉了。"}
	ForgetNotOnDisk  = Phrase{"It is out of my memory, but traces of it may remain in the database file or a backup (%s). Check the disk, then run /forget again.", "内容已从记忆中删除，但数据库文件或备份里可能还有残留（%s）。请检查磁盘后再运行一次 /forget。"}
	ForgetGroupOwner = Phrase{"Only the owner can erase a whole group.", "只有主人可以清除整个群的数据。"}
)

// Conversations.
var (
	NewConversation = Phrase{"Started afresh. I keep your facts and reminders, and /sessions lists earlier conversations.", "已开始新的对话。记忆和提醒都还在，之前的对话可以用 /sessions 找回。"}
	SessionsNone    = Phrase{"This chat has no conversations yet.", "这里还没有对话。"}
	SessionsTitle   = Phrase{"Conversations in this chat. /sessions NUMBER resumes one.", "这里的历史对话如下。发送 /sessions 加上编号，可以接着聊。"}
	SessionCurrent  = Phrase{"current", "当前"}
	SessionResume   = Phrase{"Resume %d", "继续 %d"}
	SessionResumed  = Phrase{"Back in “%s”.", "已回到“%s”。"}
	SessionUnknown  = Phrase{"This chat has no such conversation. /sessions lists them.", "这里没有这个对话。发送 /sessions 查看列表。"}
	Compacted       = Phrase{"Summarised. The context went from about %d tokens to %d, and the full history stays searchable.", "已总结，上下文从约 %d tokens 减到 %d tokens。完整的记录仍然可以搜索。"}
	CompactNothing  = Phrase{"There is nothing to summarise yet.", "还没有需要总结的内容。"}
	CompactFailed   = Phrase{"I could not make a summary, so nothing changed. %s", "没能生成总结，对话保持原样。%s"}
	CompactCut      = Phrase{"I could not summarise our older messages, so they have left my view. They are still stored, and I can search them.", "较早的消息没能总结，已经移出上下文。它们仍然保存着，我可以搜索到。"}
	ContextReport   = Phrase{"About %d of %d tokens:\nInstructions: %d\nFacts and profile: %d\nTools: %d\nSummary: %d\nMessages: %d\nTool results: %d\n\n/compact summarises, and /new starts afresh.", "约 %d / %d tokens：\n指令：%d\n记忆和资料：%d\n工具：%d\n总结：%d\n消息：%d\n工具结果：%d\n\n/compact 可以总结，/new 可以重新开始。"}
)
