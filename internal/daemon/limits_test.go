package daemon_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// madeUpNames returns up to 676 different names, each after a prefix, with commas between them.
func madeUpNames(prefix string, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%sZed%c%c", prefix, 'a'+i%26, 'a'+i/26)
	}
	return strings.Join(names, ", ")
}

func TestACommandPastALimitIsToldTheLimit(t *testing.T) {
	tell(t, func(w *world) {
		b, letters := w.owner.signIn(), func(count int) string { return strings.Repeat("x", count) }
		b.chat("/poll What shall we cook?")
		for _, c := range []struct{ line, refusal string }{
			{"/watch " + strings.Repeat("1 ", 5001), en("when.too_long", 10_000)},
			{"/remind every minute from 9am to 5pm tea", en("when.window_too_often", 288)},
			{"/remind 367 days before every March 3 at 9am party", en("when.long_lead", 366)},
			{"/brief 7:30 Shanghai with " + madeUpNames("list ", 17), en("brief.many_parts", 16)},
			{"/name me " + madeUpNames("", 9), en("name.too_many", 8)},
			{"/list " + letters(31) + " eggs", en("list.no_name", 30)},
			{"/list party " + madeUpNames("", 201), en("list.full", 200, 50)},
			{"/list party done " + madeUpNames("", 201), en("list.many_ticks", 200)},
			{"/poll vote " + letters(2001), en("poll.long_answer", 2000)},
			{"/records trip 5 EUR " + letters(501), en("record.too_long", 30, 500)},
			{"/records trip 90 EUR split " + madeUpNames("", 51), en("records.bad_people", 50)},
		} {
			w.has(b.chat(c.line).Text, c.refusal)
		}
		w.has(w.owner.ask("/list add "+letters(40)), en("list.added", anything, letters(40)))

		inGroup, _, _ := w.group("")
		everybody := strings.ReplaceAll(madeUpNames("@", 51), ",", "")
		w.has(inGroup.ask("/rota every day 9:00 bins "+everybody), en("rota.full", 50))
		w.has(inGroup.ask("/poll "+everybody+" Tea? | yes | no"), en("poll.many_named", 50))
	}, "http", withApp)
}

func TestOneCommandRemindsFiveMembersAtMost(t *testing.T) {
	tell(t, func(w *world) {
		for name := range strings.SplitSeq(madeUpNames("", 6), ", ") {
			w.owner.ask("/people add " + name)
		}
		w.has(w.owner.ask("/remind "+strings.ReplaceAll(madeUpNames("@", 6), ",", "")+" in 5m tea"), en("job.many_recipients", 5))
	})
}

func TestAPollTakesFiveHundredAnswers(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 500 commits")
	}
	tell(t, func(w *world) {
		owner, member, _ := w.group("")
		owner.ask("/poll Tea? | yes | no")
		vote := owner.button("yes")
		for i := range 500 {
			vote(person{id: strconv.Itoa(5000 + i)})
		}
		owner.news()
		w.has(member.ask("/poll vote no"), en("poll.full", 500))
	})
}

func TestATasksNoteHasALimit(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/task every day 9:00 count the quokkas")
		w.owner.ask("/reminders run 1", use("task_note", `{"text":"`+strings.Repeat("x", 2001)+`"}`), text("Three."))
		w.has(w.results(), en("job.long_note", 2000))
	})
}

func (b *browser) uploadEmptyFiles(path string, count int) answer {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := range count {
		_, err := form.CreateFormFile("file", strconv.Itoa(i)+".txt")
		b.must(err)
	}
	b.must(form.Close())
	return b.send(b.request(http.MethodPost, path, form.FormDataContentType(), &body))
}

func TestTheWebAppAndTheAPINameTheirLimits(t *testing.T) {
	tell(t, func(w *world) {
		b, client := w.owner.signIn(), w.owner.program()
		w.has(b.post("/chat/send", "text", strings.Repeat("x", 65<<10)).Text, en("chat.too_long", 64))
		w.has(b.uploadEmptyFiles("/chat/send", 11).Text, en("chat.too_many_files", 10))
		w.has(b.uploadEmptyFiles("/files/upload", 101).Text, en("folder.not_saved", 100, en("folder.too_many", 100)))
		for i := range 19 {
			b.post("/devices/token", "name", "script"+strconv.Itoa(i))
		}
		w.has(b.post("/devices/token", "name", "last").Text, en("token.too_many", 20))

		client.call("POST /api/v1/books/trip", `{"amount":1,"at":"9999-12-31T23:00:00-12:00"}`, http.StatusUnprocessableEntity)
		equal(w, "the books", client.call("GET /api/v1/books", "", http.StatusOK), "[]")
	}, "http", withApp)
}
