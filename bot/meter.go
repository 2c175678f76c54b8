package bot

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"brolly/internal/chat"
)

const (
	floodPerMinute = 90
	// chatBurst is how many messages may go to a chat at once.
	chatBurst = 3
)

// guards are the limits on what comes in.
type guards struct {
	messages, floodNotices, hints, wrongCodes, stranger, allStrangers *meter
}

func newGuards() guards {
	return guards{
		messages:     newMeter(floodPerMinute/60.0, floodPerMinute),
		floodNotices: newMeter(rate.Every(10*time.Minute), 1),
		hints:        newMeter(rate.Every(time.Minute), 1),
		wrongCodes:   newMeter(rate.Every(time.Hour), 5),
		stranger:     newMeter(rate.Every(time.Hour), 8),
		allStrangers: newMeter(1, 30),
	}
}

// meter is a token bucket for each key. Full buckets are dropped as it grows.
type meter struct {
	limit rate.Limit
	burst int

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	pruneAt int
}

func newMeter(limit rate.Limit, burst int) *meter {
	return &meter{limit: limit, burst: burst, buckets: map[string]*rate.Limiter{}}
}

func (m *meter) bucket(key string) *rate.Limiter {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.buckets[key] == nil {
		if len(m.buckets) >= m.pruneAt {
			maps.DeleteFunc(m.buckets, func(_ string, b *rate.Limiter) bool { return b.Tokens() >= float64(m.burst) })
			m.pruneAt = 2*len(m.buckets) + 256
		}
		m.buckets[key] = rate.NewLimiter(m.limit, m.burst)
	}
	return m.buckets[key]
}

func (m *meter) allow(key string, at time.Time) bool { return m.bucket(key).AllowN(at, 1) }
func (m *meter) spent(key string, at time.Time) bool { return m.bucket(key).TokensAt(at) < 1 }

// gate paces every call to a platform's chats.
type gate struct {
	overall        *rate.Limiter
	private, group *meter

	mu        sync.Mutex
	penalties map[string]time.Time
}

func newGate(p Pace) *gate {
	return &gate{overall: rate.NewLimiter(p.Overall, int(max(1, min(p.Overall, 1e6)))), penalties: map[string]time.Time{},
		private: newMeter(p.Private, chatBurst), group: newMeter(p.Group, chatBurst)}
}

func (g *gate) bucket(to chat.Address) *rate.Limiter {
	if to.Group {
		return g.group.bucket(to.Chat)
	}
	return g.private.bucket(to.Chat)
}

// penalty is what is left of a chat's retry_after.
func (g *gate) penalty(to chat.Address) time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	left := time.Until(g.penalties[to.Chat])
	if left <= 0 {
		delete(g.penalties, to.Chat)
	}
	return max(left, 0)
}

// heed starts a penalty if err asks for one.
func (g *gate) heed(to chat.Address, err error) {
	if failure, ok := errors.AsType[*chat.SendError](err); ok && failure.Failure == chat.RateLimited {
		wait := max(failure.RetryAfter, time.Second, g.penalty(to))
		g.mu.Lock()
		defer g.mu.Unlock()
		g.penalties[to.Chat] = time.Now().Add(wait)
	}
}

// admit lets a message pass, or says how long its chat has to wait.
func (g *gate) admit(ctx context.Context, to chat.Address) (wait time.Duration, err error) {
	if wait := g.penalty(to); wait > 0 {
		return wait, nil
	}
	if slot := g.bucket(to).Reserve(); slot.Delay() > 0 {
		defer slot.Cancel()
		return slot.Delay(), nil
	}
	return 0, g.overall.Wait(ctx)
}

// spare lets a disposable message pass only if a durable one could still follow at once.
func (g *gate) spare(to chat.Address) bool {
	return g.bucket(to).Tokens() >= 2 && g.overall.Tokens() >= float64(g.overall.Burst())/2 && g.overall.Allow() && g.bucket(to).Allow()
}

// courtesy makes a call that nothing depends on, unless the chat is in a penalty.
func (g *gate) courtesy(ctx context.Context, to chat.Address, call func(context.Context) error) error {
	if g.penalty(to) > 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	err := call(ctx)
	g.heed(to, err)
	return err
}
