package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"brolly/internal/queue"
)

// keepHeapSmall tunes the garbage collector for a small machine. After a busy period, the freed memory is returned to
// the system at once.
func keepHeapSmall(ctx context.Context) {
	const (
		lookEvery  = 5 * time.Second
		quietBytes = 256 << 10
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	paceCollector()
	for last, wasBusy := uint64(0), false; queue.Sleep(ctx, lookEvery); {
		busy := heapBytes("allocs")-last > quietBytes
		if busy || wasBusy {
			runtime.GC() // now, and so not in the middle of the next turn
		}
		if wasBusy && !busy {
			debug.FreeOSMemory() // this second collection also empties each sync.Pool
			releaseProgramPages()
		}
		// Some allocations are counted only by a collection, so this comes after it.
		last, wasBusy = heapBytes("allocs"), busy
	}
}

// heapBytes reads one of the runtime's counts: "allocs" since the start, or "live" at the last collection.
func heapBytes(name string) uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/" + name + ":bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

// paceCollector sets how far the heap may grow before the next collection, and has itself called again after that one.
func paceCollector() {
	debug.SetGCPercent(growthPercent(heapBytes("live")))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}

// growthPercent lets a heap grow by half. A small one may grow until it is about the size that a crowd needs anyway,
// since it would otherwise be collected during every other turn.
func growthPercent(liveBytes uint64) int {
	const (
		least, most = 50, 200
		roomyBytes  = 8 << 20
	)
	return min(max(int(100*roomyBytes/max(liveBytes, 1<<20))-100, least), most)
}
