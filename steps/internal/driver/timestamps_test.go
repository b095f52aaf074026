package driver

import (
	"testing"

	"github.com/clplan/clplan/device"
)

func TestCredibleTimestamps(t *testing.T) {
	for name, c := range map[string]struct {
		busy       []interval
		resolution int64
		credible   bool
	}{
		"ordinary":            {[]interval{{1000, 9000}}, 1000, true},
		"constants":           {[]interval{{2, 3}}, 0, false},
		"missing":             {[]interval{{}}, 1, false},
		"backwards":           {[]interval{{9000, 1000}}, 1, false},
		"near the resolution": {[]interval{{1000, 2000}}, 1000, false},
		"more than the host":  {[]interval{{0, 8000}, {8000, 16000}}, 1, false},
	} {
		if credible(c.busy, c.resolution, 10_000) != c.credible {
			t.Errorf("%s: want %v", name, c.credible)
		}
	}
}

func TestMapIsSeenToMove(t *testing.T) {
	info := func(kind string, unified bool) *device.Info {
		return &device.Info{Properties: device.Properties{Texts: map[string]string{"type": kind}, Bools: map[string]bool{"host_unified_memory": unified}}}
	}
	for name, c := range map[string]struct {
		on        *device.Info
		bytes, ns int64
		moved     bool
	}{
		"over PCIe":            {info("gpu", false), 16 << 20, 310_000, true},
		"zero copy":            {info("gpu", false), 16 << 20, 3000, false},
		"faster than any link": {info("gpu", false), 1 << 30, 30_000, false},
		"too small to tell":    {info("gpu", false), 4096, 30_000, false},
		"no timestamps":        {info("gpu", false), 16 << 20, 0, false},
		"integrated":           {info("gpu", true), 16 << 20, 310_000, false},
		"a stalled CPU":        {info("cpu", false), 16 << 20, 310_000, false},
	} {
		if seenToMove(c.on, c.bytes, c.ns) != c.moved {
			t.Errorf("%s: want %v", name, c.moved)
		}
	}
}

func TestCovered(t *testing.T) {
	if got := covered([]interval{{50, 60}, {0, 20}, {10, 30}, {12, 14}}); got != 40 {
		t.Errorf("got %d, want 40", got)
	}
}
