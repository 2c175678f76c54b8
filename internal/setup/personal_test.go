package setup

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"brolly/bot/platforms"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/fake/fakepager"
	"brolly/internal/fake/phrase"
)

func TestTheOwnersKeyNeverReplacesAMembers(t *testing.T) {
	owner, mei := chat.Login{Name: "owner", For: "owner", Secret: "new"}, chat.Login{Name: "mei", For: "beeper:mei", Secret: "meis"}
	const meis = "{key: '${BEEPER_KEY}', for: 'beeper:mei'}"
	for before, want := range map[string][]chat.Login{
		"":                                   {owner},
		"beeper: {accounts: {key: old}}":     {owner},
		"beeper: {accounts: [" + meis + "]}": {owner, mei},
		"beeper: {accounts: [" + meis + ", {key: old, for: Owner}]}": {owner, mei},
	} {
		home, driver := t.TempDir(), &fakepager.BeeperDriver{}
		for name, text := range map[string]string{"config.yaml": before, ".env": "BEEPER_KEY=meis"} {
			if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		draft, _ := config.Edit(home, []chat.Driver{driver})
		cfg, err := draft.Config()
		if err != nil {
			t.Fatal(err)
		}
		new(Session).channelStep(driver).write(Answers{Flags: map[string]string{"beeper-key": "new"}}, cfg, draft)
		if cfg, err = draft.Config(); err != nil || !slices.Equal(cfg.Channel(fakepager.Beeper).Accounts, want) {
			t.Errorf("%q became %+v, %v", before, cfg, err)
		}
	}
}

func TestInitSaysThatItHasSetOnlyTheOwnersAccount(t *testing.T) {
	home := t.TempDir()
	existing := "whatsapp: {accounts: [{key: meis, for: 'whatsapp:mei'}, {key: grans, for: 'whatsapp:gran'}]}"
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte(existing), 0o600); err != nil {
		t.Fatal(err)
	}
	var told string
	s := &Session{Home: home, Unchecked: true, Tell: func(line string) { told += line + "\n" }}
	cfg, _ := config.Load(home, platforms.All)
	if current := s.channelStep(cfg.Channel("whatsapp").Driver).current(cfg); current != "" {
		t.Errorf("the owner, who has no account, is told %q", current)
	}
	if err := s.Apply(t.Context(), Answers{Flags: map[string]string{"whatsapp-key": "mine"}}); err != nil {
		t.Fatal(err)
	}
	if !phrase.Holds(told, phrase.English("init.only_yours", 2, "brolly connect whatsapp --for ID")) {
		t.Errorf("it said %q", told)
	}
	want := []chat.Login{
		{Name: "owner", For: "owner", Secret: "mine"}, {Name: "mei", For: "whatsapp:mei", Secret: "meis"}, {Name: "gran", For: "whatsapp:gran", Secret: "grans"},
	}
	if cfg, err := config.Load(home, platforms.All); err != nil || !slices.Equal(cfg.Channel("whatsapp").Accounts, want) {
		t.Errorf("got %+v, %v", cfg, err)
	}
}
