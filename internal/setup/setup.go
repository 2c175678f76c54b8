// Package setup writes what the owner answers, in `brolly init` or in the web app, into config.yaml and .env, checking
// each part as it goes.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"brolly/bot/platforms"
	"brolly/internal/api"
	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/doctor"
	"brolly/internal/llm"
	"brolly/internal/outbound"
	"brolly/internal/say"
	"brolly/internal/secret"
	"brolly/tools/all"
)

// Answers holds the values to set. An empty one leaves its setting as it is.
type Answers struct {
	Proxy                                 string
	Provider, BaseURL, API, Model, APIKey string
	City, Timezone, Language              string
	Search, SearchURL, SearchKey          string
	VoiceURL, VoiceKey, VoiceModel        string
	// OwnProxy is for the model or the platform alone.
	OwnProxy string
	// Price is the model's, if it is given.
	Price *config.Price
	// Flags holds the answers by the names of their flags. The platforms' questions read theirs from here.
	Flags map[string]string
}

// Session is one run of init, or one form of the web app.
type Session struct {
	// Spent is what the checks have cost. The caller adds it to the ledger once the home can be opened.
	Spent []api.Spending
	// Meter, if set, counts that cost at once instead. Dial, if set, replaces the real network.
	Meter api.Meter
	Dial  outbound.Dial
	Home  string
	Lang  say.Lang
	// Keeper stores the sign-in that the check of a channel makes, for the daemon to use.
	Keeper api.Keeper
	// Unchecked skips the checks that use the network, and saves any valid answer.
	Unchecked bool
	Tell      func(line string)
	// Accounts holds what each platform has said about the bot's account.
	Accounts map[chat.Platform]chat.Account
	// SignIns lists the platforms that the person wants to sign in to. The caller does that once the home can be opened.
	SignIns []chat.Platform
}

// step is one part of the set-up.
type step struct {
	title string
	// current describes the present setting. It is empty if there is none.
	current func(*config.Config) string
	ask     func(*interview, *Answers)
	// refuse, if set, says why the answers cannot be put in the present config.
	refuse func(*config.Config) error
	// write puts the answers in the draft, and reports whether any of them is for this step.
	write func(Answers, *config.Config, *config.Draft) bool
	// check tries the new settings over the network. It may add what it learns to the draft.
	check func(context.Context, *config.Config, *config.Draft) (found string, err error)
	// remark, if set, returns what else the person should know about the settings that were saved.
	remark func(*config.Config) string
}

func (s *Session) meter(ctx context.Context, spent api.Spending) (refusal string, err error) {
	if s.Meter != nil {
		return s.Meter(ctx, spent)
	}
	if spent.Usage != (llm.Usage{}) {
		s.Spent = append(s.Spent, spent)
	}
	return "", nil
}

func (s *Session) modelStep() step {
	return step{
		title:   s.Lang.Say("init.model"),
		current: currentModel,
		ask:     (*interview).model,
		write:   writeModel,
		check: func(ctx context.Context, cfg *config.Config, _ *config.Draft) (string, error) {
			return currentModel(cfg), s.Check(ctx, cfg, Connection{Model, currentModel(cfg)})
		},
		remark: func(cfg *config.Config) string {
			return config.PresetNamed(cfg.Models[0].Provider).NewAccount.In(s.Lang)
		},
	}
}

func (s *Session) placeStep() step {
	return step{title: s.Lang.Say("init.place"), current: currentPlace, ask: (*interview).place, write: writePlace, check: s.checkPlace}
}

func (s *Session) searchStep() step {
	return step{
		title:   s.Lang.Say("init.search"),
		current: func(cfg *config.Config) string { return cfg.Web.Search.Provider },
		ask:     (*interview).search,
		write:   writeSearch,
		check: func(ctx context.Context, cfg *config.Config, _ *config.Draft) (string, error) {
			return cfg.Web.Search.Provider, s.Check(ctx, cfg, Connection{Search, cfg.Web.Search.Provider})
		},
	}
}

func (s *Session) steps() []step {
	steps := []step{
		s.modelStep(), s.placeStep(), s.searchStep(),
		{
			title:   s.Lang.Say("init.voice"),
			current: func(cfg *config.Config) string { return cfg.Voice.TranscriptionModel },
			ask:     (*interview).voice,
			write:   writeVoice,
			check: func(ctx context.Context, cfg *config.Config, _ *config.Draft) (string, error) {
				return cfg.Voice.TranscriptionModel, doctor.Voice(ctx, cfg, s.meter)
			},
		},
	}
	for i, driver := range platforms.All {
		steps = slices.Insert(steps, 1+i, s.channelStep(driver))
	}
	return steps
}

// Apply sets what the answers hold. A part that fails its check is left as it was, and the rest are saved.
func (s *Session) Apply(ctx context.Context, a Answers) error {
	if err := s.StartBackups(); err != nil {
		return err
	}
	var failures []error
	valid := true
	proxy := step{title: s.Lang.Say("init.proxy"), write: func(a Answers, _ *config.Config, _ *config.Draft) bool { return a.Proxy != "" }}
	for _, part := range append([]step{proxy}, s.steps()...) {
		if unsaved, err := s.try(ctx, part, a); err != nil {
			valid = valid && unsaved != nil
			failures = append(failures, fmt.Errorf("%s: %w", part.title, err))
		}
	}
	if len(failures) == 0 {
		return nil
	}
	next := "That was not saved; mend it and run init again"
	if valid {
		next += ", or add --no-check to save it untried"
	}
	return fmt.Errorf("%w\n%s", errors.Join(failures...), next)
}

// try writes one step's answers, and saves them if they pass its check. If they are valid but fail the check, it
// returns the unsaved draft, so that the person can save it anyway.
func (s *Session) try(ctx context.Context, part step, a Answers) (unsaved *config.Draft, err error) {
	draft, err := config.Edit(s.Home, platforms.All)
	if err != nil {
		return nil, err
	}
	before := *draft
	cfg, err := draft.Config()
	if err == nil && part.refuse != nil {
		err = part.refuse(cfg)
	}
	if err != nil || !part.write(a, cfg, draft) {
		return nil, err
	}
	if a.Proxy != "" {
		draft.Set(proxyValue(a.Proxy, "BROLLY_PROXY", draft.Secret), "proxy")
	}
	if cfg, err = draft.Config(); err != nil {
		return nil, errors.New(config.WithoutLine(err))
	}
	var found string
	if part.check != nil && !s.Unchecked {
		found, err = part.check(ctx, cfg, draft)
	}
	hidden := secret.NewRedactor(cfg.Secrets())
	if doctor.IsWarning(err) {
		s.Tell("⚠ " + hidden.CleanLog(err.Error()))
	} else if err != nil {
		return draft, errors.New(hidden.CleanLog(say.Why(s.Lang, err)))
	}
	if err := s.save(draft, &before); err != nil {
		return nil, err
	}
	s.Tell("✓ " + s.Lang.Say("setting.is", part.title, cmp.Or(found, s.Lang.Say("init.saved"))))
	if part.remark != nil && part.remark(cfg) != "" {
		s.Tell(part.remark(cfg))
	}
	return nil, nil
}

// save saves a draft, unless the files have changed since it was started, as they may during a slow check.
func (s *Session) save(draft, started *config.Draft) error {
	saving.Lock()
	defer saving.Unlock()
	now, err := config.Edit(s.Home, platforms.All)
	if err != nil {
		return err
	}
	if now.Differs(started) {
		return say.Error("init.changed_meanwhile")
	}
	return draft.Save()
}

var saving sync.Mutex

func (s *Session) network(cfg *config.Config) *outbound.Network {
	return &outbound.Network{Proxy: cfg.Proxy, Dial: s.Dial}
}

// proxyValue returns what to write in config.yaml for a proxy. One that has a password is kept in .env.
func proxyValue(proxy, variable string, keep func(name, value string) config.Variable) any {
	if strings.Contains(proxy, "@") {
		return keep(variable, proxy)
	}
	return proxy
}

// set leaves the key as it is if the value is empty.
func set[T ~string](d *config.Draft, value T, path ...string) {
	if value != "" {
		d.Set(value, path...)
	}
}

func currentModel(cfg *config.Config) string {
	if len(cfg.Models) == 0 {
		return ""
	}
	return cfg.Models[0].Name
}

func (a Answers) server() string { return cmp.Or(a.BaseURL, config.PresetNamed(a.Provider).BaseURL) }

// sameModel returns the place in the config of the model that the answers name, or -1.
func (a Answers) sameModel(cfg *config.Config) int {
	model := cmp.Or(a.Model, config.PresetNamed(a.Provider).Model)
	return slices.IndexFunc(cfg.Models, func(m config.Model) bool {
		return m.Model == model && (m.Name == model || m.BaseURL == a.server())
	})
}

// SetPrice gives the nth model a price for its input and its output.
func SetPrice(d *config.Draft, n int, price config.Price) {
	d.Amend("models", n, config.Fields{{Key: "price", Value: config.Fields{{Key: "input", Value: price.Input}, {Key: "output", Value: price.Output}}}})
}

// writeModel makes the chosen model the default. Any other models become its fallbacks.
func writeModel(a Answers, cfg *config.Config, d *config.Draft) bool {
	if a.Provider+a.BaseURL+a.Model+a.APIKey == "" {
		return false
	}
	p := config.PresetNamed(a.Provider)
	server, same := a.server(), a.sameModel(cfg)
	variable, keep := cmp.Or(p.KeyVariable, "MODEL_API_KEY"), d.NewSecret
	if same < 0 {
		d.Add("models", config.Fields{{Key: "provider", Value: a.Provider}, {Key: "model", Value: a.Model}})
		same = len(cfg.Models)
	} else if len(cfg.Models) == 1 { // so that no other model's key is replaced
		keep = d.Secret
	}
	proxy := a.OwnProxy
	address, err := url.Parse(server)
	if err == nil && proxy == "" && outbound.IsLoopback(address.Hostname()) {
		proxy = outbound.Direct // a proxy that is set later could not reach it
	}
	// If the model was there already, it keeps its other keys, such as its name and price.
	d.PreferModel(same, config.Fields{
		{Key: "provider", Value: a.Provider},
		{Key: "api", Value: a.API},
		{Key: "base_url", Value: a.BaseURL},
		{Key: "api_key", Value: keep(variable, a.APIKey)},
		{Key: "proxy", Value: proxyValue(proxy, "MODEL_PROXY", d.NewSecret)},
	})
	if a.Price != nil {
		SetPrice(d, 0, *a.Price)
	}
	return true
}

func currentPlace(cfg *config.Config) string {
	return strings.TrimSpace(cfg.City + " " + cfg.Timezone)
}

func writePlace(a Answers, _ *config.Config, d *config.Draft) bool {
	set(d, a.City, "city")
	set(d, a.Timezone, "timezone")
	set(d, a.Language, "language")
	return a.City+a.Timezone+a.Language != ""
}

func (s *Session) checkPlace(ctx context.Context, cfg *config.Config, d *config.Draft) (string, error) {
	if cfg.City == "" {
		return cfg.Timezone, nil
	}
	network := s.network(cfg)
	defer network.CloseIdle()
	place, err := all.Places(cfg, network).Find(ctx, cfg.City, s.Lang)
	if cfg.Timezone == "" {
		set(d, place.Zone, "timezone")
	}
	return s.Lang.Say("aside", place, cmp.Or(cfg.Timezone, place.Zone)), err
}

func writeSearch(a Answers, _ *config.Config, d *config.Draft) bool {
	d.Set("", "web", "search") // clear it first, or this key could go to the old provider's address
	d.Set(config.Fields{
		{Key: "provider", Value: a.Search}, {Key: "url", Value: a.SearchURL},
		{Key: "api_key", Value: d.Secret(a.Search+"_API_KEY", a.SearchKey)},
	}, "web", "search")
	return a.Search+a.SearchURL+a.SearchKey != ""
}

func writeVoice(a Answers, _ *config.Config, d *config.Draft) bool {
	set(d, a.VoiceURL, "voice", "base_url")
	set(d, d.Secret("VOICE_API_KEY", a.VoiceKey), "voice", "api_key")
	set(d, cmp.Or(a.VoiceModel, defaultVoiceModel), "voice", "transcription_model")
	return a.VoiceURL+a.VoiceKey+a.VoiceModel != ""
}

const defaultVoiceModel = "gpt-transcribe"
