package daemon_test

import (
	"strings"
	"testing"
	"time"

	"brolly/internal/people"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/tools/lists"
	"brolly/tools/records"
)

const ownersName, membersName, guestsName = "User" + ownerID, "User" + memberID, "User" + strangerID

func TestASharedListIsOneInEveryChatButNeverBeforeGuests(t *testing.T) {
	tellOnBoth(t, func(w *world) {
		owner, member, guest := w.group("")
		owner.ask("/list shopping rice")
		w.member.ask("/list groceries tea, eggs")
		w.owner.ask("/list shopping eggs")
		w.owner.ask("/list shopping share")

		w.has(w.member.ask("/list shopping"), "tea", en("list.shared", "shopping"), "/list shopping merge")
		w.has(w.member.ask("/list shopping jam"), "/list shopping merge")
		w.has(w.owner.ask("/list shopping"), "!jam", "!merge")
		w.has(w.member.tap(en("shelf.merge")), en("shelf.merged", "shopping", 3))
		w.has(w.owner.ask("/list shopping"), en("list.title", anything, 3), "jam")
		w.member.ask("/undo")
		w.has(w.owner.ask("/list shopping"), "eggs", "!jam")
		w.has(w.member.ask("/list household/shopping oil"), en("list.added", en("list.shared", "shopping"), "oil"))
		w.has(w.member.ask("/list shopping rename to treats")+w.member.ask("/list treats"), "tea", "jam", "eggs")

		w.has(member.ask("/list shopping"), "rice", "!oil", en("shelf.not_here"))
		owner.ask("/group household on")
		owner.ask("/list shopping merge")
		w.has(w.member.ask("/list shopping"), "rice", "oil")
		w.owner.ask("/records expenses 12 EUR pills")
		w.owner.ask("/records expenses share")
		w.has(owner.ask("/records expenses entries"), "pills")
		owner.ask("/group open")
		guest.news()
		for _, line := range []string{"/list", "/list shopping", "/list household/shopping", "/records", "/records expenses entries"} {
			w.has(owner.ask(line)+guest.ask(line), "!oil", "!pills", "!rice")
		}

		w.has(w.owner.ask("/list shopping unshare")+w.owner.ask("/list shopping"), "eggs", "!oil", "!rice")
		w.has(w.member.ask("/list shopping"), "no longer shares", "oil", "!eggs")
		w.has(owner.ask("/list shopping"), "rice")
	})
}

func TestAListsNameMayHaveSeveralWordsAndALinkStaysWhole(t *testing.T) {
	tell(t, func(w *world) {
		url := "https://example.com/a,b;c?q=" + strings.Repeat("x", 600)
		w.owner.ask("/list read-later first")
		w.has(w.owner.ask("/list read later "+url+", second"), en("list.added", "read-later", listed(url, "second")))
		w.owner.ask("/list add Read Later third")
		w.has(w.owner.ask("/list read later"), url, en("list.title", "read-later", 4))
		w.has(w.owner.ask("/list read later "+strings.Repeat("x", 201)), en("list.too_long"))
		w.owner.afterPage(commandCall("/list read later share"))
		w.has(w.member.ask("/list read-later"), "!second")
		w.owner.ask("/records blood-pressure 120")
		w.has(w.owner.ask("/records blood pressure 110")+w.owner.ask("/records blood pressure"), en("records.total", "230"))

		owner, member, _ := w.group("")
		owner.ask("/list dinner +1")
		w.has(member.ask("/list dinner ＋1"), en("list.added", "dinner", membersName))
		w.has(member.ask("/list dinner +1"), en("list.had"))
		w.has(member.ask("/list dinner done +1"), en("list.ticked", "dinner", membersName))
		w.has(member.ask("/list dinner"), "• "+ownersName, "!"+membersName)
	})
}

func TestWhatWasStoredUnderTwoNamesIsReadAsOne(t *testing.T) {
	tell(t, func(w *world) {
		w.must(w.daemon.Current().DB.Write(func(tx *store.Tx) {
			book, list := store.NewBucket("records"), store.NewBucket("list_items")
			book.Put(tx, scope.Owner, "expenses\x0019991201T120000"+store.Key(901), []byte(`{"id":901,"book":"expenses","at":"1999-12-01T12:00:00Z","amount":"10","unit":"CNY"}`))
			book.Put(tx, scope.Owner, "支出\x0019991202T120000"+store.Key(902), []byte(`{"id":902,"book":"支出","at":"1999-12-02T12:00:00Z","amount":"5"}`))
			list.Put(tx, scope.Owner, "gifts\x00"+store.Key(901), []byte(`{"id":901,"list":"gifts","text":"scarf"}`))
			list.Put(tx, scope.Owner, "礼物\x00"+store.Key(902), []byte(`{"id":902,"list":"礼物","text":"book"}`))
		}))
		w.has(w.owner.ask("/records expenses last month"), en("records.total", "15 CNY", 2))
		w.has(w.owner.ask("/records expenses edit 902 7 #food yesterday"), "7 · food")
		w.has(w.owner.ask("/records expenses food last month"), en("records.total", "7 CNY", 1))
		w.owner.ask("/undo")
		w.has(w.owner.ask("/list gifts"), "scarf", "book")
		w.has(w.owner.ask("/list gifts done book")+w.owner.ask("/list gifts"), en("list.title", "gifts", 1))
		w.has(w.owner.ask("/records 支出 上个月"), "15 CNY")
		w.must(w.daemon.Current().DB.View(func(tx *store.Tx) error {
			by := w.daemon.Current().People.AtTerminal(tx)
			view, err := lists.Read(tx, by, "礼物")
			equal(w, "items", len(view.Items), 1)
			w.must(err)
			book, err := records.Open(tx, by, "开销")
			early := book.Overview(tx, w.daemon.Current().People.For(tx, by), time.Time{}, time.Date(1999, 12, 2, 0, 0, 0, 0, time.UTC), "month")
			equal(w, "entries", len(early.Entries), 1)
			return err
		}))
	})
}

func TestAHouseholdKeepsOneBookWithABudgetAndSettlesUp(t *testing.T) {
	tell(t, func(w *world) {
		w.member.ask("/records spending 9 EUR Zebra7731")
		w.owner.ask("/records expenses 70.01 EUR rent")
		w.owner.ask("/records expenses budget 100 a month")
		w.has(w.owner.ask("/records expenses share"), en("shelf.now_shared", "expenses"))
		w.has(w.member.ask("/records expenses"), en("records.total", "9 EUR"), "/records expenses merge")
		w.member.tap(en("shelf.merge"))
		w.member.ask("/undo")
		w.has(w.owner.ask("/records expenses entries"), "!Zebra")
		w.member.ask("/records expenses merge")
		w.has(w.owner.ask("/records expenses entries"), "Zebra7731 · "+membersName)

		w.has(w.member.ask("/records expenses 500 USD hotel split me"), "!⚠")
		w.has(w.member.ask("/records expenses 0.99 gum"), "0.99 EUR", en("records.budget_near", 80))
		w.has(w.owner.news(), en("records.budget_near", 80))
		w.restart()
		w.has(w.member.ask("/undo")+w.member.ask("/records expenses 1 gum"), "!⚠")
		w.has(w.member.ask("/records expenses edit last 21"), en("records.budget_reached", 100), en("record.was"))
		w.has(w.member.ask("/records expenses Sam paid 4"), en("records.who_is", "Sam"))
		w.has(w.owner.ask("/records expenses owes"), en("records.debt", membersName, ownersName, "20.00 EUR"), "!USD")
		w.has(w.member.ask("/records expenses I paid "+ownersName+" back 5"), membersName+" → "+ownersName, "!⚠")
		w.has(w.owner.ask("/records expenses owes"), en("records.debt", membersName, ownersName, "15.00 EUR"))
		w.owner.tap(en("records.settle_all"))
		w.has(w.owner.ask("/records expenses"), en("records.total", "100.01 EUR", 3))
		w.owner.ask("/records expenses people me, " + membersName + ", Sam")
		w.has(w.owner.ask("/records expenses owes"), en("records.square"))

		w.offFor(31 * 24 * time.Hour)
		w.has(w.owner.ask("/records expenses Sam paid 80"), en("records.budget_near", 80))
		w.member.ask("/forget Zebra7731")
		w.member.ask("/approve")
		w.has(w.owner.ask("/records expenses entries"), "gum", "!Zebra")
		w.has(w.owner.ask("/records expenses unshare")+w.owner.ask("/records expenses entries"), "rent", "!gum")
		w.has(w.member.ask("/records expenses entries"), "gum", "!rent")
		equal(w, "model calls", w.calls(), 0)
	})
}

func TestWhoPaidCanBeANickname(t *testing.T) {
	tell(t, func(w *world) {
		w.member.ask("/records expenses share")
		w.must(w.daemon.Current().DB.Write(func(tx *store.Tx) {
			for _, name := range []string{"mum", "妈妈"} {
				people.Nicknames.Put(tx, scope.Household, name, people.Nickname{Name: name, Person: scope.Person(1)})
			}
		}))
		w.has(w.owner.ask("/records expenses Mum paid 30 EUR"), "30 EUR · "+membersName)
		w.has(w.owner.ask("/records expenses owes"), en("records.debt", ownersName, membersName, "15.00 EUR"))
		w.has(w.owner.ask("/records 支出 我还给妈妈15"), ownersName+" → "+membersName)
	})
}

func TestABillIsSplitIntoAGroupsBookWhoeverPaid(t *testing.T) {
	tellOnBoth(t, func(w *world) {
		owner, member, guest := w.group("")
		owner.ask("/group open")
		w.has(owner.ask("/records trip 10 EUR split evenly"), en("records.split_how"))
		w.has(owner.ask("/records trip Sam paid 100 EUR for dinner split me, Sam, "+guestsName), en("record.split", listed(ownersName+" 33.33", "Sam 33.34", guestsName+" 33.33")))
		w.has(owner.ask("/records trip 1000 JPY taxi split me 2, sam 1"), en("record.split", listed(ownersName+" 667", "Sam 333")))
		for _, shares := range []string{"me 60%, Sam 30%", "me 0, Sam 1", "me, Sam, sam", "2:1"} {
			w.has(owner.ask("/records trip 5 split "+shares), en("records.split_how"))
		}
		guest.news()
		w.has(guest.ask("I paid Sam's bus", use("record_add", `{"book":"trip","amount":3,"split":"Sam"}`), text("ok")), "3 EUR · "+guestsName)
		member.news()
		w.has(member.ask("Sam paid 30", use("record_add", `{"book":"trip","amount":30,"paid_by":"Sam","split":"me, Sam"}`), text("ok")), "30 EUR · Sam")
		w.has(member.ask("/records trip who owes whom"),
			en("records.debt", ownersName, "Sam", "33.33 EUR"), en("records.debt", guestsName, "Sam", "30.33 EUR"),
			en("records.debt", membersName, "Sam", "15.00 EUR"), en("records.debt", "Sam", ownersName, "333 JPY"))
		w.has(member.ask("/records trip settle with Sam"), "15.00 EUR · "+membersName+" → Sam", "!"+ownersName)
		member.ask("/records trip settle all")
		member.ask("/undo")
		w.has(member.ask("/records trip owes"), "333 JPY", "30.33 EUR", "!15.00")
		w.has(member.ask("/records trip Sam paid rent 7"), "7 EUR · rent · Sam")
		w.owner.ask("/records flat Sam paid 30")
		w.has(w.owner.ask("/records flat 10")+w.owner.ask("/records flat owes"), en("records.debt", ownersName, "Sam", "10.00"))
		w.has(w.owner.ask("/records food 5 banana split")+w.owner.ask("/records food 2 split peas"), "5 · banana split", "2 · split peas")
	})
}

func TestWhatWasStoredInTraditionalChineseIsReadWithTheRest(t *testing.T) {
	tell(t, func(w *world) {
		w.must(w.daemon.Current().DB.Write(func(tx *store.Tx) {
			book, list := store.NewBucket("records"), store.NewBucket("list_items")
			book.Put(tx, scope.Owner, "開銷\x0019991201T120000"+store.Key(901), []byte(`{"id":901,"book":"開銷","at":"1999-12-01T12:00:00Z","amount":"10","unit":"塊"}`))
			list.Put(tx, scope.Owner, "購物\x00"+store.Key(901), []byte(`{"id":901,"list":"購物","text":"雞蛋"}`))
			list.Put(tx, scope.Owner, "购物\x00"+store.Key(902), []byte(`{"id":902,"list":"购物","text":"牛奶"}`))
		}))
		w.owner.ask("/lang en")
		w.owner.ask("/records 開銷 5塊 12月25號")
		w.has(w.owner.ask("/records expenses last month"), en("records.total", "15 CNY", 2))
		w.has(w.owner.ask("/list 購物"), "雞蛋", "牛奶")
	})
}
