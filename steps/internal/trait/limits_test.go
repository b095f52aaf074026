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
	if got := sets[3].String(); got != "copy: 2 GiB or more, another device, buffer, image, long, several devices" {
		t.Errorf("the copy is %s", got)
	}
}

func TestAKnownFaultOnSubDevicesStandsForEveryCallThere(t *testing.T) {
	const steps = `steps:
  - create-image: {name: i, size: [1, 1], format: RGBA/UNSIGNED_INT8}
  - create-buffer: {name: b, size: 4}
  - write: {to: i}
  - copy: {from: i, to: b}
  - fill: {to: b}
`
	split := flattened(t, "requires: {sub-devices: 2}\n"+steps)
	known := OfSteps(split)[2].Essence()
	if there, elsewhere := Matching(split, known), Matching(flattened(t, steps), known); len(there) != 3 || elsewhere != nil {
		t.Errorf("%s matches the steps %v on sub-devices, and %v without", known, there, elsewhere)
	}
}

func TestAKnownWaitAcrossDevicesStandsForEveryCommandBehindAPendingOne(t *testing.T) {
	p := flattened(t, `requires: {devices: 2}
steps:
  - create-queue: {name: q, device: 1}
  - create-buffer: {name: b, size: 4}
  - {fill: {to: b}, queue: q, sync: none, id: filled}
  - {read: {from: b}, wait-for: filled}
  - {barrier: default}
`)
	if matched := Matching(p, OfSteps(p)[3].Essence()); len(matched) != 2 {
		t.Errorf("the steps %v match, and not the last two", matched)
	}
}
