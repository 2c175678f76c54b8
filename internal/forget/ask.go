package forget

import (
	"slices"
	"strings"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/workspace"
	"brolly/memory"
)

const (
	maxWordsChars = 200
	shownMatches  = 10
	// questionLife is short, because what the question lists goes out of date.
	questionLife = time.Hour
)

// Ask returns the question that shows what would go.
func (f Finder) Ask(by chat.Caller, seat rights.Seat, words string) (m queue.Message, err error) {
	r, lang := request{By: by, Words: strings.Trim(words, " \t\n\"“”'‘’「」")}, by.Lang
	switch {
	case len([]rune(r.Words)) > maxWordsChars:
		return m, say.Error("forget.too_long", maxWordsChars)
	case r.holds() == nil:
		return m, say.Error("forget.how")
	case r.everything() && !seat.May(rights.ForgetEverything):
		return m, say.Error("forget.group_owner")
	case r.everything():
		if m, err = store.Read(f.DB, r.askAboutEverything); err != nil {
			return m, err
		}
	default:
		if err = f.DB.RetryAfterSalvage(func() (err error) { m, err = f.matches(r); return err }); err != nil {
			return m, err
		}
	}
	m = m.WithText(lang.Say("forget.beyond"), f.files(r))
	m.Offer = queue.Ask(queue.Choice{Label: lang.Say("forget.yes"), Action: Action, Arg: r.Words, Word: "approve"}, queue.Cancel(lang))
	m.Offer.Expires = time.Now().Add(questionLife)
	return m, nil
}

// askAboutEverything warns somebody who uses the web app, since that may be their only way in.
func (r *request) askAboutEverything(tx *store.Tx) queue.Message {
	s, lang := r.By.Scope, r.By.Lang
	m := queue.Text(lang.Say("forget.all_ask"))
	if len(people.Passes(tx, s, people.Session))+len(people.Passes(tx, s, people.Token)) > 0 {
		m = m.WithText(lang.Say("forget.signs_out"))
	}
	return m
}

func (f Finder) matches(r request) (m queue.Message, err error) {
	found, err := f.find(r)
	if err != nil {
		return m, err
	}
	lang := r.By.Lang
	err = f.DB.View(func(tx *store.Tx) error {
		history, jobs := memory.Matches(tx, found.target), found.jobs(tx)
		if found.isEmpty(tx, history) {
			m = queue.Text(lang.Say("forget.ask_unseen", r.Words))
			return nil
		}
		var kept, staying, lines []string
		for _, match := range found.matches {
			if match.Stays {
				staying = append(staying, match.Line)
			} else if match.Line != "" {
				kept = append(kept, match.Line)
			}
		}
		later := slices.DeleteFunc(found.target.Derivatives.LaterReplies(), func(reply string) bool { return slices.Contains(history.Latest, reply) })
		for _, text := range slices.Concat(kept, jobs, history.Latest, later) {
			lines = append(lines, "• "+plaintext.Line(text, 120))
		}
		m = queue.Text(lang.Say("forget.ask", r.Words), firstFew(lines, lang), lang.Say("forget.counts", len(kept), history.Count, len(jobs)))
		m = m.WithText(firstFew(staying, lang))
		return nil
	})
	return m, err
}

func firstFew(lines []string, lang say.Lang) string {
	if more := len(lines) - shownMatches; more > 0 {
		lines = append(lines[:shownMatches], lang.Say("and.more", more))
	}
	return strings.Join(lines, "\n")
}

// files lists the workspace's files that hold the words or are named by them.
func (f Finder) files(r request) string {
	dir := r.By.Scope.Workspace(f.DB.Home())
	_, paths, _ := workspace.New(dir, 0).Find("", r.Words) // a missing workspace has no files
	named, listing := r.holds(), workspace.Marks{Dir: dir}.List()
	for path := range listing {
		if !listing.IsFolder(path) && named(path) {
			paths = append(paths, path)
		}
	}
	// The copy of a long message goes with the message.
	copies, _ := store.Read(f.DB, func(tx *store.Tx) []string { return memory.MessageFiles(tx, r.By.Scope, named) })
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(copies, path) })
	if slices.Sort(paths); len(paths) == 0 {
		return ""
	}
	return r.By.Lang.Say("forget.files", firstFew(slices.Compact(paths), r.By.Lang))
}
