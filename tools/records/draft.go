package records

import (
	"cmp"
	"strings"
	"time"

	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
)

// draft is an entry as it was typed, with its people still to be found.
type draft struct {
	Entry
	payer string
	// payee is who was repaid. If orNote is set and nobody has that name, orNote is the note, as in "Sam paid rent 30".
	payee, orNote string
	split         *split
}

// Parts of the patterns below.
const (
	somebody = `[\pL@][^\s,，]*?(?: \pL[^\s,，]*?)??`
	anAmount = `[$¥￥€£]?[-\d０-９]`
)

var (
	categoryClause = lazy.CompileWords(`(?i)(?:(^|[\s,，\p{Han}])[#＃]|(?:^|[\s,，]+)(?:category[\s:=]+|(?:分类|类别)(?:[\s:：]+|为)))(\pL[^\s,，]*)`)
	payerClause    = lazy.CompileWords(`(?i)(?:^|[\s,，]+)(?:paid by (` + somebody + `)(\s+split\b|\s*[,，]|\s*$)|([^\s,，]+?) ?(?:付的|垫的|垫付)([\s,，]|$))|[,，]\s*(` + somebody + `) paid(\s+split\b|\s*[,，]|\s*$)`)
	paymentMethod  = lazy.CompileWords(`(?i)^(?:.*\bcard|cash|che(?:ck|que)|.*\btransfer|.*\bdebit|paypal|.*\bpay|visa|alipay|wechat|用?(?:微信|支付宝|现金|花呗|.*卡))$`)

	// Each opening names who paid, and is followed by the amount.
	openings = []*lazy.Regexp{
		lazy.Compile(`(?i)^(?:(?P<payer>` + somebody + `) )?(?P<verb>paid|repaid|gave|sent)(?P<back> back)? (?P<rest>` + anAmount + `\S*(?: \S+)??)(?P<back> back)? (?P<note>to (?P<payee>` + somebody + `))$`),
		lazy.Compile(`(?is)^(?:(?P<payer>` + somebody + `) )?(?:paid|spent) (?P<rest>` + anAmount + `.*)$`),
		lazy.Compile(`(?is)^(?:(?P<payer>` + somebody + `) )??(?P<verb>paid|repaid|gave|sent)(?P<back> back)? (?P<note>(?P<payee>` + somebody + `))(?P<back> back)? (?P<rest>` + anAmount + `.*)$`),
		lazy.CompileWords(`(?s)^(?P<payer>\S*?)\s*(?:垫付|付|垫|出)了?\s*(?P<rest>` + anAmount + `.*)$`),
		lazy.CompileWords(`(?s)^(?P<payer>\S*?)\s*(?:(?P<back>还)了?给?|[转付]?给)了?\s*(?P<note>(?P<payee>\S+\s|\D+?))\s*(?P<rest>` + anAmount + `.*)$`),
	}
)

// readDraft reads an entry, or the changes to one. A text with no amount is taken for a note.
func readDraft(text string, now time.Time) (d draft) {
	category, text := cutCategory(text)
	text = d.cutDay(d.cutPayer(d.cutDay(text, now)), now)
	d.split, text = cutSplit(text)
	text = d.cutOpening(d.cutDay(text, now))
	e, hasAmount := Parse(text)
	if !hasAmount {
		e.Note = text
	} else if d.payer != "" {
		e.Note = strings.TrimPrefix(e.Note, "for ")
	}
	d.Amount, d.Unit, d.Note, d.Category = e.Amount, e.Unit, e.Note, category
	return d
}

func cutCategory(text string) (category, rest string) {
	found := categoryClause.FindStringSubmatch(text)
	if found == nil {
		return "", text
	}
	return found[2], strings.Trim(strings.Replace(text, found[0], strings.TrimSpace(found[1]), 1), " ,，")
}

func (d *draft) cutPayer(text string) (rest string) {
	found := payerClause.FindStringSubmatch(text)
	if found == nil || paymentMethod.MatchString(found[1]+found[3]+found[5]) {
		return text
	}
	d.payer = found[1] + found[3] + found[5]
	return strings.Trim(strings.Replace(text, found[0], found[2]+found[4]+found[6], 1), " ,，")
}

// cutOpening takes the words before the amount from a text such as "Sam paid 30" or "小明还给我 30".
func (d *draft) cutOpening(text string) (rest string) {
	if leadingAmount.MatchString(text) {
		return text
	}
	for _, opening := range openings {
		parts := map[string]string{}
		for i, part := range opening.FindStringSubmatch(text) {
			parts[opening.Compiled().SubexpNames()[i]] += strings.TrimSpace(part)
		}
		if len(parts) == 0 {
			continue
		}
		if d.payee = parts["payee"]; !paymentMethod.MatchString(parts["payer"]) {
			d.payer = cmp.Or(parts["payer"], d.payer)
		}
		if parts["back"] == "" && !strings.EqualFold(parts["verb"], "repaid") {
			d.orNote = parts["note"]
		}
		return parts["rest"]
	}
	return text
}

// entry finds the draft's people, and returns the entry.
func (d draft) entry(r roster) (e Entry, err error) {
	e = d.Entry
	if d.payer != "" {
		payer, err := r.find(d.payer)
		if err != nil {
			return e, err
		}
		e.setPayer(payer)
	}
	switch {
	case d.orNote != "" && len(r.known(d.payee)) == 0:
		e.Note = plaintext.Join(" ", d.orNote, e.Note)
	case d.payee != "":
		payee, err := r.find(d.payee)
		if err == nil && (d.split != nil || payee.is(cmp.Or(e.payer(), r.f.me(r.tx, r.by)))) {
			err = say.Error("records.settle_how")
		}
		e.Shares, e.Repays = evenly([]Party{payee}), true
		return e, err
	}
	if d.split != nil && !d.split.isMeant(r) {
		e.Note = plaintext.Join(" ", e.Note, d.split.text)
	} else if d.split != nil {
		e.Shares, err = d.split.shares(r, e.payer())
	}
	return e, err
}

var (
	// noteThenAmount matches a text with one number, which follows some words.
	noteThenAmount = lazy.Compile(`^([^\d０-９]*?\p{Han}|[^\d０-９]+?[\s:：,，])\s*(` + anAmount + `.*)$`)
	// beforeAmount matches what joins a note to its amount.
	beforeAmount = lazy.CompileWords(`(?i)(?: (?:for|cost|was)|[花用]了|花费)?[\s:：,，]*$`)
	// noNote matches the words that make the number after them a count or an entry's.
	noNote = lazy.CompileWords(`(?i)^(?:last|past|since|from|top|show|undo|entry|entries|list|chart|export|最近|过去|撤销|明细|第)$`)
)

// readAmountLast finds the amount at the end of a draft that has only a note, such as "lunch 12 EUR" or "午饭35".
func (d *draft) readAmountLast() {
	found := noteThenAmount.FindStringSubmatch(d.Note)
	if found == nil {
		return
	}
	e, ok := Parse(found[2])
	note := beforeAmount.ReplaceAllString(found[1], "")
	if ok && e.Note == "" && (e.Unit == "" || isKnownUnit(e.Unit) || strings.Trim(e.Unit, "$¥￥€£") == "") && !noNote.MatchString(note) {
		d.Amount, d.Unit, d.Note = e.Amount, e.Unit, note
	}
}
