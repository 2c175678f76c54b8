package wechat

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/width"

	"brolly/internal/accounts"
	"brolly/internal/queue"
	"brolly/internal/say"
)

const (
	// maxCodes is how many QR codes one sign-in shows before it gives up.
	maxCodes = 3
	// maxFailures is how many polls in a row may fail during a sign-in.
	maxFailures = 5
)

// The ways in which a QR code is spent. Each is the sign-in's outcome if it was the last code.
const (
	errExpired   say.Phrase = "wechat.not_scanned"
	errWrongPINs say.Phrase = "wechat.pins_wrong"
)

// Offer lets a person make their own bot by scanning a QR code.
func (d *Driver) Offer(transport *http.Transport) accounts.Offer {
	return accounts.Offer{
		Kind: accounts.WeChat, Words: []string{"weixin", "微信"}, About: "wechat.about", OnePerPerson: true,
		SignIn: func(ctx context.Context, with accounts.Dialog) (accounts.Account, error) {
			s := signIn{driver: d, person: with, server: client{base: d.apiAt(""), http: newHTTP(transport)}}
			defer s.server.http.CloseIdleConnections()
			return s.run(ctx)
		},
	}
}

type signIn struct {
	driver *Driver
	person accounts.Dialog
	server client
}

// progress is how far a person has got with a QR code. The other fields come with their own statuses.
type progress struct {
	Status       string `json:"status"`
	RedirectHost string `json:"redirect_host"`
	Token        string `json:"bot_token"`
	BaseURL      string `json:"baseurl"`
	User         string `json:"ilink_user_id"`
}

func (s signIn) run(ctx context.Context) (accounts.Account, error) {
	instruction := say.Phrase("wechat.scan")
	for n := 1; ; n++ {
		code, err := s.showCode(ctx, instruction)
		if err != nil {
			return accounts.Account{}, err
		}
		switch account, err := s.await(ctx, code); {
		case n < maxCodes && errors.Is(err, errExpired):
			instruction = "wechat.scan_again"
		case n < maxCodes && errors.Is(err, errWrongPINs):
			instruction = "wechat.scan_after_pins"
		default:
			return account, err
		}
	}
}

// showCode has WeChat make a QR code, shows it, and returns WeChat's name for it.
func (s signIn) showCode(ctx context.Context, instruction say.Phrase) (string, error) {
	var made struct {
		Name string `json:"qrcode"`
		Link string `json:"qrcode_img_content"`
	}
	switch err := s.server.call(ctx, http.MethodPost, "get_bot_qrcode?bot_type=3", callTimeout, []byte(`{"local_token_list":[]}`), &made); {
	case err != nil && codeOf(err) == 0:
		return "", say.Error("channel.unreachable", "WeChat", err)
	case err != nil:
		return "", say.Error("wechat.sign_in_refused", err)
	case made.Name == "" || made.Link == "":
		return "", say.Error("wechat.sign_in_refused", "no qrcode")
	}
	step := accounts.Step{Text: s.person.Lang().Say(instruction), QR: made.Link}
	if instruction == "wechat.scan" {
		step.ForMember = "wechat.scan_for"
	}
	if strings.HasPrefix(made.Link, "https://") || strings.HasPrefix(made.Link, "http://") {
		step.Link = made.Link
	}
	return made.Name, s.person.Show(step)
}

// await follows one QR code until it gives an account or is spent.
func (s signIn) await(ctx context.Context, code string) (none accounts.Account, _ error) {
	server, query := s.server, url.Values{"qrcode": {code}}
	for {
		began := time.Now()
		p, err := progressOf(ctx, server, query)
		if err != nil {
			return none, err
		}
		switch {
		case p.Status == "confirmed":
			return s.accountOf(p)
		case p.Status == "expired":
			return none, say.Error(errExpired)
		case p.Status == "verify_code_blocked":
			return none, say.Error(errWrongPINs)
		case p.Status == "binded_redirect":
			return s.sameAccount()
		case p.Status == "scaned_but_redirect" && p.RedirectHost != "":
			scheme, _, _ := strings.Cut(s.driver.APIURL, "://")
			if server.base = follow(scheme+"://"+p.RedirectHost, s.driver.APIURL, ""); server.base == "" {
				return none, say.Error("wechat.odd_redirect", accounts.CleanName(p.RedirectHost))
			}
		case p.Status == "scaned":
			query.Del("verify_code") // it was right
		case strings.Contains(p.Status, "need_verifycode"):
			pin, err := s.askForPIN(ctx, query.Has("verify_code"))
			if err != nil {
				return none, err
			}
			query.Set("verify_code", pin)
		}
		queue.Sleep(ctx, time.Second-time.Since(began))
	}
}

// progressOf makes one long poll, and tries again after a failure, since the person may be halfway through.
func progressOf(ctx context.Context, server client, query url.Values) (progress, error) {
	for failures := 1; ; failures++ {
		var p progress
		switch err := server.call(ctx, http.MethodGet, "get_qrcode_status?"+query.Encode(), pollTimeout, nil, &p); {
		case err == nil:
			return p, nil
		case !queue.Sleep(ctx, time.Duration(failures)*time.Second):
			return p, ctx.Err()
		case failures == maxFailures:
			return p, say.Error("channel.unreachable", "WeChat", err)
		}
	}
}

func (s signIn) askForPIN(ctx context.Context, again bool) (string, error) {
	question := say.Phrase("wechat.pin")
	if again {
		question = "wechat.pin_wrong"
	}
	answer, err := s.person.Ask(ctx, accounts.Question{Text: s.person.Lang().Say(question), Check: func(answer string) error {
		if pin := readPIN(answer); pin == "" || strings.Trim(pin, "0123456789") != "" {
			return say.Error("wechat.pin_digits")
		}
		return nil
	}})
	return readPIN(answer), err
}

// readPIN takes the spaces out of an answer, and gives its digits their usual width.
func readPIN(answer string) string {
	return width.Narrow.String(strings.Join(strings.Fields(answer), ""))
}

func (s signIn) accountOf(p progress) (accounts.Account, error) {
	if p.Token == "" {
		return accounts.Account{}, say.Error("wechat.sign_in_refused", "no bot_token")
	}
	return accounts.Account{Secret: p.Token, User: p.User, URL: s.driver.apiAt(p.BaseURL)}, nil
}

// sameAccount is the outcome when WeChat says that the person has a bot already, and so gives no token.
func (s signIn) sameAccount() (accounts.Account, error) {
	if previous, found := s.person.Previous(); found && !previous.Dead {
		return previous, nil
	}
	return accounts.Account{}, say.Error("wechat.already_bound")
}
