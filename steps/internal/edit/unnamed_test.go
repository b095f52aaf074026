package edit_test

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// These claims rest on things that their steps do not name.

func TestAKernelDependsOnTheDeviceSideQueue(t *testing.T) {
	p := flatten(t, `steps:
  - create-queue: {name: children, on-device: true}
  - retain: children
  - release: children
  - create-queue: {name: unrelated}
  - kernel: {source: "kernel void k() {}", global: 1}
`)
	for dropped, keepsKernel := range map[int]bool{1: false, 2: false, 4: true} {
		mended, _ := p.Drop(dropped).Mend(p)
		if strings.Contains(mended.Text(), "kernel") != keepsKernel {
			t.Errorf("without step %d, the kernel should stay: %t\n%s", dropped, keepsKernel, mended.Text())
		}
	}
}

func TestAnErrorFromAnEventDependsOnTheQueueOfItsStep(t *testing.T) {
	p := flatten(t, `steps:
  - create-queue: {name: untimed, profiling: false}
  - create-buffer: {name: b, size: 4}
  - {write: {to: b}, queue: untimed, id: written}
  - {timestamps: [written], expect: {error: PROFILING_INFO_NOT_AVAILABLE}}
`)
	mended, _ := p.Edit(func(s edit.Step) edit.Step { return s.Without(syntax.NamesQueue) }).Mend(p)
	if strings.Contains(mended.Text(), "expect") {
		t.Errorf("the default queue has timestamps on any driver:\n%s", mended.Text())
	}
}
