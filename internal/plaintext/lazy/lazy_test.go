package lazy

import "testing"

func TestWordsMatchInEitherScriptAndAreFoundAsTyped(t *testing.T) {
	pattern := CompileWords(`\[?(?:记账|改名[为成])个?\]?(.*)`)
	for text, want := range map[string]string{"记账鸡蛋": "鸡蛋", "記帳雞蛋": "雞蛋", "[記賬個]蛋": "蛋", "改名為派對": "派對"} {
		if found := pattern.FindStringSubmatch(text); found == nil || found[1] != want {
			t.Errorf("%s: got %q, want %s", text, found, want)
		}
	}
}
