package daemon_test

import (
	"strings"
	"testing"
	"time"

	"brolly/bot/platforms"
	"brolly/internal/chat"
	"brolly/internal/fake/fakechat"
	"brolly/internal/fake/fakepager"
)

// These stories are told on a platform with no buttons, edits or typing, where the bot has two
// accounts. Both number their rooms and messages alike, so that any mix-up shows.

func init() { platforms.All = append(platforms.All, &fakepager.Driver{}) }

const (
	homePassword, workPassword = "dummy-home-password", "dummy-work-password"

	homeLogin = "{name: home, password: " + homePassword + "}"
	workLogin = "{name: work, password: " + workPassword + "}"
	onPager   = "{url: '{pager}', owner: '@Ann:pager', allow: ['@bob:pager'], groups: ['!family:pager'], accounts: [" + homeLogin + ", " + workLogin + "]}"
)

func (w *world) paging(user, account, room string) person {
	return person{w, w.pager, user, chat.Address{Platform: fakepager.Platform, Account: account, Chat: room}, new(int)}
}

func tellOnPager(t *testing.T, story func(*world), settings ...string) {
	t.Parallel()
	tellOn(t, fakepager.Platform, func(w *world) {
		w.owner, w.member, w.alien = w.paging("@Ann:pager", "home", "!r/1"), w.paging("@bob:pager", "work", "!r/1"), w.paging("@eve:pager", "work", "!r/2")
		story(w)
	}, settings...)
}

func TestAnApprovalIsAnsweredByNumber(t *testing.T) {
	tellOnPager(t, func(w *world) {
		run := use("run_command", `{"command":"echo tea","host":true}`)
		w.has(w.owner.ask("run it", run), "1: Allow", "2: Deny")
		w.has(w.member.ask("1"), "echo: 1")
		w.crash()
		w.has(w.owner.ask("1", text("Ran.")), "Ran.")
		w.has(w.results(), "tea")

		w.owner.ask("again", run)
		w.has(w.owner.ask("２", text("Not run.")), "Not run.")
		w.has(w.results(), "!tea")
	})
}

func TestUndoIsAnsweredByNumber(t *testing.T) {
	tellOnPager(t, func(w *world) {
		w.has(w.owner.ask("/remember my cat bites"), "1: Undo")
		w.owner.ask("1")
		w.has(w.read("MEMORY.md"), "!bites")
		equal(w, "model calls", w.calls(), 0)

		w.owner.ask("/remember my dog barks")
		receipt := w.owner.last().ID
		w.owner.ask("add eggs", text("How many?"))
		w.has(w.owner.ask("1"), "echo: 1")
		w.has(w.read("MEMORY.md"), "barks")
		w.owner.post(fakechat.Post{Text: "1", ReplyTo: receipt})
		w.has(w.read("MEMORY.md"), "!barks")
	})
}

func TestAReminderReachesItsOwnAccountAndIsSnoozedByNumber(t *testing.T) {
	tellOnPager(t, func(w *world) {
		w.owner.ask("/remind in 10m tea")
		w.member.ask("/remind in 10m coffee")
		w.crash()
		w.wait(10 * time.Minute)
		w.has(w.owner.news(), "tea", "1: Done", "2: ", "!coffee")
		w.has(w.member.news(), "coffee", "!tea")
		w.owner.ask("2")
		w.member.ask("1")
		w.wait(10 * time.Minute)
		w.has(w.owner.news(), "tea")
		equal(w, "the member's news", w.member.news(), "")
		equal(w, "model calls", w.calls(), 0)
	})
}

func TestTheOwnerIsReachedInTheChatThatTheyLastWroteIn(t *testing.T) {
	tellOnPager(t, func(w *world) {
		atWork := w.paging(w.owner.id, "work", "!r/9")
		w.owner.ask("/whoami")
		w.has(atWork.ask("/whoami"), "Pager", "@Ann:pager")
		w.restart()
		w.alien.ask("/request")
		w.has(atWork.news(), "pager:@eve:pager", "1: ")
		atWork.ask("1")
		equal(w, "the newcomer is welcomed", w.alien.news() != "", true)
		w.has(w.alien.ask("hi"), "echo: hi")
		equal(w, "news in the other chat", w.owner.news(), "")
	})
}

func TestInAGroupOnlyTheAskerAnswersByNumber(t *testing.T) {
	tellOnPager(t, func(w *world) {
		owner := w.paging(w.owner.id, "home", "!family:pager")
		owner.at.Group = true
		member := owner
		member.id = w.member.id
		owner.ask("/remember the key is under the mat")
		receipt := owner.last().ID
		w.has(member.post(fakechat.Post{Text: "1", ReplyTo: receipt}), "echo: ")
		w.has(owner.ask("/memory"), "under the mat")
		owner.post(fakechat.Post{Text: "1", ReplyTo: receipt})
		w.has(owner.ask("/memory"), "!under the mat")
	})
}

func TestASlowReplyIsOneMessageWhereThereAreNoEdits(t *testing.T) {
	tellOnPager(t, func(w *world) {
		slow := text(strings.Repeat("and so on ", 10) + "to six")
		slow.Pace = 2 * time.Second
		w.owner.ask("count", slow)
		w.wait(time.Minute)
		shown := w.pager.Shown(w.owner.at)
		equal(w, "messages", len(shown), 1)
		w.has(shown[0].Text, "six")
	})
}

func TestAWrongPasswordStopsOnlyItsAccount(t *testing.T) {
	tellOnPager(t, func(w *world) {
		w.has(w.owner.ask("/status"), "pager/home: connected", "⚠ pager/work", "pager.accounts", "!mistyped")
		equal(w, "the answer", w.member.ask("hi"), "")
	}, "pager", "{url: '{pager}', owner: '@Ann:pager', allow: '@bob:pager', accounts: ["+homeLogin+", {name: work, password: mistyped-password}]}")
}

func TestJobsCanBeMovedFromAnAccountThatWasRemoved(t *testing.T) {
	tellOnPager(t, func(w *world) {
		w.member.ask("/remind in 10m coffee")
		w.member.ask("/remind in 1h milk")
		w.settings["pager"] = "{url: '{pager}', owner: '@Ann:pager', allow: '@bob:pager', accounts: " + homeLogin + "}"
		w.restart()
		w.wait(10 * time.Minute)
		w.has(w.owner.ask("/status"), "no longer has the account pager/work", "!coffee")
		moved := w.paging(w.member.id, "home", "!r/2")
		moved.ask("/reminders here")
		w.wait(time.Hour)
		w.has(moved.news(), "milk")
	})
}
