package api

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
	"sync/atomic"
)

var (
	// ErrGone means that the process holding the home has left.
	ErrGone = errors.New("brolly stopped before it answered; run the command again")
	// ErrAbsent is an ErrGone for a call that never began, and so can be made again.
	ErrAbsent = fmt.Errorf("%w", ErrGone)
)

// frame is one line of an answer. A request is its argument as JSON, and then an optional upload.
type frame struct {
	Out   json.RawMessage `json:"out,omitempty"`
	End   bool            `json:"end,omitempty"`
	Error string          `json:"error,omitempty"`
}

// call is a request as it arrives, before a Route gives it types.
type call struct {
	in     json.RawMessage
	upload io.Reader
	answer http.ResponseWriter
}

func (c call) write(f frame) error {
	return errors.Join(json.NewEncoder(c.answer).Encode(f), http.NewResponseController(c.answer).Flush())
}

func (c call) send(out any) error {
	encoded, err := json.Marshal(out)
	if err != nil {
		return err
	}
	return c.write(frame{Out: encoded})
}

func serve(mux *http.ServeMux, route string, handle func(context.Context, call) error) {
	mux.HandleFunc("POST /"+route, func(w http.ResponseWriter, req *http.Request) {
		c, decoder := call{answer: w}, json.NewDecoder(req.Body)
		err := decoder.Decode(&c.in)
		if err == nil {
			c.upload = io.MultiReader(decoder.Buffered(), req.Body)
			err = handle(req.Context(), c)
		}
		end := frame{End: true}
		if err != nil {
			end.Error = err.Error()
		}
		_ = c.write(end) // the caller has gone
	})
}

func (c Client) stream(ctx context.Context, route string, in any, upload io.Reader, take func(json.RawMessage) error) error {
	answer, err := c.post(ctx, route, in, upload)
	if err != nil {
		return err
	}
	defer answer.Close()
	for decoder := json.NewDecoder(answer); ; {
		var f frame
		switch err := decoder.Decode(&f); {
		case err != nil:
			return cmp.Or(ctx.Err(), ErrGone)
		case f.Error != "":
			return errors.New(f.Error)
		case f.End:
			return nil
		}
		if err := take(f.Out); err != nil {
			return err
		}
	}
}

func (c Client) post(ctx context.Context, route string, in any, upload io.Reader) (io.ReadCloser, error) {
	args, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	var body io.Reader = bytes.NewReader(args)
	if upload != nil {
		body = io.MultiReader(body, upload)
	}
	// A holder that is leaving drops new requests. One that never asked for the body has done nothing.
	var begun atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{Got100Continue: func() { begun.Store(true) }})
	req, err := http.NewRequestWithContext(traced, http.MethodPost, "http://brolly/"+route, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Expect", "100-continue")
	resp, err := c.http.Do(req)
	switch {
	case err != nil && begun.Load():
		return nil, cmp.Or(ctx.Err(), ErrGone)
	case err != nil:
		return nil, cmp.Or(ctx.Err(), ErrAbsent)
	case resp.StatusCode != http.StatusOK:
		resp.Body.Close()
		return nil, fmt.Errorf("the running daemon is another version of brolly and has no %q; restart it", route)
	}
	return resp.Body, nil
}
