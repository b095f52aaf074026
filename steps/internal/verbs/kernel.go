package verbs

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/shadow"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var kernel = lower.Verb{
	Verb: syntax.Verb{
		Name:    "kernel",
		Summary: "Builds and launches the plan's own kernel. Programs are cached.",
		Args: []syntax.Arg{
			{Name: "source", Role: syntax.Source, Doc: "OpenCL C. `$name` is not expanded here; pass values in with `defines`."},
			{Name: "file", Role: syntax.SourceFile, Doc: "A file of OpenCL C, in place of `source`, relative to the plan. Headers are found beside the source, and through `-I` from the plan's folder."},
			{Name: "program", Role: syntax.Reads, Doc: "A program from `build`, in place of `source`."},
			{Name: "name", Role: syntax.Option, Doc: "The kernel. Default: the only one in the source."},
			{Name: "defines", Role: syntax.Option, Doc: "A mapping of macros to their values."},
			optionsArg,
			{Name: "args", Role: syntax.Uses, Doc: "A list of objects' names, `null`, and mappings with one of the keys below.", Fields: argumentFields},
			indirectArg,
			{Name: "global", Role: syntax.Option, Doc: "The number of work-items, in one to three dimensions.", Required: true},
			{Name: "local", Role: syntax.Option, Doc: "The work-group's size. Default: the size that the kernel requires, or else the driver chooses."},
			{Name: "offset", Role: syntax.Option, Doc: "The first global id."},
			{Name: "writes", Role: syntax.Uses, Doc: "The objects that the kernel changes. clplan does not know their contents until a check gives an exact `want`. Default: every argument that is not `READ_ONLY` or plainly `const`."},
			{Name: "reads", Role: syntax.Reads, Doc: "Objects in which the kernel relies on what its last launch wrote. `prove-writes` leaves them alone."},
			{Name: "prints", Role: syntax.Option, Doc: "What the launch must print. The lines of several work-items may come in any order."},
		},
	},
	NewLower: func() func(*lower.Step) {
		memory := &kernelMemory{outputs: map[string]output{}}
		return func(s *lower.Step) { lowerKernel(s, memory) }
	},
}

func lowerKernel(s *lower.Step, memory *kernelMemory) {
	l := command.Launch{Kernel: ownKernel(s, memory), Times: 1}
	for _, v := range s.Arg("args").Items() {
		l.Args = append(l.Args, readArgument(s, v))
	}
	l.Kernel.Arguments = len(l.Args)
	readIndirect(s, &l)
	shapeOwnLaunch(s, &l)
	requireRoomForArguments(s, l.Args)
	if s.Failed() {
		return
	}
	declareEffects(s, memory, &l)
	l.UndefinedInput = undefinedInput(s, memory, l)
	proveKernel(s, memory, l)
	s.WatchLaunch(l)
	if !s.ExpectsStatus() { // the status that is expected may be the build's
		s.Prepare(command.Build{Kernel: l.Kernel})
	}
	l.Op = s.NewOp(false)
	row := command.Row{Call: launchCall}
	if s.Warmup == 0 {
		row.Caveat = "with no warm-up, the first sample may include the driver's last stage of compiling"
	}
	// A driver that the plan allows to accept an invalid launch may also run it.
	mayRunInvalid := s.IsInvalidCall() && slices.Contains(s.ExpectedCodes, lower.Success)
	submitOwnLaunch(s, row, l)
	if mayRunInvalid && s.CallRefused {
		for _, effect := range l.Writes {
			s.Model.MarkUndefined(effect.At.Object)
		}
	}
}

func shapeOwnLaunch(s *lower.Step, l *command.Launch) {
	ones := [3]int64{1, 1, 1}
	r := &l.Range
	r.Dimensions = len(s.Arg("global").Items())
	r.Global = s.Vector(s.Arg("global"), ones, 1)
	for _, key := range []string{"local", "offset"} {
		if s.Has(key) && len(s.Arg(key).Items()) != r.Dimensions {
			s.Refuse(s.Arg(key), "%s needs as many numbers as global, %d", key, r.Dimensions)
		}
	}
	r.Offset = s.Vector(s.Arg("offset"), r.Offset, 0)
	l.Uneven = unevenGroups(s, l.Kernel.Options)
	l.GroupPos = s.Arg("global").Pos()
	// Programs seldom ask for the kernel's limit, and some drivers take more than they report.
	l.TriesGroup = s.Recorded && !s.ExpectsStatus()
	// A step that expects an error makes its call as it is written.
	l.MayRequireGroup = !s.ExpectedToFail() && mayHold(l.Kernel, "reqd_work_group_size")
	if !s.Has("local") {
		return
	}
	l.GroupPos = s.Arg("local").Pos()
	l.MayRequireGroup = l.MayRequireGroup && !s.ExpectsError()
	r.Local = s.Vector(s.Arg("local"), ones, 0)
	for axis, length := range r.Local {
		switch {
		case s.Failed():
		case r.Local == [3]int64{}: // which stands for no size at all
			s.Refuse(s.Arg("local"), "local may not be 0 on all three axes")
		case length == 0:
			s.RefuseUnlessExpected(s.Arg("local"), "expected at least 1, found 0")
		case r.Global[axis]%length == 0:
		case l.Uneven.Forbidden != "":
			s.RefuseUnlessExpected(s.Arg("local"), "%s, local must divide global, and %d does not divide %d", l.Uneven.Forbidden, length, r.Global[axis])
		case l.Uneven.Lacking:
			s.SkipUnlessExpected(command.NoUnevenGroups)
		}
	}
}

// undefinedInput names an object that the kernel may read, if nothing has written some of it or of what it was made from.
func undefinedInput(s *lower.Step, memory *kernelMemory, l command.Launch) string {
	for _, at := range l.Reads {
		if isOnlyOutput(memory, l, at.Object) {
			continue
		}
		content, _ := s.Model.Content(at) // the launch itself reports a mistake here
		for _, run := range content {
			if run.IsUndefined() {
				return at.Object.Name
			}
			if run.Maker != nil && run.Maker.UndefinedInput != "" {
				return run.Maker.UndefinedInput
			}
		}
	}
	return ""
}

func declareEffects(s *lower.Step, memory *kernelMemory, l *command.Launch) {
	passed := objectsOf(l)
	var written []*command.Object
	for _, object := range passed {
		l.Reads = append(l.Reads, object.Whole())
		if !s.Has("writes") && !isOnlyInput(memory, *l, object) {
			written = append(written, object)
		}
	}
	for _, v := range lower.Flatten(s.Arg("writes")) {
		object := s.Object(v)
		switch {
		case object == nil:
		case !slices.Contains(passed, object):
			s.Refuse(v, "%s is not among the args", object.Name)
		case object.Flags.Any(device.ReadOnly):
			s.Refuse(v, "%s is READ_ONLY, so a kernel may not write it", object.Name)
		default:
			written = append(written, object)
		}
	}
	for _, object := range written {
		if at := slices.IndexFunc(passed, func(other *command.Object) bool { return other != object && other.Aliases(object) }); at >= 0 {
			s.RefuseStep("%s and %s are views of the same memory, so one kernel may not write one and use the other", object.Name, passed[at].Name)
		}
		l.Writes = append(l.Writes, command.Effect{At: object.Whole(), Data: shadow.Of(nil, object.Size())})
	}
}
