// Package office reads the text of Word, Excel and PowerPoint files, in the formats of ECMA-376. A hostile file can make
// it take much time and memory, so package document calls it only in a child process.
package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"net/url"
	"path"
	"strings"
)

// The limits of one file.
const (
	// MaxUnpacked bounds the XML that is read. Pictures are never unpacked.
	MaxUnpacked = 200 << 20
	MaxDepth    = 200
	maxColumns  = 16384 // as in Excel
)

// The reasons why a file gives no text.
var (
	ErrOtherKind = errors.New("the archive is not a Word, Excel or PowerPoint file")
	ErrDamaged   = errors.New("the file is damaged")
	ErrTooLarge  = errors.New("the file unpacks to too much")
	ErrTooDeep   = errors.New("the file is nested too deeply")
)

// archive is a file that is being read.
type archive struct {
	// parts are held by their names in lower case.
	parts    map[string]*zip.File
	unpacked uint64
	// err is the first failure, after which nothing more is read.
	err     error
	out     strings.Builder
	maxText int
	// textStyles holds the properties that each of a Word file's styles gives to text.
	textStyles map[string]*node
	// instruction is that of the Word field that is being read.
	instruction string
}

// Read returns a file's text. It stops soon after maxText bytes.
func Read(data []byte, maxText int) (string, error) {
	index, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", ErrDamaged
	}
	a := &archive{parts: map[string]*zip.File{}, maxText: maxText}
	for _, file := range index.File {
		a.parts[partKey(file.Name)] = file
	}
	main := a.part("").related("officeDocument")
	if path.Ext(main.name) == ".bin" { // an .xlsb file
		return "", ErrOtherKind
	}
	kind := main.rootName()
	a.unpacked = 0 // Only the start of the main part has been read, and it must not count twice.
	switch kind {
	case "document":
		readWord(main)
	case "workbook":
		readWorkbook(main)
	case "presentation":
		readSlides(main)
	default:
		return "", cmp.Or(a.err, ErrOtherKind)
	}
	return strikeMarks.Replace(strings.TrimSpace(a.out.String())), a.err
}

func partKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

func (a *archive) full() bool { return a.out.Len() > a.maxText }

// writeLine adds a line to the text, unless it is empty.
func (a *archive) writeLine(line string) {
	if line != "" {
		a.out.WriteString(line)
		a.out.WriteByte('\n')
	}
}

// part is one XML file in the archive. One without a name is missing, and holds nothing.
type part struct {
	*archive
	name  string
	links []link
}

// link leads from a part to another, or to an address.
type link struct{ id, kind, target string }

// part returns the named part with its links. The links of the whole archive belong to the part without a name.
func (a *archive) part(name string) part {
	p := part{archive: a, name: name}
	folder, base := path.Split(name)
	for n := range (part{archive: a, name: folder + "_rels/" + base + ".rels"}).optional().elements("Relationship") {
		p.links = append(p.links, link{n.attribute("Id"), path.Base(n.attribute("Type")), n.attribute("Target")})
	}
	return p
}

// optional lets a part be missing without that being damage.
func (p part) optional() part {
	if p.parts[partKey(p.name)] == nil {
		return part{archive: p.archive}
	}
	return p
}

func (p part) follow(l link) part {
	if l.target == "" {
		return part{archive: p.archive}
	}
	if strings.HasPrefix(l.target, "/") {
		return p.part(l.target).optional()
	}
	return p.part(path.Join(path.Dir(p.name), l.target)).optional()
}

func (p part) link(id string) link {
	for _, l := range p.links {
		if l.id == id {
			return l
		}
	}
	return link{}
}

// linked returns the part that an element points to.
func (p part) linked(n *node) part { return p.follow(p.link(n.attribute(":id"))) }

// usualNames holds where to look for the parts that some writers do not link to.
var usualNames = map[string][]string{
	"officeDocument": {"/word/document.xml", "/xl/workbook.xml", "/ppt/presentation.xml"},
	"sharedStrings":  {"sharedStrings.xml"},
	"styles":         {"styles.xml"},
}

// related returns the first part of a kind that this one links to.
func (p part) related(kind string) part {
	for _, l := range p.links {
		if l.kind == kind {
			return p.follow(l)
		}
	}
	for _, name := range usualNames[kind] {
		if found := p.follow(link{target: name}); found.name != "" {
			return found
		}
	}
	return part{archive: p.archive}
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// row writes the cells of a table or a sheet on one line. A row of empty cells gives nothing.
func row(cells []string) string {
	for i, cell := range cells {
		if cell = strings.TrimSpace(cell); strings.ContainsAny(cell, "\r\n|") {
			cell = strings.Join(strings.FieldsFunc(strings.ReplaceAll(cell, "|", `\|`), isLineEnd), " / ")
		}
		cells[i] = cell
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return strings.TrimSpace(strings.Join(cells, " | "))
}
