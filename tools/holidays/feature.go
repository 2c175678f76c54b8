// Package holidays lets a chat choose whose public holidays its working days follow, and reads the home's file of them.
package holidays

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"

	"brolly/bot"
	"brolly/internal/people/rights"
	"brolly/internal/queue"
	"brolly/schedules/almanac"
	"brolly/tools"
)

func init() {
	rights.Allow(rights.MembersInChat, rights.Local, rights.Command("holidays"), rights.Button(undoCountry))
}

type service struct {
	tools.Core
	// lastLoad is how the last reading of the file went.
	lastLoad atomic.Pointer[error]
}

// Feature adds /holidays.
func Feature(core tools.Core) tools.Feature {
	s := &service{Core: core}
	feature := tools.Feature{
		Commands: []bot.Command{{
			Name: "holidays", Aliases: []string{"holiday"}, About: "holidays.help", Topic: bot.Settings,
			Use: bot.ShowsOr(bot.Adjusts), Run: s.command,
		}},
		Buttons: map[queue.Action]bot.Handler{undoCountry: bot.Decoded(s.undo)},
		Start:   s.refresh,
	}
	if _, err := os.Stat(filepath.Join(core.Home, almanac.File)); err == nil {
		feature.Connections = []tools.Connection{{Kind: "holidays", Name: almanac.File, Probe: s.probe, Fault: s.fault}}
	}
	return feature
}

// refresh reads the file again, and moves the jobs that were due on what has turned out to be a day off. A mistake in
// the file is kept for fault to report.
func (s *service) refresh() error {
	s.lastLoad.Store(new(almanac.Load(s.Home)))
	return s.DB.Write(s.Scheduler.FollowHolidays)
}

func (s *service) fault() (known bool, err error) {
	if outcome := s.lastLoad.Load(); outcome != nil {
		return true, *outcome
	}
	return false, nil
}

func (s *service) probe(context.Context) (string, error) {
	return "every line is understood", almanac.Load(s.Home)
}
