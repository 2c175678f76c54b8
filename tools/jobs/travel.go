package jobs

import (
	"strings"

	"brolly/bot"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/schedules/when"
)

// undoTravel is the action of the button that gives jobs their former zones. Its argument is a jobZones.
const undoTravel queue.Action = "undo travel"

// jobZones maps a job's id to the name of a zone.
type jobZones map[uint64]string

// travel makes the repeating jobs follow the clock of the person's zone.
func (f Service) travel(tx *store.Tx, r *bot.Request) (queue.Message, error) {
	if r.Prefs.Zone == "" {
		return queue.Message{}, say.Error("job.no_zone")
	}
	former, wanted := jobZones{}, jobZones{}
	for _, j := range schedules.LeftBehind(tx, r.Caller.Scope, r.Prefs.Zone) {
		former[j.ID], wanted[j.ID] = j.Rule.Zone, r.Prefs.Zone
	}
	if len(wanted) == 0 {
		return queue.Message{}, say.Error("travel.nothing", r.Prefs.Zone)
	}
	moved, own, err := f.setZones(tx, r, wanted)
	m := r.Receipt(queue.Receipt{Text: r.Lang.Say("travel.done", r.Prefs.Zone) + "\n" + moved, Undo: queue.Undo(undoTravel, former)})
	m.Own = own
	return m, err
}

func (f Service) undoTravel(r *bot.Request, former jobZones) error {
	return r.Finish(func(tx *store.Tx) (queue.Message, error) {
		moved, own, err := f.setZones(tx, r, former)
		m := queue.Text(r.Lang.Say("job.undone", moved))
		m.Own = own
		return m, err
	})
}

// setZones gives a zone to each of some jobs that is still there, and lists them with their new times.
func (f Service) setZones(tx *store.Tx, r *bot.Request, zones jobZones) (moved string, own bool, _ error) {
	var lines []string
	own = true
	for _, j := range schedules.List(tx, r.Caller.Scope) {
		if zones[j.ID] == "" {
			continue
		}
		zone, err := when.Zone(zones[j.ID])
		if err != nil {
			return "", false, err
		}
		_, after, err := f.Scheduler.Change(tx, r.Caller, j.ID, func(j *schedules.Job) error {
			j.Rule = j.Rule.In(zone)
			return nil
		})
		if err != nil {
			return "", false, err
		}
		lines, own = append(lines, after.Title(r.Lang), after.Timing(r.Prefs)), own && after.AllOwn()
	}
	return strings.Join(lines, "\n"), own, nil
}
