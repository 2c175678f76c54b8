package mail

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/tools"
)

type changeArgs struct {
	IDs    string `json:"ids" jsonschema:"From mail_search, one to a line"`
	Action string `json:"action" jsonschema:"archive, read, unread, flag, unflag, trash or move"`
	Folder string `json:"folder,omitempty" jsonschema:"Where to move to. It must exist"`
}

// beforeID matches the gap before each id of a list. An id ends in a folder's name, which can hold spaces and commas.
var beforeID = lazy.Compile(`[,\s]+([^\s,:]+:\d+\.\d+\.)`)

func (f Service) readChange(by chat.Caller, args changeArgs) (a *Account, what action, mails []ref, err error) {
	what, known := actionNamed(strings.TrimPrefix(args.Action, "mark_"))
	switch {
	case !known:
		return nil, what, nil, fmt.Errorf("there is no action %q; use archive, read, unread, flag, unflag, trash or move", args.Action)
	case what.needsFolder() != (args.Folder != ""):
		return nil, what, nil, errors.New("folder goes with the action move, and only with it")
	case what.needsFolder():
		what.change.To = args.Folder
	}
	ids := strings.Split(beforeID.ReplaceAllString(strings.TrimSpace(args.IDs), "\n$1"), "\n")
	if len(ids) > maxListed {
		return nil, what, nil, say.Error("mail.too_many", maxListed)
	}
	for _, id := range ids {
		holder, rest, err := f.splitID(by, id)
		if err != nil {
			return nil, what, nil, err
		} else if a != nil && holder.Name != a.Name {
			return nil, what, nil, errors.New("make one call for each account")
		}
		a, mails = holder, append(mails, ref{ID: rest})
	}
	return a, what, mails, nil
}

func (f Service) assessChange(call tools.Call, args changeArgs) (tools.Action, error) {
	_, what, _, err := f.readChange(call.Caller, args)
	if what.throwsAway() {
		return tools.Action{Risk: rights.Lasting}, err
	}
	return tools.Action{}, err
}

func (f Service) describeChange(call tools.Call, args changeArgs) string {
	lang := call.Prefs.Lang
	a, what, mails, err := f.readChange(call.Caller, args)
	if err != nil { // The mailbox has been disconnected since assessChange.
		return say.Why(lang, err)
	}
	heading := lang.Say("mail.to_mark", len(mails), what.words[0])
	if what.change.To != "" {
		heading = lang.Say("mail.to_move", len(mails), what.change.To)
	}
	return heading + "\n" + strings.Join(bullets(lang, a.headers(mails[:min(len(mails), maxNamed)]), len(mails)), "\n")
}

func (f Service) change(ctx context.Context, call tools.Call, args changeArgs) (tools.Result, error) {
	a, what, mails, err := f.readChange(call.Caller, args)
	if err != nil {
		return tools.Result{}, err
	}
	receipt, err := a.act(ctx, call.Prefs.Lang, what, mails)
	if err != nil {
		return tools.Result{}, err
	}
	if what.change.To != "" {
		return tools.Result{Text: receipt.Text + "\nMoved mail has new ids; search its folder for them.", Receipt: receipt}, nil
	}
	return tools.Result{Text: receipt.Text, Receipt: receipt}, nil
}
