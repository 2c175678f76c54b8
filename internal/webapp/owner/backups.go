package owner

import (
	"fmt"
	"strconv"
	"time"

	g "maragu.dev/gomponents"

	"brolly/internal/backup"
	"brolly/internal/config"
	"brolly/internal/say"
	"brolly/internal/setup"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

const mostBackups = 365

// backupsPage offers no download, since a backup holds every key and everyone's history.
func backupsPage(v visit) error {
	folder, copies, err := v.Backups.List()
	if err != nil {
		return say.Error("admin.backups_unread", err)
	}
	keep := v.App.Config.Backup.Keep
	state := ui.Text(v.Lang.Say("admin.backups_on", keep))
	if keep == 0 {
		state = ui.Problem(v.Lang.Say("admin.backups_off"))
	}
	return v.page(v.Lang.Say("admin.backups"), "",
		ui.Card("", state,
			ui.Form("/backups/now", ui.Primary(v.Lang.Say("admin.back_up")), v.waiting()),
			ui.Fold(v.Lang.Say("admin.change_keep"), ui.Form("/backups/keep", ui.Inline(
				ui.Field(v.Lang.Say("admin.keep"), "keep", h.Attr("inputmode", "numeric"), h.Required(), h.Value(strconv.Itoa(keep))),
				ui.Button(v.Lang.Say("form.save")))))),
		ui.Live("copies", g.If(len(copies) > 0, ui.Card(v.Lang.Say("admin.copies"),
			ui.Rows(g.Map(copies, func(c backup.Copy) g.Node {
				return ui.Row(v.Prefs.Moment(c.Made), "", ui.Hint(fmt.Sprintf("%.1f MB", max(float64(c.Bytes)/1e6, 0.1))))
			})),
			ui.Fold(v.Lang.Say("admin.restore"), ui.Hint(v.Why(v.Backups.RestoreHint(time.Now().Add(time.Second)))))))),
		ui.Hint(v.Lang.Say("admin.no_download", folder)))
}

func backUpNow(v visit) error {
	v.Allow(slowWork)
	if err := v.BackUp(v.R.Context()); err != nil {
		return say.Error("admin.backup_failed", err)
	}
	return v.Notice(v.Lang.Say("admin.backed_up"))
}

func setBackupsKept(v visit, s *setup.Session) error {
	return s.Change(func(_ *config.Config, d *config.Draft) error {
		keep, err := v.count("keep", 0, mostBackups)
		d.Set(keep, "backup", "keep")
		return err
	})
}
