package driver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/kernelsource"
)

// The mistakes found here are the plan's, but show only once its kernel is built.

// The statuses that can mean a mistake in the plan.
const (
	outOfResources      = -5
	invalidBuildOptions = -43
	invalidKernelName   = -46
	invalidArgSize      = -51
)

func isStatus(err error, code int32) bool {
	refusal, ok := errors.AsType[*device.Error](err)
	return ok && refusal.Code == code
}

// typeNamed finds the type of a parameter, or what it points to.
func typeNamed(name string) (data.Type, bool) {
	name = strings.Replace(strings.TrimRight(name, "* "), "unsigned ", "u", 1)
	if at := slices.IndexFunc(data.Types, func(t data.Type) bool { return t.Name == name }); at >= 0 {
		return data.Types[at], true
	}
	return data.Type{}, false
}

// learnParameters asks the driver once.
func (e *Engine) learnParameters(of command.Kernel) error {
	k := e.kernel
	if k.parameters != nil {
		return nil
	}
	parameters, err := e.parameters(k.handle)
	if err != nil {
		return err
	}
	k.parameters = parameters
	if of.Program != nil && len(of.Program.Declared[of.Name]) == len(parameters) && len(parameters) > 0 {
		k.parameters = of.Program.Declared[of.Name]
	}
	isBasic := func(name string) bool {
		_, found := typeNamed(name)
		return found
	}
	k.types = make([]data.Type, len(k.parameters))
	k.isEnum = make([]bool, len(k.parameters))
	for i, p := range k.parameters {
		if p.Space != "private" {
			continue
		}
		name := p.Type
		if !isBasic(name) {
			name = kernelsource.UnderlyingType(of.Source, name, isBasic)
			k.isEnum[i] = kernelsource.IsEnum(of.Source, name)
		}
		k.types[i], _ = typeNamed(name)
	}
	return nil
}

// readsAlike reports whether a value of the given type means the same as the wanted one, but for its sign.
// On the host, a vector of three is one of four.
func readsAlike(given, wanted data.Type) bool {
	return given.ScalarSize == wanted.ScalarSize && given.Size() == wanted.Size() && (given.Class == data.Float) == (wanted.Class == data.Float)
}

// judgeArguments refuses arguments that do not fit the kernel, some of which would crash a correct driver.
func (k *kernel) judgeArguments(l *command.Launch) error {
	if len(l.Args) != len(k.parameters) {
		return fmt.Errorf("the kernel %s takes %d arguments, but args has %d", l.Kernel.Name, len(k.parameters), len(l.Args))
	}
	for i, p := range k.parameters {
		if needed := misfit(p, l.Args[i]); needed != "" {
			return l.Args[i].Pos.Errorf("argument %d of %s is %s %s, and needs %s", i, l.Kernel.Name, p.Space, p.Type, needed)
		}
		given := l.Args[i].Type
		if wanted := k.types[i]; given.Name != "" && wanted.Name != "" && !readsAlike(given, wanted) {
			return l.Args[i].Pos.Errorf("argument %d of %s is %s, not %s, and needs {type: %s, value: ...}", i, l.Kernel.Name, p.Type, given.Name, wanted.Name)
		}
		if k.isEnum[i] && given.Class == data.Float {
			return l.Args[i].Pos.Errorf("argument %d of %s is an enumeration, not %s, and needs {type: int, value: ...}", i, l.Kernel.Name, given.Name)
		}
		for j, earlier := range k.parameters[:i] {
			if p.Access != earlier.Access && p.Access != "" && l.Args[j].Object == l.Args[i].Object {
				return l.Args[i].Pos.Errorf("one kernel may not both read and write the image %s", l.Args[i].Object.Name)
			}
		}
	}
	return nil
}

// misfit says what a parameter needs, if the argument is not that.
func misfit(p device.Parameter, arg command.Arg) string {
	unless := func(fits bool, needed string) string {
		if fits {
			return ""
		}
		return needed
	}
	is := func(kind command.Kind) bool { return arg.Object != nil && arg.Object.Kind == kind }
	pointer := is(command.Buffer) || is(command.SVM)
	switch t, known := typeNamed(p.Type); {
	case p.Space == "":
		return ""
	case p.Access != "":
		return imageMisfit(p, arg.Object)
	case p.Type == "sampler_t":
		return unless(arg.Sampler != nil, "{sampler: ...}")
	case p.Space == "local":
		return unless(arg.IsLocal, "{local: BYTES}")
	case p.Space != "private" && arg.Offset != 0 && known:
		fits := arg.Offset%t.Size() == 0 && arg.Offset+t.Size() <= arg.Object.Size()
		return unless(fits, fmt.Sprintf("an offset that is a multiple of %d, with as many bytes after it", t.Size()))
	case p.Space != "private" && pointer && known:
		return unless(arg.Object.Whole().AlignedTo(t.Size()), fmt.Sprintf("host memory aligned to %d bytes", t.Size()))
	case p.Space != "private":
		isNull := arg.Object == nil && arg.Value == nil && !arg.IsLocal && arg.Sampler == nil
		return unless(pointer || isNull, "a buffer, SVM or null")
	case known:
		return unless(int64(len(arg.Value)) == t.Size(), fmt.Sprintf("{type: %s, value: ...}", t.Name))
	}
	// A typedef may hide a sampler.
	return unless(arg.Value != nil || arg.Sampler != nil, "a value, or {hex: ...}")
}

func imageMisfit(p device.Parameter, image *command.Object) string {
	barred := map[string]device.MemFlags{"read_only": device.WriteOnly, "write_only": device.ReadOnly, "read_write": device.ReadOnly | device.WriteOnly}[p.Access]
	switch {
	case image == nil || image.Kind != command.Image || image.Flags.Any(barred):
		return "an image that is not " + strings.ReplaceAll(barred.String(), "|", " or ")
	case strings.HasPrefix(p.Type, "image") && p.Type != image.KernelType():
		return "that type of image; " + image.Name + " is an " + image.KernelType()
	}
	return ""
}
