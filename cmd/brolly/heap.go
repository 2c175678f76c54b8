package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"brolly/internal/queue"
)

// keepHeapSmall suits the collector to a small machine: the live heap is a few
// megabytes, so collecting sooner costs little, and what a busy spell took goes
// back to the system as soon as it is over.
func keepHeapSmall(ctx context.Context) {
	const (
		gcPercent  = 70
		lookEvery  = 5 * time.Second
		quietBytes = 256 << 10
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(gcPercent)
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	for last, wasBusy := uint64(0), false; queue.Sleep(ctx, lookEvery); {
		metrics.Read(allocated)
		busy := allocated[0].Value.Uint64()-last > quietBytes
		if wasBusy && !busy {
			debug.FreeOSMemory()
		}
		last, wasBusy = allocated[0].Value.Uint64(), busy
	}
}
