package daemon

import (
	"cmp"
	"log/slog"

	"brolly/agent"
	"brolly/bot"
	"brolly/internal/accounts"
	"brolly/internal/budget"
	"brolly/internal/commands"
	"brolly/internal/daemon/health"
	"brolly/internal/forget"
	"brolly/internal/outbound"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/secret"
	"brolly/internal/store"
	"brolly/internal/webapp"
	"brolly/internal/webapp/push"
	"brolly/internal/workspace"
	"brolly/internal/workspace/media"
	"brolly/memory"
	"brolly/schedules"
	"brolly/schedules/when"
	"brolly/tools"
	"brolly/tools/all"
	"brolly/tools/control"
)

// wire builds every part, each from those before it. None of them touches the network yet.
func (d *Daemon) wire(db *store.DB) error {
	cfg := d.options.Config
	zone, err := when.Zone(cmp.Or(cfg.Timezone, "UTC"))
	if err != nil {
		return err
	}
	d.secrets, d.ledger = secret.NewRedactor(cfg.Secrets()), budget.New(db, cfg.Limits, zone)
	if err := d.wireCore(db); err != nil {
		return err
	}
	if d.broker, err = d.newBroker(); err != nil {
		return err
	}
	notifier := push.New(d.Core)
	d.Bot = bot.New(bot.Options{
		DB:        db,
		Inbox:     d.Inbox,
		Outbox:    d.Outbox,
		People:    d.People,
		Accounts:  d.Accounts,
		Secrets:   d.secrets,
		Notified:  notifier.Reaches,
		Log:       d.Log,
		Empty:     d.isEmpty,
		Speak:     d.speaker(),
		ChatLost:  d.Scheduler.ChatLost,
		ChatFound: d.Scheduler.ChatFound,
		Departed:  d.Scheduler.Departed,
	})
	d.Scheduler.PrivacyHint = d.Bot.GroupPrivacyHint
	d.Scheduler.AwaitsFirstMessage = d.Bot.AwaitsFirstMessage
	d.People.FallbackOn = d.Bot.FallbackOn
	d.Features, d.checker = all.Features(d.Core)
	d.Features = append(d.Features, d.broker.Feature(), webapp.Feature(d.Core), notifier.Feature(), control.Feature(d.Core, d.Bot, func() bot.Table { return d.Table }))
	d.Accounts.Offers = append(d.Accounts.Offers, tools.Gather(d.Features, func(f tools.Feature) []accounts.Offer { return f.Offers })...)
	for _, f := range d.Features {
		if f.Disconnected != nil {
			d.Accounts.Removed = append(d.Accounts.Removed, f.Disconnected)
		}
	}
	d.Bot.OwnAddress = d.mailer().OwnAddress
	d.addChannels()
	d.Agent = d.newAgent()
	d.eraser = d.newEraser()
	d.commands = &commands.Set{
		Core:        d.Core,
		Turns:       d.Agent,
		Eraser:      d.eraser,
		Ledger:      d.ledger,
		Connections: tools.Gather(d.Features, func(f tools.Feature) []tools.Connection { return f.Connections }),
		Started:     d.host.started,
		Reload:      d.host.prepareReload,
	}
	d.Table = d.commands.NewTable(d.Features)
	d.addWebApp(notifier)
	d.monitor = health.NewMonitor(health.Options{
		DB:           db,
		Outbox:       d.Outbox,
		People:       d.People,
		Log:          d.Log,
		SendUnstored: d.Bot.SendUnstored,
		Conditions:   d.conditions,
		PingURL:      cfg.PingURL,
		HTTP:         d.Network.Client(""),
	})
	return nil
}

// wireCore builds the parts that features use.
func (d *Daemon) wireCore(db *store.DB) error {
	o, cfg := d.options, d.options.Config
	var level slog.Level
	if err := level.UnmarshalText([]byte(cfg.LogLevel)); err != nil {
		return err
	}
	if o.Quiet && level == slog.LevelInfo {
		level = slog.LevelError
	}
	log := slog.New(slog.NewTextHandler(d.secrets.Writer(o.Log), &slog.HandlerOptions{Level: level}))
	network := &outbound.Network{Proxy: cfg.Proxy, Dial: o.Dial}
	d.Core = tools.Core{
		Config:     cfg,
		Home:       o.Home,
		Version:    o.Version,
		Log:        log,
		Network:    network,
		DB:         db,
		Inbox:      queue.NewInbox(db, log),
		Outbox:     queue.NewOutbox(db, log, d.secrets),
		People:     people.New(cfg),
		Workspaces: workspace.All{DB: db, Home: o.Home, Quota: int64(cfg.Limits.WorkspaceMB) << 20},
		Places:     all.Places(cfg, network),
	}
	d.Accounts = accounts.NewStore(db, d.secrets, network, cfg.Web.AllowHosts)
	d.Memory = memory.New(db, d.Home, d.embedder(), log)
	var models []string
	for _, m := range cfg.Models {
		models = append(models, m.Name)
	}
	d.Scheduler = schedules.New(schedules.Options{
		DB:     db,
		Inbox:  d.Inbox,
		Outbox: d.Outbox,
		People: d.People,
		Places: d.Places,

		HasAirQuality: cfg.Weather.AirQuality() != "",

		Log:        log,
		Home:       d.Home,
		MaxJobs:    cfg.Limits.JobsPerScope,
		Models:     models,
		Platforms:  d.platforms(),
		ShortLived: o.ShortLived,
	})
	return nil
}

func (d *Daemon) newAgent() *agent.Agent {
	var models []*agent.Model
	for _, m := range d.Config.Models {
		models = append(models, agent.NewModel(m, d.Network.Client(m.Proxy)))
	}
	return agent.New(d.Core, agent.Options{
		Ledger:  d.ledger,
		Media:   media.Reader{Download: d.Bot.Download, Transcribe: d.transcriber()},
		Secrets: d.secrets,
		Models:  models,
		Tools:   tools.NewBox(d.Features),
		Preview: d.Bot.Preview,
	})
}

func (d *Daemon) newEraser() *forget.Eraser {
	e := &forget.Eraser{
		DB: d.DB, Inbox: d.Inbox, Outbox: d.Outbox, Memory: d.Memory,
		Hold: d.Agent.Hold, Data: d.Data(), Copies: d.backups().Forget, Disconnect: d.broker.DisconnectAll,
	}
	for _, f := range d.Features {
		if f.ForgetCached != nil {
			e.Caches = append(e.Caches, f.ForgetCached)
		}
	}
	return e
}
