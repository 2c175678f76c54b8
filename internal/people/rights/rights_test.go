package rights

import (
	"testing"

	"brolly/internal/chat"
)

func TestWhatHasNoRowOrNoPlaceIsRefused(t *testing.T) {
	if (Seat{chat.Owner, Private | Conversation}).May(Tool("new_tool")) || (Seat{Role: chat.Owner}).May(Command("start")) {
		t.Error("it was allowed")
	}
}
