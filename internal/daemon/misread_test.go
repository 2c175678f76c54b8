package daemon_test

import "testing"

func TestMergingSharesNothingIfTheHouseholdHasNoneOfTheName(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/lang en")
		w.owner.ask("/records salary 5000 EUR")
		w.owner.ask("/list gifts scarf")
		for _, line := range []string{"/records salary merge", "/records merge salary", "/records salary 合併"} {
			w.has(w.owner.ask(line), en("shelf.nothing_to_merge", "/records", "salary"))
		}
		for _, line := range []string{"/list gifts merge", "/list merge gifts", "/list gifts merge it with the family", "/list gifts 合并"} {
			w.has(w.owner.ask(line), en("shelf.nothing_to_merge", "/list", "gifts"))
		}
		w.has(w.member.ask("/list gifts")+w.member.ask("/records salary"), "!scarf", "!5000")
	})
}

func TestCommandsAreReadInTraditionalChineseAndKeepWhatWasTyped(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/lang en")
		w.owner.ask("/list 購物 雞蛋，麵包，醬油")
		w.owner.ask("/list 購物 刪除 麵包")
		w.owner.ask("/list 购物 完成 鸡蛋")
		w.has(w.owner.ask("/list shopping"), "醬油", "!雞蛋", "!麵包", "!刪除")
		w.has(w.owner.ask("/list 購物 改名為 派對"), en("shelf.renamed", "派對"))

		w.has(w.owner.ask("/records 支出 預算 3000"), en("records.budget_warns"))
		w.has(w.owner.ask("/records 支出 取消預算"), "!"+en("records.budget_warns"), "✓")
		w.owner.ask("/records 開銷 35塊 午飯")
		w.has(w.owner.ask("/records 支出 明細"), "35 CNY", "午飯", "!3000")

		w.owner.ask("/remind every day at 9 water the plants")
		w.has(w.owner.ask("/reminders 暫停 1"), "water the plants", "!"+en("jobs.how"))

		w.owner.ask("/remember 護照在抽屜裡")
		w.has(w.owner.ask("/memory drop 护照"), "護照在抽屜裡")
		w.has(w.owner.ask("/memory"), en("facts.none"))
	})
}

func TestTwoEntriesInOneCommandAreRefused(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/lang en")
		for _, text := range []string{
			"12 EUR taxi, 30 EUR dinner", "12 taxi, 30 dinner", "12 taxi\n30 dinner", "12 taxi; $30 dinner", "12 taxi and 30 dinner",
			"12 taxi, dinner 30", "12 taxi yesterday, 30 dinner", "12 taxi, 30 market", "12 taxi #travel, 30 dinner #food",
			"12 午饭，30 晚饭", "12午饭，30晚饭", "12元午饭 30元晚饭", "12 午飯、晚飯30", "12元，30元",
		} {
			w.has(w.owner.ask("/records expenses "+text), en("records.holds_two"))
		}
		for _, note := range []string{
			"taxi, 2 people", "dinner at 7, with Bo", "dinner, at 7", "taxi, 7:30", "taxi, 15 km", "coffee and 2 croissants", "fruit (pears, 3 apples)",
			"hotel, room 12", "shoes, 20% off", "2 coffees", "iPhone 15 case", "bread, milk, eggs", "午饭，2人", "打车，15公里", "酒店，2晚",
		} {
			w.has(w.owner.ask("/records expenses 12 EUR "+note), "✓", note)
		}
		w.has(w.owner.ask("/records expenses edit last 48 and 5 50"), en("records.holds_two"))
		w.has(w.owner.ask("/records expenses edit last note taxi, 30 dinner"), "✓")
	})
}
