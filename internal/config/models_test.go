package config

import (
	"net/url"
	"testing"
)

func TestEveryPresetNeedsOnlyAKey(t *testing.T) {
	for _, p := range Presets() {
		entry := "provider: " + p.Name
		if p.KeyVariable != "" {
			entry += ", api_key: k"
		}
		if p.Model == "" {
			entry += ", model: mine"
		}
		c := load(t, "models: [{"+entry+"}]", "")
		m := c.Models[0]
		if m.BaseURL != p.BaseURL || m.API != p.API || m.Name == "" || p.Title == "" {
			t.Errorf("%+v gave %+v", p, m)
		}
		// What a preset fills in is not checked as the file's values are, until it is read back.
		load(t, c.Effective(), "")
		base, _ := url.Parse(p.BaseURL)
		if hosted := p.KeyVariable != ""; hosted != (base.Scheme == "https") || hosted != (p.KeyURL != "") {
			t.Errorf("%s is neither hosted nor local", p.Name)
		}
	}
}

func TestAPresetFillsInOnlyWhatIsUnsetAndKnown(t *testing.T) {
	models := load(t, `
models:
  - {provider: minimax, api_key: k}
  - {provider: minimax, name: b, api: responses, base_url: "http://gateway", context_tokens: 9000, vision: false}
  - {provider: minimax, api_key: k, model: older}
  - {provider: llama.cpp, model: mine}
`, "").Models
	if m := models[0]; m.API != "anthropic" || m.ContextTokens != PresetNamed("minimax").ContextTokens || !*m.Vision {
		t.Errorf("the preset gave %+v", m)
	}
	if m := models[1]; m.API != "responses" || m.BaseURL != "http://gateway" || m.ContextTokens != 9000 || *m.Vision || m.Model != models[0].Model {
		t.Errorf("the settings lost to the preset: %+v", m)
	}
	if m := models[2]; m.BaseURL != models[0].BaseURL || m.ContextTokens != defaultContextTokens || m.Vision != nil {
		t.Errorf("another model got %+v", m)
	}
	if m := models[3]; m.ContextTokens != localWindow {
		t.Errorf("a local model got %+v", m)
	}
}

func TestCachedTokensCostTheSameAsInputUnlessPriced(t *testing.T) {
	for price, want := range map[string]Price{
		"{input: 0.6, output: 2.5}":         {0.6, 0.6, 2.5},
		"{input: 2, cached: .1, output: 8}": {2, 0.1, 8},
		"{input: 2, cached: 0, output: 8}":  {2, 0, 8},
		"{input: 0, output: 0}":             {},
	} {
		c := load(t, "limits: {daily_money: 1.50}\nmodels: [{provider: llama.cpp, price: "+price+"}]", "")
		if c.Models[0].Price != want || c.Limits.DailyMoney != 1.5 {
			t.Errorf("%s gave %+v under %+v", price, c.Models[0].Price, c.Limits)
		}
	}
}
