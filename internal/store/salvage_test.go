package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"brolly/internal/store/scope"
)

func TestSalvageLosesOnlyTheDamagedPages(t *testing.T) {
	const records, perPage = 2000, 40
	path, page := filepath.Join(t.TempDir(), "brolly.db"), os.Getpagesize()
	db, err := Open(path, 0)
	must(t, err)
	must(t, errors.Join(db.Write(func(tx *Tx) {
		for range records {
			id := notes.NextID(tx)
			notes.Put(tx, scope.Owner, Key(id), fmt.Sprintf("note %04d %0100d", id, 0))
		}
	}), db.Close()))
	sound, err := os.ReadFile(path)
	must(t, err)
	for _, hit := range [][]int{{1}, {700}, {records}, {300, 900, 1500}} {
		data := bytes.Clone(sound)
		for _, note := range hit {
			at := bytes.Index(sound, fmt.Appendf(nil, "note %04d", note)) / page * page
			copy(data[at:], bytes.Repeat([]byte{0xAB}, page))
		}
		must(t, os.WriteFile(path, data, 0o600))
		must(t, Salvage(path))
		db, err := Open(path, 0)
		must(t, err)
		report, err := db.Verify()
		must(t, err)
		must(t, db.Write(func(tx *Tx) {
			lost := records - len(notes.List(tx, scope.Owner, ""))
			if lost < len(hit) || lost > len(hit)*perPage*page/4096 || !report.Damage.Salvaged || notes.NextID(tx) != records+1 {
				t.Errorf("with the pages of %v damaged, %d records are lost: %+v", hit, lost, report)
			}
		}))
		must(t, db.Close())
		if kept, _ := os.ReadFile(path + damagedSuffix); !bytes.Equal(kept, data) {
			t.Error("the damaged file was not kept")
		}
	}
}
