package commands

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"brolly/bot"
	"brolly/internal/people"
	"brolly/internal/plaintext/han"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules/when"
)

const (
	maxPersonaChars = 500
	// auto is the value that leaves a setting to brolly or the provider.
	auto = "auto"
)

// setting is a preference with a few values.
type setting struct {
	title  say.Phrase
	values []string
	// words, if set, gives the label of a value in place of the usual ones.
	words func(value string, lang say.Lang) string
	get   func(people.Prefs) string
	set   func(*people.Profile, string)
}

var (
	units = setting{
		title:  "setting.units",
		values: []string{"metric", "imperial"},
		get:    func(p people.Prefs) string { return p.Units },
		set:    func(p *people.Profile, v string) { p.Units = v },
	}
	clock = setting{
		title:  "setting.clock",
		values: []string{"24", "12"},
		get:    func(p people.Prefs) string { return either(p.Hour12, "12", "24") },
		set:    func(p *people.Profile, v string) { p.Hour12 = v == "12" },
	}
	language = setting{
		title:  "setting.lang",
		values: append(say.Codes(), auto),
		get:    func(p people.Prefs) string { return cmp.Or(string(p.Language), auto) },
		set:    func(p *people.Profile, v string) { p.Language = say.Lang(either(v == auto, "", v)) },
	}
	thinking = setting{
		title:  "setting.think",
		values: []string{auto, "off", "low", "medium", "high"},
		get:    func(p people.Prefs) string { return cmp.Or(p.Think, auto) },
		set:    func(p *people.Profile, v string) { p.Think = either(v == auto, "", v) },
	}
	speech = setting{
		title:  "setting.voice",
		values: []string{"on", "off"},
		get:    func(p people.Prefs) string { return either(p.Voice, "on", "off") },
		set:    func(p *people.Profile, v string) { p.Voice = v == "on" },
	}
)

var labels = map[string]say.Phrase{
	"on":       "value.on",
	"off":      "value.off",
	auto:       "value.auto",
	"low":      "value.low",
	"medium":   "value.medium",
	"high":     "value.high",
	"metric":   "value.metric",
	"imperial": "value.imperial",
	"24":       "value.24_hour",
	"12":       "value.12_hour",
}

// asWritten is the label of a value that the owner named, which is never translated.
func asWritten(value string, _ say.Lang) string { return value }

func (st setting) label(value string, lang say.Lang) string {
	if st.words != nil {
		return st.words(value, lang)
	} else if label, found := labels[value]; found {
		return label.In(lang)
	} else if st.title == "setting.lang" {
		return say.Phrase("language.name").In(say.Lang(value))
	}
	return value
}

// synonyms hold every label, without spaces, so that what is shown can be typed.
var synonyms = map[string]string{
	"英文": "en", "英语": "en", "chinese": "zh", "cn": "zh", "zh-cn": "zh", "自动": auto, "default": auto,
	"开": "on", "开启": "on", "关": "off", "关闭": "off", "公制": "metric", "英制": "imperial", "c": "metric", "f": "imperial",
	"12h": "12", "12-hour": "12", "12小时": "12", "12小时制": "12", "24h": "24", "24-hour": "24", "24小时": "24", "24小时制": "24",
	"低": "low", "中": "medium", "高": "high",
}

// oneOf returns the value that a command's text stands for.
func oneOf(r *bot.Request, text string, values ...string) (string, error) {
	text = bot.HalfWidth(text)
	for _, value := range values {
		if strings.EqualFold(text, bot.HalfWidth(value)) || isLanguageName(text, value) || synonyms[han.Fold(strings.ToLower(strings.ReplaceAll(text, " ", "")))] == value {
			return value, nil
		}
	}
	return "", say.Error("command.choices", r.Name, say.List(values))
}

func isLanguageName(text, code string) bool {
	return slices.Contains(say.Codes(), code) && strings.EqualFold(text, say.Phrase("language.name").In(say.Lang(code)))
}

// choose shows a setting with a button for each value, or sets it.
//
//go:noinline
func (s *Set) choose(st setting) bot.Handler {
	return func(r *bot.Request) error {
		return r.Finish(func(tx *store.Tx) (queue.Message, error) {
			if r.Text == "" {
				return st.choice(r.Name, s.People.Prefs(tx, r.Caller.Scope), r.Lang).message(r.Lang), nil
			}
			value, err := oneOf(r, r.Text, st.values...)
			undo := changeProfile(tx, r.Caller.Scope, func(p *people.Profile) { st.set(p, value) })
			r.Lang = s.languageNow(tx, r)
			r.Caller.Lang = r.Lang
			return r.Receipt(queue.Receipt{Text: r.Lang.Say("setting.saved", st.title, st.label(value, r.Lang)), Undo: undo}), err
		})
	}
}

// languageNow returns the language in which to answer a request that may have changed it.
func (s *Set) languageNow(tx *store.Tx, r *bot.Request) say.Lang {
	return cmp.Or(s.People.Prefs(tx, r.Caller.Scope).Language, s.People.Prefs(tx, r.Caller.Person).Lang)
}

func (s *Set) noModel(r *bot.Request) error {
	return say.Error("command.no_model", r.Name, filepath.Join(s.Home, "config.yaml"))
}

func (s *Set) model(r *bot.Request) error {
	if len(s.Scheduler.Models) == 0 {
		return s.noModel(r)
	}
	return s.choose(modelAmong(s.Scheduler.Models))(r)
}

func modelAmong(names []string) setting {
	return setting{
		title:  "setting.model",
		values: names,
		words:  asWritten,
		get:    func(p people.Prefs) string { return either(slices.Contains(names, p.Model), p.Model, names[0]) },
		set:    func(p *people.Profile, name string) { p.Model = either(name == names[0], "", name) },
	}
}

func (s *Set) voice(r *bot.Request) error {
	switch value, _ := oneOf(r, r.Text, speech.values...); { // choose reports a text that is neither
	case value == "off":
	case r.Bot.Speak == nil:
		return say.Error("speech.off")
	case value == "on" && r.Caller.Address.Platform.Traits().LocalFiles:
		return say.Error("speech.not_here")
	}
	r.Bot.ForgetSpeechFailure(r.Caller.Address)
	return s.choose(speech)(r)
}

// show ends a request with a setting's value and how to change it.
func show(r *bot.Request, title say.Phrase, value, how string) error {
	m := queue.Text(r.Lang.Say("setting.is", title, cmp.Or(value, r.Lang.Say("setting.unset"))), how)
	m.Own = r.Prefs.Place.Own() // a geocoder wrote the place's name, and the person every other setting
	return r.Say(m)
}

func save(r *bot.Request, title say.Phrase, value string, edit func(*people.Profile)) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		text := r.Lang.Say("setting.saved", title, cmp.Or(value, r.Lang.Say("setting.unset")))
		return r.Receipt(queue.Receipt{Text: text, Undo: changeProfile(tx, r.Caller.Scope, edit)}), nil
	})
}

func (s *Set) persona(r *bot.Request) error {
	switch {
	case r.Text == "":
		return show(r, "setting.persona", r.Prefs.Persona, r.Lang.Say("persona.how", maxPersonaChars))
	case utf8.RuneCountInString(r.Text) > maxPersonaChars:
		return say.Error("persona.how", maxPersonaChars)
	}
	persona := either(bot.IsOff(r.Text), "", r.Text)
	return save(r, "setting.persona", persona, func(p *people.Profile) { p.Persona = persona })
}

// timeOfDay reads a clock time. One with no part of the day is on the 24-hour clock.
func timeOfDay(text string) (time.Time, bool) {
	for _, layout := range []string{"15:04", "15", "15点"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	now := time.Now().UTC()
	for _, daily := range []string{"every day at ", "每天"} {
		reading, err := when.Parse(daily+text, now)
		if err == nil && len(reading.Rules) == 1 && reading.Text == "" && !reading.AssumedClock {
			return reading.Rules[0].Next(now)
		}
	}
	return time.Time{}, false
}

func (s *Set) quiet(r *bot.Request) error {
	words := func(h people.Hours) string { return either(h.From == h.To, r.Lang.Say("value.off"), h.String()) }
	if r.Text == "" {
		return show(r, "setting.quiet", words(r.Prefs.Quiet), r.Lang.Say("quiet.how"))
	}
	var hours people.Hours
	if !bot.IsOff(r.Text) {
		ends := lazy.Compile(`\s*(?:[-–—~到至]+|\bto\b)\s*`).Split(bot.HalfWidth(r.Text), -1)
		if len(ends) == 1 {
			ends = strings.Fields(ends[0])
		}
		if len(ends) != 2 {
			return say.Error("quiet.how")
		}
		for i, minutes := range []*int{&hours.From, &hours.To} {
			at, ok := timeOfDay(ends[i])
			if !ok {
				return say.Error("quiet.how")
			}
			*minutes = at.Hour()*60 + at.Minute()
		}
	}
	shown := words(hours)
	if hours.From != hours.To {
		shown += "\n" + r.Lang.Say("quiet.reach")
	}
	return save(r, "setting.quiet", shown, func(p *people.Profile) { p.QuietHours = &hours })
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
