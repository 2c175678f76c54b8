package main

import "testing"

func TestASmallHeapHasRoomForSeveralTurnsAndALargeOneGrowsByHalf(t *testing.T) {
	for live, want := range map[uint64]int{0: 200, 2 << 20: 200, 4 << 20: 100, 6 << 20: 50, 8 << 20: 50, 1 << 30: 50} {
		if got := growthPercent(live); got != want {
			t.Errorf("a heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
