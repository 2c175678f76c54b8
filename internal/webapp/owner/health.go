package owner

import (
	"cmp"
	"errors"
	"slices"
	"time"

	g "maragu.dev/gomponents"

	"brolly/internal/daemon/health"
	"brolly/internal/doctor"
	"brolly/internal/outbound"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/internal/webapp/ui"
	"brolly/schedules"
	"brolly/schedules/when"
)

const (
	listedFailures = 20
	failuresSince  = 7 * 24 * time.Hour
)

// partTitles names the daemon's own parts and doctor's checks in ordinary words.
var partTitles = map[string]say.Phrase{
	"scheduler": "admin.part_scheduler", "outbox": "admin.part_outbox", "storage": "admin.part_storage", "backup": "admin.backups",
	"permissions": "admin.part_permissions", "disk": "admin.part_disk", "clock": "setting.clock",
}

func (v visit) partTitle(name string) string {
	if title, known := partTitles[name]; known {
		return title.In(v.Lang)
	}
	return name
}

// isStarting reports whether a part is a channel that has yet to connect, as each is just after a reload.
func isStarting(c health.Condition) bool { return errors.Is(c.Problem, say.Phrase("status.starting")) }

func healthPage(v visit) error {
	conditions := v.Conditions()
	return v.read(v.Lang.Say("admin.health"), "", func(tx *store.Tx) g.Group {
		problems, others := v.parts(conditions, v.connections(tx, kinds...))
		if damage := v.Backups.Explain(store.KnownDamage(tx)); damage != nil {
			problems = append(problems, ui.Card(v.partTitle("storage"), ui.Problem(v.Why(damage))))
		}
		names := v.Commands.ScopeNames(tx, v.Lang)
		return g.Group{
			g.If(len(problems) == 0, ui.Empty(ui.Check, v.Lang.Say("admin.all_well"))), problems,
			v.failedJobs(tx, names), v.undelivered(tx, names),
			ui.Card(v.Lang.Say("admin.parts"),
				ui.Hint(v.Lang.Say("status.uptime", v.App.Version, when.Span(time.Since(v.Commands.Started), v.Lang))), ui.Rows(others),
				ui.Form("/health/machine", ui.Button(v.Lang.Say("admin.check_machine")), v.waiting())),
		}
	})
}

// parts returns a card for each part that has a problem, with the way to its connection, and a row for each other.
func (v visit) parts(conditions []health.Condition, connections []connection) (problems, others g.Group) {
	for _, c := range conditions {
		title := v.partTitle(c.Name)
		var fix g.Node
		if i := slices.IndexFunc(connections, func(to connection) bool { return to.part == c.Name }); i >= 0 {
			title, fix = connections[i].title, onward(connections[i].path(), v.Lang.Say("admin.fix"))
		}
		switch {
		case isStarting(c):
			others = append(others, ui.Row(title, "", ui.Hint(v.Why(c.Problem))))
		case c.Problem != nil:
			problems = append(problems, ui.Card(title, ui.Problem(v.Why(c.Problem)), fix))
		case c.Unknown:
			others = append(others, ui.Row(title, "", ui.Hint(v.Lang.Say("admin.untried"))))
		default:
			others = append(others, ui.Row(title, "", ui.Hint(v.Lang.Say("admin.working"))))
		}
	}
	return problems, others
}

func (v visit) failedJobs(tx *store.Tx, names map[scope.ID]string) g.Node {
	failing := schedules.Failing(tx)
	listed := failing[:min(len(failing), listedFailures)]
	about := v.Lang.Say("admin.about_failed")
	if len(failing) == 0 {
		about = v.Lang.Say("admin.none_failed")
	}
	return ui.Card(v.Lang.Say("admin.failed_jobs"), ui.Hint(about),
		ui.Rows(g.Map(listed, func(f schedules.Failure) g.Node { return v.failureRow(tx, f, names) })),
		g.If(len(failing) > len(listed), ui.Hint(v.Lang.Say("admin.more_failed", len(failing)-len(listed)))))
}

// failureRow tells what the owner's own job is about. Of anyone else's it tells only whose, which kind and why.
func (v visit) failureRow(tx *store.Tx, f schedules.Failure, names map[scope.ID]string) g.Node {
	title := ui.Detail(v.nameOf(f.Scope, names), f.Kind.In(v.Lang))
	why := cmp.Or(f.Cause.InApp().Outline(v.Lang), v.Lang.Say("admin.private_cause"))
	if j, err := schedules.Get(tx, v.Caller.Scope, f.Job); err == nil && f.Scope == v.Caller.Scope {
		runs := schedules.Runs(tx, f.Scope, f.Job)
		if i := slices.IndexFunc(runs, func(r schedules.Run) bool { return r.State == schedules.Failed }); i >= 0 {
			title, why = j.Title(v.Lang), v.Clean(runs[i].Cause.TextInApp(runs[i].Note))
		}
	}
	state := ui.Detail(v.Prefs.Moment(f.At), v.Lang.Say("admin.failed_times", f.Times))
	if f.Paused {
		state = ui.Detail(state, v.Lang.Say("admin.paused"))
	}
	return ui.Row(title, state+"\n"+why)
}

func (v visit) undelivered(tx *store.Tx, names map[scope.ID]string) g.Node {
	refused := queue.Failures(tx, v.Caller, time.Now().Add(-failuresSince), listedFailures)
	return g.If(len(refused) > 0, ui.Card(v.Lang.Say("admin.undelivered"), ui.Rows(g.Map(refused, func(d queue.Delivery) g.Node {
		return ui.Row(ui.Detail(v.nameOf(d.Scope, names), d.To.Platform.Traits().Title), ui.Detail(v.Prefs.Moment(d.At), v.Clean(d.Failure)))
	}))))
}

func checkMachine(v visit) error {
	network := &outbound.Network{Proxy: v.App.Config.Proxy, Dial: v.App.Network.Dial}
	defer network.CloseIdle()
	var lines g.Group
	doctor.Machine(v.R.Context(), v.App.Home, v.App.Config, network, func(f doctor.Finding) {
		if title := v.partTitle(f.Check); f.Verdict == doctor.OK {
			lines = append(lines, ui.Text(v.Lang.Say("setting.saved", title, v.Lang.Say("admin.fine"))))
		} else {
			lines = append(lines, ui.Problem(v.Lang.Say("setting.is", title, f.Detail)))
		}
	})
	return v.Panel(lines)
}
