package agent

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"brolly/internal/llm"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/memory"
)

const (
	// maxCallTime is generous, for a model on a small machine. Silence is caught much sooner.
	maxCallTime = 10 * time.Minute
	// shortWait is the longest Retry-After that is waited for before the next model is tried.
	shortWait  = 5 * time.Second
	maxSqueeze = 2
)

// query is something to ask whichever model will answer.
type query struct {
	kind   trace.Kind
	prefer string
	build  func(context.Context, *Model) (llm.Request, error)
}

// outage is the failure of every model.
type outage struct {
	error
	// passing is true if asking again later may succeed, after wait at the earliest.
	passing bool
	wait    time.Duration
}

func (o *outage) Unwrap() error { return o.error }

func (r *run) chosenModel() string {
	return r.named(cmp.Or(r.Model, r.persona().Model, r.prefs.Model)).Name
}

// ask gets the turn's next reply.
func (r *run) ask(ctx context.Context) (llm.Reply, error) {
	// A message that has just come shows that its chat is there.
	if r.background() || r.item.Delayed {
		gone, err := store.Read(r.DB, func(tx *store.Tx) bool { return people.Unreachable(tx, r.Caller) })
		if err != nil || gone {
			return llm.Reply{}, cmp.Or(err, say.Stopped.Err())
		}
	}
	return r.complete(ctx, query{kind: trace.Model, prefer: r.chosenModel(), build: r.request})
}

func (r *run) request(ctx context.Context, m *Model) (llm.Request, error) {
	most, err := r.fit(ctx, m)
	if err == nil {
		err = r.saveLongMessages(most)
	}
	if err != nil {
		return llm.Request{}, err
	}
	canSee := m.Vision == nil || *m.Vision
	if !canSee && slices.ContainsFunc(r.thisTurn(), func(e memory.Entry) bool { return len(e.Pictures) > 0 }) {
		r.notice(say.ModelBlind.In(r.Caller.Lang, m.Name))
	}
	return llm.Request{
		System:   r.prompt.system(),
		Tools:    r.prompt.tools,
		Messages: r.history(most, canSee),
		Think:    r.prefs.Think,
	}, nil
}

// complete tries each model in turn. The person hears of a fallback once.
func (r *run) complete(ctx context.Context, q query) (llm.Reply, error) {
	first, down := r.named(q.prefer), &outage{wait: patience}
	for _, m := range r.inOrder(first) {
		reply, err := r.persist(ctx, m, q)
		failure, failed := errors.AsType[*llm.Error](err)
		if !failed {
			if err == nil && m != first && q.kind == trace.Model && !r.Task.Silent {
				r.tellOfFallback(first, m)
			}
			return reply, err
		}
		if down.error == nil || m == first {
			down.error = m.Explain(failure)
		}
		// A mistake in the config is for someone who is there to hear at once. A task waits for it to be mended.
		misconfigured := failure.Fault == llm.BadKey || failure.Fault == llm.UnknownModel
		if slices.Contains(lastingFaults, failure.Fault) && (!misconfigured || r.Task.Run.Job != 0) {
			down.passing, down.wait = true, min(down.wait, failure.RetryAfter)
		}
	}
	return llm.Reply{}, down
}

// jittered keeps the turns that one failure hit from all coming back at once.
func jittered(wait time.Duration) time.Duration { return wait + rand.N(wait/10+1) }

func (r *run) tellOfFallback(first, answering *Model) {
	if problem := first.news(r.Caller.Scope); problem != nil {
		r.notice(say.ModelFellBack.In(r.Caller.Lang, problem, answering.Name))
	}
}

// persist asks one model, again where that can help.
func (r *run) persist(ctx context.Context, m *Model, q query) (llm.Reply, error) {
	if penalty := m.penalty(); penalty != nil && penalty.RetryAfter > shortWait {
		return llm.Reply{}, penalty
	} else if penalty != nil && !queue.Sleep(ctx, jittered(penalty.RetryAfter)) {
		return llm.Reply{}, ctx.Err()
	}
	wasDown := m.lastFailure() != nil
	for attempt := 1; ; attempt++ {
		req, err := q.build(ctx, m)
		if err != nil {
			return llm.Reply{}, err
		}
		reply, err := r.attempt(ctx, m, q.kind, req)
		failure, failed := errors.AsType[*llm.Error](err)
		if err == nil || failed {
			m.report(failure)
		}
		if !failed {
			return reply, err
		}
		var again bool
		switch failure.Fault {
		case llm.Empty, llm.OutputLimit, llm.Garbled:
			again = attempt == 1
		case llm.Unavailable, llm.RateLimited:
			wait := max(failure.RetryAfter, queue.Backoff(attempt, 500*time.Millisecond, shortWait))
			again = attempt <= 2 && !wasDown && wait <= shortWait && queue.Sleep(ctx, jittered(wait))
		case llm.Overflow:
			again = r.squeeze < maxSqueeze
			if again {
				r.squeeze++
			}
		case llm.Rejected:
			if again = slices.ContainsFunc(req.Messages, func(m llm.Message) bool { return len(m.Images) > 0 }); again {
				err = r.dropPictures(m)
			}
		}
		if !again || err != nil && !errors.Is(err, failure) {
			return reply, err
		}
	}
}

// dropPictures leaves only the notes about them, so that a picture which a model
// refuses cannot spoil the rest of the conversation.
func (r *run) dropPictures(m *Model) error {
	r.notice(say.ModelBlind.In(r.Caller.Lang, m.Name))
	return r.commit(func(tx *store.Tx) {
		for i := range r.view {
			if e := &r.view[i]; len(e.Pictures) > 0 {
				e.Pictures = nil
				e.Context = lines(e.Context, "You could not be shown the picture.")
				r.conv.Amend(tx, *e)
			}
		}
	})
}
