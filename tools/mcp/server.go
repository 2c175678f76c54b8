// Package mcp keeps MCP servers running and calls their tools.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"brolly/internal/accounts"
	"brolly/internal/config"
	"brolly/internal/outbound"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules/when"
	"brolly/tools"
)

const (
	// startTime allows for npx downloading the server.
	startTime = 2 * time.Minute
	probeTime = 5 * time.Second
	// steadyAfter is how long a session must last for the backoff to start afresh.
	steadyAfter  = time.Minute
	maxMessageMB = 8
	maxTools     = 1000
	// lastWithHandshake is the last version of the protocol that begins with initialize.
	lastWithHandshake = "2025-11-25"
	// lastWithSSE is the last version whose transport over HTTP is one stream of events, with a second address for posts.
	lastWithSSE = "2024-11-05"
)

// lastTools keeps each server's list, so that a restart neither hides its tools
// from the first turn nor spoils the provider's cache.
var lastTools = store.NewTable[[]Tool]("mcp_tools")

// Server is a server in the config, or one person's connection to a server. It is safe for concurrent use.
type Server struct {
	config.MCPServer
	Name string
	core tools.Core
	http *http.Client
	// account is zero unless it is one person's connection, and closed says when that has ended for good.
	account accounts.Account
	closed  <-chan struct{}
	// retryNow ends the wait before the next start.
	retryNow chan struct{}
	// These waits are fields so that tests can shorten them, since a fake clock does not reach a child process.
	probeTime, exitTime time.Duration

	mu      sync.Mutex
	session *session
	tools   []Tool
	// down is why the last start failed or the last session ended. failed is why the last call failed.
	down, failed error
	// tried is closed when the next start has succeeded or failed.
	tried chan struct{}
}

// session is one connection to the server.
type session struct {
	*sdk.ClientSession
	// ctx ends with the session, and its cause says why.
	ctx     context.Context
	end     context.CancelCauseFunc
	version string
	// down words a failure, with where to mend it.
	down say.Phrase
	// notStreamable is true if the server answered the latest greeting as one with only the older transport does.
	notStreamable atomic.Bool
	// webPage is true if the latest answer was a page for a browser.
	webPage atomic.Bool
}

// New returns a server of the config that has not been started.
func New(name string, settings config.MCPServer, core tools.Core, client *http.Client) *Server {
	s := newServer(name, settings, core, client)
	// If the last list cannot be read, the tools are known once it has connected.
	s.tools, _ = store.Read(core.DB, func(tx *store.Tx) []Tool {
		listed, _ := lastTools.Get(tx, scope.System, name)
		return listed
	})
	return s
}

func newServer(name string, settings config.MCPServer, core tools.Core, client *http.Client) *Server {
	return &Server{
		MCPServer: settings, Name: name, core: core, http: client,
		retryNow: make(chan struct{}, 1), tried: make(chan struct{}), probeTime: probeTime, exitTime: exitTime,
	}
}

func (s *Server) isPersonal() bool { return s.account.Scope != "" }

// isMembers reports whether a person gave the server's address, so that the config has no settings for it.
func (s *Server) isMembers() bool { return s.account.URL != "" }

// Run keeps the server running until ctx ends, and leaves no process behind.
func (s *Server) Run(ctx context.Context) {
	for failures := 1; ; failures++ {
		began := time.Now()
		err := s.serve(ctx)
		if ctx.Err() != nil {
			return
		}
		if time.Since(began) > steadyAfter {
			failures = 1
		}
		var retry <-chan time.Time
		if s.awaitsSignIn(err) {
			s.core.Log.Info("an MCP server needs a sign-in", "server", s.Name, "error", err)
		} else {
			s.core.Log.Warn("an MCP server is down", "server", s.Name, "error", err)
			retry = time.After(queue.Backoff(failures, time.Second, 5*time.Minute))
		}
		select {
		case <-retry:
		case <-s.retryNow:
		case <-ctx.Done():
			return
		}
	}
}

// errOtherVersion means that the server refuses this way of beginning, and may take the other.
var errOtherVersion = errors.New("it speaks another version of the protocol")

// serve holds one session, and returns why it ended or never began.
func (s *Server) serve(ctx context.Context) error {
	// The library would first probe for the newer protocol, at which older programs exit or fall silent.
	first, second := lastWithHandshake, ""
	if s.URL != "" {
		first, second = "", lastWithSSE
	}
	if err := s.serveVersion(ctx, first); !errors.Is(err, errOtherVersion) {
		return err
	}
	return s.serveVersion(ctx, second)
}

// serveVersion is like serve, for one version of the protocol. An empty version means the latest that the server
// has.
func (s *Server) serveVersion(ctx context.Context, version string) error {
	sess := &session{version: version, down: "server.down"}
	if s.isMembers() {
		sess.down = "server.own_down"
	}
	sess.ctx, sess.end = context.WithCancelCause(ctx)
	defer sess.end(nil)
	changed := make(chan struct{}, 1)
	stop, err := s.connect(sess, changed)
	defer stop()
	if errors.Is(err, errOtherVersion) {
		return err
	} else if err != nil {
		s.recordStart(nil, err)
		return err
	}
	s.recordStart(sess, nil)
	for {
		select {
		case <-changed:
			if err := s.list(sess); err != nil {
				sess.end(err)
			}
		case <-sess.ctx.Done():
			s.mu.Lock()
			defer s.mu.Unlock()
			s.session, s.down = nil, context.Cause(sess.ctx)
			return s.down
		}
	}
}

func (s *Server) connect(sess *session, changed chan<- struct{}) (stop func(), err error) {
	open := s.spawn
	if s.URL != "" {
		open = s.dial
	}
	transport, stopTransport, err := open(sess)
	if err != nil {
		return func() {}, err
	}
	late := time.AfterFunc(startTime, func() {
		sess.end(say.Error(sess.down, "it did not start within "+when.Span(startTime, say.English)))
	})
	defer late.Stop()
	client := sdk.NewClient(&sdk.Implementation{Name: "brolly", Version: s.core.Version},
		&sdk.ClientOptions{
			Capabilities:           &sdk.ClientCapabilities{},
			ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { signal(changed) },
		})
	sess.ClientSession, err = client.Connect(sess.ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: sess.version})
	if _, refused := refusal(err); refused && sess.version == lastWithHandshake || err != nil && sess.notStreamable.Load() {
		return stopTransport, errOtherVersion
	}
	if err != nil && sess.webPage.Load() {
		return stopTransport, say.Error("server.web_page")
	}
	if err != nil {
		return stopTransport, sess.explain(err)
	}
	go func() { sess.end(sess.explain(errors.Join(sess.Wait(), errors.New("the connection closed")))) }()
	return func() { sess.end(nil); stopTransport(); _ = sess.Close() }, s.list(sess)
}

// explain turns a session's error into one for a person. If the session has ended, it returns the reason for that
// instead.
func (sess *session) explain(err error) error {
	if cause := context.Cause(sess.ctx); cause != nil {
		return cause
	}
	if denied, ok := errors.AsType[*denial](err); ok {
		return denied
	}
	if strings.Contains(err.Error(), "SSE event exceeded") { // the library has no type for it
		return say.Error("server.too_much", maxMessageMB)
	}
	return say.Error(sess.down, plaintext.Line(outbound.WithoutURL(err).Error(), 200))
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (s *Server) recordStart(sess *session, down error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session, s.down = sess, down
	close(s.tried)
	s.tried = make(chan struct{})
}

func (s *Server) list(sess *session) error {
	ctx, cancel := context.WithTimeout(sess.ctx, startTime)
	defer cancel()
	var offered []*sdk.Tool
	if able := sess.InitializeResult().Capabilities; able != nil && able.Tools != nil {
		for tool, err := range sess.Tools(ctx, nil) {
			if err != nil {
				return sess.explain(err)
			}
			offered = append(offered, tool)
			if len(offered) == maxTools {
				break
			}
		}
	}
	tools := reduceAll(s.Name, offered)
	s.mu.Lock()
	same := slices.EqualFunc(s.tools, tools, Tool.equal)
	s.tools = tools
	s.mu.Unlock()
	if !same && !s.isPersonal() {
		if err := s.core.DB.Write(func(tx *store.Tx) { lastTools.Put(tx, scope.System, s.Name, tools) }); err != nil {
			s.core.Log.Error("cannot store an MCP server's tools", "server", s.Name, "error", err)
		}
	}
	return nil
}

// Tools returns those that the server last listed, by name, and whether it is connected.
func (s *Server) Tools() (tools []Tool, connected bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tools, s.session != nil
}

// tool returns the one that a model knows by name.
func (s *Server) tool(name string) (Tool, bool) {
	listed, _ := s.Tools()
	if i := slices.IndexFunc(listed, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return listed[i], true
	}
	return Tool{}, false
}

// Problem says why the server is down, or else why its last call failed.
func (s *Server) Problem() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.withName(cmp.Or(s.down, s.failed))
}

// Fault says why the server is not running, once that is known. Asking each person to sign in is no fault.
func (s *Server) Fault() (known bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.awaitsSignIn(s.down) {
		return false, nil
	}
	return s.session != nil || s.down != nil, s.withName(s.down)
}

func (s *Server) withName(err error) error {
	if err == nil {
		return nil
	}
	return say.Error("server.problem", s.Name, err)
}

// Ready returns once the server is connected, or a fresh start has failed.
func (s *Server) Ready(ctx context.Context) error {
	_, err := s.awaitSession(ctx)
	return s.withName(err)
}

func (s *Server) awaitSession(ctx context.Context) (*session, error) {
	if s.account.Dead {
		return nil, &denial{error: say.Error(accounts.ErrDead, s.account.Name)}
	}
	s.mu.Lock()
	sess, tried := s.session, s.tried
	s.mu.Unlock()
	if sess != nil && sess.ctx.Err() == nil {
		return sess, nil
	}
	signal(s.retryNow)
	select {
	case <-tried:
	case <-s.closed:
		return nil, say.Error(accounts.ErrGone, s.account.Name)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session == nil {
		return nil, s.down
	}
	return s.session, nil
}
