package mail

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-message"

	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/tools/web"
)

const (
	maxTextBytes = 512 << 10
	// maxAttachmentMB bounds one attachment that is saved, and all of those of a message that is sent.
	maxAttachmentMB = 20
)

// Message is a message with its text. Cut is true if there is more of that.
type Message struct {
	Summary
	Text        string
	Cut         bool
	Attachments []Attachment
}

// Attachment is a file in a message. Data is nil until it is fetched.
type Attachment struct {
	Name  string
	Bytes int
	Data  []byte
}

type part struct {
	path []int
	*imap.BodyStructureSinglePart
	// held is its bytes, if the whole message has been downloaded.
	held []byte
}

func (p part) decodedBytes() int {
	if strings.EqualFold(p.Encoding, "base64") {
		return int(p.Size / 78 * 57)
	}
	return int(p.Size)
}

// Read returns a message. Of its attachments it fetches only the one numbered wanted, from 1.
func (a *Account) Read(ctx context.Context, id string, wanted int) (Message, error) {
	m, err := a.read(ctx, id, wanted, listParts)
	if errors.Is(err, errNoStructure) {
		return a.read(ctx, id, wanted, downloadParts)
	}
	return m, err
}

// errNoStructure is for a message whose parts the server did not describe in a form that can be read. NetEase garbles
// the description of some messages, and the library then closes the connection.
var errNoStructure = errors.New("the server did not describe the mail")

// partFinder returns a message's body and its attachments.
type partFinder func(*imapclient.Client, imap.UIDSet) (body, files []part, err error)

// listParts asks the server what parts a message has.
func listParts(client *imapclient.Client, uid imap.UIDSet) (body, files []part, err error) {
	fetched, err := client.Fetch(uid, &imap.FetchOptions{BodyStructure: &imap.FetchItemBodyStructure{Extended: true}}).Collect()
	if err != nil || len(fetched) == 0 || fetched[0].BodyStructure == nil {
		return body, nil, errNoStructure
	}
	if body, files = sortParts(fetched[0].BodyStructure); sizeOf(body) == 0 && len(files) == 0 {
		return nil, nil, errNoStructure // A server finds nothing in a message whose boundary is wrong.
	}
	return body, files, nil
}

func (a *Account) read(ctx context.Context, id string, wanted int, findParts partFinder) (m Message, err error) {
	err = a.session(ctx, func(client *imapclient.Client) (err error) {
		var uid imap.UIDSet
		if m.Summary, uid, err = locate(client, id, true); err != nil {
			return err
		}
		body, files, err := findParts(client, uid)
		if err != nil {
			return err
		}
		for _, file := range files {
			m.Attachments = append(m.Attachments, Attachment{
				Name:  plaintext.Line(cmp.Or(file.name(), "attachment."+strings.ToLower(file.Subtype)), 150),
				Bytes: file.decodedBytes(),
			})
		}
		switch {
		case wanted < 0 || wanted > len(files):
			return say.Error("mail.no_attachment", len(files))
		case wanted > 0 && m.Attachments[wanted-1].Bytes > maxAttachmentMB<<20:
			return say.Error("media.too_big", m.Attachments[wanted-1].Name, maxAttachmentMB)
		case wanted > 0:
			m.Attachments[wanted-1].Data, err = files[wanted-1].file(client, uid)
		default:
			m.Text, m.Cut, err = readBody(client, uid, body)
		}
		return err
	})
	return m, err
}

// section names up to most bytes of a part, for a fetch.
func (p part) section(most int64) *imap.FetchOptions {
	start := &imap.FetchItemBodySection{Part: p.path, Peek: true, Partial: &imap.SectionPartial{Size: most}}
	return &imap.FetchOptions{UID: true, BodySection: []*imap.FetchItemBodySection{start}}
}

// fetch returns up to most bytes of a part, as the mail holds them.
func (p part) fetch(client *imapclient.Client, uid imap.UIDSet, most int64) ([]byte, error) {
	if p.held != nil {
		return p.held[:min(int64(len(p.held)), most)], nil
	}
	fetched, err := client.Fetch(uid, p.section(most)).Collect()
	if err != nil || len(fetched) == 0 || len(fetched[0].BodySection) == 0 {
		return nil, cmp.Or(err, say.Error("mail.gone"))
	}
	return fetched[0].BodySection[0].Bytes, nil
}

// decode undoes a file's transfer encoding.
func (p part) decode(raw []byte) ([]byte, error) {
	var header message.Header
	header.Set("Content-Transfer-Encoding", p.Encoding)
	header.SetContentType("application/octet-stream", nil)
	entity, _ := message.New(header, bytes.NewReader(raw)) // what it cannot decode, it leaves as written
	return io.ReadAll(entity.Body)
}

func (p part) file(client *imapclient.Client, uid imap.UIDSet) ([]byte, error) {
	raw, err := p.fetch(client, uid, 2*maxAttachmentMB<<20)
	if err != nil {
		return nil, err
	}
	return p.decode(raw)
}

// readBody returns the text of a body's pieces, and whether there is more of it than may be fetched.
func readBody(client *imapclient.Client, uid imap.UIDSet, body []part) (text string, cut bool, err error) {
	var texts []string
	left := int64(maxTextBytes)
	for _, p := range body[:min(len(body), maxTextParts)] {
		if left <= 0 {
			break
		}
		raw, err := p.fetch(client, uid, left)
		if err != nil {
			return "", false, err
		}
		piece, err := p.plain(raw)
		if err != nil {
			return "", false, err
		}
		texts, left = append(texts, piece), left-int64(len(raw))
	}
	return plaintext.Join("\n\n", texts...), len(texts) < len(body) || sizeOf(body) > maxTextBytes, nil
}

// plain turns the bytes of a piece of the body into plain text.
func (p part) plain(raw []byte) (string, error) {
	data, charset := decodeBody(raw, p.Encoding), parameter(p.Params, "charset")
	if len(raw) < int(p.Size) {
		data = withoutCutCharacter(data)
	}
	if p.isHTML() {
		return web.TextOf(web.DecodeHTML(data, charset))
	}
	return strings.TrimSpace(strings.ReplaceAll(plaintext.Decode(data, charset), "\r\n", "\n")), nil
}
