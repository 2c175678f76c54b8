// Package fakemodel is a strict, scripted provider of Chat Completions,
// transcription and speech. It refuses whatever the fussiest real server would.
package fakemodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"brolly/internal/pause"
)

const bytesPerToken = 4

// Server is the fake. Its base URL is the served URL followed by "/v1".
type Server struct {
	key string
	mux *http.ServeMux

	mu       sync.Mutex
	script   func(*Request) Reply
	queued   []Reply
	textOnly bool
	window   int
	requests []*Request
	rejected []error
	// reasoning is what was issued with each call; a script may reuse an id.
	reasoning map[issuedCall][]string
}

type issuedCall struct{ model, id string }

// New returns a server that wants key, or no key when it is empty.
func New(key string) *Server {
	s := &Server{key: key, mux: http.NewServeMux(), script: echo, reasoning: map[issuedCall][]string{}}
	s.mux.HandleFunc("POST /v1/chat/completions", s.complete)
	s.mux.HandleFunc("POST /v1/audio/transcriptions", s.transcribe)
	s.mux.HandleFunc("POST /v1/audio/speech", s.speak)
	return s
}

func echo(r *Request) Reply {
	text := r.LastUser()
	return Text("echo: " + text[strings.LastIndexByte(text, '\n')+1:])
}

// Script sets how valid requests are answered once Play's replies are used up.
// Scripts run concurrently and may call the server's methods. The first script
// says "echo: " and the last line of the last user message.
func (s *Server) Script(script func(*Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Play queues replies for the next valid requests.
func (s *Server) Play(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queued = append(s.queued, replies...)
}

// SetTextOnly makes the server refuse images.
func (s *Server) SetTextOnly(textOnly bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.textOnly = textOnly
}

// SetWindow makes the server refuse a body of more than tokens, at four bytes
// a token. Zero means no limit.
func (s *Server) SetWindow(tokens int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.window = tokens
}

// Requests returns the chat requests that had the right key, refused or not.
func (s *Server) Requests() []*Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Rejected returns the reason for each 400 that was not scripted.
func (s *Server) Rejected() []error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.rejected)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); given != s.key {
		// Some providers do quote the key, which a client must not pass on.
		writeError(w, http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+given)
		return
	}
	s.mux.ServeHTTP(w, r)
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	req, invalid := parse(body)
	serial, err := s.admit(req, invalid)
	if err != nil {
		s.reject(w, err)
		return
	}
	reply := s.issue(req, serial, s.nextScript()(req))
	if pause.For(r.Context(), reply.Delay) {
		reply.write(r.Context(), w, req)
	}
}

var errOverflow = errors.New("the request is longer than this model's maximum context length")

// admit records a request and makes the checks that depend on the server's state.
func (s *Server) admit(req *Request, invalid error) (serial int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	req.At = time.Now()
	s.requests = append(s.requests, req)
	if invalid != nil {
		return 0, invalid
	}
	for i, m := range req.Messages {
		if m.Images > 0 && s.textOnly {
			return 0, fmt.Errorf("messages[%d]: this model does not accept image_url content", i+1)
		}
		if len(m.Calls) == 0 {
			continue
		}
		issued := s.reasoning[issuedCall{req.Model, m.Calls[0].ID}]
		if len(issued) > 0 && !slices.Contains(issued, "") && !slices.Contains(issued, req.reasoning[i]) {
			return 0, fmt.Errorf("messages[%d]: reasoning_content is missing or altered in a tool call message", i+1)
		}
	}
	if tokens := len(req.Body) / bytesPerToken; s.window > 0 && tokens > s.window {
		return 0, fmt.Errorf("%w: %d tokens of %d", errOverflow, tokens, s.window)
	}
	return len(s.requests), nil
}

func (s *Server) nextScript() func(*Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queued) == 0 {
		return s.script
	}
	reply := s.queued[0]
	s.queued = s.queued[1:]
	return func(*Request) Reply { return reply }
}

// issue gives a reply's calls their ids and notes the reasoning that must come back.
func (s *Server) issue(req *Request, serial int, reply Reply) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		if reply.Calls[i].ID == "" {
			reply.Calls[i].ID = fmt.Sprintf("call_%d_%d", serial, i)
		}
		call := issuedCall{req.Model, reply.Calls[i].ID}
		s.reasoning[call] = append(s.reasoning[call], reply.Reasoning)
	}
	return reply
}

func (s *Server) reject(w http.ResponseWriter, reason error) {
	s.mu.Lock()
	s.rejected = append(s.rejected, reason)
	s.mu.Unlock()
	code := "invalid_request"
	if errors.Is(reason, errOverflow) {
		code = "context_length_exceeded"
	}
	writeError(w, http.StatusBadRequest, code, reason.Error())
}

type object = map[string]any

func writeError(w http.ResponseWriter, status int, code, message string) {
	writeJSON(w, status, object{"error": object{"message": message, "code": code, "param": nil}})
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
