package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"brolly/internal/api"
	"brolly/internal/people"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools/lists"
	"brolly/tools/records"
)

// scopeOf finds the scope of a person or a group, by their id on a platform.
func (d *Daemon) scopeOf(tx *store.Tx, whose api.Whose) (scope.ID, error) {
	known := map[string]scope.ID{"": scope.Owner, string(scope.Owner): scope.Owner, string(scope.Household): scope.Household}
	for _, a := range d.People.Accounts(tx) {
		known[a.Key()], known[a.User.ID] = a.Person, a.Person
	}
	for _, g := range d.People.Groups(tx) {
		at := people.Actual(tx, g.Chat)
		known[at.String()], known[at.Chat] = g.Scope, g.Scope
	}
	if s := known[string(whose)]; s != "" {
		return s, nil
	}
	return "", fmt.Errorf("nobody with the id %q has used the bot; /people lists the ids", whose)
}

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

func (d *Daemon) exportMemory(_ context.Context, x api.Exchange[api.Whose, api.ExportedPiece]) error {
	var s scope.ID
	var pieces []api.ExportedPiece
	if err := d.DB.View(func(tx *store.Tx) (err error) {
		if s, err = d.scopeOf(tx, x.In); err == nil {
			pieces = d.keptBeside(tx, s)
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
	return d.Memory.Export(s, func(name, text string) error { return x.Send(api.ExportedPiece{Name: name, Text: text}) })
}

// keptBeside writes out a scope's jobs, lists and records, those that it has.
func (d *Daemon) keptBeside(tx *store.Tx, s scope.ID) (pieces []api.ExportedPiece) {
	var jobs, listed strings.Builder
	var entries []records.Entry
	prefs := d.People.Prefs(tx, s)
	for _, j := range schedules.List(tx, s) {
		fmt.Fprintf(&jobs, "## %s %d\n\n%s\n\n> %s\n\n", j.Kind, j.ID, j.Timing(prefs), strings.ReplaceAll(j.Subject(), "\n", "\n> "))
	}
	for _, l := range lists.All(tx, s, false) {
		fmt.Fprintf(&listed, "\n## %s\n\n", l.Name)
		for _, item := range l.Items(tx) {
			fmt.Fprintf(&listed, "- %s\n", item.Text)
		}
	}
	books, _ := records.Books(tx, s)
	for _, book := range books {
		entries = append(entries, records.In(tx, s, book)...)
	}
	if jobs.Len() > 0 {
		pieces = append(pieces, api.ExportedPiece{Name: "jobs.md", Text: "# Scheduled jobs\n\n" + jobs.String()})
	}
	if listed.Len() > 0 {
		pieces = append(pieces, api.ExportedPiece{Name: "lists.md", Text: "# Lists\n" + listed.String()})
	}
	if len(entries) > 0 {
		pieces = append(pieces, api.ExportedPiece{Name: "records.csv", Text: string(records.CSV(entries, prefs.Location))})
	}
	return pieces
}
