package diagnose

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/kernels"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

const (
	rowSize   = 64
	imageSize = 8 * rowSize
)

var (
	oldPattern = data.Pattern{Key: data.NthKey(1, 1)}
	newPattern = data.Pattern{Key: data.NthKey(1, 2)}
)

// writtenTwice is a check of a 16 by 8 RGBA image that was created with oldPattern and then given newPattern.
func writtenTwice() command.Expectation {
	format := pixel.Format{Format: device.Format{Order: "RGBA", Type: "UNSIGNED_INT8"}, Size: 4}
	image := &command.Object{Name: "m", Kind: command.Image, Type: device.Image2D, Extent: [3]int64{16, 8, 1}, Format: format}
	created := &command.Event{Step: &command.Step{Number: 1, Section: "setup", Label: "create"}, At: image.Whole(), Source: oldPattern}
	written := &command.Event{Step: &command.Step{Number: 2, Section: "setup", Label: "write"}, At: image.Whole(), Source: newPattern, Call: "clEnqueueWriteImage"}
	return command.Expectation{
		Want:    check.Want{Content: shadow.Of(newPattern, imageSize)},
		Check:   &command.Event{Kind: command.Checked, At: image.Whole()},
		History: []*command.Event{created, written}, LastWrite: written, Before: shadow.Of(oldPattern, imageSize),
	}
}

func TestEachKindOfDamageIsNamed(t *testing.T) {
	each := func(size int, damage func([]byte)) func([]byte) {
		return func(image []byte) {
			for part := range slices.Chunk(image, size) {
				damage(part)
			}
		}
	}
	rowsFrom := func(start func(y int64) int64) func([]byte) {
		return func(image []byte) {
			for y := range int64(imageSize / rowSize) {
				newPattern.Fill(image[y*rowSize:][:rowSize], start(y))
			}
		}
	}
	for diagnosis, damage := range map[string]func([]byte){
		"zeros":                                                           func(b []byte) { clear(b) },
		"every bit is inverted":                                           each(1, func(b []byte) { b[0] = ^b[0] }),
		"one bit: bit 2 of channel G is flipped":                          each(4, func(b []byte) { b[1] ^= 4 }),
		"one bit: bit 0 of channel A is 1, not 0":                         each(4, func(b []byte) { b[3] |= 1 }),
		"channels R and B exchanged":                                      each(4, func(b []byte) { slices.Reverse(b[:3]) }),
		"channels arrive in the order ABGR":                               each(4, slices.Reverse),
		"rows are upside down":                                            rowsFrom(func(y int64) int64 { return (7 - y) * rowSize }),
		"rows advance by 32 bytes, not 64":                                rowsFrom(func(y int64) int64 { return 32 * y }),
		"rows 1 and 3 of the source exchanged":                            rowsFrom(func(y int64) int64 { return []int64{0, 3, 2, 1, 4, 5, 6, 7}[y] * rowSize }),
		"holds the source shifted by (-2, 0)":                             func(b []byte) { newPattern.Fill(b, 8) },
		"never written: still holds what setup step 1 (create) put there": func(b []byte) { oldPattern.Fill(b, 0) },
		// Unrelated data gets no guess.
		"": func(b []byte) { data.IntRandom(data.Byte, 1, 0, 255).Fill(b, 0) },
	} {
		want := writtenTwice()
		got := make([]byte, imageSize)
		newPattern.Fill(got, 0)
		damage(got)
		comparison := check.New(want.Want, Layout(want))
		comparison.Add(got, 0)
		mismatch := Comparison(want, comparison, false).Mismatch
		if text := strings.Join(mismatch.Diagnosis, "; "); text != diagnosis {
			t.Errorf("got %q, want %q", text, diagnosis)
		}
		if !slices.Equal(mismatch.Route, []string{"setup step 2 (write): clEnqueueWriteImage"}) || mismatch.Since != "since it was made" {
			t.Errorf("%s: the route is %q %s", diagnosis, mismatch.Route, mismatch.Since)
		}
	}
}

func TestACheckKernelPassesOnlyIfItRanInFull(t *testing.T) {
	launch := command.CheckKernelResult{Nonce: 5, Want: writtenTwice(), Unit: 4, Passes: 1, Launches: 1}
	if !KernelPassed(launch, kernels.Result{Nonce: 5, Checked: 128}) {
		t.Error("a full, clean run failed")
	}
	for message, result := range map[string]kernels.Result{
		"left no trace":                 {Nonce: 4, Checked: 128},
		"made 100 reads of m, not 128":  {Nonce: 5, Checked: 100},
		"wrong data in 3 of 128 pixels": {Nonce: 5, Checked: 128, Wrong: 3, Mismatch: true},
	} {
		if got := Kernel(launch, result, nil).Message; KernelPassed(launch, result) || !strings.Contains(got, message) {
			t.Errorf("%+v passed, or gave %q and not %q", result, got, message)
		}
	}
}
