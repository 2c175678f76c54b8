package discord

import (
	"encoding/json"
	"testing"
)

// Any message becomes an event that can be stored, and one that holds a forward is never the person's own.
func FuzzMessage(f *testing.F) {
	f.Add(`{"id":"1","author":{"id":"2"},"content":"<@42> /list <@3> <:e:4>","mentions":[{"id":"42"},{"id":"3","username":"ann"}],` +
		`"attachments":[{"filename":"a.ogg","content_type":"audio/ogg"}],"referenced_message":{"embeds":[{"title":"t","fields":[{"name":"n"}]}]}}`)
	f.Add(`{"poll":{"question":{"text":"q"},"answers":[{"answer_id":1}]},"components":[{"components":[{"content":"c"}]}],"message_snapshots":[{"message":{"content":"f"}}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		var m message
		if json.Unmarshal([]byte(body), &m) != nil {
			return
		}
		e, _ := identity{user: user{ID: "42"}}.event(m, privatePlace("2"))
		if _, err := json.Marshal(e); err != nil || e.Own && len(m.Forwarded) > 0 {
			t.Errorf("got %+v, %v", e, err)
		}
	})
}
