package daemon_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"brolly/internal/accounts"
	"brolly/internal/fake/fakemail"
	"brolly/internal/fake/fakemodel"
)

func TestASharedFeedDoesNotShowItsOwnAddress(t *testing.T) {
	tell(t, func(w *world) {
		address := w.site.url + "/private-4f9a1c.ics"
		w.site.put("/private-4f9a1c.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Chess\nDTSTART:20000101T110000Z\n"+
			"LOCATION:"+address+"\nDESCRIPTION:Subscribe at "+strings.Replace(address, "http", "webcal", 1)+"\nEND:VEVENT\nEND:VCALENDAR\n")
		w.member.ask("/connect feed " + address)
		w.member.ask("/calendars share")
		w.has(w.owner.ask("/agenda"), "Chess", "!4f9a1c")
		w.owner.ask("what is on?", use("calendar_events", `{}`), text("Chess."))
		w.has(w.results(), "Subscribe at")
		w.has(w.sent()+w.cached(), "!4f9a1c")
	})
}

func TestOnlyOutlooksReceiptsWarnThatUndoMakesACopy(t *testing.T) {
	tellWithCalendars(t, func(w *world, h *hostedCalendars) {
		warning, restored := no("event.undo_copies"), en("event.restored")
		if h.account.Kind == accounts.Microsoft {
			warning, restored = en("event.undo_copies"), en("event.restored_copy")
		}
		w.member.ask("what is on?", use("calendar_events", `{"days":2}`), text("One thing."))
		id := regexp.MustCompile(`id (\S+) \[mine`).FindStringSubmatch(w.results())[1]
		w.member.ask("delete it", use("calendar_delete", `{"id":"`+id+`"}`))
		w.has(w.member.tap(en("approval.allow"), text("Done.")), en("event.deleted", "Therapy"), warning)
		w.has(w.member.ask("/undo"), restored)
	})
}

func TestTheApprovalToSaveAnAttachmentNamesTheMail(t *testing.T) {
	tell(t, func(w *world) {
		w.addMail(fakemail.Password).Deliver("From: bank@b.test\nSubject: Statement\nContent-Type: multipart/mixed; boundary=b\n\n" +
			"--b\nContent-Type: text/plain\n\nAttached.\n--b\nContent-Type: text/plain; name=may.txt\n\nYou owe 12.\n--b--\n")
		w.owner.ask("any mail?", use("mail_search", `{}`), text("One."))
		// Saving asks only once the turn has used up its allowance of changes.
		var calls []fakemodel.Reply
		for i := range 30 {
			calls = append(calls, use("write_file", fmt.Sprintf(`{"path":"%d.txt","content":"a"}`, i)))
		}
		save := use("mail_read", `{"id":"`+w.mailID()+`","attachment":1}`)
		w.has(w.owner.ask("save it all", both(calls[:15]...), both(calls[15:]...), save), en("mail.to_save", 1), "• bank@b.test · Statement", "!INBOX")
		w.has(w.owner.tap(en("approval.allow"), text("Saved.")), "Saved.")
		w.has(w.results(), "may.txt")
	})
}

func TestASchedulesWordsAreNotLookedUpAsAPlace(t *testing.T) {
	tell(t, func(w *world) {
		w.has(w.owner.ask("/brief 07:30 every school day"), en("brief.not_place", "every school day"))
		w.has(w.owner.ask("/brief add weather every school day"), en("brief.not_place", "every school day"))
		equal(w, "places looked up", w.meteo.Requests(), 0)
	})
}
