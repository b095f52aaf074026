package lower

import (
	"errors"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
)

// ParseFormat reads ORDER/TYPE.
func ParseFormat(v plan.Value) (device.Format, error) {
	parts := v.Split("/")
	if len(parts) != 2 {
		return device.Format{}, v.Errorf("expected a format such as RGBA/UNSIGNED_INT8, found %.80q", v)
	}
	orders, types := device.FormatNames()
	order, orderErr := parts[0].Choice("channel order", orders, "CL_")
	dataType, typeErr := parts[1].Choice("channel type", types, "CL_")
	return device.Format{Order: orders[order], Type: types[dataType]}, errors.Join(orderErr, typeErr)
}

// TypeNames are the names of the OpenCL C types that data may have.
var TypeNames = func() (names []string) {
	for _, t := range data.Types {
		names = append(names, t.Name)
	}
	return names
}()

// ParseType reads one of TypeNames.
func ParseType(v plan.Value) (data.Type, error) {
	index, err := v.Choice("type", TypeNames, "cl_")
	return data.Types[index], err
}

// Sizeof is the function of that name in expressions.
func Sizeof(v plan.Value) (int64, error) {
	if strings.Contains(v.String(), "/") {
		format, err := ParseFormat(v)
		return format.PixelSize(), err
	}
	t, err := ParseType(v)
	return t.Size(), err
}

// Format reads the ORDER/TYPE of a new image, and makes the case's patterns safe to copy into it.
// Only the driver knows whether an x channel takes room.
func (s *Step) Format(v plan.Value) pixel.Format {
	named, err := ParseFormat(v)
	format := pixel.Format{Format: named, Size: named.PixelSize()}
	if s.NoError(err) && strings.HasSuffix(named.Order, "x") && !format.IsPacked() && !s.failed {
		format.Size, err = s.options.PixelSize(named)
		if err != nil {
			s.failed = true
			s.halt = err
		}
	}
	s.specialValueMask |= format.SpecialValueMask()
	return format
}
