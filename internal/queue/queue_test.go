package queue

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"brolly/internal/chat"
	"brolly/internal/scope"
	"brolly/internal/store"
)

func TestAPanicOrADamagedItemDoesNotBlockItsLane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(filepath.Join(t.TempDir(), "brolly.db"), 0)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		inbox, by := NewInbox(db, slog.New(slog.DiscardHandler)), chat.Caller{Scope: scope.Owner, Address: chat.TerminalAt("")}
		if err := db.Write(func(tx *store.Tx) {
			for _, arg := range []string{"first", "panic", "damaged", "last"} {
				if item := inbox.Add(tx, SessionLane(by), Item{Caller: by, Arg: arg}); arg == "damaged" {
					items.Bucket.Put(tx, by.Scope, item.In().key(item.ID), []byte("{"))
				}
			}
		}); err != nil {
			t.Fatal(err)
		}
		happened := make(chan string, 10)
		if err := inbox.Start(t.Context(), []chat.Platform{chat.Terminal}, func(_ context.Context, item Item) error {
			if happened <- item.Arg; item.Arg == "panic" {
				panic("a bug")
			}
			return db.Write(func(tx *store.Tx) { inbox.Done(tx, item) })
		}, func(_ *store.Tx, item Item) { happened <- "retired " + item.Arg }); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Minute)
		inbox.Settle()
		close(happened)
		var got []string
		for event := range happened {
			got = append(got, event)
		}
		if want := []string{"first", "panic", "panic", "panic", "retired panic", "last"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
