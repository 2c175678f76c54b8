package web

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"brolly/internal/say"
)

const (
	maxFeedDepth = 128
	maxFeedBase  = 256 // bytes of an xml:base, which every link under it repeats
)

// slimFeed rewrites a feed with only the fields that an Item needs. The feed
// parser recurses without a limit and parses any HTML it finds, so a small
// feed could otherwise fill the memory.
func slimFeed(body []byte) ([]byte, error) {
	// Control characters are common in feeds and fatal in XML.
	body = slices.DeleteFunc(body, func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' })
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	var slim bytes.Buffer
	var kept []xml.Name // the open elements that were written
	for depth, elements := 0, 0; depth <= maxFeedDepth && elements <= maxTokens; {
		token, err := decoder.Token()
		if err != nil {
			return nil, say.WebBadFeed.Err()
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth == 0 || depth == len(kept) && isNeeded(kept[depth-1], token.Name) {
				kept = append(kept, token.Name)
				writeStart(&slim, token)
			}
			depth, elements = depth+1, elements+1
		case xml.CharData:
			if depth > 0 && !holdsFields(kept[len(kept)-1]) {
				_ = xml.EscapeText(&slim, token)
			}
		case xml.EndElement:
			depth--
			if depth < len(kept) {
				kept = kept[:depth]
				slim.WriteString("</" + token.Name.Local + ">")
			}
			if depth == 0 {
				return slim.Bytes(), nil
			}
		}
	}
	return nil, say.WebTooComplex.Err()
}

func holdsFields(element xml.Name) bool {
	switch strings.ToLower(element.Local) {
	case "rss", "rdf", "channel", "item", "feed", "entry":
		return true
	}
	return false
}

// isNeeded compares namespaces because extensions reuse names, as media:title does.
func isNeeded(parent, child xml.Name) bool {
	switch strings.ToLower(child.Local) {
	case "channel", "item", "entry":
		return holdsFields(parent)
	case "title", "link", "guid", "id", "description", "summary", "pubdate", "published", "enclosure":
		return holdsFields(parent) && child.Space == parent.Space
	}
	return false
}

func writeStart(slim *bytes.Buffer, element xml.StartElement) {
	slim.WriteString("<" + element.Name.Local)
	for _, a := range element.Attr {
		name := a.Name.Local
		if name == "base" && len(a.Value) <= maxFeedBase {
			name = "xml:base"
		}
		if slices.Contains([]string{"href", "rel", "url", "isPermaLink", "xml:base"}, name) {
			slim.WriteString(" " + name + `="`)
			_ = xml.EscapeText(slim, []byte(a.Value))
			slim.WriteByte('"')
		}
	}
	slim.WriteByte('>')
}
