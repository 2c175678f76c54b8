package setup

import (
	"context"
	"slices"
	"strings"

	"brolly/internal/accounts"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/doctor"
	"brolly/internal/say"
	"brolly/internal/store/scope"
)

// Flag names the flag that answers a driver's question, as in telegram-api-url.
func Flag(platform chat.Platform, q chat.Question) string {
	return string(platform) + "-" + strings.ReplaceAll(q.Key[strings.LastIndex(q.Key, ".")+1:], "_", "-")
}

// channelStep sets up one account of a platform: the owner's where each person has their own, and otherwise the first.
func (s *Session) channelStep(driver chat.Driver) step {
	platform := driver.Settings().Platform
	traits := platform.Traits()
	var onlyAddress bool
	return step{
		title: traits.Title,
		current: func(cfg *config.Config) string {
			if accountToSet(cfg.Channel(platform)) < 0 {
				return ""
			}
			return s.Lang.Say("init.saved")
		},
		ask: func(i *interview, a *Answers) { i.channel(driver, a) },
		write: func(a Answers, cfg *config.Config, d *config.Draft) bool {
			answered := writeChannel(a, cfg.Channel(platform), d)
			onlyAddress = !slices.ContainsFunc(answered, func(q chat.Question) bool { return q.Prompt != "" || q.Variable != "" })
			return len(answered) > 0
		},
		check: func(ctx context.Context, cfg *config.Config, _ *config.Draft) (string, error) {
			if onlyAddress {
				return "", nil // the account may come later
			}
			account, err := s.Probe(ctx, cfg, platform)
			if traits.Personal { // such a platform does not tell a bot its name
				return s.Lang.Say("status.connected"), err
			}
			return "@" + account.Handle, err
		},
		remark: func(cfg *config.Config) string {
			switch others := len(cfg.Channel(platform).Accounts) - 1; {
			case others < 1 || onlyAddress:
				return ""
			case traits.Personal:
				return s.Lang.Say("init.only_yours", others, accounts.Command(string(platform), "ID"))
			default:
				return s.Lang.Say("init.only_first", others, platform)
			}
		},
	}
}

// accountToSet returns the place of the account that channelStep sets, or -1 if there is none yet.
func accountToSet(c config.Channel) int {
	return slices.IndexFunc(c.Accounts, func(login chat.Login) bool { return !c.Platform.Traits().Personal || login.For == string(scope.Owner) })
}

func (i *interview) channel(driver chat.Driver, a *Answers) {
	platform := driver.Settings().Platform
	how, questions := driver.Setup()
	questions = slices.DeleteFunc(questions, func(q chat.Question) bool { return q.Prompt == "" })
	i.session.Tell(how.In(i.lang))
	// A platform that has nothing to ask makes its accounts by signing in.
	if len(questions) == 0 && IsYes(i.line(i.lang.Say("init.sign_in"), "")) {
		i.session.SignIns = append(i.session.SignIns, platform)
	}
	a.Flags = map[string]string{}
	for _, q := range questions {
		a.Flags[Flag(platform, q)] = i.read(i.lang.Say("init.prompt", q.Prompt), q.Variable != "")
	}
}

// writeChannel puts a platform's answers in the draft, and returns the questions that had one.
func writeChannel(a Answers, c config.Channel, d *config.Draft) (answered []chat.Question) {
	_, questions := c.Driver.Setup()
	for _, q := range questions {
		answer, path := a.Flags[Flag(c.Platform, q)], strings.Split(string(c.Platform)+"."+q.Key, ".")
		if answer == "" {
			continue
		}
		if answered = append(answered, q); q.Variable != "" {
			setSecret(d, c, q.Variable, answer, path)
		} else {
			d.Set(answer, path...)
		}
	}
	if a.OwnProxy != "" {
		d.Set(proxyValue(a.OwnProxy, string(c.Platform)+"_PROXY", d.NewSecret), string(c.Platform), "proxy")
	}
	return answered
}

// setSecret gives one account a secret, and leaves the others' alone.
func setSecret(d *config.Draft, c config.Channel, variable, secret string, path []string) {
	n, keep := accountToSet(c), d.Secret
	if len(c.Accounts) > 1 || c.On() && n < 0 {
		keep = d.NewSecret // the usual variable may hold another account's
	}
	if c.Platform.Traits().Personal {
		d.Lead(path[0], path[1], n)
		d.Set(string(scope.Owner), path[0], path[1], "for")
	}
	d.Set(keep(variable, secret), path...)
}

// Probe asks a platform about the bot's first account there, and keeps the answer in Accounts.
func (s *Session) Probe(ctx context.Context, cfg *config.Config, platform chat.Platform) (chat.Account, error) {
	c := cfg.Channel(platform)
	if !c.On() {
		return chat.Account{}, say.Error("init.no_credentials")
	}
	network := s.network(cfg)
	defer network.CloseIdle()
	// The check for another poller is skipped, because it would find a brolly that is already running.
	account, err := doctor.Channel(ctx, network, s.Keeper, c, c.Accounts[0], true)
	if err == nil {
		s.Accounts[platform] = account
	}
	return account, err
}
