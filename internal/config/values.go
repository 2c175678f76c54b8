package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"brolly/internal/outbound"
	"brolly/internal/say"
	"brolly/schedules/when"
)

// kind is the value of a field's is tag.
type kind string

const (
	// kindFeed is an address that gives access to whoever has it.
	kindFeed kind = "feed"
	// kindPassword is a secret that a person chose, so it may have any character.
	kindPassword kind = "password"

	// kindOptional is a count for which zero means off.
	kindOptional kind = "optional"

	kindGroup    kind = "group"
	kindGuild    kind = "guild"
	kindHost     kind = "host"
	kindLanguage kind = "language"
	kindListen   kind = "listen"
	kindPreset   kind = "preset"
	kindProxy    kind = "proxy"
	kindSecret   kind = "secret"
	kindSlug     kind = "slug"
	kindURL      kind = "url"
	kindUser     kind = "user"
	kindWhose    kind = "whose"
	kindZone     kind = "zone"
)

func kindOf(tag reflect.StructTag) kind { return kind(tag.Get("is")) }

// check returns the spelling to store for a value that is not empty. Only a time
// zone's error repeats the value: any other could be a secret on the wrong line.
func check(text string, tag reflect.StructTag) (string, error) {
	if choices := tag.Get("of"); choices != "" {
		return choose(text, strings.Fields(choices))
	}
	switch k := kindOf(tag); k {
	case kindLanguage:
		return choose(text, say.Codes())
	case kindZone:
		zone, err := when.Zone(text)
		if err != nil {
			return "", err
		}
		return zone.String(), nil
	case kindPreset:
		return choose(text, presetNames())
	case kindProxy:
		if strings.EqualFold(text, outbound.Direct) {
			return outbound.Direct, nil
		}
		_, err := outbound.ParseProxy(text)
		return text, err
	case kindWhose:
		text = strings.ToLower(text)
		id := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(text, "telegram:"), "discord:"), "-")
		if _, err := strconv.ParseUint(id, 10, 64); err != nil && text != "owner" && text != "household" {
			return "", errors.New("expected owner, household, or the numeric id of a person or a group; /whoami shows it")
		}
	case kindURL, kindFeed:
		if scheme, rest, _ := strings.Cut(text, "://"); k == kindFeed && strings.HasPrefix(strings.ToLower(scheme), "webcal") {
			text = "https://" + rest
		}
		address, err := url.Parse(text)
		if err != nil || address.Scheme != "http" && address.Scheme != "https" ||
			address.Hostname() == "" || strings.ContainsAny(text, " #") {
			return "", errors.New("expected an address that starts with https:// or http://, with no space or #; percent-encode any sign in a password")
		}
	case kindSecret:
		if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return "", errors.New("the value has a space, a curly quote or another character outside ASCII; copy it again, by itself")
		}
	case kindUser, kindGroup, kindGuild:
		return text, checkID(text, k)
	case kindHost, kindListen:
		return checkHostPort(text, k)
	case kindSlug:
		if strings.ContainsFunc(text, func(r rune) bool { return !isNameRune(r) && r != '-' }) {
			return "", errors.New("the name is typed in addresses and commands; use only letters, digits, - and _")
		}
	}
	return text, nil
}

func choose(text string, choices []string) (string, error) {
	text = strings.ToLower(text)
	if slices.Contains(choices, text) {
		return text, nil
	}
	last := len(choices) - 1
	expected := "expected " + strings.Join(choices[:last], ", ") + " or " + choices[last]
	if near := nearest(text, choices); near != "" {
		return "", fmt.Errorf("%s; did you mean %q?", expected, near)
	}
	return "", errors.New(expected)
}

func checkID(text string, k kind) error {
	digits, negative := strings.CutPrefix(text, "-")
	_, err := strconv.ParseUint(digits, 10, 64)
	switch {
	case strings.ContainsAny(text, ",，、; ") && digits != "" && isDigit(rune(digits[0])):
		return errors.New("write an id in digits alone, and several as a list with ASCII commas: [1001, 1002]")
	case err != nil || digits[0] == '0':
		return errors.New("expected a numeric id, not an @username, a name or a phone number; send /whoami to the bot to find it")
	case k == kindGroup && !negative:
		return errors.New("a Telegram group's id starts with a minus sign, as in [-100123]; send /whoami in the group to find it")
	case k != kindGroup && negative:
		return errors.New("only a Telegram group's id has a minus sign; in a list, put a space after the dash")
	}
	return nil
}

func checkHostPort(text string, k kind) (string, error) {
	host, port, err := net.SplitHostPort(strings.ToLower(text))
	number, portErr := strconv.ParseUint(port, 10, 16)
	if err != nil || portErr != nil || strings.ContainsAny(host, "/@* ") || k == kindHost && (host == "" || number == 0) {
		return "", errors.New("expected host:port, as in 127.0.0.1:8080, with no http:// and no path")
	}
	return net.JoinHostPort(host, strconv.FormatUint(number, 10)), nil
}
