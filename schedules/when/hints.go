package when

// hintGrammar describes words that show what a text was meant to say, although it cannot be read as a time.
const hintGrammar = `
how-many-times = twice | thrice | <n> {min=2} (times | x | 次 | 遍 | 回)

# No place has these in its name. Thursday Island, Holiday, Winter Park and 周口 are places.
schedule-words = <every> | <adverb> | nightly | fortnightly | biweekly | bimonthly | quarterly | once | <how-many-times> | alternate | other (day | week)
	| except | excluding | unless | until | till | during | starting | skip | skipping | not | if | when | whenever | before | after
	| days | weeks | months | mornings | afternoons | evenings | nights | holidays | bedtime | <time>
	| <workday> | <workdays> | weekend | weekends | schoolday | schooldays | (school | term) [-] (day | morning | night | week | time) | termtime | in term
	| <plural-weekday> | on <weekday> | <weekday> (<end> | <day-part> | [<and> | <through> | /] <weekday>)
	| (in | for | through) (<month> | summer | winter | spring | autumn | fall) <end>
	| 每 | 天天 | 隔 (天 | 日 | 周) | 单周 | 双周 | 早晚 | 睡前 | <zh-clock> | <zh-weekdays> | <zh-weekend> | <zh-workday> | 平日 | 平时 | 休息日
	| 上学 | 上课 | 上班 | 开学 | 学期 | 寒假 | 暑假 | 假期 | 假日 | 放假 | 除了 | 除外 | 直到 | 期间 | 的 (时候 | 日子)
`

// LooksLikeSchedule reports whether a text that should name a place has words that say when.
func LooksLikeSchedule(text string) bool {
	m := newMatcher(text)
	return m.holds("schedule-words", tokenRange{0, len(m.tokens)})
}
