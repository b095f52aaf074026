package lower_test

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/plantest"
)

func TestWithoutCleanUpWhatIsStatedMustBeWaitedFor(t *testing.T) {
	const start = "cleanup: false\nsteps:\n  - create-buffer: {name: b, size: 64, data: 7}\n"
	for step, key := range map[string]string{
		"read: {from: b, want: 7}":                                                     "want",
		"kernel-read-verify: {from: b, want: 7}":                                       "want",
		`kernel: {source: "kernel void k() { printf(\"a\"); }", global: 1, prints: a}`: "prints",
	} {
		pending := start + "  - {" + step + ", sync: none}\n"
		mistakes, _ := plantest.Mistakes(pending)
		if len(mistakes) != 1 || mistakes[0].Pos.Line != 4 || !strings.Contains(mistakes[0].Error(), "this "+key+" would never be checked") {
			t.Errorf("%s: got %v", step, mistakes)
		}
		if _, err := plantest.Mistakes(pending + "  - finish: default\n"); err != nil {
			t.Errorf("%s, with a finish: %v", step, err)
		}
	}
}
