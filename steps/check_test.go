package steps_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/clplan/clplan/plans"
	"github.com/clplan/clplan/steps/internal/plantest"
)

func FuzzCheck(f *testing.F) {
	names, _ := fs.Glob(plans.Files(), "*.yaml")
	for _, name := range names {
		if text, _ := fs.ReadFile(plans.Files(), name); !strings.HasPrefix(name, "kernelargs") {
			f.Add(string(text))
		}
	}
	for _, name := range []string{"edges/order", "edges/rectangles", "flags/host", "flags/views", "errors/copies", "errors/commands"} {
		text, _ := fs.ReadFile(plans.Files(), name+".yaml")
		f.Add(string(text))
	}
	f.Add(plantest.WithObjects("read: {from: image, want: {ramp: [1, 2], type: float3, ulp: 1}} ; {map: {object: buffer, as: m}, id: x, sync: none} ; wait: [x] ; unmap: m"))
	f.Add(plantest.WithObjects("kernel: {source: 'kernel void k() {}', global: [4, 2], local: [2, 2], defines: {A: 1}, args: [image, null, {type: int2, value: 1}, {sampler: {}}]}"))
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "file") {
			t.Skip("a fuzzed plan must not read this machine's files")
		}
		mistakes, err := plantest.Mistakes(text)
		if err != nil && mistakes == nil {
			t.Errorf("a mistake with no position: %v", err)
		}
		for _, m := range mistakes {
			if !strings.HasPrefix(m.Annotated(), "p.yaml:") {
				t.Errorf("a mistake with no position: %v", m)
			}
		}
	})
}
