package telegram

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
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"brolly/internal/chat"
	"brolly/internal/outbound"
)

const (
	callTimeout = 30 * time.Second
	fileTimeout = 5 * time.Minute
	// maxAnswer limits what is read of an answer. It is larger than any batch of updates.
	maxAnswer = 64 << 20
)

// client makes Bot API calls that have a deadline and whose errors are
// *chat.SendError without the token.
type client struct {
	base, token string
	http        *http.Client
}

func newClient(base, token string, transport *http.Transport) *client {
	transport = transport.Clone()
	// Chats are answered side by side, and each should find a connection open.
	transport.MaxIdleConnsPerHost = max(transport.MaxIdleConnsPerHost, 32)
	// A timeout closes an HTTP/1 connection, but only one stream of an HTTP/2 connection. Pings find a dead HTTP/2
	// connection before the poll's deadline, even while other requests keep it busy.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: pollWait + pollMargin/3, PingTimeout: pollMargin / 2}
	return &client{
		base:  strings.TrimRight(base, "/"),
		token: url.PathEscape(token),
		http: &http.Client{
			Transport: transport,
			// Following a redirect would hand the token on in the Referer header.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// request is one Bot API call.
type request struct {
	method string
	params tgbotapi.Params
	upload []tgbotapi.RequestFile
	// timeout is callTimeout when zero.
	timeout time.Duration
}

// call returns the undecoded result of r.
func (c *client) call(ctx context.Context, r request) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(r.timeout, callTimeout))
	defer cancel()

	x := &exchange{ctx: ctx, client: c.http}
	bot := tgbotapi.BotAPI{Token: c.token, Client: x}
	bot.SetAPIEndpoint(strings.ReplaceAll(c.base, "%", "%%") + "/bot%s/%s")
	var answer *tgbotapi.APIResponse
	var err error
	if r.upload == nil {
		answer, err = bot.MakeRequest(r.method, r.params)
	} else {
		answer, err = bot.UploadFiles(r.method, r.params, r.upload)
	}

	switch {
	case err == nil:
		return answer.Result, nil
	case x.status == 0:
		return nil, c.unanswered(r.method, err, x.connected.Load())
	}
	refused := &refusal{method: r.method, status: x.status}
	if answer != nil && answer.ErrorCode != 0 {
		refused.status, refused.fromTelegram = answer.ErrorCode, true
		refused.description = c.redact(answer.Description)
		if answer.Parameters != nil {
			refused.hints = *answer.Parameters
		}
	}
	return nil, refused.classify()
}

// fetch returns the decoded result of r.
func fetch[Result any](ctx context.Context, c *client, r request) (result Result, err error) {
	raw, err := c.call(ctx, r)
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal(raw, &result); err != nil {
		return result, c.unanswered(r.method, err, true)
	}
	return result, nil
}

// unanswered describes a call that got no usable answer.
func (c *client) unanswered(method string, err error, mayHaveArrived bool) *chat.SendError {
	err = outbound.WithoutURL(err)
	if errors.Is(err, context.DeadlineExceeded) {
		// Whatever silenced this connection has probably killed the idle ones too.
		c.http.CloseIdleConnections()
	}
	if clean := c.redact(err.Error()); clean != err.Error() {
		err = errors.New(clean)
	}
	return &chat.SendError{Unsure: mayHaveArrived, Err: fmt.Errorf("telegram %s: %w", method, err)}
}

// redact removes the secret part of the token, which follows the colon. It does not look for the whole token,
// because a proxy may repeat that with the colon escaped.
func (c *client) redact(text string) string {
	secret := c.token[strings.IndexByte(c.token, ':')+1:]
	if secret == "" {
		return text
	}
	return strings.ReplaceAll(text, secret, "[token]")
}

// exchange gives one request of tgbotapi's a context, and notes how far it got.
type exchange struct {
	ctx       context.Context
	client    *http.Client
	connected atomic.Bool
	// status is zero unless a usable answer arrived.
	status int
}

// Do reads the answer to its end, which tgbotapi does not, so that the
// connection can be used again.
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { x.connected.Store(true) }}
	resp, err := x.client.Do(req.WithContext(httptrace.WithClientTrace(x.ctx, trace)))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxAnswer))
	// A server that refuses a large upload may hang up before it has said more.
	if err != nil && resp.StatusCode != http.StatusRequestEntityTooLarge {
		return nil, err
	}
	x.status = resp.StatusCode
	return &http.Response{StatusCode: resp.StatusCode, Body: io.NopCloser(bytes.NewReader(body))}, nil
}

// asJSON encodes a parameter of one of this package's wire types, none of
// which can fail to encode.
func asJSON[T any](value T) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
