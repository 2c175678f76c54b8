package remember

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
)

const (
	factsPerPage = 15
	// listedMatches is how many facts are listed when several fit the words.
	listedMatches = 8
	// A number that is beyond the listing, and at least this large, is looked for in the facts, as a door code would be.
	leastNumberInFact = 100
)

// wordsToDrop returns what follows the verb, if the text of a /memory asks to drop a fact.
func wordsToDrop(text string) (words string, drops bool) {
	verb, words := bot.FirstWord(text)
	return strings.Trim(words, `"“”「」 `), bot.IsAny(verb, "drop", "delete", "remove", "删除", "删掉")
}

func memoryUse(text string) bot.Use {
	if _, drops := wordsToDrop(text); drops {
		return bot.Writes // what is left of the facts instructs the model later
	}
	return bot.Shows
}

// memory lists the facts, the newest first, or drops one.
func (f Service) memory(r *bot.Request) error {
	if words, drops := wordsToDrop(r.Text); drops {
		return f.drop(r, words)
	}
	page, err := strconv.Atoi(cmp.Or(bot.HalfWidth(r.Text), "1"))
	if err != nil {
		return say.Error("facts.how")
	}
	all, err := f.Facts(r.Caller, r.Prefs)
	if err != nil {
		return err
	}
	return r.Say(factsPage(r, all, page))
}

func factsPage(r *bot.Request, all []memory.Change, page int) queue.Message {
	if len(all) == 0 {
		return queue.Message{Own: true}.WithText(r.Lang.Say("facts.none"))
	}
	page = min(max(page, 1), (len(all)-1)/factsPerPage+1)
	from, to := (page-1)*factsPerPage, min(page*factsPerPage, len(all))
	var lines []string
	var choices []queue.Choice
	for i := from; i < to; i++ {
		fact := all[i].Removed
		line := fmt.Sprintf("%d. %s", i+1, plaintext.Line(fact.Full(), 400))
		if fact.Date != "" {
			line = r.Lang.Say("aside", line, fact.Date)
		}
		if all[i].Scope == scope.Household {
			line += " · " + r.Lang.Say("facts.household")
		}
		choice := queue.Undo(memory.UndoAction, all[i])
		choice.Label, choice.Word = r.Lang.Say("fact.delete", i+1), ""
		lines, choices = append(lines, line), append(choices, choice)
	}
	m := queue.Text(r.Lang.Say("facts.title", from+1, to, len(all)), strings.Join(lines, "\n"))
	m.Own = !slices.ContainsFunc(all[from:to], func(c memory.Change) bool { return !c.OwnFor(r.Caller.Scope) })
	m.Offer = &queue.Offer{}
	if r.Prefs.Seat.May(rights.Button(memory.UndoAction)) {
		m.Offer.Rows = slices.Collect(slices.Chunk(choices, 4))
	}
	if to < len(all) {
		m.Offer.Rows = append(m.Offer.Rows, []queue.Choice{queue.Typed(r.Lang.Say("more"), fmt.Sprint("/memory ", page+1))})
	}
	return m
}

// drop deletes one fact, and leaves the history alone. It takes the same right as the Delete button.
func (f Service) drop(r *bot.Request, words string) error {
	if err := r.Prefs.Seat.Check(rights.Button(memory.UndoAction), "/memory drop"); err != nil {
		return err
	}
	change, err := f.findFact(r.Caller, r.Prefs, words)
	if err != nil {
		return err
	}
	if change.Added.Text != "" {
		return f.dropPart(r, change)
	}
	return f.apply(r, change)
}

// dropPart replaces a fact with what is left of it.
func (f Service) dropPart(r *bot.Request, change memory.Change) error {
	if err := f.DB.Write(func(tx *store.Tx) { memory.NoteShared(tx, change.Added) }); err != nil {
		return err
	}
	if _, err := f.Change(r.Caller, r.Prefs, change); err != nil {
		return err
	}
	m := r.Receipt(queue.Receipt{
		Text: r.Lang.Say("fact.part_deleted", change.Added.Full(), change.Removed.Full()),
		Undo: queue.Undo(memory.UndoAction, change.Inverse()),
	})
	m.Own = change.OwnFor(r.Caller.Scope)
	return r.Say(m)
}

// keepingOtherParts narrows the deletion of a fact to the part that holds some words. A shared fact stays signed.
func keepingOtherParts(change memory.Change, words string) (memory.Change, error) {
	fact := change.Removed
	rest, err := corrected(fact.Unsigned(), words, "")
	if rest != "" {
		change.Added = fact
		change.Added.Text = rest + strings.TrimPrefix(fact.Text, fact.Unsigned())
	}
	return change, err
}

func (f Service) describeDrop(_ *store.Tx, by chat.Caller, prefs people.Prefs, text string) string {
	words, _ := wordsToDrop(text)
	change, err := f.findFact(by, prefs, words)
	if err != nil {
		return ""
	} else if change.Added.Text != "" {
		return prefs.Lang.Say("describe.replace_fact", change.Added.Full(), change.Removed.Full())
	}
	return prefs.Lang.Say("describe.drop_fact", change.Removed.Full())
}

// findFact returns the change that deletes one fact, named by its number in the listing or by some of its words.
// If the words are in one of several statements, the change keeps the others.
func (f Service) findFact(by chat.Caller, prefs people.Prefs, words string) (memory.Change, error) {
	all, err := f.Facts(by, prefs)
	if err != nil {
		return memory.Change{}, err
	} else if words == "" {
		return memory.Change{}, say.Error("facts.how")
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(bot.HalfWidth(words), "#")); err == nil {
		if 1 <= n && n <= len(all) {
			return all[n-1], nil
		} else if n < leastNumberInFact {
			return memory.Change{}, say.Error("fact.no_number", n)
		}
	}
	var facts []memory.Fact
	for _, change := range all {
		facts = append(facts, change.Removed)
	}
	switch found := memory.Matching(facts, words); len(found) {
	case 0:
		return memory.Change{}, say.Error("fact.no_match", plaintext.Line(words, 100))
	case 1:
		return keepingOtherParts(all[found[0]], words)
	default:
		return memory.Change{}, severalFacts(all, found, by.Scope, prefs.Lang)
	}
}

// severalFacts is the error that lists the facts at some positions. It gives only the number of a fact that somebody
// else shared, so that the error holds no outside content.
func severalFacts(all []memory.Change, positions []int, reader scope.ID, lang say.Lang) error {
	var lines []string
	for _, i := range positions[:min(len(positions), listedMatches)] {
		text := lang.Say("fact.of_another")
		if all[i].OwnFor(reader) {
			text = plaintext.Line(all[i].Removed.Full(), 200)
		}
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, text))
	}
	if len(positions) > listedMatches {
		lines = append(lines, lang.Say("and.more", len(positions)-listedMatches))
	}
	return say.Error("fact.several", strings.Join(lines, "\n"))
}
