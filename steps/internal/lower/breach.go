package lower

import (
	"errors"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// Breach is what is wrong with the call of a step that expects a status.
type Breach struct {
	// Rules are sorted, and so are Errors.
	Rules []command.Rule
	// Errors name all the codes that a driver may give, and it must give one. They are nil if the call
	// is valid, or if the specification or the device may leave the answer open.
	Errors []string
}

// RefuseAs is RefuseUnlessExpected for a mistake that has a rule.
func (s *Step) RefuseAs(rule command.Rule, at plan.Value, format string, args ...any) {
	if !s.ExpectsStatus() {
		s.Refuse(at, format, args...)
		return
	}
	s.broken = append(s.broken, rule)
	if s.invalidity == nil {
		s.invalidity = s.position(at).Errorf(format, args...)
	}
}

// reportBreach gives the rules that the verb has noted, and the model's objection, to whoever asks for them.
func (s *Step) reportBreach(action command.Action, objection error) {
	if s.options.OnBreach == nil {
		return
	}
	rules := slices.Clone(s.broken)
	if objection != nil {
		broken, _ := errors.AsType[command.Broken](objection) // any other breaks OtherRule
		rules = append(rules, broken.Rule)
	}
	b := Breach{Rules: slices.Compact(slices.Sorted(slices.Values(rules)))}
	due := dueErrors(action)
	if len(rules) > 0 && !slices.ContainsFunc(rules, func(rule command.Rule) bool { return due[rule] == "" }) {
		for _, rule := range b.Rules {
			b.Errors = append(b.Errors, strings.Fields(due[rule])...)
		}
		b.Errors = slices.Compact(slices.Sorted(slices.Values(append(b.Errors, possibleErrors(action)...))))
	}
	s.options.OnBreach(s.Origin.Pos.Line, b)
}

// errorsByRule gives each rule the names of its codes, with spaces between them.
type errorsByRule map[command.Rule]string

const (
	invalidValue     = "INVALID_VALUE"
	invalidOperation = "INVALID_OPERATION"
)

// dueErrors has the rules for which the API specification lists an error of this call.
func dueErrors(action command.Action) errorsByRule {
	switch a := action.(type) {
	case command.Transfer:
		return dueOfTransfer(a)
	case command.Fill:
		if hasOpenLayout(a.To) || a.To.Size() == 0 && !a.To.Object.HasPixels() {
			return nil
		}
		return errorsByRule{command.OutOfBounds: invalidValue, command.EmptyExtent: invalidValue, command.BadFillValue: invalidValue}
	case command.Map:
		if hasOpenLayout(a.Mapping.Of) {
			return nil
		}
		return errorsByRule{command.OutOfBounds: invalidValue, command.EmptyExtent: invalidValue, command.HostBarred: invalidOperation}
	case command.Allocate:
		return dueOfCreation(a.Object)
	case command.Migrate:
		if len(a.Objects) > 0 && a.Objects[0].Kind != command.SVM {
			return errorsByRule{command.ForeignFlag: invalidValue}
		}
	case command.SetEvent:
		return errorsByRule{command.BadStatus: invalidValue, command.SetTwice: invalidOperation}
	case command.RegisterCallback:
		return errorsByRule{command.BadStatus: invalidValue}
	case command.Query:
		return errorsByRule{command.WrongSubject: "INVALID_MEM_OBJECT"}
	case command.CheckTimestamps:
		if len(a.Ops) == 1 {
			return errorsByRule{command.WrongSubject: "PROFILING_INFO_NOT_AVAILABLE"}
		}
	}
	return nil
}

// hasOpenLayout reports whether the driver has a say in which bytes a place has. It chooses the pitch of a mapping
// and whether an x channel takes room, and it may take a spare coordinate for a mip level.
func hasOpenLayout(at command.Place) bool {
	o := at.Object
	if !o.HasPixels() {
		return o.Kind == command.Mapping
	}
	hasSpareCoordinate := slices.ContainsFunc(at.Origin[o.Type.Dimensions():], func(n int64) bool { return n != 0 })
	return o.Kind == command.Mapping || hasSpareCoordinate || strings.HasSuffix(o.Format.Channels(), "x")
}

func dueOfTransfer(t command.Transfer) errorsByRule {
	from := t.From.Object
	to := t.To.Object
	if hasOpenLayout(t.From) || hasOpenLayout(t.To) || from.OnHost() && to.OnHost() || from != to && from.Aliases(to) {
		return nil
	}
	due := errorsByRule{
		command.OutOfBounds:    invalidValue,
		command.Overlap:        "MEM_COPY_OVERLAP",
		command.FormatMismatch: "IMAGE_FORMAT_MISMATCH",
		command.HostBarred:     invalidOperation,
	}
	// The versions differ on a size of 0 bytes, and none names an error for a short pitch beside an image.
	switch {
	case from.HasPixels() || to.HasPixels():
		due[command.EmptyExtent] = invalidValue
	case t.From.Rect:
		due[command.EmptyExtent] = invalidValue
		due[command.BadPitch] = invalidValue
		// Up to 3.0.19, a read or write has an error only for a slice pitch that is both too short and uneven.
		if !from.OnHost() && !to.OnHost() {
			due[command.BadSlicePitch] = invalidValue
		}
	}
	return due
}

func dueOfCreation(o *command.Object) errorsByRule {
	const hostMemoryFlags = device.UseHostPtr | device.CopyHostPtr | device.AllocHostPtr
	if o.Kind != command.Buffer && o.Kind != command.Image {
		return nil
	}
	due := errorsByRule{}
	root, _ := o.Root()
	switch {
	case o.Parent == nil:
		due[command.ClashingFlags] = invalidValue
		due[command.UnwantedPointer] = "INVALID_HOST_PTR"
	case o.Kind == command.Image && (o.Type != device.Image1DBuffer || root.Flags.Any(device.UseHostPtr)):
		return nil // the device decides how it must be aligned
	case o.Flags.Any(hostMemoryFlags) && !o.Flags.Any(device.SVMFineGrainBuffer|device.SVMAtomics):
		due[command.ForeignFlag] = invalidValue
		fallthrough
	default:
		due[command.WiderAccess] = invalidValue
	}
	switch {
	case o.Kind == command.Buffer && o.Parent != nil:
		due[command.EmptyExtent] = "INVALID_BUFFER_SIZE " + invalidValue
		due[command.OutOfBounds] = invalidValue
		due[command.NestedSubBuffer] = "INVALID_MEM_OBJECT"
	case o.Kind == command.Buffer:
		due[command.EmptyExtent] = "INVALID_BUFFER_SIZE"
	default:
		due[command.EmptyExtent] = "INVALID_IMAGE_DESCRIPTOR INVALID_IMAGE_SIZE"
	}
	return due
}

// possibleErrors are those whose conditions an invalid call may meet as well, on some device or by some reading.
func possibleErrors(action command.Action) (names []string) {
	switch a := action.(type) {
	case command.Transfer:
		if a.From.Object == a.To.Object && a.From.Object.Kind != command.SVM {
			names = append(names, "MEM_COPY_OVERLAP")
		}
		if lacksLastPadding(a.From) || lacksLastPadding(a.To) {
			names = append(names, invalidValue)
		}
	case command.Allocate:
		if a.Object.Kind == command.Image {
			names = append(names, "IMAGE_FORMAT_NOT_SUPPORTED")
		}
		if a.Object.Kind == command.Image && a.Object.Backing == nil && a.Object.Flags.Any(device.UseHostPtr|device.CopyHostPtr) {
			names = append(names, "INVALID_HOST_PTR")
		}
		if a.Object.Offset != 0 {
			names = append(names, "MISALIGNED_SUB_BUFFER_OFFSET")
		}
	}
	return names
}
