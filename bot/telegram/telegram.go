// Package telegram translates between the Telegram Bot API and package chat.
package telegram

import (
	"cmp"
	"log/slog"
	"net/http"
	"sync/atomic"

	"brolly/internal/chat"
)

// Options configures a Channel. Only Token is required.
type Options struct {
	Token string
	// APIURL is the Bot API server, by default https://api.telegram.org.
	APIURL string
	// Transport carries the proxy and dialer. The Channel works on a copy.
	Transport *http.Transport
	Log       *slog.Logger
}

// Channel is one Telegram bot.
type Channel struct {
	api *client
	log *slog.Logger
	me  atomic.Pointer[user]
}

var (
	_ chat.Messenger = (*Channel)(nil)
	_ chat.Drafter   = (*Channel)(nil)
)

// New returns a Channel without touching the network.
func New(o Options) *Channel {
	return &Channel{
		api: newClient(cmp.Or(o.APIURL, "https://api.telegram.org"), o.Token, o.Transport),
		log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)),
	}
}

// Self describes the bot's account as it was when Run connected.
func (c *Channel) Self() chat.Account {
	me := c.me.Load()
	if me == nil {
		return chat.Account{}
	}
	return chat.Account{Handle: me.Username, StartLink: "https://t.me/" + me.Username + "?start=", HearsAll: me.HearsAll}
}
