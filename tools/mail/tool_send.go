package mail

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	netmail "net/mail"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/tools"
)

// maxLetterBytes is about what a person will read in an approval.
const maxLetterBytes = 12 << 10

const maxSubjectChars = 200

type sendArgs struct {
	To          string `json:"to" jsonschema:"Addresses, with commas"`
	Cc          string `json:"cc,omitempty" jsonschema:"Addresses, with commas"`
	Subject     string `json:"subject"`
	Text        string `json:"text"`
	ReplyTo     string `json:"reply_to,omitempty" jsonschema:"The id of the mail that this answers"`
	Attachments string `json:"attachments,omitempty" jsonschema:"Workspace paths, one to a line"`
	Account     string `json:"account,omitempty"`
}

func (f Service) letter(call tools.Call, args sendArgs) (a *Account, l Letter, err error) {
	l = Letter{Subject: plaintext.Line(args.Subject, maxSubjectChars), Text: args.Text}
	var errs [3]error
	a, errs[0] = f.account(call.Caller, args.Account)
	if args.ReplyTo != "" {
		a, l.Answers, errs[0] = f.splitID(call.Caller, args.ReplyTo)
	}
	l.To, errs[1] = Recipients(args.To)
	l.Cc, errs[2] = Recipients(args.Cc)
	switch err := cmp.Or(errs[:]...); {
	case err != nil:
		return a, l, err
	case args.Account != "" && !isAmong(args.Account, a.Name, a.self().Address):
		return a, l, fmt.Errorf("a reply goes from the account that has the mail, %s; leave out account or reply_to", a.Name)
	case utf8.RuneCountInString(args.Subject) > maxSubjectChars:
		return a, l, fmt.Errorf("keep the subject within %d characters", maxSubjectChars)
	case len(l.Text) > maxLetterBytes:
		return a, l, fmt.Errorf("the person has to read it all, so keep the text under %d KB and attach the rest", maxLetterBytes>>10)
	}
	place := f.Workspaces.Of(call.Caller)
	room := int64(maxAttachmentMB << 20)
	for _, written := range strings.FieldsFunc(args.Attachments, func(r rune) bool { return r == '\n' }) {
		name, err := place.Clean(strings.TrimSpace(written))
		if err != nil {
			return a, l, err
		}
		data, err := place.Bytes(name, room)
		if err != nil {
			return a, l, err
		}
		l.Attachments = append(l.Attachments, Attachment{Name: path.Base(name), Data: data})
		room = max(room-int64(len(data)), 1)
	}
	return a, l, nil
}

// addresses lists recipients with each address before its name, since a name can be made to look like an address.
func addresses(all []*netmail.Address) string {
	var shown []string
	for _, a := range all {
		shown = append(shown, a.Address)
		if a.Name != "" {
			shown[len(shown)-1] += fmt.Sprintf(" (%q)", a.Name)
		}
	}
	return strings.Join(shown, ", ")
}

// outgoing reads a letter that is to be sent.
func (f Service) outgoing(call tools.Call, args sendArgs) (*Account, Letter, error) {
	a, l, err := f.letter(call, args)
	switch {
	case err != nil:
	case a.SMTP == "":
		err = errors.New("this account has no smtp server, so it cannot send; mail_draft can save the mail for the person to send")
	case len(l.To) == 0:
		err = errors.New("to is empty")
	}
	return a, l, err
}

func (f Service) assessSend(call tools.Call, args sendArgs) (tools.Action, error) {
	a, l, err := f.outgoing(call, args)
	if err != nil {
		return tools.Action{}, err
	}
	return tools.Action{Risk: rights.Grave, Exact: l.shown(call.Prefs.Lang, a), EditHint: call.Prefs.Lang.Say("mail.edit_hint")}, nil
}

// shown is a letter as an approval shows it. It has a digest of each attachment, so that the approval does not
// cover a file that has changed since.
func (l Letter) shown(lang say.Lang, a *Account) string {
	lines := []string{lang.Say("mail.from", a.Address), lang.Say("mail.to", addresses(l.To))}
	if len(l.Cc) > 0 {
		lines = append(lines, lang.Say("mail.cc", addresses(l.Cc)))
	}
	lines = append(lines, lang.Say("mail.subject", l.Subject))
	for _, file := range l.Attachments {
		lines = append(lines, lang.Say("mail.attachment", file.Name,
			len(file.Data), fmt.Sprintf("%.6x", sha256.Sum256(file.Data))))
	}
	return strings.Join(append(lines, "", l.Text), "\n")
}

func describeSend(call tools.Call, args sendArgs) string {
	to, _ := Recipients(args.To) // assessSend has passed them
	cc, _ := Recipients(args.Cc)
	var all say.List
	for _, recipient := range slices.Concat(to, cc) {
		all = append(all, recipient.Address)
	}
	if args.ReplyTo != "" {
		return call.Prefs.Lang.Say("mail.to_reply", all)
	}
	return call.Prefs.Lang.Say("mail.to_send", all)
}

func (f Service) send(ctx context.Context, call tools.Call, args sendArgs) (tools.Result, error) {
	a, l, err := f.outgoing(call, args)
	if err != nil {
		return tools.Result{}, err
	}
	warning, err := a.Send(ctx, l)
	if err != nil {
		return tools.Result{Receipt: queue.Receipt{Text: "✗ " + say.Why(call.Prefs.Lang, err)}}, err
	}
	text := call.Prefs.Lang.Say("mail.sent", addresses(l.To), l.Subject)
	if warning != nil {
		text += "\n" + call.Prefs.Lang.Say("mail.no_copy", warning)
	}
	return tools.Result{Text: text, Own: warning == nil, Receipt: queue.Receipt{Text: text}}, nil
}
