package memory

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"brolly/internal/llm"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules/when"
)

const (
	// imported is the Stamp of an imported entry and the Title of its conversation.
	imported      = "imported"
	maxImportLine = 1 << 20
	exampleLine   = `{"id":"1","time":"2027-01-06T09:30:00Z","speaker":"Ann","text":"hello"}`
)

type fingerprint [16]byte

func (e *Entry) fingerprint() fingerprint {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %q %s", e.SourceID, e.At.Unix(), e.Speaker, e.Text))
	return fingerprint(sum[:])
}

// Import adds old messages, given as JSON Lines, to a scope's searchable history.
// It checks the whole file first and skips messages that it has. Times without a
// zone are read in loc.
func (m *Memory) Import(ctx context.Context, s scope.ID, file io.ReadSeeker, loc *time.Location, progress func(done, total int)) (added, skipped int, err error) {
	total := 0
	if err := eachImported(file, loc, func(Entry) error { total++; return nil }); err != nil {
		return 0, 0, fmt.Errorf("%w; nothing was imported", err)
	}
	if total == 0 {
		return 0, 0, fmt.Errorf("the file has no messages; write one on each line, like %s", exampleLine)
	}
	known, err := store.Read(m.db, func(tx *store.Tx) map[fingerprint]struct{} { return importedBefore(tx, s) })
	if err != nil {
		return 0, 0, err
	}
	var conv Conversation
	var batch []Entry
	flush := func() error {
		if len(batch) == 0 {
			return nil
		}
		err := m.db.Write(func(tx *store.Tx) {
			if conv.ID == 0 {
				conv = Begin(tx, s)
				conv.Title = imported
			}
			for _, e := range batch {
				conv.Settled = conv.Append(tx, e).ID
			}
			conv.Save(tx)
		})
		added, batch = added+len(batch), batch[:0]
		progress(added+skipped, total)
		return errors.Join(err, m.Index(ctx, s))
	}
	err = eachImported(file, loc, func(e Entry) error {
		if _, have := known[e.fingerprint()]; have {
			skipped++
			return nil
		}
		known[e.fingerprint()] = struct{}{}
		batch = append(batch, e)
		if len(batch) < indexBatch {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	m.Changed(s)
	return added, skipped, err
}

func importedBefore(tx *store.Tx, s scope.ID) map[fingerprint]struct{} {
	known := map[fingerprint]struct{}{}
	for _, conv := range conversations.Scan(tx, s, "", "") {
		if conv.Address.Platform != "" {
			continue
		}
		for _, e := range entries.Scan(tx, s, store.Key(conv.ID), "") {
			known[e.fingerprint()] = struct{}{}
		}
	}
	return known
}

func eachImported(file io.ReadSeeker, loc *time.Location, take func(Entry) error) error {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxImportLine)
	lines.Split(scanAnyLines)
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSuffix(bytes.TrimSpace(lines.Bytes()), []byte(","))
		if len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")) {
			continue
		}
		e, err := parseImported(line, loc)
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if err := take(e); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is over 1 MiB: put each message on a line of its own", number)
	}
	return lines.Err()
}

// scanAnyLines is bufio.ScanLines, except that a lone CR ends a line too.
func scanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func parseImported(line []byte, loc *time.Location) (Entry, error) {
	var record struct {
		ID                  json.RawMessage // a string or a number
		Time, Speaker, Text string
	}
	if err := json.Unmarshal(line, &record); err != nil || !utf8.Valid(line) {
		return Entry{}, whyNotAMessage(line, err)
	}
	id := string(record.ID)
	_ = json.Unmarshal(record.ID, &id) // a number stays as it was written
	lacks := func(key string) error {
		return fmt.Errorf("this message has no %s; give it one as in %s, or remove the line", key, exampleLine)
	}
	switch {
	case id == "" || id == "null":
		return Entry{}, lacks("id")
	case strings.TrimSpace(record.Time) == "":
		return Entry{}, lacks("time")
	case strings.TrimSpace(record.Text) == "":
		return Entry{}, lacks("text")
	}
	at, err := importedTime(record.Time, loc)
	return Entry{
		Message:  llm.Message{Role: llm.User, Text: record.Text},
		Own:      true,
		At:       at,
		Speaker:  record.Speaker,
		SourceID: id,
		Stamp:    imported,
	}, err
}

var commaBeforeBrace = lazy.Compile(`,\s*}$`)

// whyNotAMessage names the likeliest reason that a line could not be decoded.
func whyNotAMessage(line []byte, err error) error {
	switch mismatch, _ := errors.AsType[*json.UnmarshalTypeError](err); {
	case !utf8.Valid(line):
		return errors.New("the text is not UTF-8: save the file as UTF-8")
	case bytes.HasPrefix(line, []byte("```")):
		return errors.New("this is a Markdown code fence: remove the lines that start with ```")
	case line[0] == '[':
		return errors.New("this is a JSON array: put each message on a line of its own, as `jq -c '.[]' FILE` does")
	case string(line) == "{":
		return errors.New("this message is spread over several lines: put each on one line, as `jq -c . FILE` does")
	case commaBeforeBrace.Match(line):
		return errors.New("there is a comma before the closing brace: remove it")
	case mismatch != nil && mismatch.Field != "":
		return fmt.Errorf("its %s must be a text in quotes, as in %s", strings.ToLower(mismatch.Field), exampleLine)
	}
	return fmt.Errorf("%w: write each message like %s", err, exampleLine)
}

// importedTime reads an ISO time. One without a zone is in loc, and a date alone stands for its noon.
func importedTime(written string, loc *time.Location) (time.Time, error) {
	stamp := strings.Replace(strings.ToUpper(strings.TrimSpace(written)), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05-0700"} {
		if at, err := time.Parse(layout, stamp); err == nil {
			return at, nil
		}
	}
	if _, err := time.Parse(time.DateOnly, stamp); err == nil {
		written = stamp + "T12:00"
	}
	return when.Local(written, loc)
}
