package main

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"brolly/bot/platforms"
	"brolly/internal/chat"
	"brolly/internal/fake/fakechat"
	"brolly/internal/fake/fakeproxy"
	"brolly/internal/fake/need"
	"brolly/internal/fake/phrase"
	"brolly/internal/fake/testnet"
	"brolly/internal/say"
	"brolly/internal/setup/service"
	"brolly/tools/files/sandbox"
)

func homeOf(cmd *exec.Cmd) string { return cmd.Args[len(cmd.Args)-1] }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// output runs a command that must succeed and print each of want.
func output(t *testing.T, cmd *exec.Cmd, want ...string) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	for _, part := range want {
		if !strings.Contains(string(out), part) {
			err = errors.Join(err, fmt.Errorf("want %q", part))
		}
	}
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func (f fakes) url(name string) string {
	return regexp.MustCompile(name + `=(\S+)`).FindStringSubmatch(strings.Join(f.env, " "))[1]
}

func TestTheFirstRunLeadsToAReplyOnThePhone(t *testing.T) {
	t.Parallel()
	f, proxy := serveFakes(t), fakeproxy.SOCKS5((&net.Dialer{}).DialContext)
	proxyURL := proxy.Start(testnet.Loopback(t))
	cmd := command(t, f, withWeather+"telegram: {api_url: '${TELEGRAM}'}\ndiscord: {api_url: '${DISCORD}'}\n")
	f.telegram.Fail(fakechat.Fault{Method: "getMe", Status: http.StatusBadGateway, Count: 1})
	number, token := en("init.prompt", en("init.pick")), en("init.prompt", en("init.token"))
	whatNext := en("init.prompt", en("init.after_failure")+" [1]")
	s := onScreen(t, cmd)
	s.press("", en("init.offer"), prompt)
	s.press("好的\r", en("init.backups"), "Kimi", number)
	s.press("99\r", en("init.pick_again"), number)
	model := func(key string) {
		s.press("other\r", en("init.address"))
		s.press(f.url("MODEL")+"/v1\r", en("init.prompt", en("init.model_name")))
		s.press("m\r", en("init.prompt", en("init.key")))
		s.press(key + "\r")
	}
	model("sk-wrong-key")
	s.press("", "✗", en("model.bad_key"), whatNext)
	s.press("\r", number)
	model("sk-dummy-key")
	s.press("", "✓ "+en("setting.is", en("init.model"), "m"), en("init.telegram_how"), token)
	s.press("42:dummy-token\r", en("channel.unreachable", "Telegram"), whatNext)
	s.press("3\r", en("init.prompt", en("init.proxy_ask")))
	s.press(proxyURL+"\r", "✓ "+en("setting.is", "Telegram", "@brolly_bot"), en("init.discord_how"), token)
	s.press("dummy-discord-token\r", "✓ "+en("setting.is", "Discord"))
	for _, driver := range platforms.All[2:] {
		_, questions := driver.Setup()
		if !slices.ContainsFunc(questions, func(q chat.Question) bool { return q.Prompt != "" }) {
			s.press("", en("init.sign_in"))
			s.press("\r")
		}
		for _, q := range questions {
			if q.Prompt != "" {
				s.press("", q.Prompt.In(say.English)+": ")
				s.press("\r")
			}
		}
	}
	s.press("", en("init.prompt", en("init.city")))
	s.press("上海\r", en("init.prompt", en("init.zone")+" [Asia/Shanghai]"))
	s.press("\r", "✓ "+en("setting.is", en("init.place")), number)
	s.press("\r", en("init.address"))
	s.press("\r", "oauth2/authorize?client_id=4003", "https://t.me/brolly_bot?start=", prompt)
	f.telegram.Say(phone, "1001", "/start "+regexp.MustCompile(`start=(\w+)`).FindStringSubmatch(s.all.String())[1])
	f.telegram.Say(phone, "1001", "hello there")
	f.await(t, "m heard hello there")
	s.leave()

	config, _ := os.ReadFile(filepath.Join(homeOf(cmd), "config.yaml"))
	if seen := s.all.String() + string(config); strings.Contains(seen, "dummy-") || strings.Contains(seen, "wrong-key") || len(proxy.Hosts()) == 0 {
		t.Errorf("a secret shows, or the proxy was not used:\n%s", seen)
	}
	s = onScreen(t, beside(t, cmd, "init"))
	s.press("", en("init.prompt", en("init.change", "m")))
	s.press("\r", fmt.Sprintf("2/%d Telegram", 4+len(platforms.All)), en("init.prompt", en("init.change")))
	s.press("\x03", "what was ticked is saved")
	if again, _ := os.ReadFile(filepath.Join(homeOf(cmd), "config.yaml")); string(again) != string(config) {
		t.Errorf("a second init changed the config to:\n%s", again)
	}
}

func get(url string) string {
	resp, err := http.Get(url)
	if err != nil {
		return err.Error()
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return resp.Status + "\n" + string(body)
}

func TestTheDaemonAnswersItsSupervisorAndMonitors(t *testing.T) {
	t.Parallel()
	f, address := serveFakes(t), need.FreeAddress(t)
	short, err := os.MkdirTemp("/tmp", "notify") // a socket's path has a limit
	must(t, err)
	defer os.RemoveAll(short)
	systemd, err := net.ListenPacket("unixgram", filepath.Join(short, "s"))
	must(t, err)
	defer systemd.Close()
	daemon := command(t, f, withModel+withPhone+"http: {listen: '"+address+"'}\n", "run")
	daemon.Env = append(daemon.Env, "NOTIFY_SOCKET="+systemd.LocalAddr().String(), "WATCHDOG_USEC=3000000")
	started(t, daemon)
	for _, want := range []string{"READY=1", "WATCHDOG=1"} {
		heard := make([]byte, 100)
		if n, _, err := systemd.ReadFrom(heard); string(heard[:n]) != want {
			t.Fatalf("systemd heard %q, %v", heard[:n], err)
		}
	}
	healthy := func(want string) {
		t.Helper()
		if !eventually(func() bool { return strings.HasPrefix(get("http://"+address+"/healthz"), want) }) {
			t.Fatal(get("http://" + address + "/healthz"))
		}
	}
	healthy("200 OK\ntelegram ok\nscheduler ok\noutbox ok\nstorage ok")
	f.telegram.Say(phone, "1001", "hello")
	f.await(t, "heard hello")
	_, metrics, _ := strings.Cut(get("http://"+address+"/metrics"), "\n")
	if !strings.Contains(metrics, `brolly_failing_parts{kind="channel"} 0`) || strings.Contains(metrics, "hello") || strings.Contains(metrics, "brolly_month_tokens 0") {
		t.Error(metrics)
	}

	reload := func(config string) {
		must(t, errors.Join(os.WriteFile(filepath.Join(homeOf(daemon), "config.yaml"), []byte(config), 0o600), daemon.Process.Signal(syscall.SIGHUP)))
	}
	reload("modles: []")
	f.await(t, `did you mean "models"`)
	reload(strings.Replace(withPhone, "dummy", "wrong", 1) + "http: {listen: '" + address + "'}")
	healthy("503 Service Unavailable\ntelegram failing")
	if !eventually(func() bool { return phrase.Holds(output(t, beside(t, daemon, "status")), en("telegram.wrong_token")) }) {
		t.Error("status does not give the cause")
	}

	check := exec.Command(need.Program(t, "promtool", "Debian's prometheus"), "check", "metrics")
	check.Stdin = strings.NewReader(metrics)
	output(t, check)
}

func TestTheServiceFilesAreAccepted(t *testing.T) {
	t.Parallel()
	setup := service.Setup{User: "root", Program: "/bin/true", Home: `/srv/100% "mine" & $more`, Path: "/usr/bin"}
	for _, setup.System = range []bool{false, true} {
		setup.OS = "darwin"
		var plist struct {
			Arguments []string `xml:"dict>array>string"`
		}
		if err := xml.Unmarshal([]byte(setup.Plan().Text), &plist); err != nil || plist.Arguments[3] != setup.Home {
			t.Errorf("launchd would run %q, %v", plist.Arguments, err)
		}
		setup.OS = "linux"
		unit := filepath.Join(t.TempDir(), "brolly.service")
		must(t, os.WriteFile(unit, []byte(setup.Plan().Text), 0o644))
		verify := exec.Command(need.Program(t, "systemd-analyze", "systemd"), "verify", map[bool]string{true: "--system", false: "--user"}[setup.System], unit)
		verify.Env = append(os.Environ(), "XDG_RUNTIME_DIR="+t.TempDir())
		if out := output(t, verify); strings.Contains(out, "brolly") {
			t.Error(out)
		}
	}
}

// leaveReplyPending sends a message whose reply stays in the outbox.
func (f fakes) leaveReplyPending(t *testing.T, daemon *exec.Cmd, text string) {
	t.Helper()
	f.telegram.Fail(fakechat.Fault{Status: http.StatusBadGateway, Count: 1000})
	f.telegram.Say(phone, "1001", text)
	if !eventually(func() bool { return strings.Contains(output(t, beside(t, daemon, "status")), "0 to answer, 1 to send") }) {
		t.Fatal("no delivery is pending")
	}
}

func TestABackupUnderLoadRestoresWhole(t *testing.T) {
	t.Parallel()
	f := serveFakes(t)
	daemon := started(t, command(t, f, withModel+withPhone, "run"))
	f.telegram.Say(phone, "1001", `do write_file {"path":"plans/茶.txt","content":"oolong"}`)
	f.await(t, "result: Done")
	output(t, beside(t, daemon, "schedule", "add", "in 1h", "tea"))
	f.leaveReplyPending(t, daemon, "the gate code is marmot")
	var load sync.WaitGroup
	for range 2 {
		chatter := beside(t, daemon, "chat")
		chatter.Stdin = strings.NewReader(strings.Repeat(`do write_file {"path":"log.txt","content":"line","mode":"append"}`+"\n", 15))
		load.Go(func() { _ = chatter.Run() })
	}
	eventually(func() bool { return len(f.model.Requests()) > 6 })
	file := filepath.Join(t.TempDir(), "home.tar.gz")
	output(t, beside(t, daemon, "backup", file), "verified")
	if out, err := beside(t, daemon, "restore", "--force", file).CombinedOutput(); err == nil || !strings.Contains(string(out), "is running") {
		t.Errorf("a restore under the daemon: %s", out)
	}
	load.Wait()

	elsewhere := serveFakes(t)
	restored := command(t, elsewhere, "", "run")
	must(t, os.Remove(filepath.Join(homeOf(restored), "config.yaml")))
	output(t, beside(t, restored, "restore", file), "Restored")
	output(t, beside(t, restored, "schedule", "list"), "tea")
	output(t, beside(t, restored, "memory", "search", "marmot"), "gate code")
	if text, err := os.ReadFile(filepath.Join(homeOf(restored), "workspace/plans/茶.txt")); string(text) != "oolong" {
		t.Errorf("the file holds %q, %v", text, err)
	}
	started(t, restored)
	elsewhere.await(t, "m heard the gate code is marmot")
}

func TestAFullDiskLosesNothingAndTheOwnerIsTold(t *testing.T) {
	t.Parallel()
	need.Met(t, sandbox.Check(t.Context()))
	f, disk := serveFakes(t), t.TempDir()
	daemon := command(t, f, withModel+strings.Replace(withPhone, "}\n", ", allow: [1002]}", 1))
	pidFile := filepath.Join(homeOf(daemon), "pid")
	small := exec.CommandContext(t.Context(), "bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--size", strconv.Itoa(8<<20), "--tmpfs", disk,
		"sh", "-c", `cp "$0/config.yaml" "$1" && echo $$ >"$0/pid" && exec brolly run --home "$1"`, homeOf(daemon), disk)
	small.Env = daemon.Env
	started(t, small)
	f.telegram.Say(phone, "1001", "one")
	f.await(t, "heard one")

	pid, err := os.ReadFile(pidFile)
	must(t, err)
	filler := filepath.Join("/proc", strings.TrimSpace(string(pid)), "root", disk, "filler")
	if err := os.WriteFile(filler, make([]byte, 8<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatal("the disk did not fill:", err)
	}
	member := chat.Address{Platform: "telegram", Chat: "1002"}
	for i := range 50 { // more than the file's free pages hold
		f.telegram.Say(member, "1002", fmt.Sprintf("%d %s", i, strings.Repeat("x", 3900)))
	}
	f.await(t, en("part.failed", "storage"))
	must(t, os.Remove(filler))
	if !eventually(func() bool { return strings.Contains(fmt.Sprint(f.telegram.Shown(member)), "heard 49") }) {
		t.Fatal("work did not resume")
	}
	for i := range 50 {
		if !strings.Contains(fmt.Sprint(f.asked()), fmt.Sprintf("\n%d x", i)) {
			t.Errorf("message %d was lost", i)
		}
	}
}

// asked is every message that the model has been sent.
func (f fakes) asked() (texts []string) {
	for _, r := range f.model.Requests() {
		texts = append(texts, r.LastUser())
	}
	return texts
}
