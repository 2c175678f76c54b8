package mail

import (
	"context"
	netmail "net/mail"

	"brolly/internal/chat"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/store"
)

// personal returns the first of some mailboxes that can send and is the caller's alone.
func personal(among []*Account, by chat.Caller) (*Account, error) {
	for _, a := range among {
		if a.SMTP != "" && !a.isShared(by) {
			return a, nil
		}
	}
	return nil, say.Error("mail.none_own")
}

// OwnAddress returns the address to which MailSelf writes.
func (f Service) OwnAddress(tx *store.Tx, by chat.Caller) (string, error) {
	a, err := personal(f.serving(tx, by), by)
	if err != nil {
		return "", err
	}
	return a.self().Address, nil
}

// MailSelf sends a notice from a person's own mailbox to itself. It needs no approval, since nobody else gets it.
func (f Service) MailSelf(ctx context.Context, by chat.Caller, subject, text string) error {
	a, err := personal(f.of(by), by)
	if err != nil {
		return err
	}
	w, err := a.write(ctx, Letter{To: []*netmail.Address{a.self()}, Subject: plaintext.Line(subject, maxSubjectChars), Text: text})
	if err != nil {
		return err
	}
	_, err = a.deliver(ctx, w)
	return err
}
