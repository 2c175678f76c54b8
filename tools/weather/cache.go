package weather

import (
	"context"
	"sync"
	"time"
)

// failureFresh is how long a failure answers for its key, so that a crowd
// asking during an outage makes one call.
const failureFresh = 10 * time.Second

// cache shares one fetch among everyone who wants a key, and keeps the result.
// Unlike singleflight, it abandons a fetch once all of its callers have left,
// which frees that fetch's place in the queue.
type cache[V any] struct {
	fresh time.Duration

	mu      sync.Mutex
	running map[string]*entry[V]
	kept    map[string]*entry[V]
}

type entry[V any] struct {
	done    chan struct{}
	cancel  context.CancelFunc
	waiters int

	value V
	err   error
	at    time.Time // wall clock only: the monotonic one stops while a machine sleeps
}

func newCache[V any](fresh time.Duration) *cache[V] {
	return &cache[V]{fresh: fresh, running: map[string]*entry[V]{}, kept: map[string]*entry[V]{}}
}

func (c *cache[V]) get(ctx context.Context, key string, fetch func(context.Context) (V, error)) (V, error) {
	e := c.join(key, fetch)
	select {
	case <-e.done:
		return e.value, e.err
	case <-ctx.Done():
		c.leave(key, e)
		var none V
		return none, ctx.Err()
	}
}

func (c *cache[V]) join(key string, fetch func(context.Context) (V, error)) *entry[V] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.kept[key]; e != nil && !c.stale(e, time.Now()) {
		return e
	}
	e := c.running[key]
	if e == nil {
		ctx, cancel := context.WithCancel(context.Background())
		e = &entry[V]{done: make(chan struct{}), cancel: cancel}
		c.running[key] = e
		go func() {
			defer cancel()
			e.value, e.err = fetch(ctx)
			c.keep(key, e)
			close(e.done)
		}()
	}
	e.waiters++
	return e
}

func (c *cache[V]) leave(key string, e *entry[V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e.waiters--
	if e.waiters == 0 && c.running[key] == e {
		delete(c.running, key)
		e.cancel()
	}
}

func (c *cache[V]) keep(key string, e *entry[V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running[key] != e {
		return // abandoned
	}
	delete(c.running, key)
	e.at = time.Now().Round(0)
	c.kept[key] = e
	oldest, since := key, e.at
	for key, other := range c.kept {
		if c.stale(other, e.at) {
			delete(c.kept, key)
		} else if !other.at.After(since) && other != e {
			oldest, since = key, other.at
		}
	}
	if len(c.kept) > cacheEntries {
		delete(c.kept, oldest)
	}
}

func (c *cache[V]) stale(e *entry[V], now time.Time) bool {
	age := now.Sub(e.at)
	return age < 0 || age >= c.fresh || e.err != nil && age >= failureFresh
}
