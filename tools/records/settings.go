package records

import (
	"cmp"
	"strings"

	"brolly/bot"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
)

func isNone(text string) bool {
	return bot.IsOff(text) || bot.IsAny(strings.ToLower(text), "none", "auto", "remove", "delete", "clear", "取消", "删除", "自动")
}

// setting is the reply that shows a setting. If the command changed it, before is the text that would set it back.
func (c command) setting(text, before string, own bool) queue.Message {
	if c.q.rest == "" {
		return queue.Message{Own: own}.WithText(text)
	}
	return c.reply(queue.Receipt{Text: "✓ " + text, Undo: allBooks.UndoBy(c.book.place(), c.q.verb+" "+cmp.Or(before, "off"))}, own)
}

var (
	monthlyWords  = lazy.CompileWords(`(?i)^(?:to |of |is |[为是])|\s*(?:(?:\b(?:a|per|each|every) |/)month|monthly|每个?月|/月)\s*`)
	thousandsMark = lazy.Compile(`^\D?\d{1,3}(?:,\d{3})+\b`)
)

func (c command) budget() (queue.Message, error) {
	before := c.book.Settings(c.tx).Budget
	if c.q.rest != "" {
		text := monthlyWords.ReplaceAllString(c.q.rest, "")
		e, ok := Parse(thousandsMark.ReplaceAllStringFunc(text, strings.NewReplacer(",", "").Replace))
		if e.Unit == "" && !strings.Contains(e.Note, " ") && !bot.IsAny(e.Note, "weekly", "daily", "yearly", "每周", "每天", "每年") {
			e.Unit, e.Note = e.Note, ""
		}
		if !isNone(text) && (!ok || e.Note != "" || bot.IsAny(e.Unit, "k", "千", "万")) {
			return queue.Message{}, say.Error("records.budget_how")
		}
		if err := c.book.SetBudget(c.tx, c.by, c.r.Prefs, e.Amount, e.Unit); err != nil {
			return queue.Message{}, err
		}
	}
	text := c.r.Lang.Say("records.no_budget", c.book.Title(c.r.Lang), say.Phrase("records.budget_how"))
	if s, hasBudget := c.book.Standing(c.tx, c.r.Prefs.Now()); hasBudget {
		text = s.text(c.book, c.r.Lang) + "\n" + c.r.Lang.Say("records.budget_warns")
	}
	return c.setting(text, plaintext.Join(" ", before.Amount, before.Unit), true), nil
}

func (c command) unit() (queue.Message, error) {
	before, chosen := c.book.Settings(c.tx).Unit, c.q.rest
	if isNone(chosen) {
		chosen = ""
	}
	if c.q.rest != "" {
		if err := c.book.SetUnit(c.tx, chosen); err != nil {
			return queue.Message{}, err
		}
	}
	unit := c.book.UsualUnit(c.tx)
	text := c.r.Lang.Say("records.unit", c.book.Title(c.r.Lang), cmp.Or(unit, "—"))
	return c.setting(text, before, isPlainUnit(unit)), nil
}

func (c command) people() (queue.Message, error) {
	before := c.book.Settings(c.tx).People
	if c.q.rest != "" {
		chosen, err := c.chosenPeople()
		if err == nil {
			err = c.book.SetSharers(c.tx, chosen)
		}
		if err != nil {
			return queue.Message{}, err
		}
	}
	sharers := c.f.Sharers(c.tx, c.by, c.book)
	text := c.r.Lang.Say("records.people", c.book.Title(c.r.Lang), names(sharers))
	return c.setting(text, strings.Join(names(before), ", "), c.book.ownsNames(c.tx, c.by, sharers)), nil
}

func (c command) chosenPeople() (chosen []Party, err error) {
	if isNone(c.q.rest) {
		return nil, nil
	}
	for _, n := range readNames(bot.HalfWidth(c.q.rest)) {
		if n.weight != "" || len(chosen) == maxParties {
			return nil, say.Error("records.bad_people", maxParties)
		}
		p, err := c.findOrAdd(n.name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, p)
	}
	return chosen, nil
}
