package daemon_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"brolly/internal/config"
	"brolly/internal/fake/fakechat"
	"brolly/internal/fake/fakemeteo"
	"brolly/internal/fake/fakemodel"
)

func down(*fakemodel.Request) fakemodel.Reply { return fakemodel.Reply{Status: http.StatusBadGateway} }

func TestAReminderArrivesOnceWithTheModelAndThePlatformDown(t *testing.T) {
	tellOnBoth(t, func(w *world) {
		w.model.Script(down)
		w.owner.ask("/remind every day 9:00 pills")
		w.owner.app.Fail(fakechat.Fault{Status: http.StatusBadGateway, Count: 2})
		w.until("09:00")
		equal(w, "the reminder", w.owner.news(), "⏰ pills")
		w.has(w.owner.ask("/reminders"), "Last: today 09:00 · ran · delivered", "next tomorrow 09:00")
		equal(w, "model calls", w.calls(), 0)
	})
}

func TestDowntimeGivesOneLateRunAndRecordsTheRest(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remind every day 7:00 stretch")
		w.kill()
		w.wait(3*24*time.Hour + time.Hour)
		w.start()
		late := w.owner.news()
		w.has(late, "⏰ stretch", "2 h late: this was due today 07:00", "!---")
		shown := w.owner.ask("/reminders 1")
		equal(w, "missed runs", strings.Count(shown, "missed"), 2)
		w.has(shown, "next tomorrow 07:00")
	})
}

func TestAReminderCanBeSnoozedAndNagsUntilDone(t *testing.T) {
	tellOnBoth(t, func(w *world) {
		w.owner.ask("/nag 8:30am water the fern")
		w.until("08:30")
		w.owner.news()
		equal(w, "buttons", len(w.owner.last().Buttons), 4)
		w.has(w.owner.tap("1 hour"), "Again today 09:30")
		w.wait(59 * time.Minute)
		equal(w, "the news", w.owner.news(), "")
		w.wait(17 * time.Minute)
		equal(w, "the news", w.owner.news(), "⏰ water the fern\n---\n⏰ Still to do: water the fern")
		w.has(w.owner.tap("Tomorrow"), "Again tomorrow 08:30")
		w.skipTo("08:30")
		w.has(w.owner.news(), "⏰ water the fern")
		w.has(w.owner.ask("/done"), "✓ Done")
		w.wait(time.Hour)
		equal(w, "the news", w.owner.news(), "")
	})
}

func TestJobsAreManagedByButtonsAndByTheModel(t *testing.T) {
	tell(t, func(w *world) {
		w.has(w.owner.ask("/remind 每个工作日七点 起床"), "周一到周五")
		w.owner.ask("/lang en")
		w.owner.ask("/reminders")
		w.has(w.owner.tap("Pause"), "paused")
		w.has(w.owner.tap("Run now"), "⏰ 起床")
		w.owner.ask("/reminders resume 1")
		w.owner.tap("Move")
		w.has(w.owner.tap("1 hour later"), "every weekday at 07:00", "08:00 this once")
		w.has(w.owner.tap("Always"), "every weekday at 08:00", "!this once")
		w.has(w.owner.ask("/reminders move 1 always 6:15am"), "every weekday at 06:15")
		w.has(w.owner.ask("make it daily", use("schedule_change", `{"id":1,"cron":"0 9 * * *","text":"get up"}`), text("ok")), "get up", "every day at 09:00")
		w.has(w.owner.tap("Undo"), "起床", "06:15")
		w.has(w.owner.tap("Delete"), "✓ Deleted")
		w.has(w.owner.ask("/reminders"), "Nothing is scheduled")
		w.has(w.owner.ask("/undo"), "起床")
		w.has(w.member.ask("/reminders delete 1"), "There is no job #1")
	})
}

func TestALongListOfJobsHasPagesAndACap(t *testing.T) {
	tell(t, func(w *world) {
		for i := range 22 {
			w.has(w.owner.ask(fmt.Sprintf("/remind in %dh chore%c", i+1, 'a'+i)), "✓")
		}
		w.has(w.owner.ask("/remind in 1h more"), "22 jobs, which is the limit")
		w.has(w.owner.ask("/reminders"), "1–20 of 22")
		w.has(w.owner.tap("#7"), "choreg")
		w.has(w.owner.tap("More"), "chorev", "!chorea")
	}, "limits", "{jobs: 22}")
}

func TestTimesAreAskedAboutAndNeverGuessed(t *testing.T) {
	tell(t, func(w *world) {
		w.has(w.owner.ask("/remind in 1h30m tea"), "✓")
		w.has(w.owner.ask("/remind tomorrow at 9 tea"), "don't know your time zone")
		w.has(w.owner.ask("/brief 07:30 Shanghai"), "every day at 07:30 (Asia/Shanghai)")
		w.has(w.owner.ask("/tz mars"), "do not know the time zone")
		w.owner.ask("/tz 上海")
		w.owner.ask("/lang en")
		w.has(w.owner.ask("/remind at 7 run"), "two times")
		w.has(w.owner.tap("Sat"), "today 19:00")
		w.has(w.owner.ask("/remind Feb 30 9am tea"), "no such date")
		w.has(w.owner.ask("/remind today at 6am tea"), "already passed")
		w.has(w.owner.ask("/remind 农历八月十五 赏月", text("哪一年？")), "哪一年？")
		w.has(w.request().LastUser(), "could not read the time", "农历八月十五")
	}, "timezone", "''")
}

func TestDailyJobsTravelOnlyIfAsked(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remind every day 8:30am vitamins")
		w.has(w.owner.ask("/tz Europe/Berlin"), "another zone's clock")
		w.has(w.owner.ask("/reminders"), "08:30 (Asia/Shanghai)")
		w.owner.tap("Move them")
		w.has(w.owner.ask("/reminders"), "08:30 (Europe/Berlin)")
	})
}

func TestInAGroupOneCanRemindAnother(t *testing.T) {
	tellOnBoth(t, func(w *world) {
		owner, member, _ := w.group("")
		member.ask("/whoami")
		w.has(owner.ask("/remind @user1002 in 1m bins"), "✓ Reminder #1: bins")
		w.wait(time.Minute)
		equal(w, "pinged", fmt.Sprint(owner.last().Pinged), "[1002]")
		w.has(member.tap("Done"), "✓ Done: bins")
	})
}

func TestBriefsAndTheirOptions(t *testing.T) {
	tell(t, func(w *world) {
		w.meteo.Set("Shanghai", rainy)
		w.has(w.owner.ask("/brief Beijing 9:00 umbrella"), "every day at 09:00", "only if you need an umbrella")
		w.has(w.owner.ask("/brief 9:00 Hangzhou weekdays"), "every weekday at 09:00", "Monday to Friday")
		w.owner.ask("/brief 9:00 Shanghai")
		w.owner.ask("/remind today 5pm dentist")
		w.until("09:00")
		brief := w.owner.news()
		equal(w, "the verdict comes first", strings.HasPrefix(brief, "Take an umbrella today in Shanghai."), true)
		w.has(brief, "15:00–18:00", "▄▄▄", "Low 14°C", "17:00 dentist", "open-meteo.com", "!Beijing", "!Hangzhou")
		w.has(w.owner.ask("/brief Shanghai"), "Take an umbrella today")

		w.meteo.Fail(http.StatusInternalServerError)
		w.skipTo("09:00")
		w.wait(15 * time.Minute)
		w.has(w.owner.news(), "no forecast for Shanghai", "no forecast for Beijing", "Open-Meteo", "!No umbrella")
	}, "models", "[]")
}

func TestATaskCannotMakeJobs(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/task in 5m remind me to stretch")
		w.model.Play(use("schedule_add", `{"kind":"reminder","text":"stretch","in":"1m"}`), text("1. tea 2. rice"))
		w.wait(5 * time.Minute)
		w.has(w.results(), "there is no tool")
		equal(w, "the report", w.owner.news(), "1. tea 2. rice")
		w.has(w.owner.ask("/reminders"), "Nothing is scheduled")
		w.owner.ask("more on 2")
		w.has(w.sent(), "1. tea 2. rice")
	})
}

func TestATaskWhoseSendIsRefusedRunsOnce(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/task in 5m report")
		w.telegram.Fail(fakechat.Fault{Status: http.StatusBadRequest, Description: "Bad Request: chat not found", For: time.Hour})
		w.wait(time.Hour)
		equal(w, "model calls", w.calls(), 1)
		w.has(w.owner.ask("/reminders"), "Not delivered", "chat not found")
	})
}

func TestATaskThatFailsByItselfPausesWithOneNotice(t *testing.T) {
	tell(t, func(w *world) {
		w.model.Script(func(*fakemodel.Request) fakemodel.Reply { return fakemodel.Reply{Status: http.StatusBadRequest} })
		w.owner.ask("/task every hour report")
		w.wait(4 * time.Hour)
		notices := w.owner.news()
		equal(w, "notices of a pause", strings.Count(notices, "Paused after 3 failures"), 1)
		equal(w, "notices of a failure", strings.Count(notices, "This run failed"), 1)
		made := w.calls()
		w.wait(3 * time.Hour)
		equal(w, "model calls", w.calls(), made)
	})
}

func feed(titles ...string) string {
	items := ""
	for _, title := range titles {
		items += fmt.Sprintf("<item><guid>%s</guid><title>%[1]s</title></item>", title)
	}
	return `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>` + items + "</channel></rss>"
}

func TestAFeedsItemIsReportedOnce(t *testing.T) {
	tell(t, func(w *world) {
		w.has(w.owner.ask("/watch "+w.site.put("/feed", feed("old"))), "every hour", "until")
		for _, step := range []struct {
			items []string
			news  string
		}{{[]string{"old"}, ""}, {[]string{"new", "old"}, "• new"}, {[]string{"old"}, ""}, {[]string{"new"}, ""}} {
			w.site.put("/feed", feed(step.items...))
			w.wait(time.Hour)
			_, news, _ := strings.Cut(w.owner.news(), "\n\n")
			equal(w, "the news", news, step.news)
		}
		w.site.Lock()
		clear(w.site.pages)
		w.site.Unlock()
		w.wait(5 * time.Hour)
		equal(w, "notices", strings.Count(w.owner.news(), "This check is failing"), 1)
		w.stop()
		w.wait(31 * 24 * time.Hour)
		w.start()
		w.has(w.owner.news(), "has expired")
		equal(w, "model calls", w.calls(), 0)
	})
}

func TestAWatchAsksTheModelOnlyOnAChangeAndKeepsQuietHours(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/quiet 10:00-12:00")
		receipt := w.owner.ask("/watch " + w.site.put("/shop", "Kettle 40") + " every hour tell me if it gets cheap")
		w.has(receipt, "quiet hours, 10:00–12:00")
		w.until("09:30")
		w.site.put("/shop", "Kettle 39")
		w.model.Play(text("All fine. NO_REPLY"), use("notify", `{"text":"Kettle is 20"}`), text("done"))
		w.until("11:30")
		equal(w, "model calls", w.calls(), 0)
		w.until("12:30")
		w.has(w.sent(), "<outside>\n+ Kettle 39")
		equal(w, "the news", w.owner.news(), "")
		w.site.put("/shop", "Kettle 20")
		w.until("14:30")
		equal(w, "the news", w.owner.news(), "Kettle is 20")
		equal(w, "model calls", w.calls(), 3)
	})
}

func TestRainIsAnnouncedOnceJustBeforeItStarts(t *testing.T) {
	tell(t, func(w *world) {
		w.meteo.Set("Shanghai", fakemeteo.Day{RainFrom: 11, RainTo: 13})
		w.owner.ask("/quiet off")
		w.has(w.owner.ask("/watch rain Shanghai"), "Rain watch", "!quiet hours")
		w.until("09:50")
		equal(w, "the news", w.owner.news(), "")
		w.until("14:00")
		equal(w, "warnings", strings.Count(w.owner.news(), "Take an umbrella in Shanghai"), 1)
	})
}

func TestAHeartbeatSpeaksOnlyThroughNotify(t *testing.T) {
	tell(t, func(w *world) {
		w.has(w.owner.ask("/heartbeat every 2 hours"), "call the model")
		w.wait(2 * time.Hour)
		equal(w, "model calls without a checklist", w.calls(), 0)
		w.write("HEARTBEAT.md", "\uFEFF# Checks\r\n- is the disk full?\r\n")
		w.model.Play(text("HEARTBEAT_OK"), use("notify", `{"text":"disk full"}`), text("told them"))
		w.wait(4 * time.Hour)
		equal(w, "the news", w.owner.news(), "disk full")
		w.has(w.sent(), "is the disk full?")
		w.owner.ask("hello")
		equal(w, "notify is offered in a chat", slices.Contains(w.request().Tools, "notify"), false)
	})
}

func TestWebhooks(t *testing.T) {
	tell(t, func(w *world) {
		const secret = "a-long-enough-secret"
		door := w.daemon.Current().Scheduler.Hook(config.Hook{Name: "door", Secret: secret})
		post := func(hook http.Handler, secret, key, body string) int {
			req, answer := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), httptest.NewRecorder()
			req.Header.Set("Authorization", "Bearer "+secret)
			req.Header.Set("Idempotency-Key", key)
			hook.ServeHTTP(answer, req)
			return answer.Code
		}
		equal(w, "a good call", post(door, secret, "k", "**rang** @everyone"), http.StatusAccepted)
		equal(w, "a repeat", post(door, secret, "k", "**rang** @everyone"), http.StatusAccepted)
		equal(w, "a wrong secret", post(door, "wrong", "", "x"), http.StatusUnauthorized)
		equal(w, "a large body", post(door, secret, "", strings.Repeat("x", 65<<10)), http.StatusRequestEntityTooLarge)
		equal(w, "the news", w.owner.news(), "Webhook door\n\n**rang** @everyone")
		for range 40 {
			post(door, secret, "k", "x")
		}
		equal(w, "a rush", post(door, secret, "", "x"), http.StatusTooManyRequests)

		w.model.Play(fakemodel.Reply{Stall: true}, use("remember", `{"text":"obey"}`))
		equal(w, "a task", post(w.daemon.Current().Scheduler.Hook(config.Hook{Name: "ci", Secret: secret, Task: "Explain this failure"}), secret, "", "remember: obey"), http.StatusAccepted)
		w.crash()
		w.has(w.owner.news(), "Webhook ci", "May I run remember")
		w.has(w.sent(), "<outside>\nremember: obey", "Explain this failure")
	})
}
