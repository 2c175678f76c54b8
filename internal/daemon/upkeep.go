package daemon

import (
	"context"
	"errors"
	"time"

	"brolly/agent"
	"brolly/bot"
	"brolly/internal/budget"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/store"
	"brolly/internal/trace"
	"brolly/internal/workspace/media"
	"brolly/tools/calendar"
	"brolly/tools/files"
)

const (
	// Upkeep waits a while after a start, when there may be a backlog to answer.
	firstUpkeep = 10 * time.Minute
	upkeepEvery = 6 * time.Hour
	day         = 24 * time.Hour
)

func (d *Daemon) keepHouse(ctx context.Context) {
	if err := d.Eraser.Finish(ctx); err != nil && ctx.Err() == nil {
		d.Log.Error("cannot finish a /forget", "error", err)
	}
	if err := calendar.RemoveCopies(d.Home, d.Agenda.Calendars); err != nil {
		d.Log.Error("cannot remove the copy of a calendar", "error", err)
	}
	for wait := firstUpkeep; queue.Sleep(ctx, wait); wait = upkeepEvery {
		err := errors.Join(
			queue.Expire(d.DB),
			people.Expire(d.DB),
			d.Scheduler.Expire(),
			trace.Expire(d.DB, time.Duration(d.Config.TraceDays)*day),
			bot.Expire(d.DB),
			agent.Expire(d.DB),
			budget.Expire(d.DB),
			store.ExpireDamage(d.DB),
			files.ExpireCopies(d.Home),
			d.expireMedia(),
		)
		if days := d.Config.HistoryDays; days > 0 {
			err = errors.Join(err, d.Memory.Expire(time.Now().AddDate(0, 0, -days)), trace.Expire(d.DB, time.Duration(days)*day))
		}
		if err != nil {
			d.Log.Error("cannot remove old records", "error", err)
		}
	}
}

func (d *Daemon) expireMedia() error {
	if d.Config.MediaDays == 0 {
		return nil
	}
	deleted, err := media.Expire(d.Home, time.Duration(d.Config.MediaDays)*day)
	if deleted > 0 {
		d.Log.Info("deleted files in inbox/ that were older than media_days", "files", deleted)
	}
	return err
}
