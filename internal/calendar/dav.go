package calendar

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"github.com/emersion/go-webdav/caldav"
	"golang.org/x/net/publicsuffix"

	"brolly/internal/say"
)

const maxRedirects = 5

var errUnauthorized = errors.New("unauthorized")

// collection is a calendar that discovery has found.
type collection struct {
	*caldav.Client
	path string
}

// davClient signs requests, and follows redirects without turning them into GETs, as net/http would.
type davClient struct {
	*Calendar
	// host is where the server last sent us. The library keeps only the paths of addresses, and iCloud names another host.
	host string
}

func (d *davClient) Do(req *http.Request) (*http.Response, error) {
	client := *d.http
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if req.Method == "REPORT" {
		askForWholeObjects(req)
	}
	for range maxRedirects {
		req.URL.Host, req.Host = d.host, d.host
		req.SetBasicAuth(d.Username, d.Password)
		resp, err := client.Do(req)
		if err != nil {
			return nil, err
		}
		next, err := resp.Location()
		if resp.StatusCode != http.StatusUnauthorized && (resp.StatusCode/100 != 3 || err != nil) {
			resp.Body = http.MaxBytesReader(nil, resp.Body, maxFeedMB<<20)
			// The library fails on a weak tag, which is what a proxy that compresses makes of a strong one.
			if tag := resp.Header.Get("ETag"); tag != "" {
				resp.Header.Set("ETag", `"`+strings.Trim(strings.TrimPrefix(tag, "W/"), `"`)+`"`)
			}
			return resp, d.followHomeSet(req, resp)
		}
		if resp.Body.Close(); resp.StatusCode == http.StatusUnauthorized {
			return nil, errUnauthorized
		} else if err := d.moveTo(req.URL, next); err != nil {
			return nil, err
		}
		if req = req.Clone(req.Context()); req.GetBody != nil {
			req.Body, _ = req.GetBody() // it is a buffer
		}
		req.URL.Path, req.URL.RawPath = next.Path, next.RawPath
	}
	return nil, errors.New("the server redirects in a circle")
}

// askForWholeObjects takes out the choice of parts that the library always writes, for which iCloud returns empty events.
func askForWholeObjects(req *http.Request) {
	query, _ := io.ReadAll(req.Body) // it is a buffer
	query = regexp.MustCompile(`(?s)<comp .*</comp>`).ReplaceAll(query, nil)
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(query)), nil }
	req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(query)), int64(len(query))
}

func (d *davClient) followHomeSet(req *http.Request, resp *http.Response) error {
	if req.Method != "PROPFIND" {
		return nil
	}
	body, err := io.ReadAll(resp.Body)
	resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	if found := regexp.MustCompile(`calendar-home-set[^>]*>\s*<[^>]*href[^>]*>\s*(https?://[^/<]+)`).FindSubmatch(body); found != nil {
		if next, err := url.Parse(string(found[1])); err == nil {
			return d.moveTo(req.URL, next)
		}
	}
	return err
}

// moveTo lets the password go only to the same site, as safely as before.
func (d *davClient) moveTo(from, to *url.URL) error {
	site := func(u *url.URL) string {
		if domain, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil && net.ParseIP(u.Hostname()) == nil {
			return domain
		}
		return u.Host
	}
	if from.Hostname() == to.Hostname() && from.Scheme != to.Scheme {
		return nil // a server behind a proxy does not know its own scheme
	} else if from.Scheme != to.Scheme || site(from) != site(to) {
		return say.CalendarMoved.Err(to.Scheme + "://" + to.Host)
	}
	d.host = to.Host
	return nil
}

func (c *Calendar) collection(ctx context.Context) (*collection, error) {
	if c.dav != nil {
		return c.dav, nil
	}
	address, err := url.Parse(c.URL)
	if err != nil {
		return nil, err
	}
	signed := &davClient{c, address.Host}
	client, err := caldav.NewClient(signed, c.URL)
	if err != nil {
		return nil, err
	}
	// The address may be a calendar's own or a list of them, and otherwise the server has to be asked.
	found, err := client.FindCalendars(ctx, strings.TrimSuffix(address.Path, "/")+"/")
	if _, unreachable := errors.AsType[*url.Error](err); len(found) == 0 && !unreachable && !errors.Is(err, errUnauthorized) {
		found, err = discover(ctx, signed, c.URL, address.Scheme+"://"+address.Host+"/.well-known/caldav")
	}
	found = slices.DeleteFunc(found, func(one caldav.Calendar) bool {
		return len(one.SupportedComponentSet) > 0 && !slices.Contains(one.SupportedComponentSet, ical.CompEvent)
	})
	var names []string
	for _, one := range found {
		if names = append(names, one.Name); len(found) == 1 || strings.EqualFold(one.Name, c.Name) {
			c.dav = &collection{client, one.Path}
			return c.dav, nil
		}
	}
	switch {
	case len(found) > 0:
		return nil, say.CalendarWhich.Err(strings.Join(names, ", "))
	case err == nil:
		return nil, say.CalendarNoneThere.Err()
	}
	return nil, err
}

func discover(ctx context.Context, signed *davClient, addresses ...string) (found []caldav.Calendar, err error) {
	for _, address := range addresses {
		var client *caldav.Client
		var path string
		if client, err = caldav.NewClient(signed, address); err == nil {
			path, err = client.FindCurrentUserPrincipal(ctx)
		}
		if err == nil {
			path, err = client.FindCalendarHomeSet(ctx, path)
		}
		if err == nil {
			return client.FindCalendars(ctx, path)
		} else if errors.Is(err, errUnauthorized) {
			break
		}
	}
	return nil, err
}

func (c *Calendar) query(ctx context.Context, from, to time.Time) (found contents, err error) {
	defer contain(&err)
	dav, err := c.collection(ctx)
	if err != nil {
		return found, err
	}
	// A server places dates and floating times by a zone of its own.
	objects, err := dav.QueryCalendar(ctx, dav.path, &caldav.CalendarQuery{
		CompRequest: caldav.CalendarCompRequest{Name: ical.CompCalendar, AllProps: true, AllComps: true},
		CompFilter:  caldav.CompFilter{Name: ical.CompCalendar, Comps: []caldav.CompFilter{{Name: ical.CompEvent, Start: from.Add(-2 * day).UTC(), End: to.Add(2 * day).UTC()}}}})
	if unread, some := err.(interface{ Unwrap() []error }); some && objects != nil {
		found.Skipped = len(unread.Unwrap())
	} else if err != nil {
		c.dav = nil // it may have moved
		return found, err
	}
	z := newZones()
	for _, object := range objects {
		z.learn(object.Data)
		for _, event := range object.Data.Events() {
			found.add(event.Component, nil, z, object.Path)
		}
	}
	return found, nil
}

func (z *zones) learn(object *ical.Calendar) {
	for _, child := range object.Children {
		if child.Name == ical.CompTimezone {
			z.define(child)
		}
	}
}
