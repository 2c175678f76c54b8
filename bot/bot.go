// Package bot stands between the platforms and the queues: it decides who may
// speak, runs slash commands and buttons, and delivers what is in the outbox.
package bot

import (
	"context"
	"io"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/secret"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// Options are what a Bot works with.
type Options struct {
	DB      *store.DB
	Inbox   *queue.Inbox
	Outbox  *queue.Outbox
	People  *people.Directory
	Secrets *secret.Redactor
	Log     *slog.Logger
	// Empty reports whether a scope holds nothing that /link would hide.
	Empty func(*store.Tx, scope.ID) bool
	// ChatLost is told when a chat turns out to take no messages, and ChatFound whenever one takes a message.
	ChatLost, ChatFound func(*store.Tx, chat.Caller)
	// Speak reads text aloud at a scope's cost. It is nil where speech is not set up.
	Speak func(ctx context.Context, s scope.ID, text string) ([]byte, error)
}

// Bot serves the channels that were added to it.
type Bot struct {
	Options

	lines  map[chat.Platform]*line
	guards guards
	// unsent holds, for each chat, the parts of the message that is being sent.
	unsent sync.Map
	// sending holds, for each chat with a send under way, a channel that closes once its outcome is stored.
	sending sync.Map
}

// New returns a bot without channels.
func New(o Options) *Bot {
	return &Bot{Options: o, lines: map[chat.Platform]*line{}, guards: newGuards()}
}

// line is a channel with its rate gate and its health.
type line struct {
	chat.Channel
	gate *gate

	mu      sync.Mutex
	problem error
	working time.Time
}

// Add puts a platform's channel in service.
func (b *Bot) Add(platform chat.Platform, channel chat.Channel, pace Pace) {
	b.lines[platform] = &line{Channel: channel, gate: newGate(pace)}
}

// Platforms lists those that have a channel.
func (b *Bot) Platforms() []chat.Platform { return slices.Sorted(maps.Keys(b.lines)) }

// Run receives from every channel until ctx ends. One that fails for good is
// parked with its problem, and the others go on.
func (b *Bot) Run(ctx context.Context, table Table) {
	var channels sync.WaitGroup
	for platform, l := range b.lines {
		channels.Go(func() {
			h := host{b, table, platform, l}
			if err := queue.Guard(func() error { return l.Run(ctx, h) }); err != nil {
				h.Report(err)
				b.Log.Error("a channel has stopped; mend this and reload", "platform", platform, "error", err)
			}
		})
	}
	channels.Wait()
}

// Health is how a channel is doing.
type Health struct {
	Platform chat.Platform
	// Working is when it last worked. It is zero until it has connected.
	Working time.Time
	Problem error
	Self    chat.Account
}

// Health returns that of each channel but the terminal.
func (b *Bot) Health() (all []Health) {
	for _, platform := range b.Platforms() {
		l := b.lines[platform]
		if messenger, ok := l.Channel.(chat.Messenger); ok {
			l.mu.Lock()
			all = append(all, Health{platform, l.working, l.problem, messenger.Self()})
			l.mu.Unlock()
		}
	}
	return all
}

// Self describes the bot's account on a platform, if it has one.
func (b *Bot) Self(platform chat.Platform) chat.Account {
	if messenger, ok := b.messenger(platform); ok {
		return messenger.Self()
	}
	return chat.Account{}
}

func (b *Bot) messenger(platform chat.Platform) (chat.Messenger, bool) {
	if l := b.lines[platform]; l != nil {
		messenger, ok := l.Channel.(chat.Messenger)
		return messenger, ok
	}
	return nil, false
}

// Deafness says what hides a group's other messages from the bot, if anything does.
func (b *Bot) Deafness(c chat.Caller) string {
	switch {
	case b.Self(c.Address.Platform).HearsAll:
		return ""
	case c.Address.Platform == chat.Discord:
		return say.ContentIntent.In(c.Lang)
	}
	return say.PrivacyMode.In(c.Lang)
}

// Download opens an attachment.
func (b *Bot) Download(ctx context.Context, from chat.Platform, a chat.Attachment) (io.ReadCloser, error) {
	if messenger, ok := b.messenger(from); ok {
		return messenger.Download(ctx, a)
	}
	return nil, say.MediaUnread.Err(a.Kind)
}
