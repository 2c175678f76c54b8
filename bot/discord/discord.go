// Package discord connects the bot to Discord: events arrive over the gateway,
// and everything else is REST.
package discord

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/bwmarrin/discordgo"

	"brolly/internal/chat"
	"brolly/internal/say"
)

// Options configures a Channel. Only Token is required.
type Options struct {
	Token string
	// APIURL is the part of the API's address before "/api/".
	APIURL string
	// Transport carries REST and downloads, and lends the gateway its proxy and dialer.
	Transport *http.Transport
	Log       *slog.Logger
}

// Channel is the Discord adapter.
type Channel struct {
	token     string
	apiURL    string
	transport *http.Transport
	log       *slog.Logger
	rest      *discordgo.Session

	mu   sync.Mutex
	self chat.Account
	// privateChannels maps a user id to the channel of their direct messages.
	privateChannels map[string]string
	// acknowledging holds a channel for each tap token, closed once Discord has
	// been told of the press.
	acknowledging map[string]chan struct{}
}

var _ chat.Messenger = (*Channel)(nil)

// New returns an adapter that has not touched the network yet.
func New(o Options) *Channel {
	c := &Channel{
		token:           strings.TrimPrefix(strings.TrimSpace(o.Token), "Bot "),
		apiURL:          strings.TrimRight(cmp.Or(o.APIURL, "https://discord.com"), "/") + "/api/v" + discordgo.APIVersion,
		transport:       cmp.Or(o.Transport, http.DefaultTransport.(*http.Transport)),
		log:             cmp.Or(o.Log, slog.New(slog.DiscardHandler)),
		privateChannels: map[string]string{},
		acknowledging:   map[string]chan struct{}{},
	}
	c.rest = newREST(c.token)
	return c
}

// Self describes the bot's account.
func (c *Channel) Self() chat.Account {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.self
}

func (c *Channel) setSelf(account chat.Account) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.self = account
}

var errWrongToken = say.DiscordWrongToken.Err()

// queueLength is how many gateway events may wait for the host. While a queue
// is full the socket is not read, and what is missed comes by resuming or catching up.
const queueLength = 256

// Run receives events until ctx ends.
func (c *Channel) Run(parent context.Context, host chat.Host) error {
	state, err := host.State()
	if err != nil {
		return fmt.Errorf("read where Discord left off: %w", err)
	}
	ctx, stop := context.WithCancelCause(parent)
	messages := make(chan *discordgo.Event, queueLength)
	interactions := make(chan *discordgo.Event, queueLength)
	channels := newDirectory(c)
	in := &intake{Channel: c, host: host, directory: channels, cursors: loadCursors(state), stop: stop}
	commands := &commands{Channel: c, host: host, directory: channels}
	socket := &gateway{Channel: c, host: host, budget: loadBudget(state), messages: messages, interactions: interactions}

	var workers sync.WaitGroup
	workers.Go(func() { in.run(ctx, messages) })
	workers.Go(func() { commands.run(ctx, interactions) })
	stop(socket.run(ctx))
	workers.Wait()
	if parent.Err() != nil {
		return nil //nolint:nilerr // Being told to stop is no failure.
	}
	err = context.Cause(ctx)
	host.Report(err)
	return err
}
