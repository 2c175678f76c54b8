package mail

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"

	"brolly/bot"
	"brolly/internal/plaintext"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/tools"
)

const (
	listedByCommand = 10
	listingLife     = 7 * 24 * time.Hour
	// maxShownInChat is how much of a message's text /mail shows.
	maxShownInChat = 3000
)

// listings holds each chat's latest /mail listing, which gives its numbers their meaning. It has no words of any mail.
var listings = store.NewTable[listing]("mail_listings")

type listing struct {
	Account string    `json:"account"`
	Address string    `json:"address"`
	Mails   []ref     `json:"mails"`
	At      time.Time `json:"at"`
}

func listingData() memory.Data {
	return memory.Data{
		Tables: []string{listings.Name()},
		Match:  memory.NoMatches,
		Forget: func(tx *store.Tx, t memory.Target) {
			listings.DeleteIf(tx, t.Scope, func(l listing) bool { return t.Holds(fmt.Sprint(l.Account, " ", l.Address, l.Mails)) })
		},
		Export: memory.NoExport,
		Expire: func(db *store.DB) error {
			return listings.Expire(db, func(l listing) bool { return time.Since(l.At) > listingLife })
		},
	}
}

// list numbers the newest matches of a search.
func (f Service) list(r *bot.Request, a *Account, folder, query string) error {
	found, err := a.Search(r.Ctx, folder, query, listedByCommand)
	if err != nil {
		return err
	}
	if r.ByModel() { // The person does not see this one, so their numbers must keep their meaning.
		return r.Say(queue.Text(strings.Join(bullets(r.Lang, found.Messages, found.Total), "\n"), "mail_search gives their ids."))
	}
	kept := listing{Account: a.Name, Address: a.Address, At: time.Now()}
	lines := []string{r.Lang.Say("mail.listed", a.Address, len(found.Messages), found.Total)}
	for i, m := range found.Messages {
		kept.Mails = append(kept.Mails, m.ref())
		lines = append(lines, fmt.Sprintf("%d. %s%s", i+1, m.marks(), m.line()))
	}
	if len(found.Messages) == 0 {
		lines = []string{r.Lang.Say("mail.no_match", a.Address)}
	} else {
		lines = append(lines, r.Lang.Say("mail.listed_how"))
	}
	for _, other := range f.of(r.Caller) {
		if other.Name != a.Name {
			lines = append(lines, r.Lang.Say("mail.other", other.Address, other.Name))
		}
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		if len(kept.Mails) > 0 { // otherwise the numbers that are still in the chat keep their meaning
			listings.Put(tx, r.Caller.Scope, r.Caller.Address.String(), kept)
		}
		return queue.Text(strings.Join(lines, "\n")), nil
	})
}

func (s Summary) marks() (marks string) {
	if !s.has(imap.FlagSeen) {
		marks += "● "
	}
	if s.has(imap.FlagFlagged) {
		marks += "🚩 "
	}
	return marks
}

var (
	// numberList matches the numbers of listed messages, as in "1, 3-5 and 7" or "第2封".
	numberList = lazy.Compile(`^(?:[#第]?\d{1,3}(?:-\d{1,3})?封?(?:[\s,、和]|and|$)+)+$`)
	numberSpan = lazy.Compile(`(\d+)(?:-(\d+))?`)
)

// numbered returns the messages of the chat's latest listing that a text names, by their numbers or as "all".
func (f Service) numbered(r *bot.Request, text string) (*Account, []ref, error) {
	kept, err := store.Read(f.DB, func(tx *store.Tx) listing {
		kept, _ := listings.Get(tx, r.Caller.Scope, r.Caller.Address.String())
		return kept
	})
	if err != nil {
		return nil, nil, err
	} else if len(kept.Mails) == 0 {
		return nil, nil, say.Error("mail.list_first")
	}
	var mails []ref
	if meansAll(text) {
		mails = kept.Mails
	}
	for _, span := range numberSpan.FindAllStringSubmatch(text, -1) {
		first, _ := strconv.Atoi(span[1]) // it is digits
		last, err := strconv.Atoi(span[2])
		if err != nil {
			last = first
		}
		if first < 1 || last < first || last > len(kept.Mails) {
			return nil, nil, say.Error("mail.no_number", span[0], len(kept.Mails))
		}
		mails = append(mails, kept.Mails[first-1:last]...)
	}
	a, err := f.sameAccount(r.Caller, kept.Account, kept.Address)
	return a, mails, err
}

func meansAll(text string) bool { return isAmong(text, "all", "全部", "所有") }

// show sends the text of one listed message, which stays unread, and offers its invitation if it has one.
func (f Service) show(r *bot.Request, number string) error {
	a, mails, err := f.numbered(r, number)
	if err != nil {
		return err
	} else if len(mails) != 1 {
		return say.Error("mail.how")
	}
	m, err := a.Read(r.Ctx, mails[0].ID, 0)
	if err != nil {
		return err
	}
	lines := []string{r.Lang.Say("mail.from", m.From), r.Lang.Say("mail.subject", m.Subject)}
	for _, file := range m.Attachments {
		lines = append(lines, "📎 "+file.Name)
	}
	text := plaintext.Head(m.Text, maxShownInChat)
	if text != m.Text {
		text += "…"
	}
	invitation := f.invitationIn(r.Ctx, tools.Call{Caller: r.Caller, Prefs: r.Prefs}, a, mails[0].ID, m)
	reply := queue.Text(strings.Join(lines, "\n"), text, invitation.Text)
	reply.Offer = invitation.Offer
	return r.Say(reply)
}
