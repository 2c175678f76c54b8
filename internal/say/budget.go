package say

// Spending.
var (
	BudgetDay       = Phrase{"Today's budget (%s) is spent, so I can't ask the model until midnight. Reminders and commands still work. The owner can raise limits.daily_tokens or limits.daily_money.", "今天的额度（%s）已经用完，午夜之前不能再调用模型。提醒和命令照常可用。主人可以调高 limits.daily_tokens 或 limits.daily_money。"}
	BudgetMonth     = Phrase{"This month's budget (%s) is spent, so I can't ask the model until next month. Reminders and commands still work. The owner can raise limits.monthly_tokens or limits.monthly_money.", "本月的额度（%s）已经用完，下个月之前不能再调用模型。提醒和命令照常可用。主人可以调高 limits.monthly_tokens 或 limits.monthly_money。"}
	BudgetTurn      = Phrase{"I stopped because this request reached its budget (%s). Say “continue” to go on.", "这次请求已达到单次额度（%s），我先停下了。回复“继续”可以接着做。"}
	BudgetDayWarn   = Phrase{"⚠ 80%% of today's budget is spent. /budget has the figures.", "⚠ 今天的额度已用掉 80%%。发送 /budget 查看详情。"}
	BudgetMonthWarn = Phrase{"⚠ 80%% of this month's budget, for everyone, is spent. /budget has the figures.", "⚠ 本月的总额度已用掉 80%%。发送 /budget 查看详情。"}
	BudgetToday     = Phrase{"Today: %s of %s", "今天：已用 %s，上限 %s"}
	BudgetThisMonth = Phrase{"This month, for everyone: %s of %s", "本月（所有人）：已用 %s，上限 %s"}
	BudgetPerTurn   = Phrase{"One request: at most %s. A cached token counts a tenth. The caps are under limits in config.yaml.", "单次请求最多 %s。命中缓存的 token 按十分之一计。上限在 config.yaml 的 limits 里设置。"}
	UsageToday      = Phrase{"Today", "今天"}
	UsageDays       = Phrase{"Last %d days", "最近 %d 天"}
	UsageHow        = Phrase{"Give a number of days from 1 to %d, such as /usage 30.", "请写上天数（1 到 %d），比如 /usage 30。"}
	UsageNone       = Phrase{"%s: no model calls.", "%s没有调用过模型。"}
	UsageTotal      = Phrase{"%s: %s. Model calls: %d. Input read from the cache: %d%%.", "%s：%s，调用模型 %d 次，输入的缓存命中率 %d%%。"}
	UsagePeople     = Phrase{"By person and group", "按成员和群组"}
	UsageJobs       = Phrase{"By job", "按定时任务"}
)

// Traces.
var (
	WhyNone           = Phrase{"I have no record of such a reply. Commands and plain reminders are written by code, and records are kept for %d days.", "没有找到这条回复的记录。命令和普通提醒由程序直接生成；记录只保留 %d 天。"}
	WhyTitle          = Phrase{"“%s”, %s: %s, %s", "“%s”，%s：用时 %s，%s"}
	WhyModel          = Phrase{"Asked %s: %d in (%d cached), %d out, %s", "调用模型 %s：输入 %d（缓存 %d），输出 %d，%s"}
	WhySummary        = Phrase{"Summarised with %s: %d in (%d cached), %d out, %s", "用 %s 总结：输入 %d（缓存 %d），输出 %d，%s"}
	WhyFailed         = Phrase{"%s failed: %s", "%s 失败：%s"}
	WhyTool           = Phrase{"Ran %s %s, %s → %s", "运行 %s %s，%s → %s"}
	WhyMemory         = Phrase{"Recalled %s", "想起：%s"}
	WhyApproval       = Phrase{"Approval for %s: %s", "%s 的审批：%s"}
	WhyAllowed        = Phrase{"allowed", "已允许"}
	WhyAllowedTurn    = Phrase{"allowed for the turn", "本轮都允许"}
	WhyAllowedSitting = Phrase{"allowed for the sitting", "本次会话都允许"}
	WhyAllowedJob     = Phrase{"always allowed for the job", "此任务始终允许"}
	WhyDenied         = Phrase{"denied", "已拒绝"}
	WhyExpired        = Phrase{"expired", "已过期"}
	WhyOutside        = Phrase{"Outside content was in view.", "当时上下文里有外部内容。"}
	WhyEnded          = Phrase{"Ended early: %s", "提前结束：%s"}
	WhyDelivery       = Phrase{"Reply: %s", "回复：%s"}
	Delivered         = Phrase{"delivered", "已送达"}
	DeliverySoon      = Phrase{"not delivered yet", "尚未送达"}
	DeliveryLost      = Phrase{"delivery failed (%s)", "发送失败（%s）"}
)
