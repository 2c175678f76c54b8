package connect

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"brolly/internal/accounts"
	"brolly/internal/outbound"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// clients holds the OAuth clients that the owner has entered, by kind. They are the household's, so no /forget
// removes them.
var clients = store.NewTable[accounts.Client]("oauth_clients")

// permissionPages are where a person can withdraw a grant themselves.
var permissionPages = map[accounts.Kind]string{
	accounts.Google:    "https://myaccount.google.com/connections",
	accounts.Microsoft: "https://account.microsoft.com/privacy/app-access",
}

// provider is Google or Microsoft. Its client has no ID until the household has made one.
type provider struct {
	client             accounts.Client
	authURL, deviceURL string
}

func (b *Broker) providerOffers() []accounts.Offer {
	offer := func(kind accounts.Kind, about say.Phrase, run func(*signIn, context.Context) (accounts.Account, error), words string) accounts.Offer {
		return accounts.Offer{Kind: kind, About: about, Words: strings.Fields(words), HasCalendars: true,
			SignIn: func(ctx context.Context, with accounts.Dialog) (accounts.Account, error) {
				s := with.(*signIn)
				a, err := run(s, ctx)
				return a, s.settleClient(err)
			}}
	}
	return []accounts.Offer{
		offer(accounts.Google, "connect.about_google", (*signIn).google, "gcal google-calendar google日历 谷歌 谷歌日历"),
		offer(accounts.Microsoft, "connect.about_microsoft", (*signIn).microsoft, "outlook outlook.com hotmail office365 microsoft365 m365 o365 ms 微软 outlook日历 outlook邮箱"),
	}
}

func (b *Broker) provider(tx *store.Tx, kind accounts.Kind) provider {
	g, m := b.Config.Google, b.Config.Microsoft
	p := provider{accounts.Client{ID: g.ClientID, Secret: g.ClientSecret, TokenURL: g.TokenURL, RevokeURL: g.RevokeURL}, g.AuthURL, ""}
	if kind == accounts.Microsoft {
		p = provider{accounts.Client{ID: m.ClientID, Secret: m.ClientSecret, TokenURL: m.TokenURL, RevokeURL: m.RevokeURL}, m.AuthURL, m.DeviceURL}
	}
	if entered, found := clients.Get(tx, scope.System, string(kind)); found && p.client.ID == "" {
		p.client.ID, p.client.Secret = entered.ID, entered.Secret
	}
	// A config that points the tokens at another server must not leave these two at the usual one.
	p.client.RevokeURL, p.deviceURL = ifBeside(p.client.RevokeURL, p.client.TokenURL), ifBeside(p.deviceURL, p.client.TokenURL)
	p.client.Trusted = true
	return p
}

// ifBeside returns an address if it has the same host as another.
func ifBeside(address, other string) string {
	a, errA := url.Parse(address)
	b, errB := url.Parse(other)
	if errA != nil || errB != nil || a.Hostname() != b.Hostname() {
		return ""
	}
	return address
}

// adoptClients gives the stored grants their client's present secret and addresses.
func (b *Broker) adoptClients(tx *store.Tx) {
	for _, a := range accounts.All(tx, accounts.Google, accounts.Microsoft) {
		if now := b.provider(tx, a.Kind).client; a.Grant != nil && a.Grant.Client.ID == now.ID && a.Grant.Client != now {
			a.Grant.Client = now
			b.Accounts.Put(tx, a)
		}
	}
}

// LearnSecrets teaches the redactor every stored secret.
func (b *Broker) LearnSecrets(tx *store.Tx) {
	b.Accounts.LearnSecrets(tx)
	for kind, client := range clients.Scan(tx, scope.System, "", "") {
		b.Accounts.Secrets.Learn(scope.System, "client of "+kind, client.Secret)
	}
}

func (p provider) config(scopes string) *oauth2.Config {
	return &oauth2.Config{
		ClientID: p.client.ID, ClientSecret: p.client.Secret, Scopes: strings.Fields("openid email " + scopes),
		Endpoint: oauth2.Endpoint{AuthURL: p.authURL, DeviceAuthURL: p.deviceURL, TokenURL: p.client.TokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
}

// google uses the browser, since Google's device flow refuses the calendar's scopes.
func (s *signIn) google(ctx context.Context) (accounts.Account, error) {
	s.option("calendar", "account", "日历", "账号")
	p, err := s.provider(ctx)
	if err != nil {
		return accounts.Account{}, err
	}
	token, err := s.byBrowser(ctx, p, accounts.GoogleCalendar, "", oauth2.AccessTypeOffline, oauth2.ApprovalForce)
	if err != nil {
		return accounts.Account{}, err
	}
	if allowed, _ := token.Extra("scope").(string); allowed != "" && !strings.Contains(allowed, "/auth/calendar.events") {
		s.remarks = append(s.remarks, s.by.Lang.Say("connect.calendar_unticked"))
	} else if err := s.broker.Accounts.CheckCalendar(ctx, accounts.Google, token.AccessToken); err != nil {
		s.remarks = append(s.remarks, s.by.Lang.Say("connect.cannot_read_yet", err))
	}
	if token.Extra("refresh_token_expires_in") != nil {
		s.remarks = append(s.remarks, s.by.Lang.Say("connect.seven_days"))
	}
	return s.account(p, accounts.GoogleCalendar, token), nil
}

// microsoft signs in for the calendar or for the mailbox, since one request may name only one of them. The same grant
// then serves the other too, once the person or their administrator has allowed it.
func (s *signIn) microsoft(ctx context.Context) (accounts.Account, error) {
	s.option("calendar", "account", "日历", "账号")
	first, second, options, missing := accounts.MicrosoftGraph, accounts.MicrosoftMailbox, "browser", say.Phrase("connect.mail_next")
	if s.option("mail", "email", "邮箱", "邮件") {
		first, second, options, missing = second, first, "browser mail", "connect.calendar_next"
	}
	inBrowser := s.option("browser", "浏览器")
	p, err := s.provider(ctx)
	if err != nil {
		return accounts.Account{}, err
	}
	var token *oauth2.Token
	if err = errNoDeviceFlow; !inBrowser && p.deviceURL != "" {
		token, err = s.byCode(ctx, p, first+" offline_access")
	}
	if errors.Is(err, errNoDeviceFlow) {
		token, err = s.byBrowser(ctx, p, first+" offline_access", options, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	if err != nil {
		return accounts.Account{}, err
	}
	a := s.account(p, first, token)
	if token, err = s.broker.Accounts.Exchange(ctx, a, second); err == nil {
		s.learn(token)
		a.Grant.Add(second, token)
	} else {
		s.remarks = append(s.remarks, missing.In(s.by.Lang))
	}
	return a, nil
}

// tryMicrosoft remarks on what a new account allows but cannot open. A token from a server on this machine is not
// offered to the real services.
func (s *signIn) tryMicrosoft(ctx context.Context, a accounts.Account) {
	kept, cfg := s.broker.Accounts, s.broker.Config.Microsoft
	isLocal := func(address string) bool {
		parsed, err := url.Parse(address)
		return err == nil && outbound.IsLoopback(parsed.Hostname())
	}
	if token, err := kept.Token(ctx, a, accounts.MicrosoftGraph); err == nil && isLocal(cfg.TokenURL) == isLocal(cfg.GraphURL) {
		if err := kept.CheckCalendar(ctx, a.Kind, token); err != nil {
			s.remarks = append(s.remarks, s.by.Lang.Say("connect.cannot_read_yet", err))
		}
	}
	if isLocal(cfg.TokenURL) == isLocal("//"+cfg.IMAP) {
		if err := kept.CheckMailbox(ctx, a); err != nil {
			s.remarks = append(s.remarks, s.by.Lang.Say("connect.no_mail_yet", err))
		}
	}
}

// byBrowser is the authorisation code flow with PKCE. options are the words that choose it again after a restart.
func (s *signIn) byBrowser(ctx context.Context, p provider, scopes, options string, extra ...oauth2.AuthCodeOption) (*oauth2.Token, error) {
	sent := s.resumed
	if sent.State == "" {
		redirect, err := s.RedirectURL()
		if err != nil {
			return nil, err
		}
		sent = proof{State: rand.Text(), Verifier: oauth2.GenerateVerifier(), Redirect: redirect}
	}
	s.note.Line = s.named + " " + options
	for _, word := range slices.Concat(s.leading, s.words) {
		if nameWord.MatchString(word) {
			s.note.Line += " " + word
		}
	}
	if s.replacesClient {
		s.note.Line = "" // the new client would not outlast a restart
	}
	config := p.config(scopes)
	config.RedirectURL = sent.Redirect
	query, err := s.authorize(ctx, config.AuthCodeURL(sent.State, append(extra, oauth2.S256ChallengeOption(sent.Verifier))...), sent)
	if err != nil {
		return nil, err
	}
	s.note.Line = ""
	token, err := config.Exchange(s.broker.Accounts.Reaching(ctx, p.client), query.Get("code"), oauth2.VerifierOption(sent.Verifier))
	return token, s.explain(err)
}

// Microsoft's codes for an unknown client ID, and for an app that does not allow public client flows.
const unknownApp, notPublic = "AADSTS700016", "AADSTS7000218"

var errNoDeviceFlow = errors.New("the server does not allow the device flow")

// byCode is the device flow, in which the person enters a short code on the provider's page.
func (s *signIn) byCode(ctx context.Context, p provider, scopes string) (*oauth2.Token, error) {
	config, ctx := p.config(scopes), s.broker.Accounts.Reaching(ctx, p.client)
	var asClient []oauth2.AuthCodeOption
	if p.client.Secret != "" {
		asClient = append(asClient, oauth2.SetAuthURLParam("client_secret", p.client.Secret))
	}
	code, err := config.DeviceAuth(ctx, asClient...)
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused && !strings.Contains(string(refusal.Body), unknownApp) {
		return nil, errNoDeviceFlow
	} else if err != nil {
		return nil, s.explain(err)
	}
	text := s.by.Lang.Say("connect.enter_code", code.UserCode)
	if err := s.Show(accounts.Step{Text: text, Link: cmp.Or(code.VerificationURIComplete, code.VerificationURI)}); err != nil {
		return nil, err
	}
	token, err := config.DeviceAccessToken(ctx, code)
	if err != nil && !code.Expiry.IsZero() && !time.Now().Before(code.Expiry) {
		return nil, say.Error("connect.expired", s.offer.Kind)
	}
	return token, s.explain(err)
}

// explain words the failure of a request for a token.
func (s *signIn) explain(err error) error {
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case err == nil:
		return nil
	case ok && strings.Contains(string(refused.Body), notPublic):
		return say.Error("connect.not_public")
	case ok && strings.Contains(string(refused.Body), unknownApp):
		return say.Error("connect.wrong_client", s.offer.Kind)
	case ok && refused.ErrorCode == "expired_token":
		return say.Error("connect.expired", s.offer.Kind)
	case !ok || refused.ErrorCode == "":
		return say.Error("connect.unreachable", accounts.Plain(err), s.offer.Kind)
	case strings.HasSuffix(refused.ErrorCode, "_client"):
		return say.Error("connect.wrong_client", s.offer.Kind)
	}
	return refusal(refused.ErrorCode)
}

func (s *signIn) learn(token *oauth2.Token) {
	s.broker.Accounts.Secrets.Learn(s.by.Scope, "answers", token.AccessToken, token.RefreshToken)
}

func (s *signIn) account(p provider, scopes string, token *oauth2.Token) accounts.Account {
	s.learn(token)
	if token.RefreshToken == "" {
		s.remarks = append(s.remarks, s.by.Lang.Say("connect.no_refresh"))
	}
	return accounts.Account{Kind: s.offer.Kind, User: addressIn(token), Grant: accounts.NewGrant(p.client, scopes, token)}
}

var mailAddress = lazy.Compile(`^[\w.+'-]{1,64}@[\w.-]{1,64}$`)

// addressIn reads the person's mail address from the ID token. Its signature needs no check, since it came straight
// from the provider.
func addressIn(token *oauth2.Token) string {
	signed, _ := token.Extra("id_token").(string)
	_, rest, _ := strings.Cut(signed, ".")
	payload, _, _ := strings.Cut(rest, ".")
	data, _ := base64.RawURLEncoding.DecodeString(payload) // what cannot be read names nobody
	var claims struct {
		Email    string `json:"email"`
		Username string `json:"preferred_username"`
	}
	_ = json.Unmarshal(data, &claims)
	return cmp.Or(mailAddress.FindString(claims.Email), mailAddress.FindString(claims.Username))
}
