package driver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// The mistakes found here are the plan's, but show only once its kernel is built.

func explainKernelName(err error, name string) error {
	const invalidKernelName = -46
	if refusal, ok := errors.AsType[*device.Error](err); ok && refusal.Code == invalidKernelName {
		return fmt.Errorf("the source has no kernel named %q", name)
	}
	return err
}

// judgeArguments refuses arguments that do not fit the kernel, some of which would crash a correct driver.
func (k *kernel) judgeArguments(l command.Launch) (err error) {
	if k.parameters == nil {
		if k.parameters, err = k.Parameters(); err != nil {
			return err
		}
	}
	if len(l.Args) != len(k.parameters) {
		return fmt.Errorf("the kernel %s takes %d arguments, but args has %d", l.Kernel.Name, len(k.parameters), len(l.Args))
	}
	for i, p := range k.parameters {
		if needed := misfit(p, l.Args[i]); needed != "" {
			return l.Args[i].Pos.Errorf("argument %d of %s is %s %s, and needs %s", i, l.Kernel.Name, p.Space, p.Type, needed)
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
	switch {
	case p.Space == "":
		return ""
	case p.Access == "read_only":
		return unless(is(command.Image) && !arg.Object.Flags.Any(device.WriteOnly), "an image that is not WRITE_ONLY")
	case p.Access != "":
		return unless(is(command.Image) && !arg.Object.Flags.Any(device.ReadOnly), "an image that is not READ_ONLY")
	case p.Type == "sampler_t":
		return unless(arg.Sampler != nil, "{sampler: ...}")
	case p.Space == "local":
		return unless(arg.Local != 0, "{local: BYTES}")
	case p.Space != "private":
		isNull := arg.Object == nil && arg.Value == nil && arg.Local == 0 && arg.Sampler == nil
		return unless(is(command.Buffer) || isNull, "a buffer, or null")
	}
	name := strings.Replace(p.Type, "unsigned ", "u", 1)
	if at := slices.IndexFunc(data.Types, func(t data.Type) bool { return t.Name == name }); at >= 0 {
		return unless(int64(len(arg.Value)) == data.Types[at].Size(), fmt.Sprintf("{type: %s, value: ...}", name))
	}
	// A typedef may hide a sampler.
	return unless(arg.Value != nil || arg.Sampler != nil, "a value, or {hex: ...}")
}
