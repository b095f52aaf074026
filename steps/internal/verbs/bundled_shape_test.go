package verbs_test

import (
	"slices"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/plantest"
)

func TestAKernelIsPrimedForEachKindOfSides(t *testing.T) {
	commands, err := plantest.Commands(t, device.Nominal()[0], `steps:
  - create-image: {name: a, size: [64, 64], format: RGBA/FLOAT}
  - create-image: {name: b, size: [64, 50], format: RGBA/FLOAT}
  - create-image: {name: c, size: [64, 60], format: RGBA/FLOAT}
  - kernel-write: {to: a}
  - kernel-write: {to: b}
  - kernel-write: {to: c}
`)
	if err != nil {
		t.Fatal(err)
	}
	var launchedOn [][3]int64
	for _, c := range commands {
		if launch, isLaunch := c.Action.(command.Launch); isLaunch {
			launchedOn = append(launchedOn, launch.Args[0].Object.Extent)
		}
	}
	want := [][3]int64{{2, 2, 1}, {64, 64, 1}, {2, 3, 1}, {64, 50, 1}, {64, 60, 1}}
	if !slices.Equal(launchedOn, want) {
		t.Errorf("the launches are on images of %v, want %v", launchedOn, want)
	}
}
