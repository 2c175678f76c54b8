package doctor

import (
	"strings"
	"testing"

	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/fake/fakewechat"
	"brolly/internal/fake/fakewhatsapp"
	"brolly/internal/store/scope"
)

func TestEachDeadAccountOfAMemberIsNamedWithItsCommand(t *testing.T) {
	loan := func(kind accounts.Kind, dead bool) accounts.Loan {
		return accounts.Loan{Account: accounts.Account{Scope: "p1", Kind: kind, Dead: dead}, Member: "Gran", MemberID: "web:p1"}
	}
	var got []string
	loans := []accounts.Loan{loan(accounts.WeChat, true), loan(accounts.Google, true), loan(accounts.WhatsApp, false), loan(accounts.IMAP, false)}
	runChecks(t.Context(), accountChecks(loans), t.TempDir(), nil, func(f Finding) {
		got = append(got, string(f.Verdict)+" "+f.Check+": "+f.Detail)
	})
	for _, want := range []string{
		"warn wechat of Gran", "brolly connect wechat --for web:p1", "warn google of Gran", "brolly connect google --for web:p1",
		"ok whatsapp of Gran", "1 connected",
	} {
		if !strings.Contains(strings.Join(got, "\n"), want) {
			t.Errorf("want %q in %q", want, got)
		}
	}
}

func TestAChatThatIsNotOpenYetGivesOneWarning(t *testing.T) {
	inWorld(t, func(w *world) {
		whatsApp := w.serve(fakewhatsapp.New(map[string]string{"planted-key": "user:1"})) + fakewhatsapp.Path
		results, _ := w.run("whatsapp: {api_url: '" + whatsApp + "', accounts: [{key: planted-key}]}")
		w.wantOnly(results, "warn sign in", "skip formatted message", "skip edit", "skip button", "skip file", "skip long reply")

		weChat := fakewechat.New()
		weChat.Bind("ann@im.wechat", "planted-token")
		w.ownerChats = []chat.Address{{Platform: "wechat", Account: "owner", Chat: "ann@im.wechat"}}
		results, _ = w.run("wechat: {api_url: '" + w.serve(weChat) + "', accounts: [{token: planted-token}]}")
		w.wantOnly(results, "warn formatted message", "skip edit", "skip button", "skip file", "skip long reply")
	})
}

func TestTheSelfTestNamesEachLapsedAccountAndTriesNoMembers(t *testing.T) {
	inWorld(t, func(w *world) {
		members := func(kind accounts.Kind, dead bool) accounts.Loan {
			return accounts.Loan{Account: accounts.Account{Scope: "p1", Kind: kind, Dead: dead}, Member: "Planted Gran", MemberID: "telegram:7700188"}
		}
		w.loans = []accounts.Loan{
			members(accounts.Google, true), members(accounts.IMAP, false), members(accounts.WhatsApp, false),
			{Account: accounts.Account{Scope: scope.Owner, Kind: accounts.CalDAV, Name: "planted-work", Dead: true}},
		}
		results, report := w.run("")
		w.wantOnly(results, "warn sign in", "FAIL sign in")
		if len(results) != 2 {
			w.Fatalf("got %+v", results)
		}
		w.wantIn(results[0].Part+results[0].Detail, "google of Planted Gran", "brolly connect google --for telegram:7700188")
		w.wantIn(results[1].Detail, "brolly connect planted-work")
		w.wantIn(report, "account 1 (google)", "account 2 (caldav)", string(errLapsed))
	})
}
