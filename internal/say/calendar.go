package say

// Calendars.
var (
	HelpAgenda  = New("help.agenda", "Show the calendar: today, tomorrow, week or a date")
	AgendaHow   = New("agenda.how", "Try /agenda, /agenda tomorrow, /agenda week or /agenda 2027-03-15. /agenda alerts 15m tells you before each event, and /agenda alerts off ends that.")
	AgendaDay   = New("agenda.day", "%[2]s %[1]s")
	AgendaEmpty = New("agenda.empty", "Nothing in the calendar.")
	AlertsOn    = New("alerts.on", "✓ I'll tell you here %s before each event that has a time.")
	AlertsOff   = New("alerts.off", "✓ No more alerts before events.")
	BriefEvents = New("brief.events", "Today's events:")

	CalendarsNone     = New("calendars.none", "There is no calendar for this chat. The owner can add one under calendars in config.yaml.")
	CalendarDown      = New("calendar.down", "⚠ The calendar %s cannot be read, so its events are missing: %s")
	CalendarStale     = New("calendar.stale", "⚠ The calendar %s is shown as it was %s ago, since it cannot be read: %s")
	CalendarSkipped   = New("calendar.skipped", "⚠ Events of %s left out as malformed or repeating too often: %d")
	CalendarNotICS    = New("calendar.not_ics", "its address gives no calendar; use the link that ends in .ics, or add a username for CalDAV")
	CalendarCut       = New("calendar.cut", "its file ends early; try again later")
	CalendarStatus    = New("calendar.status", "its server answered %s; check its url if this lasts")
	CalendarTooBig    = New("calendar.too_big", "it is over %d MB; publish a shorter span of it")
	CalendarMoved     = New("calendar.moved", "its server points to %s, where I won't take the password unasked; put that in its url")
	CalendarWhich     = New("calendar.which", "the account has several calendars; set its name to one of: %s")
	CalendarNoneThere = New("calendar.none_there", "the account has no calendar; make one there first")
	PasswordRefused   = New("password.refused", "the password of %[2]s was refused, so I won't try it for six hours; put an app password under %[1]s in config.yaml and send /reload")

	EventAllDay    = New("event.all_day", "all day")
	EventUntil     = New("event.until", "until %s")
	EventFrom      = New("event.from", "from %s")
	EventUntitled  = New("event.untitled", "(no title)")
	EventRain      = New("event.rain", "☔ rain then")
	EventAlert     = New("event.alert", "an event's alert")
	EventSoon      = New("event.soon", "📅 %s\nIt starts %s.")
	EventToAdd     = New("event.to_add", "Add to %s: %s, %s")
	EventToMove    = New("event.to_move", "Move %s\nto %s")
	EventToDelete  = New("event.to_delete", "Delete from %s: %s")
	EventAt        = New("event.at", "%s, %s")
	EventRepeats   = New("event.repeats", "It repeats %s")
	EventRepeatsOn = New("event.repeats_on", "It repeats %s on %s")
	EventRepeatsBy = New("event.repeats_by", "It repeats by the rule %s")
	EventSeries    = New("event.series", "%s, and all its repeats")
	EventAdded     = New("event.added", "✓ Added to %s: %s, %s")
	EventAsFile    = New("event.as_file", "I can't write to your calendar, so open the file to add it: %s, %s")
	EventTwin      = New("event.twin", "Not added, since %s has it already: %s, %s")
	EventAlike     = New("event.alike", "⚠ That day also has %s")
	EventClash     = New("event.clash", "⚠ It clashes with %s")
	EventMoved     = New("event.moved", "✓ Moved %s to %s")
	EventDeleted   = New("event.deleted", "✓ Deleted %s")
	EventUndone    = New("event.undone", "Removed the event.")
	EventChanged   = New("event.changed", "someone has changed this event meanwhile, so I left it; look it up again")
	EventBadRule   = New("event.bad_rule", "repeat must be an RRULE such as FREQ=WEEKLY;BYDAY=MO, at most hourly")
)

// EventFrequencies words the FREQ of an RRULE.
var EventFrequencies = map[string]Phrase{
	"HOURLY":  New("event.frequencies.hourly", "every hour"),
	"DAILY":   New("event.frequencies.daily", "every day"),
	"WEEKLY":  New("event.frequencies.weekly", "every week"),
	"MONTHLY": New("event.frequencies.monthly", "every month"),
	"YEARLY":  New("event.frequencies.yearly", "every year"),
}
