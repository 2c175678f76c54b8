package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/say"
)

// The methods in this file each try one form of the web app, and save it if it works. Whoever fills it in may be
// unable to read .env, so none of them sends a saved key to an address or a proxy that the form gives.

func (s *Session) submit(ctx context.Context, part step, a Answers) error {
	check := part.check
	part.check = func(ctx context.Context, cfg *config.Config, d *config.Draft) (string, error) {
		found, err := check(ctx, cfg, d)
		return found, inFormsWords(err)
	}
	_, err := s.try(ctx, part, a)
	return err
}

// AddModel makes a model the first choice. If it is there already, it keeps its address and needs its key again.
func (s *Session) AddModel(ctx context.Context, a Answers) error {
	preset := config.PresetNamed(a.Provider)
	if a.server() == "" || cmp.Or(a.Model, preset.Model) == "" || a.APIKey == "" && preset.KeyURL != "" {
		return say.Error("init.no_credentials")
	}
	part := s.modelStep()
	part.refuse = func(cfg *config.Config) error {
		switch n := a.sameModel(cfg); {
		case n < 0:
		case cfg.Models[n].BaseURL != a.server():
			return say.Error("init.name_taken", cfg.Models[n].Name)
		case cfg.Models[n].APIKey != "" && a.APIKey == "":
			return say.Error("init.key_again")
		}
		return nil
	}
	return s.submit(ctx, part, a)
}

// inFormsWords rewords the commonest failures, whose usual advice is to edit config.yaml.
func inFormsWords(err error) error {
	switch {
	case errors.Is(err, say.Phrase("model.bad_key")):
		return say.Error("init.bad_key")
	case errors.Is(err, say.Phrase("model.missing")):
		return say.Error("init.bad_model")
	case errors.Is(err, say.Phrase("model.rejected")):
		return say.Reword(err, "init.bad_address")
	case errors.Is(err, say.Phrase("mail.needs_code")):
		return say.Error("mail.needs_code", say.Error("init.bad_password"))
	case errors.Is(err, say.Phrase("password.refused")):
		return say.Error("init.bad_password")
	}
	return say.InApp(err)
}

// SetPlace sets the household's city, time zone and language.
func (s *Session) SetPlace(ctx context.Context, city, zone string, lang say.Lang) error {
	return s.submit(ctx, s.placeStep(), Answers{City: city, Timezone: zone, Language: string(lang)})
}

// SetSearch replaces the search provider, with its address and its key.
func (s *Session) SetSearch(ctx context.Context, provider, address, key string) error {
	if provider == "" {
		return say.Error("init.no_credentials")
	}
	return s.submit(ctx, s.searchStep(), Answers{Search: provider, SearchURL: address, SearchKey: key})
}

// Questions lists what a form asks about a platform. Once that is on, only its secrets can be changed.
func Questions(c config.Channel) []chat.Question {
	_, questions := c.Driver.Setup()
	return slices.DeleteFunc(questions, func(q chat.Question) bool { return q.Prompt == "" || c.On() && q.Variable == "" })
}

// AddChannel connects a platform or renews its secrets. answer returns the answer to the question that has a key.
func (s *Session) AddChannel(ctx context.Context, c config.Channel, proxy string, answer func(key string) string) error {
	a := Answers{OwnProxy: proxy, Flags: map[string]string{}}
	for _, q := range Questions(c) {
		if a.Flags[Flag(c.Platform, q)] = answer(q.Key); answer(q.Key) == "" {
			return say.Error("init.no_credentials")
		}
	}
	part := s.channelStep(c.Driver)
	part.refuse = func(cfg *config.Config) error {
		if cfg.Channel(c.Platform).On() && (!c.On() || proxy != "") {
			return say.Error("init.name_taken", part.title)
		}
		return nil
	}
	return s.submit(ctx, part, a)
}

// AddCalendar adds a feed or a CalDAV calendar.
func (s *Session) AddCalendar(ctx context.Context, c config.Calendar) error {
	return s.addItem(ctx, "init.calendar", Connection{Calendar, c.Name}, func(d *config.Draft) config.Fields {
		return config.Fields{
			{Key: "url", Value: d.NewSecret("CALENDAR_URL", c.URL)}, {Key: "for", Value: c.For},
			{Key: "username", Value: c.Username}, {Key: "password", Value: d.NewSecret("CALENDAR_PASSWORD", c.Password)},
		}
	})
}

// AddMailbox adds a mailbox, under the first name of mail, mail2 and so on that is not taken.
func (s *Session) AddMailbox(ctx context.Context, m config.Mail, taken []string) error {
	if imap, _ := config.MailServers(m.Address); imap == "" && m.IMAP == "" {
		return say.Error("init.mail_servers")
	}
	name := "mail"
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint("mail", n)
	}
	return s.addItem(ctx, "init.mailbox", Connection{Mailbox, name}, func(d *config.Draft) config.Fields {
		return config.Fields{
			{Key: "address", Value: m.Address}, {Key: "for", Value: m.For},
			{Key: "username", Value: m.Username}, {Key: "password", Value: d.NewSecret("MAIL_PASSWORD", m.Password)},
			{Key: "imap", Value: m.IMAP}, {Key: "smtp", Value: m.SMTP},
		}
	})
}

func (s *Session) addItem(ctx context.Context, title say.Phrase, c Connection, fields func(*config.Draft) config.Fields) error {
	return s.submit(ctx, step{
		title: title.In(s.Lang),
		refuse: func(cfg *config.Config) error {
			switch {
			case c.Name == "":
				return say.Error("init.no_credentials")
			case slices.Contains(Names(cfg, c.Kind), c.Name):
				return say.Error("init.name_taken", c.Name)
			}
			return nil
		},
		write: func(_ Answers, _ *config.Config, d *config.Draft) bool {
			d.Add(string(c.Kind), append(config.Fields{{Key: "name", Value: c.Name}}, fields(d)...))
			return true
		},
		check: func(ctx context.Context, cfg *config.Config, _ *config.Draft) (string, error) {
			return c.Name, s.Check(ctx, cfg, c)
		},
	}, Answers{})
}
