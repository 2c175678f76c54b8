package say

// Finding a place and its forecast.
var (
	WeatherNoPlace     = Phrase{"Name a place, such as Shanghai or Paris, France.", "请告诉我地点，比如“上海”或“浙江杭州”。"}
	WeatherPlaceLong   = Phrase{"That place name is over %d characters. Give just the town and its region or country.", "地名超过了 %d 个字。只写城市和所在的省份或国家就可以。"}
	WeatherNotFound    = Phrase{"I found no place called “%s”. Check the spelling, or try its English name or the nearest city.", "没找到“%s”这个地方。请检查写法，或者试试英文名或附近的城市。"}
	WeatherWhichPlace  = Phrase{"Several places match “%s”. Which do you mean?\n%s", "有好几个地方叫“%s”，你说的是哪一个？\n%s"}
	WeatherCoordinates = Phrase{"Those coordinates are not on the map. Give latitude (-90 to 90), then longitude (-180 to 180).", "这个坐标不存在。请先写纬度（-90 到 90），再写经度（-180 到 180）。"}
	WeatherBadDay      = Phrase{"I can't read “%s” as a day. Use today, tomorrow or a date such as %s.", "看不懂“%s”是哪一天。请写今天、明天，或 %s 这样的日期。"}
	WeatherOutOfRange  = Phrase{"There is no forecast for %s. Choose a day from %s to %s.", "没有 %s 的预报。请在 %s 到 %s 之间选一天。"}
	WeatherRainUnknown = Phrase{"Open-Meteo has no rain data for the coming hours in %s. Try again later.", "Open-Meteo 没有%s接下来几小时的降水数据，请稍后再试。"}

	WeatherDown        = Phrase{"The weather service, Open-Meteo, is unavailable (%s). Try again in a few minutes.", "天气服务 Open-Meteo 暂时不可用（%s），请过几分钟再试。"}
	WeatherTimedOut    = Phrase{"it did not answer in time", "响应超时"}
	WeatherUnreachable = Phrase{"no connection: %s", "连接失败：%s"}
	WeatherUnreadable  = Phrase{"its reply was unreadable", "返回的内容无法解析"}
	WeatherRateLimited = Phrase{"The weather service, Open-Meteo, has had too many requests from this bot. Try again %s.", "向天气服务 Open-Meteo 发出的请求太多了，请%s再试。"}
	WeatherInMinutes   = Phrase{"in a minute or two", "过一两分钟"}
	WeatherInAnHour    = Phrase{"in an hour", "过一小时"}
	WeatherNextDay     = Phrase{"tomorrow", "明天"}
	WeatherRefused     = Phrase{"The weather service, Open-Meteo, refused the request (%s). The bot's owner should check %s in config.yaml.", "天气服务 Open-Meteo 拒绝了请求（%s）。请机器人的主人检查 config.yaml 里的 %s。"}
	WeatherBadURL      = Phrase{"The weather service's address is not an http or https URL. The bot's owner should fix %s in config.yaml.", "天气服务的地址不是 http 或 https 网址。请机器人的主人修改 config.yaml 里的 %s。"}
)

// Verdicts. Each takes the day and then the place.
var (
	WeatherTake   = Phrase{"Take an umbrella %s in %s.", "%[2]s%[1]s要带伞。"}
	WeatherLeave  = Phrase{"No umbrella needed %s in %s.", "%[2]s%[1]s不用带伞。"}
	WeatherUnsure = Phrase{"I can't tell whether you need an umbrella %s in %s: rain data is missing.", "%[2]s%[1]s缺少降水数据，说不准要不要带伞。"}

	WeatherToday    = Phrase{"today", "今天"}
	WeatherTomorrow = Phrase{"tomorrow", "明天"}
	WeatherOnDate   = Phrase{"on %s", "%s"}
	WeatherDate     = Phrase{"%[1]s %[3]d", "%[2]d月%[3]d日"} // month's name, month's number, day
)

// The details under a verdict.
var (
	WeatherRain       = Phrase{"Rain", "有雨"}
	WeatherSnow       = Phrase{"Snow", "有雪"}
	WeatherFalls      = Phrase{"%s %s%s.", "%[2]s %[1]s%[3]s。"} // rain or snow, hours, figures
	WeatherFallsEarly = Phrase{"%s only in the early hours, %s.", "只有凌晨 %[2]s %[1]s。"}
	WeatherFallsOver  = Phrase{"%s earlier (%s) is over.", "早些时候（%[2]s）%[1]s，现在已经停了。"}
	WeatherFallsVague = Phrase{"%s is expected, hours unknown%s.", "预计%s，具体时段未知%s。"}
	WeatherAside      = Phrase{" (%s)", "（%s）"}
	WeatherChance     = Phrase{"%d%% chance", "概率 %d%%"}
	WeatherComma      = Phrase{", ", "，"}
	WeatherRange      = Phrase{"Low %s, high %s.", "最低 %s，最高 %s。"}
	WeatherSkyAndTemp = Phrase{"%s. %s", "%s。%s"}
	WeatherUnknown    = Phrase{"unknown", "未知"}
	WeatherMorning    = Phrase{"%s am", "上午%s"}
	WeatherAfternoon  = Phrase{"%s pm", "下午%s"}
	WeatherEvening    = Phrase{"%s pm", "晚上%s"}
	WeatherSmallHours = Phrase{"%s am", "凌晨%s"}
	WeatherMidnight   = Phrase{"midnight", "午夜"}
	WeatherPeak       = Phrase{"Peak %s an hour", "每小时最多 %s"}
	WeatherAlert      = Phrase{"Take an umbrella in %s. %s", "在%s出门记得带伞：%s"}
	WeatherCredit     = Phrase{"Weather: https://open-meteo.com · Places: GeoNames", "天气：https://open-meteo.com · 地名：GeoNames"}
)

// Skies.
var (
	WeatherSkyClear    = Phrase{"Clear", "晴"}
	WeatherSkyFair     = Phrase{"Mostly clear", "晴间多云"}
	WeatherSkyCloudy   = Phrase{"Partly cloudy", "多云"}
	WeatherSkyOvercast = Phrase{"Overcast", "阴"}
	WeatherSkyFog      = Phrase{"Fog", "雾"}
	WeatherSkyDrizzle  = Phrase{"Drizzle", "毛毛雨"}
	WeatherSkyFreezing = Phrase{"Freezing rain", "冻雨"}
	WeatherSkyLight    = Phrase{"Light rain", "小雨"}
	WeatherSkyRain     = Phrase{"Moderate rain", "中雨"}
	WeatherSkyHeavy    = Phrase{"Heavy rain", "大雨"}
	WeatherSkySnow     = Phrase{"Snow", "雪"}
	WeatherSkyShowers  = Phrase{"Showers", "阵雨"}
	WeatherSkyThunder  = Phrase{"Thunderstorms", "雷雨"}
)
