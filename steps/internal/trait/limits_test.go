package trait

import "testing"

func TestLimitsAreTraits(t *testing.T) {
	sets := OfSteps(flattened(t, `requires: {devices: 2}
steps:
  - create-queue: {name: q, device: 1}
  - create-buffer: {name: b, size: 2GiB}
  - create-image: {name: i, size: [20001, 2], format: RGBA/UNSIGNED_INT8}
  - {copy: {from: i, to: b}, queue: q}
`))
	if got := sets[3].String(); got != "copy: 2 GiB or more, another device, buffer, image, long" {
		t.Errorf("the copy is %s", got)
	}
}
