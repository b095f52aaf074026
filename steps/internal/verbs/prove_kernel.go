package verbs

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernelsource"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// output is what a kernel step remembers of an object that it writes.
type output struct {
	object *command.Object
	// before is what the object held before the step's latest launch, or nil if that is not known.
	before shadow.Content
	// wasEmpty is set if it held nothing, so that any data will do.
	wasEmpty bool
	// launch is that execution of the step.
	launch *command.Step
}

// pastLaunch is all that decides what a launch writes.
type pastLaunch struct {
	command.Launch
	// inputs has an entry for each argument, which is zero unless the kernel may read an object through it.
	// The Pointees follow.
	inputs []input
}

// input is the state of an object as a kernel is launched.
type input struct {
	lastWrite *command.Event
	content   shadow.Content
}

func (a input) equals(b input) bool {
	_, unknown := a.content.FirstUnknown()
	return a.lastWrite == b.lastWrite || !unknown && reflect.DeepEqual(a.content, b.content)
}

// likeness is how much a launch has in common with the step's last one.
type likeness int

const (
	different likeness = iota
	// otherValues has the same work-items and input objects, but other values or another program.
	otherValues
	identical
)

// proveKernel is proveWrite for a plan's own kernel. Such a kernel may write only a part of an object and
// count on the rest. So only the step's own last results are taken away, and only if it will write them again.
func proveKernel(s *lower.Step, memory *kernelMemory, l command.Launch) {
	inputs := statedInputs(s, l)
	if !provesWrites(s) {
		return
	}
	now := withInputs(s, memory, l)
	alike := now.likenessTo(memory.latest)
	memory.latest = now
	for _, effect := range l.Writes {
		object := effect.At.Object
		verifyUnread(s, effect.At)
		if slices.Contains(inputs, object) || !isOnlyOutput(memory, l, object) {
			continue
		}
		if other := contentToProveOver(s, memory, object, alike); other != nil {
			scramble(s, effect.At, other)
		}
	}
}

func statedInputs(s *lower.Step, l command.Launch) []*command.Object {
	var inputs []*command.Object
	for _, v := range lower.Flatten(s.Arg("reads")) {
		object := s.Object(v)
		if object != nil && !slices.Contains(l.Reads, object.Whole()) {
			s.Refuse(v, "%s is not among the args", object.Name)
		}
		inputs = append(inputs, object)
	}
	return inputs
}

// isOnlyOutput reports whether the kernel is known to take no input from the object.
func isOnlyOutput(memory *kernelMemory, l command.Launch, object *command.Object) bool {
	return object.Flags.Any(device.WriteOnly) || memory.onlyUses(kernelsource.OnlyStores, l, object)
}

// isOnlyInput reports whether the kernel is known to leave the object as it is.
func isOnlyInput(memory *kernelMemory, l command.Launch, object *command.Object) bool {
	return object.Flags.Any(device.ReadOnly) || memory.onlyUses(kernelsource.OnlyLoads, l, object)
}

func withInputs(s *lower.Step, memory *kernelMemory, l command.Launch) pastLaunch {
	inputs := make([]input, len(l.Args))
	for i, a := range l.Args {
		if a.Object != nil && !isOnlyOutput(memory, l, a.Object) {
			inputs[i] = input{s.Model.LastWrite(a.Object.Whole()), s.Content(a.Object.Whole())}
		}
	}
	for _, object := range l.Pointees {
		inputs = append(inputs, input{s.Model.LastWrite(object.Whole()), s.Content(object.Whole())})
	}
	return pastLaunch{l, inputs}
}

func (l pastLaunch) likenessTo(last pastLaunch) likeness {
	if l.Range != last.Range || !slices.EqualFunc(l.inputs, last.inputs, input.equals) {
		return different
	}
	sameValue := func(a, b command.Arg) bool {
		return bytes.Equal(a.Value, b.Value) && a.Offset == b.Offset && reflect.DeepEqual(a.Sampler, b.Sampler)
	}
	// From OpenCL C 2.0 on, a program's variables can carry anything from one launch to the next.
	mayRemember := language(l.Kernel.Options) >= "2.0"
	if mayRemember || l.Kernel != last.Kernel || !slices.EqualFunc(l.Args, last.Args, sameValue) {
		return otherValues
	}
	return identical
}

// contentToProveOver is what to put in an object before the launch, or nil to leave it as it is.
func contentToProveOver(s *lower.Step, memory *kernelMemory, object *command.Object, alike likeness) shadow.Content {
	whole := object.Whole()
	last := s.Model.LastWrite(whole)
	content := s.Content(whole)
	earlier := memory.outputs[object.Name]
	holdsLastResults := earlier.object == object && last != nil && last.Step == earlier.launch
	// Other values may send a kernel to another part. The plan's word is taken only if the last launch wrote every part.
	writesAgain := holdsLastResults && (alike == identical || alike == otherValues && s.Has("writes") && earlier.isReplacedBy(content))

	now := output{object: object, launch: s.Origin}
	root, _ := object.Root()
	_, unknown := content.FirstUnknown()
	replace := false
	switch {
	case writesAgain:
		now.before = earlier.before
		now.wasEmpty = earlier.wasEmpty
		replace = !s.Model.Unread(whole)
	case unknown:
		now.wasEmpty = root.Backing == nil && (last == nil || last.Kind == command.Scrambled)
		replace = now.wasEmpty
	default:
		now.before = content
	}
	memory.outputs[object.Name] = now
	switch {
	case !replace:
		return nil
	case now.wasEmpty:
		return shadow.Of(s.FreshPattern(), object.Size())
	}
	return now.before
}

// isReplacedBy reports whether checks have shown the launch to have changed every word or pixel of the object.
func (o output) isReplacedBy(results shadow.Content) bool {
	_, unknown := results.FirstUnknown()
	if unknown || o.before == nil {
		return !unknown && o.wasEmpty
	}
	unit := 4
	if o.object.HasPixels() {
		unit = int(o.object.Unit())
	}
	was := make([]byte, 1024*unit)
	is := make([]byte, 1024*unit)
	for offset := int64(0); offset < results.Size(); offset += int64(len(is)) {
		size := int(min(int64(len(is)), results.Size()-offset))
		o.before.Fill(was[:size], offset)
		results.Fill(is[:size], offset)
		for at := 0; at < size; at += unit {
			end := min(at+unit, size)
			if bytes.Equal(was[at:end], is[at:end]) {
				return false
			}
		}
	}
	return true
}
