package mcp

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"brolly/internal/accounts"
	"brolly/internal/config"
	"brolly/internal/outbound"
	"brolly/tools"
)

// cannedIssuer answers each step of a sign-in with a fixed text, without any network.
type cannedIssuer struct {
	t                               *testing.T
	resource, issuer, client, token string
}

func (c cannedIssuer) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := outbound.Refuses(nil, req.URL); err != nil {
		c.t.Errorf("%s was asked for: %v", req.URL, err)
	}
	status, body := http.StatusOK, c.token
	switch {
	case strings.Contains(req.URL.Path, "protected-resource"):
		body = c.resource
	case req.Method == http.MethodGet:
		body = c.issuer
	case req.Header.Get("Content-Type") == "application/json":
		status, body = http.StatusCreated, c.client
	}
	return &http.Response{StatusCode: status, Request: req, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(body))}, nil
}

// agreeing is a person who agrees to any sign-in.
type agreeing struct {
	browser
	t *testing.T
}

func (a agreeing) Authorize(_ context.Context, address string) (url.Values, error) {
	link := parsed(address)
	if outbound.Refuses(nil, link) != nil || link.Scheme != "https" && link.Scheme != "http" {
		a.t.Errorf("the person was sent to %s", address)
	}
	return url.Values{"code": {"c"}, "state": link.Query()["state"]}, nil
}

// Whatever a public server says, a sign-in keeps to public addresses, and ends in an error or a token.
func FuzzDiscovery(f *testing.F) {
	const (
		challenge = `Bearer resource_metadata="https://a.example/.well-known/oauth-protected-resource", scope="offline_access"`
		resource  = `{"resource":"https://a.example/mcp","authorization_servers":["https://b.example"]}`
		issuer    = `{"issuer":"https://b.example","authorization_endpoint":"https://b.example/a","token_endpoint":"https://c.example/t",` +
			`"registration_endpoint":"https://b.example/r","revocation_endpoint":"https://b.example/x","code_challenge_methods_supported":["S256"]}`
		client = `{"client_id":"i","client_secret":"s"}`
		token  = `{"access_token":"a","refresh_token":"r","token_type":"Bearer","expires_in":60}`
	)
	f.Add(challenge, resource, issuer, client, token)
	f.Add("Bearer", resource, strings.Replace(issuer, "c.example", "localhost", 1), client, token)
	f.Fuzz(func(t *testing.T, challenge, resource, issuer, client, token string) {
		canned := cannedIssuer{t, resource, issuer, client, token}
		core := tools.Core{Config: &config.Config{}, Accounts: &accounts.Store{Guarded: canned}}
		s := &Server{Name: "srv", MCPServer: config.MCPServer{URL: "https://a.example/mcp"}, core: core, http: &http.Client{Transport: canned}}
		grant, err := s.authorize(t.Context(), agreeing{t: t}, http.Header{"Www-Authenticate": {challenge}})
		if err != nil {
			return
		}
		if _, unstorable := json.Marshal(grant); unstorable != nil || grant.Access[0].Token == "" {
			t.Errorf("got %+v, %v", grant, unstorable)
		}
	})
}

// Any schema becomes one that every provider takes: a flat object whose fields have short, plain names.
func FuzzSchema(f *testing.F) {
	f.Add(`{"properties":{"a b":{"$ref":"#/$defs/n"},"c":{"anyOf":[{"type":"integer","enum":[1]},{"type":"null"}]}},"required":["c"],` +
		`"$defs":{"n":{"type":"object","properties":{"next":{"type":"array","items":{"$ref":"#/$defs/n"}}}}}}`)
	f.Fuzz(func(t *testing.T, written string) {
		data, _ := reduce(json.RawMessage(written))
		var flat struct{ Properties map[string]flatSchema }
		if err := json.Unmarshal(data, &flat); err != nil {
			t.Fatal(err)
		}
		for name, field := range flat.Properties {
			if name == "" || len(name) > maxNameBytes || name != plainName(name) || field.Type == "" || field.Type == "object" {
				t.Errorf("%q is %+v", name, field)
			}
		}
	})
}
