package lower

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/pbnjay/memory"

	"github.com/clplan/clplan/steps/internal/command"
)

const (
	// maxExecutions bounds loops times steps, with repeats.
	maxExecutions = 10_000_000
	// maxMistakes is how many mistakes are reported at most.
	maxMistakes = 100
)

// refuseTooLong refuses at once a case that its first loop shows to be past the limit.
func (in *interpreter) refuseTooLong(setup, steps, teardown []*node) error {
	// A scope of its own, so that the case's random numbers are not used up.
	instance, err := in.testCase.Instantiate()
	if err != nil {
		return err
	}
	scope := instance.Scope
	scope.At(0, 0)
	var total int64
	var count func(nodes []*node, times int64) error
	count = func(nodes []*node, times int64) error {
		for _, n := range nodes {
			if condition := n.written.Field("if"); !condition.IsNull() && !condition.Uses("i") {
				if holds, _ := scope.Condition(condition); !holds {
					continue // a mistake in it is reported when the step is reached
				}
			}
			repeats, _ := n.repeats(scope)
			total += times * repeats
			if total > maxExecutions {
				return tooManyExecutions(n)
			}
			if err := count(n.inner, times*repeats); err != nil {
				return err
			}
		}
		return nil
	}
	return cmp.Or(count(setup, 1), count(steps, in.Warmup+in.Loops), count(teardown, 1))
}

func tooManyExecutions(n *node) error {
	return n.pos.Errorf("loops, steps and repeats come to more than %d executions in one case; use fewer loops", maxExecutions)
}

// rehearsedLoops is how many loops show every mistake. Unless the plan looks
// at loop, they soon repeat: knowledge spreads by at least one step in each.
func (in *interpreter) rehearsedLoops(steps []*node) int64 {
	if all := in.Warmup + in.Loops; !in.options.Rehearsal || len(steps) == 0 || in.testCase.Plan().Uses("loop") {
		return all
	}
	return min(in.Warmup+in.Loops, int64(100+steps[len(steps)-1].lastNumber()))
}

var physicalMemory = sync.OnceValue(memory.TotalMemory)

// HostShortage says why the machine has no room for more host memory, or nothing if it has.
// Going ahead would have the system kill some process.
func (s *Step) HostShortage(object *command.Object) string {
	onHost, _ := s.Model.Allocated()
	physical := int64(physicalMemory())
	if physical == 0 || s.failed || onHost+object.Size() <= physical {
		return ""
	}
	return fmt.Sprintf("this takes host memory to %d bytes, and this machine has %d", onHost+object.Size(), physical)
}
