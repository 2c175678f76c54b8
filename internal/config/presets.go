package config

import (
	"cmp"
	"encoding/json"
)

// Preset is what is known of a provider, so that its name and a key are enough.
type Preset struct {
	// Name is the value of a model's provider key, and Title is for people.
	Name, Title string
	// KeyVariable is the environment variable that people usually keep the key in,
	// and KeyURL is where they get one. Both are empty if no key is needed.
	KeyVariable, KeyURL string

	API, BaseURL string
	// Model is empty if the person has to name one.
	Model string
	// ContextTokens, Vision and ExtraBody describe Model.
	ContextTokens int
	Vision        *bool
	ExtraBody     map[string]json.RawMessage
}

// Presets returns the providers, in the order in which to offer them.
func Presets() []Preset {
	return []Preset{
		{
			Name: "kimi", Title: "Kimi", KeyVariable: "MOONSHOT_API_KEY", KeyURL: "https://platform.moonshot.ai/console/api-keys",
			API: "openai", BaseURL: "https://api.moonshot.ai/v1", Model: "kimi-k2.6", ContextTokens: 262_144, Vision: new(true),
		},
	}
}

func presetNames() []string {
	var names []string
	for _, p := range Presets() {
		names = append(names, p.Name)
	}
	return names
}

// presetNamed returns an empty preset for an unknown name.
func presetNamed(name string) Preset {
	for _, p := range Presets() {
		if p.Name == name {
			return p
		}
	}
	return Preset{}
}

// fill sets what m leaves unset. What the preset knows of its own model is not
// assumed of another.
func (p Preset) fill(m *Model) {
	m.API, m.BaseURL, m.Model = cmp.Or(m.API, p.API), cmp.Or(m.BaseURL, p.BaseURL), cmp.Or(m.Model, p.Model)
	if p.Model != "" && m.Model != p.Model {
		return
	}
	m.ContextTokens, m.Vision = cmp.Or(m.ContextTokens, p.ContextTokens), cmp.Or(m.Vision, p.Vision)
	if m.ExtraBody == nil {
		m.ExtraBody = p.ExtraBody
	}
}
