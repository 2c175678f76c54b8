package accounts

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"brolly/internal/outbound"
	"brolly/internal/say"
	"brolly/internal/store"
)

// The failures that trying again will not mend. Each names the account and says what to do. Test with errors.Is.
const (
	ErrDead       say.Phrase = "account.dead"
	ErrGone       say.Phrase = "account.gone"
	ErrNotAllowed say.Phrase = "account.not_allowed"
)

// Token returns a fresh access token for one of the sets of scopes above. The account may be an old copy. If the
// server refuses the grant, its person is told, and this and every later call returns ErrDead at once.
func (s *Store) Token(ctx context.Context, a Account, scopes string) (string, error) {
	return s.Renew(ctx, a, scopes, "")
}

// Renew is Token for when a service has just refused an access token that had not expired.
func (s *Store) Renew(ctx context.Context, a Account, scopes, refused string) (string, error) {
	release, err := s.takeTurn(ctx, a)
	if err != nil {
		return "", err
	}
	defer release()
	if a, err = s.current(a); err != nil {
		return "", err
	}
	access, allowed := a.Grant.access(scopes)
	switch {
	case a.Dead:
		return "", say.Error(ErrDead, a.Name)
	case !allowed:
		return "", say.Error(ErrNotAllowed, a.Name)
	case access.fresh() && access.Token != refused:
		return access.Token, nil
	}
	// A server that rotates tokens has spent the old one once it has the request, so the answer must be waited for.
	return s.refresh(context.WithoutCancel(ctx), a, scopes)
}

// takeTurn waits until nothing else is using the account's refresh token.
func (s *Store) takeTurn(ctx context.Context, a Account) (release func(), err error) {
	s.mu.Lock()
	if s.turns == nil {
		s.turns = map[uint64]chan struct{}{}
	}
	if s.turns[a.ID] == nil {
		s.turns[a.ID] = make(chan struct{}, 1)
	}
	turn := s.turns[a.ID]
	s.mu.Unlock()
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Store) current(old Account) (a Account, err error) {
	err = s.DB.View(func(tx *store.Tx) error {
		var found bool
		if a, found = Get(tx, old.Scope, old.ID); !found {
			return say.Error(ErrGone, old.Name)
		}
		return nil
	})
	return a, err
}

// refresh gets a new access token, and commits it with the new refresh token before anything can use it.
func (s *Store) refresh(ctx context.Context, a Account, scopes string) (string, error) {
	token, err := s.Exchange(ctx, a, scopes)
	if errors.Is(err, ErrDead) {
		return "", errors.Join(err, s.MarkDead(a))
	} else if err != nil {
		return "", err
	}
	return token.AccessToken, s.DB.Write(func(tx *store.Tx) {
		// The person may have disconnected or signed in again meanwhile.
		if now, _ := Get(tx, a.Scope, a.ID); now.Grant != nil && now.Grant.RefreshToken == a.Grant.RefreshToken {
			now.Grant.Add(scopes, token)
			s.learn(now)
			table.Put(tx, now.Scope, now.key(), now)
		}
	})
}

// Exchange spends an account's refresh token, and stores nothing. Only a sign-in that is under way should call it.
func (s *Store) Exchange(ctx context.Context, a Account, scopes string) (*oauth2.Token, error) {
	if a.Grant.RefreshToken == "" {
		return nil, say.Error(ErrDead, a.Name)
	}
	// The usual TokenSource cannot send the scopes or the resource with a refresh.
	c := a.Grant.Client
	request := clientcredentials.Config{
		ClientID: c.ID, ClientSecret: c.Secret, TokenURL: c.TokenURL, AuthStyle: c.authStyle(),
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {a.Grant.RefreshToken}},
	}
	if a.Kind == Microsoft {
		request.Scopes = append(strings.Fields(scopes), "offline_access") // without which it gives no new refresh token
	}
	if c.Resource != "" {
		request.EndpointParams.Set("resource", c.Resource)
	}
	token, err := request.Token(s.Reaching(ctx, c))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && slices.Contains(finalRefusals, refusal.ErrorCode) {
		return nil, say.Error(ErrDead, a.Name)
	} else if err != nil {
		return nil, say.Error("account.cannot_refresh", a.Name, Plain(err))
	}
	return token, nil
}

// finalRefusals are the OAuth errors that only a new sign-in mends.
var finalRefusals = []string{"invalid_grant", "invalid_client", "unauthorized_client", "deleted_client", "invalid_scope", "interaction_required", "consent_required"}

// Plain reduces the failure of a request to an OAuth server to its cause, without the address or the body.
func Plain(err error) error {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return outbound.WithoutURL(err)
	}
	if code := CleanName(refusal.ErrorCode); code != "" {
		return errors.New(code)
	}
	return fmt.Errorf("HTTP %d", refusal.Response.StatusCode)
}

// Client returns an HTTP client that sends the account's token with each request, through a transport. After a 401
// it renews the token and tries once more. It follows no redirect.
func (s *Store) Client(a Account, scopes string, through http.RoundTripper) *http.Client {
	return &http.Client{Transport: bearer{s, a, scopes, through}, CheckRedirect: stayHere}
}

type bearer struct {
	store   *Store
	account Account
	scopes  string
	through http.RoundTripper
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	response, token, err := b.send(request.Clone(request.Context()), "")
	if err != nil || response.StatusCode != http.StatusUnauthorized || request.Body != nil && request.GetBody == nil {
		return response, err
	}
	response.Body.Close()
	again := request.Clone(request.Context())
	if request.Body != nil {
		if again.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	response, _, err = b.send(again, token)
	return response, err
}

func (b bearer) send(request *http.Request, refused string) (_ *http.Response, token string, err error) {
	if token, err = b.store.Renew(request.Context(), b.account, b.scopes, refused); err != nil {
		return nil, "", err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := b.through.RoundTrip(request)
	return response, token, err
}
