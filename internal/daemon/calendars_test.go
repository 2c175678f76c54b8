package daemon_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/fake/fakecalendar"
	"brolly/internal/fake/fakechat"
	"brolly/internal/fake/fakemail"
	"brolly/internal/store"
)

// hostedCalendars is the member's account at a fake of Google or Microsoft. It is named "mine".
type hostedCalendars struct {
	*fakecalendar.Server
	account accounts.Account
	revoked atomic.Bool
}

func (w *world) connectCalendars(kind accounts.Kind) *hostedCalendars {
	h := &hostedCalendars{}
	accepts := func(token string) bool { return token == "dummy-calendar-token" && !h.revoked.Load() }
	scopes, setting := accounts.GoogleCalendar, "{calendar_url: '%s'}"
	h.Server = fakecalendar.Google(accepts)
	if kind == accounts.Microsoft {
		scopes, setting, h.Server = accounts.MicrosoftGraph, "{graph_url: '%s'}", fakecalendar.Graph(accepts)
	}
	w.settings[string(kind)] = fmt.Sprintf(setting, w.net.Serve(h.Server))
	w.restart()
	w.member.ask("/whoami")
	d := w.daemon.Current()
	w.must(d.DB.Write(func(tx *store.Tx) {
		member, _ := d.People.Find(tx, w.platform, memberID)
		// With no refresh token, the grant dies when its access token is refused.
		grant := accounts.NewGrant(accounts.Client{}, scopes, &oauth2.Token{AccessToken: "dummy-calendar-token"})
		h.account = d.Accounts.Put(tx, accounts.Account{Scope: member.Person, Kind: kind, Name: "mine", Grant: grant})
	}))
	h.Put(onSunday(fakecalendar.Main, "Therapy", 10, 11), onSunday(fakecalendar.Family, "Picnic", 13, 15))
	return h
}

func onSunday(calendar, title string, from, until int) fakecalendar.Event {
	at := func(hour int) time.Time { return time.Date(2000, 1, 2, hour-8, 0, 0, 0, time.UTC) }
	return fakecalendar.Event{Calendar: calendar, Title: title, Start: at(from), End: at(until)}
}

func tellWithCalendars(t *testing.T, story func(*world, *hostedCalendars)) {
	for _, kind := range []accounts.Kind{accounts.Google, accounts.Microsoft} {
		t.Run(string(kind), func(t *testing.T) { tell(t, func(w *world) { story(w, w.connectCalendars(kind)) }) })
	}
}

// cached returns all that is in the home's cache.
func (w *world) cached() (text string) {
	_ = filepath.WalkDir(filepath.Join(w.home, "cache"), func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		text += string(data)
		return nil
	})
	return text
}

func TestAMembersCalendarsAreTheirsUntilTheyShareOne(t *testing.T) {
	tellWithCalendars(t, func(w *world, h *hostedCalendars) {
		_, inGroup, _ := w.group("")
		w.has(w.member.ask("/agenda tomorrow"), "10:00–11:00 Therapy", "!Picnic")
		w.has(w.member.ask("/calendars"), "mine · "+en("calendars.private"), "Holidays · "+en("calendars.hidden")+" · "+en("calendars.read_only"))
		w.has(w.member.tap(en("calendars.verbs.use", "Family")), en("calendars.done.use", "Family"))
		w.has(w.member.ask("/agenda tomorrow"), "Therapy", "Picnic")
		w.has(inGroup.ask("/agenda")+inGroup.ask("/free"), en("calendars.none_in_group"), no("calendars.none"))
		for _, other := range []person{w.owner, inGroup} {
			w.has(other.ask("/agenda tomorrow")+other.ask("/calendars"), "!Therapy", "!Family")
			w.has(other.ask("/calendars share Family"), en("calendars.none_own"))
		}

		w.member.ask("/calendars family")
		w.has(w.member.tap(en("calendars.verbs.share", "Family")), en("calendars.done.share", "Family"))
		w.has(w.owner.ask("/agenda tomorrow"), "Picnic", "!Therapy")
		w.has(w.owner.ask("/calendars"), "Family", "!mine", "!Holidays")
		w.has(inGroup.ask("/agenda tomorrow"), "!Picnic", "!Therapy")
		w.has(w.owner.ask("/free 1h tomorrow"), "09:00–13:00, 15:00–18:00", "!Picnic")
		w.has(w.member.ask("/free 2 hours tomorrow"), "2000-01-02 11:00–13:00, 15:00–18:00", "!Therapy")
		w.member.ask("when am I free?", use("calendar_free", `{"from":"2000-01-02","minutes":60,"hours":"09:00-12:00"}`), text("Early."))
		w.has(w.results(), "09:00–10:00, 11:00–12:00")

		w.has(w.member.ask("/calendars stop sharing Family"), en("calendars.done.unshare", "Family"))
		w.has(w.owner.ask("/agenda tomorrow"), en("calendars.none"))
		w.member.ask("/undo")
		w.has(w.owner.ask("/agenda tomorrow"), "Picnic", "!Therapy")

		w.has(w.cached(), "Therapy", "Picnic")
		d := w.daemon.Current()
		w.must(d.DB.Write(func(tx *store.Tx) { d.Accounts.Remove(tx, h.account) }))
		w.has(w.owner.ask("/agenda tomorrow")+w.member.ask("/agenda tomorrow")+w.cached(), "!Therapy", "!Picnic")
	})
}

func TestMovingAndDeletingAnEventHaveUndo(t *testing.T) {
	tellWithCalendars(t, func(w *world, _ *hostedCalendars) {
		w.member.ask("what is on?", use("calendar_events", `{"days":2}`), text("One thing."))
		id := regexp.MustCompile(`id (\S+) \[mine`).FindStringSubmatch(w.results())[1]
		w.member.ask("move it", use("calendar_move", `{"id":"`+id+`","start":"2000-01-02T16:00"}`))
		w.has(w.member.tap(en("approval.allow"), text("Done.")), en("event.moved", "Therapy"))
		w.has(w.member.ask("/agenda tomorrow"), "16:00–17:00 Therapy")
		w.has(w.member.ask("/undo"), en("event.moved_back"))
		w.has(w.member.ask("/agenda tomorrow"), "10:00–11:00 Therapy")

		w.member.ask("delete it", use("calendar_delete", `{"id":"`+id+`"}`))
		w.member.tap(en("approval.allow"), text("Done."))
		w.has(w.member.ask("/agenda tomorrow"), en("agenda.empty"))
		w.restart()
		w.member.ask("/undo")
		w.has(w.member.ask("/agenda tomorrow"), "10:00–11:00 Therapy")
	})
}

func TestAConnectedCalendarGivesAlertsAndFailsFastOnceItsGrantIsDead(t *testing.T) {
	tellWithCalendars(t, func(w *world, h *hostedCalendars) {
		h.Put(fakecalendar.Event{Calendar: fakecalendar.Main, Title: "Call", Start: time.Now().Add(20 * time.Minute), End: time.Now().Add(time.Hour)})
		w.member.ask("/agenda alerts 15m")
		w.wait(7 * time.Minute)
		w.has(w.member.news(), "Call")
		h.revoked.Store(true)
		w.wait(6 * time.Minute)
		asked := h.Requests()
		w.wait(6 * time.Minute)
		w.has(w.member.ask("/agenda tomorrow"), "Therapy", en("account.dead", "mine"))
		equal(w, "requests with a dead grant", h.Requests(), asked)
		w.has(w.log.String(), "!dummy-calendar-token")
	})
}

const yogaInvitation = "\uFEFFBEGIN:VCALENDAR\r\nMETHOD:REQUEST\r\nBEGIN:VEVENT\r\nUID:1\r\nSUMMARY:Yoga\r\nLOCATION:Hall\r\n" +
	"DESCRIPTION:Bring a mat\r\nATTENDEE:mailto:bob@b.test\r\nDTSTART;TZID=W. Europe Standard Time:20000102T033000\r\nDURATION:PT1H\r\n" +
	"RRULE:FREQ=DAILY;COUNT=3\r\nEXDATE;TZID=W. Europe Standard Time:20000103T033000\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"

func icsPost(text string) fakechat.Post {
	return fakechat.Post{File: &chat.File{Kind: chat.Document, Name: "invite.ics", Data: []byte(text)}}
}

func TestAnInvitationBecomesAnEventInOneTapWithNoModel(t *testing.T) {
	tellWithCalendars(t, func(w *world, h *hostedCalendars) {
		forwarded := icsPost(yogaInvitation)
		forwarded.ForwardedFrom, forwarded.Text = "Bob", "See you there?"
		w.has(w.member.post(forwarded), "Yoga", "10:30–11:30 · Hall", en("event.clash", en("event.at", "Therapy")))
		h.LoseNextAnswer()
		w.member.tap(en("invitation.add", "mine"))
		w.wait(5 * time.Second)
		stored := h.Occurrences(fakecalendar.Main)
		equal(w, "events", len(stored), 3)
		equal(w, "the last one", stored[2].Start.UTC().Format(time.DateTime)+stored[2].Notes, "2000-01-04 02:30:00Bring a mat")

		again := icsPost(yogaInvitation)
		again.Text = "Add this to my calendar, please"
		w.has(w.member.post(again), en("invitation.known", "mine"))
		w.has(w.member.ask("/undo"), en("event.undone"))
		equal(w, "events after Undo", len(h.Occurrences(fakecalendar.Main)), 1)

		w.has(w.member.post(icsPost(strings.Replace(yogaInvitation, "REQUEST", "CANCEL", 1))), en("invitation.cancelled", "Yoga"))
		w.has(w.member.post(icsPost(yogaInvitation[:90])), en("invitation.unreadable"))
		w.has(w.owner.ask(strings.TrimPrefix(yogaInvitation, "\uFEFF")), "Yoga", en("invitation.no_calendar"), "!Therapy")
		equal(w, "model calls", w.calls(), 0)
	})
}

func TestAnInvitationInAMailThatIsReadGetsItsButton(t *testing.T) {
	tell(t, func(w *world) {
		h := w.connectCalendars(accounts.Google)
		w.member.ask("/calendars share Family")
		w.addMail(fakemail.Password).Deliver("From: bob@b.test\nSubject: Yoga\nContent-Type: multipart/alternative; boundary=b\n\n" +
			"--b\nContent-Type: text/plain\n\nDo come.\n--b\nContent-Type: text/calendar; charset=utf-8; method=REQUEST\n\n" +
			strings.ReplaceAll(yogaInvitation, "\r", "") + "--b--\n")
		w.owner.ask("/mail")
		w.has(w.owner.ask("/mail 1"), "Do come.", "📅 Yoga")
		equal(w, "buttons under the mail", len(w.owner.last().Buttons), 1)
		w.owner.ask("any mail?", use("mail_search", `{}`), text("One."))
		w.has(w.owner.ask("read it", use("mail_read", `{"id":"`+w.mailID()+`"}`), text("Bob invites you.")), "📅 Yoga", "!Therapy")
		w.has(w.owner.tap(en("invitation.add", "Family")), en("event.added", "Family ("+anything+")", "Yoga"))
		equal(w, "events", len(h.Occurrences(fakecalendar.Family)), 3)
	})
}

func TestAMembersFeedIsGuardedAndSecret(t *testing.T) {
	tell(t, func(w *world) {
		var reached atomic.Bool
		private := w.net.Serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
		redirecting := w.net.Serve(http.RedirectHandler(private, http.StatusFound))
		w.settings["web"] = "{allow_hosts: ['{site}', '" + strings.TrimPrefix(redirecting, "http://") + "']}"
		w.restart()
		w.site.put("/private-4f9a1c.ics", calendarFile)
		for _, address := range []string{private, redirecting} {
			w.has(w.member.ask("/connect feed "+address+"/a.ics"), en("web.private"))
		}
		equal(w, "the private server was reached", reached.Load(), false)
		w.member.ask("/connect feed " + w.site.url + "/private-4f9a1c.ics")
		w.has(w.member.ask("/agenda"), "Dentist")
		w.has(w.owner.ask("/agenda"), en("calendars.none"))
		w.member.ask("hello", text("Hi."))
		w.has(w.sent()+w.log.String()+w.cached(), "!4f9a1c")
		w.member.ask("/disconnect feed")
		w.has(w.member.ask("/agenda")+w.cached(), "!Dentist")
	})
}

func TestAMemberConnectsCalDAVAndIsToldOnceOfARefusedPassword(t *testing.T) {
	tell(t, func(w *world) {
		var changed atomic.Bool
		var refusals atomic.Int64
		server := w.net.Serve(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "dummy-dav-password" || changed.Load() {
				refusals.Add(1)
				out.WriteHeader(http.StatusUnauthorized)
				return
			}
			href, found := "/home/", "<displayname>Home</displayname><resourcetype><calendar/></resourcetype>"
			if r.Method == "REPORT" {
				href, found = "/home/a.ics", "<calendar-data>BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Chess\nDTSTART:20000101T110000Z\nEND:VEVENT\nEND:VCALENDAR</calendar-data>"
			}
			out.WriteHeader(http.StatusMultiStatus)
			fmt.Fprintf(out, "<multistatus><response><href>%s</href><propstat><prop>%s</prop></propstat></response></multistatus>", href, found)
		}))
		w.has(w.member.ask("/connect caldav "+server+" ann dummy-dav-password"), en("web.private"))
		w.settings["web"] = "{allow_hosts: ['" + strings.TrimPrefix(server, "http://") + "']}"
		w.restart()
		w.has(w.member.ask("/connect caldav "+server+" ann a-wrong-password"), en("account.not_yet", en("calendar.password")))
		w.has(w.member.ask("a-second-slip"), en("calendar.ask_password"))
		w.has(w.member.ask("a-third-slip"), en("connect.failed", en("calendar.password")))
		w.has(w.member.ask("/connect caldav"), en("calendar.ask_server"))
		w.member.ask(server)
		w.member.ask("ann")
		w.member.ask("a-wrong-password")
		w.member.ask("dummy-dav-password")
		w.member.ask("/connect share Home")
		w.has(w.owner.ask("/agenda"), "Chess")

		changed.Store(true)
		refusals.Store(0)
		for range 3 {
			w.wait(6 * time.Minute)
			w.has(w.owner.ask("/agenda"), "Chess", en("calendar.sharer_signed_out", anything), "!/connect")
		}
		equal(w, "refused requests", refusals.Load(), 1)
		w.has(w.member.news(), en("connect.died", "Home"))
		changed.Store(false)
		w.has(w.member.tap(en("connect.again")), en("calendar.ask_password"))
		w.member.ask("dummy-dav-password")
		w.has(w.owner.ask("/agenda"), "Chess", "!⚠")

		w.member.ask("/forget everything")
		w.member.ask("/approve")
		w.has(w.owner.ask("/agenda")+w.cached()+w.log.String(), en("calendars.none"), "!Chess", "!dummy-dav-password")
	})
}

func TestASharedCalendarSaysWhoseItIsAndItsCopyOutlastsAnothersForgetting(t *testing.T) {
	tellWithCalendars(t, func(w *world, h *hostedCalendars) {
		w.member.ask("/calendars share Family")
		w.has(w.member.ask("/connect share mine"), en("connect.shared", "mine", "Family"))
		w.has(w.owner.ask("/calendars"), "Family ("+anything+")", "!Family 2")
		w.owner.ask("add tea", use("calendar_add", `{"title":"Tea","start":"2000-01-02T17:00","calendar":"family"}`), text("Done."))
		w.has(w.member.ask("/agenda tomorrow"), "Picnic", "Tea")
		w.owner.ask("/forget everything")
		w.has(w.owner.ask("/approve")+w.cached(), "Picnic")

		h.revoked.Store(true)
		w.restart()
		w.has(w.member.ask("/agenda tomorrow"), "Picnic", en("account.dead", "mine"), "!5 min", no("calendar.skipped", anything, anything))
		w.has(w.member.post(icsPost(yogaInvitation)), en("invitation.no_calendar"))
		w.member.ask("/forget Picnic")
		w.member.ask("/approve")
		w.has(w.member.ask("/agenda tomorrow")+w.cached(), "Therapy", en("calendar.down", "Family", anything), "!Picnic")
	})
}

func TestARescheduledInvitationReplacesItsEvent(t *testing.T) {
	party := func(start, more string) fakechat.Post {
		return icsPost("BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:p\nSUMMARY:Party\nDTSTART:" + start + "\nDURATION:PT1H\n" + more + "END:VEVENT\nEND:VCALENDAR\n")
	}
	tellWithCalendars(t, func(w *world, h *hostedCalendars) {
		w.member.post(party("20000102T110000Z", ""))
		w.member.tap(en("invitation.add", "mine"))
		for _, later := range []fakechat.Post{party("20000103T120000Z", "RRULE:FREQ=DAILY;COUNT=2\n"), party("20000103T120000Z", "LOCATION:Barn\n")} {
			w.has(w.member.post(later), en("invitation.replaces", anything))
			w.has(w.member.tap(en("invitation.update", "mine")), en("event.deleted", "Party"))
			w.has(w.member.post(later), en("invitation.known", "mine"))
		}
		w.has(w.member.ask("/agenda week"), "20:00–21:00 Party · Barn", "!19:00")
		equal(w, "events", len(h.Occurrences(fakecalendar.Main)), 2)
		undone := en("invitation.update_undone")
		if h.account.Kind == accounts.Microsoft {
			undone = en("invitation.update_undone_copy")
		}
		w.has(w.member.ask("/undo"), undone)
		w.has(w.member.ask("/agenda week"), "2000-01-04", "!Barn")
	})
}

func TestTheBriefListsAConnectedCalendar(t *testing.T) {
	tellWithCalendars(t, func(w *world, _ *hostedCalendars) {
		w.member.ask("/brief 07:00 Shanghai")
		w.wait(24 * time.Hour)
		w.has(w.member.news(), en("brief.events"), "10:00–11:00 Therapy", "!Picnic")
		w.has(w.owner.news(), "!Therapy")
	})
}
