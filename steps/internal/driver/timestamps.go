package driver

import (
	"cmp"
	"math"
	"slices"

	"github.com/clplan/clplan/device"
)

// interval is a stretch of one device's clock.
type interval struct{ start, end uint64 }

func total(intervals []interval) (ns int64) {
	for _, i := range intervals {
		ns += int64(i.end - i.start)
	}
	return ns
}

// covered is the time that at least one of the intervals takes up.
func covered(intervals []interval) (ns int64) {
	var reached uint64
	for _, i := range slices.SortedFunc(slices.Values(intervals), func(a, b interval) int { return cmp.Compare(a.start, b.start) }) {
		if i.end > reached {
			ns += int64(i.end - max(i.start, reached))
			reached = i.end
		}
	}
	return ns
}

// credibleIntervals appends to an empty list when each event ran, unless that is not to be believed.
func credibleIntervals(intervals []interval, events []device.Event, info *device.Info, hostNS int64) []interval {
	for _, event := range events {
		start, end := event.Timestamps()
		intervals = append(intervals, interval{start, end})
	}
	if !credible(intervals, info.Properties.Numbers["profiling_timer_resolution"], hostNS) {
		return intervals[:0]
	}
	return intervals
}

// credible refuses times near the timer's resolution, and more in all than passed on the host.
func credible(intervals []interval, resolution, hostNS int64) bool {
	const shortestCommand = 50 // some drivers give constants a nanosecond apart
	for _, i := range intervals {
		if i.end < i.start || i.end-i.start < uint64(max(2*resolution, shortestCommand)) || i.end-i.start > math.MaxInt64>>20 {
			return false
		}
	}
	return total(intervals) <= hostNS+resolution
}

// seenToMove decides whether a map or an unmap carried its bytes. Only a device
// with memory of its own has a reason to, and it must have been at it for
// longer than any bookkeeping takes, at a rate that a link can have.
func seenToMove(info *device.Info, bytes, deviceNS int64) bool {
	const leastBytes, leastNS, mostBytesPerNS = 256 << 10, 20_000, 500
	shared := info.Type() == "cpu" || info.Properties.Bools["host_unified_memory"]
	return !shared && bytes >= leastBytes && deviceNS >= leastNS && bytes/deviceNS <= mostBytesPerNS
}
