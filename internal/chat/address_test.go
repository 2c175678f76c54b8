package chat

import "testing"

func TestTheKeysOfStoredAddressesStayTheSame(t *testing.T) {
	for want, at := range map[string]Address{
		"telegram:1001":            {Platform: "telegram", Chat: "1001"},
		"telegram:-100500/9":       {Platform: "telegram", Chat: "-100500", Thread: "9", Group: true},
		"terminal:owner":           TerminalAt(""),
		"terminal:owner//a/100%:b": TerminalAt("/a/100%:b"),
	} {
		if at.String() != want {
			t.Errorf("got %s, want %s", at, want)
		}
	}
}

func TestNoTwoAddressesHaveTheSameKey(t *testing.T) {
	pieces := []string{"", "a", "a/a", "a:a", "/", ":", "%2F", "%3A", "a\x01a"}
	seen := map[string]Address{}
	for _, account := range pieces {
		for _, id := range pieces {
			for _, thread := range pieces {
				at := Address{Platform: "p", Account: account, Chat: id, Thread: thread}
				if other, taken := seen[at.String()]; taken {
					t.Errorf("%#v and %#v are both %s", at, other, at)
				}
				seen[at.String()] = at
			}
		}
	}
}
