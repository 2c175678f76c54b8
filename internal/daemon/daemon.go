// Package daemon opens a home, wires the parts together and runs them.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"brolly"
	"brolly/agent"
	"brolly/bot/commands"
	"brolly/bot/terminal"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/outbound"
	"brolly/internal/pause"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/internal/weather"
	"brolly/internal/web"
)

const (
	// The times for which a shutdown waits. What is cut short resumes at the next start.
	turnsDrain = 10 * time.Second
	sendsDrain = 3 * time.Second

	firstHousekeeping = 10 * time.Minute
	housekeepingEvery = 6 * time.Hour
)

// Options say how a home is run. Only Home and Log are required.
type Options struct {
	Home string
	// Log takes structured logs, with secrets removed. Quiet makes the default level error.
	Log   io.Writer
	Quiet bool
	// Passing is for a command that finds no daemon. It serves only the terminal,
	// and only once one attaches.
	Passing bool
	// Command and Version describe the process to whoever asks.
	Command, Version string

	// Config, Weather and Web, if set, replace those that the home would give.
	Config  *config.Config
	Weather *weather.Client
	Web     *web.Client
	// Dial replaces the real network, and AfterCommit is the database's.
	Dial        outbound.Dial
	AfterCommit func()
}

// Daemon is an open home.
type Daemon struct {
	*commands.Set
	// Terminal is the channel behind the socket's terminal routes.
	Terminal *terminal.Channel

	options    Options
	agent      *agent.Agent
	transports []*http.Transport
	start      func() error

	// Shutdown ends these in order: what comes in, the turns, then what goes out.
	intake, turns, sends stage
	// tenure ends when a daemon asks a passing process for the home.
	tenure     stage
	background sync.WaitGroup
}

type stage struct {
	context.Context
	end context.CancelFunc
}

func newStage() stage {
	ctx, end := context.WithCancel(context.Background())
	return stage{ctx, end}
}

// Open takes a home's lock and starts serving it. The error is store.ErrLocked
// if another process has it.
func Open(o Options) (*Daemon, error) {
	if err := brolly.Furnish(o.Home); err != nil {
		return nil, err
	}
	var err error
	if o.Config == nil {
		if o.Config, err = config.Load(o.Home); err != nil {
			return nil, err
		}
	}
	db, err := store.Open(filepath.Join(o.Home, "brolly.db"), 0)
	if err != nil {
		return nil, err
	}
	db.AfterCommit = o.AfterCommit
	d := &Daemon{options: o, intake: newStage(), turns: newStage(), sends: newStage(), tenure: newStage()}
	d.start = sync.OnceValue(d.run)
	if err := d.wire(db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if !o.Passing {
		if err := d.start(); err != nil {
			return nil, errors.Join(err, d.Close(context.Background()))
		}
	}
	return d, nil
}

func (d *Daemon) run() error {
	if err := d.listen(); err != nil {
		return err
	}
	// A command may be gone before the scheduler's goroutine has had its first look.
	if d.options.Passing {
		if _, err := d.Scheduler.Tick(); err != nil {
			return err
		}
	}
	if err := errors.Join(d.Outbox.Start(d.sends, d.Platforms(), d.Send), d.Inbox.Start(d.turns, d.Platforms(), d.handle, d.agent.Retire)); err != nil {
		return err
	}
	for _, work := range []func(context.Context){d.Run, d.Scheduler.Run, d.Memory.Run, d.keepHouse} {
		d.background.Go(func() { work(d.intake) })
	}
	for _, server := range d.Servers {
		d.background.Go(func() { server.Run(d.turns) })
	}
	return nil
}

func (d *Daemon) handle(ctx context.Context, item queue.Item) error {
	switch item.Kind {
	case queue.Command:
		return d.Handle(ctx, item)
	case queue.Check:
		return d.Scheduler.Check(ctx, item)
	}
	return d.agent.Handle(ctx, item)
}

// listen serves the webhooks, if the config asks for a port.
func (d *Daemon) listen() error {
	address := d.Config.HTTP.Listen
	if address == "" || d.options.Passing {
		return nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("http.listen: %w; free that port or choose another", err)
	}
	mux := http.NewServeMux()
	for _, hook := range d.Config.HTTP.Hooks {
		mux.Handle("POST /hooks/"+hook.Name, d.Scheduler.Hook(hook))
	}
	server := &http.Server{Handler: mux, ReadTimeout: 10 * time.Second, WriteTimeout: 20 * time.Second, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(d.Log.Handler(), slog.LevelWarn)}
	d.background.Go(func() { _ = server.Serve(listener) }) // it returns only because of Close
	context.AfterFunc(d.intake, func() { _ = server.Close() })
	return nil
}

func (d *Daemon) keepHouse(ctx context.Context) {
	if err := d.Eraser.Finish(); err != nil {
		d.Log.Error("cannot finish a /forget", "error", err)
	}
	for wait := firstHousekeeping; pause.For(ctx, wait); wait = housekeepingEvery {
		traceLife := time.Duration(d.Config.TraceDays) * 24 * time.Hour
		if err := errors.Join(queue.Expire(d.DB), people.Expire(d.DB), trace.Expire(d.DB, traceLife), d.Scheduler.Expire()); err != nil {
			d.Log.Error("cannot remove old records", "error", err)
		}
	}
}

// ClaimCode returns the code that makes its first sender the owner, or "" if the bot has one.
func (d *Daemon) ClaimCode() (code string, err error) {
	if unowned, err := store.Read(d.DB, d.People.Unowned); err != nil || !unowned {
		return "", err
	}
	err = d.DB.Write(func(tx *store.Tx) { code = people.NewCode(tx, people.Claim, chat.Caller{}) })
	return code, err
}

// Close lets the turns and sends under way finish, within a bound or until hurry
// ends, and releases the home.
func (d *Daemon) Close(hurry context.Context) error {
	d.Drain(hurry)
	for _, transport := range d.transports {
		transport.CloseIdleConnections()
	}
	return d.DB.Close()
}

// Drain is the part of Close that stops all work.
func (d *Daemon) Drain(hurry context.Context) {
	drain := func(s stage, patience time.Duration, settle func()) {
		ctx, cancel := context.WithTimeout(hurry, patience)
		defer cancel()
		context.AfterFunc(ctx, s.end)
		settle()
		s.end()
	}
	d.intake.end()
	d.Inbox.Close()
	// Whoever still waits on a passing process is about to take the home over.
	if d.options.Passing {
		d.turns.end()
	}
	drain(d.turns, turnsDrain, d.Inbox.Settle)
	drain(d.sends, sendsDrain, d.Outbox.Settle)
	d.Outbox.Close()
	d.Outbox.Settle()
	d.background.Wait()
}
