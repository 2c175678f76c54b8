package calendar

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"brolly/internal/plaintext"
)

func cacheDir(home string) string { return filepath.Join(home, "cache") }

// RemoveCopies deletes a home's copies of all calendars but some.
func RemoveCopies(home string, kept []*Calendar) (err error) {
	entries, _ := os.ReadDir(cacheDir(home)) // it may never have had a calendar
	for _, entry := range entries {
		path := filepath.Join(cacheDir(home), entry.Name())
		if strings.Contains(entry.Name(), "calendar-") && !slices.ContainsFunc(kept, func(c *Calendar) bool { return c.file == path }) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// Forget removes from brolly's copy the events that hold something, and has the next look ask the server.
func (c *Calendar) Forget(ctx context.Context, holds func(string) bool) error {
	return c.exclusively(ctx, func(context.Context) error {
		if c.recall(); c.copy == nil {
			return nil
		}
		kept := *c.copy
		kept.Entries = slices.DeleteFunc(slices.Clone(kept.Entries), func(e entry) bool {
			data, _ := json.Marshal(e) // it is plain data
			return holds(plaintext.Values(string(data)))
		})
		if len(kept.Entries) == len(c.copy.Entries) {
			return nil
		}
		kept.Skipped += len(c.copy.Entries) - len(kept.Entries)
		c.copy, c.fetched = &kept, time.Unix(min(c.fetched.Unix(), time.Now().Add(-freshFor).Unix()), 0)
		data, _ := json.Marshal(kept)
		return errors.Join(plaintext.WriteFile(c.file, string(data)), os.Chtimes(c.file, c.fetched, c.fetched))
	})
}
