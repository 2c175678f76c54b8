package daemon_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"brolly/internal/chat"
	"brolly/internal/fake/fakechat"
	"brolly/internal/fake/fakematrix"
	"brolly/internal/fake/fakemodel"
)

const (
	matrixPassword = "dummy-matrix-password"
	matrixAccount  = "homeserver: '{matrix}', user: '@brolly:fake.test', password: " + matrixPassword
	onMatrix       = "{" + matrixAccount + ", owner: '@user1001:fake.test', allow: ['@user1002:fake.test'], groups: ['!500:fake.test']}"
)

func tellOnMatrix(t *testing.T, story func(*world), settings ...string) {
	t.Parallel()
	tellOn(t, "matrix", story, settings...)
}

func TestOnMatrixAStrangersInvitationWaitsUntilThereIsACode(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		equal(w, "the answer to a stranger", w.alien.ask("hello"), "")
		equal(w, "rooms joined", w.matrix.Count("join"), 0)
		w.alien.say(codePattern.FindString(w.owner.ask("/invite")))
		w.wait(time.Minute)
		w.has(w.alien.news(), en("admitted"))
		equal(w, "the answer to the next stranger", w.person("matrix", "1010").ask("hello"), "")
		equal(w, "calls to the model", w.calls(), 0)
	})
}

func TestWhileACodeIsUnusedTheBotOnlyVisitsAFewStrangersDirectChats(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		w.owner.ask("/link") // its code is for another platform
		w.alien.ask("hello")
		joined := func() int { return w.matrix.Count("join") - 1 } // the first was the owner's chat
		equal(w, "rooms joined for a link", joined(), 0)
		w.owner.ask("/invite")
		w.matrix.InviteToRoom("666", strangerID, "Bargains")
		for n := range 7 {
			w.person("matrix", fmt.Sprint(2000+n)).say("buy my watches")
		}
		w.wait(time.Minute)
		equal(w, "rooms joined", joined(), 5)
		w.matrix.SetMember(w.alien.at, strangerID, "2001", "invite")
		w.wait(time.Minute)
		equal(w, "rooms left once one is a group", w.matrix.Count("leave"), 1)
		w.restart()
		w.wait(time.Hour)
		equal(w, "rooms joined and left in the end", [2]int{joined(), w.matrix.Count("leave")}, [2]int{8, 8})
		equal(w, "rooms opened", w.matrix.Count("openDM"), 0)
		equal(w, "calls to the model", w.calls(), 0)
	})
}

func TestWhatIsUnderWayWhenAThirdPersonIsInvitedGoesToANewMatrixChat(t *testing.T) {
	invite := func(w *world) { w.matrix.SetMember(w.owner.at, ownerID, strangerID, "invite") }
	for name, story := range map[string]func(*world){
		"in the outbox": func(w *world) {
			w.matrix.Fail(fakechat.Fault{Method: "send", Status: http.StatusBadGateway, For: time.Minute})
			w.owner.ask("/list shopping secret pills")
			invite(w)
		},
		"in a turn": func(w *world) {
			w.model.Script(func(*fakemodel.Request) fakemodel.Reply { invite(w); return text("take the secret pills") })
			w.owner.say("what should I take?")
		},
		"by mail": func(w *world) {
			w.owner.ask("/remind in 2m secret pills")
			w.matrix.InviteByMail(w.owner.at, ownerID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			tellOnMatrix(t, func(w *world) {
				w.owner.ask("/list shopping tea")
				old, _ := w.matrix.Events(w.owner.at)
				story(w)
				w.wait(10 * time.Minute)
				_, events := w.matrix.Events(chat.Address{Chat: old, Group: true})
				for _, e := range slices.Backward(events) {
					if e.StateKey != nil {
						break
					}
					w.has(string(e.Content), "!secret pills")
				}
				equal(w, "rooms opened", w.matrix.Count("openDM"), 1)
				w.has(w.owner.last().Text, "secret pills")
			})
		})
	}
}

func TestMatrixCarriesPicturesAndVoice(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		w.has(w.owner.post(fakechat.Post{Text: "look", File: photo(10), MIME: "image/png"}), "echo: look")
		equal(w, "pictures", w.request().Messages[0].Images, 1)
		w.owner.ask("/voice on")
		w.has(w.owner.post(fakechat.Post{File: &chat.File{Kind: chat.Voice, Name: "v.ogg", Data: []byte("buy milk")}}), "echo: buy milk")
		equal(w, "the kind of file", w.owner.last().File.Kind, chat.Voice)
		w.has(string(w.owner.last().File.Data), "OggS", "buy milk")
	}, "voice", "{base_url: '{model}/v1', api_key: "+modelKey+", transcription_model: ears, speech_model: mouth, speech_voice: alloy}")
}

func TestABackupRestoredElsewhereAnswersOnlyWhatMatrixHasNotHandled(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		w.owner.ask("/list shopping tea")
		w.stop()
		older := w.read("brolly.db")
		w.start()
		for n := range 15 {
			w.owner.ask(fmt.Sprintf("/list shopping item%dx", n))
		}
		w.stop()
		w.owner.say("/list shopping eggs")
		w.write("brolly.db", older)
		w.start()
		w.has(w.owner.news(), "eggs", "!item")
	})
}

func TestAMatrixAccountCanBeLinked(t *testing.T) {
	tell(t, func(w *world) {
		w.owner.ask("/remind in 2h water the ferns")
		elsewhere := w.person("matrix", "7")
		w.has(elsewhere.ask("!link "+codePattern.FindString(w.owner.ask("/link"))), en("linked"))
		w.has(elsewhere.ask("!reminders"), "water the ferns")
	}, "matrix", "{"+matrixAccount+"}")
}

func TestAMatrixChatThatGainsAThirdPersonGetsNothingPrivate(t *testing.T) {
	for _, down := range []bool{false, true} {
		t.Run(fmt.Sprint("while down: ", down), func(t *testing.T) {
			tellOnMatrix(t, func(w *world) {
				w.owner.ask("/remind in 10m the secret pills")
				if down {
					w.stop()
				}
				w.owner.say("/reminders")
				if !down {
					w.owner.news()
				}
				before := len(w.matrix.Shown(w.owner.at))
				room, _, _ := w.meet(w.matrix.SetMember(w.owner.at, ownerID, strangerID, "invite"))
				*room.seen = before
				if down {
					w.start()
				}
				w.wait(11 * time.Minute)
				w.has(room.news()+room.ask("/group on")+room.ask("/reminders"), en("group.off"), "!secret pills")
				*w.owner.seen = 0
				w.has(w.owner.news(), "secret pills")
				equal(w, "rooms opened", w.matrix.Count("openDM"), 1)
			})
		})
	}
}

func TestMatrixPagesThroughWhatWasMissedAndUsesThePasswordOnce(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		w.owner.ask("/list shopping tea")
		w.stop()
		for n := range 50 {
			w.owner.say(fmt.Sprintf("/list shopping item%dx", n))
		}
		w.start()
		w.wait(2 * time.Minute)
		equal(w, "answers", len(w.matrix.Shown(w.owner.at)), 51)
		for n, m := range w.matrix.Shown(w.owner.at)[1:] {
			w.has(m.Text, fmt.Sprintf("item%dx", n))
		}
		equal(w, "sign-ins", w.matrix.Logins(), 1)
	})
}

func TestAMatrixSendWhoseAnswerIsLostArrivesOnce(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		w.matrix.Fail(fakechat.Fault{Drop: true, Count: 2})
		equal(w, "copies", strings.Count(w.owner.ask("/list shopping oolong")+w.owner.news(), "oolong"), 1)
	})
}

func TestARevokedMatrixTokenStopsOnlyMatrixUntilARestart(t *testing.T) {
	tell(t, func(w *world) {
		there := w.person("matrix", ownerID)
		there.ask("/list shopping tea")
		w.matrix.SignOut()
		w.wait(time.Minute)
		w.has(w.log.String(), en("matrix.signed_out"))
		w.has(w.owner.ask("/list shopping"), "tea")
		equal(w, "the answer while signed out", there.ask("/list shopping eggs"), "")
		w.restart()
		w.has(there.news(), "eggs", "!tea")
	}, "matrix", onMatrix)
}

func TestAMatrixRoomHasPollsThreadsRotasAndItsOwnCommands(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		owner, member, _ := w.group("")
		owner.ask("/poll Lunch? | Pizza | Noodles")
		poll := owner.last()
		member.tap("Noodles")
		owner.post(fakechat.Post{Text: "1", ReplyTo: poll.ID})
		w.wait(time.Minute)
		w.has(w.matrix.Shown(owner.at)[0].Text, "User 1001", "User 1002")
		owner.ask("/command add wifi It is on the fridge")
		w.has(member.ask("!wifi"), "It is on the fridge")
		owner.ask("/rota every day 9am bins @user1002 @user1001")
		w.until("09:00")
		equal(w, "whose turn it is", fmt.Sprint(owner.last().Pinged), "["+fakematrix.User(memberID)+"]")
		inThread, _, _ := w.group(poll.ID)
		w.has(inThread.ask("which is better?", text("Noodles, surely")), "Noodles, surely")
	})
}

func TestOnMatrixOnlyAMessagesAuthorCanEditIt(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		owner, _, _ := w.group("")
		id := owner.say("/remind in 1h tea")
		owner.news()
		w.matrix.EditAs(owner.at, memberID, id, "/remind in 1h gin")
		w.has(owner.news()+owner.ask("/reminders"), "tea", "!gin")
		w.matrix.Edit(owner.at, id, "/remind in 1h cocoa")
		owner.news()
		w.has(owner.ask("/reminders"), "cocoa", "!tea")
	})
}

func TestMatrixIgnoresUnknownEventsAndAnswersMessagesThatItCannotUse(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		w.matrix.Push(w.owner.at, ownerID, "org.example.game", map[string]int{"body": 3})
		w.matrix.Push(w.owner.at, ownerID, "m.reaction", map[string]int{"m.relates_to": 3})
		w.matrix.Push(w.owner.at, ownerID, "m.room.message", map[string]string{"msgtype": "m.notice", "body": "a bot's words"})
		equal(w, "the answer", w.owner.news(), "")
		w.matrix.Push(w.owner.at, ownerID, "m.sticker", map[string]string{"body": "a cat"})
		w.has(w.owner.news(), en("media.unread", "sticker"))
		equal(w, "choices", len(w.owner.last().Buttons), 0)
		equal(w, "calls to the model", w.calls(), 0)
	})
}

func TestAMatrixMessageThatCannotBeDecryptedIsExplained(t *testing.T) {
	tellOnMatrix(t, func(w *world) {
		w.matrix.Encrypt(w.owner.at, ownerID)
		w.matrix.Push(w.owner.at, ownerID, "m.room.encrypted", map[string]string{
			"algorithm": "m.megolm.v1.aes-sha2", "session_id": strings.Repeat("s", 43), "ciphertext": strings.Repeat("c", 80),
		})
		w.wait(time.Minute)
		w.restart()
		w.wait(6 * time.Minute)
		equal(w, "notices", len(w.matrix.Shown(w.owner.at)), 1)
		w.has(w.owner.news(), "crypt")
	})
}

func TestMatrixIsAddedAndLinkedFromTheWeb(t *testing.T) {
	tell(t, func(w *world) {
		b, there := w.ownersBrowser(), w.person("matrix", ownerID)
		b.chat("/remind in 2h feed the cat")
		form := []string{"platform", "matrix", "homeserver", w.at("{matrix}"), "user", fakematrix.Bot, "password"}
		w.has(b.get("/connections/channels?platform=matrix").Text, en("init.matrix_homeserver"), en("init.matrix_password"))
		w.has(b.refused("/connections/channels", append(form, "a-mistyped-password")...), en("inapp.matrix.wrong_password"), "!matrix.password")
		page := b.save("/connections/channels", append(form, matrixPassword)...)
		w.has(there.ask(codePattern.FindString(b.press(page, en("admin.link")).Text)), en("linked"))
		w.has(there.ask("!reminders"), "feed the cat")
		w.has(w.read("config.yaml"), fakematrix.Bot, "!"+matrixPassword)
		equal(w, "sign-ins", w.matrix.Logins(), 1)
	}, newHome...)
}
