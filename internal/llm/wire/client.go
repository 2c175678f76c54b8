package wire

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"

	"brolly/internal/llm"
)

// Format is what sets one wire format apart from the others.
type Format struct {
	// Encode writes the body of a request whose history is repaired.
	Encode func(llm.Endpoint, llm.Request, Quirk) ([]byte, error)
	// Ask sends the exchange's body and reads the reply to req through the draft.
	Ask func(ctx context.Context, x *Exchange, req llm.Request, d *Draft) (llm.Reply, error)
	// Remedies lists the quirks that might answer a complaint, likeliest first.
	Remedies func(Complaint) Remedies
}

// Open returns the model at endpoint, which is safe for concurrent use.
func (f Format) Open(endpoint llm.Endpoint) llm.Model {
	return &client{format: f, endpoint: endpoint, origin: endpoint.Origin()}
}

type client struct {
	format   Format
	endpoint llm.Endpoint
	origin   string
	learned  memory
	// unopened is whether the last reply began inside its reasoning.
	unopened atomic.Bool
}

// Complete implements llm.Model. It asks again only when the server refuses a
// field by name and the request can be put another way.
func (c *client) Complete(ctx context.Context, req llm.Request, onText func(delta string)) (llm.Reply, error) {
	history := req.Messages
	req.Messages = Repair(history, c.origin)
	quirks := c.learned.recall(req.Think)
	body, err := c.encode(req, quirks)
	if err != nil {
		return llm.Reply{}, &llm.Error{Fault: llm.Rejected, Detail: err.Error()}
	}
	var spent llm.Usage
	for {
		reply, complaint, err := c.attempt(ctx, req, body, onText)
		spent = sum(spent, reply.Usage)
		reply.Usage = spent
		if err == nil {
			// An adjustment is kept only once it has worked.
			c.learned.keep(req.Think, quirks)
			assignIDs(reply.Message.Calls, history)
			reply.Message.Origin = c.origin
			return reply, nil
		}
		failure, ok := errors.AsType[*llm.Error](err)
		if ok && complaint.Status == http.StatusRequestEntityTooLarge && slices.ContainsFunc(req.Messages, hasImages) {
			// The images are to blame, and a shorter history would not help.
			failure.Fault = llm.Rejected
		}
		if !ok || failure.Fault != llm.Rejected {
			return reply, err
		}
		body, quirks = c.adjust(req, body, quirks, complaint)
		if body == nil {
			return reply, err
		}
	}
}

func hasImages(m llm.Message) bool { return len(m.Images) > 0 }

func (c *client) encode(req llm.Request, quirks Quirk) ([]byte, error) {
	return c.format.Encode(c.endpoint, quirks.trim(req), quirks)
}

func (c *client) attempt(ctx context.Context, req llm.Request, body []byte, onText func(string)) (llm.Reply, Complaint, error) {
	ctx, x := Begin(ctx, c.endpoint, MaxEventBytes)
	x.Body = body
	d := &Draft{exchange: x, onText: onText, progress: req.Progress, filter: textFilter{Hush: c.unopened.Load()}}
	reply, err := c.format.Ask(ctx, x, req, d)
	defer x.End(err == nil)
	reply.Usage = d.cost(req.Tokens())
	if err != nil {
		return llm.Reply{Usage: reply.Usage}, x.complaint, x.Fail(err)
	}
	c.unopened.Store(d.content.Unopened)
	return reply, Complaint{}, nil
}

// adjust returns the request with one more quirk, or nil if none that answers
// the complaint would change it.
func (c *client) adjust(req llm.Request, refused []byte, quirks Quirk, complaint Complaint) ([]byte, Quirk) {
	for _, remedy := range c.format.Remedies(complaint) {
		if body, err := c.encode(req, quirks|remedy); err == nil && !bytes.Equal(body, refused) {
			return body, quirks | remedy
		}
	}
	return nil, quirks
}
