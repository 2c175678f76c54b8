package files

import (
	"crypto/rand"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/workspace"
	"brolly/memory"
)

// If outside content may have steered a command, the workspace is copied before it runs. The files that it changes
// or removes are kept in the copy, for Undo.

// undoCommandAction is the action of the button on such a command's receipt. Its argument is a commandUndo.
const undoCommandAction queue.Action = "undo command"

const (
	// keepCopiesFor is as long as the Undo button works.
	keepCopiesFor = 7 * 24 * time.Hour
	maxNamedPaths = 5
)

// pendingCopies holds the caller of each command that has no receipt yet, under the name of the command's copy.
var pendingCopies = store.NewTable[chat.Caller]("command_copies")

// commandUndo is the argument of the Undo button.
type commandUndo struct {
	Copy string           `json:"copy"`
	Lost workspace.Losses `json:"lost"`
	// Own lists the lost paths that were not outside content.
	Own []string `json:"own,omitempty"`
}

// copyAt returns the folder of a copy.
func (f Service) copyAt(by chat.Caller, name string) string {
	return filepath.Join(by.Scope.Undo(f.Home), name)
}

// canCopy reports whether there is time and room to copy the caller's workspace.
func (f Service) canCopy(by chat.Caller) bool {
	kept, err := workspace.New(by.Scope.Undo(f.Home), 0).Usage()
	return err == nil && kept < f.Workspaces.Quota && f.Workspaces.Of(by).CanCopy()
}

// copyWorkspace copies the caller's workspace and returns the copy's name. It records the copy, so that
// sendPendingReceipts finds it after a crash.
func (f Service) copyWorkspace(by chat.Caller) (string, error) {
	name := rand.Text()
	dir := f.copyAt(by, name)
	err := f.Workspaces.Of(by).CopyTo(dir)
	if err == nil {
		err = f.DB.Write(func(tx *store.Tx) { pendingCopies.Put(tx, by.Scope, name, by) })
	}
	if err != nil {
		os.RemoveAll(dir)
		return "", errors.New("nothing ran, because the workspace could not be copied first; check that the disk has room")
	}
	return name, nil
}

// commandReceipt returns the receipt for what a command has changed or removed. It is zero if that is nothing.
func (f Service) commandReceipt(by chat.Caller, name string, wasOwn func(path string) bool) (queue.Receipt, error) {
	dir := f.copyAt(by, name)
	lost, err := f.Workspaces.Of(by).Prune(dir)
	if err != nil {
		return queue.Receipt{}, err
	} else if len(lost) == 0 {
		return queue.Receipt{}, os.RemoveAll(dir)
	}
	paths := slices.Sorted(maps.Keys(lost))
	named := say.List(slices.Clone(paths[:min(len(paths), maxNamedPaths)]))
	if more := len(paths) - len(named); more > 0 {
		named = append(named, by.Lang.Say("and.more", more))
	}
	own := slices.DeleteFunc(paths, func(path string) bool { return !wasOwn(path) })
	return queue.Receipt{Text: by.Lang.Say("command.changed", named), Undo: queue.Undo(undoCommandAction, commandUndo{name, lost, own})}, nil
}

// sendReceipt sends the receipt of a command that failed or was cut short, since its turn will not send one.
func (f Service) sendReceipt(by chat.Caller, name string) error {
	receipt, err := f.commandReceipt(by, name, func(string) bool { return false })
	return errors.Join(err, f.DB.Write(func(tx *store.Tx) {
		pendingCopies.Delete(tx, by.Scope, name)
		if receipt.Text != "" {
			f.Outbox.Post(tx, by, queue.Message{}.WithReceipts(by.Lang, receipt)[0])
		}
	}))
}

// sendPendingReceipts sends the receipts of the commands that a kill cut short. Call it before any turn runs.
func (f Service) sendPendingReceipts() error {
	callers, err := store.Read(f.DB, func(tx *store.Tx) map[string]chat.Caller {
		callers := map[string]chat.Caller{}
		for ref := range pendingCopies.ScanAllScopes(tx, store.Ref{}) {
			if by, found := pendingCopies.Get(tx, ref.Scope, ref.Key); found {
				callers[ref.Key] = by
			}
		}
		return callers
	})
	for name, by := range callers {
		err = errors.Join(err, f.sendReceipt(by, name))
	}
	return err
}

// undoCommand restores the files that a command changed or removed.
func (f Service) undoCommand(r *bot.Request, record commandUndo) error {
	by := r.Caller
	place, dir := f.Workspaces.Of(by), f.copyAt(by, record.Copy)
	if _, err := os.Stat(dir); err != nil {
		return say.Error("button.gone")
	}
	var restored []string
	marking := place.BeforeWrite(func(name string) error {
		restored = append(restored, name)
		return f.DB.Write(func(tx *store.Tx) { place.Marks.Add(tx, name) })
	})
	if err := marking.Restore(dir, record.Lost); err != nil {
		return say.Error("command.not_undone", err)
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		reply := queue.Message{Own: true}
		for _, name := range restored {
			if !slices.Contains(record.Own, name) {
				reply.Own = false
			} else if place.Marks.Resolve(name) == name {
				place.Marks.Remove(tx, name)
			}
		}
		return reply.WithText(by.Lang.Say("command.undone", plaintext.Line(say.List(restored).In(by.Lang), 500))), nil
	})
}

// expireCopies deletes the copies whose buttons have expired.
func expireCopies(db *store.DB) (err error) {
	home := db.Home()
	for _, s := range scope.InHome(home) {
		copies, _ := os.ReadDir(s.Undo(home)) // it may have none
		for _, entry := range copies {
			if info, gone := entry.Info(); gone == nil && time.Since(info.ModTime()) > keepCopiesFor {
				err = errors.Join(err, os.RemoveAll(filepath.Join(s.Undo(home), entry.Name())))
			}
		}
	}
	return err
}

// forget removes the earlier versions of a scope's files that are kept for Undo and hold something.
func forget(tx *store.Tx, t memory.Target) {
	s, holds := t.Scope, t.Holds
	queue.DropChoices(tx, s, func(c queue.Choice) bool { return holds(workspace.EarlierText(c)) })
	dir := s.Undo(tx.Home())
	tx.OnCommit(func() {
		copies := workspace.New(dir, 0)
		for path := range (workspace.Marks{Dir: dir}).List() {
			data, _ := copies.Bytes(path, math.MaxInt32) // a folder has only its name
			if _, name, inCopy := strings.Cut(path, "/"); inCopy && (holds(name) || holds(workspace.Change{Before: data}.Text())) {
				os.RemoveAll(filepath.Join(dir, path))
			}
		}
	})
}
