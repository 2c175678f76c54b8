package accounts

import (
	"context"
	"errors"
	"net/url"

	"brolly/internal/say"
	"brolly/internal/store/scope"
)

// Offer is a kind of account that /connect, `brolly connect` and the web app can add.
type Offer struct {
	Kind Kind
	// Words are other names for the kind, in lower case, such as "mail" and "邮箱".
	Words []string
	// About says in a few words what connecting one gives.
	About say.Phrase
	// HasCalendars lets the account be given to the household.
	HasCalendars bool
	// OnePerPerson makes a new account replace the person's last one of the kind.
	OnePerPerson bool
	// SignIn asks for what the kind needs, tries it, and returns the account, which the caller stores. It need not
	// set the ID, Scope or Kind, and its Name is used only if the person gave none. It runs in a goroutine of its
	// own, and ctx ends when the person cancels or the sign-in expires. Its error is shown to the person.
	SignIn func(ctx context.Context, with Dialog) (Account, error)
}

// Dialog is the person who is signing in, whether at a terminal, in a chat or in the web app. Nothing that passes
// through it reaches a history, a trace or a model.
type Dialog interface {
	Scope() scope.ID
	Lang() say.Lang
	// Previous returns the account that they are signing in to again, if any.
	Previous() (Account, bool)
	// Show tells them something, and does not wait.
	Show(Step) error
	// Ask returns their answer, trimmed. Words typed after the kind, as in "/connect caldav URL USER", answer the
	// questions in order without their being asked. Words that no question takes name the account.
	Ask(context.Context, Question) (string, error)
	// RedirectURL is where an OAuth server must send the browser back to. It stays the same during a sign-in.
	RedirectURL() (string, error)
	// Authorize gives them an authorisation address, which must have a state, and waits until the browser comes back
	// or they paste its last address. It returns that address's query, which has a code and the same state.
	Authorize(ctx context.Context, address string) (url.Values, error)
}

// Step is something to show during a sign-in.
type Step struct {
	// Text is in the person's language.
	Text string
	// ForMember, if set, replaces Text when the owner signs in for a member. It is given that member's name.
	ForMember say.Phrase `json:"-"`
	// Link, if set, is an address to open.
	Link string
	// QR, if set, is drawn as a QR code: a picture, or text at a terminal.
	QR string
}

// Question is something to ask during a sign-in.
type Question struct {
	// Text is in the person's language.
	Text string
	// Secret hides the answer as it is typed, and removes it from the chat. If it was typed after the command, it is
	// all the remaining words, since an app password may have spaces.
	Secret bool
	// Optional questions are answered only by words typed after the command. If none fits, the answer is empty.
	Optional bool
	// Check, if set, refuses an answer, and the question is then asked again below its error, which must not quote
	// the answer. Of the words typed after the command, the question takes the first one that passes.
	Check func(answer string) error
}

// maxPasswords is few enough not to get an account locked.
const maxPasswords = 3

// AskPassword asks for a password and tries it. While try fails with refused, it asks again, so that a slip does not
// cost the earlier answers.
func AskPassword(ctx context.Context, with Dialog, question string, refused say.Phrase, try func(password string) error) error {
	text := question
	for tries := 1; ; tries++ {
		password, err := with.Ask(ctx, Question{Text: text, Secret: true})
		if err != nil {
			return err
		}
		if err = try(password); !errors.Is(err, refused) || tries == maxPasswords {
			return err
		}
		text = with.Lang().Say("account.not_yet", err) + "\n\n" + question
	}
}
