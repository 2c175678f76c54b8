package openclaw

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Whatever the files hold, a plan's config loads and its jobs can be stored.
func FuzzPlan(f *testing.F) {
	f.Add(`{env:{K:"sk-1"},agents:{defaults:{userTimezone:"UTC",model:{primary:"a/b",fallbacks:["moonshot/c"]}}},models:{providers:{a:{baseUrl:"http://a/v1",apiKey:"${K}",models:[{id:"b",cost:{input:1}}]}}},`+
		`channels:{telegram:{botToken:"1:a",allowFrom:[1,"tg:2"],groups:{"-3":{}}}},mcp:{servers:{s:{command:"x",args:["$${A}"],env:{B:{source:"env",id:"K"}}}}}}`,
		`{"jobs":[{"id":"a","schedule":{"expr":"0 0 9 * * +1","tz":"Asia/Tokyo"},"payload":{"kind":"agentTurn","message":"m","to":"-3:topic:4"}},`+
			`{"schedule":{"everyMs":3600000,"anchorMs":1700000000000},"message":"m"},{"schedule":{"at":"2035-01-01T09:00"},"payload":{"text":"t"}}]}`)
	dir := f.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "cron"), 0o700); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, settings, jobs string) {
		if err := errors.Join(os.WriteFile(filepath.Join(dir, "openclaw.json"), []byte(settings), 0o600), os.WriteFile(filepath.Join(dir, "cron", "jobs.json"), []byte(jobs), 0o600)); err != nil {
			t.Fatal(err)
		}
		im, err := Plan(Options{Dir: dir, Home: filepath.Join(dir, "home"), HostZone: "UTC"})
		if err != nil {
			return
		}
		_, invalid := im.draft.Config()
		if _, unstorable := json.Marshal(im.Jobs); invalid != nil || unstorable != nil {
			t.Error(invalid, unstorable)
		}
	})
}

func TestSettingsPastALimitAreRefused(t *testing.T) {
	var servers string
	for i := range maxEntries + 1 {
		servers += fmt.Sprintf("s%d:{command:'x'},", i)
	}
	for want, settings := range map[string]string{"over 300 MCP servers": "{mcp:{servers:{" + servers + "}}}", "over 200 deep": strings.Repeat("[", maxNesting+1)} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "openclaw.json"), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Plan(Options{Dir: dir, Home: t.TempDir(), HostZone: "UTC"}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
