package driver

import "runtime/metrics"

// garbageLimit is the size of the heap at which a batch collects after all. It leaves room above
// what is in use, since a long plan would otherwise be collected without end.
func garbageLimit() int64 {
	const least, room = 512 << 20, 256 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return max(least, int64(live[0].Value.Uint64())+room)
}
