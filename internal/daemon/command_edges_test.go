package daemon_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestARenamingToANameThatCannotBeUsedSaysWhy(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/list a b")
		w.owner.ask("/records bk 5")
		w.owner.exchange(
			exchange{"/list a rename to things to pack for the summer holiday", en("list.no_name", 30)},
			exchange{"/list a rename to household/x", en("shelf.not_shared", "x")},
			exchange{"/records bk rename to things to pay for the summer holiday", en("record.too_long", 30, 500)},
			exchange{"/records bk rename to household/x", en("shelf.not_shared", "x")},
			exchange{"/list a", "• b"},
		)
	})
}

func TestAUnitThatNoEntryCouldHaveIsRefusedWhenItIsChosen(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/records bk 5")
		for _, start := range []string{"/records bk unit ", "/records bk budget 50 ", "/checkin every day 9pm How far? | ", "/checkin every day 9pm How far? | bk | "} {
			for _, length := range []int{31, 40} {
				w.owner.exchange(exchange{start + strings.Repeat("u", length), en("record.too_long", 30, 500)})
			}
			w.owner.exchange(exchange{start + strings.Repeat("u", 30), "✓"})
		}
		w.has(w.owner.ask("/records bk 6"), "✓")
	})
}

func TestAListThatUnsharingTookPastItsLimitLosesNothing(t *testing.T) {
	tell(t, func(w *world) {
		numbered := func(prefix string, count int) (text string) {
			for i := range count {
				text += fmt.Sprint(prefix, i, ", ")
			}
			return text
		}
		w.member.ask("/list s " + numbered("m", 200))
		w.owner.ask("/list s share")
		w.member.ask("/list household/s " + numbered("h", 50))
		w.owner.ask("/list s unshare")
		w.has(w.member.ask("/list s more"), en("list.full", 200, 50))
		for _, change := range []string{"done h7", "clear", "rename to t"} {
			w.has(w.member.ask("/list s "+change), "✓")
			w.has(w.member.ask("/undo"), en("list.undone", anything))
			w.has(w.member.ask("/list s"), en("list.title", "s", 250))
		}
	})
}

func TestChineseVerbsTickOffAsRemoveDoes(t *testing.T) {
	tell(t, func(w *world) {
		shopping := zh("list.shopping")
		for _, verb := range []string{"删除", "删掉", "去掉", "移除", "划掉", "勾掉", "完成"} {
			w.owner.ask("/list 购物 eggs，鸡蛋，面包")
			w.owner.exchange(
				exchange{"/list 购物 " + verb + " 牛奶", zh("list.not_on", shopping, shopping)},
				exchange{"/list 购物 " + verb + " eggs", zh("list.ticked", shopping, "eggs")},
				exchange{"/list 购物 " + verb + "鸡蛋", zh("list.ticked", shopping, "鸡蛋")},
			)
		}
		w.has(w.owner.ask("/list 购物 删除旧照片"), zh("list.added", shopping, "删除旧照片"))
		w.has(w.owner.ask("/list 购物 添加 删除 邮件"), zh("list.added", shopping, "删除 邮件"))
	})
}

func TestChangingAReminderMovesItOrSaysHowToRewordIt(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remind tomorrow 9am pills")
		w.owner.exchange(
			exchange{"/reminders edit 1 vitamins", en("job.reword_how", 1)},
			exchange{"/reminders edit 1", en("job.reword_how", 1)},
			exchange{"/reminders change 1 vitamins at 8pm", en("job.reword_how", 1)},
			exchange{"/reminders change 1 tomorrow 10am", "10:00"},
			exchange{"/reminders change 1 to tomorrow 7am", "07:00"},
			exchange{"/reminders 改 1 明天上午十一点", "11:00"},
			exchange{"/reminders 修改 1 到后天下午三点", "15:00"},
			exchange{"/reminders 修改 1 吃维生素", zh("job.reword_how", 1)},
		)
	})
}

func TestAChineseWordAmongEnglishOnesKeepsTheLanguage(t *testing.T) {
	tell(t, func(w *world) {
		w.member.ask("你好")
		w.has(w.owner.ask("/name User1002 mum 妈妈"), en("name.changed", anything))
		for _, items := range []string{"豆腐", "eggs, 酱油", "白菜，生抽, 老干妈"} {
			w.has(w.owner.ask("/list shopping "+items), en("list.added", "shopping", anything))
			w.has(w.member.ask("/list shopping "+items), zh("list.added", zh("list.shopping"), anything))
		}
		w.owner.ask("buy some 豆腐", text("Yes."))
		w.has(w.owner.ask("/sessions"), en("sessions.title"))
		w.has(w.owner.ask("/remind @mum 明天上午九点 吃药"), "提醒")
	})
}

func TestAnOwnerWhoHasNotWrittenIsNotShownAsANumber(t *testing.T) {
	tell(t, func(w *world) {
		w.has(w.member.ask("/tell Zed hello"), "owner", "!"+ownerID)
		w.member.ask("/records trip share")
		w.has(w.member.ask("/records trip 10 EUR split evenly"), "owner 5", "!"+ownerID)
	})
}

func TestTheFirstBackupComesTenMinutesAfterTheStart(t *testing.T) {
	tell(t, func(w *world) {
		for want, wait := range []time.Duration{9 * time.Minute, 2 * time.Minute} {
			w.wait(wait)
			made, err := filepath.Glob(filepath.Join(w.home, "backups", "*"))
			w.must(err)
			equal(w, "backups", len(made), want)
		}
	}, "backup", "{keep: 3}")
}
