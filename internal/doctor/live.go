package doctor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"brolly/internal/accounts"
	"brolly/internal/api"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/outbound"
	"brolly/internal/queue"
	"brolly/internal/secret"
	"brolly/internal/store"
	"brolly/tools"
	"brolly/tools/all"
)

const (
	// stepTime bounds one step of the self-test, with its retries.
	stepTime = 10 * time.Minute
	// attempts is how often the self-test makes a call that fails in a passing way, and longestWait is the most that
	// it waits before the next attempt.
	attempts    = 3
	longestWait = time.Minute
)

// LiveOptions are what the self-test works with.
type LiveOptions struct {
	Config  *config.Config
	Home    string
	Version string
	Network *outbound.Network
	Meter   api.Meter
	Keeper  api.Keeper
	// OwnerChats are the only chats that it writes to.
	OwnerChats []chat.Address
	// Accounts are the connected ones, of which it tries the owner's. It names any that has stopped.
	Accounts []accounts.Loan
	// Scratch is an empty folder, which stands in for the home so that a running daemon's files are left alone.
	Scratch string
}

// Live is the self-test of `brolly doctor --live`, which takes each configured service through what brolly does
// with it.
type Live struct {
	LiveOptions
	parts   []part
	db      *store.DB
	secrets *secret.Redactor
}

// part is a service and its trial.
type part struct {
	// name is what the owner calls it. label is what the report calls it, which holds none of the owner's words.
	name, label string
	tools.Trial
}

// Result is the outcome of one step of the self-test.
type Result struct {
	Part    string  `json:"part"`
	Step    string  `json:"step"`
	Verdict Verdict `json:"verdict"`
	// Detail is for the owner. It holds no secret, but may hold names, addresses and a server's own words.
	Detail string `json:"detail"`

	// label and summary stand for Part and Detail in the report.
	label, summary string
	took           time.Duration
}

// NewLive prepares the self-test without touching the network. Close must follow.
func NewLive(o LiveOptions) (*Live, error) {
	db, err := store.Open(store.Path(o.Scratch), 0)
	if err != nil {
		return nil, err
	}
	l := &Live{LiveOptions: o, db: db, secrets: secret.NewRedactor(o.Config.Secrets())}
	if err := keepLoans(db, o.Accounts, l.secrets); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	l.parts = slices.Concat(l.chatParts(), l.modelParts(), l.featureParts(), stoppedParts(o.Accounts))
	if len(l.parts) == 0 {
		return nil, errors.Join(errors.New("there is no chat platform, model, calendar or mailbox to try; `brolly init` adds them"), l.Close())
	}
	return l, nil
}

// Close closes the connections and the scratch database.
func (l *Live) Close() error {
	l.Network.CloseIdle()
	return l.db.Close()
}

// featureConnections lists the services of the features. The features are given a scratch database, since a daemon
// may hold the real one.
func featureConnections(cfg *config.Config, home string, scratch *store.DB, network *outbound.Network) []tools.Connection {
	features, _ := all.Features(tools.Core{
		Config:   cfg,
		Home:     home,
		DB:       scratch,
		Log:      slog.New(slog.DiscardHandler),
		Network:  network,
		Places:   all.Places(cfg, network),
		Accounts: accounts.NewStore(scratch, nil, network, cfg.Web.AllowHosts),
	})
	return tools.Gather(features, func(f tools.Feature) []tools.Connection { return f.Connections })
}

func (l *Live) featureParts() (parts []part) {
	count := map[string]int{}
	for _, c := range featureConnections(l.Config, l.Scratch, l.db, l.Network) {
		if c.Live != nil {
			count[c.Kind]++
			parts = append(parts, part{c.Name, fmt.Sprintf("%s %d", c.Kind, count[c.Kind]), c.Live()})
		}
	}
	return parts
}

// Plan says what Run will send and what that costs, in a line for each service.
func (l *Live) Plan() (lines []string) {
	for _, p := range l.parts {
		lines = append(lines, p.name+": "+p.Plan)
	}
	return lines
}

// Run takes the steps one after another, and passes on each result as it comes. Once ctx ends, it only cleans up.
func (l *Live) Run(ctx context.Context, show func(Result)) (results []Result) {
	secrets, paths := l.secrets, hidePaths(l.Home)
	for _, p := range l.parts {
		var blocked error
		for _, step := range p.Steps {
			began := time.Now()
			note, err := take(ctx, step, blocked)
			r := Result{Part: p.name, Step: step.Name, Verdict: verdictOf(err), Detail: note, label: p.label, summary: note, took: time.Since(began)}
			if err != nil {
				r.Detail, r.summary = paths.Replace(secrets.CleanLog(err.Error())), summarize(err)
			}
			_, skipped := errors.AsType[tools.Skipped](err)
			noChat := errors.Is(err, errNoOwner) || errors.Is(err, errNotWritten) || errors.Is(err, errClosed)
			if blocked == nil && (noChat || step.Vital && (r.Verdict == Fail || skipped || errors.Is(err, errCapped))) {
				blocked = tools.Skipped(fmt.Sprintf("it needs the step %q", step.Name))
			}
			show(r)
			results = append(results, r)
		}
	}
	return results
}

// take runs a step, unless the self-test has been interrupted or blocked says why it cannot.
func take(ctx context.Context, step tools.Step, blocked error) (string, error) {
	const interrupted = tools.Skipped("the self-test was interrupted")
	switch {
	case step.CleansUp:
		ctx = context.WithoutCancel(ctx)
	case ctx.Err() != nil:
		return "", interrupted
	case blocked != nil:
		return "", blocked
	}
	limited, cancel := context.WithTimeout(ctx, stepTime)
	defer cancel()
	note, err := step.Run(limited)
	if err != nil && ctx.Err() != nil {
		return "", interrupted
	}
	return note, err
}

func verdictOf(err error) Verdict {
	_, skipped := errors.AsType[tools.Skipped](err)
	_, mild := errors.AsType[tools.Caveat](err)
	switch {
	case err == nil:
		return OK
	case skipped:
		return Skip
	case mild || IsWarning(err):
		return Warn
	}
	return Fail
}

// retrying makes a call again, as the daemon would, while passing says that its failure will pass and after how long.
func retrying(ctx context.Context, passing func(error) (time.Duration, bool), call func() error) error {
	for attempt := 1; ; attempt++ {
		err := call()
		wait, again := passing(err)
		if !again || attempt == attempts || wait > longestWait || !queue.Sleep(ctx, max(wait, time.Second)) {
			return err
		}
	}
}
