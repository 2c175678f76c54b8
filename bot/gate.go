package bot

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"brolly/internal/chat"
	"brolly/internal/queue"
)

// gate paces every call to a platform's chats.
type gate struct {
	overall        *rate.Limiter
	private, group *meter
	// typing has a slot for each call that is showing "typing". Without a limit, a crowd would open a connection each.
	typing chan struct{}

	mu        sync.Mutex
	penalties map[string]time.Time
}

func newGate(p chat.Pace) *gate {
	return &gate{
		overall:   rate.NewLimiter(p.Overall, int(max(1, min(p.Overall, 1e6)))),
		typing:    make(chan struct{}, 8),
		penalties: map[string]time.Time{},
		private:   newMeter(p.Private, chatBurst),
		group:     newMeter(p.Group, chatBurst),
	}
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

// noteRateLimit makes the chat wait if err says that the platform's rate limit was hit.
func (g *gate) noteRateLimit(to chat.Address, err error) {
	if failure := chat.FailureOf(err); failure.Failure == chat.RateLimited {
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

// allowOptional lets a preview pass only if there would still be room for a real message right after it.
func (g *gate) allowOptional(to chat.Address) bool {
	return g.bucket(to).Tokens() >= 2 && g.overall.Tokens() >= float64(g.overall.Burst())/2 &&
		g.overall.Allow() && g.bucket(to).Allow()
}

// showTyping makes the call once a slot is free, unless ctx ends first.
func (g *gate) showTyping(ctx context.Context, to chat.Address, call func(context.Context) error) {
	select {
	case g.typing <- struct{}{}:
		defer func() { <-g.typing }()
		_ = g.tryOnce(ctx, to, call)
	case <-ctx.Done():
	}
}

// tryOnce makes a call that is not worth retrying, such as showing "typing". It skips the call if the chat is rate
// limited.
func (g *gate) tryOnce(ctx context.Context, to chat.Address, call func(context.Context) error) error {
	if g.penalty(to) > 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	err := queue.Guard(func() error { return call(ctx) })
	g.noteRateLimit(to, err)
	return err
}
