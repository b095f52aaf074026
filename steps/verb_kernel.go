package steps

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

var optionsArg = arg{name: "options", doc: "Compiler options."}

var kernel = verb{
	name:    "kernel",
	summary: "Builds and launches the plan's own kernel. Programs are cached.",
	args: []arg{
		{name: "source", doc: "OpenCL C. `$` means nothing here; pass values in with `defines`."},
		{name: "file", doc: "Or a file of it, relative to the plan. Headers are found beside the source, and through `-I` from the plan's folder."},
		{name: "name", doc: "The kernel. Default: the only one in the source."},
		{name: "defines", doc: "A mapping of macros to their values."},
		optionsArg,
		{name: "args", doc: "A list of objects' names, `null`, and mappings with one of the keys below.", fields: argumentFields},
		{name: "global", doc: "The number of work-items, in one to three dimensions.", required: true},
		{name: "local", doc: "The work-group's size. Default: the size that the kernel requires, or else the driver chooses."},
		{name: "offset", doc: "The first global id."},
		{name: "writes", doc: "The objects that it changes, which are unknown until a check with an exact `want`. Default: every argument that is not `READ_ONLY`."},
		{name: "reads", doc: "Objects in which it needs what its last launch left, so that `prove-writes` must leave them alone."},
	},
	lower: func(s *step) {
		s.requireCompiler()
		l := command.Launch{Kernel: s.ownKernel(), Times: 1}
		for _, v := range s.arg("args").Items() {
			l.Args = append(l.Args, s.argument(v))
		}
		s.shapeOwnLaunch(&l)
		s.requireRoomForArguments(l.Args)
		if s.failed {
			return
		}
		s.declareEffects(&l)
		s.proveKernel(l)
		if !s.lenient() { // the status that is expected may be the build's
			s.prepare(command.Build{Kernel: l.Kernel})
		}
		l.Op = s.newOp(false)
		row := command.Row{Call: launchCall}
		if s.Warmup == 0 {
			row.Caveat = "with no warm-up, the first sample may include the driver's last stage of compiling"
		}
		// A driver that the plan allows to accept an invalid launch may also run it.
		mayRunInvalid := s.fault != nil && slices.Contains(s.codes, success)
		s.submit(row, l.Op, l)
		if mayRunInvalid && s.refused {
			for _, effect := range l.Writes {
				s.model.Doubt(effect.At.Object)
			}
		}
	},
}

func (s *step) requireCompiler() {
	for _, d := range s.devices {
		if !d.Properties.Bools["compiler_available"] {
			s.lack("the device has no compiler")
		}
	}
}

func (s *step) options() string {
	var options []string
	for _, option := range flattened(s.arg("options")) {
		s.text(option)
		options = append(options, option.Spliced())
	}
	joined := strings.Join(options, " ")
	s.requireLanguage(joined)
	return joined
}

var macroName = regexp.MustCompile(`^[A-Za-z_]\w*(\([\w, .]*\))?$`)

// defines go before the source rather than into the options, which drivers split at spaces in different ways.
func (s *step) defines() string {
	if !s.has("defines") {
		return ""
	}
	if !s.arg("defines").IsMapping() {
		s.refuse(s.arg("defines"), "expected a mapping of macros to values, such as {N: 4}")
	}
	var lines strings.Builder
	for macro, value := range s.arg("defines").Fields() {
		if !macroName.MatchString(macro.String()) {
			s.refuse(macro, "%q cannot name a macro", macro)
		}
		if value.IsNull() {
			continue
		}
		s.text(value)
		text := strings.ReplaceAll(strings.TrimSpace(value.Spliced()), "\n", " \\\n")
		if on, err := value.Bool(); err == nil {
			text = map[bool]string{false: "0", true: "1"}[on]
		}
		fmt.Fprintf(&lines, "#define %s %s\n", macro, text)
	}
	return lines.String()
}

func (s *step) shapeOwnLaunch(l *command.Launch) {
	ones := [3]int64{1, 1, 1}
	r := &l.Range
	r.Dimensions = len(s.arg("global").Items())
	r.Global = s.vector(s.arg("global"), ones, 1)
	for _, key := range []string{"local", "offset"} {
		if s.has(key) && len(s.arg(key).Items()) != r.Dimensions {
			s.refuse(s.arg(key), "%s needs as many numbers as global, %d", key, r.Dimensions)
		}
	}
	r.Offset = s.vector(s.arg("offset"), r.Offset, 0)
	l.Uneven = s.unevenGroups(l.Kernel.Options)
	l.GroupPos = s.arg("global").Pos()
	// A step that expects an error makes its call as it is written.
	l.MayRequireGroup = !s.doomed() && strings.Contains(l.Kernel.Source+l.Kernel.Options, "reqd_work_group_size")
	if !s.has("local") {
		return
	}
	l.GroupPos = s.arg("local").Pos()
	l.MayRequireGroup = l.MayRequireGroup && !s.lenient()
	r.Local = s.vector(s.arg("local"), ones, 0)
	for axis, length := range r.Local {
		switch {
		case s.failed:
		case r.Local == [3]int64{}: // which stands for no size at all
			s.refuse(s.arg("local"), "local may not be 0 on all three axes")
		case length == 0:
			s.invalid(s.arg("local"), "expected at least 1, found 0")
		case r.Global[axis]%length == 0:
		case l.Uneven.Forbidden != "":
			s.invalid(s.arg("local"), "%s, local must divide global, and %d does not divide %d", l.Uneven.Forbidden, length, r.Global[axis])
		case l.Uneven.Lacking:
			s.skip(command.NoUnevenGroups)
		}
	}
}

func (s *step) declareEffects(l *command.Launch) {
	var passed, written []*command.Object
	for _, a := range l.Args {
		if a.Object != nil {
			passed, l.Reads = append(passed, a.Object), append(l.Reads, a.Object.Whole())
		}
		if a.Object != nil && !s.has("writes") && !a.Object.Flags.Any(device.ReadOnly) {
			written = append(written, a.Object)
		}
	}
	for _, v := range flattened(s.arg("writes")) {
		switch object := s.object(v); {
		case object == nil:
		case !slices.Contains(passed, object):
			s.refuse(v, "%s is not among the args", object.Name)
		case object.Flags.Any(device.ReadOnly):
			s.refuse(v, "%s is READ_ONLY, so a kernel may not write it", object.Name)
		default:
			written = append(written, object)
		}
	}
	for _, object := range written {
		if at := slices.IndexFunc(passed, func(other *command.Object) bool { return other != object && other.Aliases(object) }); at >= 0 {
			s.refuseStep("%s and %s are views of the same memory, so one kernel may not write one and use the other", object.Name, passed[at].Name)
		}
		l.Writes = append(l.Writes, command.Effect{At: object.Whole(), Data: shadow.Of(nil, object.Size())})
	}
}
