package daemon_test

import (
	"compress/gzip"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"brolly/internal/backup"
	"brolly/internal/daemon"
)

func (p person) forget(words string) {
	p.w.Helper()
	p.ask("/forget " + words)
	p.w.has(p.tap(en("forget.yes")), en("forget.done"))
}

func TestWhatWasCutFromAMessageGoesWithIt(t *testing.T) {
	tell(t, func(w *world) {
		const start = "The surprise party is on the last Saturday of the month, and nobody else in the house may hear of it before then"
		w.owner.ask(start+strings.Repeat(", whatever they say", 20)+". It is at José's boathouse.", text("Noted."))
		w.owner.ask("/compact", text("A celebration is being planned in secret."))
		w.owner.ask("/new")
		w.owner.ask("when is the surprise party?", text("Soon."))
		w.has(w.sent(), "<recalled>", start)
		w.owner.ask("/remind in 9h " + strings.Repeat("order the cake and the candles, ", 12) + "for José")
		w.owner.forget("jose")
		equal(w, "files that hold a part", w.holders("last saturday")+w.holders("celebration")+w.holders("order the cake"), "")
		w.has(w.owner.ask("/log")+w.owner.ask("/sessions"), "when is the surprise party?")
	})
}

func TestWhatALaterTurnMadeFromRecalledWordsGoesWithThem(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("I was diagnosed with lymphoma", text("I am sorry."))
		w.owner.ask("/new")
		w.owner.ask("what do I have?", use("recall", `{"query":"diagnosed"}`), use("remember", `{"text":"Has blood cancer"}`), text("A tumour."))
		w.owner.ask("/new")
		w.wait(time.Minute)
		w.owner.ask("when was I diagnosed?", text("Your illness was found today."))
		w.has(w.sent(), "<recalled>", "lymphoma")
		w.owner.ask("/new")
		w.wait(time.Minute)
		w.owner.ask("search for my illness", use("recall", `{"query":"illness"}`), text("There is a note."))
		w.owner.ask("and the capital of Peru?", text("Lima."))
		w.has(w.owner.ask("/forget lymphoma"), "Has blood cancer", "A tumour.", "Your illness was found today.", "!Lima")
		w.has(w.owner.tap(en("forget.yes")), en("forget.done"))
		w.wait(time.Minute)
		equal(w, "files that hold any of it", w.holders("lymphoma")+w.holders("blood cancer")+w.holders("tumour")+w.holders("illness was found"), "")
		w.has(w.owner.ask("/log"), "Lima.")
	})
}

func TestForgettingWhatWasNeverSaidSaysSo(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/forget marmot")
		w.owner.tap(en("cancel"))
		w.owner.ask("hello")
		w.has(w.owner.ask("/forget marmot"), en("forget.ask_unseen", "marmot"))
		w.has(w.owner.tap(en("forget.yes")), en("forget.none_found"), no("forget.done"))
	})
}

func TestAPersonCanForgetWhatTheyShared(t *testing.T) {
	for _, words := range []string{"zebra7731", "everything"} {
		t.Run(words, func(t *testing.T) {
			tell(t, func(w *world) {
				w.member.ask("/share The safe code is Zebra7731")
				w.member.ask("/list shopping a note with Zebra7731")
				w.member.ask("/list shopping share")
				w.owner.ask("/list shopping eggs")
				w.owner.ask("/memory")
				w.owner.ask("/list shopping")
				w.owner.ask("what is the safe code?", both(use("recall", `{"query":"safe"}`), use("list", `{}`)), text("I'd rather not say."))
				w.member.forget(words)
				equal(w, "files that hold it", w.holders("zebra7731"), "")
				w.has(w.owner.tap("✓ eggs")+w.owner.ask("/log"), en("list.ticked", anything, "eggs"), "what is the safe code?")
			})
		})
	}
}

func TestForgettingASharedItemTakesNothingThatOthersWrote(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remind in 9h insulin")
		w.owner.ask("/remember insulin goes on the shopping list")
		w.owner.ask("do I need insulin when I go shopping?")
		w.member.ask("/list shopping insulin")
		w.member.ask("/list shopping share")
		w.member.forget("insulin")
		w.has(w.owner.ask("/reminders")+w.owner.ask("/memory"), job("kind.reminder", 1, "insulin"), "insulin goes on")
		w.owner.ask("and now?")
		w.has(w.sent(), "do I need insulin")
	})
}

func TestForgettingLeavesUnrelatedButtonsAndQuestionsWorking(t *testing.T) {
	tell(t, func(w *world) {
		w.write("workspace/a.txt", "old text")
		w.write("workspace/b.txt", "the locker code is marmot")
		w.owner.ask("tidy", both(use("write_file", `{"path":"a.txt","content":"new","mode":"replace"}`), use("write_file", `{"path":"b.txt","content":"new","mode":"replace"}`)))
		undoA, undoB := w.owner.button(en("undo")+" "+unticked(en("file.changed", "a.txt"))), w.owner.button(en("undo")+" "+unticked(en("file.changed", "b.txt")))
		w.owner.ask("/nag in 1m take the pill")
		w.wait(time.Minute)
		w.owner.afterPage(fetch(w.site.put("/wanted", "")))
		w.owner.ask("/forget marmot")
		w.has(w.owner.tap(en("forget.yes")), en("forget.none_found"))
		undoA(w.owner)
		w.has(w.owner.note(undoB(w.owner)), en("button.gone"))
		equal(w, "the files", w.read("workspace/a.txt")+"|"+w.read("workspace/b.txt"), "old text|new")
		w.has(w.owner.tap(en("reminder.done")), "take the pill")
		w.owner.tap(en("approval.allow"))
		w.has(w.site.visits(), "wanted")
	})
}

func TestTheCopyOfACalendarGoesWithItsWordsAndItsCalendar(t *testing.T) {
	tell(t, func(w *world) {
		w.publishCalendars()
		w.has(w.owner.ask("/agenda"), "Dentist")
		for _, name := range []string{"/mine.ics", "/family.ics"} {
			w.site.put(name, strings.ReplaceAll(calendarFile, "Dentist", "Barber"))
		}
		w.owner.forget("dentist")
		equal(w, "files that hold it", w.holders("dentist"), "")
		w.has(w.owner.ask("/agenda"), "Barber", "!Dentist")
		delete(w.settings, "calendars")
		w.restart()
		w.has(w.holders("barber"), "!cache")
	}, "calendars", withCalendars)
}

// inBackups returns all that the home's daily backups hold, and how many there are.
func (w *world) inBackups() (content string, count int) {
	paths, err := filepath.Glob(filepath.Join(w.home, "backups/*"))
	w.must(err)
	for _, path := range paths {
		w.must(backup.Verify(path))
		zipped, err := gzip.NewReader(strings.NewReader(w.read(filepath.Join("backups", filepath.Base(path)))))
		w.must(err)
		data, err := io.ReadAll(zipped)
		w.must(err)
		content += strings.ToLower(string(data))
	}
	return content, len(paths)
}

func TestForgottenWordsLeaveEveryCopyThatBrollyMade(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remember the gate code is marmot")
		w.owner.ask("marmot, and I like plums")
		w.owner.ask("/remember I keep bees")
		w.wait(11 * time.Minute)
		w.stop()
		first, err := filepath.Glob(filepath.Join(w.home, "backups/*"))
		w.must(err)
		_, err = backup.Restore(first[0], w.home, true, daemon.CatchUp)
		w.must(err)
		w.wait(24 * time.Hour)
		w.start()
		w.wait(11 * time.Minute)
		w.write("backups/brolly-19991231-000000.tar.gz", "a broken backup with marmot")
		w.write("brolly.db.format-1", "marmot")
		w.has(w.holders("marmot"), "before-restore")

		w.owner.ask("/forget marmot")
		w.killAt.Store(w.commits.Load() + 2) // the tap is stored, and then the home's own records go
		w.owner.button(en("forget.yes"))(w.owner)
		w.wait(5 * time.Second)
		w.crash()
		w.has(w.owner.news(), en("forget.done"))
		content, count := w.inBackups()
		w.has(content, "i keep bees", "!marmot")
		equal(w, "backups", count, 2)
		equal(w, "files that hold it", w.holders("marmot"), "")
	}, "backup", "{keep: 5}")
}

func TestASummaryExpiresWithItsMessages(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("the gate code is marmot")
		w.owner.ask("/compact", text("They told me of a rodent."))
		w.offFor(20 * 24 * time.Hour)
		w.owner.ask("still here")
		w.offFor(11 * 24 * time.Hour)
		w.wait(11 * time.Minute)
		w.owner.ask("and now?")
		w.has(w.sent()+w.owner.ask("/sessions"), "still here", "!rodent", "!marmot")
	}, "history_days", "30")
}

func TestASharedSecretGoesFromOthersChatsEvenAfterItWasTakenOff(t *testing.T) {
	for _, words := range []string{"Zebra7731", "everything"} {
		tellOn(t, "telegram", func(w *world) {
			w.owner.ask("/list shopping share")
			w.member.ask("/list shopping Zebra7731")
			w.member.ask("/share The safe code is Zebra7731")
			w.owner.ask("what is the safe code?", text("It is Zebra7731."))
			w.owner.ask("and the capital of Peru?", text("Lima."))
			w.member.ask("/undo")
			w.owner.ask("/list shopping done zebra")
			w.member.forget(words)
			equal(w, "files that hold it", w.holders("Zebra7731"), "")
			w.owner.ask("thanks")
			w.has(w.sent(), "Lima.")
		})
	}
}

func TestAnswersAndFactsMadeFromAMessageGoWithIt(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("my diagnosis is Zebra7731", use("remember", `{"text":"Sees a specialist"}`), text("A rare illness, I am sorry."))
		w.owner.ask("I keep bees", text("Honey, then."))
		w.owner.ask("/compact", text("They talked.\nFACTS:\nHas a chronic condition\nKeeps bees"))
		w.has(w.owner.ask("/forget Zebra7731"), "chronic condition", "Sees a specialist", "!bees")
		w.owner.tap(en("forget.yes"))
		equal(w, "files that hold them", w.holders("chronic")+w.holders("specialist")+w.holders("rare illness"), "")
		w.has(w.read("MEMORY.md")+w.read("brolly.db"), "Keeps bees", "Honey, then.")
	})
}

func TestForgettingShowsTheSettingsThatItWouldClear(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/persona You are Momo. Never mention Varbo.")
		w.has(w.owner.ask("/city Shanghai"), "✓")
		w.has(w.owner.ask("/forget Shanghai"), en("setting.city")+": Shanghai", "!Momo")
		w.has(w.owner.ask("/forget Varbo"), en("setting.persona")+": You are Momo", "!Shanghai")
		w.owner.tap(en("forget.yes"))
		w.has(w.owner.ask("/persona"), "!Varbo")
		w.has(w.owner.ask("/city"), "Shanghai")
	})
}
