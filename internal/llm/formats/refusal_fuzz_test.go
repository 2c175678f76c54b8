package formats

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"brolly/internal/llm"
)

type rateLimited struct{ retryAfter, body string }

func (r rateLimited) RoundTrip(req *http.Request) (*http.Response, error) {
	header := http.Header{"Retry-After": {r.retryAfter}}
	return &http.Response{StatusCode: http.StatusTooManyRequests, Request: req, Header: header, Body: io.NopCloser(strings.NewReader(r.body))}, nil
}

// However a server words a rate limit, it is classified, and the wait is at most a day.
func FuzzRateLimit(f *testing.F) {
	f.Add("2.5", `{"error":{"message":"Rate limit on requests per min (RPM): Limit 3. Please try again in 1m2.5s"}}`)
	f.Add("", `[{"error":{"details":[{"retryDelay":"7s"},{"violations":[{"quotaId":"RequestsPerMinute","quotaValue":"15"}]}]}}]`)
	f.Add("Wed, 21 Oct 2015 07:28:00 GMT", `{"error":{"message":"per day","metadata":{"headers":{"X-RateLimit-Reset":"1700000000000"}}}}`)
	f.Fuzz(func(t *testing.T, retryAfter, body string) {
		model := New("openai", llm.Endpoint{BaseURL: "http://model.test", Model: "m", HTTP: &http.Client{Transport: rateLimited{retryAfter, body}}})
		_, err := model.Complete(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hi"}}}, nil)
		if failure, classified := errors.AsType[*llm.Error](err); !classified || failure.RetryAfter < 0 || failure.RetryAfter > 24*time.Hour || failure.Limit.Requests < 0 {
			t.Errorf("got %#v", err)
		}
	})
}
