package markup

import (
	"bytes"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"brolly/internal/plaintext/lazy"
)

// maxAddress keeps a link, with some of its label, within one Discord message.
const maxAddress = 1500

func (r *renderer) styledInlines(style Style, parent ast.Node) {
	r.styled(style, "", func() { r.inlines(parent) })
}

func (r *renderer) inlines(parent ast.Node) {
	for node := parent.FirstChild(); node != nil && r.budget >= 0; node = node.NextSibling() {
		r.inline(node)
	}
}

func (r *renderer) inline(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		r.write(resolve(entityPattern, node.Value(r.source)))
		if endsInBackslash(node, r.source) {
			r.write(`\`)
		}
		if node.SoftLineBreak() || node.HardLineBreak() {
			r.newline(1)
		}
	case *ast.String:
		r.write(string(node.Value))
	case *ast.Emphasis:
		if node.Level == 2 {
			r.styledInlines(Bold, node)
		} else {
			r.styledInlines(Italic, node)
		}
	case *gfm.Strikethrough:
		r.styledInlines(Strike, node)
	case *ast.CodeSpan:
		r.code(r.codeText(node))
	case *ast.Link:
		if node.Reference != nil || node.Title != nil || isDestination.Match(node.Destination) {
			r.link(node, readDestination(node.Destination))
		} else { // It is a call or a pattern, such as a[i](x).
			r.write("[")
			r.inlines(node)
			r.write("](" + string(node.Destination) + ")")
		}
	case *ast.Image:
		r.link(node, readDestination(node.Destination))
	case *ast.AutoLink:
		label := string(node.Label(r.source))
		if address, ok := webAddress(label); ok {
			r.styled(Link, address, func() { r.write(label) })
		} else {
			r.write("<" + label + ">")
		}
	case *ast.RawHTML:
		tag := string(node.Segments.Value(r.source))
		if r.inCell && strings.EqualFold(strings.Trim(tag, "< />"), "br") {
			r.newline(1)
		} else {
			r.write(tag)
		}
	case *gfm.TaskCheckBox:
		if node.IsChecked {
			r.write("☑ ")
		} else {
			r.write("☐ ")
		}
	}
}

func (r *renderer) codeText(span *ast.CodeSpan) string {
	var lines []byte
	for node := span.FirstChild(); node != nil; node = node.NextSibling() {
		lines = append(lines, node.(*ast.Text).Value(r.source)...)
	}
	code := strings.ReplaceAll(string(lines), "\n", " ")
	if r.inCell {
		return strings.ReplaceAll(code, `\|`, "|")
	}
	return code
}

// link writes a label that opens its destination, or else shows it.
func (r *renderer) link(label ast.Node, destination string) {
	r.budget -= len(destination)
	start := r.visibleEnd
	if address, ok := webAddress(destination); ok && !r.inside(Link) {
		r.styled(Link, address, func() {
			r.inlines(label)
			if r.visibleEnd == start {
				r.write(address)
			}
		})
		return
	}
	r.inlines(label)
	destination = strings.TrimPrefix(destination, "mailto:")
	switch {
	case r.visibleEnd == start:
		r.write(destination)
	case destination != "" && !r.wroteOnly(start, destination):
		r.write(" (" + destination + ")")
	}
}

// webAddress returns destination in a form that every platform takes as a link.
// Telegram refuses a host without a dot, and opens mailto: as a web address.
func webAddress(destination string) (string, bool) {
	u, err := url.Parse(destination)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.User != nil {
		return "", false
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); strings.Contains(u.Host, ":") && (err != nil || port == 0) {
		return "", false
	}
	host := u.Hostname()
	if !strings.Contains(strings.Trim(host, "."), ".") || strings.ContainsFunc(host, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-._", r)
	}) {
		return "", false
	}
	var address strings.Builder
	address.WriteString(u.Scheme)
	for _, r := range destination[len(u.Scheme):] {
		if unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune("<>\"`\\", r) {
			address.WriteString(url.PathEscape(string(r)))
		} else {
			address.WriteRune(r)
		}
	}
	return address.String(), len(discordAddress(address.String())) <= maxAddress
}

const entitySyntax = `&(?:#\d{1,7}|#[xX][[:xdigit:]]{1,6}|[[:alnum:]]{1,32});`

var (
	entityPattern = lazy.Compile(entitySyntax)
	escapePattern = lazy.Compile(`\\[[:punct:]]|` + entitySyntax)
	// isDestination matches an address, a path, a file's name or an anchor.
	isDestination = lazy.Compile(`^[A-Za-z][\w+.-]*:|^[#/]|^[^\\]*(?:\w/[\w.]|\.[A-Za-z]{2})`)
)

// readDestination returns where a link leads. The backslashes of a Windows path stay.
func readDestination(raw []byte) string {
	if bytes.Contains(raw, []byte(`:\`)) {
		return string(raw)
	}
	return resolve(escapePattern, raw)
}

// resolve replaces the backslash escapes and entities that a pattern finds, in one pass so that
// neither is found in what the other left.
func resolve(escapes *lazy.Regexp, raw []byte) string {
	text := string(raw)
	if !strings.ContainsAny(text, `\&`) {
		return text
	}
	return normalize(escapes.ReplaceAllStringFunc(text, func(escape string) string {
		if escape[0] == '\\' {
			return escape[1:]
		}
		if escape[1] == '#' {
			return html.UnescapeString(escape)
		}
		if entity, ok := util.LookUpHTML5EntityByName(escape[1 : len(escape)-1]); ok {
			return string(entity.Characters)
		}
		return escape
	}))
}
