package daemon

import (
	"slices"

	"brolly/bot/web"
	"brolly/internal/chat"
	"brolly/internal/store"
	"brolly/internal/webapp"
	ownerpages "brolly/internal/webapp/owner"
	"brolly/internal/webapp/pages"
	"brolly/internal/webapp/push"
	"brolly/internal/webapp/rest"
)

func (d *Daemon) servesApp() bool { return d.Config.HTTP.App && !d.options.ShortLived }

// addWebApp builds the web app and its channel, if the config asks for them.
func (d *Daemon) addWebApp(notifier *push.Notifier) {
	if !d.servesApp() {
		return
	}
	channel := web.New(d.DB, d.secrets)
	d.Bot.Add(chat.Web, "", channel, unlimited)
	channel.Shown = func(tx *store.Tx, e chat.Event) string { return d.Bot.Shown(tx, d.Table, e) }
	notifier.Follow(channel)
	options := webapp.Options{Core: d.Core, Bot: d.Bot, Table: d.Table, Chat: channel, State: d.Agent.State, Notifications: push.Card}
	d.App = webapp.New(options, slices.Concat(
		pages.Routes(d.commands, d.Features),
		pages.AccountRoutes(d.broker),
		d.ownerRoutes(),
		notifier.Routes(),
		rest.Routes(),
	)...)
}

func (d *Daemon) ownerRoutes() []webapp.Route {
	return ownerpages.Routes(ownerpages.Options{
		Commands:   d.commands,
		Conditions: d.conditions,
		Backups:    d.backups(),
		BackUp:     d.backUpNow,
		Meter:      d.spend,
		Keeper:     d.keepState,
		Reload:     d.reloadFor,
		LastSaved:  &d.host.lastSaved,
	})
}
