package bot_test

import (
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"brolly/internal/chat"
	"brolly/internal/queue"
)

func texts(words ...string) (messages []queue.Message) {
	for _, word := range words {
		messages = append(messages, queue.Text(word))
	}
	return messages
}

func failure(kind chat.Failure) *chat.SendError {
	return &chat.SendError{Failure: kind, Err: errors.New("refused")}
}

func TestAChatGetsThreeMessagesAtOnceAndThenItsPace(t *testing.T) {
	withRig(t, func(r *rig) {
		r.post("with-ann", texts("a", "b", "c", "d", "e")...)
		r.post(family, texts("a", "b", "c", "d", "e")...)
		r.wait(time.Minute)
		r.expect("in private", r.timeline("with-ann"), "a 0", "b 0", "c 0", "d 1", "e 2")
		r.expect("in the group", r.timeline(family), "a 0", "b 0", "c 0", "d 4", "e 8")
	})
}

func TestARateLimitHoldsItsChatAndNoOther(t *testing.T) {
	withRig(t, func(r *rig) {
		limited := failure(chat.RateLimited)
		limited.RetryAfter = 30 * time.Second
		r.failures = []error{limited}
		r.post("with-ann", texts("a", "b")...)
		r.post(family, texts("c")...)
		r.wait(time.Minute)
		r.expect("the limited chat", r.timeline("with-ann"), "a 0", "a 30", "b 30")
		r.expect("the other", r.timeline(family), "c 0")
	})
}

func TestAMessageIsTriedUnderOneKeyUntilItGoesAndLaterOnesWait(t *testing.T) {
	withRig(t, func(r *rig) {
		r.failures = append(slices.Repeat([]error{failure(chat.Temporary)}, 30), io.EOF)
		r.post("with-ann", texts("a", "b")...)
		r.wait(time.Hour)
		if len(r.attempts) != 33 || r.attempts[31].Key != r.attempts[0].Key || r.attempts[32].Doc.Text != "b" {
			t.Errorf("got %q", r.timeline("with-ann"))
		}
	})
}

func TestRefusedFormattingIsSentPlain(t *testing.T) {
	withRig(t, func(r *rig) {
		r.failures = []error{failure(chat.BadFormat)}
		r.post("with-ann", queue.Markdown("**rain**"))
		if len(r.attempts) != 2 || len(r.attempts[0].Doc.Spans) == 0 || len(r.attempts[1].Doc.Spans) != 0 {
			t.Errorf("got %+v", r.attempts)
		}
	})
}

func TestARefusalForGoodEndsOneMessageAndOnlyAClosedChatIsLost(t *testing.T) {
	withRig(t, func(r *rig) {
		r.failures = []error{failure(chat.Permanent), nil, failure(chat.Unreachable)}
		r.post("with-ann", texts("a", "b")...)
		r.post(family, texts("c")...)
		r.wait(time.Hour)
		if len(r.attempts) != 3 || !slices.Equal(r.lost, []chat.Address{room(family)}) {
			t.Errorf("after %+v, lost %v", r.attempts, r.lost)
		}
	})
}
