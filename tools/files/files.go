// Package files holds the tools that work in a scope's workspace: reading,
// writing, finding and sending files, and running commands beside them.
package files

import (
	"context"
	"errors"
	"slices"
	"strings"

	"brolly/bot"
	"brolly/internal/document/write"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/workspace"
	"brolly/internal/workspace/media"
	"brolly/tools"
)

// undoAction is the action of the button on a file's receipt. Its argument is a fileChange.
const undoAction queue.Action = "undo file"

func (f Service) tools() []tools.Tool {
	return []tools.Tool{
		tools.New(tools.Spec[readArgs]{
			Name:        "read_file",
			Run:         f.read,
			Description: "Read a workspace file, document, picture or folder.",
		}),
		tools.New(tools.Spec[findArgs]{
			Name:        "find_files",
			OwnErrors:   true,
			Deferred:    true,
			Run:         f.find,
			Description: "Find workspace files by name, content or both.",
		}),
		tools.New(tools.Spec[writeArgs]{
			Name:        "write_file",
			Assess:      f.assessWrite,
			Describe:    describeWrite,
			Run:         f.write,
			Description: "Write a file. Markdown makes .docx/.pdf, CSV .xlsx.",
		}),
		tools.New(tools.Spec[editArgs]{
			Name:        "edit_file",
			Assess:      f.assessEdit,
			Describe:    describeEdit,
			Run:         f.edit,
			Description: "Replace old, found once in a file.",
		}),
		tools.New(tools.Spec[sendArgs]{
			Name:        "send_file",
			Effect:      tools.Send,
			OwnErrors:   true,
			Replayable:  true,
			Describe:    describeSend,
			Run:         f.send,
			Description: "Send a file to the chat.",
		}),
		tools.New(tools.Spec[commandArgs]{
			Name:        "run_command",
			Assess:      f.assessCommand,
			Describe:    f.describeCommand,
			OwnErrors:   true,
			Run:         f.command,
			Description: "Run shell in the workspace: sandboxed, offline. network and host ask the owner." + mainPrograms(),
		}),
	}
}

type readArgs struct {
	Path  string `json:"path"`
	From  int    `json:"from,omitempty" jsonschema:"First line"`
	Lines int    `json:"lines,omitempty"`
}

func (f Service) read(ctx context.Context, call tools.Call, args readArgs) (tools.Result, error) {
	place := f.Workspaces.Of(call.Caller)
	name, err := place.Clean(args.Path)
	if err != nil {
		return tools.Result{Own: true}, err
	}
	content, err := media.Keeper{Dir: place.Dir}.Show(ctx, name, args.From, args.Lines)
	return tools.Result{Text: content.About, Pictures: content.Pictures, Own: f.own(place, append(place.Entries(name), name)...), SkipIndex: true}, err
}

// own reports whether some of a place's paths are known to be free of outside content.
func (f Service) own(place workspace.Marked, paths ...string) bool {
	own, err := store.Read(f.DB, func(tx *store.Tx) bool { return place.Marks.OwnPaths(tx, paths...) })
	return own && err == nil
}

type findArgs struct {
	Name       string `json:"name,omitempty" jsonschema:"Part of a path, or a glob"`
	Containing string `json:"containing,omitempty"`
}

func (f Service) find(_ context.Context, call tools.Call, args findArgs) (tools.Result, error) {
	place := f.Workspaces.Of(call.Caller)
	text, paths, err := place.Find(args.Name, args.Containing)
	return tools.Result{Text: text, Own: f.own(place, paths...), SkipIndex: true}, err
}

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	Mode    string `json:"mode,omitempty" jsonschema:"create (default), append, replace"`
}

var writeModes = map[string]workspace.Mode{
	"":        workspace.Create,
	"create":  workspace.Create,
	"append":  workspace.Append,
	"replace": workspace.Replace,
}

func (f Service) assessWrite(call tools.Call, args writeArgs) (tools.Action, error) {
	return tools.Action{Risk: f.riskOfChange(call, args.Path), Exact: args.Content}, nil
}

func describeWrite(call tools.Call, args writeArgs) string {
	wording := map[workspace.Mode]say.Phrase{
		workspace.Create:  "file.to_create",
		workspace.Append:  "file.to_append",
		workspace.Replace: "file.to_replace",
	}[writeModes[args.Mode]]
	if args.Content == "" && writeModes[args.Mode] == workspace.Replace {
		wording = "file.to_empty"
	}
	return wording.In(call.Prefs.Lang, args.Path)
}

func (f Service) write(_ context.Context, call tools.Call, args writeArgs) (tools.Result, error) {
	mode, known := writeModes[args.Mode]
	if !known {
		return tools.Result{Own: true}, errors.New("mode must be create, append or replace")
	}
	if write.IsDocument(args.Path) {
		return f.writeDocument(call, args, mode)
	}
	return f.change(call, args.Path, args.Content, mode == workspace.Replace, func(place workspace.Marked) (workspace.Change, error) {
		return place.Write(args.Path, args.Content, mode)
	})
}

type editArgs struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

func (f Service) assessEdit(call tools.Call, args editArgs) (tools.Action, error) {
	return tools.Action{Risk: f.riskOfChange(call, args.Path), Exact: plaintext.Join("\n↓\n", args.Old, args.New)}, nil
}

func describeEdit(call tools.Call, args editArgs) string {
	if args.New == "" {
		return call.Prefs.Lang.Say("file.to_cut", args.Path)
	}
	return call.Prefs.Lang.Say("file.to_edit", args.Path)
}

func (f Service) edit(_ context.Context, call tools.Call, args editArgs) (tools.Result, error) {
	if write.IsDocument(args.Path) {
		return tools.Result{Own: true}, errWholeOnly(args.Path)
	}
	return f.change(call, args.Path, args.New, false, func(place workspace.Marked) (workspace.Change, error) {
		return place.Edit(args.Path, args.Old, args.New)
	})
}

// instructionFiles names the files at the top of a workspace that later turns are told to follow.
var instructionFiles = []string{"HEARTBEAT.md", "AGENTS.md"}

func (f Service) riskOfChange(call tools.Call, name string) rights.Risk {
	place := f.Workspaces.Of(call.Caller)
	name, _ = place.Clean(name) // a bad path is reported when the call runs
	if slices.ContainsFunc(instructionFiles, func(file string) bool { return strings.EqualFold(place.Marks.Resolve(file), place.Marks.Resolve(name)) }) {
		return rights.Lasting
	}
	return rights.Local
}

// fileChange is what a file's Undo holds.
type fileChange struct {
	workspace.Change
	// Own is true if what the file held before was own words.
	Own bool `json:"own,omitempty"`
	// OwnName is true if the file's name is own words.
	OwnName bool `json:"own_name,omitempty"`
}

// change makes a write and returns its result. text is what is written, and whole is true if it replaces the whole
// file.
func (f Service) change(call tools.Call, name, text string, whole bool, apply func(workspace.Marked) (workspace.Change, error)) (tools.Result, error) {
	place, own := f.Workspaces.Of(call.Caller), call.Owns(name, text)
	name, err := place.Clean(name)
	if err != nil {
		return tools.Result{Own: true}, err
	}
	wasOwn := f.own(place, name)
	change, err := apply(place.ForOwnWords(own))
	if err != nil {
		return tools.Result{Own: wasOwn}, err // a failed edit quotes the lines that come nearest
	}
	wording := say.Phrase("file.changed")
	if !change.Existed {
		wording = "file.created"
	}
	return tools.Result{Commit: func(tx *store.Tx) (tools.Result, error) {
		// The mark stays after a write through a link, since the name of the file behind the link may not be own
		// words.
		if own && (whole || !change.Existed) && place.Marks.Resolve(name) == name {
			place.Marks.Remove(tx, name)
		}
		return tools.Result{
			Text:      "Done.",
			Own:       true,
			SkipIndex: true,
			Shown:     change.Diff(),
			Receipt:   queue.Receipt{Text: wording.In(call.Prefs.Lang, change.Path), Undo: queue.Undo(undoAction, fileChange{change, wasOwn, call.Owns(change.Path)})},
		}, nil
	}}, nil
}

// undo takes back the write that a receipt's button stands for.
func (f Service) undo(r *bot.Request, change fileChange) error {
	place := f.Workspaces.Of(r.Caller)
	if err := place.ForOwnWords(change.Own).Undo(change.Change); err != nil {
		return say.Error("file.not_undone", change.Path, err)
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		if change.Own {
			place.Marks.Remove(tx, change.Path)
		}
		return queue.Message{Own: change.OwnName}.WithText(r.Caller.Lang.Say("file.undone", change.Path)), nil
	})
}
