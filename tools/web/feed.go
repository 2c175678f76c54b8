package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed/atom"
	"github.com/mmcdole/gofeed/rss"
	"golang.org/x/net/html"

	"brolly/internal/plaintext"
	"brolly/internal/say"
)

const maxItems = 1000

// entry is an item as its feed words it.
type entry struct{ id, title, link, summary, date string }

// feedRoot returns the name of a feed's root element, and "" for other documents.
func feedRoot(head []byte) string {
	head = bytes.TrimLeft(head, "\ufeff \t\r\n")
	if !bytes.HasPrefix(head, []byte("<")) {
		return ""
	}
	decoder := xml.NewDecoder(bytes.NewReader(head))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // Names are ASCII.
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			if name := strings.ToLower(start.Name.Local); name == "rss" || name == "rdf" || name == "feed" {
				return name
			}
			return ""
		}
	}
}

func parseFeed(doc *document) (Snapshot, error) {
	body, err := slimFeed(doc.body)
	if err != nil {
		return Snapshot{}, err
	}
	parse := parseRSS
	if feedRoot(body) == "feed" {
		parse = parseAtom
	}
	title, entries, err := parse(bytes.NewReader(body))
	if err != nil {
		return Snapshot{}, say.WebBadFeed.Err()
	}

	feed := Snapshot{Title: plainLine(title), IsFeed: true}
	var lines []string
	seen := map[string]bool{}
	for _, e := range entries[:min(len(entries), maxItems)] {
		if item := e.item(doc.url); !seen[item.ID] {
			seen[item.ID] = true
			feed.Items = append(feed.Items, item)
			lines = append(lines, strings.TrimSpace("- "+item.Title+" "+item.Link))
		}
	}
	feed.Text = strings.Join(lines, "\n")
	return feed, nil
}

func parseRSS(body io.Reader) (title string, entries []entry, err error) {
	feed, err := new(rss.Parser).Parse(body)
	if err != nil {
		return "", nil, err
	}
	for _, item := range feed.Items {
		e := entry{title: item.Title, link: item.Link, summary: item.Description, date: item.PubDate}
		if item.GUID != nil {
			e.id = item.GUID.Value
			if e.link == "" && item.GUID.IsPermalink != "false" && strings.HasPrefix(e.id, "http") {
				e.link = e.id
			}
		}
		if e.link == "" && item.Enclosure != nil {
			e.link = item.Enclosure.URL
		}
		entries = append(entries, e)
	}
	return feed.Title, entries, nil
}

func parseAtom(body io.Reader) (title string, entries []entry, err error) {
	feed, err := new(atom.Parser).Parse(body)
	if err != nil {
		return "", nil, err
	}
	for _, item := range feed.Entries {
		e := entry{id: item.ID, title: item.Title, summary: item.Summary, date: item.Published}
		if i := slices.IndexFunc(item.Links, func(l *atom.Link) bool { return l.Rel == "" || l.Rel == "alternate" }); i >= 0 {
			e.link = item.Links[i].Href
		}
		entries = append(entries, e)
	}
	return feed.Title, entries, nil
}

// item identifies an entry by what an edit is least likely to change.
func (e entry) item(base *url.URL) Item {
	title := plainLine(cmp.Or(e.title, e.summary))
	sum := sha256.Sum256([]byte(cmp.Or(e.id, e.link, title+"\n"+e.date)))
	item := Item{ID: hex.EncodeToString(sum[:16]), Title: title}
	if e.link != "" {
		item.Link = absolute(base, e.link)
	}
	return item
}

// plainLine removes the markup that feeds put in titles. It leaves what only
// looks like a tag, as in Vec<T>.
func plainLine(source string) string {
	var text strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(plaintext.Head(source, 4<<10)))
	for tokens.Next() != html.ErrorToken {
		raw := string(tokens.Raw())
		switch token := tokens.Token(); {
		case isBlock(token.DataAtom):
			text.WriteByte(' ')
		case token.DataAtom == 0 && token.Type != html.CommentToken:
			text.WriteString(html.UnescapeString(raw))
		}
	}
	return plaintext.Line(text.String(), maxTitle)
}
