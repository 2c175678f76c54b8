package say

// Facts.
var (
	NotUTF8        = New("not.utf8", "%s is not UTF-8 text. Save it as UTF-8 and try again.")
	FactSize       = New("fact.size", "A fact takes from 1 to %d characters. Keep it to a sentence or two.")
	FactSaved      = New("fact.saved", "✓ Remembered: %s")
	FactReplaced   = New("fact.replaced", "✓ Remembered: %s (was: %s)")
	FactKnown      = New("fact.known", "✓ Already remembered: %s")
	FactNotSaved   = New("fact.not_saved", "✗ Not remembered: %s")
	FactShared     = New("fact.shared", "✓ Shared with the household: %s")
	FactAuthor     = New("fact.author", "%s (from %s)")
	FactDeleted    = New("fact.deleted", "✓ Deleted: %s\nOld messages may still mention it; /forget removes those too.")
	FactNotYours   = New("fact.not_yours", "Only its author or the owner can delete a household fact.")
	FactsNone      = New("facts.none", "I have no facts saved here yet. Tell me something to keep, or use /remember TEXT.")
	FactsTitle     = New("facts.title", "What I remember (%d–%d of %d)")
	FactsHousehold = New("facts.household", "household")
	FactDelete     = New("fact.delete", "Delete %d")
	RememberHow    = New("remember.how", "Say what to keep, such as /remember my cat is called Tuanzi.")
	ShareHow       = New("share.how", "Say what everyone in the household may know, such as /share the bins go out on Tuesday.")
)

// Daily logs.
var (
	LogAsked     = New("log.asked", "asked: %s")
	LogDone      = New("log.done", "done: %s")
	LogScheduled = New("log.scheduled", "scheduled: %s")
	LogDelivered = New("log.delivered", "delivered: %s")
	LogReport    = New("log.report", "a report")
	LogTitle     = New("log.title", "Log for %s")
	LogEmpty     = New("log.empty", "Nothing was logged on %s.")
	LogBadDay    = New("log.bad_day", "I can't read “%s” as a day. Use today, yesterday or a date such as %s.")
)

// Forgetting.
var (
	ForgetHow        = New("forget.how", "Name what to forget, such as /forget Tuanzi, or send /forget everything.")
	ForgetAsk        = New("forget.ask", "Forget everything that mentions “%s”? This cannot be undone.")
	ForgetCounts     = New("forget.counts", "Facts, list items and records: %d. Messages and log lines: %d. Scheduled jobs: %d.")
	ForgetAllAsk     = New("forget.all_ask", "Erase all the facts, history, logs, reminders and settings that I keep for you, with what you have shared, or in a group all that I keep for that group? This cannot be undone.")
	ForgetBeyond     = New("forget.beyond", "Out of my reach: the messages on the chat platform, what the model's provider has kept, backups that were made by hand, and workspace files.")
	ForgetFiles      = New("forget.files", "These workspace files stay:\n%s")
	ForgetYes        = New("forget.yes", "Forget")
	ForgetDone       = New("forget.done", "Forgotten.")
	ForgetNotOnDisk  = New("forget.not_on_disk", "It is out of my memory, but traces of it may remain in the database file or a backup (%s). Check the disk, then run /forget again.")
	ForgetGroupOwner = New("forget.group_owner", "Only the owner can erase a whole group.")
)

// Conversations.
var (
	NewConversation = New("new.conversation", "Started afresh. I keep your facts and reminders, and /sessions lists earlier conversations.")
	SessionsNone    = New("sessions.none", "This chat has no conversations yet.")
	SessionsTitle   = New("sessions.title", "Conversations in this chat. /sessions NUMBER resumes one.")
	SessionCurrent  = New("session.current", "current")
	SessionResume   = New("session.resume", "Resume %d")
	SessionResumed  = New("session.resumed", "Back in “%s”.")
	SessionUnknown  = New("session.unknown", "This chat has no such conversation. /sessions lists them.")
	Compacted       = New("compacted", "Summarised. The context went from about %d tokens to %d, and the full history stays searchable.")
	CompactNothing  = New("compact.nothing", "There is nothing to summarise yet.")
	CompactFailed   = New("compact.failed", "I could not make a summary, so nothing changed. %s")
	CompactCut      = New("compact.cut", "I could not summarise our older messages, so they have left my view. They are still stored, and I can search them.")
	ContextReport   = New("context.report", "About %d of %d tokens:\nInstructions: %d\nFacts and profile: %d\nTools: %d\nSummary: %d\nMessages: %d\nTool results: %d\n\n/compact summarises, and /new starts afresh.")
)
