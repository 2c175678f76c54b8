package daemon_test

import (
	"net/http"
	"testing"
	"time"

	"brolly/internal/fake/fakemail"
	"brolly/internal/fake/fakemodel"
)

func TestARefusedFormPointsToItsOwnFields(t *testing.T) {
	tell(t, func(w *world) {
		b := w.ownersBrowser()
		reading, sending := w.net.Listen(), w.net.Listen()
		fakemail.Serve(w, reading, sending)
		box := []string{"address", fakemail.Address, "imap", reading.Addr().String(), "smtp", sending.Addr().String(), "password", "mistyped"}
		w.has(b.refused("/connections/mail", box...), en("init.bad_password"), "!config.yaml")
		w.has(b.refused("/connections/search", "provider", "searxng", "address", w.site.url), en("init.search"), "!config.yaml")
		w.has(b.refused("/connections/channels", "platform", "telegram", "token", "42:mistyped"), en("inapp.telegram.wrong_token"), "!telegram.token")
		w.has(b.post("/health/machine").Text, en("inapp.clock.no_zone"), "!config.yaml")
		w.has(b.chat("/bg compare kettles").Text, en("inapp.command.no_model", "bg", ""), "!config.yaml")
	}, newHome...)
}

func TestAFailureThatWasKeptAsTextPointsToAPageToo(t *testing.T) {
	tell(t, func(w *world) {
		b := w.owner.signIn()
		w.owner.ask("/task in 1m plan the trip")
		w.model.Play(fakemodel.Reply{Status: http.StatusBadRequest, Body: `{"error":{"message":"cannot do that"}}`})
		w.wait(5 * time.Minute)
		w.has(b.get("/health").Text, "plan the trip", "cannot do that", "!config.yaml")

		w.settings["limits"] = "{daily_tokens: 10}"
		w.restart()
		b.chat("spend it all")
		w.has(b.post("/connections/try", "kind", "models", "name", "main").Text, en("inapp.budget.day"), "!limits.")
	}, "http", withApp)
}
