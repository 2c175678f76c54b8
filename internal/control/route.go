package control

import (
	"bytes"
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

// Route is a call that takes In and answers with any number of Out. A request is
// In as JSON and then an optional upload; the answer is a frame on each line.
type Route[In, Out any] string

type frame[Out any] struct {
	Out   Out    `json:"out,omitzero"`
	End   bool   `json:"end,omitempty"`
	Error string `json:"error,omitempty"`
}

// Exchange is a call as its handler sees it.
type Exchange[In, Out any] struct {
	In     In
	Upload io.Reader
	Send   func(Out) error
}

// Serve sets the handler of a route that streams.
func (r Route[In, Out]) Serve(mux *http.ServeMux, handle func(context.Context, Exchange[In, Out]) error) {
	mux.HandleFunc("POST /"+string(r), func(w http.ResponseWriter, req *http.Request) {
		write := func(f frame[Out]) error {
			return errors.Join(json.NewEncoder(w).Encode(f), http.NewResponseController(w).Flush())
		}
		x, decoder := Exchange[In, Out]{Send: func(out Out) error { return write(frame[Out]{Out: out}) }}, json.NewDecoder(req.Body)
		err := decoder.Decode(&x.In)
		if x.Upload = io.MultiReader(decoder.Buffered(), req.Body); err == nil {
			err = handle(req.Context(), x)
		}
		end := frame[Out]{End: true}
		if err != nil {
			end.Error = err.Error()
		}
		_ = write(end) // the caller has gone
	})
}

// Answer sets the handler of a route that has one result.
func (r Route[In, Out]) Answer(mux *http.ServeMux, handle func(context.Context, In) (Out, error)) {
	r.Serve(mux, func(ctx context.Context, x Exchange[In, Out]) error {
		out, err := handle(ctx, x.In)
		if err != nil {
			return err
		}
		return x.Send(out)
	})
}

// Stream calls the route and passes each result to take. The upload may be nil.
func (r Route[In, Out]) Stream(ctx context.Context, c Client, in In, upload io.Reader, take func(Out) error) error {
	args, err := json.Marshal(in)
	if err != nil {
		return err
	}
	var body io.Reader = bytes.NewReader(args)
	if upload != nil {
		body = io.MultiReader(body, upload)
	}
	// A holder that is leaving drops new requests. One that never asked for the body has done nothing.
	var begun atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{Got100Continue: func() { begun.Store(true) }})
	req, err := http.NewRequestWithContext(traced, http.MethodPost, "http://brolly/"+string(r), body)
	if err != nil {
		return err
	}
	req.Header.Set("Expect", "100-continue")
	resp, err := c.http.Do(req)
	if err != nil && !begun.Load() && ctx.Err() == nil {
		return ErrAbsent
	} else if err != nil {
		return gone(ctx)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the running daemon is another version of brolly and has no %q; restart it", string(r))
	}
	for decoder := json.NewDecoder(resp.Body); ; {
		var f frame[Out]
		switch err := decoder.Decode(&f); {
		case err != nil:
			return gone(ctx)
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

func gone(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return ErrGone
}

// Call calls a route that has one result.
func (r Route[In, Out]) Call(ctx context.Context, c Client, in In) (out Out, err error) {
	err = r.Stream(ctx, c, in, nil, func(result Out) error { out = result; return nil })
	return out, err
}
