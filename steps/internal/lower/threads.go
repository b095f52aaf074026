package lower

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// maxThreadCommands bounds the commands of one step's threads, which are all lowered before any is carried out.
const maxThreadCommands = 200_000

// These say why times on threads give no rates.
const (
	onThread     = "it ran on a thread, beside the calls and checks of other threads"
	holdsThreads = "it holds threads, and so the time of clplan's own checks on them"
)

// threading is set while the lists of a threads step are lowered.
type threading struct {
	// number is that of the current list, from 1.
	number int
	// before are the commands that come before the threads start, with those that make what all threads share.
	before []command.Command
	// namesBefore counts the definitions that the current thread has not made.
	namesBefore int
	// commands counts those of the earlier lists.
	commands int
	// programs has the source and options of each program that the threads use, and built the kernels that before builds.
	programs map[[2]string]bool
	built    map[command.Kernel]bool
}

// OnThread reports whether the step is in one of the lists of a threads step.
func (in *interpreter) OnThread() bool { return in.threading != nil }

// threadNumber is 0 off a thread.
func (in *interpreter) threadNumber() int {
	if in.threading == nil {
		return 0
	}
	return in.threading.number
}

// Threads lowers each list of the operand for a thread of its own. One list is lowered after another. As each
// starts and ends with nothing pending, the waits of one order nothing in the next.
func (s *Step) Threads() {
	if count := len(s.node.lists); count < 1 || count > command.MaxThreads {
		s.RefuseStep("threads takes from 1 to %d lists of steps, not %d", command.MaxThreads, count)
		return
	}
	s.AwaitWaitList()
	s.settle()
	if s.failed {
		return
	}
	t := &threading{before: s.batch, programs: map[[2]string]bool{}, built: map[command.Kernel]bool{}}
	s.threading = t
	s.Model.Fork()
	around := s.nesting
	prefix := s.labelPrefix()
	var lists [][]command.Command
	for i, nodes := range s.node.lists {
		t.number = i + 1
		t.namesBefore = s.made
		s.batch = nil
		s.Model.StartThread()
		s.nesting.prefix = fmt.Sprintf("%sthread %d: ", prefix, t.number)
		s.runNested(nodes, s.nesting.prefix, &s.timing)
		s.settle()
		s.Model.EndThread()
		t.commands += len(s.batch)
		lists = append(lists, s.batch)
	}
	s.Model.Join()
	s.threading = nil
	s.nesting = around
	s.batch = t.before
	s.batch = append(s.batch, command.Command{Step: s.Origin, Action: command.Threads{Lists: lists}})
	s.forks++
	s.flush()
}

// settle waits for every pending op, and adds all that was left to do after them.
func (s *Step) settle() {
	end := s.closingStep()
	end.awaitAll()
	end.finish()
	s.failed = s.failed || end.failed
}

// refuseLongThread takes the place of a flush.
func (s *Step) refuseLongThread() {
	const mostRuns = 32 * batchRuns
	if s.mistakes == nil && (s.threading.commands+len(s.batch) > maxThreadCommands || s.heldRuns > mostRuns) {
		s.RefuseStep("the threads of one step are planned whole before they start, and these are too long; give them fewer repeats, and the plan more loops")
	}
}

// prepareForAllThreads takes a command of clplan's own that makes what all threads may use, and puts it
// before their start. It reports false for any other.
func (s *Step) prepareForAllThreads(action command.Action) bool {
	switch a := action.(type) {
	case command.CreateQueue:
	case command.Build:
		if a.Kernel.Program != nil {
			return false // the plan has built it, perhaps on this thread
		}
		k := a.Kernel
		k.Origin = nil
		if s.threading.built[k] {
			return true
		}
		s.threading.built[k] = true
		s.countProgram(k)
	default:
		return false
	}
	origin := *s.Origin
	origin.Thread = 0
	s.apply(&s.threading.before, command.Command{Step: &origin, Action: action, Interval: command.Interval{MayBuild: s.mayBuild(action)}})
	return true
}

// countProgram refuses more programs than are sure to stay in the driver's cache while the threads run.
func (s *Step) countProgram(k command.Kernel) {
	s.threading.programs[[2]string{k.Source, k.Options}] = true
	if len(s.threading.programs) > programsSureToBeCached && s.mistakes == nil {
		s.RefuseStep("the threads of one step may use at most %d different kernel sources", programsSureToBeCached)
	}
}

// RequireOwnName refuses to end or move a name on a thread that did not make it, since other threads may be using it.
func (s *Step) RequireOwnName(d *Definition, at plan.Value) {
	if s.OnThread() && !s.failed && d.order <= s.threading.namesBefore {
		s.Refuse(at, "%s is from line %d, outside this thread, and a thread may end only what it has made", d.text, d.line)
	}
}

// judgeAttemptOnThread refuses a call with an expected status, if other threads could change or depend on its outcome.
func (s *Step) judgeAttemptOnThread(c command.Command, invalid bool) (allowed bool) {
	if launch, ok := c.Action.(command.Launch); ok && launch.Kernel.Program == nil {
		s.countProgram(launch.Kernel)
	}
	_, setsEvent := c.Action.(command.SetEvent)
	switch {
	case slices.Contains(s.ExpectedCodes, Success) && (invalid || len(s.ExpectedCodes) > 1):
		s.RefuseStep("on a thread, expect takes errors, or SUCCESS for a valid call, but not both")
	case setsEvent && invalid:
		s.RefuseStep("another thread may not have set this user event yet, so no error can be expected")
	default:
		if err := s.Model.JudgeOnThread(c); err != nil {
			s.RefuseState(err)
		}
	}
	return !s.failed
}
