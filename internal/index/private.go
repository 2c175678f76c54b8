package index

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// everydayWords say too little, one at a time, to give anything away.
const everydayWords = `address age answer app area article bad best big book business buy car card case change cheap check child city
	class code cold company compare cost country date detail drink early easy eat end english event example family fast favourite
	favorite find first food free friend full game group guide high history holiday home hot hour house idea information job keep
	large late latest learn level life light line list live local long love low main man meet minute money month move movie music
	name near news number office old online open order page part party pay people person phone place plan play point price problem
	question read recipe remind report result review room run school search send service set shop short show site small start state
	stay store story study summary summarise summarize table team test ticket top travel trip visit walk watch water weather
	website word work world write young
	时间 地方 地址 名字 号码 电话 手机 工作 公司 学校 朋友 家里 孩子 喜欢 提醒 记住 帮忙 东西 问题 价格 新闻 天气 推荐 附近 最新 最近
	现在 需要 查询 搜索 总结 内容 网站 网页 文章 小时 分钟 旅游 信息 办法 方法`

var (
	everyday = sync.OnceValue(func() Terms { return Terms{}.Add(everydayWords) })
	// label is the "my passport number is" that comes before what is private.
	label = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)\b(?:my|our) (?:[\pL'’-]+ ){1,4}?(?:is|are) |我们?家?的\p{Han}{1,8}?是`)
	})
)

// Secrets is the words of some private texts, and of what is known outside already.
type Secrets struct{ private, public Terms }

// NewSecrets learns the words of private texts, less those that public texts have too.
func NewSecrets(private, public []string) Secrets {
	s := Secrets{Terms{}, Terms{}.Add(public...)}
	for _, text := range private {
		s.private.Add(label().ReplaceAllString(text, " "))
	}
	maps.DeleteFunc(s.private, func(term string, _ bool) bool { return s.public[term] })
	return s
}

// Among returns the private terms that a text has.
func (s Secrets) Among(text string) (found []string) {
	for term := range (Terms{}).Add(text) {
		if s.private[term] {
			found = append(found, term)
		}
	}
	slices.Sort(found)
	return found
}

// In reports whether a query gives something private away: plainly, in pieces, or as what looks like a code.
func (s Secrets) In(query string) bool {
	found := s.Among(query)
	if len(found) > 1 || len(found) == 1 && !everyday()[found[0]] {
		return true
	}
	only := func(keep func(rune) bool) string {
		return strings.Map(func(r rune) rune {
			if keep(r) {
				return r
			}
			return -1
		}, fold(query))
	}
	digits, letters := only(unicode.IsDigit), only(unicode.IsLetter)
	numbers := slices.DeleteFunc(slices.Collect(maps.Keys(Terms{}.Add(query))), func(term string) bool { return !isNumber(term) || s.public[term] })
	for term := range s.private {
		runTogether := len(term) >= 6 && !everyday()[term] && strings.Contains(letters, term)
		if isNumber(term) {
			runTogether = len(term) >= 4 && strings.Contains(digits, term) ||
				len(term) >= 6 && slices.ContainsFunc(numbers, func(part string) bool { return strings.Contains(term, part) })
		}
		if runTogether {
			return true
		}
	}
	return slices.ContainsFunc(strings.Fields(query), s.isCode)
}

func isNumber(term string) bool { return strings.Trim(term, "0123456789") == "" }

// isCode reports whether a word that nothing public has could be something encoded.
func (s Secrets) isCode(word string) bool {
	const longNumber, longWord, manySwitches = 7, 20, 3
	var switches int
	var previous rune
	for _, r := range word {
		if unicode.IsDigit(r) && unicode.IsLetter(previous) || unicode.IsLetter(r) && unicode.IsDigit(previous) ||
			unicode.IsUpper(r) && unicode.IsLower(previous) {
			switches++
		}
		previous = r
	}
	// Chinese has no spaces, so its words say nothing by their shape.
	for term := range (Terms{}).Add(word) {
		if len(term) == utf8.RuneCountInString(term) && !s.public[term] && (switches >= manySwitches || len(term) >= longWord || isNumber(term) && len(term) >= longNumber) {
			return true
		}
	}
	return false
}
