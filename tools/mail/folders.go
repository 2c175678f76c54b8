package mail

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"brolly/internal/plaintext"
	"brolly/internal/say"
)

// usualNames has the names that providers and people give to the folder for each purpose. QQ marks no folder with
// its purpose, and shows people Chinese names for folders that have English ones.
var usualNames = map[imap.MailboxAttr][]string{
	imap.MailboxAttrSent:    {"Sent", "Sent Messages", "Sent Items", "Sent Mail", "已发送", "已发送邮件", "已发邮件"},
	imap.MailboxAttrDrafts:  {"Drafts", "草稿箱", "草稿"},
	imap.MailboxAttrTrash:   {"Trash", "Deleted Messages", "Deleted Items", "Deleted", "Bin", "已删除", "已删除邮件", "废纸篓", "回收站"},
	imap.MailboxAttrJunk:    {"Junk", "Spam", "Junk Email", "Bulk", "垃圾邮件", "垃圾箱"},
	imap.MailboxAttrArchive: {"Archive", "Archives", "归档", "存档", "已归档"},
}

// openFolder selects a folder, read-only, by its name or by its purpose, such as "sent".
func openFolder(client *imapclient.Client, folder string) (name string, data *imap.SelectData, err error) {
	name = inbox
	if !isInbox(folder) {
		folders, err := listFolders(client)
		if err != nil {
			return "", nil, err
		}
		if name, err = folders.find(folder); err != nil {
			return "", nil, err
		}
	}
	data, err = selectFolder(client, name, true)
	return name, data, err
}

func isInbox(folder string) bool { return isAmong(folder, "", inbox, "收件箱") }

// folderFor returns the name of the folder for a purpose, which it makes if need be.
func folderFor(client *imapclient.Client, purpose imap.MailboxAttr) (string, error) {
	name, _, err := openFolder(client, usualNames[purpose][0])
	if errors.Is(err, say.Phrase("mail.no_folder")) {
		return createFolder(client, purpose)
	}
	return name, err
}

func createFolder(client *imapclient.Client, purpose imap.MailboxAttr) (string, error) {
	name := usualNames[purpose][0]
	if err := client.Create(name, nil).Wait(); err != nil {
		return "", err
	}
	_ = client.Subscribe(name).Wait() // without it, some mail programs only hide the folder
	return name, nil
}

// selectFolder selects a folder. It first enables IMAP4rev2 if the server offers it, since the library then writes
// UTF-8 whether or not it is enabled. That must come after any LIST, and is skipped for a name with "&", because
// the library encodes that sign the old way.
func selectFolder(client *imapclient.Client, name string, readOnly bool) (*imap.SelectData, error) {
	if client.Caps().Has(imap.CapIMAP4rev2) && client.State() != imap.ConnStateSelected && !strings.Contains(name, "&") {
		_, _ = client.Enable(imap.CapIMAP4rev2).Wait() // without it, ASCII still works
	}
	return client.Select(name, &imap.SelectOptions{ReadOnly: readOnly}).Wait()
}

type folderList []*imap.ListData

// listFolders leaves out the folders that only hold other folders, and cannot be opened.
func listFolders(client *imapclient.Client) (folderList, error) {
	folders, err := client.List("", "*", nil).Collect()
	return slices.DeleteFunc(folders, func(f *imap.ListData) bool { return isMarked(f, imap.MailboxAttrNoSelect) }), err
}

// isAllMail reports whether a folder is Gmail's All Mail, which is its archive. Its name depends on the language.
func (folders folderList) isAllMail(name string) bool {
	return strings.HasPrefix(name, "[G") && slices.ContainsFunc(folders, func(f *imap.ListData) bool {
		return f.Mailbox == name && (isMarked(f, imap.MailboxAttrAll) || isAmong(path.Base(name), "All Mail", "所有邮件"))
	})
}

// find returns the full name of the folder that best fits what was asked for.
func (folders folderList) find(wanted string) (string, error) {
	if isInbox(wanted) {
		return inbox, nil
	}
	purpose := purposeOf(wanted)
	for _, fits := range []func(*imap.ListData) bool{
		func(f *imap.ListData) bool { return isMarked(f, imap.MailboxAttr(`\`+wanted)) },
		func(f *imap.ListData) bool { return isAmong(f.Mailbox, wanted) },
		func(f *imap.ListData) bool { return isMarked(f, purpose) },
		func(f *imap.ListData) bool {
			return isAmong(strings.TrimPrefix(f.Mailbox, inbox+string(f.Delim)), usualNames[purpose]...)
		},
		func(f *imap.ListData) bool { return purpose == imap.MailboxAttrArchive && folders.isAllMail(f.Mailbox) },
	} {
		if i := slices.IndexFunc(folders, fits); i >= 0 {
			return folders[i].Mailbox, nil
		}
	}
	// QQ keeps all of a person's own folders inside another, so the last part of a name will do if it fits only one.
	var names, inner []string
	for _, f := range folders {
		names = append(names, f.Mailbox)
		if purpose == "" && strings.HasSuffix(strings.ToLower(f.Mailbox), string(f.Delim)+strings.ToLower(wanted)) {
			inner = append(inner, f.Mailbox)
		}
	}
	if len(inner) == 1 {
		return inner[0], nil
	}
	return "", say.Error("mail.no_folder", wanted, plaintext.Line(strings.Join(names, ", "), 1000))
}

// purposeOf returns the purpose that a folder's name stands for, or "".
func purposeOf(name string) imap.MailboxAttr {
	for purpose, names := range usualNames {
		if isAmong(name, names...) {
			return purpose
		}
	}
	return ""
}

func isMarked(folder *imap.ListData, mark imap.MailboxAttr) bool {
	return slices.ContainsFunc(folder.Attrs, func(has imap.MailboxAttr) bool { return strings.EqualFold(string(has), string(mark)) })
}

func isAmong(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
