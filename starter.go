// Package brolly holds the starter files of a new home.
package brolly

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"brolly/internal/plaintext"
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
			err = plaintext.WriteFile(filepath.Join(home, file.Name()), Starter(file.Name()))
		}
		if err != nil {
			return fmt.Errorf("add %s to the home: %w; check that %s is writable", file.Name(), err, home)
		}
	}
	return nil
}

// Starter returns the text that a new home has under a name, or "" if it has no such file.
func Starter(name string) string {
	data, _ := starters.ReadFile(name)
	return string(data)
}
