package owner

import (
	"cmp"

	g "maragu.dev/gomponents"

	"brolly/bot"
	"brolly/internal/chat"
	"brolly/internal/people"
	"brolly/internal/say"
	"brolly/internal/setup"
	"brolly/internal/store"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

const setupSteps = 3

func (v visit) step(n int, about string) g.Node {
	return g.Group{ui.Share(v.Lang.Say("admin.step", n, setupSteps), "", float64(n)/setupSteps), h.P(h.Class("lead"), g.Text(about))}
}

func setupModelPage(v visit) error {
	if v.Value("provider") != "" {
		return v.modelFormPage("/setup", v.step(1, v.Lang.Say("admin.about_key")))
	}
	skip := v.Lang.Say("admin.skip_model")
	if models := v.App.Config.Models; len(models) > 0 {
		skip = v.Lang.Say("admin.keep_model", models[0].Name)
	}
	return v.page(v.Lang.Say("admin.welcome"), "",
		v.step(1, v.Lang.Say("admin.about_model")), onward("/setup/city", skip), v.providers("/setup"))
}

func setupCityPage(v visit) error {
	return v.page(v.Lang.Say("admin.where"), "/setup", v.step(2, v.Lang.Say("admin.about_city")), v.placeForm("/setup/city"))
}

func cityPage(v visit) error {
	return v.page(v.Lang.Say("init.place"), "/connections", ui.Text(v.Lang.Say("admin.about_city")), v.placeForm("/connections/city"))
}

func (v visit) placeForm(action string) g.Node {
	cfg := v.App.Config
	var languages []ui.Option
	for _, lang := range say.Languages() {
		languages = append(languages, ui.Option{Value: string(lang), Label: lang.Say("language.name")})
	}
	return ui.Card("", ui.Form(action,
		ui.Field(v.Lang.Say("init.city"), "city", h.Value(cfg.City), g.If(cfg.City != "", h.Required())),
		exactField(v.Lang.Say("init.zone"), "zone", h.Value(cfg.Timezone), h.Data("zone", ""), h.Placeholder(v.Lang.Say("admin.citys_zone"))),
		ui.Select(v.Lang.Say("setting.lang"), "language", cmp.Or(cfg.Language, string(v.Lang)), languages...),
		v.submit()))
}

func setPlace(v visit, s *setup.Session) error {
	lang := cmp.Or(say.Lang(v.Value("language")), v.Lang)
	if err := s.SetPlace(v.R.Context(), v.Value("city"), v.Value("zone"), lang); err != nil {
		return err
	}
	if lang == v.Lang || string(lang) == v.App.Config.Language {
		return nil
	}
	// Pages follow the browser's language unless the person has chosen one.
	return v.App.DB.Write(func(tx *store.Tx) {
		people.Change(tx, v.Caller.Person, func(p *people.Profile) { p.Language = say.OfTag(string(lang)) })
	})
}

func setupChatPage(v visit) error {
	about := v.Lang.Say("admin.about_chat")
	if len(v.App.Config.Models) == 0 {
		about = v.Lang.Say("admin.about_commands")
	}
	return v.page(v.Lang.Say("admin.ready"), "/setup/city", v.step(setupSteps, about),
		ui.Form("/setup/chat", ui.Field(v.Lang.Say("join.name"), "name", h.Value(v.Caller.User.Name), h.MaxLength("40")), ui.Primary(v.Lang.Say("admin.begin"))),
		h.P(h.Class("lead hint"), g.Text(v.Lang.Say("admin.later"))))
}

// beginChat ends the set-up. The owner is greeted once, and their news comes to this chat from then on.
func beginChat(v visit) error {
	err := v.App.DB.Update(func(tx *store.Tx) error {
		if name := chat.ShortName(v.Value("name")); name != "" {
			if err := v.App.People.CheckNewName(tx, v.Caller.Person, name); err != nil {
				return err
			}
			v.App.People.Identify(tx, chat.Web, chat.User{ID: v.Caller.User.ID, Name: name})
		}
		if v.Prefs.Home != v.Caller.Address {
			people.Change(tx, v.Caller.Person, func(p *people.Profile) { p.Spoke, p.Home = v.Lang, v.Caller.Address })
			bot.Welcome(tx, v.App.Outbox, v.App.People, v.Caller, "admin.hello")
		}
		return nil
	})
	if err != nil {
		return err
	}
	return v.Go("/chat")
}
