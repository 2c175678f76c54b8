package openclaw

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brolly/internal/fake/need"
)

// Whatever the rows hold, the import goes on, its config loads and its jobs can be stored.
func FuzzSQLiteRows(f *testing.F) {
	need.Program(f, sqliteProgram, "SQLite")
	f.Add(`{"id":"p","schedule":{"expr":"0 21 * * *","tz":"Asia/Tokyo"},"payload":{"text":"吃药"},"delivery":{"to":"2"}}`,
		`{"profiles":{"own:default":{"provider":"own","key":"dummy-key"}}}`, "tg:2")
	f.Fuzz(func(t *testing.T, job, profiles, text string) {
		dir := writeFolder(t, t.TempDir(), map[string]string{
			"openclaw.json": `{commands: {ownerAllowFrom: [1]}, channels: {telegram: {botToken: "42:dummy"}},
				agents: {defaults: {model: "own/m"}}, models: {providers: {own: {baseUrl: "https://own.example"}}}}`,
			"state/openclaw.sqlite": "",
		})
		create := exec.CommandContext(t.Context(), sqliteProgram, filepath.Join(dir, "state", "openclaw.sqlite"))
		create.Stdin = strings.NewReader(currentState + fmt.Sprintf(`
			UPDATE cron_jobs SET job_json = CAST(x'%x' AS TEXT) WHERE job_id = 'p';
			UPDATE config_machine_state SET value_json = CAST(x'%x' AS TEXT);
			UPDATE channel_pairing_allow_entries SET entry = CAST(x'%[3]x' AS TEXT);
			UPDATE cron_job_scratch SET content = CAST(x'%[3]x' AS TEXT);`, job, profiles, text))
		must(t, create.Run())
		im := planFolder(t, dir)
		_, invalid := im.draft.Config()
		if _, unstorable := json.Marshal(im.Jobs); invalid != nil || unstorable != nil {
			t.Error(invalid, unstorable)
		}
	})
}
