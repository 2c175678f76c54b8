package skills

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
)

// A removed skill's folder is moved to the scope's undo folder. Whatever is there is deleted when its button expires,
// and /forget searches it.

const (
	removeSkill rights.Action = "remove a skill"
	undoRemove  queue.Action  = "undo skill removal"
)

// removal is what the Undo of a removal holds.
type removal struct {
	Name string `json:"name"`
	// Place is where the folder was, within the library. Kept is its name in the undo folder.
	Place string `json:"place"`
	Kept  string `json:"kept"`
}

// nameToRemove returns the skill that the text of /skills asks to remove, if any.
func nameToRemove(text string) string {
	if verb, name := bot.FirstWord(text); bot.IsAny(verb, "remove", "delete", "删除") {
		return Slug(name)
	}
	return ""
}

func skillsUse(text string) bot.Use {
	if nameToRemove(text) != "" {
		return bot.Writes
	}
	return bot.Shows
}

func describeRemoval(_ *store.Tx, _ chat.Caller, prefs people.Prefs, text string) string {
	return prefs.Lang.Say("skill.to_remove", nameToRemove(text))
}

func (f Service) remove(r *bot.Request, name string) error {
	if err := r.Prefs.Seat.Check(removeSkill, "/skills remove"); err != nil {
		return err
	}
	s, installed := f.Library.Installed(name)
	if !installed && isBuiltIn(name) {
		return say.Error("skill.built_in", name)
	} else if !installed {
		return say.Error("skill.unknown", name)
	}
	place, err := filepath.Rel(f.Library.dir, s.Dir)
	if err != nil {
		return err
	}
	record := removal{Name: name, Place: place, Kept: rand.Text()}
	if err := f.Library.move(s.Dir, f.keptAt(r.Caller, record)); err != nil {
		return say.Error("skill.not_removed", name, err)
	}
	wording := say.Phrase("skill.removed")
	if isBuiltIn(name) {
		wording = "skill.removed_copy"
	}
	return r.Say(r.Receipt(queue.Receipt{Text: wording.In(r.Lang, name), Undo: queue.Undo(undoRemove, record)}))
}

func (f Service) keptAt(by chat.Caller, record removal) string {
	return filepath.Join(by.Scope.Undo(f.Home), record.Kept, record.Name)
}

func (f Service) undoRemove(r *bot.Request, record removal) error {
	kept := f.keptAt(r.Caller, record)
	// A link may lead nowhere until it is back in its place. A folder may have lost its SKILL.md to /forget.
	info, err := os.Lstat(kept)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 && len(In(kept)) == 0 {
		return say.Error("button.gone")
	}
	if _, taken := f.Library.Installed(record.Name); taken {
		return say.Error("skill.changed_since", record.Name)
	}
	if err := f.Library.move(kept, filepath.Join(f.Library.dir, record.Place)); err != nil {
		return err
	}
	return sayOwn(r, r.Lang.Say("skill.restored", record.Name))
}

// move moves a skill's folder, or the link to it, into or out of the library.
func (l *Library) move(from, to string) error {
	defer l.expire()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return errors.Unwrap(os.Rename(from, to)) // without the paths
}

// sayOwn answers a button with a text that holds no outside content.
func sayOwn(r *bot.Request, text string) error {
	return r.Say(queue.Message{Own: true}.WithText(text))
}

// matches names the installed skills that hold the words of the owner's /forget. The whole household
// uses them, and the owner may have written them by hand, so /forget does not change them.
func (f Service) matches(_ *store.Tx, t memory.Target) (found []memory.Match) {
	for _, s := range f.Library.All() {
		if t.Scope == scope.Owner && s.File != "" && t.Holds(s.Text) {
			found = append(found, memory.Match{Stays: true, Line: t.Lang.Say("skill.holds_words", s.Name)})
		}
	}
	return found
}
