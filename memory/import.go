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

func (e Entry) fingerprint() fingerprint {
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
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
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

func parseImported(line []byte, loc *time.Location) (Entry, error) {
	var record struct {
		ID                  json.RawMessage // a string or a number
		Time, Speaker, Text string
	}
	if !utf8.Valid(line) {
		return Entry{}, errors.New("the text is not UTF-8: save the file as UTF-8")
	}
	if err := json.Unmarshal(line, &record); err != nil {
		return Entry{}, fmt.Errorf("not a message like %s: %w", exampleLine, err)
	}
	id := string(record.ID)
	_ = json.Unmarshal(record.ID, &id) // a number stays as it was written
	if id == "" || id == "null" || record.Time == "" || strings.TrimSpace(record.Text) == "" {
		return Entry{}, fmt.Errorf("a message needs an id, a time and text, like %s", exampleLine)
	}
	at, err := time.Parse(time.RFC3339, record.Time)
	if err != nil {
		at, err = time.Parse("2006-01-02T15:04:05-0700", record.Time)
	}
	if err != nil {
		if len(record.Time) == len(time.DateOnly) {
			record.Time += "T12:00"
		}
		at, err = when.Local(record.Time, loc)
	}
	return Entry{
		Message:  llm.Message{Role: llm.User, Text: record.Text},
		Own:      true,
		At:       at,
		Speaker:  record.Speaker,
		SourceID: id,
		Stamp:    imported,
	}, err
}
