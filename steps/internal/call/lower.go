package call

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// longestList is how many instructions may gather before they are carried out.
const longestList = 1 << 16

// Lowerer turns the commands of one case into instructions.
type Lowerer struct {
	devices []device.Info
	// carryOut takes the instructions, which are valid only until it returns. Its first error is kept in stopped.
	carryOut func([]Instruction) error
	stopped  error
	list     []Instruction
	// current is the command that is being lowered, and when is the condition of its next instruction.
	current *command.Command
	when    Condition

	slots      [Types]Slots
	objects    map[*command.Object]*Handle
	queues     map[*command.Queue]*Handle
	ops        map[*command.Op]*pendingOp
	programs   map[*command.Program]*Handle
	references map[*command.Reference]*Handle
	samplers   []sampler
	spares     spares
	// indirectSets has the sets of pointers that kernels have been given.
	indirectSets map[indirectSet]bool
	// unset lists the user events that have not been set, and held lists the releases that wait for them.
	unset []*Handle
	held  []*Handle
	// unretired counts the ops that are not known to be over.
	unretired int
	// lagging is the queue of a blocking write that may not be complete.
	lagging *command.Queue
	// terminated is set once a failed user event has terminated a command.
	terminated bool
	callbacks
}

// NewLowerer starts a case on the devices of a context.
func NewLowerer(devices []device.Info, carryOut func([]Instruction) error) *Lowerer {
	return &Lowerer{
		devices:    devices,
		carryOut:   carryOut,
		objects:    map[*command.Object]*Handle{},
		queues:     map[*command.Queue]*Handle{},
		ops:        map[*command.Op]*pendingOp{},
		programs:   map[*command.Program]*Handle{},
		references: map[*command.Reference]*Handle{},
	}
}

// Lower lowers the commands and has them carried out. It lowers all of them first where it can,
// so that none of its own work falls between their calls.
func (l *Lowerer) Lower(commands []command.Command) error {
	for i := 0; i < len(commands) && l.stopped == nil; i++ {
		l.lowerCommand(&commands[i])
		if len(l.list) >= longestList {
			l.flush()
		}
	}
	l.flush()
	return l.stopped
}

func (l *Lowerer) lowerCommand(c *command.Command) {
	l.current = c
	l.when = Always
	if c.Attempt != nil {
		l.when = Attempted
	}
	l.lower(c.Action)
}

// End releases what clplan has kept for the length of the case. It does nothing after an error.
func (l *Lowerer) End() error {
	if l.stopped != nil {
		return nil //nolint:nilerr // The caller has been given that error already.
	}
	l.current = cleanUp
	l.when = Always
	l.releaseKept()
	l.flush()
	return l.stopped
}

func (l *Lowerer) releaseKept() {
	l.catchUp(nil)
	l.freeAll(l.spares.drain())
	for _, s := range l.samplers {
		l.free(s.handle)
	}
}

func (l *Lowerer) flush() {
	if l.stopped == nil {
		l.stopped = l.carryOut(l.list)
	}
	clear(l.list)
	l.list = l.list[:0]
}

// lower has a case for each command.
func (l *Lowerer) lower(action command.Action) {
	switch a := action.(type) {
	case command.Allocate:
		l.allocate(a.Object)
	case command.Release:
		l.release(a.Object)
	case command.Store:
		l.store(a)
	case command.TakeAddresses:
		l.takeAddresses(a.Table)
	case command.Poison:
		l.add(Poison{At: l.rows(a.At), Want: a.Want})
	case command.Check:
		l.check(a)
	case command.Transfer:
		l.transfer(a)
	case command.Fill:
		l.enqueue(a.Op, l.fillCall(a))
	case command.Map:
		l.mapObject(a)
	case command.Unmap:
		l.unmap(a)
	case command.Build:
		l.build(a.Kernel)
	case command.StartPrinting:
		l.add(StartPrinting{})
	case command.EndPrinting:
		l.add(EndPrinting{Want: a.Want})
	case command.MakeProgram:
		l.makeProgram(a.Program)
	case command.ReleaseProgram:
		l.releaseProgram(a.Program)
	case command.Launch:
		l.launch(&a)
	case command.CheckKernelResult:
		l.checkKernelResult(&a)
	case command.Threads:
		l.threads(a)
	case command.SampleMemory:
		l.sampleMemory(a)
	case command.JudgeGrowth:
		l.add(JudgeGrowth{JudgeGrowth: a})
	case command.Mark:
		l.add(Mark{Mark: a})
	case command.Elapsed:
		l.add(Elapsed{Elapsed: a, Events: l.events(a.Ops)})
	default:
		l.lowerOrdering(action)
	}
}

// lowerOrdering has a case for each command on queues and events.
func (l *Lowerer) lowerOrdering(action command.Action) {
	switch a := action.(type) {
	case command.CreateQueue:
		l.createQueue(a.Queue)
	case command.ReleaseQueue:
		if l.releaseHandle(l.queues[a.Queue]) {
			delete(l.queues, a.Queue)
		}
	case command.Enqueue:
		l.enqueue(a.Effects().Op, l.enqueueCall(a))
	case command.CreateEvent:
		l.createEvent(a.Op)
	case command.SetEvent:
		l.setEvent(a)
	case command.Wait:
		l.wait(a)
	case command.Retain:
		l.retain(a)
	case command.ReleaseReference:
		l.releaseReference(a.Reference)
	case command.Query:
		l.query(a)
	case command.Flush:
		l.invoke(newCall("clFlush", l.queues[a.Queue]))
	case command.Finish:
		l.invoke(newCall("clFinish", l.queues[a.Queue]))
	case command.Retire:
		l.retire(a.Op)
	case command.ReleaseEvent:
		l.forget(a.Op)
	default:
		l.lowerEventCheck(action)
	}
}

func (l *Lowerer) add(action Action) {
	l.list = append(l.list, Instruction{l.current, l.when, action})
}

// invoke adds the command's own call, and reports whether it takes effect.
func (l *Lowerer) invoke(c Call) bool {
	l.add(Invoke{Call: c, Timed: true})
	return l.takesEffect()
}

// takesEffect follows the command's own call. It is false if the plan expects the call to be refused.
// Whatever is added then is only carried out if the driver has accepted the call all the same.
func (l *Lowerer) takesEffect() bool {
	if l.when != Attempted {
		return true
	}
	l.when = Always
	l.add(Expect{})
	attempt := l.current.Attempt
	if attempt.Accepted && len(attempt.Codes) > 1 {
		l.flush() // the plan allows both outcomes, so the driver decides
	}
	if !attempt.Accepted {
		l.when = IfAccepted
	}
	return attempt.Accepted
}

func (l *Lowerer) newHandle(t Type, name string) *Handle {
	return &Handle{Type: t, Slot: l.slots[t].Take(), Name: name}
}

// dropHandle frees a handle's slot.
func (l *Lowerer) dropHandle(h *Handle) {
	l.slots[h.Type].Free(h.Slot)
}
