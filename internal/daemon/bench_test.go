package daemon_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"brolly/bot/platforms"
	"brolly/bot/terminal"
	"brolly/internal/config"
	"brolly/internal/daemon"
	"brolly/internal/fake/fakemodel"
	"brolly/internal/fake/testnet"
	"brolly/internal/store/scope"
	"brolly/memory"
)

// sentences returns seeded text from 50,000 made-up words, spread by Zipf's law.
func sentences() func(words int) string {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 8, 50_000)
	return func(words int) string {
		var text strings.Builder
		for range words {
			fmt.Fprintf(&text, "w%xq ", zipf.Uint64())
		}
		return text.String()
	}
}

func liveHeapMiB() float64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64()) / (1 << 20)
}

// BenchmarkHistory measures a whole daemon whose owner has a history of each size.
func BenchmarkHistory(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	for _, size := range []int{0, 10_000, 100_000} {
		home, sentence := b.TempDir(), sentences()
		cfg, err := config.Load(home, platforms.All)
		must(err)
		cfg.Limits.DailyTokens, cfg.Limits.MonthlyTokens = 1e12, 1e12
		cfg.Models = []config.Model{{Name: "m", Model: "m", ContextTokens: 128_000, BaseURL: testnet.Loopback(b).Serve(fakemodel.New("")) + "/v1"}}
		open := func() *daemon.Host {
			d, err := daemon.Open(daemon.Options{Home: home, Log: io.Discard, Config: cfg})
			must(err)
			return d
		}
		d := open()
		var lines bytes.Buffer
		for i := range size {
			at := time.Now().Add(-time.Duration(size/20-i/20+1) * 4 * time.Hour).Format(time.RFC3339)
			fmt.Fprintf(&lines, `{"id":%d,"time":%q,"speaker":%q,"text":%q}`+"\n", i, at, []string{"Ann", "Bo"}[i%2], sentence(5+i%31))
		}
		runtime.GC()
		base, heap, began := liveHeapMiB(), 0.0, time.Now()
		if size > 0 {
			_, _, err = d.Current().Memory.Import(b.Context(), scope.Owner, bytes.NewReader(lines.Bytes()), time.UTC, func(int, int) { heap = max(heap, liveHeapMiB()-base) })
			must(err)
		}
		importTook := time.Since(began)

		b.Run(fmt.Sprint("search/", size), func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				query, began := memory.Query{Scope: scope.Owner, Text: sentence(3 + len(times)%8), Now: time.Now(), Limit: 10}, time.Now()
				_, err := d.Current().Memory.Search(b.Context(), query)
				times = append(times, time.Since(began))
				must(err)
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
			b.ReportMetric(importTook.Seconds(), "import-s")
			b.ReportMetric(heap, "import-heap-MiB")
		})
		b.Run(fmt.Sprint("reply/", size), func(b *testing.B) {
			ask := attach(b, d)
			for turn := 1; b.Loop(); turn++ {
				ask(sentence(6))
				if turn%10 == 0 {
					b.StopTimer()
					ask("/new")
					b.StartTimer()
				}
			}
		})
		must(d.Close(b.Context()))
		b.Run(fmt.Sprint("start/", size), func(b *testing.B) {
			for b.Loop() {
				must(open().Close(b.Context()))
			}
		})
	}
}

func attach(b *testing.B, d *daemon.Host) (ask func(text string)) {
	line, answered := terminal.Line{Client: terminal.Client{ID: fmt.Sprint(rand.Int())}}, make(chan struct{})
	go func(ctx context.Context, session terminal.Client) {
		_ = d.Current().Attach(ctx, session, func(frame terminal.Frame) error {
			d.Current().Terminal.Shown(frame.Key)
			if len(frame.Answers) > 0 {
				answered <- struct{}{}
			}
			return nil
		})
	}(b.Context(), line.Client)
	return func(text string) {
		line.Number, line.Text = line.Number+1, text
		if err := d.Current().Terminal.Say(b.Context(), line); err != nil {
			b.Fatal(err)
		}
		<-answered
	}
}
