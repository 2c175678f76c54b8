package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"brolly/internal/fake/need"
)

var usable = sync.OnceValue(func() error { return Check(context.Background()) })

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func try(t testing.TB, c Command) Result {
	t.Helper()
	if !c.Host {
		need.Met(t, usable())
	}
	if c.Dir == "" {
		c.Dir = t.TempDir()
	}
	result, err := Run(t.Context(), c)
	must(t, err)
	return result
}

func wantOutput(t *testing.T, c Command, want string) {
	t.Helper()
	if got := try(t, c); got.Output != want {
		t.Errorf("%s\ngave %+v, want %q", c.Script, got, want)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

func put(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(content), 0o755))
}

func inBothForms(t *testing.T, test func(t *testing.T, host bool)) {
	t.Run("host", func(t *testing.T) { test(t, true) })
	t.Run("sandbox", func(t *testing.T) {
		need.Met(t, usable())
		test(t, false)
	})
}

func TestACommandGivesItsOutputStatusAndFiles(t *testing.T) {
	t.Setenv("SOME_API_KEY", "dummy")
	inBothForms(t, func(t *testing.T, host bool) {
		dir := filepath.Join(t.TempDir(), "new folder")
		got := try(t, Command{Script: `cat; echo 中 | tee f; echo "b$SOME_API_KEY" >&2; exit 3`, Dir: dir, Host: host})
		if data, _ := os.ReadFile(dir + "/f"); got != (Result{Output: "中\nb\n", ExitCode: 3}) || string(data) != "中\n" {
			t.Errorf("got %+v and a file with %q", got, data)
		}
	})
}

func TestOnlyTheWorkspaceAndTmpAreWritable(t *testing.T) {
	shared := t.TempDir()
	wantOutput(t, Command{
		Script:   `for f in . /tmp ~ / /usr /etc /dev /proc/sys/kernel/hostname ` + shared + `; do [ -w $f ] && echo $f; done`,
		ReadOnly: []string{shared},
	}, ".\n/tmp\n/tmp/home\n")
}

func TestOnlyACacheOutlivesTheCommand(t *testing.T) {
	c := Command{Script: "cat ~/f ~/.cache/f 2>/dev/null; echo lost >~/f; echo kept >~/.cache/f", Cache: t.TempDir() + "/new"}
	wantOutput(t, c, "")
	wantOutput(t, c, "kept\n")
	c.Dir = filepath.Dir(c.Cache)
	_, err := Run(t.Context(), c)
	wantError(t, err, "inside the working folder")
}

func TestInheritedDescriptorsAreNotPassedOn(t *testing.T) {
	inBothForms(t, func(t *testing.T, host bool) {
		fd, err := syscall.Open(t.TempDir(), syscall.O_RDONLY, 0)
		must(t, err)
		defer syscall.Close(fd)
		wantOutput(t, Command{Script: fmt.Sprintf("[ -d /dev/fd/%d ] && echo open", fd), Host: host}, "")
	})
}

func TestOtherFilesAreInvisible(t *testing.T) {
	other, dir := t.TempDir(), t.TempDir()
	put(t, other+"/f", "private")
	must(t, os.Symlink(other, dir+"/link"))
	wantOutput(t, Command{
		Script:   `for f in ` + other + ` link/f /etc/shadow /etc/ssl/private /etc/resolv.conf /run /var; do [ -e $f ] && echo $f; done`,
		Dir:      dir,
		ReadOnly: []string{dir + "/link"},
	}, "")
}

func TestAHiddenFolderShowsOnlyTheWorkspaceInIt(t *testing.T) {
	top, alias := t.TempDir(), t.TempDir()+"/alias"
	must(t, os.Symlink(top, alias))
	put(t, top+"/tool", "tool\n")
	put(t, top+"/home/key", "private\n")
	put(t, top+"/home/people/a/f", "private\n")
	c := Command{
		Script:   fmt.Sprintf(`echo mine >f; find %s/ %s/ -type f -exec cat {} + | sort -u`, top, alias),
		Dir:      top + "/home/people/b",
		ReadOnly: []string{alias, top + "/home/key"},
		Hide:     []string{alias + "/home", top + "/home/people", top + "/missing"},
	}
	wantOutput(t, c, "mine\ntool\n")
	c.Dir = top
	_, err := Run(t.Context(), c)
	wantError(t, err, "contains the private folder")
	wantOutput(t, Command{Script: "ls -A /usr/share", Hide: []string{"/usr/share"}}, "")
}

func TestTheNetworkIsClosedUnlessAskedFor(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	port := server.URL[strings.LastIndex(server.URL, ":")+1:]
	script := `{ : </dev/tcp/localhost/` + port + `; } 2>/dev/null && echo open`
	wantOutput(t, Command{Script: script}, "")
	wantOutput(t, Command{Script: script, Network: true}, "open\n")
	for _, name := range []string{"/etc/resolv.conf", "/etc/ssl/certs/ca-certificates.crt"} {
		if exists(name) {
			wantOutput(t, Command{Script: "cat " + name + " >/dev/null", Network: true}, "")
		}
	}
}

// holdFIFO leaves a grandchild holding the FIFO that watchFIFO reads.
const holdFIFO = `(sleep 600 >fifo 2>&1 &); `

// watchFIFO calls opened once a process holds dir/fifo, and returns a function
// that waits until none does.
func watchFIFO(t *testing.T, dir string, opened func()) (wantReleased func()) {
	must(t, syscall.Mkfifo(dir+"/fifo", 0o600))
	done := make(chan error, 1)
	go func() {
		fifo, err := os.Open(dir + "/fifo")
		if err == nil {
			defer fifo.Close()
			opened()
			_, err = io.Copy(io.Discard, fifo)
		}
		done <- err
	}()
	return func() {
		select {
		case err := <-done:
			must(t, err)
		case <-time.After(20 * time.Second):
			t.Error("a process outlived the command")
		}
	}
}

func TestCancellingEndsTheWholeTree(t *testing.T) {
	inBothForms(t, func(t *testing.T, host bool) {
		ctx, cancel := context.WithCancel(t.Context())
		dir := t.TempDir()
		defer watchFIFO(t, dir, cancel)()
		got, err := Run(ctx, Command{Script: "echo begun; " + holdFIFO + "sleep 600", Dir: dir, Host: host})
		if !errors.Is(err, context.Canceled) || got.Output != "begun\n" {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestFinishingEndsBackgroundProcesses(t *testing.T) {
	inBothForms(t, func(t *testing.T, host bool) {
		dir := t.TempDir()
		defer watchFIFO(t, dir, func() {})()
		wantOutput(t, Command{Script: "exec >fifo; sleep 600 &", Dir: dir, Host: host}, "")
	})
}

func TestTheTreeDiesWithItsParent(t *testing.T) {
	inBothForms(t, func(t *testing.T, host bool) {
		if dir := os.Getenv("SANDBOX_TEST_DIR"); dir != "" {
			try(t, Command{Script: "sleep 0.2; " + holdFIFO + "sleep 600", Dir: dir, Host: host})
			return
		}
		dir := t.TempDir()
		ctx, kill := context.WithCancel(t.Context())
		defer watchFIFO(t, dir, kill)()
		parent := exec.CommandContext(ctx, os.Args[0], "-test.run="+t.Name())
		parent.Env = append(os.Environ(), "SANDBOX_TEST_DIR="+dir)
		wantError(t, parent.Run(), "killed")
	})
}

func TestEndlessCommandsAreStopped(t *testing.T) {
	inBothForms(t, func(t *testing.T, host bool) {
		got := try(t, Command{Script: "sleep 600", Timeout: 100 * time.Millisecond, Host: host})
		if !strings.Contains(got.Stopped, "longer than 100ms") || got.ExitCode != 137 {
			t.Errorf("got %+v", got)
		}
		got = try(t, Command{Script: "yes", Host: host})
		if !strings.Contains(got.Stopped, "printed more") || len(got.Output) > headSize+tailSize+100 {
			t.Errorf("stopped with %q after %d bytes", got.Stopped, len(got.Output))
		}
	})
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	got := try(t, Command{Script: "echo first; yes 中文 | head -n 99999; echo last", Host: true}).Output
	if !strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "last\n") || !strings.Contains(got, "bytes cut") || !utf8.ValidString(got) || strings.Contains(got, "?") {
		t.Errorf("got %q", got)
	}
}

func TestMemoryProcessesAndTmpAreLimited(t *testing.T) {
	need.Met(t, usable())
	for script, want := range map[string]string{
		`for i in 1 2 3; do (x=$(head -c 15000000 /dev/zero | tr '\0' x); sleep 600; :) & done; wait`: "MiB of memory",
		`sh -c 'for i in $(seq 60); do sleep 600 & done; wait' || echo fewer at once`:                 "fewer at once",
		`head -c 2000000 /dev/zero >/tmp/f`:                                                           "No space left",
	} {
		got, err := run(t.Context(), Command{Script: script, Dir: t.TempDir()}, limits{memory: 32 << 20, tmp: 1 << 20, threads: 30})
		if !strings.Contains(got.Stopped+got.Output, want) {
			t.Errorf("%s\ngave %+v, %v", script, got, err)
		}
	}
}

func TestAFullWorkspaceStopsWritersButCanBeTidied(t *testing.T) {
	for _, script := range []string{"yes >f1", "for i in 1 2 3; do head -c 50000 /dev/zero >f$i; done; sleep 600"} {
		c := Command{Script: script, Dir: t.TempDir(), Quota: 100 << 10}
		got := try(t, c)
		if info, err := os.Stat(c.Dir + "/f1"); err != nil || info.Size() > c.Quota || !strings.Contains(got.Stopped, "quota") {
			t.Errorf("%s gave %+v, %v", script, got, err)
		}
		c.Script = "sleep 0.2; rm f*"
		if got := try(t, c); got != (Result{}) {
			t.Errorf("tidying gave %+v", got)
		}
	}
}

func TestWithoutAWorkingSandboxNothingRuns(t *testing.T) {
	if runtime.GOOS != "linux" {
		wantError(t, Check(t.Context()), "only on Linux")
		return
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	wantError(t, Check(t.Context()), "apt install bubblewrap")
	put(t, dir+"/bwrap", "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1")
	_, err := Run(t.Context(), Command{Script: ": >ran", Dir: dir})
	wantError(t, err, "cannot start (bwrap: No permissions")
	if exists(dir + "/ran") {
		t.Error("the command ran")
	}
}

func TestBadScriptsAreRefused(t *testing.T) {
	for script, want := range map[string]string{" ": "empty", "a\x00": "NUL", strings.Repeat("a", maxScript+1): "write it to a file"} {
		_, err := Run(t.Context(), Command{Script: script, Dir: t.TempDir()})
		wantError(t, err, want)
	}
}

func BenchmarkRun(b *testing.B) {
	readOnly, path := Toolchains()
	for name, c := range map[string]Command{"host": {Host: true}, "sandbox": {Quota: 1 << 30}, "toolchains": {ReadOnly: readOnly, Path: path}} {
		c.Script, c.Dir = "true", b.TempDir()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				try(b, c)
			}
		})
	}
	b.Run("bare shell", func(b *testing.B) {
		for b.Loop() {
			must(b, exec.Command(shell(), "-c", "true").Run())
		}
	})
}
