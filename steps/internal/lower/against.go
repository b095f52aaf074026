package lower

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/oracle"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// With a reference device, each step that writes to an object is followed by a look at what it wrote. The commands
// for that go past the model, so the plan's own wants are checked just as they are without a reference.

// Purpose says what is done with the reference's snapshots.
type Purpose int

// The purposes.
const (
	// TakeSnapshots is for the run on the reference itself.
	TakeSnapshots Purpose = iota
	// CompareSnapshots ends the case at the first difference, with ErrDiffers.
	CompareSnapshots
	// ExportSnapshots compares too, but cannot know how that turns out.
	ExportSnapshots
	// LearnSnapshots emits nothing, and tells the model what they hold.
	LearnSnapshots
)

// Against is the option of lowering with a reference device.
type Against struct {
	*oracle.Reference
	Purpose Purpose
	// Transfers has every write looked at, not only those of the plan's own kernels, so that no kernel is blamed for its input.
	Transfers bool
}

// ErrDiffers ends a case whose finding has been recorded.
var ErrDiffers = errors.New("the device differs from the reference")

// watching is the state of that.
type watching struct {
	// seenEvent is the last of the model's history that has been looked through.
	seenEvent *command.Event
	// due are the writes that have yet to be looked at, and launches says which of them are a kernel's.
	due      []*command.Event
	launches map[*command.Step]*command.Launch
	elements map[command.Kernel][]oracle.Element
	// snapshots counts those used so far, and refusals the calls that the driver refused, as the plan allowed.
	snapshots, refusals int
	// captures and verdicts await the next flush.
	captures []*oracle.Capture
	verdicts []*command.Event
}

// WatchLaunch is for a plan's own kernel, before it is submitted. With a reference device, it gives
// the undefined bytes of the kernel's objects a value, since the kernel may leave them alone or read them.
func (s *Step) WatchLaunch(l command.Launch) {
	s.noteLaunch(l)
	if s.options.Against == nil || s.failed || s.ExpectedToFail() {
		return
	}
	if s.launches == nil {
		s.launches = map[*command.Step]*command.Launch{}
		s.elements = map[command.Kernel][]oracle.Element{}
	}
	s.launches[s.Origin] = &l
	for _, at := range l.Reads {
		content, _ := s.Model.Content(at) // the launch itself reports a mistake here
		if _, undefined := content.FirstUndefined(); !undefined {
			continue
		}
		if !s.awaitUsers(at.Object) {
			s.SkipCase(fmt.Sprintf("the kernel on line %d is given undefined bytes of %s, which is in use, so two devices cannot be compared; create it with data",
				s.Origin.Pos.Line, at.Object.Name))
			return
		}
		for _, run := range content {
			if run.IsUndefined() {
				s.storeFiller(at.Object, run, data.Repeat([]byte{Filler(l)}))
			}
		}
	}
}

// Filler stands for undefined bytes. It is 0 if the kernel may read it, perhaps as an index. Otherwise it shows a zero that was not written.
func Filler(l command.Launch) byte {
	if l.UndefinedInput != "" {
		return 0
	}
	return 0xA5
}

// storeFiller stores a filler in a run of an object's bytes.
func (s *Step) storeFiller(object *command.Object, run shadow.Run, filler data.Source) {
	unit := object.Unit()
	width := object.Extent[0]
	end := (run.Offset + run.Length + unit - 1) / unit
	for index := run.Offset / unit; index < end; {
		part := object.Whole()
		if run.Length < object.Size() {
			row := index / width
			part.Origin = [3]int64{index % width, row % object.Extent[1], row / object.Extent[1]}
			part.Region = [3]int64{min(width-index%width, end-index), 1, 1}
		}
		s.addPastModel(s.Origin, command.Row{}, command.Store{To: part, Data: shadow.Of(filler, part.Size()), Queue: s.PrivateQueue(), Scramble: true})
		index += part.Size() / unit
	}
}

func (s *Step) addPastModel(origin *command.Step, row command.Row, action command.Action) {
	list := &s.batch
	if s.overlapping != nil {
		list = &s.overlapping.preparations
	}
	*list = append(*list, command.Command{Step: origin, Row: row, Action: action})
}

// awaitUsers waits until nothing uses an object, and reports false if that cannot be done now.
func (s *Step) awaitUsers(object *command.Object) bool {
	users := s.Model.PendingUsers(object)
	if s.Model.IsMapped(object) || slices.ContainsFunc(users, s.Model.BlockedByUserEvent) || users != nil && s.InOverlap() {
		return false
	}
	s.await(users)
	return true
}

// lookAtWrites ends a step. It looks at what has been written, as far as nothing holds that back.
func (s *Step) lookAtWrites() {
	against := s.options.Against
	if against == nil || s.failed || s.halt != nil {
		return
	}
	if s.CallRefused {
		s.refusals++
	}
	for _, e := range s.Model.EventsAfter(s.seenEvent) {
		s.seenEvent = e
		if e.Kind != command.Wrote || e.At.Object.OnHost() || e.At.Object.Name == "" {
			continue
		}
		// Another thread may be using the rest of an object that a transfer has written a part of.
		if s.launches[e.Step] != nil || against.Transfers && !s.OnThread() && against.Purpose != LearnSnapshots {
			s.due = append(s.due, e)
		}
	}
	s.due = slices.DeleteFunc(s.due, s.lookAt)
	if len(s.due) == 0 {
		clear(s.launches)
	}
	s.judgeSnapshots()
}

// lookAt reports false if the write must wait.
func (s *Step) lookAt(write *command.Event) bool {
	launch := s.launches[write.Step]
	if s.halt != nil || !s.Model.Exists(write.At.Object) {
		return launch == nil
	}
	content, err := s.Model.Content(write.At)
	if _, undefined := content.FirstUndefined(); undefined || err != nil || launch == nil && holdsPointers(content) {
		return true
	}
	if !s.awaitUsers(write.At.Object) {
		return false
	}
	if _, unknown := content.FirstUnknown(); unknown {
		s.useSnapshot(write, content)
	} else if s.options.Against.Purpose != LearnSnapshots {
		s.checkWrite(write, check.Want{Content: write.At.Object.Format.AllowChanges(content, false)}, nil)
	}
	return true
}

// checkWrite counts as a check only after a kernel.
func (s *Step) checkWrite(write *command.Event, want check.Want, against *command.Against) {
	origin := write.Step
	row := command.Row{Call: write.Call, Bytes: write.At.Size(), Untimed: true, Silent: s.launches[origin] == nil}
	if write.Call == command.HostWrite || write.Call == command.HostCopy {
		origin = s.Origin // the bytes went into a mapping, and this step has brought them to the object
	}
	if !strings.HasPrefix(row.Call, "cl") {
		row.Call = command.Transfer{From: write.At, To: command.Scratch(command.Host, 1).Whole()}.Call()
	}
	expectation := s.Model.Expect(origin, write.At, want)
	expectation.Against = against
	s.addPastModel(origin, row, command.Check{At: write.At, Want: expectation, Queue: s.PrivateQueue()})
	s.verdicts = append(s.verdicts, expectation.Check)
}

func (s *Step) useSnapshot(write *command.Event, content shadow.Content) {
	against := s.options.Against
	at := write.At
	moment := fmt.Sprintf("%s after the %s on line %d", at.Object.Name, write.Step.Verb, write.Step.Pos.Line)
	if s.refusals > 0 {
		moment += fmt.Sprintf(" (refused calls so far: %d)", s.refusals)
	}
	if against.Purpose == TakeSnapshots {
		capture := oracle.NewCapture(against.Folder, moment)
		s.captures = append(s.captures, capture)
		s.checkWrite(write, check.Want{Content: shadow.Of(capture, at.Size())}, nil)
		s.judgeSnapshots()
		if s.halt == nil && s.mistakes == nil && !s.OnThread() {
			s.learnIfRecorded(at, &oracle.File{Path: against.Path(against.Snapshots[len(against.Snapshots)-1])})
		}
		return
	}
	// A model that has learned what the kernels wrote knows what copies of that hold, and passes over their snapshots.
	for against.Purpose == LearnSnapshots && s.snapshots < len(against.Snapshots) && against.Snapshots[s.snapshots].Moment != moment {
		s.snapshots++
	}
	if s.snapshots >= len(against.Snapshots) || against.Snapshots[s.snapshots].Moment != moment {
		s.halt = &command.Skip{Reason: "the reference took another way through the plan, and has nothing to compare with " + moment}
		return
	}
	file := &oracle.File{Path: against.Path(against.Snapshots[s.snapshots])}
	s.snapshots++
	want, description := s.wantOfSnapshot(write, file, content)
	if against.Purpose == LearnSnapshots {
		s.noteSnapshot(write, file, want)
		s.NoError(s.Model.Learn(at, shadow.Of(file, at.Size())))
		return
	}
	s.checkWrite(write, want, description)
	s.judgeSnapshots()
	// The case goes on from the reference's bytes, or a difference that was allowed would grow from kernel to kernel.
	isJudged := len(s.verdicts) == 0
	if isJudged && file.Differed || !isJudged && (!want.Exact() || file.Struct != nil || !pixel.IsExact(want.Content)) {
		s.addPastModel(write.Step, command.Row{}, command.Store{To: at, Data: shadow.Of(s.sourceOf(file, at), at.Size()), Queue: s.PrivateQueue(), Scramble: true})
	}
	if !s.OnThread() {
		s.learnIfRecorded(at, &oracle.File{Path: file.Path})
	}
}

// learnIfRecorded lets the reference's bytes take the place of a recording's wants, which may come from the faulty driver.
func (s *Step) learnIfRecorded(at command.Place, file *oracle.File) {
	if s.Recorded {
		s.NoError(s.Model.Learn(at, shadow.Of(s.sourceOf(file, at), at.Size())))
	}
}

// wantGivesWay reports whether a check is to want what the model has learned so, and not what the plan says.
func (s *Step) wantGivesWay(at command.Place) bool {
	if !s.Recorded || s.options.Against == nil {
		return false
	}
	_, unknown := s.Content(at).FirstUnknown()
	return !unknown
}

// judgeSnapshots has the commands so far carried out, where that can be done, and ends the case if a look has failed.
func (s *Step) judgeSnapshots() {
	against := s.options.Against
	if len(s.verdicts) == 0 || s.OnThread() || against.Purpose == ExportSnapshots {
		return
	}
	s.flush()
	if s.halt == nil && s.mistakes == nil && slices.ContainsFunc(s.verdicts, func(e *command.Event) bool { return !e.Right }) {
		s.halt = ErrDiffers
	}
	for _, capture := range s.captures {
		snapshot, err := capture.Finish()
		against.Snapshots = append(against.Snapshots, snapshot)
		if err != nil && s.halt == nil && s.mistakes == nil {
			s.halt = fmt.Errorf("saving %s: %w", capture.Moment, err)
		}
	}
	s.captures = nil
	s.verdicts = nil
}

// requireAllCompared ends the case as a skip if a kernel's results were never compared, since it would pass unchecked.
func (in *interpreter) requireAllCompared() {
	for _, write := range in.due {
		if in.launches[write.Step] != nil && in.halt == nil {
			in.halt = &command.Skip{Reason: fmt.Sprintf("what the kernel on line %d wrote to %s could not be compared, since it was held back or mapped to the end",
				write.Step.Pos.Line, write.At.Object.Name)}
		}
	}
}
