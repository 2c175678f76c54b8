package index

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Stop words and irregular forms decide what is stored, so a change to them
// needs a new format version.
const (
	stopWords = `a about above after again against all also am an and any are as at be because been before being
		below between both but by can cannot could did do does doing done down during each few for from further had has have having
		he her here hers herself him himself his how i if in into is it its itself just me might more most must my myself
		no nor not of off on once only or other our ours ourselves out over own same shall she should so some such
		than that the their theirs them themselves then there these they this those through to too under until up us
		very was we were what when where which while who whom whose why will with would you your yours yourself yourselves
		а бы в во вы где да для до его ее если же за и из или их к как когда кто ли меня мне мое мои мой моя мы
		на не но о он она они от по с со так то ты у что это я`
	stopChars = "的了是在我你他她它们吗呢吧啊呀么什这那哪和就都也很个"

	// givenNames are the stop words that count as names even at the start of a sentence, unless one of the pronouns
	// follows, as in "Will you".
	givenNames = " will can an "
	pronouns   = " i you he she it we they there this that "

	// irregularForms are those that a stemmer cannot find, each group led by its base.
	irregularForms = `become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,
		choose chose chosen,come came,draw drew drawn,drink drank drunk,drive drove driven,eat ate eaten,fall fell fallen,
		feed fed,feel felt,fight fought,find found,fly flew flown,forget forgot forgotten,get got gotten,give gave given,
		go went gone goes,grow grew grown,hear heard,hide hid hidden,hold held,keep kept,know knew known,lead led,learn learnt,
		lend lent,lose lost,make made,mean meant,meet met,pay paid,ride rode ridden,run ran,say said,see saw seen,sell sold,
		send sent,shoot shot,show shown,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,stand stood,
		steal stole stolen,swim swam,take took taken,teach taught,tell told,think thought,throw threw thrown,
		understand understood,wake woke,wear wore worn,win won,write wrote written,
		child children,foot feet,knife knives,man men,mouse mice,tooth teeth,wife wives,woman women`

	// Small talk is searched for like any word, but is no reason to bring up the past.
	smallTalk = `hi hello hey hiya yo bye goodbye thanks thx ty cheers please pls sorry welcome ok okay kk yes yeah yep yup nope nah
		sure fine good great nice cool awesome perfect right alright well wow oh ah hmm um lol haha hahaha really actually maybe
		much many lot little bit still already anyway never mind else something anything nothing everything thing kind type way one
		today tomorrow yesterday tonight morning afternoon evening night day week month year time now soon later ago last next
		go get make take give come put let see look know think want need like try use say tell ask talk mention remember help
		continue stop wait sound seem call may new dont im whats
		hola gracias bonjour salut merci hallo danke ciao grazie ola obrigado obrigada
		привет здравствуйте спасибо пока хорошо ладно нет ок завтра сегодня вчера`
	smallTalkChars = "好谢哈嗨嗯哦噢喔啦嘛行对不没有要会能可以请您再见早晚安上下午今明昨天怎样为还多一去来说想知道叫" +
		"继续收到白问题何안녕하세요감사합니다고마워네응은는이가을를에의뭐야내일"
	smallTalkThai = "สวัสดีครับ สวัสดีค่ะ ขอบคุณครับ ขอบคุณค่ะ ขอบคุณมาก โอเค อะไร"

	// Dates, times and the words of everyday requests count in a search, but two messages that share only those are
	// not about the same thing.
	commonWords = `january jan february feb march mar april apr june jun july jul august aug september sep sept october oct
		november nov december dec monday mon tuesday tue wednesday thursday thu friday fri saturday sunday weekday weekend
		two three four five six seven eight nine ten eleven twelve
		st nd rd th pm noon midnight hour minute min second date daily weekly monthly every
		remind reminder schedule plan happen set add list cancel delete remove change move show check find send start save`
	commonChars = "零一二两三四五六七八九十半年月日号周星期礼拜点分钟时每早晚上下中午今明昨后天提醒设置添加取消删除记住得帮安排"
)

type wordLists struct {
	// special maps a stop word to "" and an irregular form to its stem.
	special   map[string]string
	smallTalk map[string]bool
	common    map[string]bool
}

var lexicon = sync.OnceValue(func() wordLists {
	lists := wordLists{special: map[string]string{}, smallTalk: map[string]bool{}, common: map[string]bool{}}
	for word := range strings.FieldsSeq(stopWords) {
		lists.special[word] = ""
	}
	for group := range strings.SplitSeq(irregularForms, ",") {
		forms := strings.Fields(group)
		for _, form := range forms[1:] {
			lists.special[form] = regularStem(forms[0], latin)
		}
	}
	for word := range strings.FieldsSeq(smallTalk) {
		lists.smallTalk[regularStem(firstRun(word))] = true
	}
	for word := range strings.FieldsSeq(commonWords) {
		lists.common[regularStem(word, latin)] = true
	}
	return lists
})

func isStopChar(char string) bool { return strings.Contains(stopChars, char) }

// isTopical reports whether a term can tell what a message is about.
func isTopical(term string) bool {
	first, size := utf8.DecodeRuneInString(term)
	switch kind := scriptOf(first); {
	case unicode.IsUpper(first): // See nameTerm.
		return false
	case kind == digit:
		return len(term) > 2
	case kind < hanOrKana:
		return size < len(term) && !lexicon().smallTalk[term]
	case kind == southeastAsian:
		return !strings.Contains(smallTalkThai, term)
	case strings.ContainsAny(term, stopChars), size == len(term) && (first == 'ー' || unicode.Is(unicode.Katakana, first)):
		return false
	}
	// Hiragana mostly spells grammar, and a pair with it mostly straddles two words.
	return !strings.ContainsFunc(term, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }) &&
		strings.ContainsFunc(term, func(r rune) bool { return !strings.ContainsRune(smallTalkChars, r) })
}

// isCommon reports whether a term is a year, or one of the common words.
func isCommon(term string) bool {
	if year, err := strconv.Atoi(term); err == nil {
		return 1900 <= year && year < 2100
	}
	return lexicon().common[term] || strings.Trim(term, commonChars) == ""
}
