package chat

import (
	"context"
	"io"
	"time"

	"brolly/internal/chat/markup"
	"brolly/internal/say"
)

// Channel receives and sends for a platform. It only translates: who may speak, what is
// stored and when a send is tried again are the bot's decisions. Its methods
// are safe for concurrent use, and none of their errors holds a token.
type Channel interface {
	// Run receives events until ctx ends, reconnecting for as long as that can
	// help. It returns an error, which says what to fix, only when it cannot, as with
	// a wrong key. That stops only this account, and the bot tells whose it is.
	Run(ctx context.Context, host Host) error
	// Split cuts a document into pieces that each fit one message.
	Split(doc markup.Doc) []markup.Doc
	// Send makes one attempt and returns the message's id. Errors are *SendError.
	// If message ids are numbers, they must grow within a chat.
	Send(ctx context.Context, to Address, part Part) (messageID string, err error)
}

// Connection is the Channel of one of the bot's accounts on a platform.
type Connection interface {
	Channel
	// Self describes the account. It is zero until Run has connected.
	Self() Account
	// Probe checks the credentials without receiving anything. With rivals, it also looks
	// for another program that takes the bot's messages, where one could.
	Probe(ctx context.Context, rivals bool) (Account, error)
}

// The interfaces below are optional. Like Send, each call is one attempt, and its errors are *SendError.

// Typer is a Channel that can show the typing indicator for a few seconds.
type Typer interface {
	Typing(ctx context.Context, to Address) error
}

// ButtonHandler is a Channel that shows a Part's buttons. On any other, the bot lists them by number.
type ButtonHandler interface {
	// SetButtons replaces a message's buttons; none removes them.
	SetButtons(ctx context.Context, to Address, messageID string, buttons [][]Button) error
	// AnswerTap ends a button's spinner and shows note, if any, to the presser only.
	AnswerTap(ctx context.Context, tapToken, note string) error
}

// Downloader is a Channel that can open an attachment. The caller limits how much it reads.
type Downloader interface {
	Download(ctx context.Context, a Attachment) (io.ReadCloser, error)
}

// Deleter is a Channel that can delete a message that somebody else has written.
type Deleter interface {
	Delete(ctx context.Context, from Address, messageID string) error
}

// Drafter is a Channel that can show a growing reply in a private chat
// without sending a message. Calls with the same id update the same draft.
type Drafter interface {
	Draft(ctx context.Context, to Address, id uint64, doc markup.Doc) error
}

// MemberChecker is a Channel that is not told when somebody leaves a server, but can ask.
type MemberChecker interface {
	HasLeft(ctx context.Context, guild string, who User) (bool, error)
}

// MenuPublisher is a Channel that can list a chat's own commands in its menu.
type MenuPublisher interface {
	PublishMenu(ctx context.Context, menu Menu) error
}

// Menu is the command menu of one chat or, if Guild is set, of that server's chats.
type Menu struct {
	Chat  Address
	Guild string
	// Own is empty if there is nothing to add to BuiltIn, which every chat has.
	Own, BuiltIn []Command
}

// Screen is a Channel that shows things only while somebody is looking at it.
// It shows previews and choices in its own way.
type Screen interface {
	// Attended reports whether a message for the address can be shown now.
	Attended(at Address) bool
	Preview(of PreviewFor) Preview
}

// Account is the bot's own identity on a platform.
type Account struct {
	Handle string
	// StartLink, followed by a code, opens a chat that sends "/start CODE".
	// It is empty where the platform has no such link.
	StartLink string
	// InviteLink adds the bot to a server, where the platform needs that.
	InviteLink string
	// HearsAll is false while the platform hides the group messages that are not for the bot.
	HearsAll bool
	// Warning, from Probe, is a fault that does not stop the account from working.
	Warning say.Phrase
}

// Host is the bot as a Channel sees it.
type Host interface {
	// Accept stores the events and the state in one transaction, dropping events
	// that it has seen. The platform may be acknowledged only after it succeeds.
	// An empty state value deletes its key. It fills in each address's platform and account.
	Accept(events []Event, state map[string]string) error
	// State returns what earlier calls to Accept stored for this channel.
	State() (map[string]string, error)
	// Chats lists the channel's private chats and groups that may use the bot, for a
	// platform that has to be asked chat by chat what was missed.
	Chats() ([]Address, error)
	// Menu lists the slash commands, the most useful first.
	Menu() []Command
	// Report records that the channel works (nil), or what is wrong with it.
	Report(problem error)
}

// RecoveryKeyState is where in its state a channel leaves its account's recovery key, for the owner to take.
const RecoveryKeyState = "recovery_key"

// Borrower is a Connection that needs its state in order to sign in or to send. Run takes that from its Host, so Borrow
// is only for a connection that is not run.
type Borrower interface {
	Borrow(Keeper)
}

// Keeper changes a channel's state as Host.Accept does, and returns all of it.
type Keeper func(changes map[string]string) (map[string]string, error)

// Doorkeeper is a Host that can be asked about a user, by a platform where the bot has to accept an invitation before
// anybody can write to it.
type Doorkeeper interface {
	Standing(user string) Standing
}

// Standing is what the bot makes of a user.
type Standing struct {
	// Member is true for the owner and the members.
	Member bool
	// Expected is true for everybody while a code is waiting to be used.
	Expected bool
	Lang     say.Lang
}

// Command is an entry of a platform's command menu.
type Command struct {
	Name string
	// About describes it in at most 100 characters.
	About     say.Phrase
	TakesText bool
}

// Part is one message to send: a piece from Split, or a file.
type Part struct {
	Doc     markup.Doc
	File    *File
	Buttons [][]Button
	// Replace is the id of a message of the bot's to edit in place of sending.
	Replace string
	// ReplyTo is the id of the message being answered; it may be gone.
	ReplyTo string
	// Ping lists the only people whom the message mentions and notifies.
	Ping []User
	// LinkPreview lets the platform open the links in the text.
	LinkPreview bool
	// Key is the same on every attempt at this part, and at most 25 characters.
	Key string
	// UnsureSince is when the first attempt began that may have delivered this part. It is zero if there was none.
	UnsureSince time.Time
	// Answers lists the ids of the messages that this part finishes answering,
	// and Failed says that the answer is an error. `brolly ask` ends on them.
	Answers []string
	Failed  bool
	// Unasked is true for what a job sends, and for news.
	Unasked bool
	// Trace is the id of the turn whose reply this part ends, if any.
	Trace uint64
}

// Button is a choice under a message. Data is at most 64 bytes. A message has
// at most five rows of five.
type Button struct {
	Label string `json:"label"`
	Data  string `json:"data"`
}
