package calendar

import (
	"context"
	"io"
	"net/http"
	"time"

	"brolly/internal/config"
)

// feedAgent names a browser too, since Outlook answers anything else with an error page.
const feedAgent = "Mozilla/5.0 (Linux) Chrome/139 brolly"

// feedSource is an .ics file at an address.
type feedSource struct {
	settings config.Calendar
	http     *http.Client
}

// read returns the whole feed.
func (f feedSource) read(ctx context.Context, _, _ time.Time) (contents, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, f.settings.URL, nil)
	if err != nil {
		return contents{}, err
	}
	req.Header.Set("User-Agent", feedAgent)
	resp, err := f.http.Do(req)
	if err != nil {
		return contents{}, err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusUnauthorized {
		return contents{}, errUnauthorized
	} else if resp.StatusCode != http.StatusOK {
		return contents{}, statusError(resp)
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxFeedMB<<20))
	if err != nil {
		return contents{}, err
	}
	return parseFeed(withoutAddresses(data, req.URL, resp.Request.URL), ownersOf(f.settings)...)
}
