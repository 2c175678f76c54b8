package daemon

import (
	"bufio"
	"context"
	"errors"
	"time"

	"brolly/internal/backup"
	"brolly/internal/control"
	"brolly/internal/media"
	"brolly/internal/pause"
	"brolly/internal/people"
	"brolly/internal/queue"
	"brolly/internal/say"
	"brolly/internal/trace"
)

const (
	// Upkeep waits a while after a start, when there may be a backlog to answer.
	firstUpkeep = 10 * time.Minute
	upkeepEvery = 6 * time.Hour
	day         = 24 * time.Hour
)

func (d *Daemon) keepHouse(ctx context.Context) {
	if err := d.Eraser.Finish(); err != nil {
		d.Log.Error("cannot finish a /forget", "error", err)
	}
	for wait := firstUpkeep; pause.For(ctx, wait); wait = upkeepEvery {
		err := errors.Join(queue.Expire(d.DB), people.Expire(d.DB), d.Scheduler.Expire(),
			trace.Expire(d.DB, time.Duration(d.Config.TraceDays)*day), media.Expire(d.Home, time.Duration(d.Config.MediaDays)*day))
		if days := d.Config.HistoryDays; days > 0 {
			err = errors.Join(err, d.Memory.Expire(time.Now().AddDate(0, 0, -days)))
		}
		if err != nil {
			d.Log.Error("cannot remove old records", "error", err)
		}
	}
}

func (d *Daemon) backUpDaily(ctx context.Context) {
	for wait := firstUpkeep; d.Config.Backup.Keep > 0 && pause.For(ctx, wait); wait = time.Hour {
		err := d.backups().Daily(ctx, d.Config.Backup.Keep)
		if err != nil {
			err = say.BackupFailed.Err(err)
		}
		d.lastBackup.Store(&err)
	}
}

func (d *Daemon) backupFault() (known bool, err error) {
	if outcome := d.lastBackup.Load(); outcome != nil {
		return true, *outcome
	}
	return false, nil
}

func (d *Daemon) backups() backup.Source {
	return backup.Source{DB: d.DB, Home: d.Home, Dir: d.Config.Backup.Dir}
}

type writerFunc func([]byte) error

func (f writerFunc) Write(p []byte) (int, error) { return len(p), f(p) }

func (d *Daemon) backUp(ctx context.Context, x control.Exchange[string, []byte]) error {
	out := bufio.NewWriterSize(writerFunc(x.Send), 256<<10)
	if err := d.backups().Write(ctx, out, x.In); err != nil {
		return err
	}
	return out.Flush()
}
