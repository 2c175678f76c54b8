package telegram

import (
	"encoding/json"
	"testing"
)

// Any update is passed over, or becomes an event that can be stored.
func FuzzUpdate(f *testing.F) {
	for _, content := range []string{
		`"text":"/list@bot 🥚 eggs","entities":[{"type":"bot_command","offset":0,"length":9},{"type":"text_link","offset":10,"length":2,"url":"https://a.test"}]`,
		`"rich_message":{"blocks":[{"type":"blockquote","blocks":[{"text":["a",{"type":"url","text":"b","url":"c"}]}]},{"cells":[[{"text":"d"}]]}]}`,
		`"poll":{"question":"q","options":[{"text":"a","voter_count":1}]},"reply_to_message":{"message_id":1,"venue":{"title":"t"}}`,
		`"photo":[{"file_id":"f","width":9,"height":9}],"caption":"c","forward_origin":{"date":1,"sender_user_name":"Ann"}`,
	} {
		f.Add(`{"update_id":1,"message":{"message_id":2,"date":1700000000,"from":{"id":3},"chat":{"id":-4,"type":"supergroup"},` + content + `}}`)
	}
	f.Fuzz(func(t *testing.T, body string) {
		var u update
		if json.Unmarshal([]byte(body), &u) != nil {
			return
		}
		if e, wanted := u.event(user{ID: 42}); wanted {
			if _, err := json.Marshal(e); err != nil {
				t.Errorf("%+v cannot be stored: %v", e, err)
			}
		}
	})
}
