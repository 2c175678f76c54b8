package when

// qualifierGrammar describes what limits or shifts a time: an end, exceptions, a lead time and a zone. These are read
// only in the phrase itself or after the text. Elsewhere, contextGrammar sees their words and the input is declined.
const qualifierGrammar = `
part = {in-phrase} (<qualifier> | （ <qualifier> ）)
qualifier = <until> | <lasts> | <count> | <counted> | <exception> | <lead> | <zone>

# What may follow the text. Without a comma, "5 times" and "10 minutes early" are as likely to belong to the text.
tail = (<marks> (<any-qualifier> | {repeats} (到 | 至) ^<some-day> {until}) | （ <any-qualifier> ） | !{prompt} <clear-qualifier>)
	([<marks>] [and] {part} <any-qualifier>)* {complete} <closing>
any-qualifier = !(<n> {min=10} (次 | 遍)) <qualifier> | {in-interval} (<window> | <zh-window>)
clear-qualifier = <until> | <lasts> | <counted> | <exception> | <zone> | {in-interval} <window>
	| &(<remind> | <span> (before | beforehand | in advance) | !~ 提前 | 提前 <zh-span> <zh-remind>) <lead>

# Days that are spoken of apart from those on which the job fires
some-day = (<day> | <zh-day> | <festival> | <lunar-date>) [[, | 的] {part} (<day> | <zh-day>)]
	| ([the] end of (the | this) year | [今] 年 (底 | 末)) {years=0} {month=12} {last-day}
moment = <part> ({part} <part>)* {has-clock} !{repeats} | <bare-time> !<measure>

# Ends

until = <until-word> ({in-interval} ^<moment> | ^<some-day>) {until} [inclusive | included | 为止 | 止 | 结束]
	| (到 | 至) ({in-interval} ^<moment> | ^<some-day>) {until} (为止 | 止 | 结束 | 截止)
	| {has-start} (to | 到 | 至 | - | ～) !(<weekday> | <zh-week> | <en-festival>) ^<some-day> {until}
	| {repeats} !{has-date} (到 | 至) &(<zh-month> | <zh-year> | (月 | 年) 底 | <zh-festival> | <lunar-word>) ^<some-day> {until} &(<edge> | !~)
until-word = (until | till | til | through | thru | up until | up to) [and including] | (ending | ends) [on]
	| 直到 | 直至 | 一直到 | 持续到 | 截至 | 截止 [到 | 至]
lasts = for [the next | the coming | another] <length> {lasts} [straight | in a row | running]
	| <first> for the (next | coming) <length> {lasts} {each}
	| (连续 | 连着 | 持续 | 为期 | 坚持 | 一共 | 总共 | 共) [提醒 | 吃 | 服用 | 服] <zh-span> {lasts}
	| 连 (吃 | 服) <zh-span> {lasts}
	| <first> (连续 | (接下来 | 未来) [的]) <zh-span> {lasts} {each}
length = <span> | {amount=1} <calendar-unit> {unit} | <amount> (consecutive | straight) <unit> {unit}
count = {repeats} ([for] <n> {bare-count} times !(a | an | per | each | every | daily | weekly | table | tables) | [提醒 [我]] <n> {bare-count} 次 &(<edge> | !~))
counted = <n> {count} times (in total | total | in all | altogether) | ([for] a total of | (stop | end | stopping | ending) after) <n> {count} times
	| {repeats} (for [a total of] <n> {count} <occasions> | <n> {count} <occasions> (in total | total | in all | altogether))
	| ((一共 | 总共 | 共 | 连续) [提醒 | 重复] | {repeats} 重复) <n> {count} 次 | {repeats} <n> {count} 次 (后 (停止 | 结束) | 为止)
occasions = doses | sessions | classes | lessons | visits | treatments | appointments | occurrences | reminders

# Exceptions

exception = (except [for] | excluding | [but] not | skip | skipping | apart from | other than) <left-out> ((<and> | or) <left-out>)* !<day-part>
	| ((除了 | 除去 | 跳过 | 不包括 | 不含) <zh-left-out> [以外 | 之外 | 外] | 除 <zh-left-out> (以外 | 之外 | 外)) ({no-clock} | !<zh-day-part>)
	| &(<han> | <digits> <han>) <zh-left-out> (除外 | 不提醒 | 不用提醒 | 不要提醒 | 跳过 {weak})
zh-left-out = <left-out> ([<zh-and>] <left-out>)*
left-out = [on | during] [public | bank | national | federal] holidays {except-holidays}
	| (法定 (节假日 | 假日 | 假期) | 节假日 | 公共假期 | 公众假期) {except-holidays} {chinese-holidays}
	| &<zh-date> ^<some-day> {except} (到 | 至) &<zh-date> ^<some-day> {except-through}  # This 到 does not end the job.
	| ^<some-days> {except}
	| [from | 从] ^<some-day> {except} (<through> | until | 到 | 至) ^(<some-day> | <digits> {date}) {except-through}
days-off = [for | during | 在] <left-out>
some-days = [on | at] [the] (<weekdays> | <plural-weekday> | <workdays> | (weekends | weekend) {weekend}) | [每 [个]] (<zh-weekdays> | <zh-workday>)
	| <some-day> | [on] <date> (<and> [the] (<ordinal> | <digits>) {date} !(<month> | <half> | ~ :))*
	| [in | during] <month> {month} | <zh-month>

# Lead times

lead = (<first> | {has-day} | {has-clock} | &<remind>) [<remind>] <span> (early | earlier | ahead | in advance | beforehand | prior) {lead} {weak}
	| [<remind>] (<span> | [on] the {amount=1} (day {unit=day} | week {unit=week})) (before | ahead of | prior to) {lead} {weak}
	| (<first> | {has-day} | {has-clock}) [请] 提前 <zh-span> {lead} (<zh-remind> | &(!~) | {weak})
	| {has-date} [的] 前 <zh-span> {lead}

# Zones. CT and PT are also a scan and a therapy.

zone = [in | 按 | 按照] (<zone-place> | (my | local) time {own-zone}) {zone}
	| (<first> | !{no-clock}) <zone-code> [time] {zone} !(scan | session | appointment | appt | exercises | class)
	| &(eastern | pacific | central | mountain) <zone-word> {zone} {weak}

# In a prompt, these begin the text even directly after the phrase.
subject = <named-day> | (this | last | next) (<calendar-unit> | weekend) | (<zh-named-day> | <zh-which-week> <zh-week> | <zh-this-month>) !(开始 | 起)
prompt-start = [<marks>] (<subject> | 一周 <han> | [but] [only] (if | when) | unless | in | 如果 | 除非)
still-time = <attached> | ~ <zh-joins-after>
	| [<marks> | （] [<en-joins-after> | <range>] (<speaks-of-time> | <changes-repeat> | <changes-clock> | <zone-after> | <half> | <n>)
`

// lunarGrammar describes dates of the Chinese calendar, and festivals by name.
const lunarGrammar = `
part = {in-phrase} {day-open} (<named-festival> | ({no-clock} | &(on | <lunar-word> | lunar)) <lunar-date> | <next-workday>)
# A festival's name beside another day is the subject of the text.
named-festival = (on | <every> {each} | {has-lead} | {yearly} {no-clock} | <first> {weak}) <en-festival> [<yyyy> {year}] !([,] (<day> | <span> {later=1} | in <span>))
	| {no-clock} (!{repeats} | {yearly} | {has-start}) [在 | <each-year>] [<zh-year> [的]] <zh-festival> [当天 | 那天] !(期间 | 假 | 放假 | 快乐 | [,] (<zh-day> | <zh-later> | 每 !年))
festival = [on] <en-festival> | [<zh-year> [的]] <zh-festival>
en-festival = [the] <chinese-festival> {festival} | {festival} (christmas {month=12} {date=25} | new year 's {month=1} {date=1} | !{repeats} <holiday>) | {repeats} <holiday>
chinese-festival = (chinese | lunar) new year ['s] ([day] {lunar=1} {date=1} | eve {lunar=12} {last-day}) | spring festival {lunar=1} {date=1}
	| lantern festival {lunar=1} {date=15} | dragon boat festival {lunar=5} {date=5} | qixi [festival] {lunar=7} {date=7}
	| (mid [-] autumn | moon) festival {lunar=8} {date=15} | double ninth festival {lunar=9} {date=9}
	| (qingming [festival] | tomb [-] sweeping day) {qingming}
zh-festival = {festival} ([农历] <zh-lunar-festival> | 清明 [节] !上河 {qingming} | 冬至 {solstice} | <zh-fixed-festival>)
zh-lunar-festival = (春节 | 农历新年) {lunar=1} {date=1} | 元宵节 {lunar=1} {date=15} | 龙抬头 {lunar=2} {date=2} | 端午 [节] {lunar=5} {date=5}
	| 七夕 [节] {lunar=7} {date=7} | 中元节 {lunar=7} {date=15} | 中秋 [节] {lunar=8} {date=15} | 重阳 [节] {lunar=9} {date=9}
	| 腊八 [节] !(粥 | 蒜) {lunar=12} {date=8} | (除夕 | [大] 年三十) {lunar=12} {last-day} [夜 {day-part=night}]
zh-fixed-festival = 元旦 [节] {month=1} {date=1} | 情人节 {month=2} {date=14} | 妇女节 {month=3} {date=8} | [五一] 劳动节 {month=5} {date=1}
	| [六一] 儿童节 {month=6} {date=1} | 教师节 {month=9} {date=10} | 国庆 [节] {month=10} {date=1} | 圣诞节 {month=12} {date=25}
	| 母亲节 {month=5} {nth=2} {weekday=0} | 父亲节 {month=6} {nth=3} {weekday=0}

lunar-word = 农历 | 阴历 | 旧历 | 夏历
each-year = (<zh-every> | <every>) {each}
lunar-date = [在 | <each-year>] [<zh-year> [的]] (<lunar-word> [的] [<zh-year> | 每年 [的] {each}] <lunar-month> <lunar-days> | &<plainly-lunar> <lunar-month> <lunar-days>)
	| [大] 年 &初 {lunar=1} <lunar-days>
	| (<lunar-word> 每 [个] 月 | <zh-every> [月] [的] <lunar-word> | <zh-every> [月] [的] &初) {each} {lunar=0} <lunar-days>
	| [on | <every> {each}] (lunar (<month> | <digits>) {lunar} [/ | -] | [the] lunar month <n> {lunar} [,] day) (<ordinal> | <digits>) {max=30} {date}
	| [on | <every> {each}] [the] <ordinal> {max=30} {date} [day] of the [leap {leap}] <ordinal> {lunar} lunar month
	| [on] [the] (<ordinal> {max=30} {date} [and [the]])* [day] of <every> lunar month {each} {lunar=0} {has-date}
# Without 农历, only these cannot be dates of the ordinary calendar, or are never meant as one.
plainly-lunar = 闰 | 正月 | 腊月 | 冬月 | <n> 月 (初 | 廿) <han-number> !(点 | 时 | 号 | 日) | (七 | 八) 月十五 !(号 | 日)
lunar-month = [闰 {leap}] (<n> {min=1} | 正 {n=1} | 冬 {n=11} | 腊 {n=12}) {lunar} 月
lunar-days = <lunar-day> ((<zh-and> | &十五) <lunar-day>)*
lunar-day = (初 (十 {n=10} | <n> {max=9}) !(点 | 时) | 廿 <han-number> {max=9} {twenty} | 廿 {n=20} | <n> {max=30} !(点 | 时 | ~ :)) {date} [号 | 日]
	| 初一 {date=1} &十五 | (二十 {n=20} | 三十 {n=30}) {date} &<zh-clock> | 最后一天 {last-day}

next-workday = ([on] [the] next (workday | (work | working | business) day) {workdays=1} | 下 [一] [个] <zh-workday>) {next-workday}
`
