package lower

import (
	"math"
	"slices"

	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/oracle"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// wantOfSnapshot is the reference's bytes, with all that OpenCL and the tolerance leave open. modelled is what the shadow holds.
func (s *Step) wantOfSnapshot(write *command.Event, file *oracle.File, modelled shadow.Content) (check.Want, *command.Against) {
	against := s.options.Against
	at := write.At
	format := at.Object.Format
	description := &command.Against{Device: against.Name()}
	want := check.Want{Type: defaultType(at)}
	// A transfer moves bytes, which were the same on both devices, so it gets no tolerance.
	if launch := s.launches[write.Step]; launch != nil {
		element := s.elementOf(launch, at.Object)
		description.Kernel = launch.Kernel.Name
		description.UndefinedInput = launch.UndefinedInput
		description.Untyped = element == oracle.Element{} && !at.Object.HasPixels()
		file.Struct = element.Struct
		file.Tolerance = against.Tolerance
		if element.Type != (data.Type{}) {
			want.Type = element.Type
			want.Tolerance = s.toleranceFor(launch, format, element.Type)
			want.MeasuresDistance = true
		}
	}
	content := shadow.Of(s.sourceOf(file, at), at.Size())
	want.Content = format.AllowChanges(s.allowChangesLike(content, modelled, want.Type, pixel.Reversed), false)
	return want, description
}

// sourceOf is the file, or for an export all its bytes.
func (s *Step) sourceOf(file *oracle.File, at command.Place) data.Source {
	if s.options.Against.Purpose != ExportSnapshots {
		return file
	}
	if file.Struct != nil {
		s.RefuseStep("%s holds structs, which exported C cannot compare member by member; export what clplan reduce makes of this plan", at.Object.Name)
	}
	bytes := make([]byte, at.Size())
	file.Fill(bytes, 0)
	return data.Repeat(bytes)
}

// elementOf takes the type of an object's numbers from its format, or else from the kernel's parameter.
func (s *Step) elementOf(l *command.Launch, object *command.Object) oracle.Element {
	if object.HasPixels() {
		if object.Format.IsPacked() {
			return oracle.Element{}
		}
		return oracle.Element{Type: object.Format.Scalar()}
	}
	kernel := l.Kernel
	kernel.Origin = nil
	if s.elements[kernel] == nil {
		s.elements[kernel] = oracle.ElementsOf(kernel)
	}
	index := slices.IndexFunc(l.Args, func(a command.Arg) bool { return a.Object == object })
	if index < 0 || index >= len(s.elements[kernel]) {
		return oracle.Element{}
	}
	element := s.elements[kernel][index]
	fits := func(t data.Type) bool { return object.Size()%t.Size() == 0 && l.Args[index].Offset%t.Size() == 0 }
	switch {
	case element.Struct != nil && l.Args[index].Offset == 0:
	case element.Type == data.Type{}:
		return oracle.Element{}
	case fits(element.Type):
	case fits(oracle.ScalarOf(element.Type)):
		element.Type = oracle.ScalarOf(element.Type)
	default:
		return oracle.Element{}
	}
	return element
}

// smallestNormal is that of a half, a float and a double, by their size.
var smallestNormal = [...]float64{2: 0x1p-14, 4: 0x1p-126, 8: 0x1p-1022}

func (s *Step) toleranceFor(l *command.Launch, format pixel.Format, t data.Type) check.Tolerance {
	against := s.options.Against
	tolerance := against.Tolerance
	if t.Class != data.Float {
		// A normalised channel's last place is its code.
		if format.Size != 0 && (format.Class() == pixel.Unorm || format.Class() == pixel.Snorm) {
			tolerance.Abs = max(tolerance.Abs, float64(tolerance.ULP))
		}
		tolerance.ULP = 0
		return tolerance
	}
	// The rules of the shadow know only this device, and the reference may be the one that flushes denormals.
	const fpDenorm = 1 // CL_FP_DENORM
	referenceFlushes := t.ScalarSize == 4 && against.Device.Properties.Numbers["single_fp_config"]&fpDenorm == 0
	maker := &shadow.Maker{Source: l.Kernel.Source, Options: l.Kernel.Options, Device: s.DeviceIndex()}
	if referenceFlushes || s.arithmeticLeeway(maker, t)&pixel.FlushedDenormal != 0 {
		tolerance.Abs = max(tolerance.Abs, math.Nextafter(smallestNormal[t.ScalarSize], 0))
	}
	return tolerance
}
