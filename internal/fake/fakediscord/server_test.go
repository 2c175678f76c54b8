package fakediscord

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"brolly/internal/chat"
)

var channel = chat.Address{Platform: "discord", Chat: "501", Group: true}

func post(s *Server, token, path, body string) int {
	request, response := httptest.NewRequest(http.MethodPost, "/api/v9"+path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bot "+token)
	s.ServeHTTP(response, request)
	return response.Code
}

func TestMessagesThatBreakARuleAreRefused(t *testing.T) {
	const quiet = `{"allowed_mentions": {"parse": []}, `
	s := New("token")
	for name, body := range map[string]string{
		"no allowed_mentions": `{"content": "hi"}`,
		"a null parse list":   `{"content": "hi", "allowed_mentions": {"parse": null}}`,
		"empty":               quiet + `"content": " "}`,
		"too long":            quiet + `"content": "` + strings.Repeat("雨", 2001) + `"}`,
		"a long nonce":        quiet + `"content": "hi", "nonce": "` + strings.Repeat("n", 26) + `"}`,
		"a reply to nothing":  quiet + `"content": "hi", "message_reference": {"message_id": "1"}}`,
		"an empty row":        quiet + `"content": "hi", "components": [{"type": 1}]}`,
	} {
		if got := post(s, "token", "/channels/501/messages", body); got != http.StatusBadRequest {
			t.Errorf("%s: status %d", name, got)
		}
	}
	longest := quiet + `"content": "` + strings.Repeat("雨", 2000) + `"}`
	if got := post(s, "wrong", "/channels/501/messages", longest); got != http.StatusUnauthorized {
		t.Errorf("a wrong token: status %d", got)
	}
	if got := post(s, "token", "/channels/501/messages", longest); got != http.StatusOK || len(s.Shown(channel)) != 1 {
		t.Errorf("the longest message: status %d, %d shown", got, len(s.Shown(channel)))
	}
}

func TestCarelessMentionsAreRecorded(t *testing.T) {
	s := New("token")
	post(s, "token", "/channels/501/messages", `{"content": "@everyone <@7>", "allowed_mentions": {"parse": ["users", "everyone"]}}`)
	if got := s.Shown(channel)[0].Pinged; !slices.Equal(got, []string{"7", "@everyone"}) {
		t.Errorf("pinged %v", got)
	}
}

func TestNoncesAndInteractionsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const message = `{"content": "hi", "nonce": "n", "enforce_nonce": true, "allowed_mentions": {"parse": []}}`
		s := New("token")
		for _, wait := range []time.Duration{0, time.Minute, 10 * time.Minute} {
			time.Sleep(wait)
			post(s, "token", "/channels/501/messages", message)
		}
		if n := len(s.Shown(channel)); n != 2 {
			t.Errorf("%d messages shown, want the first and the late one", n)
		}
		for wait, want := range map[time.Duration]bool{3 * time.Second: true, 4 * time.Second: false} {
			tap := s.Tap(channel, "7", s.Shown(channel)[0].ID, "data")
			time.Sleep(wait)
			post(s, "", "/interactions/"+s.interactions[tap].id+"/"+tap+"/callback", `{"type": 6}`)
			if _, answered := s.TapAnswer(tap); answered != want {
				t.Errorf("after %v, answered = %v", wait, answered)
			}
		}
	})
}

func TestMarkdownIsReadAsPeopleSeeIt(t *testing.T) {
	for content, want := range map[string]string{
		`**bold** *it* ***both*** ~~no~~ ||hid||`: "bold it both no hid",
		`\*\*stars\*\* a\_b 2 * 3 C:\dir`:         `**stars** a_b 2 * 3 C:\dir`,
		"`*a*` `` `b` ``":                         "*a* `b`",
		"```go\nx := *p\n```":                     "x := *p",
		"> ```\n> a\n> b\n> ```\n# title":         "a\nb\ntitle",
		"[a](https://x.example) <https://y.test>": "a https://y.test",
		"https://x.example/_a_ <@7>":              "https://x.example/_a_ @user7",
	} {
		if got := read(content); got != want {
			t.Errorf("%q reads %q, want %q", content, got, want)
		}
	}
}
