package say

// Reloading and alerts.
var (
	HelpReload    = Phrase{"Read config.yaml again", "重新读取 config.yaml"}
	Reloaded      = Phrase{"Reloaded config.yaml.", "已重新读取 config.yaml。"}
	ReloadRefused = Phrase{"I kept the running settings, because the new ones have a mistake: %s", "新的设置有误，我保留了正在使用的设置：%s"}
	ReloadBusy    = Phrase{"A reload or a shutdown is under way. Try again in a moment.", "正在重新加载或退出，请稍后再试。"}

	PartFailed     = Phrase{"⚠ %s is not working: %s", "⚠ %s 出了问题：%s"}
	PartRecovered  = Phrase{"✓ %s works again, after %s.", "✓ %s 已恢复，中断了%s。"}
	PartWasDown    = Phrase{"✓ %s works again. It was down for %s: %s", "✓ %s 已恢复。它中断了%s：%s"}
	PartSilent     = Phrase{"it has made no progress in %s; run brolly doctor", "已有 %s 没有进展，请运行 brolly doctor"}
	OutboxStuck    = Phrase{"a message has waited over %d minutes to be sent; see brolly status and the log", "有消息等了 %d 分钟以上还没发出，请查看 brolly status 和日志"}
	RecordsDamaged = Phrase{"The database has damaged records: %d, in %s. They are set aside, and the rest keeps working. %s", "数据库里有 %d 条记录损坏（位于 %s），已经隔离，其余内容照常可用。%s"}
	PagesDamaged   = Phrase{"The database file was damaged, so I have rebuilt it from what could be read, and kept the old one as brolly.db.damaged. Records are missing from: [%s]. %s", "数据库文件已损坏，我用还能读取的内容重建了它，旧文件保留为 brolly.db.damaged。缺失记录的位置：[%s]。%s"}
	DatabaseLost   = Phrase{"The database is damaged: brolly.db was empty or missing, so I have started without the history and the reminders. %s", "数据库已损坏：brolly.db 是空的或不见了，所以我在没有聊天记录和提醒的情况下启动了。%s"}
	RestoreThis    = Phrase{"To go back to the last backup, stop brolly and run `brolly restore %s --home %s`.", "要回到最近的备份，请先停止 brolly，再运行 `brolly restore %s --home %s`。"}
	RestoreYours   = Phrase{"There is no daily backup from before. If you have made one, stop brolly and run `brolly restore FILE`.", "没有更早的每日备份。如果你手动做过备份，请先停止 brolly，再运行 `brolly restore FILE`。"}
	BackupFailed   = Phrase{"the daily backup failed (%s); check backup.dir and the disk", "每日备份失败（%s），请检查 backup.dir 和磁盘"}
)
