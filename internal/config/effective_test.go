package config

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestSecretsAreHiddenAndListed(t *testing.T) {
	c := load(t, `
city: ${TEST_TOKEN}
proxy: socks5://me:hunter-1@127.0.0.1:1080
models:
  - base_url: https://hunter-2@example.com/v1?api_key=hunter-3&region=eu
    model: m
    api_key: hunter
    extra_body: {max_tokens: 5, auth: {access_token: hunter-4}}
telegram: {token: "${TEST_TOKEN}"}
discord: {token: hunter-6}
web: {search: {provider: brave, api_key: hunter-7}}
voice: {base_url: "https://example.com", api_key: hunter-8}
embeddings: {base_url: "https://example.com", model: e, api_key: hunter-9}
mcp:
  servers:
    a: {command: a, env: {DB: "postgres://me:hunter-a@db/x", MODE: hunter-no-secret}}
    b: {url: "https://example.com", headers: {Authorization: Bearer hunter-b}}
calendars: [{name: c, url: "https://example.com/hunter.ics", username: me, password: hunter-雨}]
http: {listen: ":80", hooks: [{name: h, secret: hunter-of-16-letters}]}
`, "TEST_TOKEN=hunter-5")
	shown := c.Effective()
	if strings.Contains(shown, "hunter") {
		t.Errorf("a secret is in\n%s", shown)
	}
	for _, want := range []string{`proxy: "socks5://me:[secret]@127.0.0.1:1080"`, "region=eu", "max_tokens: 5", `api_key: "[secret]"`} {
		if !strings.Contains(shown, want) {
			t.Errorf("%s is not in\n%s", want, shown)
		}
	}
	want := strings.Fields("https://example.com/hunter.ics hunter hunter-1 hunter-2 hunter-3 hunter-4 hunter-5 hunter-6 hunter-7 hunter-8 hunter-9 " +
		"hunter-a hunter-b hunter-of-16-letters hunter-雨")
	if got := c.Secrets(); !slices.Equal(got, want) {
		t.Errorf("the secrets are %q", got)
	}
}

func TestAnErrorDoesNotRepeatAMisplacedSecret(t *testing.T) {
	const key = "sk-hunter-0123456789abcdefghij"
	for _, yaml := range []string{
		key, key + ": x", "city: {{" + key + "}}", "city: !!int " + key, key + ": a\n" + key + ": b", "units: " + key, "proxy: " + key, "summary_model: " + key, "telegram: {owner: " + key + "}", "telegram: {token: *" + key + "}",
		"telegram: {token: “" + key + "”}", "models: [{provider: " + key + "}]", "models: [{base_url: " + key + "}]", "limits: {turn_money: " + key + "}",
	} {
		if _, err := try(t, yaml, ""); err == nil || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s gave %v", yaml, err)
		}
	}
}

func TestTheEffectiveSettingsReadBackTheSame(t *testing.T) {
	c := load(t, `
city: 上海 "Pudong"
telegram: {allow: [1, 2]}
mcp: {servers: {b: {command: b, args: [-y, "1"]}, a: {url: "https://example.com"}}}
limits: {daily_money: 0.5, currency: ¥}
models: [{provider: llama.cpp, vision: no, price: {input: 0.000001, output: 4}, extra_body: {stop: [a], n: null, t: 1.0, odd: "\u007f", deep: {a: [null, 2, "3"]}}}]
`, "")
	if again := load(t, c.Effective(), ""); !reflect.DeepEqual(again, c) {
		t.Errorf("got\n%s\nfrom\n%s", again.Effective(), c.Effective())
	}
}
