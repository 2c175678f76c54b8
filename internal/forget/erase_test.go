package forget

import (
	"strings"
	"testing"
	"time"

	"brolly/internal/chat"
	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory"
)

func TestWordsGoFromFactsHistoryAndFeaturesAndTheRestStays(t *testing.T) {
	h := newHome(t)
	h.remember(ann, "My MARMOT bites")
	h.remember(ann, "I keep bees")
	h.talk(ann, said("where is the Marmot?"), said("what is for dinner?"))
	h.addMotto(ann, "a marmot a day")
	h.addMotto(ann, "waste not")
	h.forget(ann, "marmot")
	h.wantGone("marmot")
	h.wantKept("I keep bees", "what is for dinner?", "waste not")
}

func TestTheSameWordsStayInAnotherScope(t *testing.T) {
	h := newHome(t)
	h.remember(ann, "Ann has a marmot")
	h.remember(bo, "Bo has a marmot")
	h.talk(bo, said("my marmot is ill"))
	h.addMotto(bo, "a marmot a day")
	h.forget(ann, "marmot")
	h.wantGone("Ann has")
	h.wantKept("Bo has a marmot", "my marmot is ill", "a marmot a day")
}

func TestTheAnswerToAMessageAndTheFactSavedFromItGoThoughTheyLackTheWords(t *testing.T) {
	h, saving := newHome(t), replied("")
	saving.Calls = []llm.Call{{Name: "remember", Arguments: `{"text":"Owns a rodent"}`}}
	h.talk(ann, said("I bought a marmot"), saving, replied("They whistle."), said("I keep bees"), replied("Honey, then."))
	h.remember(ann, "Owns a rodent")
	h.forget(ann, "marmot")
	h.wantGone("rodent", "whistle")
	h.wantKept("Honey, then.")
}

func TestACopyThatWasCutShortBeforeTheWordsGoes(t *testing.T) {
	h := newHome(t)
	long := "The surprise party is on Saturday" + strings.Repeat(", whatever they say", 20) + ", at the boathouse"
	h.talk(ann, said(long))
	h.must(h.DB.Write(func(tx *store.Tx) {
		memory.Log(tx, ann.Scope, memory.Logged{At: time.Now(), What: memory.Asking, Text: plaintext.Line(long, 100)})
	}))
	h.forget(ann, "boathouse")
	h.wantGone("surprise party")
}

func TestOnlyItsAuthorCanForgetASharedFact(t *testing.T) {
	h := newHome(t)
	h.share(ann, "The safe is upstairs")
	h.share(bo, "The safe is heavy")
	h.forget(ann, "safe")
	h.wantGone("upstairs")
	h.wantKept("The safe is heavy")
}

func TestCopiesOfASharedFactLeaveOtherChatsAndWhatOthersTypedStays(t *testing.T) {
	h, question := newHome(t), said("does the marmot have a code?")
	h.share(ann, "The marmot's code is 4417")
	question.Shared = "2000-01-01 household fact: The marmot's code is 4417"
	h.talk(bo, question, replied("Yes, 4417 opens the marmot."), said("and the capital of Peru?"), replied("Lima."))
	h.forget(ann, "marmot")
	h.wantGone("code is 4417", "4417 opens")
	h.wantKept("does the marmot have a code?", "Lima.")
}

func TestEverythingErasesOneScopeAndWhatItsPersonShared(t *testing.T) {
	h, settings := newHome(t), store.NewBucket("unlisted_settings")
	for name, by := range map[string]chat.Caller{"ann": ann, "bo": bo} {
		h.remember(by, name+"'s fact")
		h.share(by, name+"'s shared note")
		h.talk(by, said(name+"'s message"))
		h.must(h.DB.Write(func(tx *store.Tx) { settings.Put(tx, by.Scope, "key", []byte(name+"'s setting")) }))
	}
	h.forget(ann, "Everything")
	h.wantGone("ann's")
	h.wantKept("bo's fact", "bo's shared note", "bo's message", "bo's setting")
}

func TestErasingAGroupLeavesWhatItsPeopleSharedWithTheHousehold(t *testing.T) {
	h, inGroup := newHome(t), ann
	inGroup.Scope, inGroup.Address.Group = scope.Group(1), true
	h.remember(inGroup, "We sail on Fridays")
	h.share(ann, "The bins go out on Tuesday")
	h.forget(inGroup, "everything")
	h.wantGone("We sail")
	h.wantKept("The bins go out")
}

func TestTheWordsAreNotLeftInTheDatabasesFreePages(t *testing.T) {
	h := newHome(t)
	h.addMotto(ann, strings.Repeat("a marmot a day, ", 10_000))
	h.forget(ann, "marmot")
	h.wantGone("marmot")
}

func TestALongerNameStaysWhenAShorterOneGoes(t *testing.T) {
	h := newHome(t)
	h.remember(ann, "Met Daniel")
	h.remember(ann, "Met Danielle")
	h.must(h.DB.Write(func(tx *store.Tx) {
		memory.Log(tx, ann.Scope, memory.Logged{At: time.Now(), What: memory.Doing, Text: "Met Danielle for lunch"})
	}))
	h.forget(ann, "Daniel")
	h.wantGone("Met Daniel (", "Met Daniel\n")
	h.wantKept("- Met Danielle", "Met Danielle for lunch")
}

func recalling(message, recalled string) memory.Entry {
	e := said(message)
	e.Recalled = "2000-01-01 " + recalled
	return e
}

func saves(fact string) memory.Entry {
	e := replied("")
	e.Calls = []llm.Call{{Name: "remember", Arguments: `{"text":"` + fact + `"}`}}
	return e
}

func TestAFactIsFollowedThroughTheTurnsThatRecalledIt(t *testing.T) {
	h := newHome(t)
	h.talk(ann,
		recalling("what does it eat?", "saved fact: Owns a rodent"), saves("Buys hay weekly"), replied("Grass."),
		recalling("what is my pet?", "user: I bought a marmot"), saves("Owns a rodent"), replied("A whistler."))
	h.remember(ann, "Owns a rodent")
	h.remember(ann, "Buys hay weekly")
	h.wantAsked("marmot", "Owns a rodent", "Buys hay weekly", "Grass.", "A whistler.")
	h.forget(ann, "marmot")
	h.wantGone("rodent", "hay weekly", "Grass.", "whistler")
	h.wantKept("what does it eat?", "what is my pet?")
}

func TestWhatATurnWasToldStaysThoughItRecalledTheWords(t *testing.T) {
	h := newHome(t)
	h.talk(ann, said("hello"), replied("Glad to be of help to you. Ask away."),
		recalling("Tilda has piano on Tuesdays", "user: Tilda wants a marmot"), saves("Tilda has piano lessons on Tuesdays"), replied("Glad to be of help to you."),
		recalling("how big is Peru?", "Marmot: we fly to Peru"), replied("Very big."))
	h.remember(ann, "Tilda has piano lessons on Tuesdays")
	h.must(h.DB.Write(func(tx *store.Tx) {
		memory.Log(tx, ann.Scope, memory.Logged{At: time.Now(), What: memory.Asking, Text: memory.Exchange("hello", "Glad to be of help to you. Ask away.")})
	}))
	h.forget(ann, "marmot")
	h.wantKept("- Tilda has piano lessons", "Very big.", "hello → Glad")
}

func TestAFactFromASummaryGoesWithTheReplyThatItRepeats(t *testing.T) {
	h, last := newHome(t), replied("Honey, then.")
	last.Inferred = "Owns a rodent\nKeeps bees"
	h.talk(ann, recalling("what is my pet?", "user: I bought a marmot"), replied("A rodent, unlike bees."), said("I keep bees"), last)
	h.remember(ann, "Owns a rodent")
	h.remember(ann, "Keeps bees")
	h.forget(ann, "marmot")
	h.wantGone("rodent")
	h.wantKept("- Keeps bees")
}

func TestACopyOfAReplyGoesWithItHoweverShort(t *testing.T) {
	h, shown := newHome(t), store.NewTable[string]("shown_replies")
	h.Data = append(h.Data, memory.Data{Match: memory.NoMatches, Forget: func(tx *store.Tx, t memory.Target) { shown.DeleteIf(tx, t.Scope, t.Derived) }})
	h.talk(ann, recalling("what is my pet?", "user: I bought a marmot"), replied("A rodent."), replied("It whistles at dawn."))
	h.must(h.DB.Write(func(tx *store.Tx) {
		for _, text := range []string{"A rodent.", "brolly: It whistles at dawn.", "It whistles at dusk."} {
			shown.Put(tx, ann.Scope, text[len(text)-3:], text)
		}
	}))
	h.forget(ann, "marmot")
	h.wantGone("rodent", "dawn")
	h.wantKept("dusk")
}
