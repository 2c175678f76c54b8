package records

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/document/chart"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules/period"
	"brolly/tools/shelf"
)

// request is the text of a /records, read.
type request struct {
	// verb is "add", "report", "chart", "entries", "rename", or one of verbs.
	verb, book string
	// rest is what follows the verb.
	rest  string
	draft draft
	query Query
	// noPeriod is true if the query's dates were assumed.
	noPeriod bool
	// workbook asks for an export as .xlsx, and chart for one kind of chart.
	workbook bool
	chart    chart.Kind
}

// verbPattern matches a text that starts with some English words or some Chinese ones, and takes what follows them.
func verbPattern(english, chinese string) *lazy.Regexp {
	return lazy.CompileWords(`(?is)^(?:(?:` + english + `)(?:[\s:：]+|[?？]?$)|(?:` + chinese + `)[\s:：?？]*)(.*)$`)
}

// verbs lists what can follow a book's name. A bare one takes no more words.
var verbs = []struct {
	name    string
	bare    bool
	pattern *lazy.Regexp
}{
	{"share", true, verbPattern(shelf.ShareEnglish, shelf.ShareChinese)},
	{"merge", true, verbPattern(shelf.MergeEnglish, shelf.MergeChinese)},
	{"unshare", true, verbPattern(shelf.UnshareEnglish, shelf.UnshareChinese)},
	{"owes", true, verbPattern(`who owes whom|who owes who|who owes what|who owes|owes|owed|owe|owing|balances?|debts?|split|settle up|settle`, `谁欠谁多少钱|谁欠谁多少|谁欠谁钱|谁欠谁|欠款|结算|算账|结清|AA`)},
	{"settle", false, verbPattern(`settled? up|settled?`, `结清`)},
	{"budget", false, verbPattern(`(?:set )?(?:monthly )?budget`, `(?:设置)?(?:每月|月度?)?预算`)},
	{"monthly", false, verbPattern(`monthly (?:report|summary|chart)|(?:report|chart) (?:monthly|every month|each month)|monthly`, `月报|(?:每月|月度)(?:报告|报表|汇总)`)},
	{"unit", false, verbPattern(`(?:usual )?unit|currency`, `单位|币种|货币`)},
	{"people", false, verbPattern(`people|members`, `成员|参与人`)},
	{"edit", false, verbPattern(`edit|correct|fix|change`, `修改|更正|改`)},
	{"delete", false, verbPattern(`delete|remove`, `删除|删掉`)},
}

var (
	// startsWithDate matches a text whose first number must not be taken for an amount.
	startsWithDate = lazy.CompileWords(`^(?:\d{4}[-/年]\d|\d{1,2}[月/]\d{1,2}\s*(?:[日号到至]|to\b|-)|\d{1,2}月)`)
	// verbLast matches the Chinese phrases in which one of verbs comes second.
	verbLast      = lazy.CompileWords(`(全部)(结清)|(取消)(预算)|(取消|关闭)(月报)`)
	exportWords   = lazy.CompileWords(`(?i)(?:\b(?:as|to) (?:an? )?)?\.?\b(?:export|csv|xlsx?|excel|workbook|spreadsheet)\b|导出[为成]?|(?:电子)?表格|工作簿`)
	workbookWords = lazy.CompileWords(`(?i)\b(?:xlsx?|excel|workbook|spreadsheet)\b|表格|工作簿`)
	entriesWords  = lazy.CompileWords(`(?i)\b(?:entries|list|details|history)\b|明细|流水`)
	groupingWords = lazy.CompileWords(`(?i)\b(?:by|per) (category|day|week|month|year|person|payer)\b|\b(categories|who paid)\b|按(分类|类别|天|日|周|月|年|人)|(分类)$`)
	groupingNames = map[string]string{
		"categories": "category", "分类": "category", "类别": "category", "payer": "person", "who paid": "person", "人": "person",
		"天": "day", "日": "day", "周": "week", "月": "month", "年": "year",
	}
)

func readRequest(text string, now time.Time) (q request, err error) {
	book, rest := bot.FirstWord(text)
	if name, more := bot.FirstWord(rest); name != "" && more == "" && (shelf.IsShareWord(book) || bot.IsAny(book, "unshare", "取消共享")) {
		book, rest = name, book
	}
	rest = verbLast.ReplaceAllString(rest, "$2$4$6$1$3$5")
	if name, found := shelf.NewName(rest); found {
		return request{verb: "rename", book: book, rest: name}, nil
	}
	for _, verb := range verbs {
		if found := verb.pattern.FindStringSubmatch(rest); found != nil && (!verb.bare || found[1] == "") {
			return request{verb: verb.name, book: book, rest: found[1]}, nil
		}
	}
	q = request{verb: "add", book: book, rest: rest, draft: readDraft(rest, now)}
	report, isReport := readReport(book, rest, now)
	if !isReport && q.draft.Amount == "" {
		q.draft.readAmountLast()
	}
	switch {
	case isReport && !decimal.MatchString(q.draft.Amount+q.draft.Unit+q.draft.Note):
		return report, nil
	case q.draft.Amount == "", q.draft.At.IsZero() && startsWithDate.MatchString(rest):
		return q, say.Error("records.how")
	}
	return q, nil
}

// readReport reads what follows a book's name as a period, with any category, grouping and form.
func readReport(book, text string, now time.Time) (q request, ok bool) {
	q = request{verb: "report", book: book, query: Query{Book: book, Export: exportWords.MatchString(text)}}
	q.workbook = workbookWords.MatchString(text)
	if entriesWords.MatchString(text) {
		q.verb = "entries"
	}
	if chartWords.MatchString(text) {
		q.verb, q.chart, q.query.Export = "chart", readChartKind(text), false
		text = strings.TrimSpace(chartWords.ReplaceAllString(text, " "))
	}
	if found := groupingWords.FindStringSubmatch(text); found != nil {
		word := han.Fold(strings.ToLower(strings.Join(found[1:], "")))
		q.query.By = cmp.Or(groupingNames[word], word)
	}
	for _, words := range []*lazy.Regexp{exportWords, entriesWords, groupingWords} {
		text = strings.TrimSpace(words.ReplaceAllString(text, ""))
	}
	q.query.Category, text = cutCategory(text)
	if q.setPeriod(text, now) {
		return q, true
	}
	word, rest := bot.FirstWord(text)
	isCategory := q.query.Category == "" && !strings.ContainsAny(bot.HalfWidth(word), "0123456789") && !decimal.MatchString(rest)
	q.query.Category = word
	return q, isCategory && q.setPeriod(rest, now)
}

// setPeriod reads the period of a report. With none, a sum covers this month, and the other forms the whole book.
func (q *request) setPeriod(text string, now time.Time) bool {
	today := period.DateOf(now, now.Location())
	p, ok := period.Read(text, today)
	switch {
	case bot.IsAny(strings.ToLower(text), "all", "all time", "全部", "所有"):
		return true
	case text == "" && (q.query.Export || q.verb == "entries" || bot.IsAny(q.query.By, "month", "year")):
		return true
	case text == "":
		p, q.noPeriod = period.Of("month", today, 0), true
	case !ok:
		return false
	}
	q.query.From = p.First.Format(time.DateOnly)
	if p != period.Of("week", today, 0) && p != period.Of("month", today, 0) && p != period.Of("year", today, 0) {
		q.query.To = p.Last.Format(time.DateOnly)
	}
	if p == period.Of("year", p.First, 0) {
		q.query.By = cmp.Or(q.query.By, "month")
	}
	return true
}

// readKnownRequest is readRequest, but takes several words for one name if the chat has such a book.
func readKnownRequest(tx *store.Tx, by chat.Caller, text string, now time.Time) (request, error) {
	q, err := readRequest(text, now)
	if q.namesYear(tx, by, now) {
		return readRequest(q.book+" in "+q.draft.Amount, now)
	}
	joined, joinedErr := readRequest(allBooks.JoinName(tx, by, text), now)
	if joinedErr == nil && (err != nil || joined.use() == q.use()) {
		q, err = joined, nil
	}
	return q, err
}

// namesYear reports whether a request that seems to add an amount asks for a year's total. It does if the book holds
// money, and the number stands alone and is this year, last year or one in which the book has entries.
func (q request) namesYear(tx *store.Tx, by chat.Caller, now time.Time) bool {
	year, notYear := strconv.Atoi(q.rest)
	b, err := Open(tx, by, q.book)
	if q.verb != "add" || notYear != nil || err != nil || year > now.Year() || !b.holdsMoney(tx) {
		return false
	}
	return year >= min(now.Year()-1, cmp.Or(b.first(tx).At, now).Year())
}

func (q request) use() bot.Use {
	switch {
	case q.verb == "share", q.verb == "merge":
		return bot.Widens
	case q.query.Export || q.verb == "chart":
		return bot.Adjusts // it sends a file, which counts against a turn's allowance
	case bot.IsAny(q.verb, "report", "entries", "owes"), q.rest == "" && bot.IsAny(q.verb, "budget", "unit", "people"):
		return bot.Shows
	}
	return bot.Writes
}

// commandUse goes by the text alone. One that cannot be read may still turn out to start with a name of several words.
func commandUse(text string) bot.Use {
	q, err := readRequest(text, time.Now())
	switch {
	case err == nil:
		return q.use()
	case shelf.MayShare(text):
		return bot.Widens
	}
	return bot.Writes
}
