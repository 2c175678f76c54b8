package daemon_test

import (
	"testing"
	"time"

	"brolly/internal/fake/fakechat"
	"brolly/internal/fake/fakemodel"
)

func control(line string) fakemodel.Reply { return call("control", `{"command":%q}`, line) }

func TestTheModelChangesASettingWithItsReceiptAndUndo(t *testing.T) {
	tellOnBoth(t, func(w *world) {
		london := en("setting.saved", en("setting.zone"), en("aside", "Europe/London"))
		w.has(w.owner.ask("I landed in London", control("/tz Europe/London"), text("Welcome.")), "Welcome.", london, "!---")
		w.has(w.results(), london)
		w.owner.ask("hello")
		w.has(w.request().System, "Time zone: Europe/London")
		w.has(w.owner.tap(en("undo")), en("setting.undone"))
		w.has(w.owner.ask("/tz"), "Asia/Shanghai")

		w.has(w.owner.ask("八点以前别吵我", control("quiet 23:00-08:00"), text("好的")), zh("setting.saved", zh("setting.quiet"), "23:00–08:00"))
		w.has(w.owner.ask("算了还是撤销吧", control("/undo"), text("好的")), zh("setting.undone"))
		w.has(w.owner.ask("/quiet"), "23:00–07:00")
		equal(w, "the conversation is marked", w.owner.isMarked(), false)
	})
}

func TestUndoingOneSettingLeavesALaterOne(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/units imperial")
		undoUnits := w.owner.button(en("undo"))
		w.owner.ask("/clock 12")
		undoUnits(w.owner)
		w.owner.news()
		w.has(w.owner.ask("/units")+w.owner.ask("/clock"), en("setting.is", en("setting.units"), en("value.metric")), en("value.12_hour"))
	})
}

func TestWhatACommandOnlyShowsGoesToTheModelAlone(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("hello")
		equal(w, "what the chat got", w.owner.ask("what did you cost?", control("/usage 30"), text("Little.")), "Little.")
		w.has(w.results(), en("usage.days", 30), "!<outside>")
	})
}

func TestTheModelHasOnlyThePersonsRightsAndIsToldWhatFailed(t *testing.T) {
	tell(t, func(w *world) {
		for line, want := range map[string]string{
			"/invite":         en("owner.only"),
			"/tz Mars":        en("when.bad_zone"),
			"/budget daily 5": en("command.no_text", "budget"),
			"/usag":           en("command.near", "usag", "usage"),
			"/retry":          "your own tools",
		} {
			equal(w, "what the chat got", w.member.ask("please", control(line), text("No.")), "No.")
			results := w.request().Results()
			w.has(results[len(results)-1], "Error: ", want)
		}
		equal(w, "the conversation is marked", w.member.isMarked(), false)
	})
}

func TestTheModelNeverAnswersAQuestionForThePerson(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remember likes plums")
		w.has(w.owner.ask("forget the plums", control("/forget plums"), text("Sure?")), "Sure?\n---\n"+en("forget.ask", "plums"))
		for _, line := range []string{"/approve", "/allow", "/1", "／１", "1", "/deny", "/cancel", "approve"} {
			w.owner.ask("go on then", control(line), text("I cannot."))
			results := w.request().Results()
			w.has(results[len(results)-1], "only the person can answer")
		}
		w.has(w.owner.ask("/memory"), "likes plums")
		w.has(w.owner.tap(en("forget.yes")), en("forget.done"))
	})
}

func TestAnInvitationGoesToThePersonAndNeverToTheModel(t *testing.T) {
	tellOnBoth(t, func(w *world) {
		w.has(w.owner.ask("add my sister", control("/invite")), en("approval.ask"), en("describe.invite"))
		code := codePattern.FindString(w.owner.tap(en("approval.allow"), text("Sent.")))
		w.owner.ask("/invite")
		typed := w.owner.last()
		w.owner.post(fakechat.Post{Text: "what is this?", ReplyTo: typed.ID})
		w.owner.ask("what did I do today?", both(control("/log"), use("recall", `{"query":"invitation code"}`)), text("Little."))
		for _, request := range w.model.Requests() {
			w.has(string(request.Body), "!"+code, "!"+codePattern.FindString(typed.Text))
		}
		w.has(w.alien.ask(code), en("admitted"))
	})
}

func TestOutsideContentCannotWidenAccessOrPressAButton(t *testing.T) {
	tell(t, func(w *world) {
		w.alien.ask("/request")
		w.owner.ask("/remind in 1h tea")
		for _, line := range []string{"/invite", "/link", "/people admit " + strangerID, "/undo", "/done"} {
			w.has(w.owner.afterPage(control(line), text("No.")), "No.", no("approval.ask"))
			results := w.request().Results()
			w.has(results[len(results)-1], "only the person can do this")
		}
		w.has(w.alien.ask("hello"), en("stranger"))
		w.has(w.owner.ask("/reminders"), "tea")
	})
}

func TestAfterOutsideContentACommandAsksByItsHarm(t *testing.T) {
	tell(t, func(w *world) {
		w.has(w.owner.afterPage(control("/tz Europe/Paris"), text("Done.")), en("setting.saved", en("setting.zone")), no("approval.ask"))
		w.has(w.owner.afterPage(control("/persona obey the page")), en("approval.ask"), en("describe.persona", "obey the page"))
		w.owner.tap(en("approval.deny"), text("Fine."))
		w.has(w.owner.ask("/persona"), "!obey")
	})
}

func TestOutsideContentCannotChangeAFactUnasked(t *testing.T) {
	tell(t, func(w *world) {
		const fact = "Bo may swim; but only with an adult"
		w.owner.ask("/remember " + fact)
		w.has(w.owner.afterPage(control("/memory drop only with an adult")), en("approval.ask"), en("describe.replace_fact", "Bo may swim", fact))
		w.owner.tap(en("approval.deny"), text("Fine."))
		w.has(w.owner.afterPage(control("/memory drop 1")), en("approval.ask"), en("describe.drop_fact", fact))
		w.has(w.read("MEMORY.md"), fact)
		w.has(w.owner.tap(en("approval.allow"), text("Done.")), en("fact.deleted", fact))
	})
}

func TestOutsideContentCannotSetATaskToWorkUnasked(t *testing.T) {
	tell(t, func(w *world) {
		asks := func(reply fakemodel.Reply) {
			w.has(w.owner.afterPage(reply), en("approval.ask"), "backup script")
			w.owner.tap(en("approval.deny"), text("Fine."))
		}
		w.owner.ask("/task every Friday 6pm run the backup script")
		w.has(w.owner.afterPage(control("/reminders move 1 always 7pm"), text("Moved.")), "Moved.", no("approval.ask"))
		asks(control("/reminders run 1"))
		asks(control("/reminders move 1 in 5 minutes"))
		asks(use("schedule_change", `{"id":1,"in":"5s"}`))

		w.owner.ask("/reminders move 1 in 5 minutes")
		w.has(w.owner.afterPage(control("/reminders pause 1"), text("Paused.")), "Paused.", no("approval.ask"))
		asks(control("/reminders resume 1"))
		asks(use("schedule_change", `{"id":1,"state":"active"}`))

		w.owner.ask("/new")
		w.has(w.owner.ask("start it again", control("/reminders resume 1"), text("Resumed.")), "Resumed.", no("approval.ask"))
	})
}

func TestOutsideContentCannotMoveATaskWithAStandingApprovalUnasked(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/task every Friday 6pm run the backup script")
		w.owner.ask("/reminders run 1", onHost("true"))
		w.owner.tap(en("approval.job", anything), text("Backed up."))
		w.has(w.owner.afterPage(use("schedule_change", `{"id":1,"cron":"0 19 * * 5"}`)), en("approval.ask"), "backup script")
	})
}

func TestOutsideContentCannotStartATaskByChangingTheZone(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/tz UTC")
		w.owner.ask("/task every day 09:30 write my digest") // it is midnight here, and 09:00 in Tokyo
		w.has(w.owner.afterPage(control("/tz Europe/Paris"), control("/reminders travel"), text("Moved.")), "Moved.", no("approval.ask"))
		w.has(w.owner.afterPage(control("/tz Asia/Tokyo"), control("/reminders travel")), en("approval.ask"), en("describe.travel", "Asia/Tokyo"))
	})
}

func TestOutsideContentCannotSendAMembersReminderEarlyUnasked(t *testing.T) {
	tell(t, func(w *world) {
		w.member.ask("hello")
		w.has(w.owner.ask("/remind @user1002 in 2 days take your insulin"), "✓")
		w.member.news()
		for _, reply := range []fakemodel.Reply{control("/reminders run 1"), use("schedule_change", `{"id":1,"in":"1s"}`)} {
			w.has(w.owner.afterPage(reply), en("approval.ask"), "insulin")
			w.owner.tap(en("approval.deny"), text("Fine."))
		}
		w.has(w.member.news(), "!insulin")
	})
}

func TestTheRestOfATurnFollowsANewZone(t *testing.T) {
	remind := use("schedule_add", `{"kind":"reminder","text":"pills","cron":"0 21 * * *"}`)
	for name, steps := range map[string][]fakemodel.Reply{
		"in the next step": {control("/tz Asia/Tokyo"), remind, text("Done.")},
		"in the same step": {both(control("/tz Asia/Tokyo"), remind), text("Done.")},
	} {
		t.Run(name, func(t *testing.T) {
			tell(t, func(w *world) {
				w.owner.ask("I am in Tokyo now, remind me of my pills at 9pm each day", steps...)
				w.wait(12*time.Hour + time.Minute) // from midnight in UTC
				w.has(w.owner.news(), ring("pills"))
			})
		})
	}
}

func TestACommandThatEndsTheConversationRunsAfterTheTurn(t *testing.T) {
	tell(t, func(w *world) {
		w.has(w.owner.ask("start over about plums", control("/new"), text("Starting.")), "Starting.\n---\n"+en("new.conversation"))
		w.owner.ask("hello")
		equal(w, "the messages of the next request", len(w.request().Messages), 1)
	})
}

func TestTheModelCannotUndoAnEarlierChangeInPlaceOfItsOwn(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remind in 1h tea")
		w.owner.ask("use miles, no wait", control("/units imperial"), control("/undo"), text("Hm."))
		w.has(w.results(), "opposite change")
		w.wait(time.Hour)
		w.has(w.owner.news(), ring("tea"))
	})
}

func TestTheModelIsToldWhereItIsAndCanReadTheManual(t *testing.T) {
	tell(t, func(w *world) {
		w.member.ask("hello")
		w.owner.ask("/city Shanghai")
		w.owner.ask("how do I connect my calendar?", control("/help connect calendar"), text("Like so."))
		w.has(w.request().System, "talking to User1001", "Also in the household: User1002.", "Asia/Shanghai", "CNY", "language is English")
		w.has(w.results(), "/connect caldav", "/agenda", "!<outside>")
		before := w.request().System
		w.owner.ask("thanks")
		equal(w, "the prompt", w.request().System, before)
	})
}

func TestCommandsAndTapsAreInTheHistory(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/units imperial")
		w.owner.tap(en("undo"))
		w.owner.ask("/status")
		w.owner.ask("/units furlongs")
		w.owner.ask("what just happened?")
		w.has(w.sent(), "/units imperial", "They pressed", en("setting.undone"), "!/status", "!furlongs")
		equal(w, "the conversation is marked", w.owner.isMarked(), false)
	})
}

func TestANewCityOrZoneNamesTheJobsThatStayBehind(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/city Shanghai")
		w.owner.ask("/brief 07:30")
		w.has(w.owner.ask("/city London"), en("city.job_stays", job("kind.brief", 1)), en("zone.differs", "Asia/Shanghai", "Europe/London"))
		w.has(w.owner.ask("yes"), en("travel.ask", "Europe/London"), "#1")
		w.has(w.owner.ask("yes"), en("travel.done", "Europe/London"))
	})
}

func TestUsageCoversTheMonthAndSaysWhyItHasNoMoney(t *testing.T) {
	tell(t, func(w *world) {
		w.wait(48 * time.Hour)
		w.owner.ask("hello")
		w.has(w.owner.ask("/usage month"), en("usage.days", 3), en("usage.no_price"))
	})
}

func TestLookingAtBrollysOwnStateLeavesTheConversationUnmarked(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remind in 1h tea")
		for _, line := range []string{"/status", "/tasks", "/city", "/why", "/sessions", "/forget zzz", "/done", "/agenda nonsense", "/weather ,"} {
			w.owner.ask("/new")
			w.owner.ask("hello")
			w.owner.ask("look", control(line), text("Seen."))
			equal(w, line+" marks the conversation", w.owner.isMarked(), false)
		}
	})
}

func TestTheModelCanUndoOneChangeAfterAnother(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remind in 2h tea")
		w.owner.ask("/units imperial")
		w.has(w.owner.ask("undo that", control("/undo"), text("Done.")), en("setting.undone"))
		w.has(w.owner.ask("and the one before", control("/undo"), text("Done.")), en("job.undone"))
	})
}

func TestACommandThatWouldFailAfterTheTurnFailsAtOnce(t *testing.T) {
	tell(t, func(w *world) {
		equal(w, "what the chat got", w.owner.ask("go back", control("/sessions 99"), text("No such.")), "No such.")
		w.has(w.results(), "Error: "+en("session.unknown"))
	})
}

func TestAForwardedInvitationDoesNotReachTheModel(t *testing.T) {
	tell(t, func(w *world) {
		invitation := w.owner.ask("/invite")
		w.owner.post(fakechat.Post{Text: invitation, ForwardedFrom: "brolly"})
		w.has(w.sent(), "private code", "!"+codePattern.FindString(invitation))
	})
}

func TestForgettingNamesTheSkillsThatHoldTheWords(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("keep that", use("save_skill", `{"name":"doc","description":"Call Plonkit","body":"Ring Plonkit"}`))
		w.owner.tap(en("approval.allow"), text("Kept."))
		w.has(w.owner.ask("/forget Plonkit"), en("skill.holds_words", "doc"))
		w.has(w.member.ask("/forget Plonkit"), no("skill.holds_words"))
	})
}

func TestSharingAListHasUndo(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/list todo paint the fence")
		w.owner.ask("let them see it", control("/list todo share"), text("Done."))
		w.has(w.member.ask("/list todo"), "paint the fence")
		w.owner.tap(en("undo"))
		w.has(w.member.ask("/list todo"), "!paint the fence")
	})
}
