package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"brolly/internal/chat"
	"brolly/internal/fake/fakechat"
)

const withUnownedPhone = "telegram: {token: '42:dummy-token', api_url: '${TELEGRAM}'}\n"

// twoPeopleAndNoOwner is an OpenClaw folder that lists a friend first, with a reminder for each of the two.
func twoPeopleAndNoOwner(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"openclaw.json":       `{channels: {telegram: {allowFrom: [1002, 1001]}}}`,
		"workspace/MEMORY.md": "- My safe code is Zebra7731\n",
		"cron/jobs.json": `[{id: "a", name: "Mine", schedule: {everyMs: 86400000}, payload: {text: "my pills"}, delivery: {to: 1001}},
			{id: "b", name: "Theirs", schedule: {everyMs: 86400000}, payload: {text: "their plants"}, delivery: {to: 1002}}]`,
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

// answer sends a person's private message, and returns the bot's next.
func (f fakes) answer(t *testing.T, from, text string) string {
	t.Helper()
	at := chat.Address{Platform: "telegram", Chat: from}
	before := len(f.telegram.Shown(at))
	f.telegram.Say(at, from, text)
	var shown []fakechat.Shown
	if !eventually(func() bool { shown = f.telegram.Shown(at); return len(shown) > before }) {
		t.Fatalf("%s got no answer to %s", from, text)
	}
	return shown[before].Text
}

func TestAnImportThatNamesNoOwnerLeavesTheBotToBeClaimed(t *testing.T) {
	t.Parallel()
	f, dir := serveFakes(t), twoPeopleAndNoOwner(t)
	cmd := command(t, f, withUnownedPhone, "import", "openclaw", dir)
	output(t, cmd, "telegram.allow: 1002, 1001", "telegram.owner is not set", "--owner ID", "the job Mine: whose it is")
	code := regexp.MustCompile(`start=(\w+)`).FindStringSubmatch(output(t, beside(t, cmd, "init", "--timezone", "UTC"), "start="))[1]
	started(t, beside(t, cmd, "run"))
	readers := func() []string {
		return slices.DeleteFunc([]string{"1001", "1002"}, func(id string) bool {
			return !strings.Contains(f.answer(t, id, "/memory"), "Zebra7731")
		})
	}
	if got := readers(); len(got) > 0 {
		t.Errorf("with no owner, %v read the memory", got)
	}
	f.answer(t, "1001", "/start "+code)
	if got := readers(); !slices.Equal(got, []string{"1001"}) {
		t.Errorf("after a claim, %v read the memory", got)
	}

	output(t, beside(t, cmd, "import", "openclaw", dir, "--owner", "1001"), "the telegram owner 1001")
	for id, want := range map[string]string{"1001": "my pills", "1002": "their plants"} {
		if got := f.answer(t, id, "/reminders"); !strings.Contains(got, want) || strings.Contains(got, "pills") && strings.Contains(got, "plants") {
			t.Errorf("%s has the reminders %q", id, got)
		}
	}
	output(t, beside(t, cmd, "import", "openclaw", dir, "--owner", "1002"), "Nothing new", "telegram.owner is 1001 already")
}

func TestAnImportAtATerminalAsksWhoTheOwnerIs(t *testing.T) {
	t.Parallel()
	dir := twoPeopleAndNoOwner(t)
	cmd := command(t, serveFakes(t), withUnownedPhone, "import", "openclaw", dir)
	s := onScreen(t, cmd)
	s.press("", "1002, 1001", "choose later: ")
	s.press("\x03", "nothing was imported")
	if err := cmd.Wait(); err == nil {
		t.Error("an import that was stopped succeeded")
	}
	s = onScreen(t, beside(t, cmd, "import", "openclaw", dir))
	s.press("", "choose later: ")
	s.press("7\r", "not one of them", "choose later: ")
	s.press("1001\r", "the telegram owner 1001", "telegram.allow: 1002", "the job Mine, a reminder for telegram:1001", "To know")
	must(t, s.cmd.Wait())
}
