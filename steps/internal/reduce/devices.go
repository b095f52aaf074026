package reduce

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/edit"
)

// oneDevice puts all queues on the chosen device, and leaves the others out of the context.
func oneDevice(f Failure, try func(edit.Plan) bool) bool {
	p := f.Plan.Edit(func(s edit.Step) edit.Step {
		at := slices.IndexFunc(s.Fields, func(field edit.Field) bool { return field.Name == "device" && s.Made().Kind != "" })
		if at < 0 {
			return s
		}
		return s.WithField(at, edit.Node{})
	})
	p.Head = p.Head.With("requires", p.Head.Get("requires").With("devices", edit.Node{}).With("sub-devices", edit.Node{}))
	return try(p)
}
