package daemon

import (
	"cmp"
	"context"
	"errors"
	"io"

	"brolly/internal/accounts"
	"brolly/internal/api"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/webapp"
	"brolly/tools/connect"
)

func (d *Daemon) newBroker() (*connect.Broker, error) {
	b := &connect.Broker{Core: d.Core, Life: d.intake, Listen: d.options.Listen}
	if d.servesApp() {
		b.AppAddress = webapp.Address(d.Config.HTTP)
	}
	return b, d.DB.View(func(tx *store.Tx) error { b.LearnSecrets(tx); return nil })
}

// connecting returns the person whose account the command line means, in the terminal's language.
func (d *Daemon) connecting(c api.Connecting) (by chat.Caller, err error) {
	err = d.DB.View(func(tx *store.Tx) error {
		o := d.owner(tx)
		by, err = d.person(tx, o, c.For)
		by.Lang = cmp.Or(d.People.Prefs(tx, by.Scope).Language, say.Lang(d.Config.Language), say.OfTag(c.Language), o.Lang)
		return err
	})
	return by, err
}

// connect streams a sign-in's steps until its outcome, or with no text lists the accounts.
func (d *Daemon) connect(ctx context.Context, x api.Exchange[api.Connecting, connect.Prompt]) error {
	// The server notices a caller leaving only once the request has been read to its end.
	if _, err := io.Copy(io.Discard, x.Upload); err != nil {
		return err
	}
	by, err := d.connecting(x.In)
	if err != nil {
		return err
	}
	if x.In.Text == "" {
		list, err := store.Read(d.DB, func(tx *store.Tx) string { return d.broker.List(tx, by) })
		return cmp.Or(err, x.Send(connect.Prompt{Step: accounts.Step{Text: list}, Done: true}))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.host.untilYield, cancel)()
	return d.broker.Run(ctx, by, x.In.Text, x.Send)
}

func (d *Daemon) answerSignIn(ctx context.Context, c api.Connecting) (api.None, error) {
	by, err := d.connecting(c)
	if err != nil {
		return api.None{}, err
	}
	return api.None{}, d.broker.Answer(ctx, by, c.Text)
}

func (d *Daemon) disconnect(ctx context.Context, c api.Connecting) (string, error) {
	by, err := d.connecting(c)
	if err != nil {
		return "", err
	}
	text, err := d.broker.DisconnectByName(ctx, by, c.Text)
	if by.Scope != scope.Owner && errors.Is(err, say.Phrase("connect.none_to_change")) {
		err = say.Error("connect.member_has_none", string(c.For))
	}
	return text, err
}

// lendAccounts gives doctor the owner's accounts to try, and only the standing of everybody else's.
func (d *Daemon) lendAccounts(ctx context.Context, _ api.None) (lent []accounts.Loan, err error) {
	own, err := store.Read(d.DB, func(tx *store.Tx) []accounts.Account {
		for _, member := range d.People.Members(tx)[1:] {
			for _, a := range accounts.Of(tx, member.Person) {
				lent = append(lent, d.standingOf(member, a))
			}
		}
		return accounts.Of(tx, scope.Owner)
	})
	for _, a := range own {
		lent = append(lent, d.Accounts.Lend(ctx, a))
	}
	return lent, err
}

func (d *Daemon) standingOf(member people.Member, a accounts.Account) accounts.Loan {
	loan := accounts.Loan{Account: accounts.Account{Scope: a.Scope, Kind: a.Kind, Dead: a.Dead}, Member: member.Name(), MemberID: member.ID()}
	for _, h := range d.Bot.Health() {
		if h.Person == a.Scope && h.Platform == chat.Platform(a.Kind) && h.Problem != nil {
			loan.Problem = h.Problem.Error()
		}
	}
	return loan
}
