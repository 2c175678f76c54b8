package rest

import (
	"encoding/json"
	"strings"
	"testing"
)

// What is taken from a chat request is a text within the limit.
func FuzzChatRequest(f *testing.F) {
	f.Add(chatExample)
	f.Add(`{"stream":true,"messages":[{"role":"system","content":null},{"role":"user","content":[{"type":"text","text":"a"},{"type":"image_url"}]}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		var request chatRequest
		if decode(json.NewDecoder(strings.NewReader(body)), &request, chatExample) != nil {
			return
		}
		if text, err := request.said(); !json.Valid([]byte(body)) || err == nil && (text == "" || len(text) > maxMessageBytes) {
			t.Errorf("got %q", text)
		}
	})
}
