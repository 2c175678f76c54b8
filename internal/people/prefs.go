package people

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"brolly/internal/chat"
	"brolly/internal/config"
	"brolly/internal/geo"
	"brolly/internal/people/rights"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/schedules/almanac"
	"brolly/schedules/when"
)

var (
	profiles = store.NewTable[Profile]("profiles")
	// bindings holds the name of each chat's or topic's agent.
	bindings = store.NewTable[string]("agent_bindings")
)

// Profile is what a person or a group has chosen. Empty fields follow the config.
type Profile struct {
	Language say.Lang  `json:"language,omitempty"`
	Zone     string    `json:"zone,omitempty"`
	Units    string    `json:"units,omitempty"`
	Place    geo.Place `json:"place,omitzero"`
	Hour12   bool      `json:"hour12,omitempty"`
	// Holidays is the country whose working days are followed, or almanac.Off.
	Holidays string `json:"holidays,omitempty"`
	// Persona is the assistant's name and tone, in the person's words.
	Persona string `json:"persona,omitempty"`
	Voice   bool   `json:"voice,omitempty"`
	// QuietHours is nil for the usual ones.
	QuietHours *Hours `json:"quiet_hours,omitempty"`
	Model      string `json:"model,omitempty"`
	Think      string `json:"think,omitempty"`
	// Fallback is the route for what their chat cannot take: a platform's name, "mail" or "push".
	Fallback string `json:"fallback,omitempty"`

	// New is true from when a person joins until they have given their city.
	New bool `json:"new,omitempty"`
	// Spoke is the language that the person last wrote in.
	Spoke say.Lang `json:"spoke,omitempty"`
	// Tried is the language of their last command, if that was not the one that they had been writing in.
	Tried say.Lang `json:"tried,omitempty"`
	// Home is the private chat in which they last wrote.
	Home chat.Address `json:"home,omitzero"`
}

// Hours is a part of each day, in minutes from midnight. It may cross midnight.
type Hours struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Holds reports whether t's clock reading is within the hours.
func (h Hours) Holds(t time.Time) bool {
	const day = 24 * 60
	return (t.Hour()*60+t.Minute()-h.From+day)%day < (h.To-h.From+day)%day
}

func (h Hours) String() string {
	return fmt.Sprintf("%02d:%02d–%02d:%02d", h.From/60, h.From%60, h.To/60, h.To%60)
}

// Prefs is a profile with the config's defaults filled in.
type Prefs struct {
	Profile
	Lang say.Lang
	// Location is UTC while Zone is empty.
	Location *time.Location
	// City is where to look while Place is zero.
	City  string
	Quiet Hours
	// Agent is the chat's named agent. It is zero for the ordinary one.
	Agent config.Agent
	// Seat is the caller's, for the table of rights. Only For sets it.
	Seat rights.Seat
	// FallbackOn is the platform on which the Fallback reaches them now, if it does. Only For sets it.
	FallbackOn chat.Platform
}

// FallbackWarning is empty unless the fallback that they chose has gone.
func (p Prefs) FallbackWarning() string {
	if p.Fallback == "" || p.FallbackOn != "" {
		return ""
	}
	return p.Lang.Say("fallback.gone")
}

// Prefs returns the preferences of a person or a group.
func (d *Directory) Prefs(tx *store.Tx, s scope.ID) Prefs {
	profile, _ := profiles.Get(tx, s, "")
	p := Prefs{Profile: profile, Location: time.UTC, City: d.cfg.City, Quiet: Hours{23 * 60, 7 * 60}}
	p.Lang = cmp.Or(p.Language, p.Spoke, say.Lang(d.cfg.Language), say.English)
	p.Units = cmp.Or(p.Units, d.cfg.Units)
	p.Holidays = cmp.Or(p.Holidays, d.cfg.Holidays)
	p.Zone = cmp.Or(p.Zone, d.cfg.Timezone)
	if p.Zone != "" {
		if location, err := when.Zone(p.Zone); err == nil {
			p.Location = location
		}
	}
	if p.QuietHours != nil {
		p.Quiet = *p.QuietHours
	}
	return p
}

// For returns the preferences of the caller's chat, in the caller's language.
func (d *Directory) For(tx *store.Tx, c chat.Caller) Prefs {
	p := d.Prefs(tx, c.Scope)
	p.Lang = cmp.Or(c.Lang, p.Lang)
	p.Seat = Seat(tx, c)
	if p.Fallback != "" && d.FallbackOn != nil {
		p.FallbackOn = d.FallbackOn(tx, c.Scope)
	}
	if len(d.cfg.Agents) > 0 {
		own, _ := bindings.Get(tx, c.Scope, c.Address.String())
		inherited, _ := bindings.Get(tx, c.Scope, c.Address.WholeChat().String())
		p.Agent, _ = d.cfg.Agent(cmp.Or(own, inherited))
	}
	return p
}

// Bind gives a chat or a topic an agent. A topic without one has its chat's.
func Bind(tx *store.Tx, c chat.Caller, agent string) {
	bindings.Put(tx, c.Scope, c.Address.String(), agent)
}

// Currency is the code of the money that is used in their place. It is empty if that is not known.
func (p Prefs) Currency() string {
	region, err := language.ParseRegion(p.Place.CountryCode)
	if unit, known := currency.FromRegion(region); err == nil && known {
		return unit.String()
	}
	return ""
}

// HolidayCountry is the country whose holidays they keep: the one that is set, or else that of their city. It is empty
// if there is none. The config's city is looked up with places, unless that is nil.
func (p Prefs) HolidayCountry(ctx context.Context, places geo.Finder) string {
	switch {
	case p.Holidays == almanac.Off:
		return ""
	case p.Holidays != "":
		return p.Holidays
	case p.Place.Name == "" && p.City != "" && places != nil:
		p.Place, _ = p.Locate(ctx, places, "") // without it there is no country, as the receipt then says
	}
	country, _ := almanac.Country(p.Place.CountryCode)
	return country
}

// TimeOptions is how their time phrases are read. It touches no network, so the config's city gives no country.
func (p Prefs) TimeOptions() when.Options { return p.TimeOptionsWith(context.Background(), nil) }

// TimeOptionsWith is like TimeOptions, but looks up the config's city if a phrase needs its country.
//
//go:noinline
func (p Prefs) TimeOptionsWith(ctx context.Context, places geo.Finder) when.Options {
	country := sync.OnceValue(func() string { return p.HolidayCountry(ctx, places) })
	return when.Options{Country: country, CountryOfCity: p.Holidays == ""}
}

// speaksOfHolidays matches every time phrase that needs a country.
var speaksOfHolidays = lazy.Compile(`(?i)work|business|holiday|工作|上班|假`)

// WithCityFor looks up the config's city if a time phrase may need its country, so that TimeOptions has that too.
func (p Prefs) WithCityFor(ctx context.Context, places geo.Finder, phrase string) Prefs {
	if p.Holidays == "" && p.City != "" && speaksOfHolidays.MatchString(phrase) {
		p.Place, _ = p.Locate(ctx, places, "") // without it there is no country, as the receipt then says
	}
	return p
}

// Now is the time on the person's clock.
func (p Prefs) Now() time.Time { return time.Now().In(p.Location) }

// Times is how they like times written.
func (p Prefs) Times() when.Style { return when.Style{Lang: p.Lang, Hour12: p.Hour12} }

// Moment words a time as they see it now.
func (p Prefs) Moment(t time.Time) string { return when.Moment(t.In(p.Location), p.Now(), p.Times()) }

// Locate finds the place that a person names, or their own if they name none.
func (p Prefs) Locate(ctx context.Context, places geo.Finder, name string) (geo.Place, error) {
	name = strings.TrimSpace(name)
	if name == "" && p.Place.Name != "" {
		return p.Place, nil
	}
	return places.Find(ctx, cmp.Or(name, p.City), p.Lang)
}

// Change edits a profile, writing only if the edit changes it.
func Change(tx *store.Tx, s scope.ID, edit func(*Profile)) {
	before, _ := profiles.Get(tx, s, "")
	after := before
	edit(&after)
	if after != before {
		profiles.Put(tx, s, "", after)
	}
}

// Mentioned returns what Forget would clear, each part with the name of its setting.
func Mentioned(tx *store.Tx, s scope.ID, lang say.Lang, mentions func(string) bool) (parts []string) {
	p, _ := profiles.Get(tx, s, "")
	if p.Persona != "" && mentions(p.Persona) {
		parts = append(parts, lang.Say("setting.persona")+": "+p.Persona)
	}
	if p.Place.Name != "" && mentions(p.placeWords()) {
		parts = append(parts, lang.Say("setting.city")+": "+p.Place.Name)
	}
	return parts
}

func (p *Profile) placeWords() string {
	return p.Place.Name + " " + p.Place.Region + " " + p.Place.Country
}

// Forget clears the parts of a profile that mention something.
func Forget(tx *store.Tx, s scope.ID, mentions func(string) bool) {
	Change(tx, s, func(p *Profile) {
		if mentions(p.Persona) {
			p.Persona = ""
		}
		if mentions(p.placeWords()) {
			p.Place = geo.Place{}
		}
	})
}
