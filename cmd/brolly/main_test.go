package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"brolly/internal/api"
	"brolly/internal/chat"
	"brolly/internal/document"
	"brolly/internal/fake/fakechat"
	"brolly/internal/fake/fakediscord"
	"brolly/internal/fake/fakemcp"
	"brolly/internal/fake/fakemeteo"
	"brolly/internal/fake/fakemodel"
	"brolly/internal/fake/faketelegram"
	"brolly/internal/fake/need"
	"brolly/internal/fake/phrase"
	"brolly/internal/fake/puppet"
	"brolly/internal/fake/testnet"
)

func TestMain(m *testing.M) {
	document.ServeChild()
	fakemcp.ServeChild()
	// The race detector otherwise sleeps for a second as each command exits.
	os.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"brolly": main})
}

// obedient calls the tool that a message such as `do calculate {…}` names, and repeats its result.
func obedient(r *fakemodel.Request) fakemodel.Reply {
	lines := strings.Split(r.LastUser(), "\n")
	last := lines[len(lines)-1]
	switch words := strings.SplitN(last, " ", 3); {
	case len(r.Results()) > 0:
		return fakemodel.Text("result: " + r.Results()[0])
	case len(r.Tools) == 1: // the doctor's
		return fakemodel.Use(r.Tools[0], `{"location":"Shanghai"}`)
	case last == "hang":
		return fakemodel.Reply{Text: "thinking aloud", Stall: true}
	case words[0] == "do":
		return fakemodel.Use(words[1], words[2])
	}
	return fakemodel.Text(r.Model + " heard " + last)
}

// eventually polls for what another process does, which no fake clock can hurry.
func eventually(done func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

type fakes struct {
	model    *fakemodel.Server
	telegram *faketelegram.Server
	env      []string
}

func serveFakes(t testing.TB) fakes {
	network, f := testnet.Loopback(t), fakes{model: fakemodel.New("sk-dummy-key"), telegram: faketelegram.New("42:dummy-token")}
	f.model.Script(obedient)
	f.env = []string{"MODEL=" + network.Serve(f.model), "METEO=" + network.Serve(fakemeteo.New()), "TELEGRAM=" + network.Serve(f.telegram),
		"DISCORD=" + network.Serve(fakediscord.New("dummy-discord-token")), "GORACE=" + os.Getenv("GORACE")}
	return f
}

func TestTheCommandLineFollowsItsScripts(t *testing.T) {
	check := func(ts *testscript.TestScript, done func() bool) {
		if !eventually(done) {
			ts.Fatalf("it never happened")
		}
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			f := serveFakes(t)
			env.Values["fakes"] = f
			env.Vars = append(append(env.Vars, f.env...), "BROLLY_HOME="+filepath.Join(env.WorkDir, "home"), "FREE="+need.FreeAddress(t))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await-daemon": func(ts *testscript.TestScript, _ bool, _ []string) {
				check(ts, func() bool {
					holder, err := api.WhoHolds.Call(context.Background(), api.NewClient(ts.Getenv("BROLLY_HOME")), api.None{})
					return err == nil && !holder.ShortLived
				})
			},
			"phone-says": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Value("fakes").(fakes).telegram.Say(chat.Address{Platform: "telegram", Chat: args[0]}, args[0], args[1])
			},
			// It takes a text, or a phrase as `says` does.
			"phone-shows": func(ts *testscript.TestScript, _ bool, args []string) {
				want := args[0]
				if len(args) > 1 {
					want = scriptPhrase(args)
				}
				check(ts, func() bool { return phrase.Holds(fmt.Sprint(ts.Value("fakes").(fakes).telegram.Shown(phone)), want) })
			},
			"says": says,
			"set-webhook": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Value("fakes").(fakes).telegram.SetWebhook("https://example.com/hook")
			},
			"post": func(ts *testscript.TestScript, _ bool, args []string) {
				req, err := http.NewRequest(http.MethodPost, args[0], strings.NewReader(args[2]))
				ts.Check(err)
				req.Header.Set("X-Hook-Secret", args[1])
				resp, err := http.DefaultClient.Do(req)
				ts.Check(err)
				defer resp.Body.Close()
				fmt.Fprintln(ts.Stdout(), resp.Status)
			},
		}})
}

func command(t *testing.T, f fakes, config string, args ...string) *exec.Cmd {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "brolly", append(args, "--home", home)...)
	cmd.Env = append(append(os.Environ(), f.env...), "NO_COLOR=1", "LANG=C.UTF-8")
	return cmd
}

// beside returns another command for the same home.
func beside(t *testing.T, first *exec.Cmd, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "brolly", append(args, first.Args[len(first.Args)-2:]...)...)
	cmd.Env = first.Env
	return cmd
}

const (
	withWeather = "weather: {forecast_url: '${METEO}/v1/forecast', geocoding_url: '${METEO}/v1/search'}\n"
	withModel   = "models: [{base_url: '${MODEL}/v1', api_key: sk-dummy-key, model: m}]\n"
	withPhone   = "telegram: {token: '42:dummy-token', api_url: '${TELEGRAM}', owner: 1001}\n"
)

var phone = chat.Address{Platform: "telegram", Chat: "1001"}

// started starts a daemon, which is stopped when the test ends.
func started(t *testing.T, daemon *exec.Cmd) *exec.Cmd {
	daemon.Cancel = func() error { return daemon.Process.Signal(syscall.SIGTERM) }
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = daemon.Wait() })
	return daemon
}

// await returns the first message on the owner's phone that holds some text, once there is one.
func (f fakes) await(t *testing.T, text string) (found fakechat.Shown) {
	t.Helper()
	if !eventually(func() bool {
		return slices.ContainsFunc(f.telegram.Shown(phone), func(m fakechat.Shown) bool { found = m; return phrase.Holds(m.Text, text) })
	}) {
		t.Fatalf("want %q in %+v", text, f.telegram.Shown(phone))
	}
	return found
}

func TestAskCompletesAWeatherTurnOnLlamaCpp(t *testing.T) {
	t.Parallel()
	url := puppet.Serve(t)
	for _, api := range []string{"openai", "responses", "anthropic"} {
		cmd := command(t, serveFakes(t), withWeather+fmt.Sprintf("models: [{api: %s, base_url: '%s', model: puppet}]", api, url), "chat")
		cmd.Stdin = strings.NewReader("Do I need an umbrella in Shanghai?\n/why\n")
		out, err := cmd.CombinedOutput()
		if err != nil || !strings.HasPrefix(string(out), "Take an umbrella.\n") || !phrase.Holds(string(out), en("why.tool", "get_weather")) || strings.Contains(string(out), "Error") {
			t.Errorf("%s: %v\n%s", api, err, out)
		}
	}
	out, err := command(t, serveFakes(t), withWeather+fmt.Sprintf("models: [{provider: llama.cpp, base_url: '%s', model: puppet}]", url), "ask", "Umbrella?").Output()
	if err != nil || !strings.HasPrefix(string(out), "Take an umbrella.\n") {
		t.Errorf("ask: %v\n%s", err, out)
	}
}

// screen is a program on a pseudo-terminal.
type screen struct {
	*testing.T
	cmd    *exec.Cmd
	tty    *os.File
	unread string
	all    strings.Builder
}

func onScreen(t *testing.T, cmd *exec.Cmd) *screen {
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 200})
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	watchdog := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() { watchdog.Stop(); tty.Close() })
	return &screen{T: t, cmd: cmd, tty: tty}
}

// press types keys, then reads until the screen has shown each of want, in order.
func (s *screen) press(keys string, want ...string) {
	s.Helper()
	if _, err := io.WriteString(s.tty, keys); err != nil {
		s.Fatal(err)
	}
	for buffer := make([]byte, 4096); len(want) > 0; {
		if rest, found := phrase.Cut(s.unread, want[0]); found {
			s.unread, want = rest, want[1:]
			continue
		}
		n, err := s.tty.Read(buffer)
		s.all.Write(buffer[:n])
		s.unread += string(buffer[:n])
		if err != nil {
			s.Fatalf("want %q, got %v after:\n%s", want[0], err, s.unread)
		}
	}
}

func (s *screen) leave() {
	s.press("/quit\r")
	go func() { _, _ = io.Copy(io.Discard, s.tty) }()
	if err := s.cmd.Wait(); err != nil {
		s.Fatal(err)
	}
}

func TestTheFirstRunOpensAChatWithoutAKey(t *testing.T) {
	t.Parallel()
	s := onScreen(t, command(t, serveFakes(t), withWeather))
	s.press("", en("init.offer"), prompt)
	s.press("n\r", en("no.model"), prompt)
	dry := zh("weather.leave", anything, "上海")
	s.press("/weather 上海市区\x7f\x7f\r", dry, prompt)
	s.press("\x1b[A\r", dry, prompt)
	s.press("/remind 1秒后 喝茶\r", "✓", zh("reminder.due", "喝茶"), "/1 "+zh("reminder.done"), prompt)
	s.press("/1\r", zh("reminder.closed", "喝茶"), prompt)
	s.leave()
}

func TestAChatInAFolderEditsItsFilesAndKeepsAGrantUntilItIsLeft(t *testing.T) {
	t.Parallel()
	f, parent := serveFakes(t), t.TempDir()
	project := filepath.Join(parent, "project")
	if err := os.CopyFS(parent, os.DirFS("testdata/parent")); err != nil {
		t.Fatal(err)
	}
	cmd := command(t, f, withModel, "chat", "--workspace", project)
	const onHost = `do run_command {"command":"cat a.txt","host":true}` + "\r"

	s := onScreen(t, cmd)
	s.press("", en("terminal.folder"), prompt)
	s.press(`do edit_file {"path":"a.txt","old":"old","new":"fresh"}`+"\r", "⋯ edit_file", "-old line", "+fresh line", en("file.changed", "a.txt"), prompt)
	if system := f.model.Requests()[0].System; !strings.Contains(system, "Use tabs.") || !strings.Contains(system, "Run make.") {
		t.Errorf("an AGENTS.md is missing from:\n%s", system)
	}
	s.press("hang\r", "⋯ thinking")
	s.press("\x03", en("stopped"), prompt)
	s.press(onHost, en("approval.ask"), "/3 ", prompt)
	// The third choice allows this exact call until the chat is left.
	s.press("/3\r", "result: <outside>", "fresh line", prompt)
	s.press(onHost, "result: <outside>", "fresh line", prompt)
	s.leave()

	s = onScreen(t, beside(t, cmd, "chat", "--workspace", project))
	s.press("", en("terminal.folder"), prompt)
	s.press(onHost, en("approval.ask"), prompt)
	if requests := f.model.Requests(); !requests[len(requests)-1].Holds("edit_file") || len(requests[len(requests)-1].Messages) < 10 {
		t.Error("the folder's session was not resumed")
	}
	s.leave()
}

func TestAChatCarriesOnAsTheDaemonComesAndGoes(t *testing.T) {
	t.Parallel()
	f := serveFakes(t)
	cmd := command(t, f, withModel+withPhone, "chat")
	s := onScreen(t, cmd)
	s.press("", en("terminal.keys"), prompt)
	s.press("/status\r", en("status.no_daemon"), prompt)

	daemon := beside(t, cmd, "run")
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	f.telegram.Say(phone, "1001", "hi")
	if !eventually(func() bool { return len(f.telegram.Shown(phone)) > 0 }) {
		t.Fatal("the daemon never got the home")
	}
	if port := listeningPort(daemon.Process.Pid); port != "" {
		t.Errorf("the daemon listens on %s by default", port)
	}
	s.press("hang\r", "⋯ thinking")
	if out, err := beside(t, cmd, "ask", "/stop").Output(); err != nil || string(out) != en("stopped")+"\n" {
		t.Errorf("got %q, %v", out, err)
	}
	s.press("", en("stopped"), prompt)
	if err := errors.Join(daemon.Process.Signal(syscall.SIGTERM), daemon.Wait()); err != nil {
		t.Error(err)
	}
	s.press("still here\r", "m heard still here", prompt)
	s.leave()
}

// listeningPort returns an address at which a process listens for TCP, if Linux shows one.
func listeningPort(pid int) string {
	const listening = "0A"
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, table := range []string{"tcp", "tcp6"} {
		sockets, _ := os.ReadFile(fmt.Sprintf("/proc/%d/net/%s", pid, table))
		for line := range strings.Lines(string(sockets)) {
			if fields := strings.Fields(line); fields[3] == listening && slices.ContainsFunc(files, func(file string) bool {
				target, _ := os.Readlink(file)
				return target == "socket:["+fields[9]+"]"
			}) {
				return fields[1]
			}
		}
	}
	return ""
}

func TestAnInterruptedAskStopsItsTurn(t *testing.T) {
	t.Parallel()
	f := serveFakes(t)
	cmd := command(t, f, withModel, "ask", "hang")
	if err := cmd.Start(); err != nil || !eventually(func() bool { return len(f.model.Requests()) > 0 }) {
		t.Fatal("the turn never began", err)
	}
	if err := errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()); cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("got %v", err)
	}
	if out, err := beside(t, cmd, "ask", "next").CombinedOutput(); err != nil || string(out) != "m heard next\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestCommandsAtOnceShareAHomeWithoutADaemon(t *testing.T) {
	t.Parallel()
	first := command(t, serveFakes(t), withModel, "version")
	var running sync.WaitGroup
	for i := range 6 {
		running.Go(func() {
			if out, err := beside(t, first, "ask", fmt.Sprint("n", i)).Output(); err != nil || string(out) != fmt.Sprintf("m heard n%d\n", i) {
				t.Errorf("ask %d: got %q, %v", i, out, err)
			}
		})
		running.Go(func() {
			if out, err := beside(t, first, "schedule", "add", "in 1h", "tea").CombinedOutput(); err != nil {
				t.Errorf("add %d: got %q, %v", i, out, err)
			}
		})
	}
	running.Wait()
	if out, err := beside(t, first, "schedule", "list").Output(); err != nil || strings.Count(string(out), "tea") != 6 {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestWithoutBubblewrapNothingRunsUnasked(t *testing.T) {
	t.Parallel()
	cmd := command(t, serveFakes(t), withModel, "ask", `do run_command {"command":"echo escaped"}`)
	cmd.Env = append(cmd.Env, "PATH="+t.TempDir())
	if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), "host: true") || strings.Contains(string(out), "escaped") {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestAFirstMessageInChineseGetsNoEnglishAfterIt(t *testing.T) {
	t.Parallel()
	s := onScreen(t, command(t, serveFakes(t), withWeather))
	s.press("", en("init.offer"), prompt)
	s.press("你好\r", zh("terminal.keys"), zh("no.model"), prompt)
	if _, english := phrase.Cut(s.all.String(), en("no.model")); english {
		t.Errorf("English is on the screen:\n%s", s.all.String())
	}
	s.leave()
}

func TestAnInterruptedRestoreStopsAtItsQuestion(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "home.tar.gz")
	backup := command(t, serveFakes(t), withWeather, "backup", file)
	must(t, backup.Run())
	s := onScreen(t, beside(t, backup, "restore", file))
	s.press("", "[y/N]")
	s.press("\x03")
	if err := s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("it ended with %v", err)
	}
}
