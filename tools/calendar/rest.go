package calendar

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
)

const (
	// maxTries is how often one request is sent. Every request here is harmless to repeat.
	maxTries = 3
	// maxPatience is the longest Retry-After that is waited for, and maxPause the longest that is obeyed.
	maxPatience, maxPause = 8 * time.Second, time.Hour
	maxPages              = 100
	// maxListMB bounds the pages of one list together, since they are all held in memory.
	maxListMB = 40
)

// restAPI calls Google's or Microsoft's API for one account.
type restAPI struct {
	http *http.Client
	base string
	// token returns an access token. refused, if not empty, is one that the server has just turned down.
	token func(ctx context.Context, refused string) (string, error)
	// pausedUntil is when the server has said that it may be asked again.
	pausedUntil time.Time
}

// restCall is one request. Its body and its answer are JSON.
type restCall struct {
	method, path string
	// tag, if set, makes a change depend on the event's still having that ETag.
	tag          string
	body, answer any
}

// restError is a refusal, in the shape that both APIs give it.
type restError struct {
	status int
	// wait is its Retry-After.
	wait    time.Duration
	Details struct {
		// Code is a word at Microsoft, and a number at Google.
		Code    json.RawMessage
		Message string
		Errors  []struct{ Reason string }
	} `json:"error"`
}

func (e *restError) reason() string {
	if len(e.Details.Errors) == 0 {
		return ""
	}
	return e.Details.Errors[0].Reason
}

// throttled is also true of the 403 with which Google reports some of its rate limits.
func (e *restError) throttled() bool {
	return e.status == http.StatusTooManyRequests || strings.HasSuffix(strings.ToLower(e.reason()), "ratelimitexceeded")
}

func (e *restError) Error() string { return strconv.Itoa(e.status) + " " + e.Details.Message }

func hasStatus(err error, status int) bool {
	refusal, refused := errors.AsType[*restError](err)
	return refused && refusal.status == status
}

func isGone(err error) bool {
	return hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusGone)
}

// forPerson says what to do about the refusal.
func (e *restError) forPerson() error {
	switch {
	case e.reason() == "accessNotConfigured":
		return say.Error("calendar.api_off")
	case string(e.Details.Code) == `"MailboxNotEnabledForRESTAPI"`:
		return say.Error("calendar.no_mailbox")
	case e.status == http.StatusUnauthorized, e.reason() == "insufficientPermissions":
		return say.Error("calendar.not_allowed")
	case e.status == http.StatusPreconditionFailed:
		return say.Error("event.changed")
	case isGone(e):
		return say.Error("calendar.vanished")
	}
	return say.Error("calendar.api_refused", plaintext.Line(e.Error(), 200))
}

// do makes a call. It tries again after a lost answer, a server's error, a short Retry-After or a refused token.
func (api *restAPI) do(ctx context.Context, call restCall) error {
	var refusedToken string
	for try := 1; ; try++ {
		if pause := time.Until(api.pausedUntil); pause > maxPatience {
			return say.Error("calendar.throttled", int((pause + time.Minute - 1).Minutes()))
		} else if pause > 0 && !queue.Sleep(ctx, pause) {
			return ctx.Err()
		}
		token, err := api.token(ctx, refusedToken)
		if err != nil {
			return err
		}
		err = api.send(ctx, call, token)
		refusal, refused := errors.AsType[*restError](err)
		backoff := queue.Backoff(try, time.Second, maxPatience)
		switch {
		case err == nil || ctx.Err() != nil:
			return err
		case !refused:
			api.pausedUntil = time.Now().Add(backoff)
		case refusal.status == http.StatusUnauthorized && refusedToken == "":
			refusedToken = token
		case refusal.throttled() || refusal.status >= http.StatusInternalServerError:
			api.pausedUntil = time.Now().Add(cmp.Or(refusal.wait, backoff))
		default:
			return err
		}
		if try == maxTries && refused && refusal.throttled() {
			return say.Error("calendar.throttled", int(refusal.wait.Minutes())+1)
		} else if try == maxTries {
			return err
		}
	}
}

func (api *restAPI) send(ctx context.Context, call restCall, token string) error {
	var body []byte
	if call.body != nil {
		body, _ = json.Marshal(call.body) // it is plain data
	}
	req, err := http.NewRequestWithContext(ctx, call.method, api.base+call.path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header = ifUnchanged(call.tag)
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := api.http.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxFeedMB<<20))
	switch {
	case resp.StatusCode/100 != 2:
		refusal := &restError{status: resp.StatusCode, wait: retryWait(resp.Header.Get("Retry-After"))}
		_ = json.Unmarshal(data, refusal) // a proxy's page has no details
		return refusal
	case err != nil || call.answer == nil:
		return err
	}
	return json.Unmarshal(data, call.answer)
}

// retryWait reads a Retry-After, which is seconds or a date.
func retryWait(header string) time.Duration {
	wait, _ := time.ParseDuration(header + "s") // zero if there is none
	if at, err := http.ParseTime(header); err == nil {
		wait = time.Until(at)
	}
	return min(max(wait, 0), maxPause)
}

// nextPage is how a page of a list points to the following one. Google gives a token, and Microsoft an address.
type nextPage struct {
	Token string `json:"nextPageToken"`
	Link  string `json:"@odata.nextLink"`
}

// path returns that of the following page, or "".
func (n nextPage) path(base, firstPath string) (string, error) {
	switch {
	case n.Token != "":
		return firstPath + "&pageToken=" + url.QueryEscape(n.Token), nil
	case n.Link != "" && !strings.HasPrefix(n.Link, base+"/"):
		return "", errors.New("the next page is on another server, which is not given the token")
	}
	return strings.TrimPrefix(n.Link, base), nil
}

// listAll returns the items of every page. A page may be empty although more follow.
func listAll[T any](ctx context.Context, api *restAPI, firstPath string) (all []T, err error) {
	for path, pages, size := firstPath, 0, 0; path != ""; pages++ {
		if pages == maxPages || len(all) > maxEvents || size > maxListMB<<20 {
			return nil, say.Error("calendar.too_many", maxEvents)
		}
		var written json.RawMessage
		if err := api.do(ctx, restCall{method: http.MethodGet, path: path, answer: &written}); err != nil {
			return nil, err
		}
		var page struct {
			// Google lists Items, and Microsoft a Value.
			Items, Value []T
			nextPage
		}
		if err := json.Unmarshal(written, &page); err != nil {
			return nil, err
		}
		all, size = append(append(all, page.Items...), page.Value...), size+len(written)
		if path, err = page.path(api.base, firstPath); err != nil {
			return nil, err
		}
	}
	return all, nil
}
