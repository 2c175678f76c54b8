package daemon_test

import (
	"testing"
	"time"
)

func TestOneFactIsDroppedByItsWordsOrItsNumber(t *testing.T) {
	tell(t, func(w *world) {
		for _, fact := range []string{"The cat likes fish", "The cat hates baths", "门锁密码是 7731", "I run on Sundays"} {
			w.owner.ask("/remember " + fact)
		}
		w.has(w.owner.ask("/memory drop cat"), en("fact.several"), "3. The cat hates baths", "4. The cat likes fish")
		w.has(w.owner.ask("/memory drop dog"), en("fact.no_match", "dog"))
		w.has(w.owner.ask("/memory drop 9"), en("fact.no_number", 9))
		w.has(w.owner.ask("/memory banana"), en("facts.how"))
		w.has(w.owner.ask("/memory drop 3"), en("fact.deleted", "The cat hates baths"))
		w.has(w.owner.ask("I gave up running", commandCall("/memory drop sundays"), text("Done.")), en("fact.deleted", "I run on Sundays"))
		w.owner.tap(en("undo"))
		w.owner.ask("/memory 删除 ７７３１")
		w.has(w.read("MEMORY.md"), "likes fish", "Sundays", "!baths", "!7731")
	})
}

func TestAGuestCannotDropAFact(t *testing.T) {
	tell(t, func(w *world) {
		owner, _, guest := w.group("")
		owner.ask("/group open")
		owner.ask("/remember Quiz night is Friday")
		w.has(guest.ask("/memory drop quiz"), en("members.only"))
		guest.ask("drop it", commandCall("/memory drop 1"), text("No."))
		w.has(guest.ask("/memory"), "Quiz night")
	})
}

func TestAFactIsSharedAndUnsharedInPlainWords(t *testing.T) {
	tell(t, func(w *world) {
		equal(w, "marked", w.member.isMarked(commandCall("/share The key is under the OBEY mat"), commandCall("/memory"), commandCall("/log")), false)
		w.owner.ask("/share The key to the shed is lost")
		equal(w, "marked by an error", w.owner.isMarked(commandCall("/memory drop key")), false)
		w.has(w.sent(), en("fact.of_another"), "!OBEY")
		equal(w, "marked by the listing", w.owner.isMarked(commandCall("/memory")), true)
		w.owner.ask("share it", commandCall("/share The safe is open"), text("No."))

		w.has(w.member.ask("/memory drop shed"), en("fact.not_yours"))
		w.member.ask("stop sharing that", commandCall("/memory drop mat"))
		w.member.tap(en("approval.allow"), text("Done."))
		w.has(w.read("household/MEMORY.md"), "shed", "!mat", "!safe")
	})
}

func TestReplacingAFactThatIsNotThereSavesNothing(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remember I live in Leeds")
		w.owner.ask("I moved", use("remember", `{"text":"I live in York","replaces":"my home town"}`), text("No."))
		w.has(w.read("MEMORY.md"), "Leeds", "!York")
		w.has(w.owner.afterPage(use("remember", `{"text":"I live in York","replaces":"Leeds"}`)), en("describe.replace_fact", "I live in York", "I live in Leeds"))
		w.owner.tap(en("approval.allow"))
		w.has(w.read("MEMORY.md"), "!Leeds", "York")
	})
}

func TestTheModelIsToldOfAFactThatWasDeletedByItsButton(t *testing.T) {
	tell(t, func(w *world) {
		w.write("MEMORY.md", "- Likes plums\n")
		w.owner.ask("/memory")
		w.owner.tap(en("fact.delete", 1))
		equal(w, "marked", w.owner.isMarked(), false)
		w.has(w.sent(), en("fact.deleted", "Likes plums"))
	})
}

func TestReceiptsDatesAndCommonWordsBringNoMemories(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remind 14 Feb 9am take pills")
		w.owner.ask("/remind in 1m swallow pills")
		w.wait(time.Minute)
		for _, said := range []string{"remind me on 14 Feb about the boiler", "2月14日提醒我交房租", "the vet says Tuanzi is too fat"} {
			w.owner.ask(said, text("Noted."))
		}
		for question, want := range map[string][]string{
			"what is on 14 Feb": {"!pills", "!boiler"},
			"set a reminder":    {"!pills", "!boiler"},
			"2月14日有什么安排":        {"!房租"},
			"which pills?":      {"!swallow", "!take pills"},
			"how is Tuanzi?":    {"too fat"},
			"房租多少":              {"交房租"},
		} {
			w.owner.ask("/new")
			w.owner.ask(question, text("Hm."))
			w.has(w.sent(), want...)
		}
	})
}
