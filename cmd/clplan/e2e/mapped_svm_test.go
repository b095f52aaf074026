package e2e

import "testing"

func TestFineGrainedSVMWorksWhileMapped(t *testing.T) {
	t.Parallel()
	mustPass(t, "pocl", on("pocl").run(t, "testdata/plans/mapped-svm.yaml"), 1)
}
