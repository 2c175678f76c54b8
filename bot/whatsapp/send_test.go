package whatsapp

import (
	"bytes"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"brolly/internal/chat"
	"brolly/internal/chat/markup"
	"brolly/internal/fake/fakechat"
	"brolly/internal/say"
)

func (r *rig) send(part chat.Part) error {
	if part.File == nil && part.Doc.Text == "" {
		part.Doc = markup.Plain("tea")
	}
	_, err := r.channel.Send(r.Context(), annsChat, part)
	return err
}

func TestTwelveSendsGoAtOnceAndTheNextWaitsItsTurn(t *testing.T) {
	withRig(t, func(r *rig) {
		for range callsPerMinute {
			if err := r.send(chat.Part{}); err != nil {
				t.Fatal(err)
			}
		}
		failure := failureOf(r.send(chat.Part{}))
		r.pass(failure.RetryAfter)
		if err := r.send(chat.Part{}); err != nil || failure.Failure != chat.RateLimited {
			t.Errorf("got %+v, and then %v", failure, err)
		}
		r.wantWithinRates()
	})
}

func TestOnlyAPollDecidesWhetherARefusedSendWasTheKeysFault(t *testing.T) {
	withRig(t, func(r *rig) {
		r.start()
		tooLong := chat.Part{Doc: markup.Plain(strings.Repeat("x", maxText+1))}
		for _, want := range []chat.Failure{chat.Temporary, chat.Permanent} {
			if got := failureOf(r.send(tooLong)); got.Failure != want || got.Err == nil {
				t.Errorf("with a good key, got %+v, want %v", got, want)
			}
			r.pass(time.Minute)
		}
		r.fake.Rekey(annsChat, "dummy-new-key")
		for range 3 {
			if got := failureOf(r.send(chat.Part{})); got.Failure != chat.Temporary || got.Err == nil {
				t.Errorf("with a dead key, got %+v", got)
			}
			r.pass(time.Minute)
		}
	})
}

func TestASendIsUnsureOnlyIfItMayHaveArrived(t *testing.T) {
	withRig(t, func(r *rig) {
		for fault, unsure := range map[fakechat.Fault]bool{
			{Status: http.StatusServiceUnavailable}: false, {Status: http.StatusInternalServerError}: true, {Drop: true}: true,
		} {
			r.fake.Fail(fault)
			if got := failureOf(r.send(chat.Part{})); got.Err == nil || got.Failure != chat.Temporary || got.Unsure != unsure {
				t.Errorf("%+v gave %+v", fault, got)
			}
		}
	})
}

func TestAReplyQuotesItsMessageOrGoesWithout(t *testing.T) {
	withRig(t, func(r *rig) {
		id := r.fake.Say(annsChat, ann, "tea?")
		err := errors.Join(r.send(chat.Part{ReplyTo: id}), r.send(chat.Part{ReplyTo: "wamid.gone"}))
		if shown := r.fake.Shown(annsChat); err != nil || shown[0].ReplyTo != id || shown[1].ReplyTo != "" {
			t.Errorf("got %+v, %v", shown, err)
		}
	})
}

func TestPeoplesTextIsShownAsTheyWroteIt(t *testing.T) {
	withRig(t, func(r *rig) {
		const words = "*milk* _eggs_ ~tea~ `jam` ```rice``` 买*牛奶*\n> now"
		doc := markup.Compose(markup.Segment{Format: markup.AsMarkdown, Text: "**List**"}, markup.Segment{Text: words})
		if err := r.send(chat.Part{Doc: doc}); err != nil || r.fake.Shown(annsChat)[0].Text != "List\n\n"+words {
			t.Errorf("got %+v, %v", r.fake.Shown(annsChat), err)
		}
	})
}

func TestEachFileGoesAsSomethingThatThePlatformAccepts(t *testing.T) {
	withRig(t, func(r *rig) {
		png := []byte("\x89PNG\r\n\x1a\n")
		for i, c := range []struct {
			chat.File
			want chat.MediaKind
		}{
			{chat.File{Kind: chat.Photo, Name: "chart.png", Data: png}, chat.Photo},
			{chat.File{Kind: chat.Photo, Name: "big.png", Data: append(png, make([]byte, maxPictureMiB<<20)...)}, chat.Document},
			{chat.File{Kind: chat.Photo, Name: "cat.gif", Data: []byte("GIF89a")}, chat.Document},
			{chat.File{Kind: chat.Voice, Name: "reply.ogg", Data: []byte("OggS")}, chat.Voice},
			{chat.File{Kind: chat.Document, Name: "账本 \"2\"\r\n.csv", Data: []byte("a,b")}, chat.Document},
			{chat.File{Kind: chat.Document, Name: "Plan.PDF", Data: []byte("%PDF-")}, chat.Document},
		} {
			if err := r.send(chat.Part{File: &c.File}); err != nil {
				t.Fatal(c.Name, err)
			}
			if got := r.fake.Shown(annsChat)[i].File; got.Kind != c.want || !bytes.Equal(got.Data, c.Data) || c.want == chat.Document && got.Name != c.Name {
				t.Errorf("%s arrived as the %s %s", c.Name, got.Kind, got.Name)
			}
		}
		err := r.send(chat.Part{File: &chat.File{Kind: chat.Document, Data: make([]byte, maxFileMiB<<20+1)}})
		if failureOf(err).Failure != chat.Permanent || !errors.Is(err, say.Phrase("whatsapp.file_too_big")) {
			t.Errorf("a large file gave %v", err)
		}
	})
}

func TestManyDownloadsWaitForTheRateAndAMissingFileIsNamed(t *testing.T) {
	withRig(t, func(r *rig) {
		r.fake.Post(fakechat.Post{To: annsChat, From: ann, File: &chat.File{Kind: chat.Photo, Data: []byte("x")}})
		r.start()
		photo := r.stored()[0].Attachments[0]
		for range 30 {
			body, err := r.channel.Download(r.Context(), photo)
			if err != nil {
				t.Fatal(err)
			}
			body.Close()
		}
		if _, err := r.channel.Download(r.Context(), chat.Attachment{Ref: "expired"}); !errors.Is(err, say.Phrase("whatsapp.file_gone")) {
			t.Errorf("got %v", err)
		}
	})
}

func TestTheKeyIsTakenOnlyToThePlatformsOwnHosts(t *testing.T) {
	api := newClient(Defaults().APIURL, key, &http.Transport{})
	for address, want := range map[string]bool{
		"https://lookaside.fbsbx.com/agent/v1/media/1/content": true, "https://api.whatsapp.com/1": true,
		"http://lookaside.fbsbx.com/1": false, "https://lookaside.fbsbx.com.example/1": false, "": false,
	} {
		if api.maySeeKey(address) != want {
			t.Errorf("%q: want %v", address, want)
		}
	}
}

// failureOf is zero for an error that the driver has not classified.
func failureOf(err error) chat.SendError {
	if failure, ok := errors.AsType[*chat.SendError](err); ok {
		return *failure
	}
	return chat.SendError{}
}
