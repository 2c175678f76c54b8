package whatsapp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"brolly/internal/chat"
	"brolly/internal/outbound"
	"brolly/internal/plaintext"
)

const (
	product     = "whatsapp"
	callTimeout = 30 * time.Second
	fileTimeout = 5 * time.Minute
	// maxAnswer is larger than any batch of updates.
	maxAnswer = 8 << 20
	// defaultRetryAfter is the wait after a 429, which seldom names one.
	defaultRetryAfter = 10 * time.Second
)

// The platform's error codes.
const (
	// codeInvalid is for a wrong key, but also for an unknown media id and a text that is too long.
	codeInvalid    = 100
	codeNoKey      = 190
	codeNotCreator = 131005
	codeBadField   = 131009
	codeReplaced   = 1752041
)

// client makes calls that have a deadline, and whose errors are *chat.SendError without the key.
type client struct {
	base, key string
	transport *http.Transport
}

func newClient(base, key string, transport *http.Transport) *client {
	transport = transport.Clone()
	// A timeout ends only one stream of an HTTP/2 connection, so pings have to find a dead one.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: pollWait + pollMargin/3, PingTimeout: pollMargin / 2}
	return &client{base: strings.TrimRight(base, "/"), key: key, transport: transport}
}

// request is one call. It is a POST if it has a body, and its timeout is callTimeout when zero.
type request struct {
	url, contentType string
	body             []byte
	timeout          time.Duration
}

func jsonRequest[T outgoing | status](url string, body T) request {
	encoded, _ := json.Marshal(body) // both are plain structs
	return request{url: url, contentType: "application/json", body: encoded}
}

// open returns the body of a successful answer. It follows no redirect, which could take the key elsewhere.
func (c *client) open(ctx context.Context, r request) (io.ReadCloser, error) {
	method := http.MethodGet
	if r.body != nil {
		method = http.MethodPost
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	req, err := http.NewRequestWithContext(ctx, method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return nil, unanswered(err, false)
	}
	req.Header.Set("Authorization", "Bearer "+c.key)
	if r.body != nil {
		req.Header.Set("Content-Type", r.contentType)
	}
	web := http.Client{
		Transport: c.transport, Timeout: cmp.Or(r.timeout, callTimeout),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := web.Do(req)
	if err != nil {
		c.transport.CloseIdleConnections() // whatever ended this connection has probably killed them too
		return nil, unanswered(err, connected.Load())
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		defer resp.Body.Close()
		return nil, c.refused(resp)
	}
	return resp.Body, nil
}

// call returns a call's decoded answer, which is zero if it has no body.
func call[Answer any](ctx context.Context, c *client, r request) (answer Answer, err error) {
	body, err := c.open(ctx, r)
	if err != nil {
		return answer, err
	}
	defer body.Close()
	data, err := io.ReadAll(http.MaxBytesReader(nil, body, maxAnswer))
	if err == nil && len(bytes.TrimSpace(data)) > 0 {
		err = json.Unmarshal(data, &answer)
	}
	if err != nil {
		return answer, unanswered(err, true)
	}
	return answer, nil
}

func unanswered(err error, mayHaveArrived bool) *chat.SendError {
	return &chat.SendError{Unsure: mayHaveArrived, Err: fmt.Errorf("whatsapp: %w", outbound.WithoutURL(err))}
}

// refusal is an error answer. Its code is zero if it is the page of a gateway or a proxy.
type refusal struct {
	status, code int
	reason       string
}

func (r *refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("whatsapp: HTTP %d %s", r.status, r.reason))
}

// codeOf returns the platform's code for a failure, or zero.
func codeOf(err error) int {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.code
	}
	return 0
}

// mayBeWrongKey reports whether a call failed as it would with a wrong key. Only for a poll is that proof.
func mayBeWrongKey(err error) bool { return codeOf(err) == codeInvalid || codeOf(err) == codeNoKey }

// refused reads an error answer, and decides whether the call is worth repeating.
func (c *client) refused(resp *http.Response) *chat.SendError {
	var body struct {
		Error struct {
			Code    int
			Message string
			Data    struct{ Details string } `json:"error_data"`
		}
	}
	_ = json.NewDecoder(io.LimitReader(resp.Body, maxAnswer)).Decode(&body) // the status says enough without it
	reason := strings.ReplaceAll(cmp.Or(body.Error.Data.Details, body.Error.Message), c.key, "[key]")
	r := &refusal{status: resp.StatusCode, code: body.Error.Code, reason: plaintext.Line(reason, 200)}
	failed := &chat.SendError{Err: r}
	switch {
	case r.status == http.StatusTooManyRequests:
		seconds, _ := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 16)
		failed.Failure, failed.RetryAfter = chat.RateLimited, cmp.Or(time.Duration(seconds)*time.Second, defaultRetryAfter)
	case r.status >= http.StatusInternalServerError:
		failed.Unsure = r.status != http.StatusServiceUnavailable
	case r.code == codeNotCreator:
		failed.Failure = chat.Unreachable
	case r.code != 0, r.status == http.StatusRequestEntityTooLarge:
		failed.Failure = chat.Permanent
	}
	return failed
}
