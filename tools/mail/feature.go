package mail

import (
	"context"
	"strings"

	"brolly/bot"
	"brolly/internal/accounts"
	"brolly/internal/outbound"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/memory"
	"brolly/schedules"
	"brolly/tools"
)

func init() {
	rights.Allow(rights.Members, rights.Read, rights.Tool("mail_search"), rights.Tool("mail_read"))
	rights.Allow(rights.Members, rights.Local, rights.Tool("mail_change"), rights.Tool("mail_draft"))
	rights.Allow(rights.MembersInChat, rights.Local, rights.Command("mail"), rights.Button(undoChange))
	rights.Allow(rights.Members, rights.Grave, rights.Tool("mail_send"))
	rights.Allow(rights.MembersInChat, rights.Lasting, rights.Tool("mail_watch"))
}

// Service carries out the tools and watches for mail.
type Service struct {
	*tools.Core
	configured []*Account
	attempts   *attemptsByID
}

// Feature searches, reads, sorts, sends and watches mail.
func Feature(core tools.Core) tools.Feature {
	f := Service{Core: &core, attempts: &attemptsByID{byID: map[uint64]*attempts{}}}
	var connections []tools.Connection
	for _, settings := range core.Config.Mail {
		a := New(settings, outbound.Tunnel(core.Config.Proxy, settings.Proxy, core.Network.Dial))
		f.configured = append(f.configured, a)
		connection := a.connection(a.Name, a.For)
		connection.Fault = core.AccountFault(a.For, a.Fault)
		connections = append(connections, connection)
	}
	if core.Accounts != nil {
		core.Accounts.CheckMailbox = f.checkToken
	}
	takes := func(j schedules.Job) bool { return strings.HasPrefix(j.URL, scheme) }
	return tools.Feature{
		Tools:        f.tools(),
		Commands:     []bot.Command{f.command()},
		Buttons:      map[queue.Action]bot.Handler{undoChange: bot.Decoded(f.undo)},
		Data:         []memory.Data{listingData()},
		Prompt:       f.prompt,
		Watches:      []schedules.Watcher{{Parse: f.readWatch, DefaultInterval: watchEvery, Handles: takes, Check: f.look}},
		Brief:        []schedules.BriefPart{f.briefPart()},
		Connections:  append(connections, f.connectedMailboxes()...),
		Offers:       []accounts.Offer{f.offer()},
		Disconnected: f.pauseWatches,
		Mailer:       f,
	}
}

func (a *Account) connection(name, whose string) tools.Connection {
	return tools.Connection{
		Kind:  "mail",
		Name:  "mailbox " + name,
		Probe: func(ctx context.Context) (string, error) { return "signs in", a.Check(ctx) },
		Live:  func() tools.Trial { return a.trial(whose) },
	}
}

// connectedMailboxes lists everybody's, for doctor. Each one's person is told of its faults.
func (f Service) connectedMailboxes() (all []tools.Connection) {
	if f.Accounts == nil {
		return nil
	}
	// If the database cannot be read, doctor says so itself.
	everyones, _ := store.Read(f.DB, func(tx *store.Tx) []accounts.Account { return accounts.All(tx, accounts.IMAP, accounts.Microsoft) })
	for _, stored := range everyones {
		if a, hasMail := f.open(stored); hasMail {
			all = append(all, a.connection(a.Name+" of "+string(stored.Scope), string(stored.Scope)))
		}
	}
	return all
}

func (f Service) prompt(tx *store.Tx, call tools.Call) string {
	if !call.MayCall("mail_search") {
		return ""
	}
	var names []string
	for _, a := range f.serving(tx, call.Caller) {
		names = append(names, a.Name+" ("+a.Address+")")
	}
	return tools.Connectable{Name: "mailbox", Help: "mail"}.Line(call, names)
}
