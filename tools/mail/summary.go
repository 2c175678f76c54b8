package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-message"
	mailheader "github.com/emersion/go-message/mail"
	"github.com/emersion/go-message/textproto"

	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/stable"
)

const maxHeaderBytes = 32 << 10

// Summary is what a message's header and flags say.
type Summary struct {
	// ID names it for Read, for as long as the server does not renumber its folder.
	ID                             string
	From, To, Cc, ReplyTo, Subject string
	At                             time.Time
	// Bulk is true if it came from a mailing list.
	Bulk bool
	// Snippet is the start of its text. Only Search fills it in.
	Snippet string

	uid   imap.UID
	flags []imap.Flag
	// thread is the Message-IDs of its ancestors, and then its own.
	thread []string
	// submittedID is the Message-ID that it had before QQ's server replaced that with one of its own.
	submittedID string
}

func (s Summary) has(flag imap.Flag) bool { return slices.Contains(s.flags, flag) }

// folderVersion is a folder with its UIDVALIDITY, which changes when the server renumbers the messages.
type folderVersion struct {
	folder   string
	validity uint32
}

func (p folderVersion) id(uid imap.UID) string {
	return fmt.Sprintf("%d.%d.%s", uid, p.validity, p.folder)
}

func parseID(id string) (at folderVersion, uid imap.UID, err error) {
	fields := strings.SplitN(id, ".", 3)
	if _, err := fmt.Sscanf(id, "%d.%d.", &uid, &at.validity); err != nil || len(fields) < 3 {
		return at, 0, say.Error("mail.gone")
	}
	at.folder = fields[2]
	return at, uid, nil
}

// summaries fetches some messages' headers, the newest first. It parses them itself instead of asking for
// envelopes, so that a malformed one spoils no other.
func summaries(client *imapclient.Client, at folderVersion, which imap.NumSet) (found Found, err error) {
	header := &imap.FetchItemBodySection{
		Specifier:    imap.PartSpecifierHeader,
		Peek:         true,
		Partial:      &imap.SectionPartial{Size: maxHeaderBytes},
		HeaderFields: []string{"From", "To", "Cc", "Reply-To", "Subject", "Message-ID", "References", "List-Unsubscribe", "X-OQ-MSGID", "Content-Type"},
	}
	fetched, err := client.Fetch(which, &imap.FetchOptions{
		UID:          true,
		Flags:        true,
		InternalDate: true,
		BodySection:  []*imap.FetchItemBodySection{header},
	}).Collect()
	// A server may add news of other messages' flags.
	fetched = slices.DeleteFunc(fetched, func(m *imapclient.FetchMessageBuffer) bool { return len(m.BodySection) == 0 })
	stable.Sort(fetched, func(a, b *imapclient.FetchMessageBuffer) int { return cmp.Compare(b.UID, a.UID) })
	for _, m := range fetched {
		raw, err := textproto.ReadHeader(bufio.NewReader(bytes.NewReader(append(m.BodySection[0].Bytes, "\r\n\r\n"...))))
		if err != nil || !raw.Has("From") && !raw.Has("Subject") {
			found.Skipped++
			continue
		}
		h := mailheader.Header{Header: message.Header{Header: raw}}
		_, params := splitParameters(h.Get("Content-Type"))
		text := func(key string) string { return plaintext.Line(decodeHeader(h.Get(key), params["charset"]), 300) }
		earlier, _ := h.MsgIDList("References") // without them a reply is only less well threaded
		own, _ := h.MsgIDList("Message-ID")
		if len(own) == 0 {
			earlier = nil
		}
		found.Messages = append(found.Messages, Summary{
			ID:          at.id(m.UID),
			uid:         m.UID,
			From:        text("From"),
			To:          text("To"),
			Cc:          text("Cc"),
			ReplyTo:     text("Reply-To"),
			Subject:     text("Subject"),
			At:          m.InternalDate,
			flags:       m.Flags,
			Bulk:        h.Has("List-Unsubscribe"),
			thread:      append(earlier[max(len(earlier)-20, 0):], own...),
			submittedID: text("X-OQ-MSGID"),
		})
	}
	return found, err
}

// locate opens a message's folder and reads its header.
func locate(client *imapclient.Client, id string, readOnly bool) (s Summary, uid imap.UIDSet, err error) {
	at, number, err := parseID(id)
	if err != nil || number == 0 {
		return s, nil, say.Error("mail.gone")
	}
	data, err := selectFolder(client, at.folder, readOnly)
	if err != nil {
		return s, nil, err
	}
	uid = imap.UIDSetNum(number)
	found, err := summaries(client, at, uid)
	if err != nil || data.UIDValidity != at.validity || len(found.Messages) == 0 {
		return s, nil, cmp.Or(err, say.Error("mail.gone"))
	}
	return found.Messages[0], uid, nil
}

// headers returns those of some messages that can be read in the time that a person will wait for a question.
func (a *Account) headers(mails []ref) (found []Summary) {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	_ = a.session(ctx, func(client *imapclient.Client) error { // the question counts those that it cannot name
		for _, mail := range mails {
			if s, _, err := locate(client, mail.ID, true); err == nil {
				found = append(found, s)
			}
		}
		return nil
	})
	return found
}
