package daemon_test

import (
	"testing"
	"time"

	"brolly/internal/api"
	"brolly/internal/chat"
	"brolly/internal/fake/fakemail"
	"brolly/internal/fake/fakewechat"
)

func TestAnAlertSaysWhetherTheReminderArrived(t *testing.T) {
	tellOnBeepers(t, func(b beepers) {
		nameMum(b.world)
		b.bob.ask("/whoami")
		b.has(b.owner.ask("/nag @mum every day 9am pills"), "✓")
		b.has(b.owner.ask("/reminders alert 1 me 20m"), en("care.proposed"))
		b.has(b.bob.news(), en("care.ask"))
		b.has(b.bob.ask("1"), en("care.agreed"))
		morning := func(allowed int) string {
			b.skipTo("08:59")
			b.bob.ask("/whoami")
			b.server.Allow("bob", allowed)
			b.owner.news()
			b.until("09:25")
			defer b.bob.ask("/done")
			return b.owner.news()
		}
		b.has(morning(1), en("care.alert", anything, "pills"), no("care.undelivered")) // only the nag is held up
		b.has(morning(0), en("care.undelivered"), no("care.alert"))
	})
}

func TestASenderIsWarnedOfAMemberWhoHasNeverWritten(t *testing.T) {
	tell(t, func(w *world) {
		fake := w.offerWeChat()
		w.owner.ask("/people add Grandma")
		time.AfterFunc(time.Second, func() { fake.Scan(fakewechat.Scan{User: "gran@im.wechat", Token: weChatToken}) })
		w.has(atTerminal(w, string(api.Connect), api.Connecting{For: "web:p1", Text: "wechat"}), en("connect.scanned_for", "Grandma", "web:p1"))
		w.wait(time.Second)
		lines, warning := []string{"/tell Grandma lunch is ready", "/remind @Grandma in 1h pills"}, en("sent.never_wrote", "Grandma", "WeChat")
		for _, line := range lines {
			w.has(w.owner.ask(line), warning)
		}
		gran := person{w, fake, "gran@im.wechat", chat.Address{Platform: "wechat", Chat: "gran@im.wechat"}, new(int)}
		w.has(gran.slowly("/whoami"), "lunch is ready")
		for _, line := range lines {
			w.has(w.owner.ask(line), "Grandma", "!"+warning)
		}
	})
}

func TestTheFirstScanIsToldToItsPersonAndTheOwner(t *testing.T) {
	tell(t, func(w *world) {
		fake := w.offerWeChat()
		w.has(w.member.hasScanned(fake, "bo@im.wechat", weChatToken), en("connect.scanned"))
		w.has(w.owner.news(), en("connect.scanned_for", anything, "telegram:"+memberID))
		w.has(w.member.hasScanned(fake, "bo@im.wechat", "dummy-second-token"), "✓", no("connect.scanned"))
		w.has(w.owner.hasScanned(fake, "ann@im.wechat", "dummy-third-token"), en("connect.scanned"), no("connect.scanned_for"))
	})
}

func TestTheStateNamesAFallbackForAsLongAsItIsBroken(t *testing.T) {
	tellOnBeepers(t, func(b beepers) {
		state := func() string { return atTerminal(b.world, string(api.Status), api.None{}) }
		b.addMail("dummy-wrong-password")
		b.ann.ask("/fallback mail")
		b.ann.ask("/remind in 1m pills")
		b.has(state(), `!"fallbacks"`)
		b.server.Allow("ann", 0)
		b.wait(10 * time.Minute)
		b.has(state(), "mail fallback of ", "it refused its latest message")
		b.addMail(fakemail.Password)
		b.wait(time.Hour)
		b.has(state(), `!"fallbacks"`)
		delete(b.settings, "mail")
		b.restart()
		b.has(state(), "mail fallback of ", "it can no longer reach them")
	})
}
