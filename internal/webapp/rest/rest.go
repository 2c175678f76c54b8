// Package rest is the API: JSON over the operations that commands use, and OpenAI's protocol for the chat.
package rest

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/webapp"
)

// endpoint is a route, with what OpenAPI says of it.
type endpoint struct {
	webapp.Route
	summary string
	status  int
	// in is nil if the request has no body. query names its optional parameters.
	in, out reflect.Type
	query   []string
}

func endpoints() []endpoint {
	description := call("GET /api/v1/openapi.json", "Describe the API", http.StatusOK, describe)
	return slices.Concat(jobEndpoints, listEndpoints, bookEndpoints, factEndpoints, chatEndpoints, []endpoint{description})
}

// Routes returns the API's routes. Each needs a token.
func Routes() (routes []webapp.Route) {
	for _, e := range endpoints() {
		e.Access = webapp.Program
		routes = append(routes, e.Route)
	}
	return routes
}

// call makes an endpoint whose request has no body.
func call[Out any](pattern, summary string, status int, answer func(*webapp.Visit) (Out, error), query ...string) endpoint {
	serve := func(v *webapp.Visit) error {
		out, err := answer(v)
		if err != nil {
			return err
		}
		return v.JSON(status, out)
	}
	return endpoint{Route: webapp.Route{Pattern: pattern, Serve: serve}, summary: summary, status: status, out: reflect.TypeFor[Out](), query: query}
}

// callWith makes an endpoint whose request is JSON. It refuses a field that it does not know, and shows the example.
func callWith[In, Out any](pattern, summary, example string, status int, answer func(*webapp.Visit, In) (Out, error)) endpoint {
	e := call(pattern, summary, status, func(v *webapp.Visit) (out Out, err error) {
		var in In
		decoder := json.NewDecoder(v.R.Body)
		decoder.DisallowUnknownFields()
		if err := decode(decoder, &in, example); err != nil {
			return out, err
		}
		return answer(v, in)
	})
	e.in = reflect.TypeFor[In]()
	return e
}

// decode reads a body that holds one JSON value.
func decode(decoder *json.Decoder, in any, example string) error {
	err := decoder.Decode(in)
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return err
	}
	if _, end := decoder.Token(); err == nil && !errors.Is(end, io.EOF) {
		err = errors.New("more follows the first value")
	}
	if err != nil {
		return badRequest(say.Error("api.bad_json", plaintext.Line(err.Error(), 200), example))
	}
	return nil
}

func badRequest(err error) error { return webapp.Refusal{Status: http.StatusBadRequest, Err: err} }

// within runs an operation in a transaction of db.View or db.Update.
func within[Out any](transaction func(func(*store.Tx) error) error, operation func(*store.Tx) (Out, error)) (out Out, err error) {
	err = transaction(func(tx *store.Tx) (err error) { out, err = operation(tx); return err })
	return out, err
}

// each converts every item. It never returns nil, which JSON would show as null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// inTheirChat returns the token's person in the private chat where they last wrote, since nothing can be sent to a
// program later.
func inTheirChat(v *webapp.Visit) (chat.Caller, error) {
	return store.Read(v.App.DB, func(tx *store.Tx) chat.Caller {
		if by, found := v.App.People.Reach(tx, v.Caller.Person); found && !by.Address.Platform.Traits().Attended {
			return by
		}
		return v.Caller
	})
}
