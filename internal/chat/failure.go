package chat

import (
	"errors"
	"time"
)

// Failure says what the sender should do about a failed call.
type Failure int

const (
	// Temporary failures, an unknown outcome among them, are tried again.
	Temporary Failure = iota
	// RateLimited holds every call to the chat for RetryAfter.
	RateLimited
	// BadFormat means that the same words may pass without formatting.
	BadFormat
	// Gone means that the message to edit no longer exists.
	Gone
	// Permanent failures, such as a file that is too large, end the delivery of one message.
	Permanent
	// Unreachable means that the chat takes no message at all: the bot is blocked or
	// removed, or the chat or its topic is gone. It ends the delivery too.
	Unreachable
	// Closed means that the chat takes nothing until its person writes again. The message waits for that, or goes by
	// their fallback. It is also tried on a slow timer, so a refusal that may only be a quota is Closed too.
	Closed
)

// SendError is a classified failure of a call to a platform.
type SendError struct {
	Failure    Failure
	RetryAfter time.Duration
	// Unsure is true when the platform may have carried the call out.
	Unsure bool
	// MovedTo is the chat's new id when a group has become a supergroup.
	MovedTo string
	Err     error
}

func (e *SendError) Error() string { return e.Err.Error() }
func (e *SendError) Unwrap() error { return e.Err }

// FailureOf returns the SendError within an error. One that is not classified counts as Temporary.
func FailureOf(err error) *SendError {
	if failure, classified := errors.AsType[*SendError](err); classified {
		return failure
	}
	return &SendError{Err: err}
}
