package daemon

import (
	"net/http"

	"golang.org/x/time/rate"

	"brolly/bot"
	"brolly/bot/terminal"
	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/store/scope"
	"brolly/tools"
)

// unlimited is the pace of a channel that has no platform to overload.
var unlimited = chat.Pace{Overall: rate.Inf, Private: rate.Inf, Group: rate.Inf}

// connectable is a driver whose accounts /connect can add.
type connectable interface {
	Offer(*http.Transport) accounts.Offer
}

// platforms lists those whose jobs this process fires.
func (d *Daemon) platforms() []chat.Platform {
	served := []chat.Platform{chat.Terminal}
	for _, c := range d.Config.Channels() {
		if (c.On() || c.Platform.Traits().Personal) && !d.options.ShortLived {
			served = append(served, c.Platform)
		}
	}
	if d.servesApp() {
		served = append(served, chat.Web)
	}
	return served
}

func (d *Daemon) addChannels() {
	d.Terminal = terminal.New(func(at chat.Address) { d.Outbox.Wake(scope.Owner, at) }, d.secrets)
	d.Bot.Add(chat.Terminal, "", d.Terminal, unlimited)
	for _, c := range d.Config.Channels() {
		if driver, ok := c.Driver.(connectable); ok {
			d.Accounts.Offers = append(d.Accounts.Offers, d.exclusive(c, driver.Offer(d.Network.Transport(c.Proxy))))
		}
		if !d.options.ShortLived {
			d.addAccounts(c)
		}
	}
	if !d.options.ShortLived {
		d.Bot.Add(chat.Mail, "", bot.MailChannel{DB: d.DB, People: d.People, Mail: d.mailer().MailSelf}, unlimited)
	}
}

func (d *Daemon) addAccounts(c config.Channel) {
	open := func(account chat.Login) chat.Connection {
		return c.Driver.Open(account, d.Network.Transport(c.Proxy), d.Log)
	}
	if c.Platform.Traits().Personal {
		d.Bot.AddPersonal(c.Platform, c.Pace, open)
		return
	}
	for _, account := range c.Accounts {
		d.Bot.Add(c.Platform, account.Name, open(account), c.Pace)
	}
}

func (d *Daemon) mailer() tools.Mailer {
	for _, f := range d.Features {
		if f.Mailer != nil {
			return f.Mailer
		}
	}
	panic("no feature sends mail")
}
