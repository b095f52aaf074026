package diagnose

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
)

// asKernelSaw shows red, green, blue and alpha. Those of a half image are floats by then.
func asKernelSaw(format pixel.Format, colour []byte) string {
	if format.Class() == pixel.Half {
		return lanes(data.Type{ScalarSize: 4}, colour, data.Type{Class: data.Float, ScalarSize: 4}.Show)
	}
	return hexChannels(4, format.ChannelSize(), colour)
}

func hexBytes(b []byte) string { return fmt.Sprintf("% x", b) }

// hexChannels shows channels that take up stored bytes each, at least as wide as shown bytes.
func hexChannels(stored, shown int64, pixel []byte) string {
	return lanes(data.Type{ScalarSize: stored}, pixel, func(bits uint64) string { return fmt.Sprintf("%0*x", 2*shown, bits) })
}

func lanes(t data.Type, element []byte, show func(uint64) string) string {
	var parts []string
	for lane := range int64(len(element)) / t.ScalarSize {
		if !t.IsPadding(lane) {
			parts = append(parts, show(t.Lane(element, lane)))
		}
	}
	return strings.Join(parts, " ")
}
