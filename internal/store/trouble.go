package store

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	bolterrors "go.etcd.io/bbolt/errors"

	bolt "go.etcd.io/bbolt"
)

const (
	// After a failed commit, writes resume once a file of probeBytes fits.
	probeBytes = 1 << 20
	probeEvery = 3 * time.Second
	// A change of largeChange bytes is blamed for a failed commit, if smaller ones would still fit.
	largeChange = 256 << 10
)

// The ways in which storage fails.
var (
	ErrDamaged    = errors.New("the database is damaged")
	ErrUnwritable = errors.New("nothing can be stored")
	ErrTooLarge   = errors.New("there is no room to store something this large")
	ErrPanicked   = errors.New("a fault in brolly")
)

type trouble struct {
	err   error
	tried time.Time
}

func damage(path string, cause error) error {
	return fmt.Errorf("%w (%s: %w)", ErrDamaged, path, cause)
}

// guarded turns the panics and memory faults with which bbolt meets a damaged file into ErrDamaged,
// and any other panic into ErrPanicked, so that no one record can end the process.
func guarded(path string, f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		p := recover()
		if _, fault := p.(interface{ Addr() uintptr }); p != nil && (fault || panickedInBolt()) {
			err = damage(path, fmt.Errorf("%.120v", p))
		} else if p != nil {
			err = fmt.Errorf("%w: %v\n%s", ErrPanicked, p, debug.Stack())
		}
	}()
	return f()
}

func panickedInBolt() bool {
	callers := make([]uintptr, 16)
	// Callers, this function and the deferred one are skipped.
	for frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)]); ; {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return strings.HasPrefix(frame.Function, "go.etcd.io/bbolt")
		}
	}
}

func (db *DB) guard(f func() error) error {
	err := guarded(db.path, f)
	if errors.Is(err, ErrDamaged) {
		db.trouble.Store(&trouble{err: err})
	}
	return err
}

// refuseWrites makes all writes fail for a while. Otherwise small ones would still fit
// in free pages, and a turn would pay for a reply that it cannot store, again and again.
func (db *DB) refuseWrites(cause error) error {
	err := fmt.Errorf("%w (%w); free some space on the disk, and work resumes by itself", ErrUnwritable, cause)
	db.trouble.Store(&trouble{err, time.Now()})
	select {
	case db.Troubled <- struct{}{}:
	default:
	}
	return err
}

// Problem returns ErrUnwritable while the disk is full, and ErrDamaged once damage has been met.
func (db *DB) Problem() error {
	t := db.trouble.Load()
	if t == nil {
		return nil
	}
	if errors.Is(t.err, ErrUnwritable) && time.Since(t.tried) >= probeEvery &&
		db.trouble.CompareAndSwap(t, &trouble{t.err, time.Now()}) && db.hasRoom() {
		db.trouble.Store(nil)
		return nil
	}
	return t.err
}

func (db *DB) hasRoom() bool {
	probe := db.path + ".probe"
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, probeBytes), 0o600) == nil
}

// remap opens the file again if bbolt has lost its mapping, as it does when the address space runs out.
// The caller holds the write lock.
func (db *DB) remap() error {
	db.swap.Lock()
	defer db.swap.Unlock()
	if err := db.bolt.View(func(*bolt.Tx) error { return nil }); !errors.Is(err, bolterrors.ErrInvalidMapping) {
		return err
	}
	if err := db.bolt.Close(); err != nil {
		return err
	}
	reopened, err := openLocked(db.path, time.Second)
	if err == nil {
		db.bolt = reopened
	}
	return err
}
