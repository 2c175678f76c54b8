package records

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/currency"

	"brolly/bot"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/store"
)

const (
	commonUnits  = "usd cny eur gbp jpy hkd aud cad sgd btc dollars bucks pounds kg g lb km mi m min h ml l kcal bpm steps pages 斤 公里 米 分钟 小时 步 次 页 杯"
	chineseUnits = `(块钱|块|[美日欧港韩澳]?元|人民币|港币|英镑|泰铢|公斤|千克|公里|分钟|小时)`
)

var (
	amountAndRest = lazy.Compile(`(?s)^([$¥￥€£]?)([-+]?[\d.,]+)(\S*)\s*((\S*)\s*(.*))$`)
	leadingAmount = lazy.Compile(`^[$¥￥€£]?[\d０-９.．]+`)
	// After a space only a comma shows where a unit ends: "3 元宵" is a note.
	chineseUnit = lazy.CompileWords(`^(?:` + chineseUnits + `，?|\s+` + chineseUnits + `，|，)`)
	// yuanAndJiao matches 35块5 and 35块五毛, but not 35元2份 or 20块三明治.
	yuanAndJiao = lazy.CompileWords(`^(\d+)[块元](?:(\d)[毛角]?(\d?)[分钱]?($|[^\d.份个斤杯人张件瓶盒包])|([一二两三四五六七八九])(?:[毛角]钱?|\s|$))`)
	// scaled matches 2千元, 1.2万 and 1万2, but not 5千克.
	scaled = lazy.CompileWords(`^([$¥￥]?)(\d{1,9}(?:\.\d{1,4})?) ?([百千万])(?:(\d)[百千]?)?($|[\s，步]|` + chineseUnits + `)`)
	// restOfNumber matches a unit that is really more of the amount, as in 7:30, 120/80, 1h30 or 2万房租.
	restOfNumber = lazy.CompileWords(`^\D{1,2}\d|^[百千万](?:[^克米卡瓦焦]|$)`)
	// foreignMoney matches the Chinese name of a currency.
	foreignMoney = lazy.CompileWords(`(?:[元币镑铢盾刀]|卢布|卢比|法郎|美金)$`)
)

// Parse reads an amount as a person types it, such as "$3.50 tea", "71.5kg", "12 EUR lunch" or "３５元午饭".
// A word after a space is the unit only if it looks like one, so that "8 coffee" is a note.
func Parse(text string) (e Entry, ok bool) {
	amount := leadingAmount.FindString(text)
	text = asDecimal(bot.HalfWidth(amount) + text[len(amount):])
	if amount = leadingAmount.FindString(text); amount != "" {
		text = amount + chineseUnit.ReplaceAllString(text[len(amount):], "$1$2 ")
	}
	found := amountAndRest.FindStringSubmatch(text)
	if found == nil {
		return e, false
	}
	e = Entry{Amount: found[2], Unit: cmp.Or(found[1], found[3]), Note: found[4]}
	if word := found[5]; e.Unit == "" && isKnownUnit(word) {
		e.Unit, e.Note = word, found[6]
	}
	return e, true
}

// asDecimal rewrites an amount that starts a text, if it is said in the Chinese way.
func asDecimal(text string) string {
	if found := yuanAndJiao.FindStringSubmatch(text); found != nil {
		return found[1] + "." + cmp.Or(found[2]+found[3], plaintext.InDigits(found[5])) + "元" + found[4] + text[len(found[0]):]
	}
	found := scaled.FindStringSubmatch(text)
	if found == nil {
		return text
	}
	value := new(big.Rat).Add(exact(found[2]), exact("0."+found[4]+"0"))
	value.Mul(value, big.NewRat(map[string]int64{"百": 100, "千": 1000, "万": 10000}[han.Fold(found[3])], 1))
	places, _ := value.FloatPrec()
	return found[1] + value.FloatString(places) + found[5] + text[len(found[0]):]
}

func isCurrencyCode(word string) bool {
	_, err := currency.ParseISO(word)
	return err == nil && word == strings.ToUpper(word)
}

func isKnownUnit(word string) bool {
	lower := han.Fold(strings.ToLower(word))
	return isCurrencyCode(word) || sameUnits[lower] != "" || slices.Contains(strings.Fields(commonUnits), lower)
}

// holdsMoney goes by the book's name and its usual unit.
func (b Book) holdsMoney(tx *store.Tx) bool {
	usual := b.UsualUnit(tx)
	return bot.IsAny(allBooks.Key(b.Name), "expenses", "income") || isCurrencyCode(strings.ToUpper(usual)) || bot.IsAny(usual, "$", "¥", "￥")
}

// withoutFalseUnit moves to the note a word that was typed against the amount and is no unit, as in 35午饭.
func (b Book) withoutFalseUnit(tx *store.Tx, e Entry) (Entry, error) {
	chars, usual := utf8.RuneCountInString(e.Unit), b.UsualUnit(tx)
	isASCII := chars == len(e.Unit)
	switch {
	case e.Unit == "k" && b.holdsMoney(tx):
		return e, say.Error("record.amount", e.Amount+e.Unit)
	case chars == 0, chars == 1 && !b.holdsMoney(tx), strings.ContainsAny(e.Unit, "$¥￥百千万萬"), strings.EqualFold(e.Unit, usual):
	case isKnownUnit(e.Unit), isCurrencyCode(strings.ToUpper(e.Unit)), foreignMoney.MatchString(e.Unit), isASCII && restOfNumber.MatchString(e.Unit):
	case b.holdsMoney(tx), usual == "" && !isASCII && !strings.ContainsAny(e.Unit, "升卡米"):
		e.Unit, e.Note = "", plaintext.Join(" ", e.Unit, e.Note)
	}
	return e, nil
}

// unitMeant returns the unit that a word stands for in this book. It refuses one that holds more of the amount.
func (b Book) unitMeant(tx *store.Tx, e Entry) (string, error) {
	switch word := strings.ToLower(e.Unit); {
	case restOfNumber.MatchString(word) && !bot.IsAny(word, "m2", "m3"):
		return "", say.Error("record.one_number", plaintext.Line(e.Amount+e.Unit, 40))
	case word == "pounds" && b.holdsMoney(tx):
		return "GBP", nil
	case word == "pounds":
		return "lb", nil
	case word != "dollars" && word != "bucks":
		return e.Unit, nil
	}
	if usual := b.UsualUnit(tx); bot.IsAny(strings.ToUpper(usual), "$", "AUD", "CAD", "HKD", "NZD", "SGD", "TWD") {
		return usual, nil
	}
	return "USD", nil
}
