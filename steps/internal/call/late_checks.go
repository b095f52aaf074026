package call

import "github.com/clplan/clplan/steps/internal/command"

// LateChecks gives the checks to make if a case ends while their op is pending. Its new handles take slots from firstFree on.
type LateChecks func(firstFree [Types]int) []Instruction

// lateChecks puts off lowering an op's checks for a case that ends before their turn. It returns nil if the op has none.
// The handles are looked up now, since lowering runs ahead of the driver and will have dropped them by then.
func (l *Lowerer) lateChecks(op *command.Op) LateChecks {
	if len(op.Checks) == 0 {
		return nil
	}
	objects := map[*command.Object]*Handle{}
	queues := map[*command.Queue]*Handle{}
	for _, c := range op.Checks {
		switch a := c.Action.(type) {
		case command.Check:
			objects[a.At.Object] = l.objects[a.At.Object]
		case command.CheckKernelResult:
			objects[a.Result] = l.objects[a.Result]
			queues[a.Queue] = l.queues[a.Queue]
		}
	}
	devices := l.devices
	return func(firstFree [Types]int) []Instruction {
		apart := NewLowerer(devices, nil)
		for t, slot := range firstFree {
			apart.slots[t].next = slot
		}
		apart.objects = objects
		apart.queues = queues
		for i := range op.Checks {
			apart.current = &op.Checks[i]
			apart.lower(apart.current.Action)
		}
		apart.freeAll(apart.spares.drain())
		return apart.list
	}
}
