package files

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/workspace/media"
	"brolly/tools"
)

// maxSendBytes is Discord's limit, the lower of the two platforms'.
const maxSendBytes = 10 << 20

type sendArgs struct {
	Path string `json:"path"`
}

func (f Family) send(_ context.Context, call tools.Call, args sendArgs) (tools.Result, error) {
	place := f.Of(call.Caller)
	name, err := place.Clean(args.Path)
	if err != nil {
		return tools.Result{}, err
	}
	data, err := place.Bytes(name, maxSendBytes)
	if err == nil && len(data) == 0 {
		err = errors.New("the file is empty, and chats refuse empty files")
	}
	if err != nil {
		return tools.Result{}, err
	}
	m, err := f.Sending(call.Caller, name, data)
	return tools.Result{Text: "Queued for sending.", Own: true, Echo: true, Posts: []queue.Message{m}}, err
}

// Keeper returns what saves files from outside in a chat's workspace.
func (f Family) Keeper(c chat.Caller) media.Keeper { return media.Keeper{Dir: f.Of(c).Dir} }

// Hand returns the message that sends a file which brolly has made. For a terminal, it is saved in the workspace.
func (f Family) Hand(to chat.Caller, name string, data []byte, own bool) (_ queue.Message, err error) {
	if to.Address.Platform.Traits().LocalFiles {
		if name, err = f.Of(to).Vouching(own).Save(name, bytes.NewReader(data), int64(len(data))+1); err != nil {
			return queue.Message{}, err
		}
	}
	return f.Sending(to, name, data)
}

// Sending returns the message that sends a file as it is now. A terminal is shown its path in the workspace.
func (f Family) Sending(to chat.Caller, name string, data []byte) (queue.Message, error) {
	place := f.Of(to)
	if to.Address.Platform.Traits().LocalFiles {
		return queue.Text(say.FileAt.In(to.Lang, filepath.Join(place.Marks.Dir, name))), nil
	}
	// One file at a time can always go, so that a full workspace can be emptied.
	if waiting := queue.WaitingBytes(f.Home, to.Scope); waiting > 0 && place.CheckQuota(waiting+int64(len(data))) != nil {
		return queue.Message{}, say.FileQueueFull.Err(path.Base(name))
	}
	upload := chat.File{Kind: chat.Document, Name: path.Base(name), Data: data}
	if slices.Contains([]string{".jpg", ".jpeg", ".png"}, strings.ToLower(path.Ext(name))) {
		upload.Kind = chat.Photo
	}
	file, err := queue.KeepFile(f.Home, to.Scope, upload)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = say.FileNotSent.Err(upload.Name, failed.Err)
	}
	return queue.Message{File: file}, err
}
