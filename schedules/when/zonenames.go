package when

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// zoneNames has what people call a zone, other than its IANA name or city. An abbreviation stands for its region all
// year round, because people write EST in July and mean New York's clock.
var zoneNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for zone, words := range map[string]string{
		"UTC":                 "utc gmt 世界标准 格林威治 格林尼治",
		"America/New_York":    "est edt et eastern us_eastern boston 纽约 美东 美国东部",
		"America/Chicago":     "cst cdt ct central us_central 芝加哥 美国中部",
		"America/Denver":      "mst mdt mt mountain",
		"America/Los_Angeles": "pst pdt pt pacific us_pacific california la san_francisco seattle 美西 美国西部 太平洋 洛杉矶 旧金山 加州 西雅图",
		"America/Toronto":     "多伦多",
		"America/Vancouver":   "温哥华",
		"Europe/London":       "bst uk british 伦敦 英国",
		"Europe/Paris":        "cet cest central_european france french 巴黎 法国 中欧",
		"Europe/Berlin":       "germany german 柏林 德国",
		"Europe/Athens":       "eet eest",
		"Europe/Moscow":       "msk 莫斯科",
		"Asia/Dubai":          "迪拜",
		"Asia/Kolkata":        "ist india indian delhi mumbai 印度",
		"Asia/Bangkok":        "曼谷 泰国",
		"Asia/Shanghai":       "beijing china 北京 上海 中国 国内",
		"Asia/Hong_Kong":      "hkt 香港",
		"Asia/Taipei":         "台北 台湾",
		"Asia/Singapore":      "sgt 新加坡",
		"Asia/Tokyo":          "jst japan 东京 日本",
		"Asia/Seoul":          "kst korea 首尔 韩国",
		"Australia/Sydney":    "aest aedt aet 悉尼",
		"Australia/Perth":     "awst",
		"Australia/Adelaide":  "acst acdt",
		"America/Anchorage":   "akst akdt",
		"Pacific/Honolulu":    "hst hawaii",
		"Africa/Johannesburg": "sast",
		"Australia/Melbourne": "墨尔本",
		"Pacific/Auckland":    "nzt nzst nzdt nz new_zealand 新西兰",
	} {
		for word := range strings.FieldsSeq(words) {
			names[word] = zone
		}
	}
	return names
})

// zoneCodes are the names that need no "time" after them.
var zoneCodes = strings.Fields("utc gmt est edt et cst cdt ct mst mdt mt pst pdt pt bst cet cest eet eest msk ist hkt sgt jst kst aest aedt " +
	"aet awst acst acdt nzt nzst nzdt akst akdt hst sast")

// findNamedZone finds the zone that a phrase names. An abbreviation with several meanings, such as CST, is the person's own
// zone if their clock goes by it.
func findNamedZone(name string, now time.Time) (*time.Location, error) {
	if own, _ := now.Zone(); strings.EqualFold(own, name) && name != "gmt" {
		return zoneOf(now)
	}
	if zone, found := zoneNames()[name]; found {
		return Zone(zone)
	}
	return Zone(name)
}

// joined returns the texts of some tokens, with a separator between them.
func (m *matcher) joined(start, end int, separator string) string {
	var words []string
	for at := start; at < end; at++ {
		words = append(words, m.text(at))
	}
	return strings.Join(words, separator)
}

// readZonePlace reads "London time", "Eastern Standard Time" or 北京时间.
func readZonePlace(m *matcher, at int) (int, bool) {
	const longestName = 5
	for end := at + 1; end <= at+longestName; end++ {
		switch {
		case m.text(end) == "时" && m.text(end+1) == "间":
			m.slots.name = m.joined(at, end, "")
			return end + 2, zoneNames()[m.slots.name] != ""
		case m.text(end) == "time":
			name := strings.NewReplacer("_standard", "", "_daylight", "", "_summer", "").Replace(m.joined(at, end, "_"))
			m.slots.name = name
			everydayWord := name == "wake" || name == "easter" || name == "midway" // each is also an island with a zone
			return end + 1, zoneNames()[name] != "" || !everydayWord && findZone(name) != nil
		}
	}
	return at, false
}

// readZoneCode reads "EST", "UTC+8" or "Europe/London".
func readZoneCode(m *matcher, at int) (int, bool) {
	word := m.text(at)
	hasOffset := (word == "utc" || word == "gmt") && (m.text(at+1) == "+" || m.text(at+1) == "-")
	if !hasOffset && (m.text(at+1) != "/" || !isLatin(m.tokens[at].first())) {
		m.slots.name = word
		return at + 1, slices.Contains(zoneCodes, word)
	}
	const longestName = 9
	for end := min(at+longestName, len(m.tokens)); end > at+2; end-- {
		apart := slices.ContainsFunc(m.tokens[at+1:end], func(t token) bool { return !t.noSpaceBefore })
		if m.slots.name = m.joined(at, end, ""); !apart && findZone(m.slots.name) != nil {
			return end, true
		}
	}
	return at, false
}

func readZoneWord(m *matcher, at int) (int, bool) {
	m.slots.name = m.text(at)
	return at + 1, zoneNames()[m.slots.name] != ""
}
