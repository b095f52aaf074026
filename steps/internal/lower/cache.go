package lower

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// leastCache stands in for the last-level caches of hosts and GPUs, which OpenCL does not report.
const leastCache = 64 << 20

// markCached adds a caveat to the rate of an action that no link slows down, if a cache can hold its data.
func (s *Step) markCached(row command.Row, action command.Action) command.Row {
	size := int64(leastCache)
	if op := command.OpOf(action); op != nil && !s.failed {
		d := &s.Devices[op.Queue.Device]
		if t, ok := action.(command.Transfer); row.MayNotMove || ok && t.From.Object.OnHost() != t.To.Object.OnHost() && d.Type() != "cpu" {
			return row
		}
		size = max(size, d.Properties.Numbers["global_mem_cache_size"])
	}
	if row.Bytes > 0 && row.Bytes <= size && !row.Untimed && row.NoRate == "" && row.Caveat == "" {
		row.Caveat = "the data is small enough to be served from a cache"
	}
	return row
}

// touchUnused ends a setup that no warm-up follows. Drivers put off allocating until an
// object's first use, so large ones that are still unused get data that no check may count on.
func (s *Step) touchUnused() {
	const leastWorthIt = 256 << 10
	if s.Warmup > 0 || s.Model.HasBlockedCommands() {
		return
	}
	for _, d := range s.namesToRelease(false) {
		if object := d.Object; object != nil && !object.OnHost() && object.Device == 0 && object.Size() >= leastWorthIt && s.Model.Unused(object) {
			s.Emit(command.Row{}, command.Store{To: object.Whole(), Data: shadow.Of(s.FreshPattern(), object.Size()), Queue: s.PrivateQueue(), Scramble: true})
			s.Model.MarkUndefined(object)
		}
	}
}
