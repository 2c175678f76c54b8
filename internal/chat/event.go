package chat

import "time"

// EventKind says what happened.
type EventKind string

// The events that channels report.
const (
	// Message is a new message. A slash command is a message starting with "/".
	Message EventKind = "message"
	// Edit carries the present text of MessageID, which need not have changed.
	Edit EventKind = "edit"
	// Deleted says that MessageID was deleted in a group. It has no From.
	Deleted EventKind = "deleted"
	// Tap is a press on a button of MessageID.
	Tap EventKind = "tap"
	// Untap says that From has taken back a Tap, which had the same Data.
	Untap EventKind = "untap"
	// Reaction is an emoji, in Text, that was put on the Quote. It counts only as the answer to a question there.
	Reaction EventKind = "reaction"
	// Joined says that From added the bot to a group.
	Joined EventKind = "joined"
	// Left says that the bot can no longer write to the chat: it was blocked, or removed from the group.
	Left EventKind = "left"
	// Departed says that From has left the group, or was removed from it.
	Departed EventKind = "departed"
	// Anonymous is a message for the bot that was sent in the name of a chat, as by an anonymous admin. It has no From.
	Anonymous EventKind = "anonymous"
	// Moved says that the group at Address is now the chat MovedTo.
	Moved EventKind = "moved"
)

// Event is one thing that happened on a platform. Channels never report what
// bots, this one included, have written.
type Event struct {
	// ID is the same each time the platform delivers this event. It differs for any
	// other event, and for another bot that is configured under the same account.
	ID      string    `json:"id"`
	Kind    EventKind `json:"kind"`
	At      time.Time `json:"at"`
	Address Address   `json:"address"`
	From    User      `json:"from,omitzero"`
	// Guild is the server that holds the group, on a platform that has servers.
	Guild string `json:"guild,omitempty"`
	// Title is the group's name.
	Title string `json:"title,omitempty"`

	MessageID string `json:"message_id,omitempty"`
	// Text is the message or caption without the mention of this bot, and with
	// "/cmd@bot" reduced to "/cmd". Other people's mentions read "@name".
	Text string `json:"text,omitempty"`
	// Own is true if From wrote Text themselves. Whatever they only passed on is
	// outside content, and is never run as a command.
	Own bool `json:"own,omitempty"`
	// Transcribed is true if Text is the platform's transcript of a voice note.
	Transcribed bool `json:"transcribed,omitempty"`
	// Addressed is true in a private chat, and in a group for a mention of the
	// bot, a reply to it, or a command that names no other bot.
	Addressed bool `json:"addressed,omitempty"`
	// Targeted is true for a group's command that names this bot, and so cannot be meant for another.
	Targeted bool `json:"targeted,omitempty"`
	// StandsFor is the command that a plain message means, as "done" can after a reminder. Only the bot sets it.
	StandsFor string `json:"-"`
	// Mentions lists the people named in Text whose ids the platform gave.
	Mentions []User `json:"mentions,omitempty"`
	Quote    *Quote `json:"quote,omitempty"`
	// ForwardedFrom names the original author of a forwarded message.
	ForwardedFrom string `json:"forwarded_from,omitempty"`
	// ForwardedAt is when the original was written, if the platform says.
	ForwardedAt time.Time `json:"forwarded_at,omitzero"`
	// Album is shared by messages that were sent as one set of pictures or files.
	Album       string       `json:"album,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	Location    *Location    `json:"location,omitempty"`
	// Card puts into words what the message shows besides its text, such as a contact or a named place. It is
	// outside content.
	Card string `json:"card,omitempty"`

	// Data is the pressed button's data, and TapToken is what AnswerTap needs.
	Data     string `json:"data,omitempty"`
	TapToken string `json:"tap_token,omitempty"`

	MovedTo string `json:"moved_to,omitempty"`

	// TerminalID identifies one run of a terminal chat or one call of the API, and Model names the model
	// that it asked for.
	TerminalID string `json:"sitting,omitempty"`
	Model      string `json:"model,omitempty"`
}

// Quote is the message, or the selected part of it, that a reply points at.
type Quote struct {
	MessageID string `json:"message_id,omitempty"`
	Author    User   `json:"author,omitzero"`
	Text      string `json:"text,omitempty"`
	// Mine is true when this bot wrote the message.
	Mine bool `json:"mine,omitempty"`
	// Forwarded is true when Author only passed the text on, or some of it.
	Forwarded bool `json:"forwarded,omitempty"`
	// Attachments are the message's files.
	Attachments []Attachment `json:"attachments,omitempty"`
}

// Attach adds files to the quote. It leaves out the bot's own speech, which would cost money to transcribe.
func (q *Quote) Attach(files []Attachment) {
	for _, file := range files {
		if !q.Mine || file.Kind != Voice {
			q.Attachments = append(q.Attachments, file)
		}
	}
}

// Location is a shared point on the map.
type Location struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// AsOf is the moment from which the times in a message are read: when it was written, if it has been held up.
// Otherwise it is now, which is more exact than a platform's whole seconds.
func AsOf(written time.Time) time.Time {
	if written.IsZero() || time.Since(written) < 30*time.Second {
		return time.Now()
	}
	return written
}
