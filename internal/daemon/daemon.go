// Package daemon opens a home, wires the parts together and runs them.
package daemon

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"brolly/agent"
	"brolly/bot"
	"brolly/bot/terminal"
	"brolly/internal/budget"
	"brolly/internal/commands"
	"brolly/internal/config"
	"brolly/internal/daemon/health"
	"brolly/internal/forget"
	"brolly/internal/outbound"
	"brolly/internal/queue"
	"brolly/internal/secret"
	"brolly/internal/webapp"
	"brolly/schedules"
	"brolly/tools"
	"brolly/tools/connect"
)

const (
	// The times for which a shutdown waits. What is cut short resumes at the next start.
	turnsDrain = 10 * time.Second
	sendsDrain = 3 * time.Second
)

// Options say how a home is run. Only Home and Log are required.
type Options struct {
	Home string
	// Log takes structured logs, with secrets removed. Quiet makes the default level error.
	Log   io.Writer
	Quiet bool
	// ShortLived is for a command that finds no daemon. It serves only the terminal,
	// and only once one attaches.
	ShortLived bool
	// Crashed is true if the last process to serve the home brought itself down.
	Crashed bool
	// Command and Version describe the process to whoever asks.
	Command, Version string

	// Config, if set, replaces the home's.
	Config *config.Config
	// Dial and Listen replace the real network, and AfterCommit is the database's.
	Dial        outbound.Dial
	Listen      func(network, address string) (net.Listener, error)
	AfterCommit func()
}

// Daemon is all the running parts of a home, built from one reading of its config.
type Daemon struct {
	tools.Core
	Bot   *bot.Bot
	Agent *agent.Agent
	Table bot.Table
	// Terminal is the channel behind the socket's terminal routes.
	Terminal *terminal.Channel
	// App is nil unless the config asks for the web app.
	App *webapp.App

	host    *Host
	options Options
	monitor *health.Monitor

	embeddings embeddingsHealth
	// port is nil unless the config asks for one.
	port net.Listener
	mux  func() http.Handler
	// lastBackup is how the last daily backup ended.
	lastBackup atomic.Pointer[error]
	secrets    *secret.Redactor
	ledger     *budget.Ledger
	Features   []tools.Feature
	checker    schedules.Checker
	broker     *connect.Broker
	eraser     *forget.Eraser
	commands   *commands.Set
	start      func() error

	// Shutdown ends these in order: what comes in, the turns, then what goes out.
	intake, turns, sends stage
	background           sync.WaitGroup
}

type stage struct {
	context.Context
	end context.CancelFunc
}

func newStage() stage {
	ctx, end := context.WithCancel(context.Background())
	return stage{ctx, end}
}

func (d *Daemon) run() error {
	if err := d.listen(); err != nil {
		return err
	}
	d.serveHTTP()
	for _, f := range d.Features {
		if f.Start == nil {
			continue
		}
		if err := f.Start(); err != nil {
			d.Log.Error("cannot tidy up after the last run", "error", err)
		}
	}
	// A command may be gone before the scheduler's goroutine has had its first look.
	if d.options.ShortLived {
		if _, err := d.Scheduler.Tick(); err != nil {
			return err
		}
	}
	if err := d.Bot.OpenAccounts(); err != nil {
		return err
	}
	if err := d.Outbox.Start(d.sends, d.Bot.Platforms(), d.Bot.Send); err != nil {
		return err
	}
	if err := d.Inbox.Start(d.turns, d.Bot.Platforms(), d.handle, d.Agent.Retire); err != nil {
		return err
	}
	works := []func(context.Context){d.receive, d.Scheduler.Run, d.Memory.Run, d.expireOldRecords}
	if !d.options.ShortLived {
		works = append(works, d.monitor.Run, d.backUpDaily, d.lookForLosses)
		for _, f := range d.Features {
			if f.Background != nil {
				works = append(works, f.Background)
			}
		}
	}
	for _, work := range works {
		d.background.Go(func() { d.keepRunning(d.intake, work) })
	}
	for _, c := range d.commands.Connections {
		if c.Keep != nil {
			d.background.Go(func() { d.keepRunning(d.turns, c.Keep) })
		}
	}
	return nil
}

func (d *Daemon) receive(ctx context.Context) { d.Bot.Run(ctx, d.Table) }

// keepRunning runs work that lasts until ctx ends, and starts it again if it panics.
func (d *Daemon) keepRunning(ctx context.Context, work func(context.Context)) {
	for {
		err := queue.Guard(func() error { work(ctx); return nil })
		if err == nil {
			return
		}
		d.Log.Error("work in the background failed", "error", err)
		if !queue.Sleep(ctx, time.Minute) {
			return
		}
	}
}

func (d *Daemon) handle(ctx context.Context, item *queue.Item) error {
	switch item.Kind {
	case queue.Command, queue.Revert:
		return d.Bot.Handle(ctx, d.Table, item)
	case queue.Skipped:
		return d.Bot.TellSkipped(item)
	case queue.Check:
		return d.checker.Check(ctx, *item)
	}
	return d.Agent.Handle(ctx, item)
}

// drain lets the turns and sends under way finish, within a bound or until hurry ends.
func (d *Daemon) drain(hurry context.Context) {
	within := func(s stage, patience time.Duration, settle func()) {
		ctx, cancel := context.WithTimeout(hurry, patience)
		defer cancel()
		context.AfterFunc(ctx, s.end)
		settle()
		s.end()
	}
	d.intake.end()
	d.Inbox.Close()
	// A short-lived process does not wait for its turns. The process that takes over the home resumes them.
	if d.options.ShortLived {
		d.turns.end()
	}
	within(d.turns, turnsDrain, d.Inbox.Settle)
	d.broker.Wait()
	within(d.sends, sendsDrain, d.Outbox.Settle)
	d.Outbox.Close()
	d.Outbox.Settle()
	d.background.Wait()
	for _, f := range d.Features {
		if f.Stop != nil {
			f.Stop()
		}
	}
	d.Network.CloseIdle()
}
