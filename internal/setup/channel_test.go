package setup_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brolly/bot/platforms"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/fake/fakepager"
	"brolly/internal/fake/phrase"
	"brolly/internal/fake/testnet"
	"brolly/internal/setup"
)

func init() { platforms.All = append(platforms.All, &fakepager.Driver{}) }

func TestInitTakesAndTriesTheAnswersThatADriverAsksFor(t *testing.T) {
	const password = "dummy pa$$word"
	home := t.TempDir()
	existing := "pager:\n  accounts:\n    - {name: old, password: a}\n    - {name: work, password: b}\n"
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte(existing), 0o600); err != nil {
		t.Fatal(err)
	}
	s := &setup.Session{Home: home, Tell: func(string) {}, Accounts: map[chat.Platform]chat.Account{}}
	good := map[string]string{
		"pager-url": testnet.Loopback(t).Serve(fakepager.New(map[string]string{"home": password})), "pager-name": "home", "pager-password": password,
	}
	wrong := maps.Clone(good)
	wrong["pager-password"] = "mistyped"
	if err := s.Apply(t.Context(), setup.Answers{Flags: wrong}); err == nil || !strings.Contains(err.Error(), "pager.accounts") {
		t.Errorf("a wrong password gave %v", err)
	}
	if err := s.Apply(t.Context(), setup.Answers{Flags: good}); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(home, platforms.All)
	if err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(filepath.Join(home, "config.yaml"))
	if !slices.Equal(cfg.Channel(fakepager.Platform).Accounts, []chat.Login{{Name: "home"}, {Name: "work"}}) ||
		!slices.Contains(cfg.Secrets(), password) || strings.Contains(string(written)+cfg.Effective(), password) {
		t.Errorf("got\n%s", written)
	}
}

func TestInitKeepsASecondAccountsSecretAndSaysSo(t *testing.T) {
	home := t.TempDir()
	for name, text := range map[string]string{
		"config.yaml": "pager: {accounts: [{name: home, password: old}, {name: work, password: '${PAGER_PASSWORD}'}]}",
		".env":        "PAGER_PASSWORD=works-password",
	} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var told string
	s := &setup.Session{Home: home, Unchecked: true, Tell: func(line string) { told += line + "\n" }}
	if err := s.Apply(t.Context(), setup.Answers{Flags: map[string]string{"pager-password": "homes-password"}}); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(home, platforms.All)
	if err != nil {
		t.Fatal(err)
	}
	if got := cfg.Channel(fakepager.Platform).Driver.(*fakepager.Driver).Accounts; got[0].Password != "homes-password" || got[1].Password != "works-password" {
		t.Errorf("the accounts are %+v", got)
	}
	if !phrase.Holds(told, phrase.English("init.only_first", 1, "pager")) {
		t.Errorf("it said %q", told)
	}
}

func TestInitSavesAPlatformsAddressThatComesBeforeItsAccount(t *testing.T) {
	const address = "http://127.0.0.1:9/ilink"
	s := &setup.Session{Home: t.TempDir(), Tell: func(string) {}}
	if err := s.Apply(t.Context(), setup.Answers{Flags: map[string]string{"wechat-api-url": address}}); err != nil {
		t.Fatal(err)
	}
	if written, _ := os.ReadFile(filepath.Join(s.Home, "config.yaml")); !strings.Contains(string(written), address) {
		t.Errorf("got\n%s", written)
	}
}
