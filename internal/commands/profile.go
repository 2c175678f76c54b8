package commands

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"brolly/bot"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// undoSetting is the action of the Undo under a changed setting.
const undoSetting queue.Action = "undo setting"

// profileChange is what Undo needs: the earlier value of each field that a command changed, by its JSON name.
// Fields that have changed since in other ways are left alone.
type profileChange struct {
	Scope  scope.ID                   `json:"scope"`
	Before map[string]json.RawMessage `json:"before"`
}

// fieldsOf returns a profile's fields that are set.
func fieldsOf(p people.Profile) (fields map[string]json.RawMessage) {
	text, _ := json.Marshal(p) // a profile is plain data
	_ = json.Unmarshal(text, &fields)
	return fields
}

// changeProfile edits a profile and returns the Undo. That has no Action if nothing changed.
func changeProfile(tx *store.Tx, whose scope.ID, edit func(*people.Profile)) (undo queue.Choice) {
	people.Change(tx, whose, func(p *people.Profile) {
		before := fieldsOf(*p)
		edit(p)
		after := fieldsOf(*p)
		change := profileChange{whose, map[string]json.RawMessage{}}
		for _, name := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
			if !bytes.Equal(before[name], after[name]) {
				change.Before[name] = before[name]
			}
		}
		if len(change.Before) > 0 {
			undo = queue.Undo(undoSetting, change)
		}
	})
	return undo
}

func (s *Set) undoSetting(r *bot.Request, change profileChange) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		var err error
		people.Change(tx, change.Scope, func(p *people.Profile) {
			fields := fieldsOf(*p)
			maps.Copy(fields, change.Before)
			text, _ := json.Marshal(fields) // they were read as JSON
			*p = people.Profile{}
			err = json.Unmarshal(text, p)
		})
		return queue.Message{Own: true}.WithText(s.languageNow(tx, r).Say("setting.undone")), err
	})
}
