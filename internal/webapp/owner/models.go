package owner

import (
	"cmp"
	"strings"

	g "maragu.dev/gomponents"

	"brolly/internal/config"
	"brolly/internal/say"
	"brolly/internal/setup"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

// otherServer stands in a provider's place for a server that has no preset.
const otherServer = "other"

// providers lists the providers, each leading to its form on the page at path.
func (v visit) providers(path string) g.Node {
	var rows g.Group
	for _, p := range config.Presets() {
		rows = append(rows, ui.LinkRow(path+"?provider="+p.Name, "", v.providerTitle(p), ""))
	}
	return ui.Card("", ui.Rows(rows, ui.LinkRow(path+"?provider="+otherServer, "", v.Lang.Say("init.other_server"), "")))
}

// providerTitle is a preset's title, with its English remark in the visitor's language.
func (v visit) providerTitle(p config.Preset) string {
	return strings.NewReplacer(
		" (international)", v.Lang.Say("admin.international"),
		" (mainland China)", v.Lang.Say("admin.mainland"),
		", on this computer", v.Lang.Say("admin.local"),
	).Replace(p.Title)
}

func modelPage(v visit) error {
	if v.Value("provider") == "" {
		return v.page(v.Lang.Say("admin.add_model"), "/connections", v.providers("/connections/models"))
	}
	return v.modelFormPage("/connections/models", ui.Text(v.Lang.Say("admin.about_key")+" "+v.Lang.Say("admin.becomes_first")))
}

// modelFormPage asks first for what the provider's preset lacks, and folds away the rest.
func (v visit) modelFormPage(path string, about g.Node) error {
	p := config.PresetNamed(v.Value("provider"))
	var first, rare g.Group
	add := func(needed bool, field g.Node) {
		if needed {
			first = append(first, field)
		} else {
			rare = append(rare, field)
		}
	}
	if p.KeyURL != "" {
		first = append(first, instructions(v.Lang.Say("init.key_at", p.KeyURL)))
	}
	add(p.KeyURL == "", exactField(v.Lang.Say("admin.address"), "address",
		h.Type("url"), h.Required(), h.Value(p.BaseURL), h.Placeholder("https://api.example.com/v1")))
	add(p.Model == "", exactField(v.Lang.Say("init.model_name"), "model", h.Required(), h.Value(p.Model)))
	add(p.KeyURL != "" || p.Name == "", secretField(v.Lang.Say("admin.key"), "key", g.If(p.KeyURL != "", h.Required())))
	add(v.limitsMoney(), v.priceFields(config.Model{}))
	add(false, v.proxyField())
	return v.page(cmp.Or(v.providerTitle(p), v.Lang.Say("admin.add_model")), path, about,
		ui.Card("", ui.Form(path, ui.Hidden("provider", p.Name), first, ui.Fold(v.Lang.Say("admin.more"), rare), v.submit())))
}

func (v visit) proxyField() g.Node {
	return exactField(v.Lang.Say("admin.proxy"), "proxy", h.Placeholder("socks5://127.0.0.1:1080"))
}

func addModel(v visit, s *setup.Session) error {
	price, err := v.price("")
	if err != nil {
		return err
	}
	if price == nil && v.limitsMoney() {
		return say.Error("admin.needs_price", v.Value("model"))
	}
	p := config.PresetNamed(v.Value("provider"))
	// What the preset supplies is not written down, so that it follows the preset in later releases.
	unlessUsual := func(field, usual string) string {
		if v.Value(field) == usual {
			return ""
		}
		return v.Value(field)
	}
	return s.AddModel(v.R.Context(), setup.Answers{
		Provider: p.Name, BaseURL: unlessUsual("address", p.BaseURL), Model: unlessUsual("model", p.Model),
		APIKey: v.Value("key"), OwnProxy: v.Value("proxy"), Price: price,
	})
}

func preferModel(v visit, s *setup.Session) error {
	return s.Change(func(cfg *config.Config, d *config.Draft) error {
		n, err := setup.Connection{Kind: setup.Model, Name: v.Value("name")}.Place(cfg)
		if err == nil {
			d.PreferModel(n, nil)
		}
		return err
	})
}
