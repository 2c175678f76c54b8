package mail

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"

	"brolly/internal/chat"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext"
	"brolly/internal/workspace/media"
	"brolly/tools"
)

const (
	defaultListed, maxListed = 20, 50
	maxShownBytes            = 16 << 10
)

// The tools are offered only where there is a mailbox.
func (f Service) tools() []tools.Tool {
	has := func(call tools.Call) bool { return len(f.of(call.Caller)) > 0 }
	const syntax = "query: words from: to: subject: since:DATE before:DATE is:unread is:unanswered"
	return []tools.Tool{
		tools.New(tools.Spec[searchArgs]{
			Name:        "mail_search",
			Offered:     has,
			Run:         f.search,
			Description: "List the newest mail. " + syntax,
		}),
		tools.New(tools.Spec[readArgs]{
			Name:        "mail_read",
			Offered:     has,
			Assess:      assessRead,
			Describe:    f.describeRead,
			Run:         f.read,
			Description: "Read a mail (left unread) or save an attachment.",
		}),
		tools.New(tools.Spec[sendArgs]{
			Name:        "mail_send",
			Deferred:    true,
			Offered:     has,
			Assess:      f.assessSend,
			Describe:    describeSend,
			Edit:        editLetter,
			Run:         f.send,
			Description: "Send a mail or a reply. The person is shown it first.",
		}),
		tools.New(tools.Spec[sendArgs]{
			Name:        "mail_draft",
			Deferred:    true,
			Offered:     has,
			Assess:      f.assessDraft,
			Describe:    describeDraft,
			Run:         f.draft,
			Description: "Save a mail or a reply among the person's drafts, without sending it.",
		}),
		tools.New(tools.Spec[changeArgs]{
			Name:        "mail_change",
			Deferred:    true,
			Offered:     has,
			Assess:      f.assessChange,
			Describe:    f.describeChange,
			Run:         f.change,
			Description: "Archive mail, mark it read or unread, flag or star it, delete it, or move it to a folder. It has Undo.",
		}),
		tools.New(tools.Spec[watchArgs]{
			Name:        "mail_watch",
			Assess:      f.assessWatch,
			Describe:    f.describeWatch,
			OwnErrors:   true,
			Replayable:  true,
			Deferred:    true,
			Run:         f.watch,
			Offered:     has,
			Description: "Report each new mail that matches, for 30 days unless told otherwise. " + syntax,
		}),
	}
}

// replyTools names the deferred tools that the model may want once it has seen some of an account's mail.
func replyTools(a *Account) []string {
	if a.SMTP == "" {
		return []string{"mail_change"}
	}
	return []string{"mail_change", "mail_send"}
}

func headline(a *Account, m Summary, zone *time.Location) string {
	line := fmt.Sprintf("id %s:%s · %s · from %s · to %s · %s", a.Name, m.ID,
		m.At.In(zone).Format("2006-01-02 15:04"), m.From, plaintext.Line(m.To, 80), m.Subject)
	for _, flag := range []struct {
		set  bool
		word string
	}{{!m.has(imap.FlagSeen), "unread"}, {m.has(imap.FlagAnswered), "answered"}, {m.has(imap.FlagFlagged), "flagged"}, {m.Bulk, "mailing list"}} {
		if flag.set {
			line += " [" + flag.word + "]"
		}
	}
	return line
}

type searchArgs struct {
	Query   string `json:"query,omitempty"`
	Folder  string `json:"folder,omitempty" jsonschema:"Default inbox"`
	Limit   int    `json:"limit,omitempty"`
	Account string `json:"account,omitempty"`
}

func (f Service) search(ctx context.Context, call tools.Call, args searchArgs) (tools.Result, error) {
	a, err := f.account(call.Caller, args.Account)
	if err != nil {
		return tools.Result{}, err
	}
	if args.Limit < 0 || args.Limit > maxListed {
		return tools.Result{Own: true}, fmt.Errorf("limit must be from 1 to %d; reach older mail with before:DATE", maxListed)
	}
	found, err := a.Search(ctx, args.Folder, args.Query, cmp.Or(args.Limit, defaultListed))
	lines := []string{fmt.Sprintf("%s: the newest %d of %d.", a.Address, len(found.Messages), found.Total)}
	for _, m := range found.Messages {
		lines = append(lines, plaintext.Join("\n  ", headline(a, m, call.Prefs.Location), m.Snippet))
	}
	if found.Skipped > 0 {
		lines = append(lines, fmt.Sprintf("Left out as malformed: %d.", found.Skipped))
	}
	if found.HeadersSearched > 0 {
		lines = append(lines, fmt.Sprintf("This server cannot search for words, so only the senders, recipients and subjects of %d messages were searched. Use before: for older ones.", found.HeadersSearched))
	}
	if found.MayBeHidden {
		lines = append(lines, "This provider may show programs only the last 30 days of mail. The person can change that in its IMAP settings (收取选项).")
	}
	for _, other := range f.of(call.Caller) {
		if other.Name != a.Name {
			lines = append(lines, "There is also the account "+other.Name+".")
		}
	}
	return tools.Result{Text: strings.Join(lines, "\n"), Found: replyTools(a)}, err
}

type readArgs struct {
	ID         string `json:"id"`
	Attachment int    `json:"attachment,omitempty" jsonschema:"Number to save"`
}

func assessRead(_ tools.Call, args readArgs) (tools.Action, error) {
	if args.Attachment != 0 {
		return tools.Action{Risk: rights.Local}, nil
	}
	return tools.Action{Risk: rights.Read}, nil
}

// describeRead names the mail by its sender and subject, on a line of their own since a stranger wrote them. It gives
// the id only if the mail cannot be read just now.
func (f Service) describeRead(call tools.Call, args readArgs) string {
	name := plaintext.Line(args.ID, 100)
	if a, id, err := f.splitID(call.Caller, args.ID); err == nil {
		if found := a.headers([]ref{{ID: id}}); len(found) > 0 {
			name = found[0].line()
		}
	}
	return call.Prefs.Lang.Say("mail.to_save", args.Attachment) + "\n• " + name
}

// read is the tool mail_read. Its result does not allow the mail's links to be fetched unasked, since opening one
// tells the sender that the mail was read.
func (f Service) read(ctx context.Context, call tools.Call, args readArgs) (tools.Result, error) {
	a, id, err := f.splitID(call.Caller, args.ID)
	if err != nil {
		return tools.Result{}, err
	}
	m, err := a.Read(ctx, id, args.Attachment)
	if err != nil {
		return tools.Result{}, err
	}
	if args.Attachment > 0 {
		file := m.Attachments[args.Attachment-1]
		keeper := media.Keeper{Dir: f.Workspaces.Of(call.Caller).Dir}
		content, err := keeper.Keep(ctx, chat.Attachment{Name: file.Name}, file.Data)
		return tools.Result{Text: content.About, Pictures: content.Pictures}, err
	}
	lines := []string{headline(a, m.Summary, call.Prefs.Location)}
	for _, field := range [][2]string{{"To", m.To}, {"Cc", m.Cc}, {"Reply-To", m.ReplyTo}} {
		if field[1] != "" {
			lines = append(lines, field[0]+": "+field[1])
		}
	}
	for i, file := range m.Attachments {
		lines = append(lines, fmt.Sprintf("Attachment %d: %s, %d KB", i+1, file.Name, file.Bytes>>10+1))
	}
	lines = append(lines, "", plaintext.Head(m.Text, maxShownBytes))
	if m.Cut || len(m.Text) > maxShownBytes {
		lines = append(lines, fmt.Sprintf("[cut at %d KB]", maxShownBytes>>10))
	}
	return tools.Result{Text: strings.Join(lines, "\n"), Found: replyTools(a), Receipt: f.invitationIn(ctx, call, a, id, m)}, nil
}
