package kernelsource

import (
	"io/fs"
	"slices"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plans"
)

func TestReadModule(t *testing.T) {
	content, err := fs.ReadFile(plans.Files(), "programs/reverse.spv")
	if err != nil {
		t.Fatal(err)
	}
	want := []device.Parameter{{Space: "global", Type: "memory"}, {Space: "global", Type: "memory"}, {Space: "local", Type: "memory"}, {Space: "private", Type: "int"}}
	module, _ := ReadModule(content)
	if module.Version != "SPIR-V_1.0" || module.AddressBits != 64 || len(module.Kernels) != 1 || !slices.Equal(module.Kernels["reverse"], want) {
		t.Errorf("%+v", module)
	}
	for length := range content {
		if _, isSPIRV := ReadModule(content[:length]); isSPIRV != (length >= 20) {
			t.Errorf("the first %d bytes: %v", length, isSPIRV)
		}
	}
}
