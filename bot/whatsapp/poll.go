package whatsapp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/say"
)

const (
	// pollWait is how long the platform may hold a poll, and pollMargin is how much longer an answer is waited for.
	pollWait, pollMargin = 25 * time.Second, 15 * time.Second
	// These keep any minute to 14 polls, which leaves one of the 15 for a probe.
	pollBurst, pollEvery = 6, 7500 * time.Millisecond
	// After lastingConflict polls have been replaced, with less than conflictGap between them, another program must be
	// polling. A probe replaces only one.
	lastingConflict, conflictGap = 3, 2 * time.Minute
	// lookBack is how long before its key was added an unread message may have been written and still be answered.
	lookBack = 24 * time.Hour
	// rivalWait is how long a probe gives another program to replace its poll.
	rivalWait = 3 * time.Second
	stateKey  = "position"
)

// position is how far an agent's updates have been read.
type position struct {
	// Key is the start of the hash of the key. Another key may be another agent's, whose offsets differ.
	Key string `json:"key"`
	// Offset starts at zero, which gives up to 30 days of unread messages. Those from before Since are passed over.
	Offset int64     `json:"offset"`
	Since  time.Time `json:"since"`
	// Latest is when the latest message was written, and Creator is who wrote it.
	Latest  time.Time `json:"latest,omitzero"`
	Creator string    `json:"creator,omitempty"`
	// Held is a batch that waits while the platform is asked about a new writer.
	Held []chat.Event `json:"held,omitempty"`
}

// poller is the state of one Run.
type poller struct {
	*Channel
	host chat.Host
	// wait is zero at the start and after an outage, so that a working connection is reported at once.
	wait                time.Duration
	failures, conflicts int
	lastConflict        time.Time
	strangers           []string
}

// Run polls for messages until ctx ends. Only a wrong key is an error.
func (c *Channel) Run(ctx context.Context, host chat.Host) error {
	defer c.api.transport.CloseIdleConnections()
	p, pace := poller{Channel: c, host: host}, rate.NewLimiter(rate.Every(pollEvery), pollBurst)
	for rest := time.Duration(0); queue.Sleep(ctx, rest) && queue.Sleep(ctx, pace.Reserve().Delay()); {
		err := p.receive(ctx)
		if ctx.Err() != nil {
			break
		} else if mayBeWrongKey(err) {
			return say.Error("whatsapp.wrong_key")
		}
		rest = p.report(err)
	}
	return nil
}

func (c *client) poll(ctx context.Context, query string, wait time.Duration) (updates, error) {
	url := fmt.Sprintf("%s/updates?%s&timeout=%d", c.base, query, wait/time.Second)
	return call[updates](ctx, c, request{url: url, timeout: wait + pollMargin})
}

// receive stores one batch with the position after it. Only then does it mark the messages read, which removes them
// from the platform.
func (p *poller) receive(ctx context.Context) error {
	at, err := p.position()
	if err != nil {
		return err
	}
	if len(at.Held) == 0 {
		began := time.Now()
		batch, err := p.api.poll(ctx, fmt.Sprintf("offset=%d&limit=100", at.Offset), p.wait)
		if err != nil {
			return err
		}
		p.noteProof(began)
		if batch.Next == nil {
			return nil
		}
		at.Offset = *batch.Next
		at.Held = slices.DeleteFunc(batch.events(), func(e chat.Event) bool { return e.At.Before(at.Since) })
	}
	events, err := p.fromCreator(ctx, &at)
	if err != nil {
		return err
	}
	at.Held = nil
	if err := p.store(events, at); err != nil {
		return err
	}
	if len(events) > 0 {
		p.noteMessage(events[len(events)-1].MessageID)
	}
	for _, e := range slices.Backward(events) {
		if p.markRead(ctx, status{MessageID: e.MessageID}) != nil {
			break // the ticks are only a courtesy
		}
	}
	return nil
}

// position returns the stored one, or stores the first for this key.
func (p *poller) position() (at position, err error) {
	state, err := p.host.State()
	if err != nil {
		return at, err
	}
	_ = json.Unmarshal([]byte(state[stateKey]), &at) // there is none at first
	key := fmt.Sprintf("%.6x", sha256.Sum256([]byte(p.api.key)))
	if at.Key == key {
		return at, nil
	}
	// What was written while an earlier key no longer worked is still to be answered.
	at = position{Key: key, Since: cmp.Or(at.Latest, cmp.Or(p.added, time.Now()).Add(-lookBack)), Latest: at.Latest}
	return at, p.store(nil, at)
}

func (p *poller) store(events []chat.Event, at position) error {
	encoded, err := json.Marshal(at)
	if err == nil {
		err = p.host.Accept(events, map[string]string{stateKey: string(encoded)})
	}
	if err != nil {
		return say.Error("whatsapp.not_stored", err)
	}
	return nil
}

// fromCreator returns those of the held messages that the agent's creator wrote. Nobody else should be able to write
// to an agent, but a creator's id changes with their number. So a new writer is checked by marking their message
// read, which the platform allows only for the creator's. The batch is stored first.
func (p *poller) fromCreator(ctx context.Context, at *position) (events []chat.Event, err error) {
	for _, e := range at.Held {
		if slices.Contains(p.strangers, e.From.ID) {
			continue
		}
		if at.Creator != "" && at.Creator != e.From.ID {
			if err := p.store(nil, *at); err != nil {
				return nil, err
			}
			if err := p.markRead(ctx, status{MessageID: e.MessageID}); err != nil {
				if failure := chat.FailureOf(err).Failure; failure != chat.Permanent && failure != chat.Unreachable || mayBeWrongKey(err) {
					return nil, say.Error("whatsapp.unreachable", err.Error())
				}
				p.log.Warn("ignored a WhatsApp message that is not from the agent's creator", "error", err)
				p.strangers = append(p.strangers, e.From.ID)
				continue
			}
		}
		at.Creator, at.Latest, events = e.From.ID, e.At, append(events, e)
	}
	return events, nil
}

// report tells the host how a poll went, and returns the wait before the next.
func (p *poller) report(err error) (rest time.Duration) {
	if time.Since(p.lastConflict) > conflictGap {
		p.conflicts = 0
	}
	switch {
	case err == nil:
		if p.wait > 0 { // only a long poll shows that the trouble is over
			p.failures = 0
		}
		p.wait = pollWait
	case codeOf(err) == codeReplaced:
		p.conflicts, p.lastConflict, p.wait = p.conflicts+1, time.Now(), pollWait
		err, rest = nil, queue.Backoff(p.conflicts, time.Second/2, 30*time.Second)
	default:
		p.failures, p.wait = p.failures+1, 0
		rest = max(chat.FailureOf(err).RetryAfter, queue.Backoff(p.failures, time.Second/2, 30*time.Second))
		if _, fromCall := errors.AsType[*chat.SendError](err); fromCall && codeOf(err) == 0 {
			err = say.Error("whatsapp.unreachable", err)
		}
	}
	if err == nil && p.conflicts >= lastingConflict {
		err = say.Error("whatsapp.conflict")
	}
	p.host.Report(err)
	return rest
}

// Probe checks the key with a poll, which removes nothing. If brolly is running, its own poll is replaced, and it
// makes another.
func (c *Channel) Probe(ctx context.Context, rivals bool) (chat.Account, error) {
	defer c.api.transport.CloseIdleConnections()
	var wait time.Duration
	if rivals {
		wait = rivalWait
	}
	switch _, err := c.api.poll(ctx, "limit=1", wait); {
	case mayBeWrongKey(err):
		return chat.Account{}, say.Error("whatsapp.wrong_key")
	case codeOf(err) == codeReplaced && rivals:
		return c.Self(), say.Error("whatsapp.conflict")
	case err != nil && codeOf(err) != codeReplaced:
		return chat.Account{}, say.Error("channel.unreachable", "WhatsApp", err)
	}
	return c.Self(), nil
}
