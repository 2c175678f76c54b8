package say

// Times that cannot be scheduled.
var (
	WhenPast        = New("when.past", "%s has already passed: it is now %s (%s). Try a later time, such as “in 10m” or “tomorrow at 9”.")
	WhenTooFar      = New("when.too_far", "That is too far off: the limit is %d years. Try something like “in 2 weeks”.")
	WhenTooOften    = New("when.too_often", "That is too often: the shortest repeat is one minute. Try “every 5 minutes”.")
	WhenNoSuchDate  = New("when.no_such_date", "There is no such date. Try one like “Feb 28” or “last day of the month”.")
	WhenNoSuchClock = New("when.no_such_clock", "There is no such time of day. Try one like “19:30” or “7:30pm”.")
	WhenWrongDay    = New("when.wrong_day", "The weekday and the date disagree: that date is %s. Give just one, such as “Friday 9am” or “Mar 5 9am”.")
	WhenTooLong     = New("when.too_long", "That is too long: the limit is %d characters. Shorten it and try again.")
	WhenUnread      = New("when.unread", "I could not tell when that is. Try “in 10m”, “tomorrow at 9” or “every weekday 7:30”.")
	WhenBadZone     = New("when.bad_zone", "I do not know the time zone %q. Try one like Asia/Shanghai, America/New_York or UTC+8.")
	WhenBadLocal    = New("when.bad_local", "%q is not a date and time. Write it like 2027-03-13T09:30.")
	WhenBadDuration = New("when.bad_duration", "%q is not a length of time. Write it like 90s, 1h30m, 2d or 1w.")
	WhenNotDaily    = New("when.not_daily", "Only a daily time can be limited to weekdays. Try “every weekday 7:30”.")

	WhenCronBad     = New("when.cron_bad", "%q is not a cron line. It takes five fields (minute, hour, day, month, weekday), like “30 7 * * 1-5”.")
	WhenCronSeconds = New("when.cron_seconds", "A cron line has five fields and none for seconds: the shortest repeat is one minute. Try “*/5 * * * *”.")
	WhenCronZone    = New("when.cron_zone", "A cron line cannot carry a time zone. Give the zone separately and the line alone, like “30 7 * * *”.")
	WhenCronNever   = New("when.cron_never", "The cron line %q never fires. Try one like “0 8 28 2 *”, or L for a month's last day.")
	WhenCronStep    = New("when.cron_step", "In cron the step %q is longer than its field, so it would not repeat as written. Use an interval, like “every 90 minutes”.")
	WhenCronDays    = New("when.cron_days", "Cron programs disagree on what %q means, as it has both a day step and a weekday. Keep one, like “0 8 * * 1”, or say “every 2 weeks on Monday”.")
)

// Dates and clock times.
var (
	WhenToday     = New("when.today", "today")
	WhenTomorrow  = New("when.tomorrow", "tomorrow")
	WhenYesterday = New("when.yesterday", "yesterday")

	// The arguments are the weekday, the day, the month and the year.
	WhenDate     = New("when.date", "%[1]s %[2]d %[3]s")
	WhenYearDate = New("when.year_date", "%[1]s %[2]d %[3]s %[4]d")

	WhenMidnight   = New("when.midnight", "12:%s am")
	WhenSmallHours = New("when.small_hours", "%s am")
	WhenMorning    = New("when.morning", "%s am")
	WhenNoon       = New("when.noon", "%s pm")
	WhenAfternoon  = New("when.afternoon", "%s pm")
	WhenEvening    = New("when.evening", "%s pm")

	WhenWeekdays = [7]Phrase{New("when.weekdays.sun", "Sun"), New("when.weekdays.mon", "Mon"), New("when.weekdays.tue", "Tue"), New("when.weekdays.wed", "Wed"), New("when.weekdays.thu", "Thu"), New("when.weekdays.fri", "Fri"), New("when.weekdays.sat", "Sat")}
	WhenMonths   = [12]Phrase{
		New("when.months.jan", "Jan"), New("when.months.feb", "Feb"), New("when.months.mar", "Mar"), New("when.months.apr", "Apr"), New("when.months.may", "May"), New("when.months.jun", "Jun"),
		New("when.months.jul", "Jul"), New("when.months.aug", "Aug"), New("when.months.sep", "Sep"), New("when.months.oct", "Oct"), New("when.months.nov", "Nov"), New("when.months.dec", "Dec"),
	}
)

// Lengths of time.
var (
	WhenSpanDays    = New("when.span_days", "%d d")
	WhenSpanHours   = New("when.span_hours", "%d h")
	WhenSpanMinutes = New("when.span_minutes", "%d min")
	WhenSpanSeconds = New("when.span_seconds", "%d s")
	WhenSpanJoin    = New("when.span_join", "%s %s")
)

// Repeats.
var (
	WhenEvery        = New("when.every", "every %s")
	WhenEveryMinute  = New("when.every_minute", "every minute")
	WhenEveryMinutes = New("when.every_minutes", "every %d minutes")
	WhenEveryHour    = New("when.every_hour", "every hour")
	WhenEveryHours   = New("when.every_hours", "every %d hours")
	WhenEveryDay     = New("when.every_day", "every day")
	WhenEveryDays    = New("when.every_days", "every %d days")
	WhenEveryWeeks   = New("when.every_weeks", "every %d weeks")
	WhenEveryMonth   = New("when.every_month", "every month")
	WhenEveryMonths  = New("when.every_months", "every %d months")
	WhenEveryYear    = New("when.every_year", "every year")
	WhenEveryYears   = New("when.every_years", "every %d years")
	WhenEveryWorkday = New("when.every_workday", "every weekday")
	WhenHourlyAt     = New("when.hourly_at", "every hour at :%02d")

	WhenOn        = New("when.on", "%s on %s")
	WhenOnThe     = New("when.on_the", "%s on the %s")
	WhenOnDate    = New("when.on_date", "%[1]s on the %[2]s of %[3]s")
	WhenAt        = New("when.at", "%s at %s")
	WhenMonthDay  = New("when.month_day", "%[1]d%[2]s")
	WhenLastDay   = New("when.last_day", "last day")
	WhenOrLastDay = New("when.or_last_day", "%s (or last day)")
	WhenNths      = [5]Phrase{New("when.nths.first", "first"), New("when.nths.second", "second"), New("when.nths.third", "third"), New("when.nths.fourth", "fourth"), New("when.nths.fifth", "fifth")}
	WhenLast      = New("when.last", "last")
	WhenNthDay    = New("when.nth_day", "%s %s")
	WhenWorkday   = New("when.workday", "weekday")
	WhenComma     = New("when.comma", "%s, %s")
	WhenAnd       = New("when.and", "%s and %s")

	WhenCron       = New("when.cron", "cron “%s”")
	WhenCronEither = New("when.cron_either", "cron “%s” (on the date and also on the weekday)")
)
