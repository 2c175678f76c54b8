package wechat

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"brolly/internal/chat"
	"brolly/internal/outbound"
	"brolly/internal/plaintext"
	"brolly/internal/secret"
)

const (
	// The server wants the version of Tencent's own plugin, with another program's name after it.
	channelVersion = "3.0.1/brolly"
	clientVersion  = 3<<16 | 0<<8 | 1

	callTimeout = 15 * time.Second
	// pollTimeout is longer than the 35 seconds for which the server holds a poll.
	pollTimeout = 50 * time.Second
	fileTimeout = 5 * time.Minute
	maxAnswer   = 16 << 20
)

// The codes of a refusal.
const (
	// notNow is given once a person's window or its ten messages have run out, and also after a burst.
	notNow       = -2
	sessionEnded = -14
)

func ourVersion() baseInfo { return baseInfo{versions{Channel: channelVersion, Agent: "brolly/1"}} }

// client makes iLink calls. Its errors are *chat.SendError, without the token. It has no token while signing in.
type client struct {
	base, token string
	http        *http.Client
}

func newHTTP(transport *http.Transport) *http.Client {
	transport = transport.Clone()
	// A timeout ends only one stream of an HTTP/2 connection, so pings have to find a dead one.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 40 * time.Second, PingTimeout: 8 * time.Second}
	// A redirect could lead anywhere.
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// refusal is a failure that the server reported in the body of an answer.
type refusal struct {
	method, reason string
	code           int
}

func (r *refusal) Error() string {
	return fmt.Sprintf("wechat %s: refused with %d %q", r.method, r.code, r.reason)
}

// codeOf returns the code of a refusal, or zero for any other error.
func codeOf(err error) int {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.code
	}
	return 0
}

// post makes a call with a JSON body, and decodes the answer into what answer points to.
func (c client) post(ctx context.Context, path string, timeout time.Duration, body, answer any) error {
	encoded, _ := json.Marshal(body) // no wire type can fail
	return c.call(ctx, http.MethodPost, path, timeout, encoded, answer)
}

func (c client) call(ctx context.Context, verb, path string, timeout time.Duration, body []byte, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	method, _, _ := strings.Cut(path, "?")
	response, err := c.do(ctx, method, verb, c.base+"/ilink/bot/"+path, c.headers(verb), body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswer))
	if err == nil && len(data) == 0 { // some successes have no body
		return nil
	}
	var result outcome
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	if result.code() != 0 {
		reason := plaintext.Line(secret.NewRedactor([]string{c.token}).CleanLog(result.Message), 200)
		return &chat.SendError{Err: &refusal{method, reason, result.code()}}
	}
	if err == nil {
		err = json.Unmarshal(data, answer)
	}
	if err != nil {
		return &chat.SendError{Unsure: true, Err: fmt.Errorf("wechat %s: %w", method, err)}
	}
	return nil
}

func (c client) headers(verb string) http.Header {
	h := http.Header{}
	h.Set("iLink-App-Id", "bot")
	h.Set("iLink-App-ClientVersion", strconv.Itoa(clientVersion))
	if verb == http.MethodPost {
		h.Set("Content-Type", "application/json")
		h.Set("AuthorizationType", "ilink_bot_token")
		h.Set("X-WECHAT-UIN", base64.StdEncoding.EncodeToString(fmt.Append(nil, rand.Uint32())))
	}
	if c.token != "" {
		h.Set("Authorization", "Bearer "+c.token)
	}
	return h
}

// do makes one request, to the API or the CDN, and returns the response if its status is 200.
func (c client) do(ctx context.Context, method, verb, address string, header http.Header, body []byte) (*http.Response, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, verb, address, bytes.NewReader(body))
	if err != nil {
		return nil, &chat.SendError{Failure: chat.Permanent, Err: outbound.WithoutURL(err)}
	}
	request.Header = header
	response, err := c.http.Do(request)
	if err != nil {
		return nil, &chat.SendError{Unsure: connected.Load(), Err: fmt.Errorf("wechat %s: %w", method, outbound.WithoutURL(err))}
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, statusFailure(method, response)
	}
	return response, nil
}

func statusFailure(method string, response *http.Response) *chat.SendError {
	failure := &chat.SendError{Err: fmt.Errorf("wechat %s: HTTP %d", method, response.StatusCode)}
	switch response.StatusCode {
	case http.StatusUnauthorized:
		failure.Err = &refusal{method, "HTTP 401", sessionEnded}
	case http.StatusTooManyRequests:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		failure.Failure, failure.RetryAfter = chat.RateLimited, time.Duration(min(seconds, 3600))*time.Second
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge:
		failure.Failure = chat.Permanent
	case http.StatusGatewayTimeout:
		failure.Unsure = true
	}
	return failure
}
