package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/bwmarrin/discordgo"

	"brolly/internal/chat"
)

var (
	errNoHandshake  = fmt.Errorf("the handshake did not finish in %v", handshakeTimeout)
	errNoAck        = errors.New("heartbeats went unanswered")
	errReconnect    = errors.New("the gateway asked for a new connection")
	errSessionEnded = errors.New("the gateway asked for a new session")
)

// session is what a new connection needs in order to resume. It is zero if there is nothing to resume.
type session struct {
	id, url string
	// sequence numbers the last event that was queued. A resume replays those after it.
	sequence *int64
}

type identify struct {
	Token      string            `json:"token"`
	Intents    discordgo.Intent  `json:"intents"`
	Properties map[string]string `json:"properties"`
}

type resume struct {
	Token     string `json:"token"`
	SessionID string `json:"session_id"`
	Sequence  *int64 `json:"seq"`
}

// connection is a session's time on one socket.
type connection struct {
	*gateway
	socket *socket
	// handshake runs until READY or RESUMED.
	handshake *time.Timer
	// nextBeat is nil until Discord has given the interval.
	nextBeat    <-chan time.Time
	interval    time.Duration
	awaitingAck bool
}

// connect resumes the session or starts one, and returns why the connection ended.
func (g *gateway) connect(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	address := g.session.url
	if address == "" {
		found, err := fetch[discordgo.GatewayBotResponse](ctx, g.Channel, get("/gateway"))
		if err != nil {
			return err
		}
		address = found.URL
	}
	socket, err := dial(ctx, g.transport, address)
	if err != nil {
		return err
	}
	c := connection{gateway: g, socket: socket, handshake: time.NewTimer(handshakeTimeout)}
	for err == nil {
		select {
		case frame, open := <-socket.frames:
			if !open {
				return socket.err
			}
			err = c.handle(ctx, frame)
		case <-c.nextBeat:
			err = c.beat()
		case <-c.handshake.C:
			err = errNoHandshake
		}
	}
	return err
}

func (c *connection) handle(ctx context.Context, frame *discordgo.Event) error {
	switch frame.Operation {
	case opHello:
		return c.greet(frame)
	case opDispatch:
		return c.dispatch(ctx, frame)
	case opHeartbeat:
		write(c.socket, opHeartbeat, c.session.sequence)
	case opHeartbeatAck:
		c.awaitingAck = false
		if c.failures == 0 && c.session.id != "" {
			c.host.Report(nil)
		}
	case opReconnect:
		return errReconnect
	case opInvalidSession:
		if resumable := string(frame.RawData) == "true"; resumable {
			return errReconnect
		}
		return errSessionEnded
	}
	return nil
}

// greet answers HELLO: it starts the heartbeats, and resumes or identifies.
func (c *connection) greet(frame *discordgo.Event) error {
	var hello struct {
		Milliseconds float64 `json:"heartbeat_interval"`
	}
	if json.Unmarshal(frame.RawData, &hello) != nil || hello.Milliseconds < 1 {
		return errors.New("the gateway gave no heartbeat interval")
	}
	c.interval = time.Duration(hello.Milliseconds) * time.Millisecond
	c.nextBeat = time.After(rand.N(c.interval)) // Discord asks for a random first wait.
	if c.session.id != "" {
		write(c.socket, opResume, resume{c.token, c.session.id, c.session.sequence})
		return nil
	}
	if err := c.budget.spend(c.host); err != nil {
		return fmt.Errorf("record the sign-in: %w", err)
	}
	intents := discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentDirectMessages
	if !c.contentRefused {
		intents |= discordgo.IntentMessageContent
	}
	write(c.socket, opIdentify, identify{c.token, intents, map[string]string{"os": runtime.GOOS, "browser": "brolly", "device": "brolly"}})
	return nil
}

// beat sends a heartbeat. If the one before was not answered, the connection is dead.
func (c *connection) beat() error {
	if c.awaitingAck {
		return errNoAck
	}
	c.awaitingAck, c.nextBeat = true, time.After(c.interval)
	write(c.socket, opHeartbeat, c.session.sequence)
	return nil
}

// dispatch queues an event. READY goes to both queues.
func (c *connection) dispatch(ctx context.Context, e *discordgo.Event) error {
	c.session.sequence = new(e.Sequence)
	switch e.Type {
	case "INTERACTION_CREATE":
		return put(ctx, c.interactions, e)
	case "RESUMED":
		c.established()
	case "READY":
		r, ok := decode[ready](c.log, e)
		if !ok {
			return errSessionEnded
		}
		c.session.id, c.session.url = r.SessionID, r.ResumeURL
		c.setSelf(chat.Account{Handle: r.User.Username, HearsAll: !c.contentRefused})
		c.established()
		if err := put(ctx, c.interactions, e); err != nil {
			return err
		}
	}
	return put(ctx, c.messages, e)
}

func (c *connection) established() {
	c.handshake.Stop()
	c.failures = 0
	c.host.Report(nil)
}
