package mail

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"brolly/internal/say"
	"brolly/internal/stable"
)

// ref names a message. A move gives a message a new UID, even a move back, so Print and At serve to find it again in
// the folder that its ID names.
type ref struct {
	ID    string    `json:"id"`
	Print string    `json:"print,omitempty"`
	At    time.Time `json:"at,omitzero"`
}

func (s Summary) ref() ref { return ref{ID: s.ID, Print: s.fingerprint(), At: s.At} }

// fingerprint is the same for a message wherever it is moved, and holds none of its words.
func (s Summary) fingerprint() string {
	identity := fmt.Sprint(s.At.Unix())
	if len(s.thread) > 0 {
		identity = s.thread[len(s.thread)-1]
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(identity+"\n"+s.From+"\n"+s.Subject)))
}

// change does one thing to some messages: it moves them To a folder, discards them, or else sets or clears a Flag.
type change struct {
	Mails   []ref     `json:"mails"`
	To      string    `json:"to,omitempty"`
	Discard bool      `json:"discard,omitempty"`
	Flag    imap.Flag `json:"flag,omitempty"`
	Clear   bool      `json:"clear,omitempty"`
}

// outcome is what some changes did.
type outcome struct {
	changed []Summary
	// missing counts the messages that were no longer there.
	missing int
	// folder is where the messages were moved to.
	folder string
	// back takes it all back.
	back []change
}

// apply makes changes. Even with an error, the outcome has those that were made.
func (a *Account) apply(ctx context.Context, changes ...change) (done outcome, err error) {
	err = a.session(ctx, func(client *imapclient.Client) error {
		folders, err := listFolders(client)
		for i := 0; i < len(changes) && err == nil; i++ {
			err = (&sorter{client, folders, &done}).apply(changes[i])
		}
		return err
	})
	if err == nil && len(done.changed) == 0 && done.missing > 0 {
		err = say.Error("mail.gone")
	}
	return done, err
}

// sorter changes messages over one connection.
type sorter struct {
	client  *imapclient.Client
	folders folderList
	done    *outcome
}

func (s *sorter) apply(c change) (err error) {
	if c.To != "" {
		if c.To, err = s.destination(c.To); err != nil {
			return err
		}
		s.done.folder = c.To
	}
	var folders []string
	byFolder := map[string][]ref{}
	for _, mail := range c.Mails {
		at, uid, err := parseID(mail.ID)
		if err != nil {
			return err
		}
		if byFolder[at.folder] == nil {
			folders = append(folders, at.folder)
		}
		if uid == 0 || !slices.Contains(byFolder[at.folder], mail) {
			byFolder[at.folder] = append(byFolder[at.folder], mail)
		}
	}
	for _, folder := range folders {
		c.Mails = byFolder[folder]
		if err := s.applyIn(folder, c); err != nil {
			return err
		}
	}
	return nil
}

// destination returns the full name of a folder to move mail to. Only the archive and the trash are made if they are missing.
func (s *sorter) destination(wanted string) (string, error) {
	name, err := s.folders.find(wanted)
	purpose := purposeOf(wanted)
	if errors.Is(err, say.Phrase("mail.no_folder")) && (purpose == imap.MailboxAttrArchive || purpose == imap.MailboxAttrTrash) {
		return createFolder(s.client, purpose)
	}
	return name, err
}

// applyIn makes a change to messages of one folder, leaving alone those that are already so.
func (s *sorter) applyIn(folder string, c change) error {
	mails, err := s.find(folder, c.Mails)
	mails = slices.DeleteFunc(mails, func(m Summary) bool {
		return c.To == folder || c.Flag != "" && m.has(c.Flag) != c.Clear
	})
	if err != nil || len(mails) == 0 {
		return err
	}
	var uids imap.UIDSet
	back := change{Flag: c.Flag, Clear: !c.Clear}
	for _, m := range mails {
		uids.AddNum(m.uid)
		back.Mails = append(back.Mails, m.ref())
	}
	switch {
	case c.Discard:
		err = discard(s.client, uids)
	case c.To != "":
		back = change{Mails: back.Mails, To: folder}
		err = s.move(folder, uids, c.To, back.Mails)
	default:
		err = setFlag(s.client, uids, c.Flag, c.Clear)
	}
	if err == nil {
		s.done.changed, s.done.back = append(s.done.changed, mails...), append(s.done.back, back)
	}
	return err
}

// find opens a folder for changes and returns the messages that are still in it, in the order of their UIDs.
func (s *sorter) find(folder string, wanted []ref) (found []Summary, err error) {
	data, err := selectFolder(s.client, folder, false)
	if err != nil {
		return nil, err
	}
	at := folderVersion{folder, data.UIDValidity}
	var uids imap.UIDSet
	for _, mail := range wanted {
		if version, uid, _ := parseID(mail.ID); version == at && uid > 0 { // apply has checked it
			uids.AddNum(uid)
		}
	}
	if len(uids) > 0 {
		inPlace, err := summaries(s.client, at, uids)
		if err != nil {
			return nil, err
		}
		found = inPlace.Messages
	}
	for _, mail := range wanted {
		if slices.ContainsFunc(found, func(m Summary) bool { return m.ID == mail.ID }) {
			continue
		}
		if found, err = s.findAgain(at, mail, found); err != nil {
			return nil, err
		}
	}
	stable.Sort(found, func(a, b Summary) int { return cmp.Compare(a.uid, b.uid) })
	return found, nil
}

// findAgain adds a message whose UID has changed to those found. It searches by date, which every server can do, with
// a day's margin for the server's time zone.
func (s *sorter) findAgain(at folderVersion, mail ref, found []Summary) ([]Summary, error) {
	if mail.Print != "" {
		near, err := newest(s.client, at, imap.SearchCriteria{Since: mail.At.AddDate(0, 0, -1), Before: mail.At.AddDate(0, 0, 2)}, maxHeadersSearched)
		if err != nil {
			return nil, err
		}
		for _, m := range near.Messages {
			if m.fingerprint() == mail.Print && !slices.ContainsFunc(found, func(taken Summary) bool { return taken.uid == m.uid }) {
				return append(found, m), nil
			}
		}
	}
	s.done.missing++
	return found, nil
}
