package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestAReducedPlanCarriesItsKernelsHeaders(t *testing.T) {
	path := writePlan(t, `steps:
  - create-buffer: {name: b, size: 4}
  - kernel: {file: kernels/k.cl, options: -I headers, args: [b], global: 1}
  - read: {from: b, want: {type: int, value: 4}}
`)
	folder := filepath.Dir(path)
	for name, text := range map[string]string{
		"kernels/k.cl":  "#include \"one.h\"\n#include <two.h>\nkernel void k(global int *p) { *p = ONE + TWO; }",
		"kernels/one.h": "#define ONE 1",
		"headers/two.h": "#define TWO 2",
	} {
		file := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			t.Fatal(err)
		}
		writeText(t, file, text)
	}
	reduced := on("pocl").clplan("reduce", path)
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	on("pocl").mustEnd(t, ending{plan: reduced.stdout, status: report.Fail, kind: report.KindWrongData})
}
