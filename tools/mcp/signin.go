package mcp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"brolly/internal/accounts"
	"brolly/internal/outbound"
	"brolly/internal/say"
)

// signIn connects a person to a server of the config, or to one whose address they give.
func (all *servers) signIn(ctx context.Context, with accounts.Dialog) (a accounts.Account, err error) {
	if a, err = all.chosen(ctx, with); err != nil {
		return a, err
	}
	d := accounts.DetailsOf[details](a)
	d.SignedIn = time.Now().UnixNano()
	a.Scope, a.Grant, a.Dead = with.Scope(), nil, false
	a = accounts.WithDetails(a, d)
	s := all.serverOf(a)
	_, err = s.probe(ctx)
	var challenge http.Header
	if denied, ok := errors.AsType[*denial](err); ok {
		challenge = denied.header
	} else if err != nil {
		return a, err
	}
	// A server may list its tools for anybody, and want a sign-in only for a call.
	switch a.Grant, err = s.authorize(ctx, with, challenge); {
	case !errors.Is(err, errNoSignIn):
		return a, err
	case s.isMembers():
		return a, nil
	}
	return a, say.Error("server.needs_no_sign_in", s.Name)
}

// chosen asks which server is meant, and returns an account that names it.
func (all *servers) chosen(ctx context.Context, with accounts.Dialog) (a accounts.Account, err error) {
	if previous, again := with.Previous(); again && all.serverOf(previous) != nil {
		return previous, nil
	}
	if a.Name, a.URL, err = all.typed(ctx, with); err != nil {
		return a, err
	}
	if a.URL == "" {
		if i := slices.IndexFunc(all.configured, func(s *Server) bool { return strings.EqualFold(s.Name, a.Name) }); i >= 0 {
			named := all.configured[i]
			if named.URL == "" {
				return a, say.Error("server.needs_no_sign_in", named.Name)
			}
			a.User = named.Name
			return accounts.WithDetails(a, details{Address: digest(named.URL)}), nil
		}
		if own, found := all.ownNamed(with.Scope(), a.Name); found {
			return own, nil
		}
		if a.URL, err = with.Ask(ctx, accounts.Question{Text: with.Lang().Say("server.ask_address", a.Name), Check: checkAddress}); err != nil {
			return a, err
		}
	}
	address := parsed(a.URL)
	a.Name = cmp.Or(a.Name, nameFor(address))
	allowed := all.core.Config.Web.AllowHosts
	if err := outbound.Refuses(allowed, address); err != nil {
		return a, err
	} else if address.Scheme != "https" && !outbound.Allows(allowed, address) {
		return a, say.Error("server.not_https")
	}
	return a, nil
}

// typed returns the name and the address that followed the command. If there was neither, it asks for one.
func (all *servers) typed(ctx context.Context, with accounts.Dialog) (name, address string, err error) {
	// An optional question is never asked, so it cannot fail.
	name, _ = with.Ask(ctx, accounts.Question{Optional: true, Check: all.checkName})
	address, _ = with.Ask(ctx, accounts.Question{Optional: true, Check: checkAddress})
	if more, _ := with.Ask(ctx, accounts.Question{Optional: true}); more != "" {
		return "", "", say.Error("server.no_command")
	}
	if name+address != "" {
		return name, address, nil
	}
	answer, err := with.Ask(ctx, accounts.Question{Text: with.Lang().Say("server.ask_which"), Check: func(answer string) error {
		if checkAddress(answer) == nil {
			return nil
		}
		return all.checkName(answer)
	}})
	if checkAddress(answer) == nil {
		return "", answer, err
	}
	return answer, "", err
}

func (all *servers) checkName(name string) error {
	if name == "" || name != accounts.CleanName(name) && all.inConfig(name) == nil {
		return say.Error("server.no_command")
	}
	return nil
}

func checkAddress(text string) error {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Hostname() == "" || address.User != nil {
		return say.Error("server.no_command")
	}
	return nil
}

// nameFor names a server after its site, as "notion" for mcp.notion.com.
func nameFor(address *url.URL) string {
	labels := strings.Split(address.Hostname(), ".")
	return accounts.CleanName(labels[max(len(labels)-2, 0)])
}
