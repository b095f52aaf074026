package verbs

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// emitTransfer emits a copy between any two places, and returns its row.
func emitTransfer(s *lower.Step, from, to command.Place) command.Row {
	t := command.Transfer{From: from, To: to}
	row := command.Row{Call: t.Call(), Bytes: from.Size()}
	if isInPlace(t) {
		row.NoRate = command.InPlace
	}
	if from.Object.OnHost() && to.Object.OnHost() {
		s.Emit(row, t)
		return row
	}
	for _, pair := range [][2]command.Place{{from, to}, {to, from}} {
		host := pair[0]
		image := pair[1].Object
		if host.Object.OnHost() && !host.AlignedTo(image.Unit()) {
			s.RefuseStep("host memory for %s must start at a multiple of its pixel size, %d bytes", image.Name, image.Unit())
		}
	}
	t.Op = s.NewOp(t.CanBlock())
	return s.Submit(row, t.Op, t)
}

// isInPlace reports whether a transfer's two sides start at the same byte of the host's memory.
func isInPlace(t command.Transfer) bool {
	from, fromOffset := hostAddress(t.From)
	to, toOffset := hostAddress(t.To)
	return from == to && fromOffset == toOffset
}

// hostAddress follows views, mappings and USE_HOST_PTR to the memory in which a place starts.
func hostAddress(at command.Place) (*command.Object, int64) {
	root, span := at.Stored()
	if root.Backing == nil || !root.Flags.Any(device.UseHostPtr) {
		return root, span.Offset
	}
	memory, offset := hostAddress(root.Backing.Whole())
	return memory, offset + span.Offset
}

// writeOnHost has the CPU write into host memory or a mapping.
func writeOnHost(s *lower.Step, at command.Place, content shadow.Content) {
	s.Emit(cpuRow(command.HostWrite, at, isComputed(content)), command.Store{To: at, Data: content})
}

// cpuRow is the row for work by the CPU. It has no rate if the time says more about clplan than about the memory.
func cpuRow(call string, at command.Place, computing bool) command.Row {
	row := command.Row{Call: call, Bytes: at.Size()}
	if computing {
		row.NoRate = "the time goes into computing the data, not into moving it"
	}
	return row
}

func isComputed(content shadow.Content) bool {
	return slices.ContainsFunc(content, func(run shadow.Run) bool {
		_, computed := pixel.Strict(run.Source).(*data.Sequence)
		repeated, isRepeated := pixel.Strict(run.Source).(*data.Repeated)
		return computed || isRepeated && repeated.IsOnDisk()
	})
}

// checkOnHost has the CPU check host memory or a mapping.
func checkOnHost(s *lower.Step, at command.Place) {
	want := s.Want(at)
	row := cpuRow(command.HostRead, at, !want.Exact() || isComputed(want.Content))
	if want.Peer != nil {
		row.Untimed = true // the check reads the peer back too
	}
	s.Emit(row, command.Check{At: at, Want: want})
}
