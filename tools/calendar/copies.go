package calendar

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"brolly/internal/plaintext"
)

func cacheDir(home string) string { return filepath.Join(home, "cache") }

// saveCopy stores the copy in its file, and sets the file's time to that of the fetch.
func (m *mirror) saveCopy() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil
	}
	data, _ := json.Marshal(m.copy) // it is plain data
	if kept, _ := os.ReadFile(m.file); !bytes.Equal(kept, data) {
		if err := plaintext.WriteFile(m.file, string(data)); err != nil {
			return err
		}
	}
	return os.Chtimes(m.file, m.fetched, m.fetched)
}

// loadCopy takes the last good copy from its file, if there is none in memory.
func (m *mirror) loadCopy() {
	info, err := os.Stat(m.file)
	if m.copy != nil || err != nil {
		return
	}
	var kept contents
	if data, err := os.ReadFile(m.file); err == nil && json.Unmarshal(data, &kept) == nil {
		kept.linkZones()
		m.copy, m.fetched, m.outdated = &kept, info.ModTime(), true
	}
}

// close stops the copy from being stored again.
func (m *mirror) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
}

// Forget deletes brolly's copy if holds is true of any event in it. A copy with gaps would pass for the whole calendar.
func (c *Calendar) Forget(ctx context.Context, holds func(string) bool) error {
	return c.exclusively(ctx, func(context.Context) error {
		if c.loadCopy(); c.copy == nil || !slices.ContainsFunc(c.copy.Entries, func(e entry) bool {
			data, _ := json.Marshal(e) // it is plain data
			return holds(plaintext.Values(string(data)))
		}) {
			return nil
		}
		c.copy = nil
		return os.RemoveAll(c.file)
	})
}
