package when

// contextGrammar describes the words around a phrase: those that only connect
// it to the text, and those that may change its meaning.
const contextGrammar = `
# Connectives

mark = , | ; | ！ | 、 | : | ? | (. | -) !(~ <latin>)
marks = <mark> [<mark>] [<mark>]
edge = <end> | <mark> | to | me | remind | about | that | please | <zh-remind>
remind = [please] [remind | tell | ping] (me | us) !(~ <ascii> ~) | <zh-remind>
zh-remind = [请 | 麻烦] [你] [到时候 | 到时] [记得 | 帮我 | 帮忙] [再 | 准时]
	((提醒 | 叫 | 喊 | 通知 | 告诉) [一下 | 下] (我们 | 我 !<zh-relative>) [一下 | 一次 | 一声] | 提醒 [一下] &(<end> | <mark> | !~))
zh-relative = 妈 | 爸 | 爷 | 奶 | 哥 | 姐 | 弟 | 妹 | 老婆 | 老公 | 儿子 | 女儿 | 朋友 | 同事 | 的
opening = [please | can you | could you] [<remind> | [set | add] [a] reminder [for] | 请 | 麻烦 [你] | (我 | 记得 | 别忘了) &<part>] [<marks>]
lead-in = (to | about) !~ | that &(i | we | the | my | it | there)
link = [<marks>] ({prompt} | !{prompt} [<remind> [<marks>] [that | of] | please] [<lead-in>])
closing = [<marks>] [!{prompt} <remind> | please | thanks | 谢谢] [吧 | 哦 | 啊 | 哈] [<marks>] <end>
sign-off = !{prompt} [<marks>] <zh-remind> <closing>
before-phrase = [<marks>] [!{prompt} !(me | us) <remind>]

# Words that continue the phrase that they follow

attached = ~ !<marks> <ascii>
takes-minutes = 点 | 时 | h | hr | hrs | hour | hours
joins-after = [<marks> | （] (<en-joins-after> | <zh-joins-after> | <range> <n> !起)
range = to | or | and | - | ～ | / | ＋ | ＆ | 到 | 至 | 或 | 和 | 、
en-joins-after = before | after | past | ago | later | earlier | early | late | from | by | of | in | on | at | or | but | if | when
	| through | thru | between | around | ish | and | ＆ | as well as | also (at | on | in | every) | plus | minus | next | last | this <unit> | week | fortnight | eve
	| am | pm | <oclock> | half | quarter | hundred | <unit> !(~ <ascii>) | <month> <edge> | <span> | only | ＋
zh-joins-after = 前 !(往 | 台 | 端) | 后 !(端 | 勤) | (之 | 以) (前 | 后 | 内 | 间) | 内 !(部 | 容) | 多 !(喝 | 吃 | 穿 | 带 | 买 | 看) | 几
	| 半 | 钟 | 刻 | 差 !旅 | 过 !(去 | 来 | 滤) | 或 | 还是 | 如果 | 的 | 起 !(床 | 来 | 飞 | 草 | 身) | 次 | 初 | 末 | 底 | 旬 | 中旬
	| !, <and> (<zh-day-part> | 睡前 | 睡觉前 | (早 | 晚 | 午) !(安 | 饭 | 餐) | [早 | 午 | 晚] (饭 | 餐) (前 | 后)) | 各 <n> (次 | 遍)
	| 点 !(外卖 | 餐 | 名 | 菜 | 评 | 击 | 奶茶 | 咖啡) | 分钟 | 分 (重要 | 紧急 | 关键) | 秒 | 小时 | 号 | !<title> (日 | <zh-span>) | (到 | 至) (<end> | <mark>)
	| ~ (气 | 常 | 程 | 台 | 岛 | 享 | 析 | 期 | 级 | 档 | 游 !(泳 | 戏))  # The phrase took half of 天气, 日常, 日程, 后台, 半岛, 分享…

# Words that show a number at the end of a phrase to be a count
measure = % | ° | percent | degrees | dollars | euros | pounds | miles | km | kg | mg | ml | people | times | <word> (street | st | road | rd | avenue | ave)
	| 个 | 次 | 遍 | 块 | 元 | 人 | 位 | 名 | 楼 | 层 | 路 | 片 | 粒 | 颗 | 杯 | 瓶 | 斤 | 公里 | 米 | 页 | 篇 | 本 | 张 | 件 | 份 | 组 | 节 | 条 | 只
	| 度 | 岁 | 天 | (年 | 月) !(报 | 度) | 周 !(会 | 报) | 百 | 千 | 万 | 定 | 样 | 直 | 共 | 般 | 些 | 下 !(班 | 课 | 楼 | 单 | 车) | 对

# Words that begin the phrase that they precede

joins-before = (by | before | after | past | from | since | for | to | or | and | of | than | between | through | last | next | every | each | the | a | an
		| some | my | following | previous | coming | early | late | about | half | quarter | black | good | cyber | easter | <span> | <unit> | <month>) [<marks>]
	| <latin> [<marks>] (～ | / | ＋ | ＆) | <n> - | that &(<weekday> | <day-part>)
	| !(, | ; | :) <ascii> ~ &<latin>
	| (<zh-span> | 前 | 后) [<marks>]
	| (上 | 下 | 每 | 隔 | 第 | 大 | 至 | 到 | 或 | 者 | 和 | 从 | 半 | 节 | 初 | 底 | 末 | 年 | 月 | 周 | 那 | 该 | 当 | 差 | 过 | 比 | 早 | 晚 | 次 | 的 | 几 | 多 | 个 | 点) ~
# At the end of a sentence these are more often a degree, a count or a setting.
doubtful-ending = (~ <han-number> 点 | 一点 | at <digits> {min=13} | <ordinal> | <day-part>) <closing>

# Words anywhere in the text

changes-any = except | excluding | unless | until | till | til | onwards | onward | beforehand | in advance | whichever | biweekly | bimonthly
	| (<unit> | <day-part>) (before | after | earlier | early | prior | ahead | later) | (before | after) <closing> | or (so | later | earlier)
	| (every | each) (few | other | couple | quarter | <n> | <unit>) | (the next | the following | the same | the previous | that) (<calendar-unit> | <day-part>)
	| 老历 | 夏历 | 古历 | 藏历 | 腊月 | 正月 | 冬月 | 闰 | 初 <han-number> | 廿 | 大年 | <han-number> 月 <han-number> !(号 | 日)
	| 提前 | 推迟 | 延后 | 除了 | 除外 | 除非 | 除去 | 直到 | 为止 | 截至 | 那天 | 当天 | 当晚 | 次日 | 第二天 | 前一天 | 后一天 | 每隔 | 每逢 | 每季 | 每个季
	| (前 | 后 | 时) [<marks>] <zh-remind> | 再 (提醒 | 叫)
names-lunar = lunar | <lunar-word>
changes-repeat = (for | this | next | the | last | per | a | <n>) [<n>] (<calendar-unit> | days | weeks | months | years) | holiday | holidays
	| (but | not | only | skip | skipping) [on | in | during | for] (<part> | <month> | <day-part> | when | if) | during | between | starting | ending
	| (all | whole | entire) (week | month | year | summer | winter | term) | <n> {min=3} <occasions> | 整 [个] (<zh-week> | 月) | 到 (过年 | 开学 | 吃完)
	| twice | thrice | <n> {max=9} times | (in | through | for) (<month> | summer | winter | spring | autumn | fall)
	| !<title> <n> [个] (天 | <zh-week> | 月 | 年) | 半 [个] (月 | 年) | <n> {min=2} {max=9} (次 | 遍) | 共 <n> | 连续 | 持续 | 假日 | 假期 | 放假 | 调休 | 休息日
	| 跳过 | 不用 | 不要提醒 | 不提醒 | 期间 | 单周 | 双周 | 单号 | 双号 | 除 <part> | 暑假 | 寒假
repeats-day-part = <day-part> | mornings | afternoons | evenings | nights | bedtime | 睡前
changes-interval = for <span> | <day-part> | daytime | overnight | while | work hours | working hours | business hours | at work
	| 白天 | 上班 | 工作时 | <zh-span> (内 | 以内 | 之内)
changes-clock = utc | gmt | est | edt | cst | cdt | mst | mdt | pst | pdt | bst | cet | cest | eet | ist | jst | kst | sgt | hkt | aest | aedt | msk | nzst
	| nzt | nzdt | aet | awst | acst | acdt | akst | akdt | hst | sast | pht | myt | pkt | wib | brt | eest
	| (et | pt | ct | mt | eastern | pacific | central | mountain | local) (<closing> | time | <lead-in>) | timezone | time zone
	| !<en-time-of> <word> time !(sheet | sheets | off | card) | (asia | europe | america | australia | africa) /
	| !<zh-time-of> <han> 时间 !(表 | 管理 | 到) | 时区 | 美东 | 美西
en-time-of = on | in | the | some | screen | nap | bed | tea | lunch | dinner | story | bath | break | family | free | my | your | log | track | s | is | of
zh-time-of = 的 | 有 | 抽 | 息 | 药 | 觉 | 议 | 下 | 认 | 看 | 个 | 排 | 饭
zone-after = et | pt | ct | mt | z | eastern | pacific | central | uk

# Words that matter when the phrase leaves open the day, the half of the day, or the time

names-day = <typo> | (in | of | next | this | early | late | mid [-]) <month> | <month> <n> | january | february | september | october | november | december
	| (next | last | this | each | every | on | end of) [the | a | my] (<calendar-unit> | <ordinal> | <digits> | weekend | birthday | payday | anniversary)
	| on [the] <chinese-festival> | <wordlike-weekday> | weekend | weekday | workday | christmas | xmas | easter | thanksgiving | halloween | new year | valentine | eve | quarterly
	| (day | days | weeks | months) (of | <closing>) | every | someday | the <ordinal> {min=4} !<counted-noun> | <digits> ~ (/ | - | .) ~ <digits> | the <digits>
	| 春节 | 除夕 | 元旦 | 元宵 | 清明 | 端午 | 七夕 | 中秋 | 重阳 | 国庆 | 圣诞 | 冬至 | 五一 | 十一 | 过年 | <han> 节 (<part> | <closing>) | 生日 <part>
	| 月初 | 月中 | 年初 | 年底 | 年末 | 旬 | 改天 | 哪天 | 隔天 | 几天 | 两天 | <n> 月 | 每 | 节假日 | 平时 | 平日 | 听日
speaks-of-time = <changes-any> | <names-lunar> | <names-day> | <names-time> | <part>
within-word = ~ (: | . | -) ~ <latin>
names-clock = <time> | <zh-clock> | at <n> | <every> | 每
names-half = <day-part> | overnight | pm | p.m | <zh-day-part> | 下午 | 夜 !饭 | 晚 !(饭 | 餐 | 会 | 宴)
# With one of these in the text, a bare hour is as likely to be in the evening as in the morning.
suggests-evening = dinner | supper | bed | bedtime | sleep | party | drinks | pub | cinema | movie | concert | 晚饭 | 晚餐 | 年夜饭 | 晚会 | 晚宴 | 聚餐 | 睡觉 | 上床 | 就寝 | 电影 | 演唱会
names-time = (before | after | during | when | whenever | once | while) | first thing | as soon as | bedtime | sunrise | sunset | dawn | dusk | eod | later
	| (at | around | over | by) (breakfast | lunch | dinner | supper | work | <n>) | (end | start | close) of | early | late | <n> <closing>
	| 的时候 | 之前 | 之后 | 以前 | 以后 | (饭 | 餐 | 班 | 睡 | 觉 | 床 | 课 | 学 | 会 | 门 | 家 | 醒) (前 | 后 | 时) | (早 | 晚) [一] 点 | 这 [个] (时候 | 时间 | 点) | 同一时间 | same time | 晚些 | 早些 | 白天 | 晚饭 | 晚餐
	| <n> 点 <closing>

# Words in the text that only look like a time

title = [工作] 日 (报 !(到 | 名 | 销) | 记 !(得 | 录) | 志 | 程 | 历 | 语)
	| 一 (周 | 天 | 日) [的] (计划 | 安排 | 总结 | 小结 | 回顾 | 复盘 | 工作 | 菜单 | 食谱 | 新闻 | 要闻 | 天气)
ordinary = <title> | (一起 | 一定 | 一块 | 一下 | 一些 | 一点点 | 一点儿 | 一对一 | 十分 !(钟 | 后))
	| (买 | 喝 | 吃 | 多 | 少 | 带 | 加 | 快 | 慢 | 早 | 晚 | 有 | 做 | 拿 | 放 | 小心 | 用) 一点 !(钟 | 半 | <n>)
	| <n> {max=9} (楼 | 层) | (call | ring | phone | text | email | meet | ask | tell) (april | may | june) !<n>
	| for <span> | [on] [the] <ordinal> <counted-noun> | <n> 号 <zh-numbered-thing> | <digits> ~ / ~ <digits> (cup | cups | inch | tsp | tbsp | of | tablet | pill)
adjective = (daily | weekly | monthly | yearly | nightly | 每日 | 每周 !<zh-weekday>) !(<part> | <edge> | <en-joins-after>) <word>
# These make a later time the subject of the text, where "join Friday's call" may be dating the reminder.
prepares = (prepare | prep | pack | study | revise | get ready) [for] | (book | reserve | set) [a | an | the] <word> for | 准备
# With these, a clock time at the end may belong to the text and not to the day at the start.
reports = that | is | are | 's | will | starts | begins | ends | leaves | arrives | opens | closes | book | reserve | schedule | arrange | confirm | set | move | about | for
	| before | after
closing-clock = at (<time> | <relative-time> | <bare-time> {max=12})
mention-before = for | about | the | my | our
mention-after = ~ 's <word> | 的 <word>
`
