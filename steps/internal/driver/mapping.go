package driver

import (
	"fmt"
	"unsafe"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// judgeMapping checks what the driver gave for a mapping, and makes its bytes usable.
func (s *slot) judgeMapping() (err error) {
	mapping := s.handle.Object
	s.pitch, err = mappedPitch(mapping, s.pitch)
	if err != nil {
		return err
	}
	start := *(**byte)(unsafe.Pointer(&s.value))
	s.bytes = unsafe.Slice(start, mapping.Whole().SpanAt(s.pitch).End())
	if mapping.Lender() == nil {
		return nil
	}
	return s.judgeAddress(mapping)
}

// mappedPitch keeps those of the driver's pitches that part anything, and refuses them if rows would overlap.
func mappedPitch(mapping *command.Object, given [2]int64) (pitch [2]int64, err error) {
	const farAboveAny = 1 << 40
	least := mapping.Extent[0] * mapping.Unit()
	for axis := 1; axis < 3 && mapping.HasPixels(); axis++ {
		which := axis - 1
		if mapping.HasLayers() {
			which = 1
		}
		if mapping.Extent[axis] == 1 {
			continue
		}
		if given[which] < least || given[which] > farAboveAny {
			return pitch, &device.Violation{What: fmt.Sprintf("clEnqueueMapImage gave a %s pitch of %d, where each takes %d bytes",
				[...]string{"row", "slice"}[which], given[which], least)}
		}
		pitch[which] = given[which]
		least += (mapping.Extent[axis] - 1) * given[which]
	}
	return pitch, nil
}

// judgeAddress holds a mapping of a USE_HOST_PTR object to its host memory's own layout.
func (s *slot) judgeAddress(mapping *command.Object) error {
	name := mapping.Of.Object.Name
	got := mapping.Whole().SpanAt(s.pitch)
	_, want := mapping.Of.Stored()
	wrongPitch := func(which string, want, got int64) error {
		return &device.Violation{What: fmt.Sprintf("a mapping of the USE_HOST_PTR image %s must have its host memory's %s pitch of %d, but has %d", name, which, want, got)}
	}
	switch offset := int64(s.value - addressOf(s.block.bytes)); {
	case offset != want.Offset:
		return &device.Violation{What: fmt.Sprintf("a mapping of the USE_HOST_PTR object %s must start %d bytes into its host memory, but is %d from there",
			name, want.Offset, offset)}
	case want.Rows > 1 && got.Pitch != want.Pitch && mapping.HasLayers():
		return wrongPitch("slice", want.Pitch, got.Pitch)
	case want.Rows > 1 && got.Pitch != want.Pitch:
		return wrongPitch("row", want.Pitch, got.Pitch)
	case want.Slices > 1 && got.SlicePitch != want.SlicePitch:
		return wrongPitch("slice", want.SlicePitch, got.SlicePitch)
	}
	return nil
}
