package daemon

import (
	"context"
	"errors"
	"io"
	"os"

	"brolly/internal/api"
	"brolly/internal/people"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
)

func (d *Daemon) importMemory(ctx context.Context, x api.Exchange[api.Whose, api.Progress]) error {
	// The file is read twice, and the caller's may be a pipe.
	spool, err := os.CreateTemp(d.Home, ".import")
	if err != nil {
		return err
	}
	defer spool.Close()
	if err := os.Remove(spool.Name()); err != nil {
		return err
	}
	if _, err := io.Copy(spool, x.Upload); err != nil {
		return err
	}
	var s scope.ID
	var prefs people.Prefs
	if err := d.DB.View(func(tx *store.Tx) (err error) {
		if s, err = d.scopeOf(tx, x.In); err == nil {
			prefs = d.People.Prefs(tx, s)
		}
		return err
	}); err != nil {
		return err
	}
	// Once the file has passed its check, an impatient caller must not leave half of it in.
	added, skipped, err := d.Memory.Import(context.WithoutCancel(ctx), s, spool, prefs.Location, func(done, total int) {
		_ = x.Send(api.Progress{Done: done, Total: total})
	})
	return errors.Join(err, x.Send(api.Progress{Added: added, Skipped: skipped}))
}

func (d *Daemon) searchMemory(ctx context.Context, q api.Query) ([]memory.Hit, error) {
	o, err := store.Read(d.DB, d.owner)
	if err != nil {
		return nil, err
	}
	return d.Memory.Search(ctx, memory.Query{Scope: scope.Owner, Household: true, Text: q.Text, Now: o.Now(), Limit: q.Limit})
}

func (d *Daemon) exportMemory(_ context.Context, x api.Exchange[api.Whose, memory.File]) error {
	var s scope.ID
	var pieces []memory.File
	if err := d.DB.View(func(tx *store.Tx) (err error) {
		if s, err = d.scopeOf(tx, x.In); err == nil {
			pieces = d.exported(tx, s)
		}
		return err
	}); err != nil {
		return err
	}
	for _, piece := range pieces {
		if err := x.Send(piece); err != nil {
			return err
		}
	}
	return d.Memory.Export(s, func(name, text string) error { return x.Send(memory.File{Name: name, Text: text}) })
}
