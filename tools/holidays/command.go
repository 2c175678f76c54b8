package holidays

import (
	"strings"
	"time"

	"brolly/bot"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules/almanac"
	"brolly/schedules/when"
)

const (
	// undoCountry is the action of the Undo under a changed country. Its argument is the earlier setting.
	undoCountry queue.Action = "undo holidays"
	// maxListed is how many holidays and make-up days a reply lists.
	maxListed = 8
)

func (s *service) command(r *bot.Request) error {
	if err := s.refresh(); err != nil {
		return err
	}
	if r.Text == "" {
		return s.show(r)
	}
	var setting string
	if text := bot.HalfWidth(r.Text); !bot.IsAny(strings.ToLower(text), "auto", "default", "自动") {
		var err error
		if setting, err = almanac.Setting(text); err != nil {
			return err
		}
	}
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		before := choose(tx, r, setting)
		prefs := s.People.For(tx, r.Caller)
		country := prefs.HolidayCountry(r.Ctx, nil)
		lines := append([]string{"✓ " + heading(prefs, country), r.Lang.Say("holidays.new_jobs")}, s.details(r, country)...)
		return r.Receipt(queue.Receipt{Text: strings.Join(lines, "\n"), Undo: queue.Undo(undoCountry, before)}), nil
	})
}

// choose stores a chat's setting, and returns the one that it had.
func choose(tx *store.Tx, r *bot.Request, setting string) (before string) {
	people.Change(tx, r.Caller.Scope, func(p *people.Profile) { before, p.Holidays = p.Holidays, setting })
	return before
}

func (s *service) undo(r *bot.Request, setting string) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		choose(tx, r, setting)
		m := queue.Text(r.Lang.Say("setting.undone"))
		m.Own = true
		return m, nil
	})
}

func (s *service) show(r *bot.Request) error {
	country := r.Prefs.HolidayCountry(r.Ctx, s.Places)
	lines := append([]string{heading(r.Prefs, country)}, s.details(r, country)...)
	return r.Say(queue.Text(append(lines, r.Lang.Say("holidays.how"))...))
}

func heading(prefs people.Prefs, country string) string {
	name := almanac.CountryName(country, prefs.Lang)
	switch {
	case country != "" && prefs.Holidays == "":
		return prefs.Lang.Say("holidays.of_city", name)
	case country != "":
		return prefs.Lang.Say("holidays.chosen", name)
	case prefs.Holidays == "":
		return prefs.Lang.Say("holidays.unset")
	}
	return prefs.Lang.Say("holidays.off")
}

// details lists a country's next special days, and names an unknown year and any mistake in the file.
func (s *service) details(r *bot.Request, country string) (lines []string) {
	if country != "" {
		now := r.Now()
		lines = coming(country, now, r.Lang)
		for _, year := range []int{now.Year(), now.Year() + 1} {
			if !almanac.Known(country, year) {
				lines = append(lines, r.Lang.Say("when.note_unknown_year", almanac.CountryName(country, r.Lang), year, almanac.File))
				break
			}
		}
	}
	if _, err := s.fault(); err != nil {
		lines = append(lines, "⚠ "+say.Why(r.Lang, err))
	}
	return lines
}

// coming lists the holidays and make-up days of the next year, with those that run over several days on one line.
func coming(country string, now time.Time, lang say.Lang) (lines []string) {
	today := when.Wall(now)
	name := func(days int) string { return almanac.Holiday(country, today.AddDate(0, 0, days), lang) }
	date := func(days int) string { return when.DateInWords(today.AddDate(0, 0, days), now, lang) }
	for day := 0; day <= 365 && len(lines) < maxListed; day++ {
		if name(day) == "" {
			continue
		}
		first, dates := day, date(day)
		for name(day+1) == name(first) {
			day++
			dates = lang.Say("when.range", date(first), date(day))
		}
		lines = append(lines, lang.Say("holidays.line", dates, name(first)))
	}
	return lines
}
