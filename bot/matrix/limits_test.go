package matrix

import (
	"fmt"
	"testing"
	"time"

	"brolly/internal/chat"
)

func TestAMessageNotifiesOnlyItsFirstPeople(t *testing.T) {
	part := chat.Part{Doc: fromMarkdown("tea")}
	for i := range maxPings + 1 {
		part.Ping = append(part.Ping, chat.User{ID: fmt.Sprintf("@%d:a.test", i)})
	}
	if got := textContent(part).Mentions.UserIDs; len(got) != maxPings || got[0] != "@0:a.test" {
		t.Errorf("it notifies %v", got)
	}
}

func TestTheOldestTenthOfAFullKindOfRecordIsDropped(t *testing.T) {
	s := &state{values: map[string]string{}}
	for i := range maxInvitations {
		if dropped := s.trim(inviteKey, maxInvitations); len(dropped) > 0 {
			t.Fatalf("of %d, it drops %v", i, dropped)
		}
		s.values[fmt.Sprint(inviteKey, i)] = encode(dated{time.Unix(int64(i), 0)})
	}
	dropped := s.trim(inviteKey, maxInvitations)
	if _, hasOldest := dropped[inviteKey+"0"]; !hasOldest || len(dropped) != maxInvitations/10 {
		t.Errorf("it drops %v", dropped)
	}
}
