package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/schedules/when"
)

// refusal returns the server's own error, if err is one.
func refusal(err error) (message string, refused bool) {
	// The library uses these codes for a broken connection, as if the server had sent them.
	libraryCodes := []int64{-32001, -32003, -32004, -32005}
	if answer, ok := errors.AsType[*jsonrpc.Error](err); ok && !slices.Contains(libraryCodes, answer.Code) {
		return answer.Message, true
	}
	return "", false
}

// Result is what a tool returned.
type Result struct {
	Text  string
	Files []chat.File // pictures, sounds and documents
}

// Call runs the tool that a model knows by name. It is sent again only if the server says that it never ran.
func (s *Server) Call(parent context.Context, name string, arguments map[string]json.RawMessage) (Result, error) {
	limit := time.Duration(s.TimeoutSeconds) * time.Second
	silent := say.Phrase("server.silent")
	if s.isMembers() {
		silent = "server.own_silent"
	}
	ctx, cancel := context.WithTimeoutCause(parent, limit, say.Error(silent, when.Span(limit, say.English)))
	defer cancel()
	sess, err := s.awaitSession(ctx)
	if err != nil {
		return Result{}, s.withName(err)
	}
	tool, found := s.tool(name)
	if !found {
		return Result{}, s.withName(fmt.Errorf("it has no tool %s", name))
	}
	restored, err := tool.restore(arguments)
	if err != nil {
		return Result{}, err
	}
	params := sdk.CallToolParams{Name: tool.Original, Arguments: restored}
	reply, err := sess.call(ctx, params)
	// A 404 can also come from a tool that ran, but then the session still answers.
	if errors.Is(err, errSessionGone) && errors.Is(sess.Ping(ctx, nil), errSessionGone) {
		sess.end(sess.explain(errSessionGone))
		if sess, err = s.awaitSession(ctx); err != nil {
			return Result{}, s.withName(err)
		}
		reply, err = sess.call(ctx, params)
	}
	if parent.Err() != nil {
		return Result{}, parent.Err()
	}
	if denied, ok := errors.AsType[*denial](err); ok {
		return Result{}, s.withName(denied)
	}
	if message, refused := refusal(err); refused {
		return Result{}, s.withName(errors.New(plaintext.Line(message, 2000)))
	}
	if err != nil {
		err = s.diagnose(ctx, sess, err)
	}
	s.mu.Lock()
	s.failed = err
	s.mu.Unlock()
	if err != nil {
		return Result{}, fmt.Errorf("%w. The call may have taken effect; check before you repeat it", s.withName(err))
	}
	return readResult(reply)
}

// call calls a tool. It returns when ctx or the session ends, even if the server has stopped reading its input.
func (sess *session) call(ctx context.Context, params sdk.CallToolParams) (*sdk.CallToolResult, error) {
	var reply *sdk.CallToolResult
	done := make(chan error, 1)
	go func() {
		var err error
		reply, err = sess.CallTool(ctx, &params)
		done <- err
	}()
	select {
	case err := <-done:
		return reply, err
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-sess.ctx.Done():
		return nil, sess.ctx.Err()
	}
}

// diagnose returns the error for a call that got no answer. It then pings the server, and ends the session if that
// gets no answer either.
func (s *Server) diagnose(ctx context.Context, sess *session, err error) error {
	err = sess.explain(err)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	timeout := time.AfterFunc(s.probeTime, func() { sess.end(err) })
	defer timeout.Stop()
	answered := make(chan error, 1)
	go func() { answered <- sess.Ping(sess.ctx, nil) }()
	select {
	case probe := <-answered:
		if _, refused := refusal(probe); probe != nil && !refused { // the newer protocol has no ping, but a refusal is an answer
			sess.end(err)
		}
	case <-sess.ctx.Done():
	}
	return err
}

func readResult(reply *sdk.CallToolResult) (result Result, err error) {
	var texts []string
	attach := func(name, mime string, data []byte) {
		if _, subtype, _ := strings.Cut(mime, "/"); path.Ext(name) == "" && subtype != "" {
			name += "." + plainName(subtype)
		}
		result.Files = append(result.Files, chat.File{Name: name, Data: data})
	}
	for _, content := range reply.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			texts = append(texts, c.Text)
		case *sdk.ImageContent:
			attach("picture", c.MIMEType, c.Data)
		case *sdk.AudioContent:
			attach("sound", c.MIMEType, c.Data)
		case *sdk.ResourceLink:
			texts = append(texts, strings.TrimSpace(c.Name+" "+c.URI+" "+c.Description))
		case *sdk.EmbeddedResource:
			if r := c.Resource; r != nil && len(r.Blob) > 0 {
				attach(path.Base(r.URI), r.MIMEType, r.Blob)
			} else if r != nil {
				texts = append(texts, r.Text)
			}
		}
	}
	if len(texts) == 0 && reply.StructuredContent != nil {
		data, _ := json.Marshal(reply.StructuredContent) // it came from JSON
		texts = []string{string(data)}
	}
	result.Text = strings.Join(texts, "\n")
	if reply.IsError {
		return Result{}, errors.New(plaintext.Head(result.Text, 4000))
	}
	return result, nil
}
