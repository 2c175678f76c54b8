package accounts

import (
	"context"
	"net/http"
	"slices"
	"time"

	"golang.org/x/oauth2"
)

// The scopes to ask Token for. Microsoft gives separate tokens for Graph and for IMAP and SMTP.
const (
	GoogleCalendar   = "https://www.googleapis.com/auth/calendar.events https://www.googleapis.com/auth/calendar.calendarlist.readonly"
	MicrosoftGraph   = "https://graph.microsoft.com/Calendars.ReadWrite https://graph.microsoft.com/Mail.Send"
	MicrosoftMailbox = "https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send"
	// AsGranted is whatever the sign-in gave, as for an MCP server.
	AsGranted = ""
)

const requestTime = 30 * time.Second

// Client is brolly as one OAuth server knows it, whether the household made it or it was registered dynamically.
type Client struct {
	ID     string `json:"id"`
	Secret string `json:"secret,omitempty"`
	// SecretInHeader sends the id and the secret by HTTP basic authentication, and not in the form.
	SecretInHeader bool   `json:"secret_in_header,omitempty"`
	TokenURL       string `json:"token_url"`
	// RevokeURL is empty if the server has none.
	RevokeURL string `json:"revoke_url,omitempty"`
	// Resource, if set, goes with each refresh, as MCP requires.
	Resource string `json:"resource,omitempty"`
	// Trusted is true if the addresses come from the config. Otherwise they go through the address guard.
	Trusted bool `json:"trusted,omitempty"`
}

// Grant is what a person has allowed a client to do.
type Grant struct {
	Client Client `json:"client"`
	// RefreshToken is empty if the server gave none. The grant then dies with its access token.
	RefreshToken string   `json:"refresh_token,omitempty"`
	Access       []Access `json:"access,omitempty"`
}

// Access is the latest access token for some scopes. A grant has one for each set of scopes that was allowed.
type Access struct {
	Scopes string `json:"scopes,omitempty"`
	Token  string `json:"token,omitempty"`
	// RenewAt is a little before it expires, or zero if the server did not say when that is.
	RenewAt time.Time `json:"renew_at,omitzero"`
}

// NewGrant makes a grant of the token that a sign-in gave for some scopes.
func NewGrant(client Client, scopes string, token *oauth2.Token) *Grant {
	g := &Grant{Client: client}
	g.Add(scopes, token)
	return g
}

// Add records a newer token for some scopes.
func (g *Grant) Add(scopes string, token *oauth2.Token) {
	if token.RefreshToken != "" {
		g.RefreshToken = token.RefreshToken
	}
	access := Access{Scopes: scopes, Token: token.AccessToken}
	if !token.Expiry.IsZero() {
		access.RenewAt = token.Expiry.Add(-min(time.Minute, time.Until(token.Expiry)/2))
	}
	g.Access = append(slices.DeleteFunc(g.Access, func(old Access) bool { return old.Scopes == scopes }), access)
}

// Allows reports whether the person allowed some scopes when they signed in.
func (g *Grant) Allows(scopes string) bool {
	_, allowed := g.access(scopes)
	return allowed
}

func (g *Grant) access(scopes string) (Access, bool) {
	if g != nil {
		for _, access := range g.Access {
			if access.Scopes == scopes {
				return access, true
			}
		}
	}
	return Access{}, false
}

func (a Access) fresh() bool {
	return a.Token != "" && (a.RenewAt.IsZero() || time.Now().Before(a.RenewAt))
}

func (c Client) authStyle() oauth2.AuthStyle {
	if c.SecretInHeader {
		return oauth2.AuthStyleInHeader
	}
	return oauth2.AuthStyleInParams
}

// httpClient returns what talks to a client's server. It follows no redirect, which would carry a token elsewhere.
func (s *Store) httpClient(c Client) *http.Client {
	client := &http.Client{Transport: s.Guarded, Timeout: requestTime, CheckRedirect: stayHere}
	if c.Trusted {
		client.Transport = s.Trusted
	}
	return client
}

func stayHere(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// Reaching returns a context in which x/oauth2 reaches a client's server.
func (s *Store) Reaching(ctx context.Context, c Client) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, s.httpClient(c))
}
