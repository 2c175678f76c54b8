// Package markup turns Markdown and plain text into styled text, and cuts that
// into messages which each platform accepts.
package markup

// Format says how a Segment's text is read.
type Format string

// The formats of a Segment.
const (
	// AsText is shown letter for letter. Use it for anything that holds a person's words.
	AsText Format = ""
	// AsMarkdown is what a model wrote.
	AsMarkdown Format = "markdown"
	// AsCode is shown letter for letter in a fixed-width block.
	AsCode Format = "code"
)

// Segment is one paragraph or more of a message. Segments are read one by one,
// so an unclosed fence in a model's reply cannot swallow the receipt after it.
type Segment struct {
	Format Format `json:"format,omitempty"`
	Text   string `json:"text"`
}

// Doc is text as a person sees it, with its styling beside it.
type Doc struct {
	Text string
	// Spans are ordered by Start, outer ones first, and nest without overlapping. No style is nested in
	// itself. Code and Pre contain no spans, and only a Quote may contain them. Quote and Pre cover whole
	// lines.
	Spans []Span
}

// Style is a way of showing a Span.
type Style int

// The styles. A platform that lacks one shows its text plain.
const (
	Bold Style = iota
	Italic
	Strike
	Code
	Pre
	Link
	Quote
)

// Span styles Text[Start:End]. The offsets are bytes.
type Span struct {
	Style      Style
	Start, End int
	// Arg is a Link's address or a Pre block's language.
	Arg string
}
