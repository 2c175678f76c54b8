package daemon

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"brolly/bot/platforms"
	"brolly/internal/backup"
	"brolly/internal/config"
	"brolly/internal/say"
	"brolly/internal/store"
)

// Host holds a home's lock and builds a new Daemon at each reload, so that no part has to cope with its settings
// changing.
type Host struct {
	db      *store.DB
	options Options
	started time.Time
	current atomic.Pointer[Daemon]
	// changing is full while a reload is under way, and for good once the host is closing.
	changing chan struct{}
	closing  sync.Once
	// untilYield ends when a daemon asks this short-lived process to give up the home.
	untilYield stage
	// lastSaved is what the owner's last change in the web app had to tell. The next daemon shows it.
	lastSaved atomic.Pointer[string]
}

// Open takes a home's lock and starts serving it. The error is store.ErrLocked
// if another process has it.
func Open(o Options) (*Host, error) {
	if o.Listen == nil {
		o.Listen = net.Listen
	}
	h, err := open(o)
	if errors.Is(err, store.ErrDamaged) && store.Salvage(store.Path(o.Home)) == nil {
		return open(o)
	}
	return h, err
}

func open(o Options) (*Host, error) {
	if err := config.MakeHome(o.Home); err != nil {
		return nil, err
	}
	var err error
	if o.Config == nil {
		if o.Config, err = config.Load(o.Home, platforms.All); err != nil {
			return nil, err
		}
	}
	db, err := store.Open(store.Path(o.Home), 0)
	if err != nil {
		return nil, backup.Source{Home: o.Home, Dir: o.Config.Backup.Dir}.WithRestoreHint(err)
	}
	if err := recoverFromLastRun(db, o.Crashed); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	backup.Tidy(o.Home)
	db.AfterCommit = o.AfterCommit
	h := &Host{db: db, options: o, started: time.Now(), changing: make(chan struct{}, 1), untilYield: newStage()}
	d, err := h.build(o.Config)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if err := h.install(d); err != nil {
		return nil, errors.Join(err, h.Close(context.Background()))
	}
	return h, nil
}

func (h *Host) build(cfg *config.Config) (*Daemon, error) {
	d := &Daemon{host: h, options: h.options, intake: newStage(), turns: newStage(), sends: newStage()}
	d.options.Config = cfg
	d.start = sync.OnceValue(d.run)
	d.mux = sync.OnceValue(d.routes)
	return d, d.wire(h.db)
}

func (h *Host) install(d *Daemon) error {
	h.current.Store(d)
	if h.options.ShortLived {
		return nil
	}
	return d.start()
}

// Current returns the daemon of the config in force.
func (h *Host) Current() *Daemon { return h.current.Load() }

// ServeHTTP serves the home's socket.
func (h *Host) ServeHTTP(w http.ResponseWriter, r *http.Request) { h.Current().mux().ServeHTTP(w, r) }

// Yielded reports whether a daemon is waiting for this short-lived process to give up the home.
func (h *Host) Yielded() bool { return h.untilYield.Err() != nil }

// Reload puts config.yaml in force as it now is, or says why the running config stays.
func (h *Host) Reload() error {
	apply, err := h.prepareReload()
	if err == nil {
		<-apply()
	}
	return err
}

// prepareReload does all that can fail before the running daemon is touched.
func (h *Host) prepareReload() (apply func() (done <-chan struct{}), err error) {
	select {
	case h.changing <- struct{}{}:
	default:
		return nil, say.Error("reload.busy")
	}
	old := h.Current()
	var next *Daemon
	cfg, err := config.Load(h.options.Home, platforms.All)
	if err == nil {
		next, err = h.build(cfg)
	}
	if err == nil {
		err = next.inheritPort(old)
	}
	if err != nil {
		<-h.changing
		return nil, say.Error("reload.refused", err)
	}
	return func() <-chan struct{} {
		old.warnOfRemoval(cfg)
		old.intake.end()
		old.Inbox.Close()
		done := make(chan struct{})
		go func() {
			old.drain(context.Background())
			if err := h.install(next); err != nil {
				next.Log.Error("cannot start again after a reload; restart brolly", "error", err)
			} else {
				next.Log.Info("reloaded", "channels", next.Bot.Platforms(), "models", next.Scheduler.Models)
			}
			<-h.changing
			close(done)
		}()
		return done
	}, nil
}

// Drain stops all work. The turns and sends under way may finish, within a bound or until hurry ends.
func (h *Host) Drain(hurry context.Context) {
	h.closing.Do(func() {
		h.changing <- struct{}{}
		h.Current().drain(hurry)
	})
}

// Close drains the host and releases the home.
func (h *Host) Close(hurry context.Context) error {
	h.Drain(hurry)
	return h.db.Close()
}
