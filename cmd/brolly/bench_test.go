package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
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
	"time"

	"brolly/internal/chat"
	"brolly/internal/daemon"
	"brolly/internal/fake/fakemodel"
	"brolly/internal/fake/faketelegram"
	"brolly/internal/fake/need"
	"brolly/internal/fake/testnet"
	"brolly/internal/store"
	"brolly/schedules"
	"brolly/schedules/when"
)

const crowdSize, firstID = 1000, 1001

// crowd is a thousand people on the Telegram fake, and a model that answers at once.
type crowd struct {
	*testing.B
	home, metrics string
	telegram      *faketelegram.Server
	answered      []chan struct{}
}

func personID(n int) string { return strconv.Itoa(firstID + n) }

func newCrowd(b *testing.B) *crowd {
	c := &crowd{B: b, home: b.TempDir(), metrics: need.FreeAddress(b), telegram: faketelegram.New("42:dummy-token")}
	var ids []string
	for n := range crowdSize {
		ids, c.answered = append(ids, personID(n)), append(c.answered, make(chan struct{}, 1))
	}
	network, model := testnet.Loopback(b), fakemodel.New("")
	model.KeepNoRequests()
	model.Script(func(*fakemodel.Request) fakemodel.Reply { return fakemodel.Text("Noted.") })
	telegram := network.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.telegram.ServeHTTP(w, r)
		if strings.HasSuffix(r.URL.Path, "/sendMessage") {
			id, _ := strconv.Atoi(r.FormValue("chat_id"))
			c.answered[id-firstID] <- struct{}{}
		}
	}))
	must(b, os.WriteFile(filepath.Join(c.home, "config.yaml"), fmt.Appendf(nil, `models: [{base_url: '%s/v1', model: m}]
limits: {daily_tokens: 2000000000, monthly_tokens: 2000000000}
telegram: {token: '42:dummy-token', api_url: '%s', owner: 1001, allow: [%s], sends_per_second: 100000}
http: {listen: '%s', app: true}`, network.Serve(model), telegram, strings.Join(ids, ","), c.metrics), 0o600))
	return c
}

// words is seeded text from made-up words, spread by Zipf's law.
func words(seed, count int) (text string) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(uint64(seed), 2)), 1.1, 8, 50_000)
	for range count {
		text += fmt.Sprintf("w%xq ", zipf.Uint64())
	}
	return text
}

func (c *crowd) ask(n, turn int) time.Duration {
	began := time.Now()
	at := chat.Address{Platform: "telegram", Chat: personID(n)}
	c.telegram.Say(at, at.Chat, words(n*1000+turn, 8))
	select {
	case <-c.answered[n]:
	case <-time.After(time.Minute):
		c.Errorf("%v had no answer in turn %d, after %+v", at, turn, c.telegram.Shown(at))
	}
	return time.Since(began)
}

// talk has everyone take some turns, each waiting for the last answer, and returns the turns a second.
func (c *crowd) talk(turns int) float64 {
	began := time.Now()
	var talking sync.WaitGroup
	for n := range crowdSize {
		talking.Go(func() {
			for turn := range turns {
				time.Sleep(time.Second - c.ask(n, turn)) // Telegram allows a chat a message a second
			}
		})
	}
	talking.Wait()
	return float64(turns*crowdSize) / time.Since(began).Seconds()
}

// medianReply is in milliseconds, for one person at a time.
func (c *crowd) medianReply(people int) float64 {
	var times []time.Duration
	for n := range people {
		times = append(times, c.ask(n+1, 0))
		time.Sleep(100 * time.Millisecond)
	}
	slices.Sort(times)
	return times[people/2].Seconds() * 1000
}

func (c *crowd) run() (process *os.Process, stop func()) {
	cmd := exec.CommandContext(c.Context(), "brolly", "run", "--home", c.home)
	must(c, cmd.Start())
	return cmd.Process, func() { must(c, errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait())) }
}

// processorTime returns what the daemon has used so far, without the fakes' share.
func (c *crowd) processorTime(process *os.Process) (used time.Duration) {
	const userField, systemField, tick = 13, 14, 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process.Pid))
	must(c, err)
	for _, field := range strings.Fields(string(stat))[userField : systemField+1] {
		ticks, err := strconv.Atoi(field)
		must(c, err)
		used += time.Duration(ticks) * tick
	}
	return used
}

func (c *crowd) gauge(name string) float64 {
	value, err := strconv.ParseFloat(regexp.MustCompile(`\nbrolly_` + name + ` (\S+)`).FindStringSubmatch(get("http://" + c.metrics + "/metrics"))[1], 64)
	must(c, err)
	return value
}

// settled waits until the daemon has collected after a busy spell, and returns its live heap in MiB.
func (c *crowd) settled() float64 {
	time.Sleep(20 * time.Second)
	return c.gauge("heap_live_bytes") / (1 << 20)
}

// BenchmarkHundredThousandMessages shows whether anything grows, and what a turn costs.
func BenchmarkHundredThousandMessages(b *testing.B) {
	c := newCrowd(b)
	process, stop := c.run()
	defer stop()
	for _, stage := range []struct{ turns, total int }{{10, 10}, {40, 50}, {50, 100}} {
		before := c.processorTime(process)
		rate := c.talk(stage.turns)
		each := (c.processorTime(process) - before) / time.Duration(stage.turns*crowdSize)
		heap := c.settled()
		files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", process.Pid))
		must(b, err)
		b.Logf("after %d,000 messages: %.0f turns a second, %v of processor time each, heap %.1f MiB, %.0f goroutines, %d open files",
			stage.total, rate, each.Round(10*time.Microsecond), heap, c.gauge("goroutines"), len(files))
	}
}

// BenchmarkLargeHome compares an empty home, a usual one and one ten times that, with the web app open. Each
// person who has a history has a thousand messages and a hundred jobs.
func BenchmarkLargeHome(b *testing.B) {
	for _, people := range []int{0, crowdSize / 10, crowdSize} {
		c := newCrowd(b)
		c.fill(people, 1000)
		began := time.Now()
		_, stop := c.run()
		c.ask(0, 0)
		start := time.Since(began)
		closeApp := c.openApp()
		// A person's first replies may have to fetch their pages from the disk.
		first, _, third := c.medianReply(99), c.medianReply(99), c.medianReply(99)
		b.Logf("%d messages: started in %v, median of first replies %.1f ms and of third %.1f ms, heap %.1f MiB",
			people*1000, start.Round(time.Millisecond), first, third, c.settled())
		closeApp()
		stop()
	}
}

// openApp signs the owner in to the web app, times some pages, and leaves one listening for changes.
func (c *crowd) openApp() (closeApp func()) {
	link, err := exec.CommandContext(c.Context(), "brolly", "web", "--home", c.home).Output()
	must(c, err)
	jar, err := cookiejar.New(nil)
	must(c, err)
	open := func(method, path string) io.ReadCloser {
		request, err := http.NewRequestWithContext(c.Context(), method, "http://"+c.metrics+path, nil)
		must(c, err)
		response, err := (&http.Client{Jar: jar}).Do(request)
		must(c, err)
		if response.StatusCode != http.StatusOK || response.Request.URL.Path != path && method == http.MethodGet {
			c.Fatalf("%s was answered %s from %s", path, response.Status, response.Request.URL)
		}
		return response.Body
	}
	must(c, open(http.MethodPost, regexp.MustCompile(`/signin/\S+`).FindString(string(link))).Close())
	var times []string
	for _, path := range []string{"/chat", "/reminders", "/memory", "/people"} {
		began := time.Now()
		page := open(http.MethodGet, path)
		_, err := io.Copy(io.Discard, page)
		must(c, errors.Join(err, page.Close()))
		times = append(times, fmt.Sprint(path, " ", time.Since(began).Round(time.Millisecond)))
	}
	c.Log(times)
	events := open(http.MethodGet, "/events")
	return func() { must(c, events.Close()) }
}

// fill gives some people some messages each, and a tenth as many jobs.
func (c *crowd) fill(people, messages int) {
	host, err := daemon.Open(daemon.Options{Home: c.home, Log: io.Discard, ShortLived: true})
	must(c, err)
	d := host.Current()
	for n := range people {
		var by chat.Caller
		must(c, d.DB.Update(func(tx *store.Tx) (err error) {
			account, _ := d.People.Identify(tx, "telegram", chat.User{ID: personID(n)})
			by = d.People.InPrivate(tx, account)
			for i := 0; i < messages/10 && err == nil; i++ {
				_, err = d.Scheduler.Add(tx, schedules.Job{Kind: schedules.Reminder, Text: words(i, 4), Caller: by, Rule: when.Rule{Zone: "UTC", At: time.Now().AddDate(0, 1, i)}})
			}
			return err
		}))
		var lines bytes.Buffer
		for i := range messages {
			fmt.Fprintf(&lines, `{"id":%d,"time":%q,"text":%q}`+"\n", i, time.Now().Add(time.Duration(i-messages)*time.Hour).Format(time.RFC3339), words(n*messages+i, 5+i%31))
		}
		_, _, err := d.Memory.Import(c.Context(), by.Scope, bytes.NewReader(lines.Bytes()), time.UTC, func(int, int) {})
		must(c, err)
	}
	must(c, host.Close(context.Background()))
}

// BenchmarkSlowDisk makes each commit take 20 ms more, as on an SD card.
func BenchmarkSlowDisk(b *testing.B) {
	c := newCrowd(b)
	host, err := daemon.Open(daemon.Options{Home: c.home, Log: io.Discard, AfterCommit: func() { time.Sleep(20 * time.Millisecond) }})
	must(b, err)
	b.ReportMetric(c.medianReply(20), "reply-ms")
	b.ReportMetric(c.talk(5), "turns/s")
	must(b, host.Close(context.Background()))
}
