package daemon

import (
	"cmp"
	"log/slog"
	"maps"
	"net/http"
	"slices"

	"golang.org/x/time/rate"

	"brolly/agent"
	"brolly/bot"
	"brolly/bot/terminal"
	"brolly/internal/budget"
	"brolly/internal/chat"
	"brolly/internal/commands"
	"brolly/internal/daemon/health"
	"brolly/internal/forget"
	"brolly/internal/outbound"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/secret"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/workspace/media"
	"brolly/memory"
	"brolly/schedules"
	"brolly/schedules/when"
	"brolly/tools/agenda"
	"brolly/tools/browse"
	"brolly/tools/calendar"
	"brolly/tools/delegation"
	"brolly/tools/everyday"
	"brolly/tools/extensions"
	"brolly/tools/files"
	"brolly/tools/jobs"
	"brolly/tools/keeping"
	"brolly/tools/lists"
	"brolly/tools/mail"
	"brolly/tools/mailbox"
	"brolly/tools/mcp"
	"brolly/tools/records"
	"brolly/tools/remembering"
	"brolly/tools/skills"
	"brolly/tools/weather"
	"brolly/tools/web"
	"brolly/tools/web/search"
)

// wire builds every part. None of them touches the network yet.
func (d *Daemon) wire(db *store.DB) error {
	if err := d.wireBasics(db); err != nil {
		return err
	}
	if err := d.wireBot(db); err != nil {
		return err
	}
	o, cfg := d.options, d.Config
	pages := cmp.Or(o.Web, web.New(web.Options{AllowHosts: cfg.Web.AllowHosts, Proxy: outbound.Proxy(cfg.Proxy, ""), Dial: o.Dial}))
	d.Memory = memory.New(db, d.Home, d.embedder(), d.Log)
	d.wireScheduler(pages)
	d.wireEveryday()
	d.wireAgent()
	if err := d.wireServers(); err != nil {
		return err
	}
	d.Table = d.NewTable()
	d.monitor = health.NewMonitor(health.Options{Bot: d.Bot, Conditions: d.conditions, PingURL: cfg.PingURL, HTTP: d.client("")})
	return d.wireTools(pages)
}

func (d *Daemon) wireBasics(db *store.DB) error {
	o, cfg := d.options, d.options.Config
	zone, err := when.Zone(cmp.Or(cfg.Timezone, "UTC"))
	if err != nil {
		return err
	}
	meteo := weather.Options{ForecastURL: cfg.Weather.ForecastURL, GeocodingURL: cfg.Weather.GeocodingURL, HTTP: d.client("")}
	d.Set = &commands.Set{
		Config:  cfg,
		Home:    o.Home,
		Version: o.Version,
		Started: d.host.started,
		Reload:  d.host.prepareReload,
		Ledger:  budget.New(db, cfg.Limits, zone),
		Files:   files.Family{DB: db, Home: o.Home, Quota: int64(cfg.Limits.WorkspaceMB) << 20, Skills: skills.New(o.Home, cfg.Skills)},
		Weather: cmp.Or(o.Weather, weather.New(meteo)),
	}
	return nil
}

func (d *Daemon) wireBot(db *store.DB) error {
	var level slog.Level
	if err := level.UnmarshalText([]byte(d.Config.LogLevel)); err != nil {
		return err
	}
	if d.options.Quiet && level == slog.LevelInfo {
		level = slog.LevelError
	}
	secrets := secret.NewRedactor(d.Config.Secrets())
	log := slog.New(slog.NewTextHandler(secrets.Writer(d.options.Log), &slog.HandlerOptions{Level: level}))
	d.Bot = bot.New(bot.Options{
		DB:        db,
		Inbox:     queue.NewInbox(db, log),
		Outbox:    queue.NewOutbox(db, log, secrets),
		People:    people.New(d.Config),
		Secrets:   secrets,
		Log:       log,
		Empty:     d.isEmpty,
		Speak:     d.speaker(),
		ChatLost:  func(tx *store.Tx, c chat.Caller) { d.Scheduler.ChatLost(tx, c) },
		ChatFound: func(tx *store.Tx, c chat.Caller) { d.Scheduler.ChatFound(tx, c) },
	})
	d.Files.Outbox = d.Outbox
	d.addChannels()
	return nil
}

func (d *Daemon) wireScheduler(pages *web.Client) {
	var models []string
	for _, m := range d.Config.Models {
		models = append(models, m.Name)
	}
	d.Scheduler = schedules.New(schedules.Options{
		DB:        d.DB,
		Inbox:     d.Inbox,
		Outbox:    d.Outbox,
		People:    d.People,
		Weather:   d.Weather,
		Web:       pages,
		Log:       d.Log,
		Home:      d.Home,
		MaxJobs:   d.Config.Limits.JobsPerScope,
		Models:    models,
		Platforms: d.Platforms(),
		Passing:   d.options.Passing,
	})
}

func (d *Daemon) wireAgent() {
	var models []*agent.Model
	for _, m := range d.Config.Models {
		models = append(models, agent.NewModel(m, d.client(m.Proxy)))
	}
	d.agent = agent.New(agent.Options{
		DB:            d.DB,
		Inbox:         d.Inbox,
		Outbox:        d.Outbox,
		People:        d.People,
		Memory:        d.Memory,
		Scheduler:     d.Scheduler,
		Ledger:        d.Ledger,
		Files:         d.Files,
		Media:         media.Reader{Download: d.Download, Transcribe: d.transcriber()},
		Secrets:       d.Secrets,
		Log:           d.Log,
		Home:          d.Home,
		Models:        models,
		Agents:        d.Config.Agents,
		SummaryModel:  d.Config.SummaryModel,
		WorkingTokens: d.Config.Limits.WorkingTokens,
		Preview:       d.Preview,
	})
	d.Turns = d.agent
	holding := func(part func(*store.Tx, scope.ID, func(string) bool)) forget.Part {
		return func(tx *store.Tx, s scope.ID, t memory.Target) { part(tx, s, t.Holds) }
	}
	d.Eraser = &forget.Eraser{
		DB:     d.DB,
		Inbox:  d.Inbox,
		Outbox: d.Outbox,
		Memory: d.Memory,
		Hold:   d.agent.Hold,
		Parts:  []forget.Part{d.agent.Forget, holding(bot.Forget), holding(files.Forget)},
		Caches: d.Agenda.Forget,
		Copies: d.backups().Forget,
	}
}

func (d *Daemon) wireServers() error {
	for _, name := range slices.Sorted(maps.Keys(d.Config.MCP.Servers)) {
		c := d.Config.MCP.Servers[name]
		server, err := mcp.New(mcp.Options{
			MCPServer: c,
			Name:      name,
			Home:      d.Home,
			Version:   d.Version,
			HTTP:      d.client(c.Proxy),
			DB:        d.DB,
			Log:       d.Log,
		})
		if err != nil {
			return err
		}
		d.Servers = append(d.Servers, server)
	}
	return nil
}

func (d *Daemon) wireTools(pages *web.Client) (err error) {
	var searcher *search.Client
	if s := d.Config.Web.Search; s.Provider != "" {
		searcher, err = search.New(search.Options{Provider: s.Provider, URL: s.URL, APIKey: s.APIKey, HTTP: d.client("")})
		if err != nil {
			return err
		}
	}
	d.agent.Tools = extensions.New(d.Files, d.Servers,
		everyday.Tools(d.Weather),
		remembering.Family{DB: d.DB, Memory: d.Memory, Eraser: d.Eraser}.Tools(),
		jobs.Family{Scheduler: d.Scheduler}.Tools(),
		d.Files.Tools(),
		browse.Tools(pages, searcher),
		delegation.Tools(d.Config),
		d.Agenda.Tools(),
		d.Mailbox.Tools(),
		d.Keeping.Tools(),
	)
	return nil
}

func (d *Daemon) wireEveryday() {
	d.Keeping = keeping.Family{Files: d.Files}
	d.Agenda = agenda.Family{Scheduler: d.Scheduler, Files: d.Files}
	d.Mailbox = mailbox.Family{Scheduler: d.Scheduler, Files: d.Files}
	for _, c := range d.Config.Calendars {
		d.Agenda.Calendars = append(d.Agenda.Calendars, calendar.New(c, d.client(c.Proxy), d.Home))
	}
	for _, c := range d.Config.Mail {
		d.Mailbox.Accounts = append(d.Mailbox.Accounts, mail.New(c, outbound.Tunnel(d.Config.Proxy, c.Proxy, d.options.Dial)))
	}
	d.Scheduler.Agenda, d.Scheduler.Mail = d.Agenda.Brief, d.Mailbox.News
}

func (d *Daemon) transport(proxy string) *http.Transport {
	transport := outbound.Transport(d.options.Config.Proxy, proxy, d.options.Dial)
	d.transports = append(d.transports, transport)
	return transport
}

func (d *Daemon) client(proxy string) *http.Client {
	return &http.Client{Transport: d.transport(proxy)}
}

func (d *Daemon) addChannels() {
	d.Terminal = terminal.New(func(at chat.Address) { d.Outbox.Wake(scope.Owner, at) }, d.Secrets)
	d.Add(chat.Terminal, "", d.Terminal, chat.Pace{Overall: rate.Inf, Private: rate.Inf})
	if d.options.Passing {
		return
	}
	for _, c := range d.Config.ChannelsOn() {
		for _, account := range c.Accounts {
			d.Add(c.Platform, account, c.Driver.Open(account, d.transport(c.Proxy), d.Log), c.Pace)
		}
	}
}

func (d *Daemon) isEmpty(tx *store.Tx, s scope.ID) bool {
	facts, err := d.Memory.Facts.List(s)
	books, _ := records.Books(tx, s)
	return err == nil && len(facts)+len(books)+len(lists.All(tx, s, false)) == 0 &&
		!memory.HasHistory(tx, s) && len(schedules.List(tx, s)) == 0
}
