package trait

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/edit"
)

func flattened(t *testing.T, text string) edit.Plan {
	t.Helper()
	loaded, err := plan.Load("test", strings.NewReader(text))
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
	return p
}

func TestAStepHasTheTraitsOfItsObjects(t *testing.T) {
	p := flattened(t, `steps:
  - create-host: {name: h, size: 64, misalign: 1}
  - create-buffer: {name: b, size: 64, flags: HOST_NO_ACCESS}
  - create-image: {name: i, size: [4], format: R/FLOAT, of: b}
  - {copy: {from: h, to: b, to-offset: 4, from-offset: 0}, sync: none}
  - fill: {to: i, origin: [1]}
  - verify: {object: b}
`)
	sets := OfSteps(p)
	for i, want := range []string{
		"write: HOST_NO_ACCESS, buffer, host memory, misaligned, offset, sync: none",
		"fill: 1d-buffer, FLOAT, HOST_NO_ACCESS, behind pending commands, image, origin, under 4 channels, view",
		"copy: behind pending commands, buffer",
	} {
		if got := sets[3+i].String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Matching(p, Set{"fill", "view"}, Set{"copy", "image"}, nil); !slices.Equal(got, []int{5}) {
		t.Errorf("steps %v match, want only the fill", got)
	}
}

// In each, the last step of a known plan must stand for some steps of another plan, and not for the rest.
func TestAKnownFaultCoversItsLikesAndNoMore(t *testing.T) {
	const buffers = "  - create-buffer: {name: buffer, size: 64, data: 1}\n  - create-svm: {name: b2, size: 999, data: 1}\n"
	for _, c := range []struct {
		name, known, other string
		want               []int
	}{
		{"a copy in first data", `  - create-image: {name: i, type: 1d-array, size: [1, 2], format: RGBA/UNSIGNED_INT8}
  - copy: {from: buffer, to: i}
`, `  - create-image: {name: i, type: 1d-array, size: [1, 2], format: R/FLOAT, flags: HOST_READ_ONLY, data: 1}
  - create-image: {name: j, type: 1d-array, size: [1, 2], format: R/FLOAT, flags: [HOST_READ_ONLY, COPY_HOST_PTR], data: 1}
  - create-image: {name: k, type: 1d-array, size: [1, 2], format: R/FLOAT, data: 1}
`, []int{3}},
		{"a race", `  - {read: {from: buffer}, sync: none, id: e}
  - {map-write: {to: buffer, access: write-invalidate}, wait-for: e}
`, `  - map-write: {to: b2, access: write-invalidate}
  - {read: {from: b2}, sync: none}
  - map-write: {to: b2, access: write-invalidate}
  - map-write: {to: buffer}
`, []int{5}},
		{"a map beside one that is still to be undone", `  - map: {object: buffer, as: view, access: read}
  - {read: {from: b2}, sync: none}
  - map-read: {from: buffer}
`, `  - map-read: {from: buffer}
  - {map-read: {from: b2}, sync: none}
  - map-read: {from: buffer}
  - map-write: {to: b2}
`, []int{6}},
		{"maps that threads make side by side", `  - map: {object: buffer, as: view, access: read}
  - map: {object: buffer, as: second, access: read}
`, `  - map-read: {from: buffer}
  - threads:
      - [{map-read: {from: buffer}}, {map-read: {from: buffer}}]
      - [{map-read: {from: buffer}}, {map-read: {from: b2}}]
  - map-read: {from: buffer}
`, []int{7}},
		{"the release of a sub-buffer that overlaps another", `  - create-buffer: {name: x, of: buffer, size: 4}
  - create-buffer: {name: y, of: buffer, offset: 0}
  - release: x
`, `  - create-buffer: {name: whole, size: 8192}
  - create-buffer: {name: w, of: whole, size: "$(4 + loop)"}
  - create-buffer: {name: x, of: whole, offset: 6144, size: 4}
  - create-buffer: {name: y, of: whole, size: 4096}
  - create-buffer: {name: z, of: whole, offset: 4096}
  - release: y
`, []int{5, 7}},
		{"a migration under a sub-buffer of an earlier loop", `  - create-buffer: {name: x, of: buffer}
  - migrate: {objects: buffer}
`, `  - create-buffer: {name: alone, size: 4}
  - migrate: {objects: alone}
  - migrate: {objects: buffer}
  - create-buffer: {name: x, of: buffer}
`, []int{5}},
		{"an image over a sub-buffer of host data", `  - create-buffer: {name: x, size: 4, flags: USE_HOST_PTR}
  - create-buffer: {name: part, of: x}
  - create-image: {name: i, of: part, size: [1], format: R/FLOAT}
`, `  - create-buffer: {name: x, size: 4, flags: COPY_HOST_PTR, data: 1}
  - create-buffer: {name: part, of: x}
  - create-buffer: {name: plain, of: buffer}
  - create-image: {name: i, of: part, size: [1], format: R/FLOAT}
  - create-image: {name: j, of: plain, size: [1], format: R/FLOAT}
`, []int{6}},
		{"a launch after that of an earlier repeat", `  - kernel-read-verify: {from: b2}
  - kernel-read-verify: {from: buffer}
`, `  - kernel-write: {to: buffer}
  - {group: [{kernel-read-verify: {from: buffer}}, {kernel-read-verify: {from: b2}}], repeat: 2}
`, []int{5}},
		{"an invalid call", `  - {fill: {to: buffer, offset: 60, size: 8, data: 1}, expect: {error: INVALID_VALUE}}
`, `  - create-buffer: {name: x, size: 999}
  - {fill: {to: x, size: 1000, data: 1}, expect: {error: INVALID_VALUE}}
  - {fill: {to: x, offset: 2, size: 8, data: {value: 1, type: int}}, expect: {error: INVALID_VALUE}}
  - fill: {to: x, offset: 60, size: 8, data: 1}
`, []int{4}},
		{"a query", `  - query: {of: buffer, name: MEM_SIZE}
`, `  - query: {of: buffer, name: MEM_FLAGS}
  - query: {of: buffer, name: MEM_SIZE}
`, []int{4}},
		{"a kernel", `  - kernel: {source: "kernel void k(global int *p) { atomic_add(p, 1); }", args: [buffer], global: 1}
`, `  - kernel: {source: "kernel void k(global int *p) { *p = 1; }", args: [buffer], global: 1}
  - kernel: {source: "kernel void k(global int *p) { atomic_add(p + 1, 2); }", args: [buffer], global: 4}
`, []int{4}},
	} {
		known := OfSteps(flattened(t, "steps:\n"+buffers+c.known))
		suspect := known[len(known)-1].Essence()
		if got := Matching(flattened(t, "steps:\n"+buffers+c.other), suspect); !slices.Equal(got, c.want) {
			t.Errorf("%s: steps %v match %q, want %v", c.name, got, suspect, c.want)
		}
	}
}

func TestProveWritesHidesACopy(t *testing.T) {
	p := flattened(t, `prove-writes: true
steps:
  - create-image: {name: barred, size: [1, 2], format: R/FLOAT, flags: HOST_WRITE_ONLY}
  - create-image: {name: open, size: [1, 2], format: R/FLOAT}
  - fill: {to: barred}
  - fill: {to: open}
`)
	if got := Matching(p, Set{"copy", "buffer", "image"}); !slices.Equal(got, []int{3}) {
		t.Errorf("steps %v match, want only the first fill", got)
	}
}

// In each, the last step fails. Nothing is known of how rare a step is, so only the rules count.
func TestSuspectIsNotTheWitness(t *testing.T) {
	const buffer = "steps:\n  - create-buffer: {name: b, size: 64, data: 1}\n"
	for steps, want := range map[string]string{
		"  - fill: {to: b}\n  - verify: {object: b, offset: 1}\n":                            "fill: buffer",
		"  - migrate: {objects: b}\n  - fill: {to: b, offset: 4}\n  - verify: {object: b}\n": "migrate: buffer",
		"  - {read: {from: b, offset: 1}, sync: none}\n  - map-write: {to: b}\n":             "map: behind pending commands, buffer",
		"  - {barrier: default, id: e}\n  - query: {of: e, name: EVENT_COMMAND_TYPE}\n":      "query: EVENT_COMMAND_TYPE, event, of a barrier",
		"  - {fill: {to: b}, sync: none, id: e}\n  - release: b\n  - wait: e\n":              "release: behind pending commands, buffer",
		"  - {marker: default, id: e}\n  - callback: {on: e}\n":                              "callback: event, of a marker",
	} {
		p := flattened(t, buffer+steps)
		if got := Suspect(p, len(p.Steps), make([]Set, 10)).String(); got != want {
			t.Errorf("the suspect is %q, want %q, of\n%s", got, want, steps)
		}
	}
}

func TestAFaultInReleasingAQueueStandsForTheQueue(t *testing.T) {
	const start = "steps:\n  - create-queue: {name: plain}\n  - create-queue: {name: q, out-of-order: true}\n"
	known := OfSteps(flattened(t, "requires: {sub-devices: 2}\n"+start+"  - {marker: q, sync: none}\n  - release: q\n"))
	if got := Matching(flattened(t, start), known[len(known)-1].Essence()); !slices.Equal(got, []int{2}) {
		t.Errorf("steps %v match, want only the out-of-order queue", got)
	}
}

func TestAMigrationOnSeveralDevicesStandsForAnyObject(t *testing.T) {
	const start = "requires: {devices: 2}\nsteps:\n"
	known := OfSteps(flattened(t, start+"  - create-buffer: {name: b, size: 4}\n  - migrate: {objects: b}\n"))
	other := flattened(t, start+"  - create-image: {name: i, size: [1, 1], format: R/FLOAT}\n  - migrate: {objects: i}\n")
	if got := Matching(other, known[1].Essence()); !slices.Equal(got, []int{2}) {
		t.Errorf("steps %v match, want only the migration", got)
	}
}

func TestAStepInsideAFailingCallbackIsTheSuspect(t *testing.T) {
	p := flattened(t, "steps:\n  - create-event: gate\n  - callback: {on: gate, do: [{release: gate}]}\n  - set-event: gate\n")
	if got := Suspect(p, p.Steps[1].ID, make([]Set, 10)); !got.Includes(Set{"release", "inside callback"}) {
		t.Errorf("the suspect is %q", got)
	}
}

func TestAFinishThatOnlyEndsTheLoopIsNoSuspect(t *testing.T) {
	const race = "loops: 9\nsteps:\n  - create-buffer: {name: b, size: 4}\n  - {write: {to: b}, sync: none}\n"
	for steps, want := range map[string]string{
		"  - fill: {to: b}\n  - verify: {object: b}\n  - finish: default\n":           "fill",
		"  - finish: default\n  - fill: {to: b}\n  - verify: {object: b}\n":           "finish",
		"  - fill: {to: b}\n  - {read: {from: b}, sync: none}\n  - finish: default\n": "finish",
	} {
		p := flattened(t, race+steps)
		check := p.Steps[slices.IndexFunc(p.Steps, edit.Step.IsCheck)]
		if got := Suspect(p, check.ID, make([]Set, 10)); got[0] != want {
			t.Errorf("the suspect is %q, want a %s, of\n%s", got, want, steps)
		}
	}
}
