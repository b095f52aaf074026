package diagnose

import (
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/pixel"
)

// mayBeRounding reports whether every sample is a normalised pixel that a plan's own kernel wrote, within one
// code of the wanted one. That is right if the kernel's float lay near the middle of the two, which clplan cannot see.
func mayBeRounding(want command.Expectation, e *check.Errors) bool {
	format := want.Check.At.Object.Format
	normalised := format.Class() == pixel.Unorm || format.Class() == pixel.Snorm
	if !normalised || e.Unit != format.Size || len(want.Modelled) == 0 {
		return false
	}
	for _, sample := range e.Samples {
		for run := range want.Modelled.Within(sample.Element, e.Unit) {
			if run.Maker == nil || run.Maker.Format != format.Format {
				return false
			}
		}
		var wanted, got pixel.Pixel
		copy(wanted[:], sample.Want[sample.Element-sample.Offset:])
		copy(got[:], sample.Got[sample.Element-sample.Offset:])
		if !format.WithinOneCode(&wanted, &got) {
			return false
		}
	}
	return len(e.Samples) > 0
}
