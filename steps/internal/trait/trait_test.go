package trait

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/edit"
)

func TestAStepHasTheTraitsOfItsObjects(t *testing.T) {
	loaded, err := plan.Load("test", strings.NewReader(`steps:
  - create-host: {name: h, size: 64, misalign: 1}
  - create-buffer: {name: b, size: 64, flags: HOST_NO_ACCESS}
  - create-image: {name: i, size: [4], format: R/FLOAT, of: b}
  - {copy: {from: h, to: b, to-offset: 4, from-offset: 0}, sync: none}
  - fill: {to: i, origin: [1]}
  - verify: {object: b}
`))
	if err != nil {
		t.Fatal(err)
	}
	cases, err := loaded.Cases(plan.Settings{}, plan.Facts{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := edit.NewLanguage(1).Flatten(cases[0])
	if err != nil {
		t.Fatal(err)
	}
	sets := OfSteps(p)
	for i, want := range []string{
		"write: HOST_NO_ACCESS, buffer, host memory, misaligned, offset, sync: none",
		"fill: 1d-buffer, FLOAT, HOST_NO_ACCESS, image, origin, under 4 channels, view",
		"copy: buffer",
	} {
		if got := sets[3+i].String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Matching(p, Set{"fill", "view"}, Set{"copy", "image"}, nil); !slices.Equal(got, []int{5}) {
		t.Errorf("steps %v match, want only the fill", got)
	}
}
