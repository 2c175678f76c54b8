package mail

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"brolly/internal/say"
)

const (
	inbox = "INBOX"
	// maxHeadersSearched is how many headers are fetched and searched here when the server cannot search.
	maxHeadersSearched = 300
)

// Found is the newest messages that match.
type Found struct {
	Messages []Summary
	// Total counts all that match, and Skipped those among the newest that could not be read.
	Total, Skipped int
	// HeadersSearched is set if the server cannot search for words. It counts the newest messages whose headers
	// brolly searched instead.
	HeadersSearched int
	// MayBeHidden is true if a search found nothing at a provider that can hide older mail.
	MayBeHidden bool
	// Earlier is true if Since had no cursor to go by, so that the messages are not new.
	Earlier bool
}

// Search returns the newest matches, newest first. It fetches the headers and snippets of those alone.
func (a *Account) Search(ctx context.Context, folder, query string, most int) (found Found, err error) {
	wanted, err := criteria(query)
	if err != nil {
		return found, err
	}
	err = a.session(ctx, func(client *imapclient.Client) error {
		name, data, err := openFolder(client, folder)
		if err != nil {
			return err
		}
		if strings.TrimSpace(query) != "" && data.NumMessages > 0 {
			found, err = a.matching(client, folderVersion{name, data.UIDValidity}, wanted, most)
		} else {
			found, err = latest(client, name, data, most)
		}
		if err == nil {
			addSnippets(client, found.Messages)
			found.MayBeHidden = a.atQQOrNetEase && found.Total == 0
		}
		return err
	})
	return found, err
}

// Since returns the matching messages that have reached the inbox since a cursor, and the next cursor. With an
// empty cursor, or after the server has renumbered the inbox, it returns the newest matches as Earlier.
func (a *Account) Since(ctx context.Context, cursor, query string, most int) (found Found, next string, err error) {
	wanted, err := criteria(query)
	if err != nil {
		return found, "", err
	}
	err = a.session(ctx, func(client *imapclient.Client) error {
		_, data, err := openFolder(client, inbox)
		if err != nil {
			return err
		}
		var last imap.UID
		if data.NumMessages > 0 { // not every server tells the next UID
			top, err := client.Fetch(imap.SeqSetNum(data.NumMessages), &imap.FetchOptions{UID: true}).Collect()
			if err != nil || len(top) == 0 {
				return cmp.Or(err, say.Error("mail.gone"))
			}
			last = top[0].UID
		}
		at := folderVersion{inbox, data.UIDValidity}
		before, seen, _ := parseID(cursor) // an empty cursor names no folder
		next = at.id(last)
		if before != at {
			if last > 0 {
				found, err = a.matching(client, at, wanted, most)
			}
			found.Earlier = true
			return err
		} else if last <= seen {
			next = cursor
			return nil
		}
		wanted.UID = []imap.UIDSet{{{Start: seen + 1, Stop: last}}}
		found, err = a.matching(client, at, wanted, most)
		return err
	})
	return found, next, err
}

// latest returns the end of a selected folder, without a search.
func latest(client *imapclient.Client, folder string, data *imap.SelectData, most int) (found Found, err error) {
	if last := data.NumMessages; last > 0 {
		found, err = summaries(client, folderVersion{folder, data.UIDValidity},
			imap.SeqSet{{Start: last - min(uint32(most), last) + 1, Stop: last}})
		found.Total = int(last)
	}
	return found, err
}

// matching runs a search. If the server cannot search for words, it is asked only about dates and flags, and the
// words are looked for here.
func (a *Account) matching(client *imapclient.Client, at folderVersion, wanted imap.SearchCriteria, most int) (Found, error) {
	if len(wanted.Header)+len(wanted.Text) == 0 {
		return newest(client, at, wanted, most)
	}
	if !a.atQQOrNetEase {
		if found, err := newest(client, at, wanted, most); !refusesSearch(err) {
			return found, err
		}
	}
	rest := wanted
	rest.Header, rest.Text = nil, nil
	found, err := newest(client, at, rest, maxHeadersSearched)
	matches := slices.DeleteFunc(found.Messages, func(s Summary) bool { return !s.mentions(wanted) })
	return Found{Messages: matches[:min(len(matches), most)], Total: len(matches), HeadersSearched: min(found.Total, maxHeadersSearched)}, err
}

// refusesSearch reports whether a server has said that it does not know a search's charset or one of its keys. IMAP
// requires no charset but ASCII.
func refusesSearch(err error) bool {
	answer, answered := errors.AsType[*imap.Error](err)
	return answered && (answer.Code == imap.ResponseCodeBadCharset || answer.Type == imap.StatusResponseTypeBad)
}

func newest(client *imapclient.Client, at folderVersion, wanted imap.SearchCriteria, most int) (found Found, err error) {
	matches, err := client.UIDSearch(&wanted, nil).Wait()
	if err != nil {
		return found, err
	}
	uids := matches.AllUIDs()
	slices.Sort(uids)
	if len(uids) > 0 {
		found, err = summaries(client, at, imap.UIDSetNum(uids[max(len(uids)-most, 0):]...))
	}
	found.Total = len(uids)
	return found, err
}
