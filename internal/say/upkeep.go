package say

// Reloading and alerts.
var (
	HelpReload    = New("help.reload", "Read config.yaml again")
	Reloaded      = New("reloaded", "Reloaded config.yaml.")
	ReloadRefused = New("reload.refused", "I kept the running settings, because the new ones have a mistake: %s")
	ReloadBusy    = New("reload.busy", "A reload or a shutdown is under way. Try again in a moment.")

	PartFailed     = New("part.failed", "⚠ %s is not working: %s")
	PartRecovered  = New("part.recovered", "✓ %s works again, after %s.")
	PartWasDown    = New("part.was_down", "✓ %s works again. It was down for %s: %s")
	PartSilent     = New("part.silent", "it has made no progress in %s; run brolly doctor")
	OutboxStuck    = New("outbox.stuck", "a message has waited over %d minutes to be sent; see brolly status and the log")
	RecordsDamaged = New("records.damaged", "The database has damaged records: %d, in %s. They are set aside, and the rest keeps working. %s")
	PagesDamaged   = New("pages.damaged", "The database file was damaged, so I have rebuilt it from what could be read, and kept the old one as brolly.db.damaged. Records are missing from: [%s]. %s")
	DatabaseLost   = New("database.lost", "The database is damaged: brolly.db was empty or missing, so I have started without the history and the reminders. %s")
	RestoreThis    = New("restore.this", "To go back to the last backup, stop brolly and run `brolly restore %s --home %s`.")
	RestoreYours   = New("restore.yours", "There is no daily backup from before. If you have made one, stop brolly and run `brolly restore FILE`.")
	BackupFailed   = New("backup.failed", "the daily backup failed (%s); check backup.dir and the disk")
)
