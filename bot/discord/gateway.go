package discord

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"brolly/internal/chat"
	"brolly/internal/queue"
)

const (
	handshakeDeadline = 30 * time.Second
	// ackDeadline is a little over two of Discord's 41-second heartbeats.
	ackDeadline = 90 * time.Second
	maxResumes  = 3

	firstBackoff = time.Second
	maxBackoff   = 2 * time.Minute

	basicIntents = discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentDirectMessages
)

// The gateway's close codes that ask for a new session.
const (
	closeInvalidSequence = 4007
	closeSessionTimedOut = 4009
)

// The gateway's close codes that reconnecting cannot cure.
const (
	closeWrongToken       = 4004
	closeInvalidShard     = 4010
	closeShardingRequired = 4011
	closeInvalidVersion   = 4012
	closeInvalidIntents   = 4013
	closeRefusedIntents   = 4014
)

var (
	errNoHandshake = fmt.Errorf("the handshake did not finish in %v", handshakeDeadline)
	errNoAck       = fmt.Errorf("heartbeats went unanswered for %v", ackDeadline)
	errClosed      = errors.New("the connection was closed")
)

// gateway is the state machine that owns the socket.
type gateway struct {
	*Channel
	host                   chat.Host
	budget                 budget
	messages, interactions chan<- *discordgo.Event

	// session is nil when there is nothing to resume.
	session        *discordgo.Session
	resumeHost     string
	contentRefused bool
	// failures counts the connections that have ended since READY or RESUMED.
	failures int
}

// run keeps a connection up until ctx ends or Discord refuses the bot for good.
func (g *gateway) run(ctx context.Context) error {
	for {
		if wait := g.budget.wait(); g.session == nil && wait > 0 {
			g.report(sayTooManySignIns.Err(wait.Round(time.Second)))
			if !queue.Sleep(ctx, wait) {
				return ctx.Err()
			}
		}
		err := g.connect(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if closeCode(err) == closeRefusedIntents && !g.contentRefused {
			g.log.Warn("Discord refused the Message Content intent, so in servers the bot reads only messages that mention it; " +
				"turn the intent on under Bot at https://discord.com/developers/applications and restart")
			g.contentRefused, g.session = true, nil
			continue
		}
		if fatal := fatalError(err); fatal != nil {
			return fatal
		}
		g.failures++
		if g.failures > maxResumes || endsSession(err) {
			g.session = nil
		}
		g.report(sayUnreachable.Err(g.redact(err)))
		if !queue.Sleep(ctx, queue.Backoff(g.failures, firstBackoff, maxBackoff)) {
			return ctx.Err()
		}
	}
}

func (g *gateway) report(problem error) {
	g.log.Info("Discord gateway is down", "reason", problem)
	g.host.Report(problem)
}

func closeCode(err error) int {
	if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
		return closed.Code
	}
	return 0
}

func endsSession(err error) bool {
	code := closeCode(err)
	return errors.Is(err, errSessionEnded) || code == closeInvalidSequence || code == closeSessionTimedOut
}

// fatalError says what to fix, or is nil if trying again may help.
func fatalError(err error) error {
	if refused, ok := errors.AsType[*discordgo.RESTError](err); ok && refused.Response.StatusCode == http.StatusUnauthorized {
		return errWrongToken
	}
	switch code := closeCode(err); code {
	case closeWrongToken:
		return errWrongToken
	case closeInvalidShard, closeShardingRequired:
		return sayTooManyServers.Err(code)
	case closeInvalidVersion, closeInvalidIntents:
		return sayOutdated.Err(code)
	case closeRefusedIntents:
		return sayIntentsRefused.Err(code)
	}
	return nil
}

// connect identifies or resumes, and returns why the connection ended.
func (g *gateway) connect(ctx context.Context) error {
	// Ending ctx closes the socket under discordgo. That sends no close frame,
	// which would tell Discord to forget the session.
	ctx, cut := context.WithCancelCause(ctx)
	defer cut(nil)
	handshake := time.AfterFunc(handshakeDeadline, func() { cut(errNoHandshake) })
	defer handshake.Stop()

	session, resuming := g.session, g.session != nil
	if !resuming {
		session = newSession(g.token)
		session.Identify.Intents = basicIntents
		if !g.contentRefused {
			session.Identify.Intents |= discordgo.IntentMessageContent
		}
	}
	session.Ratelimiter = discordgo.NewRatelimiter()
	session.Client = &http.Client{Transport: g.gatewayLookup(ctx)}
	session.Dialer = g.dialer(ctx, cut, resuming)

	established, closed := make(chan struct{}, 1), make(chan struct{}, 1)
	defer session.AddHandler(func(_ *discordgo.Session, _ *discordgo.Disconnect) { offer(ctx, closed, struct{}{}) })()
	// Once an event has been dropped, no later one may move a cursor past it,
	// and only a new session's catch-up brings it back.
	var dropped atomic.Bool
	defer session.AddHandler(func(_ *discordgo.Session, e *discordgo.Event) {
		if dropped.Load() || !g.dispatch(ctx, e) {
			dropped.Store(true)
			return
		}
		if e.Type == "READY" || e.Type == "RESUMED" {
			offer(ctx, established, struct{}{})
		}
	})()

	err := open(session)
	if err == nil {
		g.watch(link{session, established, closed, handshake, cut})
	}
	// A session that open gave up on is unusable, whatever else ended the connection.
	if dropped.Load() || errors.Is(err, errSessionEnded) {
		g.session = nil
	}
	return cmp.Or(context.Cause(ctx), err, errClosed)
}

// link is how the state machine hears from, and ends, one connection.
type link struct {
	session             *discordgo.Session
	established, closed chan struct{}
	handshake           *time.Timer
	cut                 context.CancelCauseFunc
}

// watch returns once discordgo has let go of the socket.
func (g *gateway) watch(l link) {
	ack := time.NewTimer(ackDeadline)
	defer ack.Stop()
	for {
		select {
		case <-l.established:
			l.handshake.Stop()
			g.session, g.failures = l.session, 0
			g.host.Report(nil)
		case <-ack.C:
			last, known := lastHeartbeatAck(l.session)
			if known && time.Since(last) >= ackDeadline {
				l.cut(errNoAck)
			} else if known {
				g.host.Report(nil)
			}
			ack.Reset(max(time.Until(last.Add(ackDeadline)), time.Second))
		case <-l.closed:
			return
		}
	}
}

// offer sends v, and gives up only if there is no room and ctx has ended.
func offer[T any](ctx context.Context, to chan<- T, v T) bool {
	select {
	case to <- v:
		return true
	default:
	}
	select {
	case to <- v:
		return true
	case <-ctx.Done():
		return false
	}
}

// dispatch runs on the goroutine that reads the socket, so it only queues.
func (g *gateway) dispatch(ctx context.Context, e *discordgo.Event) (queued bool) {
	raw := &discordgo.Event{Type: e.Type, RawData: e.RawData}
	switch e.Type {
	case "READY":
		if r, ok := decode[ready](g.log, e); ok {
			g.setSelf(chat.Account{Handle: r.User.Username, HearsAll: !g.contentRefused})
			if resumeAt, err := url.Parse(r.ResumeURL); err == nil {
				g.resumeHost = resumeAt.Host
			}
		}
		return offer(ctx, g.interactions, raw) && offer(ctx, g.messages, raw)
	case "INTERACTION_CREATE":
		return offer(ctx, g.interactions, raw)
	}
	return offer(ctx, g.messages, raw)
}
