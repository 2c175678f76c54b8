package skills

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"brolly/bot"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/tools"
)

const undoSave queue.Action = "undo skill"

type saveArgs struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty" jsonschema:"When to use it; a new skill needs one"`
	Old         string `json:"old,omitempty" jsonschema:"To change a part: the exact passage that body replaces"`
	Body        string `json:"body" jsonschema:"The instructions"`
}

// saved is what the Undo of a saved skill holds.
type saved struct {
	Name string `json:"name"`
	// Before is the earlier SKILL.md, if Existed. It is a string so that /forget can read it.
	Existed bool   `json:"existed,omitempty"`
	Before  string `json:"before,omitempty"`
	// AfterSum tells whether the skill has been changed again since.
	AfterSum string `json:"after_sum"`
}

func sum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func (f Service) assessSave(_ tools.Call, args saveArgs) (tools.Action, error) {
	d, err := f.Library.draft(args)
	return tools.Action{Exact: d.shown()}, err
}

func (f Service) describeSave(call tools.Call, args saveArgs) string {
	d, _ := f.Library.draft(args) // assessSave has passed it
	wording := say.Phrase("skill.to_install")
	if d.earlier.File != "" {
		wording = "skill.to_change"
	} else if d.earlier.Name != "" {
		wording = "skill.to_override"
	}
	return wording.In(call.Prefs.Lang, d.name)
}

func (f Service) save(_ context.Context, call tools.Call, args saveArgs) (tools.Result, error) {
	d, err := f.Library.draft(args)
	if err != nil {
		return tools.Result{}, err
	}
	defer f.Library.expire()
	if err := plaintext.WriteFile(d.file, d.text); err != nil {
		return tools.Result{}, err
	}
	record := saved{Name: d.name, Existed: d.earlier.File != "", AfterSum: sum(d.text)}
	if record.Existed {
		record.Before = d.earlier.Text
	}
	wording := say.Phrase("skill.saved")
	if d.earlier.Name != "" {
		wording = "skill.changed"
	}
	receipt := queue.Receipt{Text: wording.In(call.Prefs.Lang, d.name), Undo: queue.Undo(undoSave, record)}
	return tools.Result{Text: "Saved.", Own: true, SkipIndex: true, Receipt: receipt}, nil
}

func (f Service) undoSave(r *bot.Request, record saved) error {
	f.Library.expire() // the owner may have edited the file a moment ago
	defer f.Library.expire()
	s, installed := f.Library.Installed(record.Name)
	if !installed || sum(s.Text) != record.AfterSum {
		return say.Error("skill.changed_since", record.Name)
	}
	if err := restore(s.File, record); err != nil {
		return err
	}
	if record.Existed || isBuiltIn(record.Name) {
		return sayOwn(r, r.Lang.Say("skill.restored", record.Name))
	}
	return sayOwn(r, r.Lang.Say("skill.removed", record.Name))
}

// restore puts back the earlier SKILL.md, or removes the file if there was none.
func restore(file string, record saved) error {
	if record.Existed {
		return plaintext.WriteFile(file, record.Before)
	}
	err := os.Remove(file)
	_ = os.Remove(filepath.Dir(file)) // the folder stays if the owner has put other files in it
	return err
}
