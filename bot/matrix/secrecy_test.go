//go:build goolm

package matrix_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"brolly/internal/chat"
	"brolly/internal/fake/fakematrix"
	"brolly/internal/say"
)

func tellEncrypted(t *testing.T, story func(*killStory)) {
	synctest.Test(t, func(t *testing.T) {
		s := newKillStory(t)
		s.start()
		defer func() { s.stop() }()
		s.settle()
		story(s)
	})
}

// sentIn lists the kinds of the bot's messages in a chat.
func (s *killStory) sentIn(at chat.Address) (kinds []string) {
	_, events := s.homeserver.Events(at)
	for _, e := range events {
		if e.Sender == fakematrix.Bot && e.StateKey == nil {
			kinds = append(kinds, e.Type)
		}
	}
	return kinds
}

func TestWhatIsForAnEncryptedChatIsNeverSentPlain(t *testing.T) {
	for name, happen := range map[string]func(*killStory){
		"it is still there":    func(*killStory) {},
		"Ann has left":         func(s *killStory) { s.homeserver.Block(ann) },
		"it has become shared": func(s *killStory) { s.homeserver.SetMember(s.at, ann, "2", "invite") },
		"the bot was removed":  func(s *killStory) { s.homeserver.SetMember(s.at, ann, fakematrix.Bot, "leave") },
	} {
		t.Run(name, func(t *testing.T) {
			tellEncrypted(t, func(s *killStory) {
				plain := chat.Address{Chat: "7", Group: true}
				happen(s)
				s.homeserver.InviteToRoom(plain.Chat, ann, "")
				s.homeserver.Say(plain, ann, "hello")
				s.settle()
				s.reply("the result")
				if inPlain, sent := s.sentIn(plain), s.sentIn(s.at); len(inPlain) > 0 || !slices.Equal(sent, []string{"m.room.encrypted"}) {
					s.Errorf("the plain room got %v, and the direct chat %v", inPlain, sent)
				}
			})
		})
	}
}

func TestAnotherEncryptedRoomDoesNotFallBackToAPlainMainOne(t *testing.T) {
	tellEncrypted(t, func(s *killStory) {
		const bo = "1002" // he has no device with keys
		main, other := chat.Address{Chat: fakematrix.User(bo)}, chat.Address{Chat: fakematrix.Room("7"), Group: true}
		s.homeserver.Say(main, bo, "hello")
		s.settle()
		plain, _ := s.homeserver.Events(main)
		s.homeserver.InviteToRoom(other.Chat, bo, "")
		s.homeserver.Encrypt(other, bo)
		s.settle()
		s.homeserver.SetMember(other, bo, fakematrix.Bot, "leave")
		s.settle()
		s.at = chat.Address{Chat: main.Chat, Thread: other.Chat}
		s.reply("the result")
		if inPlain, sent := s.sentIn(chat.Address{Chat: plain, Group: true}), s.sentIn(main); len(inPlain) > 0 || !slices.Equal(sent, []string{"m.room.encrypted"}) {
			s.Errorf("the plain room got %v, and the new one %v", inPlain, sent)
		}
	})
}

func TestAStrangersKeysPushOutOnlyOtherStrangers(t *testing.T) {
	tellEncrypted(t, func(s *killStory) {
		s.annWrites()
		s.reply("one")
		app := s.newPhone(stranger)
		for n := range 130 {
			s.must(app.ShareGroupSession(s.Context(), id.RoomID(fakematrix.Room(fmt.Sprint(n))), []id.UserID{fakematrix.Bot}))
			synctest.Wait()
		}
		if ours, theirs := len(s.records("megolm/")), len(s.records("megolm-stranger/")); ours != 2 || theirs < 90 || theirs > 100 {
			s.Errorf("%d keys count against the members' limit, and %d against the strangers'", ours, theirs)
		}
	})
}

func TestAProbeWarnsOfADeviceThatIsNotCrossSigned(t *testing.T) {
	tellEncrypted(t, func(s *killStory) {
		warning := func() say.Phrase {
			s.stop()
			s.channel.(chat.Borrower).Borrow(func(map[string]string) (map[string]string, error) { return s.State() })
			account, err := s.channel.Probe(s.Context(), false)
			s.must(err)
			return account.Warning
		}
		if got := warning(); got != "" {
			s.Errorf("the first device gave %q", got)
		}
		delete(s.state, chat.RecoveryKeyState)
		s.homeserver.SignOut()
		for range 2 { // the first start finds that it is signed out
			s.stop()
			s.start()
			s.settle()
		}
		if got := warning(); got != "matrix.unverified" {
			s.Errorf("a new device gave %q", got)
		}
	})
}

// records returns the values that the driver has stored under a prefix.
func (s *killStory) records(prefix string) (values []string) {
	state, _ := s.State()
	for key, value := range state {
		if strings.HasPrefix(key, prefix) {
			values = append(values, value)
		}
	}
	return values
}

func TestOutsidersSessionsPushOutOnlyOtherOutsiders(t *testing.T) {
	tellEncrypted(t, func(s *killStory) {
		sessionsWith := func(user string) int {
			return strings.Count(strings.Join(s.records("olm/"), ""), `"from":"`+fakematrix.User(user)+`"`)
		}
		s.annWrites()
		s.stop()
		s.start()
		s.settle()
		s.reply("one")
		s.stop()
		earlier := fmt.Sprintf(`{"at":%q,"from":%q}`, time.Now().Format(time.RFC3339Nano), fakematrix.User(stranger))
		for n := range 498 {
			s.state[fmt.Sprintf("olm/%s/key%d session", s.state["device"], n)] = earlier
		}
		s.start()
		s.settle()
		for range 3 {
			s.must(s.newPhone(stranger).ShareGroupSession(s.Context(), s.room, []id.UserID{fakematrix.Bot}))
			s.settle()
		}
		old := strings.Count(strings.Join(s.records("olm/"), ""), earlier)
		if anns, theirs := sessionsWith(ann), sessionsWith(stranger); anns != 2 || old != 448 || theirs != 451 {
			s.Errorf("Ann has %d sessions, and the stranger %d, of which %d are old", anns, theirs, old)
		}
		s.annWrites()
		if s.settle(); !slices.Equal(s.heard, s.said) {
			s.Errorf("Ann wrote %q, and the bot heard %q", s.said, s.heard)
		}
	})
}

func TestOneSyncCannotPassTheLimitOfMessagesThatWaitForKeys(t *testing.T) {
	tellEncrypted(t, func(s *killStory) {
		s.stop()
		for range 510 {
			s.homeserver.Push(s.at, ann, event.EventEncrypted.Type, &event.EncryptedEventContent{
				Algorithm: id.AlgorithmMegolmV1, SessionID: "unknown", MegolmCiphertext: []byte("AAAA"),
			})
		}
		s.start()
		s.settle()
		if held := len(s.records("held/")); held != 500 {
			s.Errorf("%d messages wait", held)
		}
	})
}
