// Package doctor checks a home and all that it depends on. Its findings hold no secret or message, and name a member
// only beside their account. Live is the deeper self-test, which sends real messages.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"brolly/bot/platforms"
	"brolly/internal/api"
	"brolly/internal/backup"
	"brolly/internal/config"
	"brolly/internal/outbound"
	"brolly/internal/say"
	"brolly/internal/secret"
	"brolly/internal/store"
	"brolly/tools/files/sandbox"
)

const lowDiskMB = 200

// Verdict is how a check came out.
type Verdict string

// The verdicts. A warning limits a feature, and a failure stops one. Only a step of the self-test can be skipped.
const (
	OK   Verdict = "ok"
	Warn Verdict = "warn"
	Fail Verdict = "FAIL"
	Skip Verdict = "skip"
)

// Finding is one check's outcome. Unless it is OK, Detail ends with the fix.
type Finding struct {
	Check   string  `json:"check"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
}

// warning is a problem that brolly can run with.
type warning struct{ error }

func (w warning) Unwrap() error { return w.error }

func warn(format string, args ...any) error { return warning{fmt.Errorf(format, args...)} }

type check struct {
	name string
	run  func(context.Context) (detail string, err error)
}

// settled returns a check whose outcome is known already.
func settled(name, detail string, err error) check {
	return check{name, func(context.Context) (string, error) { return detail, err }}
}

type checker struct {
	home    string
	cfg     *config.Config
	control api.Client
	// network is the clock check's.
	network *outbound.Network
	// state is what the running daemon reports. It is zero if none is running.
	state  api.State
	meter  api.Meter
	keeper api.Keeper
	// opening is held while a check has the database open, since only one can at a time.
	opening sync.Mutex
}

// Examine runs the checks concurrently, and reports their findings in a fixed order.
func Examine(ctx context.Context, home, version string, meter api.Meter, keeper api.Keeper, lend Lender, report func(Finding)) {
	e := &checker{home: home, control: api.NewClient(home)}
	e.meter = func(ctx context.Context, s api.Spending) (string, error) {
		e.opening.Lock()
		defer e.opening.Unlock()
		return meter(ctx, s)
	}
	e.keeper = func(ctx context.Context, change api.StateChange) (map[string]string, error) {
		e.opening.Lock()
		defer e.opening.Unlock()
		return keeper(ctx, change)
	}
	asking, cancel := context.WithTimeout(ctx, probeTime)
	e.state, _ = api.Status.Call(asking, e.control, api.None{}) // no daemon may be running
	cancel()
	loadErr := config.MakeHome(home)
	if loadErr == nil {
		e.cfg, loadErr = config.Load(home, platforms.All)
	}
	folder, scratchErr := os.MkdirTemp("", "brolly-doctor-")
	defer os.RemoveAll(folder)
	var scratch *store.DB
	if scratchErr == nil {
		scratch, scratchErr = store.Open(store.Path(folder), 0)
	}
	checks := []check{
		{"brolly", func(context.Context) (string, error) { return e.daemon(version) }},
		settled("config", "valid", loadErr),
		{"permissions", e.permissions}, {"disk", e.disk}, {"database", e.database}, {"sandbox", checkSandbox},
	}
	var secrets *secret.Redactor
	if scratchErr != nil {
		checks = append(checks, settled("temporary folder", "", scratchErr))
	} else {
		defer scratch.Close()
	}
	if loadErr == nil {
		secrets, e.network = secret.NewRedactor(e.cfg.Secrets()), network(e.cfg)
	}
	if loadErr == nil && scratchErr == nil {
		loans, err := e.borrow(ctx, lend)
		if err = cmp.Or(err, keepLoans(scratch, loans, secrets)); err != nil {
			checks = append(checks, settled("accounts", "", err))
		}
		checks = slices.Concat(checks, e.serviceChecks(scratch), accountChecks(loans), e.fallbackChecks())
	}
	runChecks(ctx, checks, home, secrets, report)
}

// Machine checks the home's permissions, its disk and the clock, which a running daemon does not watch by itself. Its
// advice is the web app's.
func Machine(ctx context.Context, home string, cfg *config.Config, network *outbound.Network, report func(Finding)) {
	e := &checker{home: home, cfg: cfg, network: network}
	clock := func(ctx context.Context) (string, error) {
		detail, err := e.clock(ctx)
		return detail, say.InApp(err)
	}
	checks := []check{{"permissions", e.permissions}, {"disk", e.disk}, {"clock", clock}}
	runChecks(ctx, checks, home, secret.NewRedactor(cfg.Secrets()), report)
}

func runChecks(ctx context.Context, checks []check, home string, secrets *secret.Redactor, report func(Finding)) {
	private := hidePaths(home)
	findings := make([]chan Finding, len(checks))
	for i, c := range checks {
		findings[i] = make(chan Finding, 1)
		go func() {
			f := Finding{Check: c.name, Verdict: OK}
			detail, err := c.run(ctx)
			if IsWarning(err) {
				f.Verdict, detail = Warn, err.Error()
			} else if err != nil {
				f.Verdict, detail = Fail, err.Error()
			}
			f.Detail = private.Replace(secrets.CleanLog(detail))
			findings[i] <- f
		}()
	}
	for _, f := range findings {
		report(<-f)
	}
}

// hidePaths keeps the user's name out of findings. A home inside the user's folder is written as "~/…", so that a
// suggested command still works in a shell.
func hidePaths(home string) *strings.Replacer {
	user, _ := os.UserHomeDir()
	switch {
	case len(user) <= 1:
		return strings.NewReplacer(home, "BROLLY_HOME")
	case strings.HasPrefix(home, user+string(filepath.Separator)):
		return strings.NewReplacer(user, "~")
	}
	return strings.NewReplacer(home, "BROLLY_HOME", user, "~")
}

func (e *checker) daemon(version string) (string, error) {
	detail := fmt.Sprintf("%s on %s/%s", version, runtime.GOOS, runtime.GOARCH)
	switch {
	case !e.state.Running:
		return "", warn("%s; the daemon is not running, so no reminder fires; start it with `brolly service install` or `brolly run`", detail)
	case e.state.Version != version:
		return "", warn("%s, but the daemon is %s; restart it", detail, e.state.Version)
	}
	return detail + "; the daemon is running", nil
}

func (e *checker) permissions(context.Context) (string, error) {
	const readWrite = 6
	var exposed error
	for _, name := range []string{".", ".env", "config.yaml", "brolly.db"} {
		path := filepath.Join(e.home, name)
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case name != "config.yaml" && name != ".env" && syscall.Access(path, readWrite) != nil:
			return "", fmt.Errorf("%s cannot be written by this user; run brolly as its owner, or: sudo chown -R $USER %s", path, e.home)
		case name != "config.yaml" && info.Mode().Perm()&0o077 != 0:
			exposed = warn("other users of this machine may read %s; run: chmod -R go-rwx %s", path, e.home)
		}
	}
	return "only this user can read the home", exposed
}

func (e *checker) disk(context.Context) (string, error) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(e.home, &disk); err != nil {
		return "", fmt.Errorf("%w; check that the home's disk is mounted", err)
	}
	var size uint64
	if info, err := os.Stat(store.Path(e.home)); err == nil {
		size = uint64(info.Size()) >> 20
	}
	switch free := disk.Bavail * uint64(disk.Bsize) >> 20; {
	case free < 2:
		return "", errors.New("the disk is full; free some space")
	case free < lowDiskMB+size:
		return "", warn("only %d MB is free, and /forget and backups each copy the %d MB database; free some space", free, size)
	default:
		return fmt.Sprintf("%d MB free", free), nil
	}
}

func (e *checker) database(ctx context.Context) (string, error) {
	e.opening.Lock()
	defer e.opening.Unlock()
	if !store.Expected(e.home) {
		return "not made yet", nil
	}
	var report store.Report
	db, err := store.Open(store.Path(e.home), 0)
	if errors.Is(err, store.ErrLocked) {
		report, err = api.Verify.Call(ctx, e.control, api.None{})
	} else if err == nil {
		report, err = db.Verify()
		err = errors.Join(err, db.Close())
	}
	backups := backup.Source{Home: e.home, Dir: "backups"}
	if e.cfg != nil {
		backups.Dir = e.cfg.Backup.Dir
	}
	damage := backups.Explain(report.Damage)
	if damage != nil && report.Damage.Told {
		damage = warning{damage}
	}
	return fmt.Sprintf("sound; records: %d", report.Records), cmp.Or(backups.WithRestoreHint(err), damage)
}

func checkSandbox(ctx context.Context) (string, error) {
	if err := sandbox.Check(ctx); err != nil {
		return "", warning{err}
	}
	return "commands run in bubblewrap", nil
}

// daemonSays reports whether the running daemon knows a part, and any problem that it has with it.
func (e *checker) daemonSays(part string) (known bool, problem error) {
	i := slices.IndexFunc(e.state.Parts, func(p api.Part) bool { return p.Name == part })
	if i >= 0 && e.state.Parts[i].Problem != "" {
		return true, errors.New(e.state.Parts[i].Problem)
	}
	return i >= 0, nil
}

// IsWarning reports whether a probe's error is only a warning.
func IsWarning(err error) bool {
	_, mild := errors.AsType[warning](err)
	return mild
}
