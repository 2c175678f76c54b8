package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"brolly/internal/store/scope"
)

// migration takes the stored format one version on. It works in as many
// transactions as it needs, and so must be safe to run again after a kill.
type migration func(*DB) error

// migrations is in order: the first takes format 1 to 2. Add to it only.
var migrations = []migration{toFormat2}

var meta = NewTable[int]("meta")

// copySuffix, with a format's number after it, names the copy that is kept before a migration.
const copySuffix = ".format-"

// RemoveCopies deletes the copies of a home's database that were kept before a migration or a salvage.
func RemoveCopies(home string) error {
	entries, err := os.ReadDir(home)
	for _, entry := range entries {
		if path := filepath.Join(home, entry.Name()); strings.HasPrefix(path, Path(home)+copySuffix) || path == Path(home)+damagedSuffix {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func (db *DB) migrate(steps []migration, lost bool) error {
	latest := len(steps) + 1
	stored, err := Read(db, func(tx *Tx) int {
		stored, _ := meta.Get(tx, scope.System, "version")
		return stored
	})
	switch {
	case err != nil || stored == latest:
		return err
	case stored > latest:
		return fmt.Errorf("%s has format %d and this brolly reads up to %d; install a newer brolly", db.path, stored, latest)
	case stored == 0:
		return db.Write(func(tx *Tx) {
			meta.Put(tx, scope.System, "version", latest)
			if lost {
				damages.Put(tx, scope.System, "", Damage{At: time.Now(), Lost: true})
			}
		})
	}
	if err := db.CopyTo(fmt.Sprint(db.path, copySuffix, stored)); err != nil {
		return fmt.Errorf("cannot keep a copy before upgrading the database: %w; free some space and start again", err)
	}
	for version := stored; version < latest; version++ {
		if err := steps[version-1](db); err != nil {
			return fmt.Errorf("cannot upgrade the database: %w; mend that and start again", err)
		}
		if err := db.Write(func(tx *Tx) { meta.Put(tx, scope.System, "version", version+1) }); err != nil {
			return err
		}
	}
	return nil
}
