package mail

import (
	"context"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"

	"brolly/bot"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/han"
	"brolly/internal/queue"
	"brolly/internal/say"
)

const (
	undoChange queue.Action = "undo_mail"
	// maxNamed is how many of the messages that it changed a receipt names.
	maxNamed = 5
)

// action is something that a person can do with a message.
type action struct {
	// words are the ways to ask for it. The model uses the first.
	words  []string
	change change
	done   say.Phrase
}

var actions = []action{
	{[]string{"archive", "归档", "存档"}, change{To: "archive"}, "mail.archived"},
	{[]string{"read", "seen", "已读"}, change{Flag: imap.FlagSeen}, "mail.marked_read"},
	{[]string{"unread", "未读"}, change{Flag: imap.FlagSeen, Clear: true}, "mail.marked_unread"},
	{[]string{"flag", "star", "flagged", "important", "加星标", "星标", "加星", "红旗", "重要"}, change{Flag: imap.FlagFlagged}, "mail.flagged"},
	{[]string{"unflag", "unstar", "取消星标", "取消标记", "取消红旗"}, change{Flag: imap.FlagFlagged, Clear: true}, "mail.unflagged"},
	{[]string{"trash", "delete", "删除"}, change{To: "trash"}, "mail.moved"},
	{[]string{"move", "移动", "移"}, change{}, "mail.moved"},
}

func actionNamed(word string) (action, bool) {
	i := slices.IndexFunc(actions, func(a action) bool { return isAmong(han.Fold(word), a.words...) })
	if i < 0 {
		return action{}, false
	}
	return actions[i], true
}

// needsFolder is true for a move that has not been told where to.
func (a action) needsFolder() bool { return a.change.To == "" && a.change.Flag == "" }

// throwsAway is true for a move to a folder that providers empty by themselves, after which Undo cannot help.
func (a action) throwsAway() bool {
	purpose := purposeOf(a.change.To[strings.LastIndexAny(a.change.To, "/.")+1:])
	return purpose == imap.MailboxAttrTrash || purpose == imap.MailboxAttrJunk
}

// undoRecord is the argument of an Undo. Address keeps it from a later mailbox of the same name.
type undoRecord struct {
	Account string   `json:"account"`
	Address string   `json:"address"`
	Changes []change `json:"changes"`
}

func (a *Account) undo(changes ...change) queue.Choice {
	return queue.Undo(undoChange, undoRecord{Account: a.Name, Address: a.Address, Changes: changes})
}

// act does something to messages. If it fails part of the way, the receipt says so, and its Undo covers what was done.
func (a *Account) act(ctx context.Context, lang say.Lang, what action, mails []ref) (queue.Receipt, error) {
	what.change.Mails = mails
	done, err := a.apply(ctx, what.change)
	if len(done.changed) == 0 {
		return queue.Receipt{Text: lang.Say("mail.already"), NoChange: true}, err
	}
	heading := what.done.In(lang, len(done.changed))
	if what.done == "mail.moved" {
		heading = what.done.In(lang, len(done.changed), done.folder)
	}
	return queue.Receipt{Text: done.report(lang, heading, err), Undo: a.undo(done.back...)}, nil
}

func (o outcome) report(lang say.Lang, heading string, failure error) string {
	lines := append([]string{heading}, bullets(lang, o.changed[:min(len(o.changed), maxNamed)], len(o.changed))...)
	if o.missing > 0 {
		lines = append(lines, lang.Say("mail.some_gone", o.missing))
	}
	if failure != nil {
		lines = append(lines, lang.Say("mail.rest_failed", failure))
	}
	return strings.Join(lines, "\n")
}

// bullets lists some messages out of a total.
func bullets(lang say.Lang, shown []Summary, total int) (lines []string) {
	for _, m := range shown {
		lines = append(lines, "• "+m.line())
	}
	if total > len(shown) {
		lines = append(lines, lang.Say("and.more", total-len(shown)))
	}
	return lines
}

func (s Summary) line() string { return plaintext.Line(s.From, 80) + " · " + s.Subject }

// undo handles the Undo of a change or a draft. After a failure the button can be pressed again.
func (f Service) undo(r *bot.Request, record undoRecord) error {
	a, err := f.sameAccount(r.Caller, record.Account, record.Address)
	if err != nil {
		return err
	}
	done, err := a.apply(r.Ctx, record.Changes...)
	if err != nil {
		return err
	}
	return r.Say(queue.Text(done.report(r.Lang, r.Lang.Say("mail.undone"), nil)))
}
