package call

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
)

// enqueueCall is the call of a command.Enqueue, without its queue, its wait list and its event.
func (l *Lowerer) enqueueCall(action command.Enqueue) Call {
	switch action.(type) {
	case command.Barrier:
		return newCall("clEnqueueBarrierWithWaitList")
	case command.Marker:
		return newCall("clEnqueueMarkerWithWaitList")
	}
	panic(fmt.Sprintf("no call for the command %T", action))
}
