package connect

import (
	"fmt"
	"slices"
	"time"

	"brolly/bot"
	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules"
)

// farewellLook is how often a chat's last message is checked on.
const farewellLook = 200 * time.Millisecond

// stranded returns the jobs that lose their chat with an account, and the chat that takes them over. That is zero if
// the person has no other chat app.
func (b *Broker) stranded(tx *store.Tx, a accounts.Account) (jobs say.List, heir chat.Caller) {
	platform := chat.Platform(a.Kind)
	if !platform.Traits().Personal || slices.Contains(b.People.Listed(tx, a.Scope), platform) {
		return nil, heir
	}
	for _, j := range schedules.List(tx, a.Scope) {
		if j.Caller.Address.Platform == platform {
			jobs = append(jobs, fmt.Sprint("#", j.ID))
		}
	}
	for _, other := range b.People.Chats(tx, a.Scope) {
		if other.Address.Platform != platform && other.Address.Platform != chat.Web {
			return jobs, other
		}
	}
	return jobs, heir
}

// fateOfJobs says what removing an account does to the jobs of its chat. It is empty if there are none.
func (b *Broker) fateOfJobs(tx *store.Tx, lang say.Lang, a accounts.Account) string {
	switch jobs, heir := b.stranded(tx, a); {
	case len(jobs) == 0:
		return ""
	case heir.Scope == "":
		return lang.Say("connect.jobs_wait", jobs)
	default:
		return lang.Say("connect.jobs_move", jobs, heir.Address.Platform.Traits().Title)
	}
}

// handOverJobs moves the jobs and the waiting messages of a removed chat account to its person's other chat.
func (b *Broker) handOverJobs(tx *store.Tx, a accounts.Account) {
	if jobs, heir := b.stranded(tx, a); heir.Scope != "" && b.Scheduler.MoveHere(tx, heir) > 0 && len(jobs) > 0 {
		b.Outbox.Post(tx, heir, queue.Text(heir.Lang.Say("connect.jobs_came", chat.Platform(a.Kind).Traits().Title, jobs)))
	}
}

// sayFarewell answers a /disconnect in the account's own chat while that is still possible, and waits a little for
// the answer to go.
func (b *Broker) sayFarewell(r *bot.Request, a accounts.Account) error {
	var id uint64
	err := b.DB.Write(func(tx *store.Tx) {
		m := queue.Text(r.Lang.Say("connect.disconnected", a.Name), b.fateOfJobs(tx, r.Lang, a))
		if r.Prefs.FallbackOn == chat.Platform(a.Kind) {
			m = m.WithText(r.Lang.Say("fallback.gone"))
		}
		m.Own, m.Reply, m.Answers = true, true, []string{r.Event.MessageID}
		id = b.Outbox.Post(tx, r.Caller, m)
	})
	for began, waiting := time.Now(), true; err == nil && waiting && time.Since(began) < patience && queue.Sleep(r.Ctx, farewellLook); {
		waiting, err = store.Read(b.DB, func(tx *store.Tx) bool { return queue.IsWaiting(tx, a.Scope, id) })
	}
	return err
}

// tellOfFirstScan says how to take back a person's first WeChat bot, to whoever asked for it and to the owner. Nothing
// shows who has scanned its code.
func (s *signIn) tellOfFirstScan(tx *store.Tx) {
	member, _ := s.broker.People.Member(tx, s.by.Scope)
	toOwner := func(lang say.Lang) string { return lang.Say("connect.scanned_for", member.Name(), member.ID()) }
	if s.member != "" {
		s.remarks = append(s.remarks, toOwner(s.by.Lang))
		return
	}
	s.remarks = append(s.remarks, s.by.Lang.Say("connect.scanned"))
	if s.by.Scope != scope.Owner {
		owner := s.broker.People.OwnerToTell(tx)
		s.broker.Outbox.Post(tx, owner, queue.Text(toOwner(owner.Lang)))
	}
}
