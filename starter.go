// Package brolly holds the starter files of a new home.
package brolly

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed SOUL.md MEMORY.md config.yaml
var starters embed.FS

// Furnish makes the home if need be and copies in the starter files that it lacks.
func Furnish(home string) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return fmt.Errorf("make the home: %w; choose another with --home", err)
	}
	files, err := starters.ReadDir(".")
	if err != nil {
		return err
	}
	for _, file := range files {
		// Lstat, so that a link to a disk that is not mounted yet is left alone.
		_, err := os.Lstat(filepath.Join(home, file.Name()))
		if errors.Is(err, fs.ErrNotExist) {
			err = copyStarter(home, file.Name())
		}
		if err != nil {
			return fmt.Errorf("add %s to the home: %w; check that %s is writable", file.Name(), err, home)
		}
	}
	return nil
}

// copyStarter renames the file into place, so that nobody reads half of it.
func copyStarter(home, name string) error {
	data, err := starters.ReadFile(name)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(home, "."+name+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), filepath.Join(home, name))
}

// Starter returns the text that a new home has under a name, or "" if it has no such file.
func Starter(name string) string {
	data, _ := starters.ReadFile(name)
	return string(data)
}
