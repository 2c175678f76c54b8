package pages

import (
	"cmp"
	"slices"

	g "maragu.dev/gomponents"

	"brolly/internal/commands"
	"brolly/internal/say"
	"brolly/internal/webapp"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

// settings shows a person's preferences. Each is changed by its own command, which takes all its text as the value.
type settings struct{ *commands.Set }

func (s settings) routes() []webapp.Route {
	return []webapp.Route{
		{Pattern: "GET /settings", Serve: s.page, Menu: webapp.Entry{Title: "prefs.title", Icon: ui.Sliders}},
		{Pattern: "POST /settings", Serve: s.change},
	}
}

// typedSetting is a preference that is typed, and not chosen.
type typedSetting struct {
	command    string
	title, how say.Phrase
	value      string
	// optional settings can be switched off.
	optional bool
}

func typedSettings(v *webapp.Visit) []typedSetting {
	p := v.Prefs
	place, quiet := p.City, p.Quiet.String()
	if p.Place.Name != "" {
		place = p.Place.String()
	}
	if p.Quiet.From == p.Quiet.To {
		quiet = v.Lang.Say("value.off")
	}
	return []typedSetting{
		{"city", "setting.city", "prefs.how_city", place, false},
		{"tz", "setting.zone", "prefs.how_zone", p.Zone, false},
		{"quiet", "setting.quiet", "prefs.how_quiet", quiet, true},
		{"holidays", "prefs.holidays", "prefs.how_holidays", p.Holidays, true},
		{"persona", "setting.persona", "prefs.how_persona", p.Persona, true},
	}
}

func (s settings) choices(v *webapp.Visit) []commands.Choice {
	fallback, _ := s.FallbackChoice(v.App.Bot, v.Caller, v.Prefs) // if the routes cannot be read, it can still be switched off
	return append(s.Choices(v.Prefs, v.App.Bot.Speak != nil), fallback)
}

func (s settings) page(v *webapp.Visit) error {
	return v.Page(webapp.Page{Title: v.Lang.Say("prefs.title"), Body: g.Group{
		rows("typed", g.Map(typedSettings(v), func(t typedSetting) g.Node { return typedRow(v, t) })),
		rows("chosen", g.Map(s.choices(v), func(c commands.Choice) g.Node { return choiceRow(v, c) })),
	}})
}

func typedRow(v *webapp.Visit, t typedSetting) g.Node {
	name := ui.Hidden("setting", t.command)
	return foldRow("setting-"+t.command, t.title.In(v.Lang), cmp.Or(t.value, v.Lang.Say("setting.unset")),
		ui.Form("/settings", name, ui.Inline(ui.Field(t.how.In(v.Lang), "do", h.Required()), ui.Button(v.Lang.Say("form.save")))),
		g.If(t.optional, ui.Form("/settings", name, ui.Choices(action(v, "prefs.off", "off")))))
}

func choiceRow(v *webapp.Visit, c commands.Choice) g.Node {
	return foldRow("setting-"+c.Command, c.Title.In(v.Lang), c.Labels[c.Chosen],
		ui.Form("/settings", ui.Hidden("setting", c.Command), ui.Choices(g.Map(c.Values, func(value string) g.Node {
			return ui.Button(c.Labels[value], h.Name("do"), h.Value(value), g.If(value == c.Chosen, g.Group{h.Class("primary"), h.Aria("current", "true")}))
		}))))
}

func (s settings) change(v *webapp.Visit) error {
	command := v.Value("setting")
	if !slices.ContainsFunc(typedSettings(v), func(t typedSetting) bool { return t.command == command }) &&
		!slices.ContainsFunc(s.choices(v), func(c commands.Choice) bool { return c.Command == command }) {
		return webapp.NotFound()
	} else if v.Value("do") == "" {
		return say.Error("prefs.needs_value")
	}
	reply, err := v.App.Bot.Type(v.R.Context(), v.App.Table, v.Caller, "/"+command+" "+v.Value("do"))
	if command == "lang" && err == nil && !reply.Failed {
		return v.Go("/settings") // the menu changes too
	}
	return v.Reply(reply, err)
}
