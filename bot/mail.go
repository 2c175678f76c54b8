package bot

import (
	"context"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/people"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// MailChannel is the route to each person's own mailbox. An address's Chat is their scope.
type MailChannel struct {
	DB     *store.DB
	People *people.Directory
	// Mail sends a text from a person's mailbox to itself.
	Mail func(ctx context.Context, by chat.Caller, subject, text string) error
}

// Run returns at once, since nothing is received by mail.
func (MailChannel) Run(context.Context, chat.Host) error { return nil }

// Split leaves a document whole.
func (MailChannel) Split(doc markup.Doc) []markup.Doc { return []markup.Doc{doc.Unstyled()} }

// Send takes any failure as final, since a mail server may lock out a client that keeps trying. The message then goes
// back to wait for its own chat.
func (c MailChannel) Send(ctx context.Context, to chat.Address, part chat.Part) (string, error) {
	by, err := store.Read(c.DB, func(tx *store.Tx) chat.Caller {
		by, _ := c.People.Reach(tx, scope.ID(to.Chat)) // somebody who has no chat has no mailbox either
		return by
	})
	if subject, _, _ := strings.Cut(part.Doc.Text, "\n"); err == nil {
		err = c.Mail(ctx, by, by.Lang.Say("fallback.subject", subject), part.Doc.Text+"\n\n"+by.Lang.Say("fallback.footer"))
	}
	if err != nil {
		return "", &chat.SendError{Failure: chat.Permanent, Err: say.Error("fallback.mail_failed", err)}
	}
	return part.Key, nil
}
