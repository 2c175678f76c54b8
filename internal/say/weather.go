package say

// Finding a place and its forecast.
var (
	WeatherNoPlace     = New("weather.no_place", "Name a place, such as Shanghai or Paris, France.")
	WeatherPlaceLong   = New("weather.place_long", "That place name is over %d characters. Give just the town and its region or country.")
	WeatherNotFound    = New("weather.not_found", "I found no place called “%s”. Check the spelling, or try its English name or the nearest city.")
	WeatherWhichPlace  = New("weather.which_place", "Several places match “%s”. Which do you mean?\n%s")
	WeatherCoordinates = New("weather.coordinates", "Those coordinates are not on the map. Give latitude (-90 to 90), then longitude (-180 to 180).")
	WeatherBadDay      = New("weather.bad_day", "I can't read “%s” as a day. Use today, tomorrow or a date such as %s.")
	WeatherOutOfRange  = New("weather.out_of_range", "There is no forecast for %s. Choose a day from %s to %s.")
	WeatherRainUnknown = New("weather.rain_unknown", "Open-Meteo has no rain data for the coming hours in %s. Try again later.")

	WeatherDown        = New("weather.down", "The weather service, Open-Meteo, is unavailable (%s). Try again in a few minutes.")
	WeatherTimedOut    = New("weather.timed_out", "it did not answer in time")
	WeatherUnreachable = New("weather.unreachable", "no connection: %s")
	WeatherUnreadable  = New("weather.unreadable", "its reply was unreadable")
	WeatherRateLimited = New("weather.rate_limited", "The weather service, Open-Meteo, has had too many requests from this bot. Try again %s.")
	WeatherInMinutes   = New("weather.in_minutes", "in a minute or two")
	WeatherInAnHour    = New("weather.in_an_hour", "in an hour")
	WeatherNextDay     = New("weather.next_day", "tomorrow")
	WeatherRefused     = New("weather.refused", "The weather service, Open-Meteo, refused the request (%s). The bot's owner should check %s in config.yaml.")
	WeatherBadURL      = New("weather.bad_url", "The weather service's address is not an http or https URL. The bot's owner should fix %s in config.yaml.")
)

// Verdicts. Each takes the day and then the place.
var (
	WeatherTake   = New("weather.take", "Take an umbrella %s in %s.")
	WeatherLeave  = New("weather.leave", "No umbrella needed %s in %s.")
	WeatherUnsure = New("weather.unsure", "I can't tell whether you need an umbrella %s in %s: rain data is missing.")

	WeatherToday    = New("weather.today", "today")
	WeatherTomorrow = New("weather.tomorrow", "tomorrow")
	WeatherOnDate   = New("weather.on_date", "on %s")
	WeatherDate     = New("weather.date", "%[1]s %[3]d") // month's name, month's number, day
)

// The details under a verdict.
var (
	WeatherRain       = New("weather.rain", "Rain")
	WeatherSnow       = New("weather.snow", "Snow")
	WeatherFalls      = New("weather.falls", "%s %s%s.") // rain or snow, hours, figures
	WeatherFallsEarly = New("weather.falls_early", "%s only in the early hours, %s.")
	WeatherFallsOver  = New("weather.falls_over", "%s earlier (%s) is over.")
	WeatherFallsVague = New("weather.falls_vague", "%s is expected, hours unknown%s.")
	WeatherFullName   = New("weather.full_name", "%s, %s")
	WeatherAside      = New("weather.aside", " (%s)")
	WeatherChance     = New("weather.chance", "%d%% chance")
	WeatherComma      = New("weather.comma", ", ")
	WeatherRange      = New("weather.range", "Low %s, high %s.")
	WeatherSkyAndTemp = New("weather.sky_and_temp", "%s. %s")
	WeatherUnknown    = New("weather.unknown", "unknown")
	WeatherMorning    = New("weather.morning", "%s am")
	WeatherAfternoon  = New("weather.afternoon", "%s pm")
	WeatherEvening    = New("weather.evening", "%s pm")
	WeatherSmallHours = New("weather.small_hours", "%s am")
	WeatherMidnight   = New("weather.midnight", "midnight")
	WeatherPeak       = New("weather.peak", "Peak %s an hour")
	WeatherAlert      = New("weather.alert", "Take an umbrella in %s. %s")
	WeatherCredit     = New("weather.credit", "Weather: https://open-meteo.com · Places: GeoNames")
)

// Skies.
var (
	WeatherSkyClear    = New("weather.sky_clear", "Clear")
	WeatherSkyFair     = New("weather.sky_fair", "Mostly clear")
	WeatherSkyCloudy   = New("weather.sky_cloudy", "Partly cloudy")
	WeatherSkyOvercast = New("weather.sky_overcast", "Overcast")
	WeatherSkyFog      = New("weather.sky_fog", "Fog")
	WeatherSkyDrizzle  = New("weather.sky_drizzle", "Drizzle")
	WeatherSkyFreezing = New("weather.sky_freezing", "Freezing rain")
	WeatherSkyLight    = New("weather.sky_light", "Light rain")
	WeatherSkyRain     = New("weather.sky_rain", "Moderate rain")
	WeatherSkyHeavy    = New("weather.sky_heavy", "Heavy rain")
	WeatherSkySnow     = New("weather.sky_snow", "Snow")
	WeatherSkyShowers  = New("weather.sky_showers", "Showers")
	WeatherSkyThunder  = New("weather.sky_thunder", "Thunderstorms")
)
