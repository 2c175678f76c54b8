package records

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

var aFriday = time.Date(2027, 1, 8, 15, 0, 0, 0, time.UTC)

// outline lists the parts of a request that are set.
func outline(q request) string {
	d, parts := q.draft, []string{q.verb}
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+value)
		}
	}
	if q.verb != "add" {
		add("", q.rest)
	}
	add("", d.Amount+d.Unit)
	add("note=", d.Note)
	add("#", d.Category+q.query.Category)
	add("by=", d.payer+q.query.By)
	add("to=", d.payee+q.query.To)
	add("from=", q.query.From)
	if !d.At.IsZero() {
		add("on=", d.At.Format("01-02"))
	}
	if d.split != nil {
		add("split=", fmt.Sprint(d.split.named, d.split.withSpeaker))
	}
	return strings.Join(parts, " ")
}

func TestWhatFollowsABooksName(t *testing.T) {
	for want, texts := range map[string]string{
		"add 2026":                                      "2026",
		"add 2000 note=March":                           "2000 March",
		"add 1200 note=history":                         "1200 history",
		"add 30 note=dinner on=01-01":                   "30 dinner last Friday|30 dinner 上周五|30 dinner Jan 1|1 Jan 30 dinner|30 dinner on 1st January|30 dinner 7 days ago|30 上个星期五的dinner|30 dinner 上週五|30 dinner 1月1號",
		"add 30 note=dinner on=01-04":                   "30 dinner on Monday|30 dinner Monday night|Monday 30 dinner|30 dinner last Monday|30 dinner 周一|30 dinner 这周一|30 dinner 四天前|30 dinner 這禮拜一",
		"add 30 note=dinner on=01-07":                   "30 dinner last night|30 last night's dinner|30 dinner 昨晚|昨晚30 dinner|30 dinner (yesterday evening)",
		"add 30 note=dinner on=01-06":                   "30 dinner two days ago|30 dinner the day before yesterday|2 days ago 30 dinner",
		"add 20 note=May flowers":                       "20 May flowers",
		"add 20 note=Sunday roast":                      "20 Sunday roast",
		"add 20 note=tickets for Monday":                "20 tickets for Monday",
		"add 20 note=flight Jan 20":                     "20 flight Jan 20",
		"add 20 note=KFC":                               "20 KFC",
		"add 35.5元 note=午饭":                             "35块5 午饭|35块5午饭|35元5角 午饭|35块五毛 午饭",
		"add 20块 note=三明治":                              "20块三明治",
		"add 12000元 note=房租":                            "1.2万元 房租|1.2萬元 房租|1万2元房租|12千元 房租",
		"add 5千克":                                       "5千克",
		"add 3 note=days":                               "3 days",
		"add 35元 note=午饭 #餐饮":                           "35元午饭#餐饮|午饭35元 #餐饮|35 元 午饭 分类：餐饮|#餐饮 35元，午饭",
		"add 12EUR note=lunch #food on=01-07":           "12 EUR lunch #food yesterday|yesterday 12 EUR lunch category food|12 EUR #food lunch on Jan 7|2027-01-07 12 EUR lunch #food",
		"add 35 note=午饭":                                "午饭 35|午饭35|午饭：３５|午饭花了35",
		"add 12.5EUR note=bus fare #trips":              "bus fare 12.5 EUR #trips|#trips bus fare for 12.5EUR",
		"add 30 note=taxi by=Sam":                       "Sam paid 30 for taxi|30 taxi paid by Sam|30 taxi, Sam paid|Sam 付了30 taxi|30 taxi Sam付的",
		"add 30 note=taxi paid by card":                 "30 taxi paid by card",
		"add 30 by=Sam to=Ann":                          "Sam paid Ann 30|Sam paid Ann back 30|Sam paid back Ann 30|Sam repaid Ann 30|Sam paid 30 to Ann|Sam paid back 30 to Ann|Sam还给Ann 30",
		"add 30元 by=小明 to=小红":                           "小明还给小红30元|小明 还 小红 30 元|小明转给小红30元|小明還給小红30元|小明付给小红30元",
		"add 30 to=Ann":                                 "paid Ann back 30|paid back Ann 30",
		"add 90 note=dinner split=[] false":             "90 dinner split|90 dinner, split evenly|90 dinner AA|90 dinner 平摊|90 dinner split 3 ways|90 dinner 三人平摊",
		"add 90 split=[{Sam }] true":                    "90 split with Sam|90 split evenly with Sam|90 和Sam平摊",
		"add 90 by=Bo split=[{Ann 2} {Sam 1}] false":    "Bo paid 90 split Ann 2, Sam 1|90 paid by Bo split by shares Ann:2 Sam:1|90 split Ann=2 Sam=1 paid by Bo",
		"add 90 split=[{小明 2} {小红 1}] false":            "90 分摊 小明2小红1|90 分摊：小明2份，小红1份",
		"add 90 split=[{Ann Lee } {Bo } {me }] false":   "90 split between Ann Lee, Bo and me",
		"report #food to=2026-12-31 from=2026-12-01":    "food last month|last month #food",
		"report by=person from=2027-01-01":              "by person|who paid|按人",
		"report by=month to=2026-12-31 from=2026-01-01": "in 2026|2026年|last year",
		"report to=2026-12-05 from=2026-12-05":          "2026-12-05|5 December|12月5日",
		"entries to=2026-12-31 from=2026-12-01":         "entries last month|上个月明细|上個月明細",
		"owes":                                          "who owes whom?|谁欠谁|誰欠誰|算帳|settle up",
		"budget 3000":                                   "budget 3000|预算3000|預算 3000|每月预算：3000",
		"error":                                         "last 5|covid-19|room 12 key|餐饮3月|2026-13-01|2026-12-01 to soon|13月",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			q, err := readRequest("book "+text, aFriday)
			got := outline(q)
			if err != nil {
				got = "error"
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func FuzzRequest(f *testing.F) {
	f.Add("trip Sam paid 90 EUR dinner #food split Ann 2, Bo 1 yesterday")
	f.Add("支出 12月1日到31日 按分类")
	f.Fuzz(func(t *testing.T, text string) {
		if q, err := readRequest(text, aFriday); err == nil && q.verb == "add" && q.draft.Amount == "" {
			t.Errorf("%q adds an entry with no amount", text)
		}
	})
}
