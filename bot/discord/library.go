package discord

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"
)

// This file holds what depends on the inner workings of discordgo v0.28.1. The
// tests of interrupted handshakes and refused resumes fail if those change.

var installLogHook = sync.OnceFunc(func() { discordgo.Logger = logHook })

// newSession returns a session that never retries, reconnects or caches by itself.
func newSession(token string) *discordgo.Session {
	installLogHook()
	session, _ := discordgo.New("Bot " + token) // It has no way to fail.
	session.ShouldReconnectOnError = false
	session.ShouldRetryOnRateLimit = false
	session.MaxRestRetries = 0
	session.StateEnabled = false
	session.SyncEvents = true
	session.LogLevel = discordgo.LogInformational
	return session
}

var errHandshakeRefused = errors.New("the gateway asked for a new session during the handshake")

// logHook stands in for discordgo's logger and writes nothing, since the lines
// can quote the token and whole messages. It is also the only code of ours that
// runs between discordgo reading a control frame and acting on it.
func logHook(_, _ int, format string, _ ...any) {
	reconnect := strings.HasSuffix(format, "in response to Op7")
	invalidSession := strings.HasSuffix(format, "in response to Op9")
	switch {
	case (reconnect || invalidSession) && bytes.Contains(debug.Stack(), []byte("discordgo.(*Session).Open(")):
		// Inside Open, opcode 7 would take a lock that Open holds, for ever, and
		// opcode 9 would identify without asking the budget. open recovers this.
		panic(errHandshakeRefused)
	case reconnect || strings.HasPrefix(format, "error reading from gateway"):
		// Close comes next and sleeps with the session locked. Let a heartbeat
		// that is under way finish first: waiting on that lock stops a fake clock.
		time.Sleep(1 + rand.N(time.Millisecond))
	}
}

// open connects session. After errHandshakeRefused the session is unusable.
func open(session *discordgo.Session) (err error) {
	defer func() {
		switch cause := recover(); cause {
		case nil:
		case any(errHandshakeRefused):
			err = errHandshakeRefused
		default:
			panic(cause)
		}
	}()
	return session.Open()
}

// readerDecides turns a failed write into a failed read. Otherwise discordgo's
// heartbeat and its reader would both close the session, and the later of the
// two could hit the next connection.
type readerDecides struct{ net.Conn }

func (c readerDecides) Write(b []byte) (int, error) {
	if _, err := c.Conn.Write(b); err != nil {
		c.Close()
	}
	return len(b), nil
}

// lastHeartbeatAck is when Discord last answered a heartbeat. It does not wait
// for a session that is busy.
func lastHeartbeatAck(session *discordgo.Session) (at time.Time, known bool) {
	if !session.TryRLock() {
		return time.Time{}, false
	}
	defer session.RUnlock()
	return session.LastHeartbeatAck, true
}

// unlimitedBucket stands in for discordgo's rate limiter, which sleeps without
// regard to a context. Waiting out a 429 is the caller's job.
func unlimitedBucket() *discordgo.Bucket { return discordgo.NewRatelimiter().LockBucket("") }
