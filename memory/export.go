package memory

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

const exportBatch = 500

// Export calls write with a scope's facts, conversations and logs as Markdown. The calls for one file name come
// one after another, and each adds to that file.
func (m *Memory) Export(s scope.ID, write func(name, text string) error) error {
	for _, name := range []string{factsFile, profileFile} {
		text, err := plaintext.ReadFile(m.Facts.path(s, name))
		if err == nil && text != "" {
			err = write(name, text)
		}
		if err != nil {
			return err
		}
	}
	all, err := store.Read(m.db, func(tx *store.Tx) []Conversation { return conversations.List(tx, s, "") })
	if err != nil {
		return err
	}
	for _, conv := range all {
		name := fmt.Sprintf("conversations/%04d.md", conv.ID)
		if err := write(name, strings.TrimSpace("# "+cmp.Or(conv.Title, "Conversation")+"\n\n"+conv.Summary)+"\n"); err != nil {
			return err
		}
		writeEntry := func(e Entry) error { return write(name, e.markdown()) }
		if err := inBatches(m.db, entries, s, store.Key(conv.ID), writeEntry); err != nil {
			return err
		}
	}
	if err := inBatches(m.db, notes, s, "", func(e Entry) error {
		return write("conversations/since-the-last-turn.md", e.markdown())
	}); err != nil {
		return err
	}
	if err := inBatches(m.db, said, s, "", func(m Said) error {
		return write("messages/"+m.At.UTC().Format(time.DateOnly)+".md", m.markdown())
	}); err != nil {
		return err
	}
	return inBatches(m.db, logs, s, "", func(line Logged) error {
		return write("logs/"+line.At.Format(time.DateOnly)+".md", "- "+line.In(say.English)+"\n")
	})
}

// inBatches calls take for each record under a prefix. It does so outside any transaction, since take may be slow.
func inBatches[T any](db *store.DB, table store.Table[T], s scope.ID, prefix string, take func(T) error) error {
	for from := ""; ; {
		batch, err := store.Read(db, func(tx *store.Tx) (batch []T) {
			for key, record := range table.Scan(tx, s, prefix, from) {
				batch, from = append(batch, record), key[len(prefix):]+"\x00"
				if len(batch) == exportBatch {
					break
				}
			}
			return batch
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		for _, record := range batch {
			if err := take(record); err != nil {
				return err
			}
		}
	}
}

func (m *Said) markdown() string {
	if m.Unseen {
		return ""
	}
	return Entry{Message: llm.Message{Text: m.Text}, Speaker: m.byline(), At: m.At}.markdown()
}

func (e Entry) markdown() string {
	if e.Overheard != "" {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n## %s, %s\n", cmp.Or(e.Speaker, string(e.Role)), e.At.Format("2006-01-02 15:04 -07:00"))
	for _, part := range []string{e.Context, e.Attached, e.Text} {
		if part != "" {
			out.WriteString("\n> " + strings.ReplaceAll(part, "\n", "\n> ") + "\n")
		}
	}
	for _, call := range e.Calls {
		fmt.Fprintf(&out, "\n    %s %s\n", call.Name, strings.ReplaceAll(call.Arguments, "\n", " "))
	}
	return out.String()
}
