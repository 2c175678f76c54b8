package store

import (
	"fmt"

	"brolly/internal/scope"
)

// migration takes the stored format one version on.
type migration func(*Tx)

// migrations is in order: the first takes format 1 to 2. Add to it only.
var migrations []migration

var meta = NewTable[int]("meta")

func (db *DB) migrate(steps []migration) error {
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
		steps = nil
	default:
		if err := db.CopyTo(fmt.Sprintf("%s.format-%d", db.path, stored)); err != nil {
			return fmt.Errorf("cannot keep a copy before upgrading the database: %w; free some space and start again", err)
		}
		steps = steps[stored-1:]
	}
	return db.Write(func(tx *Tx) {
		for _, step := range steps {
			step(tx)
		}
		meta.Put(tx, scope.System, "version", latest)
	})
}
