package remember

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
)

const factsPerPage = 15

// memory lists the facts, the newest first. Each button holds the change that deletes one.
func (f Service) memory(r *bot.Request) error {
	sources := []scope.ID{r.Caller.Scope}
	if r.Prefs.Seat.May(rights.ReadHousehold) {
		sources = append(sources, scope.Household)
	}
	var all []memory.Change
	for _, source := range sources {
		facts, err := f.Memory.Facts.List(source)
		if err != nil {
			return err
		}
		for _, fact := range slices.Backward(facts) {
			all = append(all, memory.Change{Scope: source, Removed: fact})
		}
	}
	if len(all) == 0 {
		return r.Tell(say.FactsNone)
	}
	page, _ := strconv.Atoi(bot.Narrow(r.Text))
	page = min(max(page, 1), (len(all)-1)/factsPerPage+1)
	return r.Say(factsPage(r, all, page))
}

func factsPage(r *bot.Request, all []memory.Change, page int) queue.Message {
	from, to := (page-1)*factsPerPage, min(page*factsPerPage, len(all))
	var lines []string
	var choices []queue.Choice
	for i := from; i < to; i++ {
		fact := all[i].Removed
		line := fmt.Sprintf("%d. %s", i+1, plaintext.Line(fact.Text, 400))
		if fact.Date != "" {
			line = say.Aside.In(r.Lang, line, fact.Date)
		}
		if all[i].Scope == scope.Household {
			line += " · " + say.FactsHousehold.In(r.Lang)
		}
		choice := queue.Undo(memory.UndoAction, all[i])
		choice.Label, choice.Word = say.FactDelete.In(r.Lang, i+1), ""
		lines, choices = append(lines, line), append(choices, choice)
	}
	m := queue.Text(say.FactsTitle.In(r.Lang, from+1, to, len(all)), strings.Join(lines, "\n"))
	m.Offer = &queue.Offer{}
	if r.Prefs.Seat.May(rights.Button(memory.UndoAction)) {
		m.Offer.Rows = slices.Collect(slices.Chunk(choices, 4))
	}
	if to < len(all) {
		m.Offer.Rows = append(m.Offer.Rows, []queue.Choice{queue.Typed(say.More.In(r.Lang), fmt.Sprint("/memory ", page+1))})
	}
	return m
}

// signed names who shares a text, with their role, since anyone can take any name.
func signed(text string, by chat.Caller, lang say.Lang) string {
	who := slices.DeleteFunc(say.List{by.User.Called(), by.Role.In(lang)}, func(part string) bool { return part == "" })
	return say.FactAuthor.In(lang, text, who)
}

// save is /remember and /share.
func (f Service) save(r *bot.Request) error {
	change := memory.Change{Scope: r.Caller.Scope}
	text := r.Text
	how := say.RememberHow
	if r.Name == "share" {
		change.Scope = scope.Household
		text = signed(text, r.Caller, r.Lang)
		how = say.ShareHow
	}
	if r.Text == "" {
		return how.Err()
	}
	var err error
	if change.Added, err = memory.NewFact(text, r.Prefs.Now()); err != nil {
		return err
	}
	if change.Scope == scope.Household {
		change.Added.Author = r.Caller.Person
	}
	saved, err := f.Memory.Facts.Remember(change, r.Lang)
	if err != nil {
		return say.FactNotSaved.Err(err)
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		memory.NoteShared(tx, change.Added)
		return r.Receipt(saved), nil
	})
}

// changeFact deletes a fact, or undoes an earlier change.
func (f Service) changeFact(r *bot.Request) error {
	var change memory.Change
	if err := json.Unmarshal([]byte(r.Text), &change); err != nil {
		return err
	}
	gone := change.Removed.Text
	if change.Scope == scope.Household && gone != "" && change.Removed.Author != r.Caller.Person && !r.Prefs.Seat.May(rights.DropOthersFacts) {
		return say.FactNotYours.Err()
	}
	if change.Added.Text != "" {
		saved, err := f.Memory.Facts.Remember(change, r.Lang)
		if err != nil {
			return say.FactNotSaved.Err(err)
		}
		return r.Say(queue.Text(saved.Text))
	}
	if _, err := f.Memory.Facts.Apply(change); err != nil {
		return err
	}
	return r.Say(r.Receipt(queue.Receipt{
		Text: say.FactDeleted.In(r.Lang, gone),
		Undo: queue.Undo(memory.UndoAction, change.Inverse()),
	}))
}

func (f Service) log(r *bot.Request) error {
	day, err := memory.Day(bot.Narrow(r.Text), r.Now())
	if err != nil {
		return err
	}
	return r.Report(func(tx *store.Tx) []string {
		date := day.Format(time.DateOnly)
		lines := []string{say.LogTitle.In(r.Lang, date)}
		for _, line := range memory.LogOf(tx, r.Caller.Scope, day) {
			lines = append(lines, line.In(r.Lang))
		}
		if len(lines) == 1 {
			return []string{say.LogEmpty.In(r.Lang, date)}
		}
		return lines
	})
}

func (f Service) askToForget(r *bot.Request) error {
	question, err := f.finder.Ask(r.Caller, r.Prefs.Seat, r.Text)
	if err != nil {
		return err
	}
	return r.Say(question)
}
