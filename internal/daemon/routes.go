package daemon

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"brolly/bot"
	"brolly/bot/terminal"
	"brolly/internal/api"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
)

func (d *Daemon) routes() http.Handler {
	mux := http.NewServeMux()
	api.WhoHolds.Answer(mux, func(context.Context, api.None) (api.Holder, error) {
		return api.Holder{PID: os.Getpid(), Command: d.options.Command, ShortLived: d.options.ShortLived}, nil
	})
	api.Yield.Answer(mux, func(context.Context, api.None) (api.None, error) {
		if d.options.ShortLived {
			d.host.untilYield.end()
		}
		return api.None{}, nil
	})
	api.Attach.Serve(mux, func(ctx context.Context, x api.Exchange[terminal.Client, terminal.Frame]) error {
		// The server notices a caller leaving only once the request has been read to its end.
		if _, err := io.Copy(io.Discard, x.Upload); err != nil {
			return err
		}
		return d.Attach(ctx, x.In, x.Send)
	})
	api.Say.Answer(mux, func(ctx context.Context, line terminal.Line) (api.None, error) {
		return api.None{}, d.Terminal.Say(ctx, line)
	})
	api.Shown.Answer(mux, func(_ context.Context, key string) (api.None, error) {
		d.Terminal.Shown(key)
		return api.None{}, nil
	})
	api.Busy.Answer(mux, asOwner(d.DB.View, d, d.busy))
	api.Zone.Answer(mux,
		asOwner(d.DB.View, d, func(_ *store.Tx, o owner, _ api.None) (string, error) { return o.Zone, nil }))
	api.Holidays.Answer(mux, d.holidayCountry)
	api.ListJobs.Answer(mux, asOwner(d.DB.View, d, listJobs))
	api.AddJob.Answer(mux, d.addJob)
	api.RemoveJob.Answer(mux, asOwner(d.DB.Update, d, d.removeJob))
	api.RunJob.Answer(mux, asOwner(d.DB.Update, d, d.runJob))
	api.Pair.Answer(mux, asOwner(d.DB.Update, d, d.pair))
	api.SignInLink.Answer(mux, asOwner(d.DB.Update, d, d.signInLink))
	api.AddToken.Answer(mux, asOwner(d.DB.Update, d, d.addToken))
	api.ListTokens.Answer(mux, asOwner(d.DB.View, d, d.listTokens))
	api.RemoveToken.Answer(mux, asOwner(d.DB.Update, d, d.removeToken))
	api.Connect.Serve(mux, d.connect)
	api.AnswerSignIn.Answer(mux, d.answerSignIn)
	api.Disconnect.Answer(mux, d.disconnect)
	api.LendAccounts.Answer(mux, d.lendAccounts)
	api.Usage.Answer(mux, asOwner(d.DB.View, d, d.usage))
	api.Traces.Answer(mux, asOwner(d.DB.View, d, d.traces))
	api.Import.Serve(mux, d.importMemory)
	api.Search.Answer(mux, d.searchMemory)
	api.Export.Serve(mux, d.exportMemory)
	api.ChannelState.Answer(mux, d.keepState)
	api.RecoveryKey.Answer(mux, asOwner(d.DB.Update, d, func(tx *store.Tx, _ owner, _ api.None) (string, error) { return bot.TakeRecoveryKey(tx) }))
	api.ClaimCode.Answer(mux, func(context.Context, api.None) (string, error) { return d.ClaimCode() })
	api.OwnerChats.Answer(mux, asOwner(d.DB.View, d, d.ownerChats))
	api.Status.Answer(mux, d.status)
	api.Reload.Answer(mux, func(context.Context, api.None) (api.None, error) {
		return api.None{}, d.host.Reload()
	})
	api.Verify.Answer(mux, func(context.Context, api.None) (store.Report, error) {
		report, err := d.DB.Verify()
		return report, d.backups().WithRestoreHint(err)
	})
	api.Spend.Answer(mux, d.spend)
	api.Backup.Serve(mux, d.backUp)
	api.ImportJobs.Answer(mux, d.importJobs)
	return mux
}

// owner is whom the command line acts as.
type owner struct {
	people.Prefs
	Caller chat.Caller
}

func (d *Daemon) owner(tx *store.Tx) owner {
	caller := d.People.AtTerminal(tx)
	return owner{d.People.For(tx, caller), caller}
}

// asOwner makes a route's handler of a function that works within one transaction.
func asOwner[In, Out any](within func(func(*store.Tx) error) error, d *Daemon, f func(*store.Tx, owner, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(_ context.Context, in In) (out Out, err error) {
		err = within(func(tx *store.Tx) (err error) { out, err = f(tx, d.owner(tx), in); return err })
		return out, err
	}
}

// Attach shows a terminal client its messages until ctx ends or the daemon stops sending.
func (d *Daemon) Attach(ctx context.Context, s terminal.Client, show func(terminal.Frame) error) error {
	// With no model at all, the turn itself says how to add one.
	if names := d.Scheduler.Models; s.Model != "" && len(names) > 0 && !slices.Contains(names, s.Model) {
		return say.Error("model.unknown", s.Model, say.List(names))
	}
	home, err := filepath.EvalSymlinks(d.Home)
	if err != nil {
		return err
	}
	if inside, err := filepath.Rel(s.Folder, home); s.Folder != "" && err == nil && filepath.IsLocal(inside) {
		return fmt.Errorf("%s contains brolly's home, with its keys and everyone's history; choose a project's own folder", s.Folder)
	}
	if err := d.start(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.sends, cancel)()
	defer context.AfterFunc(d.host.untilYield, cancel)()
	return d.Terminal.Attach(ctx, s, show)
}

func (d *Daemon) busy(tx *store.Tx, o owner, s terminal.Client) (bool, error) {
	o.Caller.Address = chat.TerminalAt(s.Folder)
	return d.Outbox.Busy(tx, o.Caller) || slices.ContainsFunc(d.Inbox.All(tx, o.Caller.Scope), func(item queue.Item) bool {
		return item.Caller.Address == o.Caller.Address && item.Event.TerminalID != ""
	}), nil
}

func (d *Daemon) ownerChats(tx *store.Tx, o owner, _ api.None) (chats []chat.Address, err error) {
	for _, c := range d.People.Chats(tx, o.Caller.Scope) {
		chats = append(chats, d.Bot.PlatformAddress(tx, c.Address))
	}
	return chats, nil
}

// keepState is an api.Keeper.
func (d *Daemon) keepState(_ context.Context, change api.StateChange) (state map[string]string, err error) {
	err = d.DB.Write(func(tx *store.Tx) { state = bot.KeepState(tx, change.Channel, change.Changes) })
	return state, err
}
