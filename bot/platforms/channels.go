// Package platforms lists the chat platforms: the adapter of each, and how fast it may send.
package platforms

import (
	"context"
	"log/slog"
	"net/http"

	"golang.org/x/time/rate"

	"brolly/bot"
	"brolly/bot/discord"
	"brolly/bot/telegram"
	"brolly/internal/chat"
	"brolly/internal/config"
)

// Adapter is a platform's channel.
type Adapter interface {
	chat.Messenger
	// Probe checks the token without receiving anything. With rivals, it also looks
	// for another program that takes the bot's messages, where one could.
	Probe(ctx context.Context, rivals bool) (chat.Account, error)
}

// Open returns a configured platform's adapter, which has not touched the network yet.
func Open(c config.Channel, transport *http.Transport, log *slog.Logger) (Adapter, bot.Pace) {
	switch c.Platform {
	case chat.Telegram:
		return telegram.New(telegram.Options{Token: c.Token, APIURL: c.APIURL, Transport: transport, Log: log}),
			bot.Pace{Overall: rate.Limit(c.SendsPerSecond), Private: 1, Group: 20.0 / 60}
	case chat.Discord:
		return discord.New(discord.Options{Token: c.Token, APIURL: c.APIURL, Transport: transport, Log: log}),
			bot.Pace{Overall: 40, Private: 1, Group: 1}
	}
	panic("no adapter for " + c.Platform) // the config lists only these
}
