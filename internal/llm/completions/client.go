// Package completions speaks OpenAI's Chat Completions format, which most
// providers and local servers offer.
package completions

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"

	openai "github.com/sashabaranov/go-openai"

	"brolly/internal/llm"
	"brolly/internal/llm/wire"
)

// Client is a model behind one endpoint. It is safe for concurrent use.
type Client struct {
	endpoint llm.Endpoint
	origin   string
	// learned holds the quirks that the server has shown.
	learned atomic.Uint32
	// unopened is whether the last reply began inside its reasoning.
	unopened atomic.Bool
}

var _ llm.Model = (*Client)(nil)

// New returns a client. It makes no request.
func New(endpoint llm.Endpoint) *Client {
	return &Client{endpoint: endpoint, origin: endpoint.Origin()}
}

// Complete implements llm.Model. It asks again only when the server refuses a
// field by name and the request can be put another way.
func (c *Client) Complete(ctx context.Context, req llm.Request, onText func(delta string)) (llm.Reply, error) {
	history := req.Messages
	req.Messages = wire.Repair(history, c.origin)
	quirks := quirk(c.learned.Load())
	body, err := encode(c.endpoint, req, quirks)
	if err != nil {
		return llm.Reply{}, &llm.Error{Fault: llm.Rejected, Detail: err.Error()}
	}
	for {
		reply, complaint, err := c.attempt(ctx, body, onText)
		if err == nil {
			// An adjustment is kept only once it has worked.
			c.learned.Or(uint32(quirks &^ forgetFinished))
			wire.AssignIDs(reply.Message.Calls, history)
			reply.Message.Origin = c.origin
			return reply, nil
		}
		failure, ok := errors.AsType[*llm.Error](err)
		if ok && complaint.Status == http.StatusRequestEntityTooLarge && slices.ContainsFunc(req.Messages, hasImages) {
			// The images are to blame, and a shorter history would not help.
			failure.Fault = llm.Rejected
		}
		if !ok || failure.Fault != llm.Rejected {
			return llm.Reply{}, err
		}
		if body, quirks = c.adjust(req, body, quirks, complaint); body == nil {
			return llm.Reply{}, err
		}
	}
}

func hasImages(m llm.Message) bool { return len(m.Images) > 0 }

func (c *Client) attempt(ctx context.Context, body []byte, onText func(string)) (reply llm.Reply, _ wire.Complaint, err error) {
	ctx, exchange := wire.Begin(ctx, c.endpoint, maxEventBytes)
	defer func() { exchange.End(err == nil) }()
	exchange.Body = body
	// The request given here is empty, which also keeps go-openai's tables of
	// model names from refusing what the server would accept.
	stream, err := exchange.Client().CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{})
	if err != nil {
		return llm.Reply{}, exchange.Complaint(), exchange.Fail(err)
	}
	a := assembler{onText: onText, filter: wire.Filter{Hush: c.unopened.Load()}}
	if err = a.read(stream, exchange); err == nil {
		reply, err = a.reply()
	}
	if err != nil {
		return llm.Reply{}, wire.Complaint{}, exchange.Fail(err)
	}
	c.unopened.Store(a.content.Unopened)
	return reply, wire.Complaint{}, nil
}
