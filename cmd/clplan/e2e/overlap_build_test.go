package e2e

import "testing"

func TestABuildInAnOverlapIsTheCPUsWork(t *testing.T) {
	t.Parallel()
	c := on("pocl").run(t, writePlan(t, `steps:
  - create-buffer: {name: b, size: 1MiB}
  - overlap:
      device: [fill: {to: b}]
      host: [build: {name: p, source: "kernel void k() {}"}]
`)).Cases[0]
	build := findRow(t, c, "clBuildProgram").HostNS
	split := findRow(t, c, "overlap").Overlap
	if len(build) != 1 || len(split) != 1 || split[0].HostNS != build[0] {
		t.Errorf("the build took %v, and the overlap is split into %+v", build, split)
	}
}
